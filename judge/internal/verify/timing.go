package verify

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"cairn/judge/internal/config"
	"cairn/judge/internal/grade"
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
	limit    float64 // the test's
	tried    int     // tests, if others were left out
}

func (v *verification) timeLimitOf(test int) float64 {
	return float64(v.set.Tests[test].Limits.Over(v.limits).Time) / float64(time.Millisecond)
}

func (v *verification) paceOf(r *judged, test int, run grade.TestResult) pace {
	time := run.Time * v.report.TimeLimit / r.result.TimeLimit
	return pace{solution: r, test: run.Name, time: time, limit: v.timeLimitOf(test)}
}

// slowestRight returns, for each time limit, the longest passing run of the solutions
// that set the pace.
func (v *verification) slowestRight() map[float64]pace {
	slowest := map[float64]pace{}
	for _, r := range v.solutions {
		if !r.SetsPace || r.missed != nil {
			continue
		}
		for _, i := range r.among(r.PaceTests) {
			if p := v.paceOf(r, i, r.runs[i]); r.runs[i].Verdict == runner.AC && p.time > slowest[p.limit].time {
				slowest[p.limit] = p
			}
		}
	}
	return slowest
}

// checkTimeLimit takes the problem's limit, and those that tests have, one by one.
func (v *verification) checkTimeLimit(ctx context.Context) {
	timing, right := v.timing(), v.slowestRight()
	least, longer := map[float64]float64{}, map[float64]float64{}
	for test := range v.set.Tests {
		limit := v.timeLimitOf(test)
		least[limit] = right[limit].time * timing.Multiplier
		// A limit that was derived from these times differs from them only by chance.
		if derived := v.Limits.Time == 0 && v.p.Limits.Time == 0 && v.p.Timing != nil; derived {
			least[limit] = min(least[limit], limit)
		}
		longer[limit] = raiseLimit(limit, least[limit], timing.Resolution) * timing.Margin
	}
	slow := v.fastestSlow(ctx, longer)
	for _, limit := range slices.Sorted(maps.Keys(least)) {
		v.adviseOnLimit(limit, least[limit], right[limit], cmp.Or(slow[limit], pace{time: math.Inf(1)}))
	}
}

func (v *verification) adviseOnLimit(limit, least float64, right, slow pace) {
	timing := v.timing()
	most := slow.time / timing.Margin
	if least <= limit && limit <= most {
		return
	}
	place, whose := v.p.Places.TimeLimit(), "the"
	if limit != v.report.TimeLimit {
		place, whose = v.p.Places.Settings(), "some tests' own"
	}
	f := Finding{Level: Warning, Kind: tightTimeLimit, File: place.File, Line: place.Line,
		Hint: "no limit suits both kinds of solution: make the largest tests harder for the slow one, " +
			"or the right one faster"}
	if least <= most {
		suggested := suggestLimit(limit, least, most, timing.Resolution)
		f.Hint = fmt.Sprintf("a time limit of %s would suit", milliseconds(suggested))
		if limit == v.report.TimeLimit {
			v.report.SuggestedLimit = suggested
		}
	}
	lead := fmt.Sprintf("%s time limit of %s is too close to the", whose, milliseconds(limit))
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
		s += fmt.Sprintf(", where its language is allowed %s", milliseconds(p.limit*factor))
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

// fastestSlow gives the solutions that are labelled too slow a longer limit for each
// real one. It returns the fastest that then pass, by the limit that they miss most.
func (v *verification) fastestSlow(ctx context.Context, longer map[float64]float64) map[float64]pace {
	paces := make([]pace, len(v.solutions))
	failures := make([]error, len(v.solutions))
	each(ctx, v.workers(), len(v.solutions), func(i int) {
		r := v.solutions[i]
		if at := slices.IndexFunc(r.Expect, mustBeSlow); at >= 0 && r.err == nil && r.missed == nil {
			paces[i], failures[i] = v.realPace(ctx, r, r.Expect[at], longer)
		}
	})
	fastest := map[float64]pace{}
	for i, p := range paces {
		if failures[i] != nil {
			v.addError(failures[i], v.solutions[i].Path)
		} else if other, known := fastest[p.limit]; p.solution != nil && (!known || p.time < other.time) {
			fastest[p.limit] = p
		}
	}
	return fastest
}

// realPace returns no pace if the solution fails under the longer limit too.
func (v *verification) realPace(
	ctx context.Context, r *judged, e problem.Expectation, longer map[float64]float64,
) (pace, error) {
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
	tried := 0
	if len(tests) > few && !v.AllTests {
		tests = tests[:few]
		tried = few
	}
	var longest pace
	jobs := map[float64]*grade.Job{}
	// One at a time, as the first is usually enough.
	for _, i := range tests {
		limit := v.timeLimitOf(i)
		if jobs[limit] == nil {
			limits := config.Limits{Time: milliseconds(math.Ceil(longer[limit]))}
			job, err := v.grader.OpenJob(ctx, v.p, r.Code, v.Names.Path(r.Path), limits)
			if err != nil {
				return pace{}, err
			}
			defer job.Close()
			jobs[limit] = job
		}
		runs, err := jobs[limit].Run(ctx, []int{i})
		if err != nil || runs[0].Verdict != runner.AC {
			return pace{}, err
		}
		if p := v.paceOf(r, i, runs[0]); longest.solution == nil || p.time/p.limit >= longest.time/longest.limit {
			longest = p
		}
	}
	longest.tried = tried
	return longest, nil
}
