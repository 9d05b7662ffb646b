package adjust

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/sheet"
	"cairn/judge/internal/text"
)

// A Decision is one row of the teacher's file. What it does not state is nil or empty.
type Decision struct {
	fault.Place
	ID, Problem         string
	Score               *Score
	ExtraDays, DaysLate *int
	Note                string
}

// A Score is points, or a share of a problem's points if it has outOf.
type Score struct {
	value, outOf float64
	written      string
	place        fault.Place
}

// titles are the file's columns. A name only helps the teacher to read it.
var titles = []string{"id", "problem", "score", "extra_days", "days_late", "note", "name"}

const header = "start it with the line id,problem,score,extra_days,days_late,note"

// Load reads the teacher's file.
func Load(path string, encoding text.Encoding) ([]Decision, error) {
	data, err := sheet.ReadFile(path)
	if err != nil {
		return nil, fault.Of(path, "cannot be read (%w)", err).WithFix("give --adjust a CSV or XLSX file")
	}
	return parse(path, data, encoding)
}

func parse(path string, data []byte, encoding text.Encoding) (decisions []Decision, err error) {
	s, err := sheet.Parse(data, encoding, func(rows []sheet.Row) (known, width int) {
		if at, columns := findHeader(rows); at >= 0 {
			return len(columns), len(rows[at].Cells)
		}
		return 0, 0
	})
	if err = cmp.Or(err, unreadable(s)); err != nil {
		return nil, fault.In(path, "%w", err)
	}
	at, columns := findHeader(s.Rows)
	if at < 0 {
		return nil, fault.Of(path, "has no header with id and another known column").WithFix(header)
	}
	for _, row := range s.Rows[at+1:] {
		if slices.Equal(row.Cells, s.Rows[at].Cells) {
			continue
		}
		place := fault.Place{File: path, Line: row.Line}
		d, err := readDecision(place, row, columns)
		if err = cmp.Or(checkOtherCells(row, s.Rows[at], columns), err); err != nil {
			return nil, fault.At(place, "%w", err)
		}
		// The file may list the whole class.
		if d.Score != nil || d.ExtraDays != nil || d.DaysLate != nil || d.Note != "" {
			decisions = append(decisions, d)
		}
	}
	return decisions, nil
}

func unreadable(s *sheet.Sheet) error {
	if s == nil || s.Unreadable == nil {
		return nil
	}
	return fmt.Errorf("it %w", s.Unreadable)
}

// findHeader returns the first row that has id and another title, or -1, and the titles' columns.
func findHeader(rows []sheet.Row) (at int, columns map[string]int) {
	for at, row := range rows {
		columns = map[string]int{}
		for i, cell := range slices.Backward(row.Cells) {
			title := strings.NewReplacer(" ", "_", "-", "_").Replace(strings.ToLower(cell))
			title = cmp.Or(otherTitles[title], title)
			if slices.Contains(titles, title) {
				columns[title] = i
			}
		}
		if _, hasID := columns["id"]; hasID && len(columns) > 1 {
			return at, columns
		}
	}
	return -1, nil
}

var otherTitles = map[string]string{"notes": "note", "student_id": "id", "late_days": "days_late"}

// checkOtherCells refuses what would be overlooked, and may be meant to count.
func checkOtherCells(row, header sheet.Row, columns map[string]int) error {
	known := slices.Collect(maps.Values(columns))
	for i, cell := range row.Cells {
		switch title := header.At(i); {
		case slices.Contains(row.Merged, i) && (i != columns["note"] || strings.Contains(cell, `"`)):
			return errors.New("a quotation mark is not closed: close it or remove it")
		case cell == "" && i < len(header.Cells), slices.Contains(known, i):
		case title == "" && (cell != "" || i >= len(header.Cells)):
			return errors.New("it has more cells than the header: put a note or a score that has a comma in quotes")
		case scoreForm().MatchString(cell) || text.Closest(title, titles) != "":
			return fmt.Errorf("%q is under %q, which is unknown or repeated: the columns are %s",
				cell, title, strings.Join(titles, ", "))
		}
	}
	return nil
}

var scoreForm = memo.Regexp(`^(\d+(?:[.,]\d+)?|[.,]\d+) ?(?:(%)|/ ?(\d+(?:[.,]\d+)?))?$`)

func readDecision(place fault.Place, row sheet.Row, columns map[string]int) (d Decision, err error) {
	cell := func(title string) string {
		if i, ok := columns[title]; ok && i < len(row.Cells) {
			return row.Cells[i]
		}
		return ""
	}
	days := func(title string) (*int, error) {
		if cell(title) == "" {
			return nil, nil
		}
		const most = 9999 // a spreadsheet's date is more
		count, err := strconv.Atoi(cell(title))
		if err != nil || count < 0 || count > most {
			return nil, fmt.Errorf("%s is %q: write a whole number of days, like 2", title, cell(title))
		}
		return &count, nil
	}
	d = Decision{Place: place, ID: cell("id"), Problem: cell("problem"), Note: cell("note")}
	if cell("score") != "" {
		written := strings.Join(strings.Fields(row.At(columns["score"])), " ")
		m := scoreForm().FindStringSubmatch(written)
		if m == nil || m[3] != "" && decimal(m[3]) == 0 {
			return d, fmt.Errorf("the score is %q: write points like 7.5, or a share like 75%% or 15/20", written)
		}
		d.Score = &Score{value: decimal(m[1]), outOf: decimal(m[3]), written: written, place: place}
		if m[2] != "" {
			d.Score.outOf = 100
		}
	}
	if d.ExtraDays, err = days("extra_days"); err == nil {
		d.DaysLate, err = days("days_late")
	}
	return d, err
}

func decimal(written string) float64 {
	value, _ := strconv.ParseFloat(strings.Replace(written, ",", ".", 1), 64) // the form is checked
	return value
}

var mayBeThousands = memo.Regexp(`^[1-9]\d{0,2}[.,]\d{3}$`)

// points returns the score on a problem with a total, which is 0 if it has no bound.
func (s Score) points(total float64) (float64, error) {
	points := s.value
	if s.outOf > 0 {
		points = problem.Tidy(s.value / s.outOf * total)
	}
	switch {
	case s.outOf > 0 && total == 0:
		return 0, fmt.Errorf("the problem has no total to take %s of: write points", s.written)
	case total > 0 && points > total:
		return 0, fmt.Errorf("the score %s is more than the problem's total of %s: write it before any weight",
			s.written, grade.Points(total))
	case mayBeThousands().MatchString(s.written) && (total == 0 || points*1000 <= total):
		return 0, fmt.Errorf("the score %s may be in thousands: write it with no mark, or other than three decimals",
			s.written)
	}
	return points, nil
}
