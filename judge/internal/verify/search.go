package verify

import (
	"context"
	"time"

	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/inputspec"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/search"
)

// This file has what the brute force and the mutants share, as both search beyond the tests.

// buildSolution builds one of the setter's solutions, to run under the setter's limits.
func (v *verification) buildSolution(ctx context.Context, code lang.Code) (evaluate.Program, error) {
	tool := v.set.Tool(v.p.Solution(code))
	built, err := tool.Build(ctx)
	if err != nil {
		return evaluate.Program{}, err
	}
	return v.set.Solution(built, code.Path, tool.Limits), nil
}

// newInputs does without a generator that does not build, which another check reports.
func (v *verification) newInputs(ctx context.Context) *search.Inputs {
	var generators []*search.Generator
	for _, g := range v.p.SeededGenerators() {
		tool := v.set.Tool(g.Code)
		if built, err := tool.Build(ctx); err == nil {
			program := evaluate.Alone(v.Builder, built, g.Path, tool.Limits)
			generators = append(generators, &search.Generator{Generator: g, Program: program})
		}
	}
	inputs := search.NewInputs(v.set, generators)
	inputs.Validators = v.p.Validators
	if v.p.Format != nil {
		inputs.Spec, inputs.Rules = v.p.Format, []*inputspec.Spec{v.p.Format}
	}
	return inputs
}

// makeValid returns nil for any trouble, as a generator need only work for the seeds of its tests.
func makeValid(ctx context.Context, inputs *search.Inputs, o search.Origin) *search.Case {
	c, err := inputs.Make(ctx, o)
	if err != nil {
		return nil
	}
	return c
}

func (v *verification) describeOrigin(c *search.Case) string {
	switch {
	case c.Origin.Test != "":
		return c.Origin.Test
	case c.Origin.FromSpec || c.Shrunk:
		return "an input from the format"
	}
	return "the input of '" + v.command(c.Origin.Mode.Generator.Path, c.Origin.Args()) + "'"
}

// shrink looks for a smaller valid input on which a program of the loop fails in any
// way. Without a spec it finds none. If hangs is set, it guesses at an answered case.
func shrink(ctx context.Context, loop *search.Loop, inputs *search.Inputs, f *search.Failure,
	hangs func(context.Context, *search.Case) bool) *search.Failure {
	if inputs.Spec == nil {
		return f
	}
	rules := inputs.Without(inputs.Spec)
	usable := func(ctx context.Context, c *search.Case) bool {
		if rules.Validate(ctx, c) != nil {
			return false
		}
		usable, err := loop.Answer(ctx, c)
		return usable && err == nil
	}
	shrinker := search.Shrinker{Method: inputs.Spec, Time: 3 * time.Second}
	shrinker.Fails = func(ctx context.Context, c *search.Case) *search.Failure {
		if !usable(ctx, c) {
			return nil
		}
		if smaller, err := loop.Try(ctx, f.Program, c); err == nil && ctx.Err() == nil {
			return smaller
		}
		return nil
	}
	if hangs != nil {
		shrinker.Time *= 2 // guessing gets half
		shrinker.Hangs = func(ctx context.Context, c *search.Case) bool { return usable(ctx, c) && hangs(ctx, c) }
	}
	best, _ := shrinker.Shrink(ctx, f)
	return best
}

// inputsKey covers what decides the new inputs, besides the tests.
func (v *verification) inputsKey(ctx context.Context) string {
	key := ""
	for _, generator := range v.p.SeededGenerators() {
		key += v.keyOf(ctx, generator.Code)
	}
	if v.p.Format != nil {
		key += v.p.Format.String()
	}
	for _, validator := range v.p.Validators {
		key += v.keyOf(ctx, validator.Code) + string(validator.Convention)
	}
	return key
}
