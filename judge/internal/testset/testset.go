// Package testset makes a problem's tests real: it copies test files into the
// cache, and runs the generator and the reference for the rest.
//
// Inputs are keyed by what makes them, and answers by the reference and the
// input's content, so an edit redoes only what depends on it. Judging reads the
// copies, and is not disturbed by edits made meanwhile. Any error means that the
// problem is broken, and names the file at fault.
package testset

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/config"
	"cairn/judge/internal/inorder"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/progress"
	"cairn/runner"
)

// A Test is ready to run.
type Test struct {
	Name          string
	Input, Answer Data
}

// ForRunner returns the test as the runner takes it.
func (t Test) ForRunner() runner.Test {
	return runner.Test{Input: runner.File(t.Input.Path), Answer: runner.File(t.Answer.Path)}
}

// Prepare returns the problem's tests, in order. It advances bar once for each.
func Prepare(ctx context.Context, builder *lang.Builder, p *problem.Problem, bar *progress.Bar) ([]Test, error) {
	if p.Broken != nil {
		return nil, p.Broken
	}
	limits := SetterLimits(builder.Config, p.Limits)
	m := maker{builder: builder,
		generator: &Tool{Builder: builder, Path: p.Generator, Limits: limits, Bar: bar},
		reference: &Tool{Builder: builder, Path: p.Reference, Limits: limits, Bar: bar},
	}
	tests := make([]Test, len(p.Tests))
	err := inorder.Do(ctx, builder.Pool.Slots(), len(tests), func(ctx context.Context, i int) (err error) {
		defer bar.Advance(1)
		defer bar.Doing("making " + p.ID + "/" + p.Tests[i].Name)()
		if tests[i], err = m.test(ctx, p.Tests[i]); err != nil {
			return err
		}
		return checkTest(builder.Config, p, p.Tests[i], tests[i])
	})
	if err != nil {
		return nil, err
	}
	// Otherwise a program that prints nothing would be accepted.
	if !slices.ContainsFunc(tests, func(t Test) bool { return !t.Answer.isBlank() }) {
		if file := p.Tests[0].Answer; file != "" {
			return nil, fmt.Errorf("%s is empty, like every other answer of the problem: fill them in, or remove them and add a reference", file)
		}
		return nil, fmt.Errorf("%s prints nothing for any test: it must write each answer to standard output", p.Reference)
	}
	return tests, nil
}

// SetterLimits returns the limits of a problem's own programs, which are never
// tighter than those that it sets for contestants.
func SetterLimits(c config.Config, contestants config.Limits) config.Limits {
	own := contestants.Over(c.Limits)
	return config.Limits{
		Time:    max(c.Setter.Time, 2*own.Time),
		Memory:  max(c.Setter.Memory, own.Memory),
		Output:  max(c.Setter.Output, own.Output),
		Threads: max(c.Setter.Threads, own.Threads),
	}
}

type maker struct {
	builder              *lang.Builder
	generator, reference *Tool
}

func (m maker) test(ctx context.Context, spec problem.Test) (test Test, err error) {
	test.Name = spec.Name
	if spec.Input != "" {
		test.Input, err = copyIn(ctx, m.builder, spec.Input)
	} else {
		call := fmt.Sprintf("making %s with the arguments %s", spec.Name, strings.Join(spec.GeneratorArgs, " "))
		if test.Input, err = m.output(ctx, m.generator, call, Data{}, spec.GeneratorArgs); err == nil && test.Input.isBlank() {
			err = fmt.Errorf("%s printed nothing when %s: it must write one input to standard output", m.generator.Path, call)
		}
	}
	if err != nil {
		return test, err
	}
	if spec.Answer != "" {
		test.Answer, err = copyIn(ctx, m.builder, spec.Answer)
	} else {
		test.Answer, err = m.output(ctx, m.reference, "answering "+spec.Name, test.Input, nil)
	}
	return test, err
}

// output returns what a tool prints, running it only if the cache lacks that.
func (m maker) output(ctx context.Context, tool *Tool, call string, input Data, args []string) (Data, error) {
	source, err := tool.source(ctx)
	if err != nil {
		return Data{}, err
	}
	t := source.Toolchain
	key := cache.KeyOf(source.Key.String(), input.Hash, fmt.Sprintf("%q %q %q %v", args, t.Run, t.Env, t.Scale(tool.Limits)))
	return store(ctx, m.builder.Cache, "outputs", key, func(file *os.File) error {
		var stdin runner.Source
		if input.Path != "" {
			stdin = runner.File(input.Path)
		}
		return tool.Run(ctx, call, runner.Test{Input: stdin, Output: rewinder(file)}, args...)
	})
}
