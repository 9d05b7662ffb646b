package verify

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"cairn/judge/internal/config"
	"cairn/judge/internal/problem"
	"cairn/runner"
)

// This file measures the margin on each side of the time limit. Times are in
// milliseconds, divided by their language's factor.

// usualTiming serves problems that state none. Its figures are the ICPC's.
var usualTiming = problem.Timing{Multiplier: 2, Margin: 1.5}

func (v *verification) timing() problem.Timing {
	t := *cmp.Or(v.p.Timing, &usualTiming)
	t.Multiplier, t.Margin = cmp.Or(t.Multiplier, usualTiming.Multiplier), cmp.Or(t.Margin, usualTiming.Margin)
	return t
}

// A pace is a solution's longest run.
type pace struct {
	solution *judged
	test     string
	time     float64
	tried    int // tests, if others were left out
}

// slowestRight returns the longest passing run of the solutions that set the pace.
func slowestRight(solutions []*judged, limit float64) (slowest pace) {
	for _, r := range solutions {
		if !r.SetsPace || r.missed != nil {
			continue
		}
		for _, i := range r.among(r.PaceTests) {
			run := r.runs[i]
			if time := run.Time * limit / r.result.TimeLimit; run.Verdict == runner.AC && time > slowest.time {
				slowest = pace{solution: r, test: run.Name, time: time}
			}
		}
	}
	return slowest
}

func (v *verification) checkTimeLimit(ctx context.Context) {
	timing, limit := v.timing(), v.report.TimeLimit
	right := slowestRight(v.solutions, limit)
	least := right.time * timing.Multiplier
	// A limit that was derived from these times differs from them only by chance.
	if derived := v.Limits.Time == 0 && v.p.Limits.Time == 0 && v.p.Timing != nil; derived {
		least = min(least, limit)
	}
	slow := v.fastestSlow(ctx, raiseLimit(limit, least, timing.Resolution)*timing.Margin)
	most := slow.time / timing.Margin
	if least <= limit && limit <= most {
		return
	}

	place := v.p.Places.TimeLimit()
	f := Finding{Level: Warning, Kind: tightTimeLimit, File: place.File, Line: place.Line,
		Hint: "no limit suits both kinds of solution: make the largest tests harder for the slow one, or the right one faster"}
	if least <= most {
		v.report.SuggestedLimit = suggestLimit(limit, least, most, timing.Resolution)
		f.Hint = fmt.Sprintf("a time limit of %s would suit", milliseconds(v.report.SuggestedLimit))
	}
	lead := fmt.Sprintf("the time limit of %s is too close to the", milliseconds(limit))
	if least > limit {
		f.Test = right.test
		f.Message = fmt.Sprintf("%s slowest right solution, as it should be %g times that: %s",
			lead, timing.Multiplier, v.describePace(right))
		v.add(f)
	}
	if most < limit {
		f.Test = slow.test
		f.Message = fmt.Sprintf("%s fastest slow solution, which should need %g times the limit: %s",
			lead, timing.Margin, v.describePace(slow))
		v.add(f)
	}
}

// raiseLimit returns the limit, or a round one if it is below least.
func raiseLimit(limit, least float64, resolution time.Duration) float64 {
	if least <= limit {
		return limit
	}
	return roundLimit(least, math.Inf(1), resolution)
}

// suggestLimit returns a limit from least to most.
func suggestLimit(limit, least, most float64, resolution time.Duration) float64 {
	if raised := raiseLimit(limit, least, resolution); raised <= most {
		return raised
	}
	// Half way, as either time will differ on another day.
	return roundLimit(max(least, min(math.Sqrt(least*most), most/1.25), most/2), most, resolution)
}

func (v *verification) describePace(p pace) string {
	factor := p.solution.result.TimeLimit / v.report.TimeLimit
	s := fmt.Sprintf("%s takes %s on %s", v.name(p.solution.Path), milliseconds(math.Ceil(p.time*factor)), p.test)
	if factor != 1 {
		s += fmt.Sprintf(", where its language is allowed %s", milliseconds(p.solution.result.TimeLimit))
	}
	if p.tried > 0 {
		s += fmt.Sprintf(", the longest of the %d tests tried (--all-tests tries every one)", p.tried)
	}
	return s
}

func milliseconds(ms float64) config.Duration { return config.Duration(math.Round(ms*1000) * 1000) }

// roundLimit returns a round time from low to high, near low.
func roundLimit(low, high float64, resolution time.Duration) float64 {
	if step := resolution.Seconds() * 1000; step > 0 && math.Ceil(low/step)*step <= high {
		return math.Ceil(low/step) * step
	}
	for _, step := range []float64{1000, 500, 100, 50, 10, 1} {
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
func (v *verification) fastestSlow(ctx context.Context, longer float64) pace {
	paces := make([]pace, len(v.solutions))
	failures := make([]error, len(v.solutions))
	each(ctx, v.workers(), len(v.solutions), func(i int) {
		r := v.solutions[i]
		if at := slices.IndexFunc(r.Expect, mustBeSlow); at >= 0 && r.err == nil && r.missed == nil {
			paces[i], failures[i] = v.realPace(ctx, r, r.Expect[at], longer)
		}
	})
	fastest := pace{time: math.Inf(1)}
	for i, p := range paces {
		if failures[i] != nil {
			v.addError(failures[i], v.solutions[i].Path)
		} else if p.solution != nil && p.time < fastest.time {
			fastest = p
		}
	}
	return fastest
}

// realPace returns no pace if the solution fails under the longer limit too.
func (v *verification) realPace(ctx context.Context, r *judged, e problem.Expectation, longer float64) (pace, error) {
	const few = 6
	var failed, others []int
	for _, i := range r.among(e.Tests) {
		if run, ran := r.runs[i]; run.Verdict == runner.TLE {
			failed = append(failed, i)
		} else if !ran {
			others = append(others, i)
		}
	}
	if len(failed) == 0 {
		return pace{}, nil
	}
	slices.SortStableFunc(others, func(i, j int) int { return cmp.Compare(v.inputs[j].Size, v.inputs[i].Size) })
	tests := append(failed, others...)
	var longest pace
	if len(tests) > few && !v.AllTests {
		tests = tests[:few]
		longest.tried = few
	}
	limits := config.Limits{Time: milliseconds(math.Ceil(longer))}
	job, err := v.grader.OpenJob(ctx, v.p, r.Code, v.Names.Path(r.Path), limits)
	if err != nil {
		return pace{}, err
	}
	defer job.Close()
	// One at a time, as the first is usually enough.
	for _, i := range tests {
		runs, err := job.Run(ctx, []int{i})
		if err != nil || runs[0].Verdict != runner.AC {
			return pace{}, err
		}
		if time := runs[0].Time * v.report.TimeLimit / r.result.TimeLimit; time >= longest.time {
			longest.solution, longest.test, longest.time = r, runs[0].Name, time
		}
	}
	return longest, nil
}
