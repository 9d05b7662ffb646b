package report

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/intake"
	"cairn/runner"
)

func classOf(names ...string) *grade.Report {
	r := &grade.Report{Problems: []grade.Problem{{ID: "p", Total: 100, Weight: 1, Picked: true}}}
	for _, name := range names {
		r.Contestants = append(r.Contestants, intake.Contestant{Key: name, Name: name, ID: name})
	}
	return r
}

func TestNoCellOfACSVCanBecomeAFormula(t *testing.T) {
	for name, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)", "  =1": "'  =1", "\u3000＝1": "'\u3000＝1", "＠x": "'＠x",
		"\t=1": `\t=1`, "\r=1": `\r=1`, "\u200d=1": "'\u200d=1", "\ufeff=1": `\ufeff=1`, `"=1`: `'"=1`, "a;=1; -2": "a;'=1;' -2",
		"a,=1": "a,=1", "Mary-Jane": "Mary-Jane", "张三": "张三", "007": "007", "two\nlines\xff": `two\nlines\xff`,
	} {
		data, _ := CSV(classOf(name))
		body, hasMark := bytes.CutPrefix(data, []byte("\ufeff"))
		rows, err := csv.NewReader(bytes.NewReader(body)).ReadAll()
		if err != nil || !hasMark || bytes.Count(data, []byte("\r\n")) != 2 || !slices.Equal(rows[1], []string{want, want, "0", "0", "nothing submitted"}) {
			t.Errorf("%q gave %q (%v), want the cell %q", name, data, err, want)
		}
	}
}

func TestFragileIDs(t *testing.T) {
	for id, want := range map[string]bool{"007": true, "110101199003074514": true, "12E5": true, "0": false, "202301010101": false, "s007": false} {
		if got := FragileID(classOf(id)) != ""; got != want {
			t.Errorf("%s: got %v", id, got)
		}
	}
}

func TestAWorkbookKeepsTextAsText(t *testing.T) {
	names := []string{"007", "110101199003074514", "=1+1", " <张三> &"}
	data, err := XLSX(classOf(names...))
	if err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	var sheet struct {
		Rows []struct {
			Text    []string `xml:"c>is>t"`
			Numbers []string `xml:"c>v"`
		} `xml:"sheetData>row"`
	}
	for _, part := range archive.File {
		file, _ := part.Open()
		if err := xml.NewDecoder(file).Decode(&sheet); err != nil {
			t.Fatal(part.Name, err)
		}
	}
	for i, name := range names {
		if row := sheet.Rows[i+1]; row.Text[0] != name || !slices.Equal(row.Numbers, []string{"0", "0"}) {
			t.Errorf("got %q, want %q", row, name)
		}
	}
}

func TestJUnitIsValidWhateverWasPrinted(t *testing.T) {
	for _, s := range []string{awkward["escapes"], "]]></failure>&amp;\"'", "\ufffe\uffff\xed\xa0\x80"} {
		data, err := JUnit(reportWith(s))
		cases := 0
		for decoder := xml.NewDecoder(bytes.NewReader(data)); err == nil; {
			var token xml.Token
			if token, err = decoder.Token(); err == nil {
				if start, ok := token.(xml.StartElement); ok && start.Name.Local == "testcase" {
					cases++
				}
			}
		}
		if want := 13*3 + 2; err != io.EOF || cases != want || !bytes.Contains(data, fmt.Appendf(nil, `<testsuites name="judge" tests="%d"`, want)) {
			t.Errorf("%q: %d cases (%v)", s, cases, err)
		}
	}
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	for s, want := range map[string]string{
		"a|b\\":                 `a\|b\\`,
		"<img src=x> &amp;":     `\<img src=x\> \&amp;`,
		"![a](http://x) *b*_c_": `!\[a\](http\://x) \*b\*\_c\_`,
		"www.x.org @bob #1":     `www\.x.org \@bob \#1`,
		"- item":                `\- item`,
		"12. item":              `12\. item`,
		"12.5 of 20":            "12.5 of 20",
		"    code\n===":         `code\\n===`,
	} {
		if got := inline(s); got != want {
			t.Errorf("%q became %s, want %s", s, got, want)
		}
	}
	var d document
	if d.code("````\n<b>\xff"); d.String() != "`````\n````\n<b>\\xff\n`````\n\n" {
		t.Errorf("got %q", d.String())
	}
	if data, _ := Markdown(reportWith(awkward["escapes"])); !utf8.Valid(data) || bytes.ContainsAny(data, "\x1b\x00\r") {
		t.Errorf("a control character came through: %q", data)
	}
}

func TestFeedbackNamesSuitAnyFileSystem(t *testing.T) {
	var rows []grade.Row
	for i, name := range []string{"../../etc/passwd", "CON", "-rf .", "", "张 三", strings.Repeat("长", 200), "José", "JOSE\u0301", "Strauß", "strauss"} {
		rows = append(rows, grade.Row{Contestant: intake.Contestant{Key: fmt.Sprint(i), Name: name}})
	}
	rows[4].ID, rows[5].ID = "007", "a/b"
	want := []string{"etc_passwd.txt", "_CON.txt", "rf.txt", "contestant.txt", "张_三_007.txt", strings.Repeat("长", 39) + "_a_b.txt",
		"José.e7f6c011776e.txt", "JOSÉ.7902699be42c.txt", "Strauß.2c624232cdd2.txt", "strauss.19581e27de7c.txt"}
	if got := FeedbackNames(rows); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestALargeClassHasALineEachAndEndsWithWhatMatters(t *testing.T) {
	r := classOf()
	for i := range 300 {
		name := fmt.Sprintf("Student Number %03d", i)
		r.Contestants = append(r.Contestants, intake.Contestant{Key: name})
		outcome := grade.Outcome{Verdict: runner.WA, Message: fmt.Sprint("got ", max(i, 39))}
		if i < 290 {
			r.Results = append(r.Results, grade.Result{Contestant: name, Problem: "p", Source: name + "/p.c", Outcome: outcome, FailedTest: "tests/1"})
		}
	}
	page := string(Batch(r, Style{Width: 80}))
	checkPage(t, page, 80)
	for _, want := range []string{"\nStudent Number 299  -", "WA  40 submissions to p on tests/1\n    got 39\n    from Student Number 000, ",
		"and 243 more on p, in 243 smaller groups", "300 contestants: 10 submitted nothing."} {
		if !strings.Contains(page, want) {
			t.Errorf("there is no %q in\n%s", want, page)
		}
	}
	if lines := strings.Count(page, "\n"); lines > 370 {
		t.Errorf("the page has %d lines", lines)
	}
}
