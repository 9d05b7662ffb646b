// Package roster reads a class list, and finds submitters on it.
//
// A list is CSV as spreadsheets save it. A submitter who could be either of two
// people is matched to neither: a grade on the wrong student is a wrong verdict.
package roster

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

// A Roster is a class list.
type Roster struct {
	People []Person // in the file's order

	path   string
	canvas bool // it is Canvas's gradebook export, whose ID column is the user's
}

// A Person is one row. Name or ID may be empty, but not both.
type Person struct {
	Name, ID string

	ids         []string // every number, login and address
	user        string   // what may be Canvas's user ID
	participant string   // Moodle's number, from "Participant 123"
	line        int
}

// Load reads a roster.
func Load(path string) (*Roster, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("the roster %s cannot be read (%w): give --roster a CSV file", path, cmp.Or(errors.Unwrap(err), err))
	}
	r := &Roster{path: path}
	if err := r.parse(data); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

type row struct {
	cells []string
	line  int
	// merged lists the cells that seem to have swallowed rows, for want of a quote.
	merged []int
}

func (r row) cell(i int) string {
	if i < len(r.cells) {
		return r.cells[i]
	}
	return ""
}

func (r row) quoteError() error {
	return fmt.Errorf("line %d: a quotation mark is not closed: close it or remove it", r.line)
}

func (r row) filled() int {
	return len(slices.DeleteFunc(slices.Clone(r.cells), func(cell string) bool { return cell == "" }))
}

var (
	rounded = memo.Regexp(`^\d([.,]\d+)?[eE]\+\d+$`)
	// Rows that stand where a person would.
	summary = memo.Regexp(`(?i)^(points possible|totals?|average|合计|总计|共 ?\d+ ?人)([:：] ?\d*)?$`)
)

func (r *Roster) parse(data []byte) error {
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) {
		return errors.New("this is a spreadsheet's own format, not CSV: open it, and use Save As, CSV UTF-8")
	}
	content := string(text.Decode(data))
	if start := strings.TrimSpace(content); strings.ContainsRune(content, 0) || strings.HasPrefix(start, "<") || strings.HasPrefix(start, "%PDF") {
		return errors.New("this is not a CSV file: open it in a spreadsheet, and use Save As, CSV UTF-8")
	}
	rows := split(content)
	for _, row := range rows {
		if slices.ContainsFunc(row.cells, func(cell string) bool { return strings.Contains(cell, unclosed) }) {
			return row.quoteError()
		}
	}
	at, columns := findHeader(rows)
	var header row
	if at >= 0 {
		header, rows = rows[at], rows[at+1:]
		r.canvas = slices.ContainsFunc(header.cells, func(cell string) bool { return strings.HasPrefix(squash(cell), "sis") })
	} else {
		rows, columns = guessColumns(rows)
	}
	byID := map[string]Person{}
	for _, row := range rows {
		p := readPerson(row, columns)
		first := cmp.Or(row.cells...)
		switch earlier, repeated := byID[p.ID]; {
		case squash(p.Name+p.ID) == "", summary().MatchString(first), slices.Equal(row.cells, header.cells):
		case slices.ContainsFunc(row.merged, func(i int) bool { return i < len(columns) && columns[i] != ignored }):
			return row.quoteError()
		case rounded().MatchString(p.ID):
			return fmt.Errorf("line %d: the spreadsheet has rounded the id to %s: format that column as text, enter the ids again and save", row.line, p.ID)
		case repeated && squash(earlier.Name) != squash(p.Name):
			return fmt.Errorf("lines %d and %d give the id %s to both %s and %s: correct one", earlier.line, row.line, p.ID, earlier.Name, p.Name)
		case !repeated:
			if r.People = append(r.People, p); p.ID != "" {
				byID[p.ID] = p
			}
		}
	}
	if len(r.People) == 0 {
		return errors.New("it lists nobody: write a row for each student, under the headers id and name")
	}
	return nil
}

// split returns the rows that are not blank, cut at the separator that shows
// the most known headers, or else gives the most rows several cells.
func split(content string) (best []row) {
	separators := []rune{'\t', ';', ',', '|', '，'}
	first, rest, _ := strings.Cut(content, "\n")
	if stated, ok := strings.CutPrefix(strings.ToLower(strings.Trim(first, `"`)), "sep="); ok && stated != "" {
		separators, content = []rune(stated)[:1], "\n"+rest
	}
	bestScore := []int{-1}
	for _, separator := range separators {
		rows := readRows(content, separator)
		score := make([]int, 2)
		at, columns := findHeader(rows)
		score[0] = known(columns)
		if at >= 0 && len(columns) == 1 {
			// Under a lone header, a comma is part of "Last, First".
			score[1] = -widest(rows)
		} else {
			for _, row := range rows {
				score[1] += min(len(row.cells), 2) - 1
			}
			score[1] = score[1] * 2 / (len(rows) + 1)
		}
		if slices.Compare(score, bestScore) > 0 {
			best, bestScore = rows, score
		}
	}
	return best
}

func widest(rows []row) (n int) {
	for _, row := range rows {
		n = max(n, len(row.cells))
	}
	return n
}

// unclosed is put after the last line, so only a cell with no closing quote holds it.
const unclosed = "\x00"

// Spreadsheets keep leading zeros with ="007" or '007, and scripts write 7 as 7.0.
var guarded = memo.Regexp(`^(?:="(.*)"|'(\d+)|(\d+)\.0+)$`)

func readRows(content string, separator rune) (rows []row) {
	reader := csv.NewReader(strings.NewReader(content + "\n" + unclosed))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, true, separator != '\t'
	for {
		cells, err := reader.Read()
		if err != nil || cells[0] == unclosed {
			return rows
		}
		var merged []int
		for i, cell := range cells {
			if _, rest, _ := strings.Cut(cell, "\n"); strings.ContainsAny(rest, `"`+string(separator)) {
				merged = append(merged, i)
			}
			cell = strings.Join(strings.Fields(invisible.Replace(cell)), " ")
			cells[i] = guarded().ReplaceAllString(cell, "$1$2$3")
		}
		if line, _ := reader.FieldPos(0); cmp.Or(cells...) != "" {
			rows = append(rows, row{cells, line, merged})
		}
	}
}

var invisible = strings.NewReplacer("\u200b", "", "\ufeff", "", "\u200e", "", "\u200f", "")
