package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"cairn/judge/internal/inorder"
	"cairn/judge/internal/inputspec"
)

// checkBounds looks for bounds that no test reaches: those of the input spec, and
// those that each group adds to it.
func (v *verification) checkBounds(ctx context.Context) {
	defer v.Bar.Doing("measuring the tests of " + v.p.ID)()
	type scope struct {
		spec  *inputspec.Spec
		group string
		tests []int
	}
	scopes := []*scope{{spec: v.p.Format, tests: inorder.Indexes(len(v.p.Tests))}}
	for i, test := range v.p.Tests {
		for _, bounds := range test.Bounds {
			at := slices.IndexFunc(scopes, func(s *scope) bool { return s.spec == bounds.Format })
			if at > 0 {
				scopes[at].tests = append(scopes[at].tests, i)
			} else if at < 0 && bounds.Format != nil {
				scopes = append(scopes, &scope{bounds.Format, bounds.Group, []int{i}})
			}
		}
	}
	for _, s := range scopes {
		// An input that is not valid may be the one that was meant to reach a bound.
		unusable := func(i int) bool { return v.inputs[i].Hash == "" || v.invalid[v.p.Tests[i].Name] }
		if slices.ContainsFunc(s.tests, unusable) {
			continue
		}
		parts := []string{"bounds", v.p.Format.String(), s.spec.String()}
		for _, i := range s.tests {
			parts = append(parts, v.inputs[i].Hash)
		}
		bounds, err := remember(ctx, v, parts, func() ([]inputspec.Bound, error) {
			return v.unreached(ctx, s.spec, s.tests)
		})
		settings := v.p.Places.Settings().File
		v.addError(err, settings)
		for _, bound := range bounds {
			f := Finding{Level: Warning, Kind: boundUnreached, File: settings,
				Line:    v.p.Places.InputSpec(bound.Line).Line,
				Message: "a bound is not reached: " + bound.Message,
				Hint:    "add a test that reaches it, or change the bound here and in the statement"}
			if s.group != "" {
				f.Message = fmt.Sprintf("a bound of the group %s is not reached: %s", s.group, bound.Message)
				f.Line = v.p.Places.Group(s.group).Line
			}
			v.add(f)
		}
	}
}

func (v *verification) unreached(ctx context.Context, spec *inputspec.Spec, tests []int) ([]inputspec.Bound, error) {
	coverage := spec.NewCoverage()
	for _, i := range tests {
		file, err := v.inputs[i].Open()
		if err != nil {
			return nil, err
		}
		err = coverage.Add(file)
		file.Close()
		if err != nil || ctx.Err() != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
	}
	bounds := coverage.Unreached()
	if spec == v.p.Format || len(bounds) == 0 {
		return bounds, nil
	}
	// With no inputs, every bound of the whole spec is listed.
	inherited := v.p.Format.NewCoverage().Unreached()
	return slices.DeleteFunc(bounds, func(b inputspec.Bound) bool {
		which, _, _ := strings.Cut(b.Message, ";")
		return strings.Contains(which, " any of ") || slices.ContainsFunc(inherited, func(other inputspec.Bound) bool {
			return other.Line == b.Line && strings.HasPrefix(other.Message, which+";")
		})
	}), nil
}
