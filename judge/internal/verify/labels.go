package verify

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/inorder"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/score"
	"cairn/runner"
)

// This file compares results with the promises of a label. It runs nothing.

// A judged is one solution and what it got.
type judged struct {
	problem.Solution
	labelled bool     // false for a reference that is not among the problem's solutions
	tests    []string // the names of all the problem's

	result grade.Result
	runs   map[int]grade.TestResult // by index, of the tests that were asked for
	err    error
	missed *miss // nil if it got its label
	floods bool  // its OLE counts as TLE
}

func (r *judged) passedAll() bool {
	for _, run := range r.runs {
		if run.Verdict != runner.AC {
			return false
		}
	}
	return r.err == nil && len(r.runs) == len(r.tests)
}

// A miss is a promise that a solution broke.
type miss struct {
	got  string // completes "it is labelled X, but"
	test string
	// passed says that the solution did better than its label.
	passed bool
}

// among returns the tests that are chosen, where nil stands for all.
func (r *judged) among(chosen []int) []int {
	if chosen != nil {
		return chosen
	}
	return inorder.Indexes(len(r.tests))
}

// find returns the first test of a promise whose result is known and wanted, or -1.
func (r *judged) find(e problem.Expectation, wanted func(grade.TestResult) bool) int {
	for _, i := range r.among(e.Tests) {
		if run, ran := r.runs[i]; ran && wanted(run) {
			return i
		}
	}
	return -1
}

// forbidden returns a result whose verdict some promise does not permit.
func (r *judged) forbidden() (run grade.TestResult, found bool) {
	for _, e := range r.Expect {
		if i := r.find(e, func(run grade.TestResult) bool { return !allows(e.Permitted, run.Verdict) }); i >= 0 {
			return r.runs[i], true
		}
	}
	return run, false
}

func (r *judged) hasRequired(e problem.Expectation) bool {
	return len(e.Required) == 0 || r.find(e, func(run grade.TestResult) bool {
		return allows(e.Required, run.Verdict)
	}) >= 0
}

func (r *judged) hasRemark(e problem.Expectation) bool {
	return e.Remark == "" || r.find(e, func(run grade.TestResult) bool {
		return strings.Contains(run.Remarks, e.Remark)
	}) >= 0
}

// pending returns the tests that a promise still needs. Permitted verdicts are
// checked up to the first failure, and required ones sought to the last test.
func (r *judged) pending(e problem.Expectation) (tests []int) {
	seeking := !r.hasRequired(e) || !r.hasRemark(e)
	if _, lost := r.forbidden(); lost || !seeking && len(e.Permitted) == 0 {
		return nil
	}
	for _, i := range r.among(e.Tests) {
		if run, ran := r.runs[i]; !ran {
			tests = append(tests, i)
		} else if run.Verdict != runner.AC && !seeking {
			break
		}
	}
	return tests
}

func allows(verdicts []runner.Verdict, v runner.Verdict) bool {
	return len(verdicts) == 0 || slices.Contains(verdicts, v)
}

// miss returns the first promise that is broken, or nil.
func (r *judged) miss() *miss {
	result := r.result
	if result.Verdict == runner.CE {
		expected := func(e problem.Expectation) bool {
			return slices.Contains(slices.Concat(e.Verdict, e.Required, e.GroupVerdict), runner.CE)
		}
		if len(r.Expect) == 0 || slices.ContainsFunc(r.Expect, expected) {
			return nil
		}
		return &miss{got: "it does not build (CE):\n" + strings.TrimSpace(result.Message)}
	}
	// A forbidden verdict ends the runs, and so comes before what they did not find.
	if run, found := r.forbidden(); found {
		return &miss{"it got " + outcome(run.Verdict, run.Name, run.Message), run.Name, run.Verdict == runner.AC}
	}
	got, passed := outcome(result.Verdict, result.FailedTest, result.Message), result.Verdict == runner.AC
	for _, e := range r.Expect {
		switch {
		case !allows(e.Verdict, result.Verdict):
			return &miss{"it got " + got, result.FailedTest, passed}
		case !r.hasRequired(e) && e.Tests == nil:
			return &miss{fmt.Sprintf("no test gave %s: it got %s", either(e.Required), got), result.FailedTest, passed}
		case !r.hasRequired(e):
			return &miss{got: fmt.Sprintf("it did not get %s on %s",
				either(e.Required), listTests(r.tests, e.Tests, "or")),
				passed: !allows(e.Required, runner.AC)}
		case !r.hasRemark(e):
			return &miss{got: fmt.Sprintf("the checker never said %q", e.Remark)}
		}
		if m := groupMiss(result, e); m != nil {
			return m
		}
	}
	return nil
}

