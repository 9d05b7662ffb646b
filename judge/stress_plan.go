package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"cairn/judge/internal/config"
	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/inputspec"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/stress"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
	"cairn/runner/compare"
)

// This file turns the flags of stress into a plan.

const defaultSearch = 10 * time.Second

// looseLimits serve a program that is for no problem: those of a generous contest.
var looseLimits = config.Limits{Time: config.Duration(2 * time.Second), Memory: 1 << 30}

// assumesLimits reports whether any of looseLimits applies.
func (o *stressOptions) assumesLimits(settings config.Config) bool {
	stated := o.limits.Over(settings.StatedLimits)
	return o.problem == "" && stated != stated.Over(looseLimits)
}

var comparisons = []string{string(compare.Tokens), string(compare.Lines), string(compare.Exact), string(compare.Floats)}

func (o *stressOptions) check(command *cobra.Command) error {
	given := o.flags.Changed
	switch {
	case o.problem == "" && o.reference == "":
		return usageError(command, "give -p PROBLEM, or --reference FILE with --generator FILE or --input FORMAT")
	case o.problem == "" && o.generator == "" && o.input == "":
		return usageError(command, "inputs must come from somewhere: add --generator FILE, or a format such as --input 'n: 1..100; a[n]: 1..1e9'")
	case o.save && o.problem == "":
		return errors.New("--save adds the input to a problem's tests, so it needs -p PROBLEM")
	case given("runs") && o.runs < 1:
		return fmt.Errorf("--runs %d: give a number from 1 up", o.runs)
	case o.size < 0 || o.size > inputspec.MaxSize:
		return fmt.Errorf("--size %d: give a number from 0 to %d", o.size, inputspec.MaxSize)
	case given("compare") && !slices.Contains(comparisons, o.compare):
		return fmt.Errorf("unknown --compare %q: use tokens, lines, exact or floats", o.compare)
	case !(o.tolerance >= 0) || math.IsInf(o.tolerance, 0):
		return errors.New("--tolerance must be zero or more, like 1e-6")
	case o.tolerance >= 1:
		return fmt.Errorf("--tolerance %g would let 0 pass for every number, as it is relative too: give one like 1e-6", o.tolerance)
	case given("tolerance") && given("compare") && o.compare != string(compare.Floats):
		return fmt.Errorf("--tolerance has no effect on --compare %s: leave one of them out", o.compare)
	}
	return cmp.Or(o.engine.check(command), o.output.check())
}

// plan starts from the problem, if there is one, and lays the flags over it.
func (o *stressOptions) plan(w *workspace, settings config.Config, source string) (plan stress.Plan, err error) {
	if o.problem != "" {
		entry, err := w.problem(o.problem, settings)
		if err := cmp.Or(err, entry.Err); err != nil {
			return plan, err
		}
		p := entry.Problem
		if own := evaluate.KindOf(&p.Task).Decider; own != nil && (o.compare != "" || o.flags.Changed("tolerance")) {
			return plan, fmt.Errorf("--compare and --tolerance have no effect, as %s judges the output: leave them out", own.Path)
		}
		if plan = stress.ForProblem(p); o.generator != "" || o.input != "" {
			plan.Generator, plan.Format = lang.Code{}, nil
		}
	}
	plan.Limits, plan.MaxSize, plan.Seed, plan.Runs = o.limits, o.size, o.seed, o.runs
	encoding := w.encoding
	if plan.Problem == nil {
		plan.Limits, encoding = o.limits.Over(settings.StatedLimits).Over(looseLimits), settings.Encoding
	} else if encoding == "" {
		encoding = plan.Problem.Encoding
	}
	plan.For, plan.ShrinkFor = time.Duration(o.searchFor), time.Duration(o.shrinkFor)
	if plan.Runs == 0 && plan.For == 0 {
		plan.For, plan.Overtime = defaultSearch, 2*defaultSearch
	}
	if o.noShrink {
		plan.ShrinkFor = 0
	}
	for _, file := range []struct {
		given string
		code  *lang.Code
	}{{source, &plan.Solution}, {o.reference, &plan.Reference}, {o.generator, &plan.Generator}} {
		if file.given == "" && file.code != &plan.Solution {
			continue
		}
		path, _, err := w.source(file.given, settings.Languages)
		if err != nil {
			return plan, err
		}
		*file.code = lang.Code{Path: path, Encoding: encoding, NoScripts: file.code != &plan.Generator}
	}
	if plan.Problem != nil && userfile.IsFolder(plan.Solution.Path) {
		if plan.Solution, err = w.onlyProgram(plan.Solution, plan.Problem, settings); err != nil {
			return plan, err
		}
	}
	if o.input != "" {
		stated, err := readFormat(w, o.input, encoding)
		if err != nil {
			return plan, err
		}
		// Beside a generator, a format only validates and shrinks.
		if plan.Validators = slices.Insert(plan.Validators, 0, stated); o.generator == "" {
			plan.Format = stated
		}
	}
	switch {
	case o.flags.Changed("tolerance"):
		plan.Rule = &compare.Rule{Mode: compare.Floats, Absolute: o.tolerance, Relative: o.tolerance}
	case o.compare != "" && (plan.Problem == nil || compare.Mode(o.compare) != plan.Problem.Rule.Mode):
		plan.Rule = &compare.Rule{Mode: compare.Mode(o.compare), Absolute: problem.DefaultTolerance, Relative: problem.DefaultTolerance}
	}
	return plan, nil
}

// onlyProgram returns the program that run would find in a folder, with all that it may use.
func (w *workspace) onlyProgram(folder lang.Code, p *problem.Problem, settings config.Config) (lang.Code, error) {
	batch, err := w.programsIn(w.ctx, folder.Path, p.Entry(), settings)
	if err != nil {
		return folder, err
	}
	program := &batch.Submissions[0]
	if len(program.Rivals) > 0 {
		return folder, fmt.Errorf("%s and %s are two programs: name the one to stress", program.Name, program.Rivals[0].Name)
	}
	for program.Whole != nil {
		program = program.Whole
	}
	folder.Path, folder.Language, folder.Entry = program.Path, program.Language.ID, program.Entry
	return folder, nil
}

// readFormat parses the value of --input, which may name a file.
func readFormat(w *workspace, value string, encoding text.Encoding) (*inputspec.Spec, error) {
	source, place := value, "--input"
	if path, err := w.locate(value); err == nil {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if data, err = encoding.Decode(data); err != nil {
			return nil, fmt.Errorf("%s %w", path, err)
		}
		source, place = string(data), path
	} else if !strings.ContainsAny(value, ": ") {
		return nil, fmt.Errorf("--input %s is neither a file nor a format, such as 'n: 1..100; a[n]: 1..1e9'", value)
	}
	parsed, err := inputspec.Parse(source)
	var fault *inputspec.Error
	if !errors.As(err, &fault) {
		return parsed, err
	}
	message := fmt.Sprintf("%s: %v", place, fault)
	if lines := strings.Split(source, "\n"); fault.Line <= len(lines) && len(lines[fault.Line-1]) < 200 {
		line := strings.ReplaceAll(lines[fault.Line-1], "\t", " ")
		message += fmt.Sprintf("\n  %s\n  %*s", line, fault.Column, "^")
	}
	return nil, errors.New(message)
}
