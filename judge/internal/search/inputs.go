package search

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/inputspec"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/testset"
	"cairn/runner"
)

// SmallBytes is the size up to which an input counts as small.
const SmallBytes = 4 << 10

// Inputs makes valid inputs from seeds. It is safe for concurrent use.
type Inputs struct {
	// Spec and Modes are the sources. Either may be missing.
	Spec    *inputspec.Spec
	MaxSize int // of the spec's inputs
	// Modes are the ways in which the problem's tests call the generators, and each
	// generator has at least one. SmallModes are those that give small inputs.
	Modes, SmallModes []Mode

	// Like is the test as which new inputs are judged.
	Like testset.Test

	// Every one of Rules and Validators must accept an input.
	Rules      []*inputspec.Spec
	Validators []problem.Validator

	set *testset.Prepared
}

// A Generator is one that is built.
type Generator struct {
	problem.Generator
	Program evaluate.Program
}

// A Mode is a generator with its arguments, but for the seed.
type Mode struct {
	Generator *Generator
	Args      []string
}

// NewInputs returns inputs that are judged like the last of a set's tests, which is the
// likeliest to be of the most general kind. The set is nil if there is no problem.
func NewInputs(set *testset.Prepared, generators []*Generator) *Inputs {
	in := &Inputs{MaxSize: inputspec.MaxSize, set: set}
	unplanned := slices.Clone(generators)
	if set != nil && len(set.Tests) > 0 {
		in.Like = set.Tests[len(set.Tests)-1]
		for _, test := range set.Tests {
			path := cmp.Or(test.Origin.Generator.Path, set.Problem.Generator.Path)
			at := slices.IndexFunc(generators, func(g *Generator) bool { return g.Path == path })
			if at >= 0 && len(test.Origin.GeneratorArgs) == len(test.Origin.PlannedArgs)+1 {
				in.addMode(Mode{generators[at], test.Origin.PlannedArgs}, test.Input.Size <= SmallBytes)
				unplanned[at] = nil
			}
		}
	}
	for _, generator := range unplanned {
		if generator != nil {
			in.addMode(Mode{Generator: generator}, true)
		}
	}
	return in
}

func (in *Inputs) addMode(mode Mode, isSmall bool) {
	if slices.ContainsFunc(in.Modes, func(known Mode) bool {
		return known.Generator == mode.Generator && slices.Equal(known.Args, mode.Args)
	}) {
		return
	}
	in.Modes = append(in.Modes, mode)
	if isSmall {
		in.SmallModes = append(in.SmallModes, mode)
	}
}

// HasGenerator reports whether one is among the sources.
func (in *Inputs) HasGenerator() bool { return len(in.Modes) > 0 }

// UsualModes returns the small modes, or all if none is small.
func (in *Inputs) UsualModes() []Mode {
	if len(in.SmallModes) == 0 {
		return in.Modes
	}
	return in.SmallModes
}

// Case returns the case of an input that was made in another way.
func (in *Inputs) Case(input []byte, o Origin) *Case {
	return &Case{Input: input, Origin: o, Like: in.Like}
}

// Make returns a new case. If the input was made but is not valid, the case comes
// with the error of [Inputs.Validate].
func (in *Inputs) Make(ctx context.Context, o Origin) (*Case, error) {
	input, err := in.Generate(ctx, o)
	if err != nil {
		return nil, err
	}
	c := in.Case(input, o)
	if o.FromSpec {
		return c, in.Without(in.Spec).Validate(ctx, c)
	}
	return c, in.Validate(ctx, c)
}

// Generate returns an input that is not yet validated.
func (in *Inputs) Generate(ctx context.Context, o Origin) ([]byte, error) {
	if o.FromSpec {
		generate, seed := in.Spec.Generate, o.Seed
		if o.Worst {
			generate, seed = in.Spec.Worst, seed-firstWorst
		}
		input, err := generate(seed, o.Size)
		if err != nil {
			return nil, fmt.Errorf("the input format: %w", err)
		}
		return input, nil
	}
	generator := o.Mode.Generator.Program
	generator.Job.Program.Args = slices.Concat(generator.Job.Program.Args, o.Args())
	input, result, err := Output(ctx, generator, runner.Test{}, generator.Job.Limits.Output)
	switch {
	case err != nil:
		return nil, err
	case result.Verdict != runner.AC:
		return nil, fmt.Errorf("the generator %w",
			&testset.Failure{Path: generator.Path, Call: o.Given(), Result: result})
	case len(TrimEnd(input)) == 0:
		return nil, fault.About(generator.Path,
			"the generator %s printed nothing when %s: it must write one input to standard "+
				"output", generator.Path, o.Given())
	}
	return input, nil
}

// Without returns a copy that lacks one rule, for inputs that this very spec has made or shrunk.
func (in *Inputs) Without(spec *inputspec.Spec) *Inputs {
	rest := *in
	rest.Rules = slices.DeleteFunc(slices.Clone(in.Rules), func(rule *inputspec.Spec) bool { return rule == spec })
	return &rest
}

// Validate returns an [inputspec.Error] if a rule refuses a case's input, and a
// [testset.Invalid] if a validator does. Any other error is a validator's own failure.
func (in *Inputs) Validate(ctx context.Context, c *Case) error {
	for _, rule := range in.Rules {
		if err := rule.Validate(bytes.NewReader(c.Input)); err != nil {
			return err
		}
	}
	for _, validator := range in.Validators {
		var bounds problem.Bounds
		if in.set.Problem.Policy.ValidatesByGroup {
			all := testset.BoundsOf(c.Like.Origin)
			bounds = all[len(all)-1]
		}
		if err := in.set.Validate(ctx, validator, bounds, runner.Bytes(c.Input), c.Like.Files); err != nil {
			return err
		}
	}
	return nil
}

// TrimEnd returns data without the blanks and line breaks at its end.
func TrimEnd(data []byte) []byte { return bytes.TrimRight(data, " \t\r\n") }