func groupMiss(result grade.Result, e problem.Expectation) *miss {
	group := result.Overall
	var where, why string
	if e.Group != nil && e.Group != group.Group {
		where = " in the group " + e.Group.Name
		// One that was never reached is not accepted, and scores nothing.
		group = score.Result{Verdict: result.Verdict, Group: e.Group}
		if i := slices.IndexFunc(result.Groups, func(g score.Result) bool { return g.Group == e.Group }); i >= 0 {
			group = result.Groups[i]
		}
	} else if result.FailedTest != "" {
		why = "; its first failure is " + outcome(result.Verdict, result.FailedTest, result.Message)
	}
	if !allows(e.GroupVerdict, group.Verdict) {
		got := fmt.Sprintf("it got %s%s, not %s%s", group.Verdict, where, either(e.GroupVerdict), why)
		return &miss{got, result.FailedTest, group.Verdict == runner.AC}
	}
	if e.Score == nil {
		return nil
	}
	want, most := *e.Score, problem.Tidy(group.Group.Points)
	if math.IsInf(want.Low, 1) && !math.IsInf(most, 1) {
		want.Low = most
	}
	if math.IsInf(want.High, 1) {
		want.High = most
	}
	// A label such as 33.33 stands for a score as reports round it.
	same := func(bound float64) bool {
		return group.Score == problem.Tidy(bound) || math.Round(group.Score*100)/100 == bound && want.Low == want.High
	}
	low := group.Score < want.Low && !same(want.Low) || want.LowOpen && same(want.Low)
	high := group.Score > want.High && !same(want.High) || want.HighOpen && same(want.High)
	if math.IsInf(want.Low, 1) {
		low = false // with no bound on the score, none is the most
	}
	if !low && !high {
		return nil
	}
	got := fmt.Sprintf("it scored %g%s, not %s%s", group.Score, where, describeRange(want), why)
	return &miss{got, result.FailedTest, high}
}

func describeRange(r problem.Range) string {
	if r.Low == r.High {
		return fmt.Sprintf("%g", r.Low)
	}
	above, below := "at least", "at most"
	if r.LowOpen {
		above = "more than"
	}
	if r.HighOpen {
		below = "less than"
	}
	var ends []string
	if !math.IsInf(r.Low, 0) {
		ends = append(ends, fmt.Sprintf("%s %g", above, r.Low))
	}
	if !math.IsInf(r.High, 0) {
		ends = append(ends, fmt.Sprintf("%s %g", below, r.High))
	}
	return strings.Join(ends, " and ")
}

func either(verdicts []runner.Verdict) string {
	var words []string
	for _, v := range verdicts {
		words = append(words, v.String())
	}
	return list(words, "or")
}

// withFloods returns promises in which OLE may stand for TLE, and whether that changes any.
func withFloods(promises []problem.Expectation) (widened []problem.Expectation, changed bool) {
	widened = slices.Clone(promises)
	for i := range widened {
		e := &widened[i]
		for _, verdicts := range []*[]runner.Verdict{&e.Verdict, &e.Permitted, &e.Required, &e.GroupVerdict} {
			if slices.Contains(*verdicts, runner.TLE) && !slices.Contains(*verdicts, runner.OLE) {
				*verdicts = append(slices.Clone(*verdicts), runner.OLE)
				changed = true
			}
		}
	}
	return widened, changed
}
