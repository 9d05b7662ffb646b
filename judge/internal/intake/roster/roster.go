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
	"io"
	"os"
	"slices"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

// A Roster is a class list.
type Roster struct {
	People []Person // in the file's order

	path       string
	encoding   text.Encoding
	columns    []column
	moreGroups []membership
	canvas     bool // it is Canvas's export, whose ID column is the user's
	// worksheet: it is Moodle's grading worksheet, whatever its language.
	worksheet bool
	// blind is the worksheet's word for a participant, as squash writes it.
	blind       string
	testStudent string // Canvas's user ID for it
	userIDs     map[string]bool
}

// A membership is a group that a later row gives someone too.
type membership struct {
	place int
	group string
}

// A Person is one row. Name or ID may be empty, but not both.
type Person struct {
	Name, ID string

	ids         []string // every number, login and address
	user        string   // what may be Canvas's user ID
	participant string   // Moodle's number, from "Participant 123"
	group       string
	row
}

// The limits that docs/submissions.md states.
const (
	largest     = 8 << 20
	mostRows    = 20_000
	longestLine = 1 << 20
)

// Load reads a roster that is in UTF-8, has a byte order mark, or is in the encoding.
func Load(path string, encoding text.Encoding) (*Roster, error) {
	data, err := readStart(path, largest+1)
	if err != nil {
		return nil, fault.About(path, "the roster %s cannot be read (%w)", path, cmp.Or(errors.Unwrap(err), err)).
			WithFix("give --roster a CSV file")
	}
	r := &Roster{path: path, encoding: encoding}
	if err := r.parse(data); err != nil {
		return nil, fault.In(path, "%w", err)
	}
	return r, nil
}

func readStart(path string, most int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, most))
}

type row struct {
	cells []string
	line  int
	// merged lists the cells that seem to have swallowed rows, for want of a quote.
	merged   []int
	unclosed bool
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
	if len(data) > largest {
		return fmt.Errorf("it is larger than %dMB, the limit for a roster: keep only names, ids and groups", largest>>20)
	}
	decoded, unreadable := r.encoding.Decode(data)
	content := string(decoded)
	if start := strings.TrimSpace(content); strings.ContainsRune(content, 0) || strings.HasPrefix(start, "<") || strings.HasPrefix(start, "%PDF") {
		return errors.New("this is not a CSV file: open it in a spreadsheet, and use Save As, CSV UTF-8")
	}
	for line := range strings.Lines(content) {
		if len(line) > longestLine {
			return fmt.Errorf("a line is longer than %dKB, the limit for a roster: keep only names, ids and groups",
				longestLine>>10)
		}
	}
	rows := split(content)
	if len(rows) > mostRows {
		return fmt.Errorf("it has more than %d rows, the limit for a roster: list only this class", mostRows)
	}
	for _, row := range rows {
		if row.unclosed {
			return row.quoteError()
		}
	}
	at, columns := findHeader(rows)
	var header row
	if at >= 0 {
		header, rows = rows[at], rows[at+1:]
		r.canvas = slices.ContainsFunc(header.cells, canvasTitle().MatchString)
	} else if start := worksheetStart(rows); start > 0 {
		header, rows, columns = rows[start-1], rows[start:], make([]column, len(rows[start-1].cells))
	} else {
		rows, columns = guessColumns(rows)
	}
	r.columns = columns
	r.readWorksheet(header, rows)
	if unreadable != nil && r.mayHideColumn(header, rows) {
		return fmt.Errorf("line %d %w", header.line, unreadable)
	}
	byID, places := map[string]Person{}, map[string]int{}
	for _, row := range rows {
		p := readPerson(row, columns)
		if r.worksheet {
			_, p.participant = splitNumber(row.cell(0))
		}
		first := cmp.Or(row.cells...)
		switch earlier, repeated := byID[p.ID]; {
		case unreadable != nil && text.HasStrayBytes(p.Name+p.ID):
			return fmt.Errorf("line %d %w", row.line, unreadable)
		case r.canvas && p.isTestStudent():
			r.testStudent = p.user
		case squash(p.Name+p.ID) == "", summary().MatchString(first), summary().MatchString(p.Name):
		case slices.Equal(row.cells, header.cells):
		case slices.ContainsFunc(row.merged, func(i int) bool { return i < len(columns) && columns[i] != ignored }):
			return row.quoteError()
		case rounded().MatchString(p.ID):
			return fmt.Errorf("line %d: the spreadsheet has rounded the id to %s: format that column as text, enter the ids again and save", row.line, p.ID)
		case repeated && squash(earlier.Name) != squash(p.Name):
			return fmt.Errorf("lines %d and %d give the id %s to both %s and %s: correct one", earlier.line, row.line, p.ID, earlier.Name, p.Name)
		case repeated && earlier.group != p.group:
			r.moreGroups = append(r.moreGroups, membership{places[p.ID], p.group})
		case !repeated:
			if r.People = append(r.People, p); p.ID != "" {
				byID[p.ID], places[p.ID] = p, len(r.People)-1
			}
		}
	}
	r.userIDs = map[string]bool{}
	for _, p := range r.People {
		r.userIDs[idKey(p.user)] = true
	}
	if len(r.People) == 0 {
		return errors.New("it lists nobody: write a row for each student, under the headers id and name")
	}
	return nil
}

// mayHideColumn reports whether a title that cannot be read may be that of names or
// ids that the list otherwise lacks.
func (r *Roster) mayHideColumn(header row, rows []row) bool {
	hasID := slices.ContainsFunc(r.columns, func(c column) bool { return c >= studentNumber && c < login })
	for i, title := range header.cells {
		holdsIDs := len(rows) > 0 && looksLikeID(rows[0].cell(i))
		if text.HasStrayBytes(title) && r.columns[i] == ignored && (!hasName(r.columns) || !hasID && holdsIDs) {
			return true
		}
	}
	return false
}

// split returns the rows that are not blank, cut at the separator that shows
// the most known headers, or else gives the most rows several cells.
func split(content string) []row {
	const sampled = 64 << 10
	separators := []rune{'\t', ';', ',', '|', '，'}
	first, rest, _ := strings.Cut(content, "\n")
	if stated, ok := strings.CutPrefix(strings.ToLower(strings.Trim(first, `"`)), "sep="); ok && stated != "" {
		separators, content = []rune(stated)[:1], "\n"+rest
	}
	best, bestScore := separators[0], []int{-1}
	for _, separator := range separators {
		rows := readRows(content[:min(len(content), sampled)], separator)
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
			best, bestScore = separator, score
		}
	}
	return readRows(content, best)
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
	reader.ReuseRecord = true
	for {
		cells, err := reader.Read()
		if err != nil || cells[0] == unclosed {
			return rows
		}
		if len(rows) > mostRows {
			return rows
		}
		next := row{unclosed: strings.Contains(cells[len(cells)-1], unclosed)}
		next.line, _ = reader.FieldPos(0)
		for i, cell := range cells[:min(len(cells), mostColumns)] {
			if _, rest, _ := strings.Cut(cell, "\n"); strings.ContainsAny(rest, `"`+string(separator)) {
				next.merged = append(next.merged, i)
			}
			cell = strings.Join(strings.Fields(invisible.Replace(cell)), " ")
			next.cells = append(next.cells, guarded().ReplaceAllString(cell, "$1$2$3"))
		}
		if cmp.Or(next.cells...) != "" {
			rows = append(rows, next)
		}
	}
}

var invisible = strings.NewReplacer("\u200b", "", "\ufeff", "", "\u200e", "", "\u200f", "")
