package grade

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/inorder"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/testset"
	"cairn/runner"
	"cairn/runner/compare"
)

// This file finds the settings that would pass many of a class. Evidence shows which
// submissions might pass, and those are then judged in full, as any job is.

// Advice is settings under which submissions that failed pass every test. It has no effect on scores.
type Advice struct {
	Problem string `json:"problem"`
	// Causes are what they fail by: "prompts", "wording", "case" or "exit status".
	Causes []string `json:"causes"`
	// Lines go under [checker] in File.
	Lines       []string `json:"lines"`
	File        string   `json:"file"`
	Contestants []string `json:"contestants"`
}

// A lenience is a change to a problem's settings.
type lenience struct {
	mode                  compare.Mode // "" leaves it
	ignoreCase, anyStatus bool
}

// leniences lists each after those that it includes. The first singleLeniences change one setting.
var leniences = [...]lenience{
	{ignoreCase: true}, {anyStatus: true}, {mode: compare.Contains}, {mode: compare.Numbers},
	{"", true, true}, {compare.Contains, true, false}, {compare.Contains, false, true}, {compare.Numbers, false, true},
	{compare.Contains, true, true},
}

const singleLeniences = 4

func (l lenience) includes(other lenience) bool {
	return (other.mode == "" || other.mode == l.mode) &&
		(l.ignoreCase || !other.ignoreCase) && (l.anyStatus || !other.anyStatus)
}

// suits reports whether problem.toml would take the change, and all that passes now would still pass.
// A problem that minds white space is not offered a comparison that does not.
func (l lenience) suits(set *testset.Prepared) bool {
	rule := set.Task.Rule
	switch {
	case l.anyStatus && set.Task.Conditions.AnyExitStatus:
		return false
	case l.ignoreCase && (rule.IgnoreCase || rule.Mode == compare.Numbers):
		return false
	case !set.Kind.Compares():
		return l == lenience{anyStatus: true}
	case l.mode == compare.Numbers:
		return !rule.IgnoreCase && (rule.Mode == compare.Tokens || rule.Mode == compare.Floats)
	}
	return l.mode == "" || rule.Mode == compare.Tokens
}

func (l lenience) over(rule compare.Rule) compare.Rule {
	if l.mode != "" {
		rule.Mode = l.mode
	}
	rule.IgnoreCase = rule.IgnoreCase || l.ignoreCase
	return rule
}

func (l lenience) describe(rule compare.Rule) (causes, lines []string) {
	switch l.mode {
	case compare.Contains:
		causes, lines = []string{"prompts"}, []string{`compare = "contains"`}
	case compare.Numbers:
		causes, lines = []string{"wording"}, []string{`compare = "numbers"`}
	}
	if l.mode != "" && rule.Mode == compare.Floats { // "numbers" has no tolerance by default
		lines = append(lines, fmt.Sprintf("absolute = %g", rule.Absolute), fmt.Sprintf("relative = %g", rule.Relative))
	}
	if l.ignoreCase {
		causes, lines = append(causes, "case"), append(lines, "ignore_case = true")
	}
	if l.anyStatus {
		causes, lines = append(causes, "exit status"), append(lines, "any_exit_status = true")
	}
	return causes, lines
}

// An adviser tries the leniences on one problem's submissions.
type adviser struct {
	grader  *Grader
	set     *testset.Prepared
	answers map[string]func() []byte // the start of each, by the test's name in reports
	changed memo.Map[lenience, *problem.Problem]
	unsure  atomic.Bool // a trial was not judged, so the advice is not worth storing
}

// advise returns the advice on one problem, given the results of a named report.
func (g *Grader) advise(ctx context.Context, p *problem.Problem, all []Result) (advice []Advice) {
	const fewest, leastShare = 2, 20 // many is two, and one in twenty
	results := slices.DeleteFunc(slices.Clone(all), func(r Result) bool { return r.Problem != ValidName(p.ID) })
	many := max(fewest, (len(results)+leastShare-1)/leastShare)
	if len(results) < many || !p.Policy.TakesAdvice || p.OutputOnly {
		return nil
	}
	set, _, err := g.Prepare(ctx, p)
	if err != nil {
		return nil
	}
	results = slices.DeleteFunc(results, func(r Result) bool {
		return r.Verdict != runner.WA && r.Verdict != runner.RE
	})
	if len(results) < many {
		return nil
	}
	a := &adviser{grader: g, set: set, answers: map[string]func() []byte{}}
	file := ValidName(g.Names.Path(filepath.Join(p.Dir, "problem.toml")))
	parts := []string{g.Builder.Judge, set.Key, p.ID, file, fmt.Sprint(many)}
	for _, test := range set.Tests {
		a.answers[ValidName(test.Name)] = sync.OnceValue(test.Answer.Head)
		parts = append(parts, test.Key, fmt.Sprint(test.Limits))
	}
	for _, r := range results {
		// The measured figures tell one stored run from another, as after a change of compiler flags.
		parts = append(parts, r.Contestant, r.SourceHash, fmt.Sprint(r.TimeLimit, r.MemoryLimit, r.Time, r.Memory))
	}
	const kind = "advice"
	key, ranAgain := cache.KeyOf(parts...), slices.ContainsFunc(results, func(r Result) bool { return !r.Cached })
	if ranAgain || !g.Builder.Cache.Load(kind, key, &advice) {
		advice = a.find(ctx, results, many, file)
		if ctx.Err() == nil && !a.unsure.Load() {
			g.Builder.Cache.Store(kind, key, advice) // if it cannot, the advice is merely found again
		}
	}
	return advice
}

