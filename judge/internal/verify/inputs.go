package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"cairn/judge/internal/inputspec"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/testset"
)

// A validator is one of the problem's that can run here.
type validator struct {
	problem.Validator
	key string
}

func (v *verification) checkInputs(ctx context.Context) {
	built := make([]validator, len(v.p.Validators))
	failures := make([]error, len(built))
	each(ctx, v.workers(), len(built), func(i int) {
		program, err := v.set.Tool(v.p.Validators[i].Code).Build(ctx)
		failures[i] = err
		if err == nil {
			built[i] = validator{v.p.Validators[i], program.Key.String()}
		}
	})
	var validators []validator
	for i, err := range failures {
		if err != nil {
			v.addError(err, v.p.Validators[i].Path)
		} else {
			validators = append(validators, built[i])
		}
	}

	found := make([]*Finding, len(v.inputs))
	each(ctx, v.workers(), len(found), func(i int) {
		defer v.Bar.Advance(1)
		defer v.Bar.Doing("validating " + v.p.ID + "/" + v.p.Tests[i].Name)()
		if v.inputs[i].Hash != "" {
			found[i] = v.validate(ctx, validators, i)
		}
	})
	var findings []Finding
	v.invalid = map[string]bool{}
	for _, f := range found {
		if f != nil && !slices.Contains(findings, *f) {
			findings = append(findings, *f)
			v.invalid[f.Test] = true
		}
	}
	for i, f := range findings {
		if f.Kind == invalidInput && len(findings) == len(found) && len(found) > 2 {
			findings[i].Hint = "every input is refused, so suspect the rule first: " +
				"the input format, or the validator and its convention"
		}
	}
	v.addFew(findings, "inputs are invalid")
}

// validate returns the first reason why a test's input is not valid.
func (v *verification) validate(ctx context.Context, validators []validator, test int) *Finding {
	spec, input := &v.p.Tests[test], v.inputs[test]
	// What breaks the problem's own input spec is not blamed on a group.
	for _, bounds := range append([]problem.Bounds{{Format: v.p.Format}}, spec.Bounds...) {
		if bounds.Format == nil {
			continue
		}
		reason, err := refusal[*inputspec.Error](ctx, v, []string{"format", bounds.Format.String(), input.Hash}, func() error {
			file, err := input.Open()
			if err != nil {
				return err
			}
			defer file.Close()
			return bounds.Format.Validate(file)
		})
		if err != nil {
			return new(v.findingOf(err, v.sourceOf(test)))
		} else if reason != nil {
			return v.invalidInput(test, &testset.Invalid{Group: bounds.Group, Message: reason.Error()}, reason.Line)
		}
	}
	if len(validators) == 0 {
		return nil
	}
	files, err := testset.KeyOfFiles(spec.Files)
	if err != nil {
		return new(v.findingOf(err, v.sourceOf(test)))
	}
	for _, validator := range validators {
		for _, bounds := range testset.BoundsOf(spec) {
			key := []string{"validator", validator.key, validator.Name, validator.Path, files, input.Hash,
				fmt.Sprintf("%s %q %q", validator.Convention, bounds.Group, bounds.Args)}
			reason, err := refusal[*testset.Invalid](ctx, v, key, func() error {
				return v.set.Validate(ctx, validator.Validator, bounds, input.Open)
			})
			if err != nil {
				return new(v.findingOf(err, validator.Path))
			} else if reason != nil {
				return v.invalidInput(test, reason, 0)
			}
		}
	}
	return nil
}

// refusal remembers whether validate gives an error of type E, and returns it apart from any other.
func refusal[E error](ctx context.Context, v *verification, key []string, validate func() error) (E, error) {
	return remember(ctx, v, key, func() (reason E, err error) {
		if err = validate(); errors.As(err, &reason) {
			err = nil
		}
		return reason, err
	})
}

func (v *verification) invalidInput(test int, reason *testset.Invalid, line int) *Finding {
	spec := &v.p.Tests[test]
	f := &Finding{Level: Error, Kind: invalidInput, File: v.sourceOf(test), Test: spec.Name}
	var name, culprit string
	if spec.Input != "" {
		name, culprit = v.name(spec.Input), "input"
		f.Line = line
	} else {
		name, culprit = spec.Name+", from '"+v.command(f.File, spec.GeneratorArgs)+"',", "generator"
		f.InputFile = v.inputs[test].File
	}
	if reason.By != "" {
		reason.By = v.name(reason.By)
	}
	f.Message = fmt.Sprintf("the input %s is invalid: %v", name, reason)
	f.Hint = "correct the " + culprit + ", or the rule if the input is as the statement says"
	return f
}
