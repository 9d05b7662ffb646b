// Package verify checks that a problem is sound, that its labelled solutions get
// their labels, and how strong its tests are.
//
// Whatever is wrong with a problem is a [Finding], and stops only the checks that
// depend on it. Each check has a file here, and a line in [verification.checks].
package verify

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"cairn/judge/internal/config"
	"cairn/judge/internal/display"
	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/progress"
	"cairn/judge/internal/testset"
)

// A Verifier verifies problems.
type Verifier struct {
	Builder *lang.Builder
	Bar     *progress.Bar
	Names   display.Names
	// Limits override the problems' and the workspace's.
	Limits config.Limits
	// AllTests runs every solution on every test, whatever its label needs.
	AllTests bool
	// Rerun ignores stored results.
	Rerun bool
	// Mutants, if set, measures the tests' strength.
	Mutants *MutantPlan
}

// Verify reports on the problems in the order given. Its only error is that ctx ended.
func (v *Verifier) Verify(ctx context.Context, problems []problem.Entry) (*Report, error) {
	pool := v.Builder.Pool
	report := &Report{
		Format: 1, Isolation: pool.Isolation(), Gaps: append([]string{}, pool.Gaps()...),
		Problems: make([]Problem, len(problems)),
	}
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
	each(ctx, atOnce, len(problems), func(i int) { report.Problems[i] = v.verify(ctx, problems[i]) })
	return report, ctx.Err()
}

func (v *Verifier) verify(ctx context.Context, entry problem.Entry) Problem {
	work := &verification{Verifier: v, p: entry.Problem}
	work.report = Problem{ID: entry.ID, Findings: []Finding{}, Solutions: []Solution{},
		Skipped: []Skipped{}, Tests: []string{}}
	if entry.Err != nil {
		work.p = problem.New(entry.Dir, "")
		work.addError(entry.Err, entry.Dir)
	} else {
		work.run(ctx)
	}
	return work.report
}

func (v *Verifier) newGrader() *grade.Grader {
	return &grade.Grader{
		Builder: v.Builder, Bar: v.Bar, Names: v.Names, Limits: v.Limits, AllTests: v.AllTests, Rerun: v.Rerun,
	}
}

// workers is one more than the slots, to keep them busy during bookkeeping.
func (v *Verifier) workers() int { return v.Builder.Pool.Slots() + 1 }

// each does n steps in parallel, until ctx ends.
func each(ctx context.Context, workers, n int, step func(i int)) {
	var group errgroup.Group
	group.SetLimit(workers)
	for i := 0; i < n && ctx.Err() == nil; i++ {
		group.Go(func() error { step(i); return nil })
	}
	group.Wait()
}

// A verification is the work on one problem.
type verification struct {
	*Verifier
	p        *problem.Problem
	kind     evaluate.Kind
	standard standard
	grader   *grade.Grader

	set     *testset.Prepared
	unsound *testset.Unsound // set if the tests were made, but other commands refuse them
	limits  config.Limits
	// inputs has one for each test, with no hash if it could not be made.
	inputs    []testset.Data
	invalid   map[string]bool // by test's name
	solutions []*judged
	reference *judged // one of the solutions, or nil
	report    Problem
}

// A check looks for one sort of fault, if it applies to the problem.
type check struct {
	run     func(context.Context)
	applies bool
}

// checks returns them in order, as later ones use what earlier ones have learnt.
func (v *verification) checks(judgeable bool) []check {
	advisable := judgeable && v.standard.advises
	return []check{
		{v.checkInputs, true},
		{v.checkDuplicates, true},
		{v.checkStatements, true},
		{v.checkBounds, v.p.Format != nil},
		{v.checkSolutions, judgeable},
		{v.checkReference, judgeable},
		{v.checkStoredAnswers, advisable && !v.kind.Transcript},
		{v.checkSamples, advisable && !v.kind.Transcript && !v.kind.Compares()},
		{v.checkFullScore, advisable && !v.kind.Compares()},
		{v.checkProbes, judgeable && !v.kind.Compares()},
		{v.checkBrute, judgeable && v.p.Brute.Exists()},
		{v.checkLopsided, judgeable && !v.kind.Dialogue},
		{v.checkLenience, judgeable && v.kind.Compares() && v.p.Rule.Mode.SkipsText()},
		{v.checkTimeLimit, judgeable && !v.kind.TakesOutputs},
		{v.checkGenerators, true}, // late, so that the clock has moved on
		{v.checkMutants, judgeable && v.Mutants != nil && v.unsound == nil},
		{v.reportUnsound, v.unsound != nil},
	}
}

