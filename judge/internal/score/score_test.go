package score

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"cairn/judge/internal/config"
	"cairn/judge/internal/inorder"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/runner"
)

// A table is a Source whose results are given, and known only once they are asked for.
type table struct {
	results []runner.Result
	known   map[int]bool
	broken  int    // the test that cannot be judged, counted from 1
	prints  string // as a grader
	graded  string // what the grader was given
}

// tableOf reads results such as "AC WA AC:3 WA:1/2": a verdict, with points or a share.
func tableOf(t *testing.T, results string) *table {
	source := &table{known: map[int]bool{}}
	for word := range strings.FieldsSeq(results) {
		var result runner.Result
		verdict, credit, scored := strings.Cut(word, ":")
		if err := result.Verdict.UnmarshalText([]byte(verdict)); err != nil {
			t.Fatal(err)
		}
		if scored {
			result.Credit = new(runner.Credit)
			fmt.Sscanf(credit, "%g/%g", &result.Credit.Points, &result.Credit.OutOf)
		}
		source.results = append(source.results, result)
	}
	return source
}

func (s *table) Name(test int) string { return fmt.Sprint("test ", test+1) }

func (s *table) Known(test int) (runner.Result, bool) { return s.results[test], s.known[test] }

func (s *table) Run(tests []int, stopAtFailure bool) error {
	for _, test := range tests {
		if test+1 == s.broken {
			return errors.New("the checker crashed")
		}
		s.known[test] = true
		if stopAtFailure && s.results[test].Verdict != runner.AC {
			break
		}
	}
	return nil
}

func (s *table) Grade(_ *problem.Group, _, input string) (string, error) {
	s.graded = input
	return s.prints, nil
}

// over gives a group three tests of 10 points.
func over(g problem.Group) *problem.Group {
	for test := range 3 {
		g.Members = append(g.Members, problem.Member{Test: test, Points: 10})
	}
	return &g
}

// subtasks returns three groups of one test, of which the last needs the first.
func subtasks(change func(a, b, c *problem.Group)) *problem.Group {
	a := problem.Flat("a", []int{0}, 20, false)
	b := problem.Flat("b", []int{1}, 30, false)
	c := problem.Flat("c", []int{2}, 50, false)
	c.Needs = []*problem.Group{a}
	if change != nil {
		change(a, b, c)
	}
	root, _ := problem.SumOf([]*problem.Group{a, b, c})
	return root
}

func describe(sheet Sheet, err error, source *table) string {
	if err != nil {
		return err.Error()
	}
	text := fmt.Sprintf("%v %g, ran %d", sheet.Overall.Verdict, sheet.Overall.Score, len(source.known))
	for _, g := range sheet.Groups {
		text += strings.TrimRight(fmt.Sprintf("; %s %v %g %s", g.Name, g.Verdict, g.Score, g.Needs), " ")
	}
	return text
}

