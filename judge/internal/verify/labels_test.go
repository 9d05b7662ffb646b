package verify

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/score"
	"cairn/runner"
)

type verdicts = []runner.Verdict

const ac, wa, tle, re = runner.AC, runner.WA, runner.TLE, runner.RE

// judgedAs returns a solution with a verdict on each of the tests 0, 1 and so on. A "-" was not run.
func judgedAs(t *testing.T, results string, promises ...problem.Expectation) *judged {
	r := &judged{Solution: problem.Solution{Expect: promises}, runs: map[int]grade.TestResult{}}
	r.result.Verdict = ac
	for i, word := range strings.Fields(results) {
		run := grade.TestResult{Name: fmt.Sprint(i), Remarks: "said " + word}
		r.tests = append(r.tests, run.Name)
		if word == "-" {
			continue
		}
		if err := run.Verdict.UnmarshalText([]byte(word)); err != nil {
			t.Fatal(err)
		}
		r.runs[i] = run
		if r.result.Verdict == ac && run.Verdict != ac {
			r.result.Verdict, r.result.FailedTest = run.Verdict, run.Name
		}
	}
	return r
}

func wording(m *miss) string {
	switch {
	case m == nil:
		return ""
	case m.passed:
		return "better: " + m.got
	}
	return m.got
}

func TestLabels(t *testing.T) {
	slow := problem.Expectation{Permitted: verdicts{ac, tle}, Required: verdicts{tle}}
	for _, c := range []struct {
		results string
		promise problem.Expectation
		want    string
	}{
		{"AC WA", problem.Expectation{}, ""},
		{"AC AC", problem.Expectation{Verdict: verdicts{ac}}, ""},
		{"AC WA", problem.Expectation{Verdict: verdicts{ac}}, "it got WA on 1"},
		{"AC AC", problem.Expectation{Verdict: verdicts{wa}}, "better: it got AC"},
		{"RE WA", problem.Expectation{Verdict: verdicts{wa}}, "it got RE on 0"},
		{"RE WA", problem.Expectation{Required: verdicts{wa}}, ""},
		{"AC TLE -", slow, ""},
		{"TLE WA", slow, "it got WA on 1"},
		{"AC AC", slow, "better: no test gave TLE: it got AC"},
		{"WA AC AC", problem.Expectation{Tests: []int{1, 2}, Permitted: verdicts{ac}}, ""},
		{"WA AC AC", problem.Expectation{Tests: []int{1, 2}, Required: verdicts{wa, re}},
			"better: it did not get WA or RE on 1 or 2"},
		{"AC WA", problem.Expectation{Remark: "said WA"}, ""},
		{"AC WA", problem.Expectation{Remark: "said WA", Tests: []int{0}}, `the checker never said "said WA"`},
		{"CE", problem.Expectation{Verdict: verdicts{runner.CE}}, ""},
		{"CE", problem.Expectation{Verdict: verdicts{wa}}, "it does not build (CE):\n"},
	} {
		if got := wording(judgedAs(t, c.results, c.promise).miss()); got != c.want {
			t.Errorf("%s against %+v: got %q, want %q", c.results, c.promise, got, c.want)
		}
	}
}

func TestALabelRunsOnlyTheTestsThatItNeeds(t *testing.T) {
	slow := problem.Expectation{Permitted: verdicts{ac, tle}, Required: verdicts{tle}}
	for _, c := range []struct {
		results string
		promise problem.Expectation
		want    []int
	}{
		{"AC - -", problem.Expectation{Verdict: verdicts{wa}}, nil},
		{"AC - -", slow, []int{1, 2}},
		{"- TLE -", slow, []int{0}},
		{"WA - -", slow, nil},
		{"RE - -", problem.Expectation{Required: verdicts{wa}}, []int{1, 2}},
		{"RE - -", problem.Expectation{Required: verdicts{wa}, Tests: []int{2}}, []int{2}},
	} {
		if got := judgedAs(t, c.results, c.promise).pending(c.promise); !slices.Equal(got, c.want) {
			t.Errorf("%s against %+v: got %v, want %v", c.results, c.promise, got, c.want)
		}
	}
}

func TestLabelsWithScores(t *testing.T) {
	most := math.Inf(1)
	partial := problem.Range{High: most, LowOpen: true, HighOpen: true}
	for _, c := range []struct {
		score float64
		label problem.Range
		want  string
	}{
		{30, problem.Range{Low: 30, High: 30}, ""},
		{100. / 3, problem.Range{Low: 33.33, High: 33.33}, ""},
		{33.34, problem.Range{Low: 33.33, High: 33.33}, "better: it scored 33.34, not 33.33"},
		{20, problem.Range{Low: 30, High: 60}, "it scored 20, not at least 30 and at most 60"},
		{100, problem.Range{Low: most, High: most}, ""},
		{99, problem.Range{Low: most, High: most}, "it scored 99, not 100"},
		{1, partial, ""},
		{0, partial, "it scored 0, not more than 0 and less than 100"},
		{100, partial, "better: it scored 100, not more than 0 and less than 100"},
	} {
		r := judgedAs(t, "AC", problem.Expectation{Score: &c.label})
		r.result.Overall = score.Result{Group: &problem.Group{Points: 100}, Score: c.score}
		if got := wording(r.miss()); got != c.want {
			t.Errorf("%g against %+v: got %q, want %q", c.score, c.label, got, c.want)
		}
	}
}

func TestAGroupThatWasNotReachedScoresNothing(t *testing.T) {
	large := &problem.Group{Name: "large", Points: 70}
	r := judgedAs(t, "WA -", problem.Expectation{Group: large, Score: &problem.Range{Low: 70, High: 70}})
	if got, want := wording(r.miss()), "it scored 0 in the group large, not 70"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
