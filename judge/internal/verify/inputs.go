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

	found, spacing := make([]*Finding, len(v.inputs)), make([]*Finding, len(v.inputs))
	each(ctx, v.workers(), len(found), func(i int) {
		defer v.Bar.Advance(1)
		defer v.Bar.Doing("validating " + v.p.ID + "/" + v.p.Tests[i].Name)()
		if v.inputs[i].Hash != "" {
			if spacing[i], found[i] = v.checkFormats(ctx, i); found[i] == nil {
				found[i] = v.validate(ctx, validators, i)
			}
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

	findings = nil
	for i, f := range spacing {
		if f != nil && found[i] == nil {
			findings = append(findings, *f)
		}
	}
	v.addFew(findings, "inputs have such white space")
}

// checkFormats holds a test's input to the problem's format and to its groups'.
func (v *verification) checkFormats(ctx context.Context, test int) (spacing, invalid *Finding) {
	spec, input := &v.p.Tests[test], v.inputs[test]
	// What breaks the problem's own input spec is not blamed on a group.
	for _, bounds := range append([]problem.Bounds{{Format: v.p.Format}}, spec.Bounds...) {
		if bounds.Format == nil {
			continue
		}
		reason, err := refusal[*inputspec.Error](ctx, v, []string{"format", bounds.Format.String(), input.Hash},
			func() error {
				file, err := input.Open()
				if err != nil {
					return err
				}
				defer file.Close()
				return bounds.Format.ValidateExactly(file)
			})
		switch {
		case err != nil:
			return nil, new(v.findingOf(err, v.sourceOf(test)))
		case reason == nil:
		case reason.OnlySpacing:
			f, name, culprit := v.aboutInput(test, reason.Line)
			f.Level, f.Kind = Warning, looseSpacing
			f.Message = fmt.Sprintf("the input %s has %s, on line %d", name, reason.Message, reason.Line)
			f.Hint = "correct the " + culprit + ": one space goes between values, and one line break after each line"
			spacing = f
		default:
			return nil, v.invalidInput(test, &testset.Invalid{Group: bounds.Group, Message: reason.Error()},
				reason.Line)
		}
	}
	return spacing, nil
}

// validate returns the first reason why a validator refuses a test's input.
func (v *verification) validate(ctx context.Context, validators []validator, test int) *Finding {
	spec, input := &v.p.Tests[test], v.inputs[test]
	if len(validators) == 0 {
		return nil
	}
	files, extras, err := v.set.DataFiles(ctx, spec)
	if err != nil {
		return new(v.findingOf(err, v.sourceOf(test)))
	}
	for _, validator := range validators {
		for _, bounds := range testset.BoundsOf(spec) {
			key := []string{"validator", validator.key, validator.Name, validator.Path, extras, input.Hash,
				fmt.Sprintf("%s %q %q", validator.Convention, bounds.Group, bounds.Args)}
			reason, err := refusal[*testset.Invalid](ctx, v, key, func() error {
				return v.set.Validate(ctx, validator.Validator, bounds, input.Open, files)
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

// aboutInput begins a finding, and says what to call the input and what is to blame for it.
func (v *verification) aboutInput(test, line int) (f *Finding, name, culprit string) {
	spec := &v.p.Tests[test]
	f = &Finding{File: v.sourceOf(test), Test: spec.Name}
	if spec.Input != "" {
		name, culprit = v.name(spec.Input), "input"
		f.Line = line
	} else {
		name, culprit = spec.Name+", from '"+v.command(f.File, spec.GeneratorArgs)+"',", "generator"
		f.InputFile = v.inputs[test].File
	}
	return f, name, culprit
}

func (v *verification) invalidInput(test int, reason *testset.Invalid, line int) *Finding {
	f, name, culprit := v.aboutInput(test, line)
	f.Level, f.Kind = Error, invalidInput
	if reason.By != "" {
		reason.By = v.name(reason.By)
	}
	f.Message = fmt.Sprintf("the input %s is invalid: %v", name, reason)
	f.Hint = "correct the " + culprit + ", or the rule if the input is as the statement says"
	return f
}