// find returns the advice that would pass many of some failed submissions. It goes in file.
func (a *adviser) find(ctx context.Context, failed []Result, many int, file string) (advice []Advice) {
	p := a.set.Problem
	results := slices.DeleteFunc(failed, func(r Result) bool {
		return !slices.ContainsFunc(leniences[:], func(l lenience) bool { return a.mayPass(l, r.Tests) })
	})
	if len(results) < many {
		return nil
	}
	passes := make([][]lenience, len(results))
	inorder.Do(ctx, 2*a.grader.Builder.Pool.Slots(), len(results), func(ctx context.Context, i int) error {
		passes[i] = a.passes(ctx, results[i])
		return nil
	})

	var together []Advice // what passes most, if that is more than the rest of the advice does
	most, named := many-1, map[string]bool{}
	for n, l := range leniences {
		one := Advice{Problem: ValidName(p.ID), File: file}
		one.Causes, one.Lines = l.describe(p.Rule)
		for i, result := range results {
			if slices.Contains(passes[i], l) {
				one.Contestants = append(one.Contestants, result.Contestant)
			}
		}
		count := len(one.Contestants)
		isNew := func(contestant string) bool { return !named[contestant] }
		if n < singleLeniences && count >= many && slices.ContainsFunc(one.Contestants, isNew) {
			advice = append(advice, one)
			for _, contestant := range one.Contestants {
				named[contestant] = true
			}
		} else if count > most {
			together = []Advice{one}
		}
		most = max(most, count)
	}
	return append(advice, together...)
}

// passes returns the leniences under which a submission passes every test.
func (a *adviser) passes(ctx context.Context, result Result) (passed []lenience) {
	known := slices.Clone(result.Tests) // each trial's failures spare later trials
	for _, l := range leniences {
		implied := l.suits(a.set) && slices.ContainsFunc(passed, l.includes)
		if !implied && !a.mayPass(l, known) {
			continue
		}
		p, err := a.changed.Get(ctx, l, func() (*problem.Problem, error) { return a.change(ctx, l), nil })
		if p == nil || err != nil {
			continue
		}
		if !implied {
			a.grader.Bar.Expect(len(p.Tests))
			trial, err := a.grader.judgeAnywhere(ctx, p, result.Code, result.Source)
			if err != nil || trial.Verdict == runner.JE {
				a.unsure.Store(true)
			}
			known = append(known, trial.Tests...)
			if err != nil || trial.Verdict != runner.AC {
				continue
			}
		}
		passed = append(passed, l)
	}
	return passed
}

// change returns the problem with a lenience, or nil if that would break it or leave words unchecked that matter.
func (a *adviser) change(ctx context.Context, l lenience) *problem.Problem {
	if l.mode == compare.Numbers {
		if _, _, found := a.set.OtherWords(); found {
			return nil
		}
	}
	p := *a.set.Problem
	p.Rule = l.over(p.Rule)
	p.Conditions.AnyExitStatus = p.Conditions.AnyExitStatus || l.anyStatus
	a.grader.Bar.Expect(len(p.Tests))
	if _, _, err := a.grader.Prepare(ctx, &p); err != nil {
		return nil
	}
	return &p
}

// mayPass reports whether a lenience could excuse all of a submission's known failures.
func (a *adviser) mayPass(l lenience, tests []TestResult) bool {
	byStatus := func(t TestResult) bool {
		return t.Verdict == runner.RE && strings.HasPrefix(t.Message, "exit status ")
	}
	needsStatus := !a.set.Task.Conditions.AnyExitStatus && slices.ContainsFunc(tests, byStatus)
	if !l.suits(a.set) || l.anyStatus != needsStatus {
		return false
	}
	return !slices.ContainsFunc(tests, func(t TestResult) bool {
		switch {
		case t.Verdict == runner.AC:
			return false
		case t.Verdict != runner.WA && !byStatus(t), t.Evidence == nil:
			return true
		case !a.set.Kind.Compares():
			return t.Verdict == runner.WA
		}
		return !a.mayMatch(l, t)
	})
}

// mayMatch judges a whole output. From an excerpt it can only guess.
func (a *adviser) mayMatch(l lenience, t TestResult) bool {
	answer, output := a.answers[ValidName(t.Name)](), []byte(t.Evidence.Output)
	switch {
	case !t.Evidence.Cut:
		return testset.Accepts(l.over(a.set.Task.Rule), output, answer)
	case t.Evidence.Line == 0: // it had no difference
		return true
	case l.ignoreCase && strings.Contains(t.Message, "(only letter case differs)"):
		return true
	case l.mode == "" && (!l.ignoreCase || t.Verdict == runner.WA):
		return false
	}
	// A prompt, or another case, makes words that the answer lacks.
	words := testset.Words(answer)
	usual := len(words)
	maps.Copy(words, testset.Words(output))
	return len(words) > usual
}
