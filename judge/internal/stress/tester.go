package stress

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"cairn/judge/internal/config"
	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/inputspec"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/search"
	"cairn/judge/internal/testset"
	"cairn/runner"
)

// A tester has a plan's programs, and the steps of a search with them.
type tester struct {
	Plan
	builder *lang.Builder
	kind    evaluate.Kind

	set       *testset.Prepared
	tests     []testset.Test
	solutions []solution
	reference *reference
	inputs    *search.Inputs

	passedOver atomic.Int64 // the spec's inputs that a validator refused
	untelling  atomic.Bool  // an output passed on an answer with nothing to look for
	activity   atomic.Pointer[func() string]
	warnings   []string
}

// A solution is a program under test.
type solution struct {
	evaluate.Program
	fastestPass atomic.Int64 // its least time on an input that it passed, or 0
}

func (s *solution) notePass(result runner.Result) {
	// A lost update leaves a time that is nearly as good.
	fastest := s.fastestPass.Load()
	if result.Verdict == runner.AC && (fastest == 0 || int64(result.Time) < fastest) {
		s.fastestPass.Store(int64(result.Time))
	}
}

func newTester(builder *lang.Builder, plan Plan) *tester {
	t := &tester{Plan: plan, builder: builder, kind: evaluate.KindOf(&plan.Problem.Task), warnings: []string{}}
	t.show(func() string { return "building" })
	return t
}

func (t *tester) show(activity func() string) { t.activity.Store(&activity) }

func (t *tester) status() string { return (*t.activity.Load())() }

func (t *tester) warn(format string, args ...any) {
	t.warnings = append(t.warnings, t.Names.Text(fmt.Sprintf(format, args...)))
}

// workers is one more than the slots, to keep them busy while an input is made.
func (t *tester) workers() int { return t.builder.Pool.Slots() + 1 }

const noReference = "the problem has no reference, so fresh inputs can show crashes and overruns but no wrong answer"

func (t *tester) findsWrongAnswers() bool { return t.Reference.Exists() || !t.kind.NeedsAnswers }

// prepare builds the programs and makes the problem's tests.
func (t *tester) prepare(ctx context.Context, solutions ...lang.Code) error {
	codes := append(slices.Clone(solutions), t.Reference)
	for _, generator := range t.Generators {
		codes = append(codes, generator.Code)
	}
	referenceAt, generatorAt := len(solutions), len(solutions)+1
	built := make([]lang.Program, len(codes))
	// Each keeps its own error, so that the same one is shown every time.
	failures := make([]error, len(codes)+1)
	var validators []problem.Validator
	var group errgroup.Group
	group.SetLimit(t.workers() + 2)
	group.Go(func() error {
		validators, failures[len(codes)] = t.prepareProblem(ctx)
		return nil
	})
	for i, code := range codes {
		if !code.Exists() {
			continue
		}
		if i < generatorAt {
			code = t.Problem.Solution(code)
		} else {
			code.Encoding = cmp.Or(code.Encoding, t.Problem.Encoding)
		}
		group.Go(func() error {
			built[i], failures[i] = (&testset.Tool{Builder: t.builder, Code: code}).Build(ctx)
			return nil
		})
	}
	group.Wait()
	if err := cmp.Or(failures...); err != nil {
		return err
	}
	for i := range solutions {
		if refusal := t.Problem.Conditions.Refusal(built[i].Source); refusal != "" {
			return fault.In(codes[i].Path, "%s", refusal)
		}
	}
	for i := referenceAt; i < len(codes); i++ {
		if codes[i].Exists() && built[i].Doubt != nil {
			return fault.In(codes[i].Path, "%w", built[i].Doubt)
		}
	}

	// Nothing says which group a fresh input is in, so it gets the highest limits.
	fresh := t.set.Highest(t.Limits)
	setterLimits := testset.SetterLimits(t.builder.Config, fresh)
	program := func(i int, limits config.Limits) evaluate.Program {
		switch {
		case !codes[i].Exists():
			return evaluate.Program{}
		case i >= generatorAt:
			return evaluate.Alone(t.builder, built[i], codes[i].Path, limits)
		}
		return t.set.Solution(built[i], codes[i].Path, limits)
	}
	t.solutions = make([]solution, len(solutions))
	for i := range solutions {
		t.solutions[i].Program = program(i, t.Limits)
	}
	t.reference = newReference(t, program(referenceAt, setterLimits), fresh)
	var generators []*search.Generator
	for i, g := range t.Generators {
		generators = append(generators, &search.Generator{Generator: g, Program: program(generatorAt+i, setterLimits)})
	}
	t.inputs = search.NewInputs(t.set, generators)
	t.inputs.Like.Limits = fresh
	t.inputs.Spec, t.inputs.MaxSize = t.Spec, t.MaxSize
	t.inputs.Rules, t.inputs.Validators = t.Rules, validators
	return nil
}

