// Package verify checks that a problem is sound, that its labelled solutions get
// their labels, and how strong its tests are.
//
// Whatever is wrong with a problem is a [Finding], and stops only the checks that
// depend on it. A problem whose tests were proved elsewhere
// ([problem.Policy.SparesAdvice]) is held to its own format's rules and spared
// advice on taste.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"cairn/judge/internal/config"
	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/progress"
	"cairn/judge/internal/testset"
	"cairn/runner"
)

// A Verifier verifies problems.
type Verifier struct {
	Builder *lang.Builder
	Bar     *progress.Bar
	// Limits override the problems' and the workspace's.
	Limits config.Limits
	// AllTests runs every solution on every test, whatever its label needs.
	AllTests bool
	// Rerun ignores stored results.
	Rerun bool
	// Mutants, if set, measures the tests' strength.
	Mutants *MutantPlan
	// Display returns a path as the report should show it.
	Display func(path string) string
}

// Verify reports on the problems in the order given. Its only error is that ctx ended.
func (v *Verifier) Verify(ctx context.Context, problems []problem.Entry) (*Report, error) {
	pool := v.Builder.Pool
	report := &Report{Format: 1, Isolation: pool.Isolation(), Gaps: append([]string{}, pool.Gaps()...), Problems: make([]Problem, len(problems))}
	for _, entry := range problems {
		if p := entry.Problem; p != nil {
			v.Bar.Expect(len(p.Tests) * (2 + len(p.Solutions)))
		}
	}
	// A second problem keeps the cores busy while one waits for a single program.
	// Mutants do that by themselves, and their search goes by the clock.
	atOnce := min(2, pool.Slots())
	if v.Mutants != nil {
		atOnce = 1
	}
	each(ctx, atOnce, len(problems), func(i int) {
		if problems[i].Err != nil {
			report.Problems[i] = v.reportBroken(problems[i])
			return
		}
		p := problems[i].Problem
		a := &audit{Verifier: v, p: p, kind: evaluate.KindOf(&p.Task), grader: v.newGrader()}
		report.Problems[i] = a.run(ctx)
	})
	return report, ctx.Err()
}

// reportBroken has the one finding of a problem that could not be loaded.
func (v *Verifier) reportBroken(entry problem.Entry) Problem {
	a := &audit{Verifier: v, p: problem.New(entry.Dir, "")}
	a.report = Problem{ID: entry.ID, Solutions: []Solution{}, Skipped: []Skipped{}, Tests: []string{}}
	a.add(a.fault(entry.Err, entry.Dir))
	return a.report
}

func (v *Verifier) newGrader() *grade.Grader {
	return &grade.Grader{Builder: v.Builder, Limits: v.Limits, AllTests: v.AllTests, Rerun: v.Rerun, Bar: v.Bar}
}

// each does n steps in parallel, until ctx ends.
func each(ctx context.Context, workers, n int, step func(i int)) {
	var group errgroup.Group
	group.SetLimit(workers)
	for i := 0; i < n && ctx.Err() == nil; i++ {
		group.Go(func() error { step(i); return nil })
	}
	group.Wait()
}

// An audit is the work on one problem.
type audit struct {
	*Verifier
	p      *problem.Problem
	kind   evaluate.Kind
	grader *grade.Grader

	set     *testset.Prepared
	unsound *testset.Unsound // if only verifying can use the set
	limits  config.Limits
	// inputs has one for each test, with no path if it could not be made.
	inputs  []testset.Data
	invalid map[string]bool // by test's name
	rows    []*row          // the reference first
	report  Problem
}

// workers is one more than the slots, to keep them busy during bookkeeping.
func (a *audit) workers() int { return a.Builder.Pool.Slots() + 1 }

func (a *audit) run(ctx context.Context) Problem {
	a.report = Problem{ID: a.p.ID, Findings: []Finding{}, Solutions: []Solution{}, Skipped: []Skipped{}, Tests: []string{}}
	a.describe()
	judgeable := a.prepare(ctx)
	if !judgeable {
		a.Bar.Advance(len(a.p.Tests) * len(a.p.Solutions))
	}
	for _, step := range []struct {
		check func(context.Context)
		can   bool
	}{
		{a.checkInputs, a.set != nil}, {a.checkDuplicates, a.set != nil}, {a.checkBounds, a.set != nil},
		{a.judgeSolutions, judgeable}, {a.checkReference, judgeable}, {a.checkSamples, judgeable}, {a.checkFullScore, judgeable},
		{a.checkChecker, judgeable}, {a.checkBrute, judgeable}, {a.checkLopsided, judgeable}, {a.checkTimeLimit, judgeable},
		{a.checkGenerators, a.set != nil}, // late, so that the clock has moved on
		{a.checkMutants, judgeable && a.Mutants != nil && a.unsound == nil},
		{a.reportUnsound, a.unsound != nil},
	} {
		if step.can && ctx.Err() == nil {
			step.check(ctx)
		}
	}
	for _, path := range a.p.Unlabelled {
		a.add(Finding{Level: Warning, Kind: unlabelled, File: path, Message: a.name(path) + " has no label that is known, so it is not judged",
			Hint: "put each solution in a folder that is named for the result it should get, such as accepted or wrong_answer"})
	}
	slices.SortStableFunc(a.report.Findings, func(x, y Finding) int { return cmp.Compare(x.Level, y.Level) })
	a.report.OK = a.report.Count(Error) == 0
	return a.report
}

