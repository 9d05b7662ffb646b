// Package adjust changes judged scores by lateness and by the teacher's own decisions.
//
// A [Plan] is made before grading, which is when a row that fits nobody, or a penalty
// that cannot be worked out, is found. Applying it gives a new report.
package adjust

import (
	"cmp"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/workspace"
)

// Terms are what the teacher states. Any part may be empty.
type Terms struct {
	Decisions []Decision
	Due       Deadline
	Penalty   Penalty
	// Problems are all that exist. Decisions about those that are not in the batch wait.
	Problems []string
	// Picked reports that the batch's problems were chosen, so that each has a column.
	Picked bool
}

// A seat is a contestant's key and a problem.
type seat struct{ contestant, problem string }

// A Plan is all that is known before grading. The zero value changes nothing.
type Plan struct {
	// Warnings are about terms that have no effect.
	Warnings []string

	penalty  Penalty
	decided  map[seat]Decision
	daysLate map[seat]int // by the course site
}

// Plan finds whom each decision is about, and how late each submission is.
func (t Terms) Plan(batch workspace.Batch) (p Plan, err error) {
	p.penalty = t.Penalty
	if err = p.seat(t, batch); err != nil {
		return p, err
	}
	if t.Penalty.Stated || t.Due.IsSet() {
		err = p.readLateness(batch, t.Due)
	}
	return p, err
}

// Apply returns a copy of a report, with its adjustments.
func (p Plan) Apply(r *grade.Report) (*grade.Report, error) {
	adjusted := *r
	adjusted.Adjustments = nil
	if p.penalty.Stated {
		adjusted.LatePenalty = &p.penalty.Percent
	}
	book := r.Gradebook()
	for _, row := range book.Rows {
		for i, cell := range row.Cells {
			a, err := p.adjust(seat{row.Key, book.Problems[i].ID}, cell, book.Problems[i].Total)
			if err != nil {
				return nil, err
			}
			if len(a.Changes()) > 0 || a.Note != "" {
				adjusted.Adjustments = append(adjusted.Adjustments, a)
			}
		}
	}
	return &adjusted, nil
}

func (p Plan) adjust(at seat, cell grade.Cell, total float64) (grade.Adjustment, error) {
	d := p.decided[at]
	a := grade.Adjustment{
		Contestant: at.contestant, Problem: at.problem, Note: d.Note, DaysStated: d.DaysLate != nil,
		DaysLate: *cmp.Or(d.DaysLate, new(p.daysLate[at])), ExtraDays: *cmp.Or(d.ExtraDays, new(0)),
	}
	if !cell.Pending() {
		a.Judged = new(cell.Score())
	}
	switch {
	case d.Score != nil:
		score, err := d.Score.points(total)
		if err != nil {
			return a, fault.At(d.Score.place, "%w", err)
		}
		a.Set, a.Score = &score, &score
	case a.Judged != nil:
		share := min(1, float64(max(0, a.DaysLate-a.ExtraDays))*p.penalty.Percent/100)
		a.Penalty = problem.Tidy(max(0, *a.Judged) * share)
		a.Score = new(problem.Tidy(*a.Judged - a.Penalty))
	}
	return a, nil
}
