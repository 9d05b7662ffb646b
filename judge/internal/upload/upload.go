// Package upload fills marks into the list that a course site exported, so that the site
// imports it again. Each site has a file, and a row in sites.
//
// A cell is left as it is unless the mark is known, and the site would take it.
package upload

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/intake/roster"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

// sites each return the columns for marks in a list of theirs, and false for any other list.
var sites = []func(*roster.Roster) (_ []column, ok bool){moodle, canvas, blackboard}

// A column is where one assignment's marks go.
type column struct {
	place   int
	name    string // without what the site adds to it
	id      string // the site's, if it has one
	maximum string // as the site writes it
	// refusal says why no marks can go there, with the fix.
	refusal string
	// keeps says why someone's cell must stay as it is, or returns "".
	keeps func(p roster.Person, cell string, marks grade.Row) string
	// rewrite: the site does not import the form that the list is saved in.
	rewrite bool
}

// A Form is a list with the column that marks go in.
type Form struct {
	list *roster.Roster
	column
}

// NewForm finds the column that has a name or an id, or with "" the only one.
func NewForm(list *roster.Roster, name string) (*Form, error) {
	for _, site := range sites {
		if columns, ok := site(list); ok {
			return choose(list, columns, name)
		}
	}
	return nil, fault.About(list.Path(), "--upload cannot fill in %s", list.Path()).WithFix("give --roster Moodle's " +
		"grading worksheet, or Canvas's or Blackboard's gradebook with the assignment, " +
		"and its titles and their order unchanged")
}

func choose(list *roster.Roster, columns []column, name string) (*Form, error) {
	var chosen []column
	var choices []string
	for _, c := range columns {
		title := list.Header.Cells[c.place]
		choices = append(choices, text.Safe(title))
		if name == "" || name == c.id || strings.EqualFold(name, c.name) || strings.EqualFold(name, title) {
			chosen = append(chosen, c)
		}
	}
	if len(chosen) != 1 {
		return nil, fault.About(list.Path(), "give --column the name or the number of one assignment in %s:\n  %s",
			list.Path(), strings.Join(choices, "\n  "))
	}
	c := chosen[0]
	if most, _ := parseNumber(c.maximum); c.refusal == "" && most <= 0 {
		c.refusal = "is out of no points: give the assignment a maximum on the site, and export the list again"
	}
	if c.refusal != "" {
		return nil, fault.In(list.Path(), "%q %s", c.name, c.refusal)
	}
	return &Form{list, c}, nil
}

var number = memo.Regexp(`^(-?[\d.,]*?)(?:[.,](\d+))?$`)

// parseNumber takes the last point or comma for the decimal mark.
func parseNumber(cell string) (float64, bool) {
	m := number().FindStringSubmatch(cell)
	if m == nil {
		return 0, false
	}
	value, err := strconv.ParseFloat(strings.NewReplacer(".", "", ",", "").Replace(m[1])+"."+m[2], 64)
	return value, err == nil
}

// A Filled is a form with a class's marks.
type Filled struct {
	Data []byte
	// Summary says where the marks went, and Warnings whose did not.
	Summary  string
	Warnings []string

	form   *Form
	rows   []grade.Row
	values map[int]string // by line
}

// Fill scales a gradebook's totals to the column's maximum. The gradebook's first rows are
// those of the list.
func (f *Form) Fill(book grade.Gradebook) (*Filled, error) {
	if book.Total == 0 {
		return nil, fmt.Errorf("--upload: no mark can be scaled to %s, as there is no greatest total: "+
			"grade only problems that work, and whose scores have a bound", f.maximum)
	}
	if !slices.ContainsFunc(book.Rows[:len(f.list.People)], grade.Row.HasWork) {
		return nil, fault.About(f.list.Path(), "--upload: nobody in %s has any work, and all would get 0: "+
			"check the download", f.list.Path())
	}
	filled := &Filled{form: f, rows: book.Rows, values: map[int]string{}}
	var causes []string
	kept := map[string][]string{}
	var replaced int
	for i, row := range book.Rows {
		why := "they are not on the roster"
		if i < len(f.list.People) {
			person := f.list.People[i]
			cell := f.list.Row(person).At(f.place)
			why = f.whyKept(person, cell, row, book.Total)
			if why == "" {
				mark := f.format(row.Total / book.Total)
				filled.values[f.list.Row(person).Line] = mark
				if _, wasMarked := parseNumber(cell); wasMarked && !sameMark(cell, mark) {
					replaced++
				}
				continue
			}
		}
		if kept[why] == nil {
			causes = append(causes, why)
		}
		kept[why] = append(kept[why], row.Key)
	}
	for _, why := range causes {
		filled.Warnings = append(filled.Warnings,
			fmt.Sprintf("the upload has no new mark for %s, as %s", strings.Join(kept[why], "; "), why))
	}
	most, _ := parseNumber(f.maximum)
	filled.Summary = fmt.Sprintf("%s out of %s in %q",
		text.Count(len(filled.values), "mark"), grade.Points(most), f.name)
	if replaced > 0 {
		filled.Summary += fmt.Sprintf(", %d in place of the site's", replaced)
	}
	if f.rewrite || f.list.Sheet.Separator == 0 {
		filled.Data = f.list.Sheet.Rewrite(f.list.Header.Line, f.place, filled.values)
	} else {
		filled.Data = f.list.Sheet.Fill(f.list.Header.Line, f.place, filled.values)
	}
	return filled, nil
}

func sameMark(a, b string) bool {
	first, _ := parseNumber(a)
	second, _ := parseNumber(b)
	return first == second
}

func (f *Form) whyKept(p roster.Person, cell string, row grade.Row, total float64) string {
	site, _ := parseNumber(cell)
	switch why := f.keeps(p, cell, row); {
	case why != "":
		return why
	case row.Pending > 0:
		return "some of their work is not judged"
	case site != 0 && !row.HasWork():
		return "the site has a mark for them, and nothing was graded here"
	case row.Total < 0 || row.Total > total:
		return "their total is not between 0 and " + grade.Points(total)
	}
	return ""
}

// format writes a share of the maximum with two decimals and the site's decimal mark, if the
// maximum is written with any.
func (f *Form) format(share float64) string {
	most, _ := parseNumber(f.maximum)
	mark := min(math.Round(share*most*100+1e-7), math.Floor(most*100+1e-7)) / 100
	if at := strings.LastIndexAny(f.maximum, ".,"); at >= 0 {
		return strings.Replace(fmt.Sprintf("%.2f", mark), ".", f.maximum[at:at+1], 1)
	}
	return grade.Points(mark)
}
