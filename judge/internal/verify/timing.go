package verify

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"cairn/judge/internal/config"
	"cairn/judge/internal/problem"
	"cairn/runner"
)

// This file measures the room on each side of the time limit. Times are in
// milliseconds, divided by their language's factor.

// usualTiming serves formats that state none. Its figures are the ICPC's.
var usualTiming = problem.Timing{Multiplier: 2, Margin: 1.5}

func (a *audit) timing() problem.Timing {
	t := *cmp.Or(a.p.Timing, &usualTiming)
	t.Multiplier, t.Margin = cmp.Or(t.Multiplier, usualTiming.Multiplier), cmp.Or(t.Margin, usualTiming.Margin)
	return t
}

// A pace is a solution's longest run.
type pace struct {
	row   *row
	test  string
	time  float64
	tried int // tests, if others were left out
}

func (a *audit) checkTimeLimit(ctx context.Context) {
	timing, limit := a.timing(), a.report.TimeLimit
	var right pace
	for _, r := range a.rows {
		for _, i := range a.testsOf(problem.Expectation{Tests: r.PaceTests}) {
			if run := r.runs[i]; r.SetsPace && r.missed == nil && run.Verdict == runner.AC && run.Time*limit/r.result.TimeLimit > right.time {
				right = pace{row: r, test: run.Name, time: run.Time * limit / r.result.TimeLimit}
			}
		}
	}
	least := right.time * timing.Multiplier
	// A limit that was derived from these times differs from them only by chance.
	if derived := a.Limits.Time == 0 && a.p.Limits.Time == 0 && a.p.Timing != nil; derived {
		least = min(least, limit)
	}
	raised := limit
	if least > limit {
		raised = a.roundLimit(least, math.Inf(1))
	}
	slow := a.fastestSlow(ctx, raised*timing.Margin)
	most := slow.time / timing.Margin

	advice := "no limit suits both kinds of solution: make the largest tests harder for the slow one, or the right one faster"
	if least <= most {
		suggested := raised
		if raised > most {
			// Half way, as either time will differ on another day.
			suggested = a.roundLimit(max(least, min(math.Sqrt(least*most), most/1.25), most/2), most)
		}
		advice = fmt.Sprintf("a time limit of %s would suit", milliseconds(suggested))
		a.report.SuggestedLimit = suggested
	}
	if least <= limit && most >= limit {
		a.report.SuggestedLimit = 0
	}
	place := a.p.Places.TimeLimit()
	f := Finding{Level: Warning, Kind: tightTimeLimit, File: place.File, Line: place.Line, Hint: advice}
	if least > limit {
		f.Test, f.Message = right.test, fmt.Sprintf("the time limit of %s is too close to the slowest right solution, as it should be %g times that: %s",
			milliseconds(limit), timing.Multiplier, a.describePace(right))
		a.add(f)
	}
	if most < limit {
		f.Test, f.Message = slow.test, fmt.Sprintf("the time limit of %s is too close to the fastest slow solution, which should need %g times the limit: %s",
			milliseconds(limit), timing.Margin, a.describePace(slow))
		a.add(f)
	}
}

func (a *audit) describePace(p pace) string {
	factor := p.row.result.TimeLimit / a.report.TimeLimit
	s := fmt.Sprintf("%s takes %s on %s", a.name(p.row.Path), milliseconds(math.Ceil(p.time*factor)), p.test)
	if factor != 1 {
		s += fmt.Sprintf(", where its language is allowed %s", milliseconds(p.row.result.TimeLimit))
	}
	if p.tried > 0 {
		s += fmt.Sprintf(", the longest of the %d tests tried (--all-tests tries every one)", p.tried)
	}
	return s
}

func milliseconds(ms float64) config.Duration { return config.Duration(math.Round(ms*1000) * 1000) }

// roundLimit returns a round time from low to high, near low.
func (a *audit) roundLimit(low, high float64) float64 {
	steps := []float64{1000, 500, 100, 50, 10, 1}
	if a.p.Timing != nil && a.p.Timing.Resolution > 0 {
		if step := a.p.Timing.Resolution.Seconds() * 1000; math.Ceil(low/step)*step <= high {
			return math.Ceil(low/step) * step
		}
	}
	for _, step := range steps {
		if round := math.Ceil(low/step) * step; round <= min(high, low*1.5) {
			return round
		}
	}
	return low
}

// mustBeSlow reports whether a promise can be kept only by a TLE.
func mustBeSlow(e problem.Expectation) bool {
	only := []runner.Verdict{runner.TLE}
	return slices.Equal(e.Verdict, only) || slices.Equal(e.Required, only) || slices.Equal(e.GroupVerdict, only)
}

// fastestSlow gives the solutions that are labelled too slow a longer limit, and
// returns the fastest that then passes. If none does, the time is infinite.
func (a *audit) fastestSlow(ctx context.Context, longer float64) pace {
	paces := make([]pace, len(a.rows))
	failures := make([]error, len(a.rows))
	each(ctx, a.workers(), len(a.rows), func(i int) {
		r := a.rows[i]
		if at := slices.IndexFunc(r.Expect, mustBeSlow); at >= 0 && r.err == nil && r.missed == nil {
			paces[i], failures[i] = a.realPace(ctx, r, r.Expect[at], longer)
		}
	})
	fastest := pace{time: math.Inf(1)}
	for i, p := range paces {
		if failures[i] != nil {
			a.add(a.fault(failures[i], a.rows[i].Path))
		} else if p.row != nil && p.time < fastest.time {
			fastest = p
		}
	}
	return fastest
}

// realPace returns no pace if the solution fails under the longer limit too.
func (a *audit) realPace(ctx context.Context, r *row, e problem.Expectation, longer float64) (longest pace, err error) {
	const few = 6
	var failed, others []int
	for _, i := range a.testsOf(e) {
		if run, ran := r.runs[i]; run.Verdict == runner.TLE {
			failed = append(failed, i)
		} else if !ran {
			others = append(others, i)
		}
	}
	if len(failed) == 0 {
		return pace{}, nil
	}
	slices.SortStableFunc(others, func(i, j int) int { return cmp.Compare(a.inputs[j].Size, a.inputs[i].Size) })
	tests := append(failed, others...)
	if len(tests) > few && !a.AllTests {
		tests, longest.tried = tests[:few], few
	}
	q, err := a.grader.Inquire(ctx, a.p, r.Code, a.Display(r.Path), config.Limits{Time: milliseconds(math.Ceil(longer))})
	if err != nil {
		return pace{}, err
	}
	defer q.Close()
	// One at a time, as the first is usually enough.
	for _, i := range tests {
		runs, err := q.Run(ctx, []int{i})
		if err != nil || runs[0].Verdict != runner.AC {
			return pace{}, err
		}
		if time := runs[0].Time * a.report.TimeLimit / r.result.TimeLimit; time >= longest.time {
			longest.row, longest.test, longest.time = r, runs[0].Name, time
		}
	}
	return longest, nil
}
