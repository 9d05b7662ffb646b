package testset

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"cairn/judge/internal/config"
	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/inorder"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/progress"
)

// Prepared is a set on the machine that has its problem, where more tests can be
// made and validated.
type Prepared struct {
	*Set
	Problem *problem.Problem

	derived   memo.Map[struct{}, config.Duration]
	dataFiles memo.Map[string, Data] // by path, as tests may share them
}

// Prepare makes the problem's tests. It advances bar once for each.
func Prepare(ctx context.Context, builder *lang.Builder, p *problem.Problem, bar *progress.Bar) (*Prepared, error) {
	s := newPrepared(builder, p, bar)
	defer s.buildAhead(ctx)()
	if err := s.open(ctx, p.TestRules()); err != nil {
		return nil, err
	}
	s.Tests = make([]Test, len(p.Tests))
	err := inorder.Do(ctx, builder.Pool.Slots()+1, len(s.Tests), func(ctx context.Context, i int) (err error) {
		defer bar.Advance(1)
		defer bar.Doing("making " + p.ID + "/" + p.Tests[i].Name)()
		if s.Tests[i], err = s.Make(ctx, &p.Tests[i]); err != nil {
			return err
		}
		return checkTest(builder, p, s.Tests[i])
	})
	if err != nil {
		return nil, err
	}
	// Otherwise a program that prints nothing would be accepted.
	if comparesText(p) && !slices.ContainsFunc(s.Tests, func(t Test) bool { return !t.Answer.IsBlank() }) {
		if file := p.Tests[0].Answer; file != "" {
			return nil, fault.Of(file, "is empty, like every other answer of the problem").
				WithFix("fill them in, or remove them and add a reference")
		}
		return nil, fault.Of(p.Reference.Path, "prints nothing for any test").
			WithFix("it must write each answer to %s", cmp.Or(p.OutputFile, "standard output"))
	}
	// A test with no answer can prove nothing.
	made := s.Tests
	s.Tests = slices.DeleteFunc(slices.Clone(made), func(t Test) bool { return t.Unanswered })
	if len(s.Tests) > 0 {
		if err := s.prove(ctx); err != nil {
			return nil, err
		}
	}
	s.Tests = made
	return s, nil
}

// WithoutTests returns a set with nothing made and no checker, for making and
// validating the inputs of a problem that cannot be prepared.
func WithoutTests(builder *lang.Builder, p *problem.Problem, bar *progress.Bar) *Prepared {
	s := newPrepared(builder, p, bar)
	s.Evaluator = evaluate.New(builder, &p.Task, p.TestRules(), evaluate.Judges{})
	return s
}

func newPrepared(builder *lang.Builder, p *problem.Problem, bar *progress.Bar) *Prepared {
	stated := p.Limits.Over(builder.Config.Limits)
	for _, test := range p.Tests {
		stated = higher(stated, test.Limits)
	}
	return &Prepared{Set: &Set{Stated: stated, builder: builder, bar: bar, task: &p.Task}, Problem: p}
}

// buildAhead starts building the programs that make the tests, which would
// otherwise be built one after another. A failure shows where the program is used.
func (s *Prepared) buildAhead(ctx context.Context) (stop func()) {
	p := s.Problem
	tools := map[*Tool]bool{}
	for i, test := range p.Tests {
		if test.Input == "" {
			tools[s.Generator(&p.Tests[i])] = true
		}
	}
	lacksAnswer := func(test problem.Test) bool { return test.Answer == "" && !test.Unanswered }
	if evaluate.KindOf(&p.Task).NeedsAnswers && slices.ContainsFunc(p.Tests, lacksAnswer) {
		tools[s.Tool(p.Solution(p.Reference))] = true
	}
	ctx, cancel := context.WithCancel(ctx)
	var building sync.WaitGroup
	for tool := range tools {
		building.Go(func() { tool.Build(ctx) })
	}
	return func() {
		cancel()
		building.Wait()
	}
}
