package sheet

import (
	"archive/zip"
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

func findID(rows []Row) (known, width int) {
	for _, row := range rows {
		if slices.Contains(row.Cells, "id") {
			return 1, len(row.Cells)
		}
	}
	return 0, 0
}

// In each file, a mark in angle brackets gives a cell before and after it is filled.
func TestFillChangesNothingElse(t *testing.T) {
	same := func(s string) (string, error) { return s, nil }
	encoders := map[string]func(string) (string, error){
		"utf-8": same, "marked": func(s string) (string, error) { return "\ufeff" + s, nil },
		"gbk":      simplifiedchinese.GBK.NewEncoder().String,
		"utf-16le": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String,
		"utf-16be": unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String,
	}
	for _, file := range []string{
		"id,name,mark,x\n1,张三,<|\"7,5\">,\n2,Bo,3,y\n",
		"\"id\",\"name\",\"mark\"\r\n\"1\",\"a \"\"b\"\",\r\nc\",<\"9\"|\"7,5\">\r\n\r\n\"2\",\"\",\"\"",
		"id;name;mark\r2;Bo;\r1;张三;<|7,5>\r",
		"id;name;mark\r\n1;张三;<|7,5>\r\n",
		"id\tname\tmark\n2\t\t\n1\t\t<10|7,5>",
		"id; name; mark; x\n1; Ann; <4|7,5>; z\n",
		"id;name;mark\n1<|;;7,5>\n2\n",
		"<My class\n\n|>id;name;mark\n1;Ann;<|7,5>\n",
		"<sep=;\r\n|>id;name;mark\r\n1;Ann;<|7,5>\x1a",
	} {
		var before, after string
		for i, part := range strings.Split(strings.ReplaceAll(file, ">", "<"), "<") {
			old, filled := part, part
			if i%2 == 1 {
				old, filled, _ = strings.Cut(part, "|")
			}
			before, after = before+old, after+filled
		}
		for name, encode := range encoders {
			data, _ := encode(before)
			want, _ := encode(after)
			s, err := Parse([]byte(data), "gbk", findID)
			if err != nil {
				t.Fatal(err)
			}
			lineOf := func(first string) int {
				return s.Rows[slices.IndexFunc(s.Rows, func(r Row) bool { return r.Cells[0] == first })].Line
			}
			if got := s.Fill(lineOf("id"), 2, map[int]string{lineOf("1"): "7,5"}); string(got) != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}

// book returns a workbook whose sheets have these rows. One that starts with a space is hidden.
func book(sheets ...string) []byte {
	parts := map[string]string{
		"xl/sharedStrings.xml": `<sst><si><t>id</t></si><si><r><t>A</t></r><r><t>nn</t></r></si>` +
			`<si><t>` + strings.Repeat("x", 1<<20) + `</t></si></sst>`,
		"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0.0%"/></numFmts>` +
			`<cellXfs><xf numFmtId="0"/><xf numFmtId="9"/><xf numFmtId="164"/></cellXfs></styleSheet>`,
	}
	var list, links string
	for i, rows := range sheets {
		state := "visible"
		if rows[0] == ' ' {
			state = "hidden"
		}
		list += fmt.Sprintf(`<sheet name="S%d" state=%q r:id="r%[1]d"/>`, i, state)
		links += fmt.Sprintf(`<Relationship Id="r%d" Target="/xl/w/%[1]d.xml"/>`, i)
		parts[fmt.Sprintf("xl/w/%d.xml", i)] = "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"
	}
	parts["xl/workbook.xml"] = `<workbook xmlns:r="r"><sheets>` + list + "</sheets></workbook>"
	parts["xl/_rels/workbook.xml.rels"] = "<Relationships>" + links + "</Relationships>"
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, content := range parts {
		part, _ := archive.Create(name)
		part.Write([]byte(content))
	}
	archive.Close()
	return out.Bytes()
}

func TestWorkbook(t *testing.T) {
	const (
		notes = `<row><c t="inlineStr"><is><t>Read me</t></is></c></row>`
		class = `<row r="2"><c r="B2" t="s"><v>0</v></c><c r="D2" t="s"><v>1</v></c></row>` +
			`<row r="3"><c r="A3"/></row>` +
			`<row r="5"><c><v>2.02600010001E+11</v></c><c s="1"><v>0.75</v></c><c s="2"><v>0.07</v></c>` +
			`<c><v>8.1999999999999993</v></c><c><v>2026000100010001000</v></c><c t="str"><f>A1</f><v>007</v></c></row>`
	)
	s, err := Parse(book(notes, " "+class, class), "", findID)
	if err != nil {
		t.Fatal(err)
	}
	const want = ",id,,Ann\n202600010001,75%,1.5,8.2,2.02600E+18,007\n"
	if got := s.Rewrite(2, 2, map[int]string{5: "1.5"}); string(got) != want || s.Rows[1].At(2) != "7%" {
		t.Errorf("got %q from %v", got, s.Rows)
	}
	for want, data := range map[string][]byte{
		`"S0" and "S1"`:  book(class, class),
		"whole XLSX":     book("<row>"),
		"more than 64MB": book("<row>" + strings.Repeat(`<c t="s"><v>2</v></c>`, 70) + "</row>"),
	} {
		if _, err := Parse(data, "", findID); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
