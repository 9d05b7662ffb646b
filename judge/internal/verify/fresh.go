package verify

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"cairn/judge/internal/inputspec"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/testset"
	"cairn/runner"
)

// This file makes valid inputs that are not among the tests.

// A sample is an input, and what is known of it.
type sample struct {
	input  []byte
	origin string       // such as "samples/1"
	like   testset.Test // it is judged as this one is
	isTest bool         // it is that test's input

	answer []byte        // the reference's, once it has been asked
	took   time.Duration // it
}

func (a *audit) freshSample(input []byte, origin string) *sample {
	// The last test is the likeliest to be of the most general kind.
	return &sample{input: input, origin: origin, like: a.set.Tests[len(a.set.Tests)-1]}
}

func (s *sample) test(answer runner.Source) runner.Test {
	return s.like.Like(runner.Bytes(s.input), answer)
}

// modes returns the arguments that follow the seed in the test plan, for those
// tests whose input has at most some bytes.
func (a *audit) modes(largest int64) (modes [][]string) {
	planned := false
	for _, test := range a.set.Tests {
		args := test.Origin.GeneratorArgs
		if test.Origin.Input != "" || test.Origin.Generator.Exists() || len(args) == 0 {
			continue
		}
		if planned = true; test.Input.Size <= largest && !slices.ContainsFunc(modes, func(mode []string) bool { return slices.Equal(mode, args[1:]) }) {
			modes = append(modes, args[1:])
		}
	}
	if !planned && a.p.Generator.Exists() {
		return [][]string{nil}
	}
	return modes
}

// fromFormat returns nil if it finds no valid input.
func (a *audit) fromFormat(ctx context.Context, seed uint64, size inputspec.Size) *sample {
	input, err := a.p.Format.Generate(seed, size)
	if err != nil || !a.passesValidators(ctx, input) {
		return nil
	}
	return a.freshSample(input, "an input from the format")
}

// fromGenerator returns nil if it gets no valid input. A generator need only
// work for the seeds of its tests.
func (a *audit) fromGenerator(ctx context.Context, seed uint64, mode []string) *sample {
	var input bytes.Buffer
	spec := &problem.Test{GeneratorArgs: append([]string{fmt.Sprint(seed)}, mode...)}
	err := a.set.Generate(ctx, spec, func() (io.Writer, error) {
		input.Reset()
		return &input, nil
	})
	if err != nil || len(bytes.TrimSpace(input.Bytes())) == 0 || !a.isValid(ctx, input.Bytes()) {
		return nil
	}
	return a.freshSample(input.Bytes(), "the input of '"+a.command(a.p.Generator.Path, spec.GeneratorArgs)+"'")
}

func (a *audit) isValid(ctx context.Context, input []byte) bool {
	return (a.p.Format == nil || a.p.Format.Validate(bytes.NewReader(input)) == nil) && a.passesValidators(ctx, input)
}

// passesValidators is false if one of them cannot say.
func (a *audit) passesValidators(ctx context.Context, input []byte) bool {
	// A group of Cairn's own only narrows what is valid, but a validator from
	// elsewhere may need some group's arguments.
	var bounds problem.Bounds
	if all := testset.BoundsOf(&a.p.Tests[len(a.p.Tests)-1]); a.p.Policy.ValidatesByGroup {
		bounds = all[len(all)-1]
	}
	return !slices.ContainsFunc(a.p.Validators, func(v problem.Validator) bool {
		return a.set.Validate(ctx, v, bounds, runner.Bytes(input)) != nil
	})
}

// shrink offers ever smaller valid inputs, going on from each for which fails is
// true. Without a format it offers none.
func (a *audit) shrink(ctx context.Context, s *sample, fails func(*sample) bool) {
	if a.p.Format != nil {
		a.p.Format.Shrink(ctx, s.input, func(candidate []byte) bool {
			return a.passesValidators(ctx, candidate) && fails(&sample{input: candidate, like: s.like})
		})
	}
}

// freshKey covers what decides the fresh inputs, besides the tests.
func (a *audit) freshKey(ctx context.Context) string {
	key := a.keyOf(ctx, a.p.Generator)
	if a.p.Format != nil {
		key += a.p.Format.String()
	}
	for _, v := range a.p.Validators {
		key += a.keyOf(ctx, v.Code) + string(v.Convention)
	}
	return key
}
