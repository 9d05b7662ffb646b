// Package stress searches for an input on which a solution fails, and shrinks it.
//
// A seed alone decides its input, and of the failures found the one with the
// lowest seed is reported, so a result does not depend on how many programs run
// at once and its seed replays it. Only the solution's failures are findings: a
// generator or reference that fails is an error that names it.
package stress

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"cairn/judge/internal/config"
	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/inorder"
	"cairn/judge/internal/inputspec"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/testset"
	"cairn/runner"
	"cairn/runner/compare"
)

// A Plan says what to stress, with what, and for how long.
type Plan struct {
	Solution lang.Code
	// Limits and Rule lie over the problem's and the workspace's.
	Limits config.Limits
	Rule   *compare.Rule
	// Problem, if set, gives the tests to try first, the way of judging, and
	// validators. Its generator and reference are used only if named below.
	Problem *problem.Problem
	// Set, if the problem is already prepared, saves doing that again.
	Set *testset.Prepared
	// SkipTests goes straight to fresh inputs.
	SkipTests bool

	Reference lang.Code // none leaves only the failures that need no answer
	// Inputs come from Generator, from Format, or by turns from both.
	Generator lang.Code
	Format    *inputspec.Spec
	MaxSize   int // of Format's inputs
	// Validators must all accept every generated input. The first that accepts
	// a failing input shrinks it.
	Validators []*inputspec.Spec

	Seed uint64        // of the first input; the rest count up
	Runs int           // 0 is no limit
	For  time.Duration // 0 is no limit
	// Overtime is how much longer than For the search may go on, in order to
	// reach the format's largest inputs once.
	Overtime  time.Duration
	ShrinkFor time.Duration // 0 leaves the input as it was found

	LimitsAssumed bool
	Save          bool
}

// ForProblem returns a plan that uses all that a problem has.
func ForProblem(p *problem.Problem) Plan {
	plan := Plan{Problem: p, Reference: p.Reference, Generator: p.Generator, Format: p.Format, MaxSize: inputspec.MaxSize}
	if !plan.Reference.Exists() {
		plan.Reference = p.Brute
	}
	if p.Format != nil {
		plan.Validators = []*inputspec.Spec{p.Format}
	}
	return plan
}

// MakesInputs reports whether the plan has a source of fresh inputs.
func (p *Plan) MakesInputs() bool { return p.Generator.Exists() || p.Format != nil }

// A Hunt carries out a Plan, once.
type Hunt struct {
	Plan
	Builder *lang.Builder

	solution, reference, generator party
	tests                          []testset.Test
	model                          testset.Test        // fresh inputs are judged like it
	validators                     []problem.Validator // those of the problem's that run here
	inputs                         *inputs
	reach                          *reach

	fastestPass atomic.Int64 // the solution's least time on an input that it passed
	passedOver  atomic.Int64 // the format's inputs that a validator refused
	status      atomic.Pointer[func() string]
	report      Report
}

// A party is one of the programs in a hunt. Its path is "" if there is none.
type party struct {
	path    string
	program lang.Program
	job     runner.Job
}

func (p *party) with(builder *lang.Builder, job runner.Job) evaluate.Program {
	program := evaluate.Alone(builder, p.program, p.path, config.Limits{})
	program.Job = job
	return program
}

// Status says what the hunt is doing. It may be called at any time.
func (h *Hunt) Status() string {
	if describe := h.status.Load(); describe != nil {
		return (*describe)()
	}
	return "building"
}

func (h *Hunt) show(describe func() string) { h.status.Store(&describe) }

func (h *Hunt) warn(format string, args ...any) {
	h.report.Warnings = append(h.report.Warnings, fmt.Sprintf(format, args...))
}

// Run hunts. If ctx ends first, the report has the best finding so far.
func (h *Hunt) Run(ctx context.Context) (*Report, error) {
	pool := h.Builder.Pool
	h.report = Report{Format: 1, Isolation: pool.Isolation(), Gaps: append([]string{}, pool.Gaps()...), Seed: h.Seed, Warnings: []string{}}
	found, err := h.find(ctx)
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	if found != nil {
		best, how := h.shrink(ctx, found)
		h.advise(best)
		if err := h.describe(context.WithoutCancel(ctx), found, best, how); err != nil {
			return nil, err
		}
	}
	h.report.TimeLimit, h.report.MemoryLimit = time.Duration(h.Limits.Time).Milliseconds(), int64(h.Limits.Memory)>>10
	h.report.Interrupted = ctx.Err() != nil
	return &h.report, nil
}

