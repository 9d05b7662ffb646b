package stress

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"cairn/judge/internal/config"
	"cairn/judge/internal/display"
	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/inputspec"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/samefile"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

// Options are what a user asks of the stress command. They lie over what the problem has.
type Options struct {
	Problem *problem.Problem
	// These are as the user wrote them. Input is an input spec, or a file that holds one.
	Solution, Reference, Generator, Input string
	Encoding                              text.Encoding
	Names                                 display.Names

	Limits config.Limits

	// These are as in [Plan]. With neither Runs nor For, a default time applies.
	MaxSize        int
	Seed           uint64
	Runs           int
	For, ShrinkFor time.Duration
	Save           bool
}

// A Finder finds the files that a user names.
type Finder struct {
	// File returns the path of any file, and Source that of a program in a known language.
	File, Source func(name string) (path string, err error)
	// ProgramIn returns the one solution to a problem that a folder holds.
	ProgramIn func(folder lang.Code, p *problem.Problem) (lang.Code, error)
	// Own returns how to build a program that the user named.
	Own func(path string, isSolution bool) (lang.Own, error)
}

// defaultTime is how long a search lasts if nothing else ends it.
const defaultTime = 10 * time.Second

// Plan lays the options over the problem.
func (o Options) Plan(find Finder) (plan Plan, err error) {
	if evaluate.KindOf(&o.Problem.Task).TakesOutputs {
		return plan, fault.Of(o.Problem.Dir, "is output-only, so there is no program to try on new inputs").
			WithFix("use 'judge run' on the outputs")
	}
	plan = forProblem(o.Problem)
	plan.Limits = o.Limits
	o.Encoding = cmp.Or(o.Encoding, o.Problem.Encoding)
	plan.MaxSize, plan.Seed, plan.Runs = o.MaxSize, o.Seed, o.Runs
	plan.For, plan.ShrinkFor = o.For, o.ShrinkFor
	if o.Runs == 0 && o.For == 0 {
		plan.For, plan.Overtime = defaultTime, 2*defaultTime
	}
	plan.Save = o.Save
	plan.Names = o.Names
	if o.Generator != "" || o.Input != "" {
		plan.Generators, plan.Spec = nil, nil
	}
	if err := o.findPrograms(&plan, find); err != nil || o.Input == "" {
		return plan, err
	}
	spec, err := o.readSpec(find)
	if err != nil {
		return plan, err
	}
	plan.Rules = slices.Insert(plan.Rules, 0, spec)
	// Beside a generator, a spec only validates and shrinks.
	if o.Generator == "" {
		plan.Spec = spec
	}
	return plan, nil
}

func (o Options) findPrograms(plan *Plan, find Finder) (err error) {
	var generator problem.Generator
	name := func(code *lang.Code, name string) (err error) {
		*code = lang.Code{Encoding: o.Encoding, NoScripts: code != &generator.Code}
		if code.Path, err = find.Source(name); err == nil {
			code.Own, err = find.Own(code.Path, code == &plan.Solution)
		}
		return err
	}
	if err := name(&plan.Solution, o.Solution); err != nil {
		return err
	}
	if o.Reference != "" {
		if err := name(&plan.Reference, o.Reference); err != nil {
			return err
		}
	}
	if o.Generator != "" {
		if err := name(&generator.Code, o.Generator); err != nil {
			return err
		}
		for _, own := range o.Problem.SeededGenerators() {
			if samefile.Enclosing(generator.Path, []string{own.Path}) != "" {
				generator = own
			}
		}
		plan.Generators = []problem.Generator{generator}
	}
	if o.Problem.Loose == nil && userfile.IsFolder(plan.Solution.Path) {
		plan.Solution, err = find.ProgramIn(plan.Solution, o.Problem)
	}
	return err
}

// readSpec parses Input, or the file that it names.
func (o Options) readSpec(find Finder) (*inputspec.Spec, error) {
	path, err := find.File(o.Input)
	if err != nil && !strings.ContainsAny(o.Input, ": ") {
		return nil, fmt.Errorf("--input %s is neither a file nor a format, such as 'n: 1..100; a[n]: 1..1e9'", o.Input)
	} else if err != nil {
		return parseSpec(o.Input, "--input")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if data, err = o.Encoding.Decode(data); err != nil {
		return nil, fault.Of(path, "%w", err)
	}
	return parseSpec(string(data), path)
}

// parseSpec points under the mistake, if its line is short enough to show.
func parseSpec(source, name string) (*inputspec.Spec, error) {
	const longestShown = 200
	spec, err := inputspec.Parse(source)
	var mistake *inputspec.Error
	if !errors.As(err, &mistake) {
		return spec, err
	}
	pointer := ""
	if lines := strings.Split(source, "\n"); mistake.Line <= len(lines) && len(lines[mistake.Line-1]) < longestShown {
		line := strings.ReplaceAll(lines[mistake.Line-1], "\t", " ")
		pointer = fmt.Sprintf("\n  %s\n  %*s", line, mistake.Column, "^")
	}
	return nil, fault.In(name, "%v%s", mistake, pointer)
}
