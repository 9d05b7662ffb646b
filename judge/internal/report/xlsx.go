package report

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"time"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

const (
	openXML       = "http://schemas.openxmlformats.org/"
	spreadsheetML = openXML + "spreadsheetml/2006/main"
	relationships = openXML + "officeDocument/2006/relationships"
	partType      = "application/vnd.openxmlformats-officedocument.spreadsheetml."
)

// XLSX returns the gradebook as a workbook. Its cells have types, so an ID stays
// as it is written and no text is a formula.
func XLSX(r *grade.Report) ([]byte, error) {
	link := func(kind, target string) string {
		return `<Relationships xmlns="` + openXML + `package/2006/relationships"><Relationship Id="rId1" Type="` +
			relationships + "/" + kind + `" Target="` + target + `"/></Relationships>`
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, part := range [][2]string{
		{"[Content_Types].xml", `<Types xmlns="` + openXML + `package/2006/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Default Extension="xml" ContentType="application/xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + partType + `sheet.main+xml"/>` +
			`<Override PartName="/xl/worksheets/sheet1.xml" ContentType="` + partType + `worksheet+xml"/></Types>`},
		{"_rels/.rels", link("officeDocument", "xl/workbook.xml")},
		{"xl/workbook.xml", `<workbook xmlns="` + spreadsheetML + `" xmlns:r="` + relationships + `">` +
			`<sheets><sheet name="Gradebook" sheetId="1" r:id="rId1"/></sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/sheet1.xml")},
		{"xl/worksheets/sheet1.xml", worksheet(sheet(r))},
	} {
		// A fixed date makes equal gradebooks equal files.
		file, err := archive.CreateHeader(&zip.FileHeader{Name: part[0], Method: zip.Deflate,
			Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)})
		if err == nil {
			_, err = io.WriteString(file, xml.Header+part[1])
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}

// characterCode is what a workbook would read as one character, like _x0041_ for A.
var characterCode = memo.Regexp(`_x[[:xdigit:]]{4}`)

func worksheet(rows [][]sheetCell) string {
	const widestColumn, longestText = 60, 16000
	var b strings.Builder
	b.WriteString(`<worksheet xmlns="` + spreadsheetML + `"><sheetViews><sheetView workbookViewId="0">` +
		`<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews><cols>`)
	for column := range rows[0] {
		width := 0
		for _, row := range rows {
			width = max(width, widest(row[column].value))
		}
		fmt.Fprintf(&b, `<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, column+1, min(width+2, widestColumn))
	}
	b.WriteString(`</cols><sheetData>`)
	for i, row := range rows {
		fmt.Fprintf(&b, `<row r="%d">`, i+1)
		for column, cell := range row {
			place := fmt.Sprint(text.Letters(column), i+1)
			if cell.isNumber {
				fmt.Fprintf(&b, `<c r="%s"><v>%s</v></c>`, place, cell.value)
			} else if cell.value != "" {
				fmt.Fprintf(&b, `<c r="%s" t="inlineStr"><is><t xml:space="preserve">`, place)
				xml.EscapeText(&b,
					[]byte(characterCode().ReplaceAllString(fmt.Sprintf("%.*s", longestText, cell.value), "_x005F$0")))
				b.WriteString(`</t></is></c>`)
			}
		}
		b.WriteString(`</row>`)
	}
	return b.String() + `</sheetData></worksheet>`
}