func TestScore(t *testing.T) {
	type group = problem.Group
	three, unbounded := []int{0, 1, 2}, math.Inf(1)
	for _, c := range []struct {
		name          string
		root          *group
		results, want string
	}{
		{"all", problem.Flat("", three, 100, false), "AC AC AC", "AC 100, ran 3"},
		{"or nothing", problem.Flat("", three, 100, false), "AC TLE WA", "TLE 0, ran 2"},
		{"partial credit goes on", problem.Flat("", three, 100, false), "WA:1/2 AC WA:1/4", "WA 25, ran 3"},
		{"a share", problem.Flat("", three, 90, true), "WA AC AC", "WA 60, ran 3"},
		{"thirds add up", problem.Flat("", three, 100, true), "AC AC AC", "AC 100, ran 3"},
		{"max", over(group{Points: 10, Combine: problem.Max}), "WA AC:1/2 WA", "WA 5, ran 3"},
		{"mean", over(group{Points: 10, Combine: problem.Mean}), "AC AC:1/2 WA", "WA 5, ran 3"},
		{"whole", over(group{Points: 7, Combine: problem.Whole}), "AC AC AC", "AC 7, ran 3"},
		{"whole, failed", over(group{Points: 7, Combine: problem.Whole}), "AC AC WA", "WA 0, ran 3"},
		{"no members", &group{Points: 5, Combine: problem.Min}, "", "AC 0, ran 0"},
		{"first failure", over(group{Points: 30}), "WA TLE RE", "WA 0, ran 3"},
		{"worst failure", over(group{Points: 30, WorstVerdict: true}), "WA RE TLE", "RE 0, ran 3"},
		{"any", over(group{Points: 30, AcceptAny: true}), "WA AC WA", "AC 10, ran 3"},
		{"any of none", over(group{Points: 30, AcceptAny: true}), "TLE WA WA", "TLE 0, ran 3"},
		{"always", over(group{Points: 30, AcceptAlways: true}), "WA WA WA", "AC 0, ran 3"},
		{"nothing if rejected", over(group{Points: 30, NothingIfRejected: true}), "AC AC WA", "WA 0, ran 3"},
		{"stop at full", over(group{Points: 10, Combine: problem.Max, StopAtFull: true}), "AC WA WA", "AC 10, ran 3"},
		{"a checker's points", over(group{Points: unbounded}), "AC:1.5 AC:200 WA", "WA 201.5, ran 3"},
		{"points on samples", over(group{Combine: problem.Min}), "AC:5 AC:5 AC:5", "AC 0, ran 3"},
		{"penalties", over(group{Penalises: true}), "AC:-1 AC:-2 AC:0", "AC -3, ran 3"},
		{"failing below a negative range", over(group{Points: -5, Combine: problem.Max}), "WA WA WA", "WA 0, ran 3"},
		{"subtasks", subtasks(nil), "AC WA AC", "WA 70, ran 3; a AC 20; b WA 0; c AC 50"},
		{"an unmet need", subtasks(nil), "RE AC AC", "RE 30, ran 2; a RE 0; b AC 30; c RE 0 a"},
		{"an ignored group", subtasks(func(_, b, _ *group) { b.Ignored = true }), "AC WA AC",
			"AC 70, ran 3; a AC 20; b WA 0; c AC 50"},

		{"too many points", over(group{Points: 30}), "AC:11 AC AC",
			"p gives the submission a score of 31, where at most 30 is allowed: correct the checker or the scores"},
		{"a missing score", over(group{Points: unbounded, NeedsCredit: true}), "AC:1 AC AC",
			"test 2: the checker accepted the output but gave no score"},
		{"a share of no bound", over(group{Points: unbounded, NeedsCredit: true}), "AC:1/2 AC AC",
			"test 1: the checker gave a share of the points"},
		{"a score where none belongs", over(group{Points: 30, NoCredit: true}), "AC:1/1 AC AC:1/2",
			"test 3: the checker gave a score, but the group is pass-fail"},
	} {
		source := tableOf(t, c.results)
		sheet, err := Rules{Task: &problem.Task{Dir: "p"}, Root: c.root}.Score(source)
		if got := describe(sheet, err, source); got != c.want && (err == nil || !strings.HasPrefix(got, c.want)) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestPassFailIgnoresPoints(t *testing.T) {
	rules := Rules{Task: &problem.Task{PassFail: true}, Root: over(problem.Group{Points: 30})}
	if sheet, err := rules.Score(tableOf(t, "AC:1/2 WA:7 AC:99")); err != nil || sheet.Overall.Score != 20 {
		t.Errorf("got %v, %v", sheet.Overall, err)
	}
}

func TestPatienceGivesUpOnTimeouts(t *testing.T) {
	source := tableOf(t, "TLE AC AC")
	sheet, err := Rules{Task: new(problem.Task), Root: over(problem.Group{Points: 30}), Patience: 1}.Score(source)
	if got := describe(sheet, err, source); got != "TLE 0, ran 1" || !sheet.CutShort {
		t.Errorf("got %q, cut short: %v", got, sheet.CutShort)
	}
}

func TestAnErrorCountsOnlyIfItsTestIsNeeded(t *testing.T) {
	rules := Rules{Task: new(problem.Task), Root: over(problem.Group{Points: 10, Combine: problem.Max, StopAtFull: true})}
	for results, want := range map[string]string{"AC AC AC": "AC 10, ran 1", "WA AC AC": "the checker crashed"} {
		source := tableOf(t, results)
		source.broken = 2
		sheet, err := rules.Score(source)
		if got := describe(sheet, err, source); got != want || !sheet.Counted[0] {
			t.Errorf("%s: got %q, want %q", results, got, want)
		}
	}
}

func TestGrader(t *testing.T) {
	rules := Rules{Task: new(problem.Task), Root: over(problem.Group{Points: 30, Grader: lang.Code{Path: "g.py"}})}
	for prints, want := range map[string]string{
		"AC 12.5\n": "AC 12.5, ran 3", "RTE 0": "RE 0, ran 3",
		"": `g.py printed ""`, "JE 0": `g.py printed "JE 0"`, "AC nan": `g.py printed "AC nan"`, "AC 1 2": "g.py printed",
	} {
		source := tableOf(t, "AC MLE WA:1/4")
		source.prints = prints
		sheet, err := rules.Score(source)
		if got := describe(sheet, err, source); !strings.HasPrefix(got, want) || source.graded != "AC 10\nRTE 0\nWA 2.5\n" {
			t.Errorf("%q: got %q from %q", prints, got, source.graded)
		}
	}
}

func TestRoot(t *testing.T) {
	workspace, share := config.Default().Scoring, config.Scoring{Mode: config.Share}
	grouped := &problem.Task{Groups: over(problem.Group{Points: 30, NothingIfRejected: true})}
	for _, c := range []struct {
		task    *problem.Task
		command config.Scoring
		want    float64
	}{
		{new(problem.Task), config.Scoring{}, 0},
		{&problem.Task{Scoring: config.Scoring{Mode: config.Share, Total: 9}}, config.Scoring{}, 6},
		{&problem.Task{Scoring: config.Scoring{Total: 3}}, share, 2},
		{grouped, config.Scoring{}, 0},
		{grouped, share, 20},
	} {
		rules := Rules{Task: c.task, Root: Root(c.task, 3, c.command, workspace)}
		if sheet, err := rules.Score(tableOf(t, "AC AC WA")); err != nil || sheet.Overall.Score != c.want {
			t.Errorf("%+v under %+v: got %v, %v; want %g", c.task.Scoring, c.command, sheet.Overall.Score, err, c.want)
		}
	}
}

func randomSubtasks(r *rand.Rand, tests int) *problem.Group {
	var groups []*problem.Group
	for i := range 1 + r.IntN(4) {
		g := problem.Flat(fmt.Sprint(i), r.Perm(tests)[:1+r.IntN(tests)], float64(r.IntN(50)), r.IntN(2) == 0)
		if i > 0 && r.IntN(2) == 0 {
			g.Needs = []*problem.Group{groups[r.IntN(i)]}
		}
		groups = append(groups, g)
	}
	root, _ := problem.SumOf(groups)
	return root
}

func TestRunningEveryTestChangesNothingAndPassingOneLosesNothing(t *testing.T) {
	const tests = 6
	for seed := range uint64(2000) {
		r := rand.New(rand.NewPCG(seed, 0))
		rules := Rules{Task: new(problem.Task), Root: randomSubtasks(r, tests)}
		words := make([]string, tests)
		for i := range words {
			words[i] = []string{"AC", "AC", "AC", "WA", "TLE", "WA:1/2"}[r.IntN(6)]
		}
		scoreOf := func(runAll bool) Sheet {
			source := tableOf(t, strings.Join(words, " "))
			if runAll {
				source.Run(inorder.Indexes(tests), false)
			}
			sheet, err := rules.Score(source)
			if err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			return sheet
		}
		lazy := scoreOf(false)
		if all := scoreOf(true); !reflect.DeepEqual(lazy, all) {
			t.Fatalf("seed %d: %v on demand, and %v with every test run", seed, lazy, all)
		}
		words[r.IntN(tests)] = "AC"
		if better := scoreOf(false); better.Overall.Score < lazy.Overall.Score {
			t.Fatalf("seed %d: passing one more test turns %g into %g", seed, lazy.Overall.Score, better.Overall.Score)
		}
	}
}