func (a *audit) describe() {
	for _, test := range a.p.Tests {
		a.report.Tests = append(a.report.Tests, test.Name)
	}
	for group := range a.p.Groups.All {
		var own []int
		for _, member := range group.Members {
			if member.Group == nil {
				own = append(own, member.Test)
			}
		}
		if group.Name != "" && len(own) > 0 {
			a.report.Groups = append(a.report.Groups, Group{group.Name, own})
		}
	}
}

// prepare makes the tests, and reports whether solutions can be judged on them.
// If not, it makes what inputs it can: an invalid one may be the cause.
func (a *audit) prepare(ctx context.Context) (judgeable bool) {
	_, _, err := a.grader.Prepare(ctx, a.p)
	if errors.As(err, &a.unsound) {
		a.grader = a.newGrader()
		a.grader.Adopt(a.unsound.Set)
	}
	if a.set, a.limits, err = a.grader.Prepare(ctx, a.p); err == nil {
		a.report.TimeLimit, a.report.MemoryLimit = float64(a.limits.Time)/float64(time.Millisecond), int64(a.limits.Memory)>>10
		for _, test := range a.set.Tests {
			a.inputs = append(a.inputs, test.Input)
		}
		return true
	}
	found := a.fault(err, a.p.Dir)
	if found.Kind == Unavailable {
		found.Message += "; no solution can be judged without it"
	} else if a.set != nil && a.lacksPaceLanguages(ctx) {
		found.Level, found.Kind, found.Hint = Warning, Unavailable, languageHint
	}
	a.add(found)
	for _, solution := range a.p.Solutions {
		a.report.Skipped = append(a.report.Skipped, Skipped{a.Display(solution.Path), solution.Label, found.Message})
	}
	a.set = testset.WithoutTests(a.Builder, a.p, a.Bar)
	a.inputs = make([]testset.Data, len(a.p.Tests))
	// A generator that hangs is not worth waiting for again and again.
	making, stop := context.WithCancel(ctx)
	defer stop()
	each(making, a.workers(), len(a.inputs), func(i int) {
		input, err := a.set.Input(making, &a.p.Tests[i])
		if failure := new(testset.Failure); errors.As(err, &failure) {
			stop()
		} else if err == nil {
			a.inputs[i] = input
		}
	})
	return false
}

const languageHint = "'judge doctor' lists the languages that work here, and how to add the others"

// lacksPaceLanguages reports whether there are solutions to derive a time limit
// from, but none in a language that runs here.
func (a *audit) lacksPaceLanguages(ctx context.Context) (lacks bool) {
	for _, solution := range a.p.Solutions {
		if solution.SetsPace {
			_, err := a.Builder.Read(ctx, a.p.Solution(solution.Code))
			if lacks = errors.As(err, new(*lang.MissingError)); !lacks {
				break
			}
		}
	}
	return lacks
}

// add records findings, once each.
func (a *audit) add(findings ...Finding) {
	for _, f := range findings {
		if f.File = a.Display(f.File); !slices.Contains(a.report.Findings, f) {
			a.report.Findings = append(a.report.Findings, f)
		}
	}
}

// addFew records findings of one cause. Past a few, the last one counts the rest.
func (a *audit) addFew(findings []Finding, what string) {
	const few = 5
	if rest := len(findings) - few; rest > 1 {
		findings = findings[:few]
		findings[few-1].Message += fmt.Sprintf("\n%d more %s", rest, what)
	}
	a.add(findings...)
}

// fault turns an error into a finding, about file unless it names another.
func (a *audit) fault(err error, file string) Finding {
	if missing := new(testset.Unavailable); errors.As(err, &missing) {
		return Finding{Level: Warning, Kind: Unavailable, File: missing.Path, Message: a.name(missing.Path) + " cannot run here: " + strings.ReplaceAll(missing.Reason, a.p.Dir+"/", ""),
			Hint: languageHint}
	}
	f := Finding{Level: Error, Kind: brokenProblem, File: file, Message: err.Error(), Hint: "correct it, then verify again for the checks that this one held up"}
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		f.Kind, f.Hint = JudgeError, "free some space, run 'judge cache clear', or set JUDGE_CACHE to a folder on another disk"
	case errors.Is(err, runner.ErrBusy):
		f.Kind, f.Hint = JudgeError, "verify again when the machine is quieter"
	case errors.Is(err, lang.ErrBroken):
		f.Kind, f.Hint = JudgeError, "'judge doctor' shows what works on this machine"
	}
	if place, ok := fault.PlaceOf(err); ok {
		f.File, f.Line = place.File, place.Line
	}
	return f
}
