// Package roster reads a class list, and finds submitters on it.
//
// A submitter who could be either of two people is matched to neither: a grade on the
// wrong student is a wrong verdict.
package roster

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/sheet"
	"cairn/judge/internal/text"
)

// A Roster is a class list.
type Roster struct {
	People []Person // in the file's order
	Sheet  *sheet.Sheet
	Header sheet.Row // with no cells if there is none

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

// Load reads a roster that is in UTF-8, has a byte order mark, or is in the encoding.
func Load(path string, encoding text.Encoding) (*Roster, error) {
	data, err := sheet.ReadFile(path)
	if err != nil {
		return nil, fault.About(path, "the roster %s cannot be read (%w)", path, err).
			WithFix("give --roster a CSV or XLSX file")
	}
	r := &Roster{path: path, encoding: encoding}
	if err := r.parse(data); err != nil {
		return nil, fault.In(path, "%w", err)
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

func rowsOf(table []sheet.Row) (rows []row) {
	for _, r := range table {
		rows = append(rows, row{r.Cells, r.Line, r.Merged})
	}
	return rows
}

func (r row) filled() int {
	return len(slices.DeleteFunc(slices.Clone(r.cells), func(cell string) bool { return cell == "" }))
}

var (
	rounded = memo.Regexp(`^\d([.,]\d+)?[eE]\+\d+$`)
	// Rows that stand where a person would.
	summary = memo.Regexp(`(?i)^(points possible|totals?|average|合计|总计|共 ?\d+ ?人)([:：] ?\d*)?$`)
)

func (r *Roster) parse(data []byte) (err error) {
	r.Sheet, err = sheet.Parse(data, r.encoding, func(table []sheet.Row) (int, int) {
		_, columns := findHeader(rowsOf(table))
		return known(columns), len(columns)
	})
	if err != nil {
		return err
	}
	rows, unreadable := rowsOf(r.Sheet.Rows), r.Sheet.Unreadable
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
	if header.cells != nil {
		r.Header = r.Row(Person{row: header})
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
			return sheet.QuoteError(row.line)
		case rounded().MatchString(p.ID):
			return fmt.Errorf("line %d: the spreadsheet has rounded the id to %s: format that column as text, "+
				"enter the ids again and save", row.line, p.ID)
		case repeated && squash(earlier.Name) != squash(p.Name):
			return fmt.Errorf("lines %d and %d give the id %s to both %s and %s: correct one",
				earlier.line, row.line, p.ID, earlier.Name, p.Name)
		case repeated && earlier.group != p.group:
			r.moreGroups = append(r.moreGroups, membership{places[p.ID], p.group})
		case !repeated:
			r.People = append(r.People, p)
			if p.ID != "" {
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

func widest(rows []row) (n int) {
	for _, row := range rows {
		n = max(n, len(row.cells))
	}
	return n
}
