package verify

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/score"
	"cairn/runner"
)

// This file holds results against the promises of a label.

// A miss is a promise that a solution broke.
type miss struct {
	got  string // completes "it is labelled X, but"
	test string
	// passed says that the solution did better than its label.
	passed bool
}

func (a *audit) testsOf(e problem.Expectation) []int {
	if e.Tests != nil {
		return e.Tests
	}
	return upTo(len(a.p.Tests))
}

func upTo(n int) []int {
	indexes := make([]int, n)
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}

// find returns the first test of a promise whose result is known and wanted, or -1.
func (a *audit) find(r *row, e problem.Expectation, wanted func(grade.TestResult) bool) int {
	for _, i := range a.testsOf(e) {
		if run, ran := r.runs[i]; ran && wanted(run) {
			return i
		}
	}
	return -1
}

func (a *audit) forbidden(r *row, e problem.Expectation) int {
	return a.find(r, e, func(run grade.TestResult) bool { return !allows(e.Permitted, run.Verdict) })
}

func (a *audit) hasRequired(r *row, e problem.Expectation) bool {
	return len(e.Required) == 0 || a.find(r, e, func(run grade.TestResult) bool { return slices.Contains(e.Required, run.Verdict) }) >= 0
}

func (a *audit) hasRemark(r *row, e problem.Expectation) bool {
	return e.Remark == "" || a.find(r, e, func(run grade.TestResult) bool { return strings.Contains(run.Remarks, e.Remark) }) >= 0
}

func allows(verdicts []runner.Verdict, v runner.Verdict) bool {
	return len(verdicts) == 0 || slices.Contains(verdicts, v)
}

func (a *audit) missOf(r *row) *miss {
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
	for _, e := range r.Expect {
		if i := a.forbidden(r, e); i >= 0 {
			run := r.runs[i]
			return &miss{got: "it got " + outcome(run.Verdict, run.Name, run.Message), test: run.Name, passed: run.Verdict == runner.AC}
		}
	}
	got := outcome(result.Verdict, result.FailedTest, result.Message)
	for _, e := range r.Expect {
		switch {
		case !allows(e.Verdict, result.Verdict):
			return &miss{got: "it got " + got, test: result.FailedTest, passed: result.Verdict == runner.AC}
		case !a.hasRequired(r, e) && e.Tests == nil:
			return &miss{got: fmt.Sprintf("no test gave %s: it got %s", either(e.Required), got), test: result.FailedTest, passed: result.Verdict == runner.AC}
		case !a.hasRequired(r, e):
			return &miss{got: fmt.Sprintf("it did not get %s on %s", either(e.Required), a.listTests(e.Tests, "or")), passed: !allows(e.Required, runner.AC)}
		case !a.hasRemark(r, e):
			return &miss{got: fmt.Sprintf("the checker never said %q", e.Remark)}
		}
		if m := groupMiss(result, e); m != nil {
			return m
		}
	}
	return nil
}

func groupMiss(result grade.Result, e problem.Expectation) *miss {
	group, where, why := result.Overall, "", ""
	if e.Group != nil && e.Group != group.Group {
		// One that was never reached is not accepted, and scores nothing.
		group, where = score.Result{Verdict: result.Verdict, Group: e.Group}, " in the group "+e.Group.Name
		if i := slices.IndexFunc(result.Groups, func(g score.Result) bool { return g.Group == e.Group }); i >= 0 {
			group = result.Groups[i]
		}
	} else if result.FailedTest != "" {
		why = "; its first failure is " + outcome(result.Verdict, result.FailedTest, result.Message)
	}
	if !allows(e.GroupVerdict, group.Verdict) {
		return &miss{got: fmt.Sprintf("it got %s%s, not %s%s", group.Verdict, where, either(e.GroupVerdict), why), test: result.FailedTest, passed: group.Verdict == runner.AC}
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
	return &miss{got: fmt.Sprintf("it scored %g%s, not %s%s", group.Score, where, describeRange(want), why), test: result.FailedTest, passed: high}
}

func describeRange(r problem.Range) string {
	if r.Low == r.High {
		return fmt.Sprintf("%g", r.Low)
	}
	var ends []string
	if !math.IsInf(r.Low, 0) {
		ends = append(ends, fmt.Sprintf("%s %g", map[bool]string{true: "more than", false: "at least"}[r.LowOpen], r.Low))
	}
	if !math.IsInf(r.High, 0) {
		ends = append(ends, fmt.Sprintf("%s %g", map[bool]string{true: "less than", false: "at most"}[r.HighOpen], r.High))
	}
	return strings.Join(ends, " and ")
}

func outcome(verdict runner.Verdict, test, message string) string {
	s := verdict.String()
	if test != "" {
		s += " on " + test
	}
	if message != "" {
		s += ": " + message
	}
	return s
}

func either(verdicts []runner.Verdict) string {
	var words []string
	for _, v := range verdicts {
		words = append(words, v.String())
	}
	return list(words, "or")
}

// list joins words as a sentence would, and counts those past the first few.
func list(words []string, conjunction string) string {
	const few = 5
	if len(words) > few+1 {
		words = append(words[:few:few], fmt.Sprint(len(words)-few, " more"))
	}
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
	}
	return strings.Join(words, "")
}

func (a *audit) listTests(tests []int, conjunction string) string {
	var names []string
	for _, i := range tests {
		names = append(names, a.p.Tests[i].Name)
	}
	return cmp.Or(list(names, conjunction), "any test")
}

func (a *audit) missFinding(r *row) Finding {
	f := Finding{Level: Error, Kind: labelMissed, File: r.Path, Test: r.missed.test,
		Message: fmt.Sprintf("%s is labelled %s, but %s", a.name(r.Path), r.Label, r.missed.got),
		Hint:    "correct the solution, the test or the label"}
	switch {
	case r.missed.passed:
		f.Hint = "add a test that it fails ('judge stress' can search for one), or change its label"
	case r.result.Verdict == runner.TLE || r.result.Verdict == runner.MLE:
		f.Hint = "raise the limit if the solution is as it should be, or change its label"
	}
	return f
}
