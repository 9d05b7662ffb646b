package verify

import (
	"cmp"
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

func (a *audit) checkInputs(ctx context.Context) {
	built := make([]validator, len(a.p.Validators))
	failures := make([]error, len(built))
	each(ctx, a.workers(), len(built), func(i int) {
		program, err := a.set.Tool(a.p.Validators[i].Code).Build(ctx)
		if failures[i] = err; err == nil {
			built[i] = validator{a.p.Validators[i], program.Key.String()}
		}
	})
	var validators []validator
	for i, err := range failures {
		if err != nil {
			a.add(a.fault(err, a.p.Validators[i].Path))
		} else {
			validators = append(validators, built[i])
		}
	}

	found := make([]*Finding, len(a.inputs))
	each(ctx, a.workers(), len(found), func(i int) {
		defer a.Bar.Advance(1)
		defer a.Bar.Doing("validating " + a.p.ID + "/" + a.p.Tests[i].Name)()
		if a.inputs[i].Hash != "" {
			found[i] = a.validate(ctx, validators, i)
		}
	})
	var findings []Finding
	a.invalid = map[string]bool{}
	for _, f := range found {
		if f != nil && !slices.Contains(findings, *f) {
			findings, a.invalid[f.Test] = append(findings, *f), true
		}
	}
	for i, f := range findings {
		if f.Kind == invalidInput && len(findings) == len(found) && len(found) > 2 {
			findings[i].Hint = "every input is refused, so suspect the rule first: the input format, or the validator and its convention"
		}
	}
	a.addFew(findings, "inputs are invalid")
}

// validate returns the first reason why a test's input is not valid.
func (a *audit) validate(ctx context.Context, validators []validator, test int) *Finding {
	spec, input := &a.p.Tests[test], a.inputs[test]
	invalid := func(reason *testset.Invalid, line int) *Finding {
		f := &Finding{Level: Error, Kind: invalidInput, File: a.sourceOf(test), Test: spec.Name, Line: line, Hint: "correct the input, or the rule if the input is as the statement says"}
		if spec.Input == "" {
			f.Line, f.InputFile, f.Hint = 0, input.File, "correct the generator, or the rule if the input is as the statement says"
		}
		if reason.By != "" {
			reason.By = a.name(reason.By)
		}
		f.Message = fmt.Sprintf("the input %s is invalid: %v", a.testName(test), reason)
		return f
	}
	// What breaks the problem's own format is not blamed on a group.
	for _, bounds := range append([]problem.Bounds{{Format: a.p.Format}}, spec.Bounds...) {
		if bounds.Format == nil {
			continue
		}
		reason, err := remember(a, []string{"format", bounds.Format.String(), input.Hash}, func() (reason *inputspec.Error, err error) {
			file, err := input.Open()
			if err != nil {
				return nil, err
			}
			defer file.Close()
			if err = bounds.Format.Validate(file); errors.As(err, &reason) {
				err = nil
			}
			return reason, err
		})
		if err != nil {
			return new(a.fault(err, a.sourceOf(test)))
		} else if reason != nil {
			return invalid(&testset.Invalid{Group: bounds.Group, Message: reason.Error()}, reason.Line)
		}
	}
	if len(validators) == 0 {
		return nil
	}
	files, err := testset.KeyOfFiles(spec.Files)
	if err != nil {
		return new(a.fault(err, a.sourceOf(test)))
	}
	for _, v := range validators {
		for _, bounds := range testset.BoundsOf(spec) {
			reason, err := remember(a, []string{"validator", v.key, v.Name, v.Path, fmt.Sprintf("%s %q %q", v.Convention, bounds.Group, bounds.Args), files, input.Hash}, func() (reason *testset.Invalid, err error) {
				if err = a.set.Validate(ctx, v.Validator, bounds, input.Open); errors.As(err, &reason) {
					err = nil
				}
				return reason, cmp.Or(err, ctx.Err())
			})
			if err != nil {
				return new(a.fault(err, v.Path))
			} else if reason != nil {
				return invalid(reason, 0)
			}
		}
	}
	return nil
}
