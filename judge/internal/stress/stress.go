// Package stress searches for an input on which a solution fails, and shrinks it. [Run]
// does that for one solution, and [Accepted] for all the accepted submissions of a batch.
//
// A seed alone decides its input, and of the failures found the one of the
// earliest run is reported, so a result does not depend on how many programs run
// at once and its seed replays it. Only the solution's failures are findings: a
// generator or reference that fails is an error that names it.
package stress

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/search"
	"cairn/judge/internal/testset"
	"cairn/runner"
)

// A Progress shows a status, which it may ask for at any time, until erase is called.
// A nil one shows nothing.
type Progress func(status func() string) (erase func())

func (show Progress) start(status func() string) (erase func()) {
	if show == nil {
		return func() {}
	}
	return show(status)
}

// single is the stressing of a plan's one solution.
type single struct {
	*tester
	report    *Report
	shrinking Shrinking
}

// Run carries out a plan. If ctx ends first, the report has the best finding so far.
func Run(ctx context.Context, builder *lang.Builder, plan Plan, show Progress) (*Report, error) {
	r := &Report{
		Format: 1, Seed: plan.Seed, LimitsAssumed: plan.Problem.AssumesLimits(plan.Limits),
		Isolation: builder.Pool.Isolation(), Gaps: append([]string{}, builder.Pool.Gaps()...),
	}
	s := &single{tester: newTester(builder, plan), report: r}
	defer show.start(s.status)()
	findings, err := s.find(ctx)
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	limits := s.Limits
	if s.inputs != nil {
		limits = s.inputs.Like.Limits
	}
	if len(findings) > 0 {
		limits = findings[0].Shrunk.Like.Limits.Over(s.Limits)
		s.advise(findings[0].Shrunk)
		if err := s.describe(context.WithoutCancel(ctx), findings[0].Original, findings[0].Shrunk); err != nil {
			return nil, err
		}
		s.sayWhy(ctx, findings[0].Shrunk)
		if plan.Save {
			r.SaveError = s.save(findings[0].Shrunk.Case)
		}
	}
	r.TimeLimit = time.Duration(limits.Time).Milliseconds()
	r.MemoryLimit = int64(limits.Memory) >> 10
	r.Interrupted = ctx.Err() != nil
	r.Warnings = s.warnings
	return r, nil
}

func (s *single) find(ctx context.Context) ([]search.Finding, error) {
	if err := s.prepare(ctx, s.Solution); err != nil {
		return nil, err
	}
	s.solutions[0].Job.Dialogue = true
	if findings, err := s.tryTests(ctx); len(findings) > 0 || err != nil {
		return findings, err
	}
	if !s.makesInputs() {
		s.warn("only the problem's tests were tried: for fresh inputs it needs a generator or an input format, " +
			"or give --generator or --input")
		return nil, nil
	}
	s.report.CrashesOnly = !s.findsWrongAnswers()
	if s.report.CrashesOnly && s.Problem.Loose == nil {
		s.warn(noReference + "; give --reference")
	}
	if err := cmp.Or(s.checkSeeding(ctx), s.checkChecker(ctx)); err != nil {
		return nil, err
	}
	return s.trySeeds(ctx)
}

func (s *single) shrinkFailure(ctx context.Context, f *search.Failure) (*search.Failure, error) {
	if f.Origin.Test == "" {
		if err := s.checkReference(ctx, f); err != nil && ctx.Err() == nil {
			return nil, err
		}
	}
	f, s.shrinking = s.shrink(ctx, f, s.ShrinkFor)
	return f, nil
}

func (s *single) tryTests(ctx context.Context) ([]search.Finding, error) {
	s.show(func() string { return "trying the problem's tests" })
	loop := &search.Loop{
		Programs: 1, Workers: s.workers(), Try: s.tryTest, Shrink: s.shrinkFailure,
		More: func(turn int) bool { return turn < len(s.tests) },
		Make: func(_ context.Context, turn int) (*search.Case, error) {
			return &search.Case{Origin: search.Origin{Test: s.tests[turn].Name}, Like: s.tests[turn]}, nil
		},
	}
	findings, err := loop.Run(ctx)
	s.report.Tests = loop.Turns()
	if len(findings) > 0 {
		s.report.Runs = loop.Turns()
	}
	return findings, err
}

// tryTest takes a case with no data, as only a test that fails is worth holding in memory.
func (s *single) tryTest(ctx context.Context, program int, unread *search.Case) (*search.Failure, error) {
	test := unread.Like
	result, err := s.solutions[program].On(test.TestRules).Run(ctx, test.ForRunner())
	if err != nil || result.Verdict == runner.AC {
		s.solutions[program].notePass(result)
		return nil, err
	}
	if err := test.Confirm(result); err != nil {
		return nil, err
	}
	c := &search.Case{Origin: unread.Origin, Like: test, Answered: true}
	if c.Input, err = test.Input.Bytes(); err != nil {
		return nil, err
	}
	if c.Answer, err = test.Answer.Bytes(); err != nil {
		return nil, err
	}
	// It is run again for its output. If it passes this time, the first run still stands.
	if result.Verdict != runner.TLE {
		if again, _ := s.try(ctx, program, c); again != nil && again.Result.Verdict == result.Verdict {
			return again, nil
		}
	}
	return &search.Failure{Case: c, Result: result}, nil
}