func (h *Hunt) find(ctx context.Context) (*finding, error) {
	if err := h.prepare(ctx); err != nil {
		return nil, err
	}
	if found, err := h.tryTests(ctx); found != nil || err != nil {
		return found, err
	}
	if !h.MakesInputs() {
		h.warn("only the problem's tests were tried: for fresh inputs it needs a generator or an input format, or give --generator or --input")
		return nil, nil
	}
	if !h.findsWrongAnswers() {
		h.warn("the problem has no reference, so fresh inputs can show crashes and overruns but no wrong answer; give --reference")
	}
	if err := h.checkSeeding(ctx); err != nil {
		return nil, err
	}
	return h.trySeeds(ctx)
}

// workers is one more than the slots, to keep them busy while an input is made.
func (h *Hunt) workers() int { return h.Builder.Pool.Slots() + 1 }

func (h *Hunt) tryTests(ctx context.Context) (*finding, error) {
	h.show(func() string { return "trying the problem's tests" })
	tried, found, err := inorder.First(ctx, h.workers(), 0, func(i int) bool { return i < len(h.tests) && !h.SkipTests },
		func(ctx context.Context, i int) (*finding, error) {
			test := h.tests[i]
			result, err := h.solution.with(h.Builder, h.solution.job).Run(ctx, test.ForRunner())
			if err != nil || result.Verdict == runner.AC {
				h.notePass(result)
				return nil, err
			}
			if err := test.Confirm(result); err != nil {
				return nil, err
			}
			f := &finding{test: test.Name, like: test, answered: true, result: result}
			if f.input, err = test.Input.Bytes(); err != nil {
				return nil, err
			}
			if f.expected, err = test.Answer.Bytes(); err != nil {
				return nil, err
			}
			// Only a failure is worth holding in memory, so it is run again for
			// its output. If it passes this time, the first run still stands.
			if again := *f; result.Verdict != runner.TLE {
				if h.runSolution(ctx, &again, 0) == nil && again.result.Verdict == result.Verdict {
					f = &again
				}
			}
			return f, nil
		})
	if h.report.Tests = tried; found != nil {
		h.report.Runs = tried
	}
	return found, err
}

func (h *Hunt) trySeeds(ctx context.Context) (*finding, error) {
	var done atomic.Int64
	began := time.Now()
	h.show(func() string {
		return fmt.Sprintf("searching: %d runs, %.0f a second", done.Load(), float64(done.Load())/time.Since(began).Seconds())
	})
	more := func(i int) bool {
		allowed := h.For
		if h.Format != nil && i < sizeCycle {
			allowed += h.Overtime
		}
		return (h.Runs == 0 || i < h.Runs) && (h.For == 0 || i == 0 || time.Since(began) < allowed)
	}
	try := func(ctx context.Context, i int) (*finding, error) {
		defer done.Add(1)
		return h.trySeed(ctx, h.Seed+uint64(i))
	}
	for {
		tried, found, err := inorder.First(ctx, h.workers(), h.report.Runs, more, try)
		h.report.Runs, h.report.Seconds = tried, time.Since(began).Round(time.Millisecond).Seconds()
		switch {
		case found != nil && (err != nil || found.result.Verdict == runner.WA) && h.reach.disowns(found):
		case err != nil:
			return nil, err
		case found != nil:
			return found, cmp.Or(h.checkReferenceSpeaks(ctx, found), h.checkReferencePasses(ctx, found))
		default:
			if h.Format != nil && int(h.Seed%sizeCycle)+tried < sizeCycle && tried != h.Runs {
				h.warn("time ran out before the format's largest inputs, which are at the end of each %d seeds; give a longer --for", sizeCycle)
			}
			if refused := int(h.passedOver.Load()); refused > tried/4 {
				h.warn("%d of the %d inputs fit the format but not the problem's validator, and were passed over", refused, tried)
			}
			return nil, h.reach.account(ctx)
		}
	}
}

// trySeed returns a finding beside its error if the error is the reference's.
func (h *Hunt) trySeed(ctx context.Context, seed uint64) (*finding, error) {
	f := &finding{origin: h.inputs.origin(seed), like: h.model}
	var err error
	if f.input, err = h.inputs.make(ctx, f.origin); err == errPassedOver {
		h.passedOver.Add(1)
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if h.Reference.Exists() {
		if err := h.reach.answer(ctx, f); err != nil {
			return f, err
		}
	}
	if err := h.runSolution(ctx, f, 0); err != nil || f.result.Verdict == runner.AC {
		return nil, err
	}
	return f, nil
}
