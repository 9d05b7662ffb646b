package stress

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/inputspec"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/search"
	"cairn/runner"
)

func TestOptionsLieOverTheProblem(t *testing.T) {
	format, err := inputspec.Parse("n: 1..9")
	if err != nil {
		t.Fatal(err)
	}
	whole := &problem.Problem{Authoring: problem.Authoring{
		Format: format, Reference: lang.Code{Path: "ref"}, Brute: lang.Code{Path: "brute"}, Generator: lang.Code{Path: "gen"},
	}}
	bruteOnly := &problem.Problem{Authoring: problem.Authoring{Brute: lang.Code{Path: "brute"}}}
	find := Finder{
		Own:    func(string, bool) (lang.Own, error) { return lang.Own{}, nil },
		File:   func(name string) (string, error) { return "", fmt.Errorf("no %s", name) },
		Source: func(name string) (string, error) { return name, nil },
	}
	for _, c := range []struct {
		options Options
		want    string
	}{
		{Options{Problem: whole}, `"ref" "gen", a spec: true, 1 rules, for 10s`},
		{Options{Problem: bruteOnly, Runs: 5}, `"brute" "", a spec: false, 0 rules, for 0s`},
		{Options{Problem: whole, Reference: "mine", Input: "n: 1..2"}, `"mine" "", a spec: true, 2 rules, for 10s`},
		{Options{Problem: whole, Generator: "mine"}, `"ref" "mine", a spec: false, 1 rules, for 10s`},
		{Options{Problem: &problem.Problem{}, Generator: "g", Input: "n: 1..2", For: time.Minute}, `"" "g", a spec: false, 1 rules, for 1m0s`},
		{Options{Problem: whole, Input: "format.txt"}, "--input format.txt is neither a file nor a format"},
	} {
		plan, err := c.options.Plan(find)
		got := fmt.Sprintf("%q %q, a spec: %v, %d rules, for %v",
			plan.Reference.Path, append(plan.Generators, problem.Generator{})[0].Path, plan.Spec != nil, len(plan.Rules), plan.For)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestTimeThatIsLeftOrOverrunIsSpread(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		takes := []time.Duration{1, 0, 7, 4}
		var shares []time.Duration
		shareTime(12*time.Second, []bool{true, false, true, true}, func(i int, share time.Duration) {
			shares = append(shares, share)
			time.Sleep(takes[i] * time.Second)
		})
		if got := fmt.Sprint(shares); got != "[4s 0s 5.5s 4s]" {
			t.Errorf("got the shares %s", got)
		}
	})
}

func TestEqualSourcesAreStressedOnce(t *testing.T) {
	result := func(problem, language, hash string, verdict runner.Verdict) grade.Result {
		return grade.Result{Problem: problem, Language: language, SourceHash: hash, Outcome: grade.Outcome{Verdict: verdict}}
	}
	a := acceptedOf([]grade.Result{
		result("nim", "c", "1", runner.AC), result("nim", "c", "2", runner.WA), result("sum", "c", "3", runner.AC),
		result("nim", "cpp", "1", runner.AC), result("nim", "c", "1", runner.AC),
	}, "nim")
	if len(a.programs) != 2 || !slices.Equal(a.programOf, []int{0, 1, 0}) {
		t.Errorf("got %d programs, and the submissions are %v", len(a.programs), a.programOf)
	}
}

func TestABruteForceIsNotAskedWhatItCannotFinish(t *testing.T) {
	r := &reference{budget: time.Second}
	r.Path = "brute"
	answered := func(input string) { r.noteAnswer(search.Origin{}, extentOf([]byte(input)), 0) }
	check := func(want bool, inputs ...string) {
		t.Helper()
		for _, input := range inputs {
			if r.canAnswer([]byte(input)) != want {
				t.Errorf("whether it can answer %q: want %v", input, want)
			}
		}
	}
	answered("1 2")
	check(true, "1000 1000 1000 1000")
	r.noteOverrun([]byte("100 5 5"), extentOf([]byte("100 5 5")))
	check(false, "100 1 1", "-200 1 1 1", "ab 100")
	check(true, "100 100", "1 1 1 1 1")
	// Larger numbers are no trouble, so the length was.
	answered("100000")
	check(false, "1 1 1")
}