func (v *verification) run(ctx context.Context) {
	v.kind = evaluate.KindOf(&v.p.Task)
	v.standard = standardOf(v.p.Policy)
	v.describeTests()
	for _, check := range v.checks(v.prepare(ctx)) {
		if check.applies && ctx.Err() == nil {
			check.run(ctx)
		}
	}
	for _, path := range v.p.Unlabelled {
		v.add(Finding{Level: Warning, Kind: unlabelled, File: path,
			Message: v.name(path) + " has no label that is known, so it is not judged",
			Hint: "put each solution in a folder that is named for the result it should get, " +
				"such as accepted or wrong_answer"})
	}
	slices.SortStableFunc(v.report.Findings, func(x, y Finding) int { return cmp.Compare(x.Level, y.Level) })
	v.report.OK = v.report.Count(Error) == 0
}

func (v *verification) describeTests() {
	for _, test := range v.p.Tests {
		v.report.Tests = append(v.report.Tests, test.Name)
	}
	for group := range v.p.Groups.All {
		if own := ownTests(group); group.Name != "" && len(own) > 0 {
			v.report.Groups = append(v.report.Groups, Group{group.Name, own})
		}
	}
}

// ownTests returns a group's tests, without those of the groups in it.
func ownTests(group *problem.Group) (tests []int) {
	for _, member := range group.Members {
		if member.Group == nil {
			tests = append(tests, member.Test)
		}
	}
	return tests
}

// prepare makes the tests, and reports whether solutions can be judged on them.
func (v *verification) prepare(ctx context.Context) (judgeable bool) {
	v.grader = v.newGrader()
	_, _, err := v.grader.Prepare(ctx, v.p)
	if errors.As(err, &v.unsound) {
		v.grader = v.newGrader()
		v.grader.Adopt(v.unsound.Set)
	}
	if v.set, v.limits, err = v.grader.Prepare(ctx, v.p); err != nil {
		v.salvage(ctx, err)
		return false
	}
	v.report.TimeLimit = float64(v.limits.Time) / float64(time.Millisecond)
	v.report.MemoryLimit = int64(v.limits.Memory) >> 10
	for _, test := range v.set.Tests {
		v.inputs = append(v.inputs, test.Input)
	}
	return true
}

// salvage reports why no solution can be judged, and makes what inputs it can: an
// invalid one may be the cause.
func (v *verification) salvage(ctx context.Context, cause error) {
	found := v.findingOf(cause, v.p.Dir)
	if found.Kind == Unavailable {
		found.Message += "; no solution can be judged without it"
	} else if v.set != nil && v.lacksPaceLanguages(ctx) {
		found.Level, found.Kind, found.Hint = Warning, Unavailable, languageHint
	}
	v.add(found)
	for _, solution := range v.p.Solutions {
		v.skip(solution, found.Message)
	}
	v.Bar.Advance(len(v.p.Tests) * len(v.p.Solutions))

	v.set = testset.WithoutTests(v.Builder, v.p, v.Bar)
	v.inputs = make([]testset.Data, len(v.p.Tests))
	// A generator that hangs is not worth waiting for again and again.
	making, stop := context.WithCancel(ctx)
	defer stop()
	each(making, v.workers(), len(v.inputs), func(i int) {
		input, err := v.set.Input(making, &v.p.Tests[i])
		if errors.As(err, new(*testset.Failure)) {
			stop()
		} else if err == nil {
			v.inputs[i] = input
		}
	})
}

// lacksPaceLanguages reports whether there are solutions to derive a time limit
// from, but none in a language that runs here.
func (v *verification) lacksPaceLanguages(ctx context.Context) (lacks bool) {
	for _, solution := range v.p.Solutions {
		if !solution.SetsPace {
			continue
		}
		if _, err := v.Builder.Read(ctx, v.p.Solution(solution.Code)); !errors.As(err, new(*lang.MissingError)) {
			return false
		}
		lacks = true
	}
	return lacks
}
