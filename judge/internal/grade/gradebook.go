package grade

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/intake"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/text"
	"cairn/runner"
)

// A Gradebook is a report by contestant and problem. Its text is not escaped.
type Gradebook struct {
	// Problems are those that were picked, or that somebody submitted to.
	Problems []Problem
	// Rows has everyone: the report's Contestants in their order, then any other
	// whom a result or a skipped file names.
	Rows []Row
	// Total is the most that a row can have, or 0 if there is no bound.
	Total float64
	// LatePenalty is the report's.
	LatePenalty *float64
}

// A Row is one contestant's marks.
type Row struct {
	intake.Contestant
	Cells []Cell // one for each of the gradebook's problems
	// Total is the sum of each score times its problem's weight.
	Total float64
	// Pending counts the cells that have no score yet. Unless it is 0, Total is
	// provisional, and must not be shown as a mark without saying so.
	Pending           int
	Solved, Submitted int
	// Skipped lists the contestant's files that are in no cell. Those of problems
	// that were not picked are left out, unless nothing else was submitted: then
	// one may be misnamed.
	Skipped []intake.Skipped

	lastNames *strings.Replacer // shortens the paths of the row's files
}

// A Cell is one contestant on one problem. At most one of Result and Unjudged is set;
// with neither, nothing was submitted. Any cell may have an Adjustment.
type Cell struct {
	Result     *Result
	Unjudged   *Unjudged
	Adjustment *Adjustment
}

// Submitted reports whether there is a submission, judged or not.
func (c Cell) Submitted() bool { return c.Result != nil || c.Unjudged != nil }

// Judged reports whether there is a verdict on the work, which a JE is not.
func (c Cell) Judged() bool { return c.Result != nil && c.Result.Verdict != runner.JE }

// SetByHand reports that the teacher gave the score, whatever was or was not submitted.
func (c Cell) SetByHand() bool { return c.Adjustment != nil && c.Adjustment.Set != nil }

// Pending reports that there is work, and that its score is not known.
func (c Cell) Pending() bool { return c.Submitted() && !c.Judged() && !c.SetByHand() }

// Unread reports that the work is not judged for want of a file that cannot be read or placed.
func (c Cell) Unread() bool { return c.Unjudged != nil && c.Unjudged.Unread }

// Score is after any adjustment, and before weighting. It means nothing if the cell is pending.
func (c Cell) Score() float64 {
	switch {
	case c.Adjustment != nil && c.Adjustment.Score != nil:
		return *c.Adjustment.Score
	case c.Judged():
		return c.Result.Score
	}
	return 0
}

// Gradebook arranges the report, and points into it.
func (r *Report) Gradebook() Gradebook {
	type place struct{ contestant, problem string }
	cells := map[place]Cell{}
	inCell := map[string]bool{} // by path
	for i, result := range r.Results {
		cells[place{result.Contestant, result.Problem}] = Cell{Result: &r.Results[i]}
	}
	for i, u := range r.Unjudged {
		cells[place{u.Contestant, u.Problem}] = Cell{Unjudged: &r.Unjudged[i]}
		inCell[u.Source] = !u.Unread // else its owner has to be told why
	}
	for i, a := range r.Adjustments {
		cell := cells[place{a.Contestant, a.Problem}]
		cell.Adjustment = &r.Adjustments[i]
		cells[place{a.Contestant, a.Problem}] = cell
	}
	var keys []string
	attempted := map[string]bool{}
	for at := range cells {
		keys = append(keys, at.contestant)
		attempted[at.problem] = true
	}
	skipped := map[string][]intake.Skipped{}
	for _, file := range r.Skipped {
		if file.Contestant == "" {
			continue
		}
		keys = append(keys, file.Contestant)
		if !inCell[file.Path] {
			skipped[file.Contestant] = append(skipped[file.Contestant], file)
		}
	}

	book := Gradebook{LatePenalty: r.LatePenalty}
	for _, p := range r.Problems {
		if p.Picked || attempted[p.ID] {
			book.Problems = append(book.Problems, p)
		}
	}
	book.Total = greatestTotal(book.Problems)
	for _, person := range everyone(r.Contestants, keys) {
		row := Row{Contestant: person, Skipped: skipped[person.Key]}
		for _, p := range book.Problems {
			row.add(cells[place{person.Key, p.ID}], p.Weight)
		}
		if row.Submitted > 0 {
			notPicked := func(file intake.Skipped) bool { return file.Reason == intake.NotPicked }
			row.Skipped = slices.DeleteFunc(row.Skipped, notPicked)
		}
		row.Total = problem.Tidy(row.Total)
		row.lastNames = renamer(row.paths(), filepath.Base)
		book.Rows = append(book.Rows, row)
	}
	return book
}

