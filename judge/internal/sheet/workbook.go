package sheet

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
)

// This file reads XLSX. The libraries that do so slow every start of the judge.

// IsWorkbook reports whether data starts as an XLSX file does.
func IsWorkbook(data []byte) bool { return bytes.HasPrefix(data, []byte("PK\x03\x04")) }

// A Tab is one of a workbook's sheets.
type Tab struct {
	Name string
	Rows []Row
}

// chooseSheet returns the rows of the only sheet with a known header, or else of the first.
func chooseSheet(data []byte, header HeaderFinder) ([]Row, error) {
	tabs, err := Workbook(data)
	if err != nil || len(tabs) == 0 {
		return nil, err
	}
	headed := slices.DeleteFunc(slices.Clone(tabs), func(tab Tab) bool {
		known, _ := header(tab.Rows)
		return known == 0
	})
	if len(headed) > 1 {
		return nil, fmt.Errorf("its sheets %q and %q could each be the one meant: hide or remove one",
			headed[0].Name, headed[1].Name)
	}
	return append(headed, tabs[0])[0].Rows, nil
}

// Workbook returns the sheets that are neither hidden nor empty. A formula has the value
// that was saved with it.
func Workbook(data []byte) (tabs []Tab, err error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, errDamaged
	}
	b := &workbook{archive: archive, room: largestUnpacked}
	var contents struct {
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			Link  string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	var links struct {
		All []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	b.read("xl/workbook.xml", &contents)
	b.read("xl/_rels/workbook.xml.rels", &links)
	b.read("xl/sharedStrings.xml", &b.shared)
	b.read("xl/styles.xml", &b.styles)
	parts := map[string]string{}
	for _, link := range links.All {
		parts[link.ID] = path.Join("xl", strings.TrimPrefix(link.Target, "/xl/"))
	}
	for _, s := range contents.Sheets {
		if s.State != "" && s.State != "visible" {
			continue
		}
		if rows := b.rows(parts[s.Link]); len(rows) > 0 {
			tabs = append(tabs, Tab{s.Name, rows})
		}
	}
	if b.err == nil && len(contents.Sheets) == 0 {
		return nil, errDamaged
	}
	return tabs, b.err
}

const largestUnpacked = 64 << 20

var (
	errDamaged  = errors.New("this is neither CSV nor a whole XLSX workbook: " + saveAs)
	errTooLarge = errors.New("it unpacks to more than 64MB, the limit for a workbook: keep only what is needed")
)

type workbook struct {
	archive *zip.Reader
	room    int64 // in bytes, for what is still to be read
	err     error // the first
	shared  struct {
		Strings []richText `xml:"si"`
	}
	styles struct {
		Formats []struct {
			ID   int    `xml:"numFmtId,attr"`
			Code string `xml:"formatCode,attr"`
		} `xml:"numFmts>numFmt"`
		Cells []struct {
			Format int `xml:"numFmtId,attr"`
		} `xml:"cellXfs>xf"`
	}
}

// A richText is a string, whole or in runs of one style.
type richText struct {
	Text string   `xml:"t"`
	Runs []string `xml:"r>t"`
}

func (t richText) String() string { return t.Text + strings.Join(t.Runs, "") }

// read decodes a part, if the workbook has it.
func (b *workbook) read(name string, into any) {
	info, err := fs.Stat(b.archive, name)
	if err != nil || b.err != nil || !b.spend(info.Size()) {
		return
	}
	data, err := fs.ReadFile(b.archive, name)
	if err != nil || xml.Unmarshal(data, into) != nil {
		b.err = errDamaged
	}
}

func (b *workbook) spend(size int64) bool {
	if b.room -= size; size < 0 || b.room < 0 {
		b.err = errTooLarge
	}
	return b.err == nil
}

type workbookCell struct {
	Place  string   `xml:"r,attr"`
	Type   string   `xml:"t,attr"`
	Style  uint     `xml:"s,attr"`
	Value  string   `xml:"v"`
	Inline richText `xml:"is"`
}

func (b *workbook) rows(part string) (rows []Row) {
	var sheet struct {
		Rows []struct {
			Number int            `xml:"r,attr"`
			Cells  []workbookCell `xml:"c"`
		} `xml:"sheetData>row"`
	}
	b.read(part, &sheet)
	for i, row := range sheet.Rows {
		var cells []string
		for _, c := range row.Cells {
			// Empty cells may be left out, so a place like C7 tells the column.
			column := 0
			for _, letter := range strings.TrimRight(c.Place, "0123456789") {
				column = column*26 + int(letter-'A'+1)
			}
			value := b.text(c)
			if column > mostColumns || value == "" && column > 0 {
				continue
			}
			// A shared string is stored once, however many cells have it.
			if !b.spend(int64(len(value) + max(0, column-len(cells)))) {
				return nil
			}
			cells = append(append(cells, make([]string, max(0, column-1-len(cells)))...), value)
		}
		if next := newRow(cmp.Or(row.Number, i+1), cells); cmp.Or(next.Cells...) != "" {
			rows = append(rows, next)
		}
	}
	return rows
}

// text returns a cell much as a spreadsheet shows it.
func (b *workbook) text(c workbookCell) string {
	if i, err := strconv.Atoi(c.Value); c.Type == "s" && err == nil && i >= 0 && i < len(b.shared.Strings) {
		return b.shared.Strings[i].String()
	}
	number, err := strconv.ParseFloat(c.Value, 64)
	if err != nil || c.Type != "" && c.Type != "n" {
		return cmp.Or(c.Value, c.Inline.String())
	}
	// Spreadsheets keep 15 digits. A longer id is spoilt, and is given as they show it.
	if math.Abs(number) >= 1e15 {
		return strconv.FormatFloat(number, 'E', 5, 64)
	}
	sign := ""
	if b.isPercentage(c.Style) {
		number, sign = number*100, "%"
	}
	number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'g', 15, 64), 64)
	return strconv.FormatFloat(number, 'f', -1, 64) + sign
}

func (b *workbook) isPercentage(style uint) bool {
	const whole, twoDecimals = 9, 10 // the built-in formats
	if style >= uint(len(b.styles.Cells)) {
		return false
	}
	id := b.styles.Cells[style].Format
	for _, format := range b.styles.Formats {
		if format.ID == id {
			return strings.HasSuffix(format.Code, "%") && !strings.HasSuffix(format.Code, `\%`)
		}
	}
	return id == whole || id == twoDecimals
}