// prepareProblem returns the validators that can run here.
func (t *tester) prepareProblem(ctx context.Context) (validators []problem.Validator, err error) {
	if t.set == nil {
		if t.set, err = testset.Prepare(ctx, t.builder, t.Problem, nil); err != nil {
			return nil, err
		}
		t.set.Tests = testset.Overridden(t.set.Tests, t.Limits)
	}
	if t.Limits, err = t.set.Limits(ctx, t.Limits); err != nil {
		return nil, err
	}
	for _, test := range t.set.Tests {
		if t.kind.FixedAnswers && !test.Answer.IsBlank() {
			return nil, fault.Of(t.Problem.Dir, "is a %s problem whose validator is given answers, such as %s, "+
				"and no program can make those for new inputs: use 'judge run'", t.kind.Name, test.Origin.Answer)
		}
		t.tests = append(t.tests, test)
	}
	for _, validator := range t.Problem.Validators {
		_, err := t.set.Tool(validator.Code).Build(ctx)
		if unavailable, ok := errors.AsType[*testset.Unavailable](err); ok {
			t.warn("inputs are not held to %v", unavailable)
			continue
		} else if err != nil {
			return nil, err
		}
		validators = append(validators, validator)
	}
	return validators, nil
}

// newLoop returns a search of all the solutions, which still lacks More and Shrink.
func (t *tester) newLoop(origin func(turn int) search.Origin) *search.Loop {
	loop := &search.Loop{
		Programs: len(t.solutions), Workers: t.workers(), Try: t.try, Distrust: t.reference.distrusts,
		Make: func(ctx context.Context, turn int) (*search.Case, error) { return t.make(ctx, origin(turn)) },
	}
	if t.Reference.Exists() {
		loop.Answer = func(ctx context.Context, c *search.Case) (bool, error) {
			return true, t.reference.answer(ctx, c)
		}
	}
	return loop
}

// make returns nil for an input that fits the spec, but breaks a rule that only a validator knows.
func (t *tester) make(ctx context.Context, o search.Origin) (*search.Case, error) {
	c, err := t.inputs.Make(ctx, o)
	if c == nil || err == nil {
		return c, err
	}
	maker := fmt.Sprintf("the format, with the seed %d,", o.Seed)
	if !o.FromSpec {
		maker = fmt.Sprintf("the generator %s, %s,", o.Mode.Generator.Path, o.Given())
	}
	why := "the input format refuses"
	if errors.As(err, new(*testset.Invalid)) {
		if o.FromSpec {
			t.passedOver.Add(1)
			return nil, nil
		}
		why = "is not valid"
	} else if !errors.As(err, new(*inputspec.Error)) {
		return nil, err
	}
	return nil, t.withInput(ctx, c, fmt.Errorf("%s made an input that %s: %v; correct one of the two", maker, why, err))
}

func (t *tester) try(ctx context.Context, program int, c *search.Case) (*search.Failure, error) {
	s := &t.solutions[program]
	return t.tryWithin(ctx, s, c, s.On(c.Like.TestRules).Job.Limits.Time)
}

// tryWithin judges a solution under a time limit, or under its own if that is shorter.
func (t *tester) tryWithin(
	ctx context.Context, s *solution, c *search.Case, limit time.Duration,
) (*search.Failure, error) {
	const beyondAnswer = 64 << 10 // how much more than the answer is worth showing
	program := within(s.On(c.Like.TestRules), limit)
	output, result, err := search.Output(ctx, program, c.Test(), 2*int64(len(c.Answer))+beyondAnswer)
	if err != nil || result.Verdict == runner.AC {
		s.notePass(result)
		if c.Answered && testset.TellsNothing(s.Job.Rule, c.Answer) {
			t.untelling.Store(true)
		}
		return nil, err
	}
	if t.kind.Dialogue {
		output = []byte(result.Dialogue)
	}
	return &search.Failure{Case: c, Output: output, Result: result}, nil
}

func within(program evaluate.Program, limit time.Duration) evaluate.Program {
	return search.WithTime(program, min(program.Job.Limits.Time, limit))
}

// withInput adds a case's input to an error, or says where the input is.
func (t *tester) withInput(ctx context.Context, c *search.Case, cause error) error {
	const longestShown = 400
	if len(c.Input) <= longestShown {
		return fmt.Errorf("%w\nthe input:\n%s", cause, search.TrimEnd(c.Input))
	}
	path, err := search.Keep(ctx, t.builder.Cache, c.Input)
	if err != nil {
		return err
	}
	return fmt.Errorf("%w\nthe input is in %s", cause, path)
}