func greatestTotal(problems []Problem) (total float64) {
	for _, p := range problems {
		if p.Total == 0 && p.Weight > 0 {
			return 0
		}
		total += p.Total * p.Weight
	}
	return problem.Tidy(total)
}

// everyone returns the listed contestants, followed by any other keys.
func everyone(listed []intake.Contestant, keys []string) (all []intake.Contestant) {
	seen := map[string]bool{}
	for _, person := range listed {
		person.Name = cmp.Or(person.Name, person.Key)
		all = append(all, person)
		seen[person.Key] = true
	}
	slices.SortFunc(keys, text.NaturalCompare)
	for _, key := range keys {
		if !seen[key] {
			all = append(all, intake.Contestant{Key: key, Name: key})
			seen[key] = true
		}
	}
	return all
}

func (row *Row) add(cell Cell, weight float64) {
	row.Cells = append(row.Cells, cell)
	row.Total += cell.Score() * weight
	if cell.Submitted() {
		row.Submitted++
	}
	if cell.Pending() {
		row.Pending++
	} else if cell.Result != nil && cell.Result.Verdict == runner.AC {
		row.Solved++
	}
}

// HasWork reports whether the row's total stands on a program, or on a score set by hand.
func (row Row) HasWork() bool {
	return row.Submitted > 0 || slices.ContainsFunc(row.Cells, Cell.SetByHand)
}

// IsEmpty reports that the row has no work, and no other file either.
func (row Row) IsEmpty() bool { return !row.HasWork() && len(row.Skipped) == 0 }

// Why returns the reason that one of the row's files was skipped, with the row's
// other files called by their last names.
func (row Row) Why(skipped intake.Skipped) string {
	if skipped.Reason == intake.NotPicked {
		return "it is named after a problem that is not being graded" // students read this, and know no -p
	}
	return row.lastNames.Replace(skipped.Reason)
}

func (row Row) paths() (paths []string) {
	for _, cell := range row.Cells {
		if cell.Result != nil {
			paths = append(paths, cell.Result.Source)
		} else if cell.Unjudged != nil {
			paths = append(paths, cell.Unjudged.Source)
		}
	}
	for _, file := range row.Skipped {
		paths = append(paths, file.Path)
	}
	return paths
}

// Notes returns what a teacher should know before entering a row's marks, the
// most pressing first.
func (b Gradebook) Notes(row Row) (notes []string) {
	var missing, remarks, adjustments []string
	noted := map[string]bool{} // files
	for i, cell := range row.Cells {
		id := b.Problems[i].ID
		if cell.Adjustment != nil {
			adjustments = append(adjustments, id+": "+cell.Adjustment.String())
		}
		switch {
		case cell.SetByHand() && !cell.Judged():
		case cell.Unread():
			u := cell.Unjudged
			why := row.lastNames.Replace(u.Reason)
			notes = append(notes, fmt.Sprintf("%s not judged: %s (%s)", id, filepath.Base(u.Source), why))
			noted[u.Source] = true
		case cell.Unjudged != nil:
			notes = append(notes, fmt.Sprintf("%s not judged: %s", id, cell.Unjudged.Reason))
		case cell.Pending():
			cause, _, _ := strings.Cut(cell.Result.Message, "\n")
			notes = append(notes, id+" not judged: JE, "+cmp.Or(cause, "a fault of the judge or the problem"))
		case !cell.Submitted():
			missing = append(missing, id)
		default:
			for _, remark := range cell.Result.Remarks() {
				remarks = append(remarks, id+": "+remark)
			}
			for _, rival := range cell.Result.Rivals {
				noted[rival.Source] = true
			}
		}
	}
	notes = slices.Concat(notes, adjustments, remarks)
	if row.Unlisted {
		notes = append(notes, "not on the roster")
	}
	if row.Late {
		notes = append(notes, "late")
	}
	switch {
	case row.Submitted == 0 && len(row.Skipped) == 0:
		notes = append(notes, "nothing submitted")
	case row.Submitted == 0:
		notes = append(notes, "nothing could be graded")
	case len(missing) > 0:
		notes = append(notes, "nothing for "+strings.Join(missing, ", "))
	}
	const mostFiles = 5
	isNoted := func(file intake.Skipped) bool { return noted[file.Path] }
	skipped := slices.DeleteFunc(slices.Clone(row.Skipped), isNoted)
	for _, file := range skipped[:min(len(skipped), mostFiles)] {
		notes = append(notes, fmt.Sprintf("skipped %s (%s)", filepath.Base(file.Path), row.Why(file)))
	}
	if more := len(skipped) - mostFiles; more > 0 {
		notes = append(notes, fmt.Sprintf("%d more skipped", more))
	}
	return notes
}
