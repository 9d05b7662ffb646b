package marks

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"cairn/judge/internal/memo"
)

// This file reads a gradebook, as the judge wrote it or as a spreadsheet saved it again.

const notListed = "not on the roster"

var (
	missingNote = memo.Regexp(`(?:^|\| )nothing (?:submitted|could be graded|for ([^|]*))`)
	// ownNotes matches what [grade.Gradebook.Notes] gives. A file's name or a reason may hold anything.
	ownNotes = memo.Regexp(`^(?:(?:` + notListed + `|late|nothing (?:submitted|could be graded|for [^|]*))(?: \| |$))*` +
		`(?:$|total .* so far|skipped .*(?:\)|more skipped)$|[^|]*: (?:the best of \d|a built executable))`)
)

// fromSheet takes a number in any column but the total for a mark, as the teacher may
// have added one. A 0 is none where the notes say that nothing was handed in.
func fromSheet(table [][]string) (rows []Row, ok bool) {
	var header []string
	id, name, total, notes := -1, -1, -1, -1
	for len(table) > 0 && (name < 0 || total < 0 && notes < 0) {
		header, table = table[0], table[1:]
		id, name, total, notes = -1, -1, -1, -1
		// A problem may have one of these names too, and stands between them.
		for i, title := range header {
			switch title = strings.ToLower(strings.TrimSpace(title)); {
			case title == "id" && id < 0:
				id = i
			case title == "name" && name < 0:
				name = i
			case title == "total":
				total = i
			case title == "notes":
				notes = i
			}
		}
	}
	if name < 0 || total < 0 && notes < 0 {
		return nil, false
	}
	for _, cells := range table {
		cell := func(i int) string {
			if i < 0 || i >= len(cells) {
				return ""
			}
			return strings.TrimSpace(cells[i])
		}
		if cell(id)+cell(name) == "" || slices.Equal(cells, header) {
			continue
		}
		row := Row{ID: cell(id), Name: cell(name), Unlisted: strings.Contains(cell(notes), notListed)}
		missing := missingNote().FindStringSubmatch(cell(notes))
		if !ownNotes().MatchString(cell(notes)) {
			row.typed(cell(notes))
		}
		sum, rounding := 0.0, lastPlace
		for i := range cells {
			if cell(i) == "" || slices.Contains([]int{id, name, total, notes}, i) {
				continue
			}
			score, err := parseNumber(cell(i))
			if err != nil || i >= len(header) || header[i] == "" {
				row.typed(cell(i))
				continue
			}
			title := strings.TrimSpace(header[i])
			problem, factor := problemIn(title), 1.0
			if problem != title {
				factor, _ = parseNumber(strings.Trim(title[len(problem):], " (x)"))
			}
			sum, rounding = sum+score*factor, rounding+lastPlace*factor
			if score != 0 || missing == nil || missing[1] != "" && !lists(missing[1], problem) {
				row.mark(problem)
			}
		}
		stated, err := parseNumber(cell(total))
		if cell(total) != "" && (err != nil || math.Abs(stated-sum) > rounding) {
			row.Edits = append(row.Edits, "the total is not the sum of the scores")
		}
		rows = append(rows, row)
	}
	return rows, true
}

func (r *Row) typed(cell string) { r.Edits = append(r.Edits, fmt.Sprintf("%.60q was typed in", cell)) }

// lastPlace is how exactly a gradebook gives its figures.
const lastPlace = 0.01

func parseNumber(cell string) (float64, error) {
	return strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
}

func lists(problems, problem string) bool {
	ids := strings.Split(problems, ", ")
	return slices.ContainsFunc(ids, func(id string) bool { return plain(id) == plain(problem) })
}

func csvCells(content string, separator rune) [][]string {
	reader := csv.NewReader(strings.NewReader(content))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, true
	reader.TrimLeadingSpace = separator != '\t'
	cells, _ := reader.ReadAll() // with those settings, any text is CSV
	return cells
}

// A richText is a workbook's string, whole or in runs of one style.
type richText struct {
	Text string   `xml:"t"`
	Runs []string `xml:"r>t"`
}

func (t richText) String() string { return t.Text + strings.Join(t.Runs, "") }

// workbookCells returns the rows of a workbook's first sheet.
func workbookCells(data []byte) (table [][]string) {
	const largestPart, mostColumns = 64 << 20, 1000
	book, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil
	}
	// A part that is missing or damaged has no cells.
	read := func(name string, into any) {
		if part, err := book.Open(name); err == nil {
			defer part.Close()
			xml.NewDecoder(io.LimitReader(part, largestPart)).Decode(into)
		}
	}
	var shared struct {
		Strings []richText `xml:"si"`
	}
	var sheet struct {
		Rows []struct {
			Cells []struct {
				Place  string   `xml:"r,attr"`
				Type   string   `xml:"t,attr"`
				Value  string   `xml:"v"`
				Inline richText `xml:"is"`
			} `xml:"c"`
		} `xml:"sheetData>row"`
	}
	read("xl/sharedStrings.xml", &shared)
	read("xl/worksheets/sheet1.xml", &sheet)
	for _, row := range sheet.Rows {
		var cells []string
		for _, c := range row.Cells {
			value := cmp.Or(c.Value, c.Inline.String())
			if i, err := strconv.Atoi(c.Value); c.Type == "s" && err == nil && i >= 0 && i < len(shared.Strings) {
				value = shared.Strings[i].String()
			}
			// Empty cells are left out, so a place like C7 tells the column.
			column := 0
			for _, letter := range strings.TrimRight(c.Place, "0123456789") {
				column = column*26 + int(letter-'A'+1)
			}
			for len(cells) < min(column-1, mostColumns) {
				cells = append(cells, "")
			}
			cells = append(cells, value)
		}
		table = append(table, cells)
	}
	return table
}