func (s *single) trySeeds(ctx context.Context) ([]search.Finding, error) {
	began := time.Now()
	hunting := s.report.CrashesOnly && s.Spec != nil
	loop := s.newLoop(func(turn int) search.Origin {
		if hunting {
			return s.inputs.Origin(search.HuntingSeed(s.Seed, turn))
		}
		return s.inputs.Origin(s.Seed + uint64(turn))
	})
	loop.Shrink = s.shrinkFailure
	loop.More = func(turn int) bool {
		allowed := s.For
		if s.Spec != nil && turn < search.SizeCycle {
			allowed += s.Overtime
		}
		return (s.Runs == 0 || turn < s.Runs) && (s.For == 0 || turn == 0 || time.Since(began) < allowed)
	}
	s.show(func() string {
		done := loop.Tried() + int(s.passedOver.Load())
		return fmt.Sprintf("searching: %d runs, %.0f a second", done, float64(done)/time.Since(began).Seconds())
	})
	findings, err := loop.Run(ctx)
	runs := loop.Turns()
	s.report.Runs = runs
	s.report.Seconds = (time.Since(began) - loop.Shrinking()).Round(time.Millisecond).Seconds()
	if len(findings) > 0 || err != nil {
		return findings, err
	}
	if s.Spec != nil && !hunting && int(s.Seed%search.SizeCycle)+runs < search.SizeCycle && runs != s.Runs {
		s.warn("time ran out before the format's largest inputs, which are at the end of each %d seeds; "+
			"give a longer --for", search.SizeCycle)
	}
	if refused := int(s.passedOver.Load()); refused > runs/4 {
		s.warn("%d of the %d inputs fit the format but not the problem's validator, and were passed over",
			refused, runs)
	}
	if s.untelling.Load() {
		s.warn("some answers have nothing for %q to look for, so wrong outputs could pass on their inputs",
			s.solutions[0].Job.Rule.Mode)
	}
	return nil, s.reportUnanswered(ctx)
}

// reportUnanswered says, after a search that found nothing, what the reference was too slow for.
func (s *single) reportUnanswered(ctx context.Context) error {
	r := s.reference
	s.report.Unanswered = r.skipped
	if r.skipped == 0 {
		return nil
	}
	path, err := search.Keep(ctx, s.builder.Cache, r.shortestOverrun)
	if err != nil {
		return err
	}
	if r.answered == 0 {
		return fault.About(r.Path, "the reference %s was too slow for every input that was tried, such as %s: "+
			"fix it, or begin with --seed 1, where inputs are smallest", r.Path, path)
	}
	s.warn("the reference %s is too slow for the larger inputs, so %d of %d were checked for crashes and overruns "+
		"but not for wrong answers; the smallest that it did not finish has %d bytes: %s",
		r.Path, r.skipped, s.report.Runs, len(r.shortestOverrun), path)
	return nil
}

func (s *single) describe(ctx context.Context, original, best *search.Failure) (err error) {
	f := &Finding{
		Verdict: best.Result.Verdict, Message: s.Names.Text(best.Result.Message), Test: original.Origin.Test,
		Input: string(best.Input), Expected: string(best.Answer), Got: string(best.Output),
		Answered: best.Answered && s.kind.NeedsAnswers, Interactive: s.kind.Dialogue,
		Line: best.Result.Evidence.Line, Column: best.Result.Evidence.Column,
		Original: string(original.Input), Shrinking: s.shrinking,
	}
	f.Args, f.Files = best.Like.Args, slices.Sorted(maps.Keys(best.Like.Files))
	s.report.Found, s.report.Finding = true, f
	if f.Test == "" {
		s.report.Seed = original.Origin.Seed
	}
	if f.OriginalFile, err = search.Keep(ctx, s.builder.Cache, original.Input); err != nil {
		return err
	}
	f.InputFile, err = search.Keep(ctx, s.builder.Cache, best.Input)
	return err
}

// sayWhy adds to the finding what may be its cause.
func (s *single) sayWhy(ctx context.Context, f *search.Failure) {
	program, verdict := s.solutions[0].On(f.Like.TestRules), f.Result.Verdict
	s.report.Fault, s.report.Hints = f.Result.Fault, program.Hints(verdict, f.Result.Evidence.Output != "")
	if f.Result.Fault == "" && evaluate.MayBeCrash(verdict) {
		s.show(func() string { return "running the input under --debug" })
		s.report.Fault = program.Fault(ctx, f.Test(), verdict)
	}
}

// save adds a case to the problem's tests, unless one of them has its input.
func (s *single) save(c *search.Case) error {
	for _, test := range s.tests {
		if test.ExtrasHash != c.Like.ExtrasHash {
			continue
		}
		if input, err := test.Input.Bytes(); err == nil &&
			slices.Equal(search.TrimEnd(input), search.TrimEnd(c.Input)) {
			s.warn("the input was not saved again: it is the test %s", test.Name)
			return nil
		}
	}
	if !s.Problem.Reference.Exists() && s.kind.NeedsAnswers && !c.Answered {
		return errors.New("the input was not saved: the input has no answer, " +
			"and the problem has no reference to give one")
	}
	path, err := testset.Save(s.Problem, "stress", string(c.Input), string(c.Answer), c.Like)
	if err != nil {
		return fmt.Errorf("the input was not saved: %w", err)
	}
	if !s.shrinking.Validated {
		s.warn("%s is unvalidated: check it against the statement before grading with it", path)
	}
	s.report.Saved = s.Names.Text(path)
	return nil
}
