package report

import (
	"bytes"
	"slices"
	"strings"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

// A sheetCell is text, a number, or empty.
type sheetCell struct {
	value    string
	isNumber bool
}

// sheet returns the gradebook for a spreadsheet, headings first. A score that is
// not known is empty, and so is a total that depends on it.
func sheet(r *grade.Report) [][]sheetCell {
	words := func(s string) sheetCell { return sheetCell{value: text.Safe(s)} }
	book := r.Gradebook()
	header := []sheetCell{words("id"), words("name")}
	for _, p := range book.Problems {
		header = append(header, words(columnName(p)))
	}
	rows := [][]sheetCell{append(header, words("total"), words("notes"))}

	for i, name := range DistinctNames(book) {
		row := book.Rows[i]
		cells := []sheetCell{words(row.ID), words(name)}
		for _, cell := range row.Cells {
			if cell.Pending() {
				cells = append(cells, sheetCell{})
			} else {
				cells = append(cells, sheetCell{number(cell.Score()), true})
			}
		}
		total, notes := sheetCell{number(row.Total), true}, book.Notes(row)
		if row.Pending > 0 {
			total, notes = sheetCell{}, slices.Insert(notes, 0, "total "+totalOf(row))
		}
		rows = append(rows, append(cells, total, words(strings.Join(notes, " | "))))
	}
	return rows
}

// formulaStart finds a sign that could begin a formula, in any width and behind
// anything unseen. Where a spreadsheet's separator is the semicolon, one of those
// begins a cell too.
var formulaStart = memo.Regexp(`(^|;)([\s\pZ\pC\pM"]*[-=+@＝＋－＠﹦﹢﹣﹫−])`)

// CSV returns the gradebook as Excel opens it: UTF-8 with a byte order mark, and
// CRLF. No cell can become a formula.
func CSV(r *grade.Report) ([]byte, error) {
	out := bytes.NewBufferString("\ufeff")
	for _, row := range sheet(r) {
		fields := make([]string, len(row))
		for i, cell := range row {
			if fields[i] = cell.value; !cell.isNumber {
				fields[i] = formulaStart().ReplaceAllString(cell.value, "$1'$2")
			}
			// Unlike encoding/csv, this quotes for the other separators too.
			if strings.ContainsAny(fields[i], `,;" `) {
				fields[i] = `"` + strings.ReplaceAll(fields[i], `"`, `""`) + `"`
			}
		}
		out.WriteString(strings.Join(fields, ",") + "\r\n")
	}
	return out.Bytes(), nil
}

var lossyNumber = memo.Regexp(`^(0\d+|\d{16,}|\d+[eE]\d+)$`)

// FragileID returns an ID that a spreadsheet would alter by reading it from CSV
// as a number, or "".
func FragileID(r *grade.Report) string {
	for _, person := range r.Contestants {
		if lossyNumber().MatchString(person.ID) {
			return person.ID
		}
	}
	return ""
}
