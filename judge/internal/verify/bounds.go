package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"cairn/judge/internal/inputspec"
)

// checkBounds looks for bounds that no test reaches: those of the format, and
// those that each group adds to it.
func (a *audit) checkBounds(ctx context.Context) {
	if a.p.Format == nil {
		return
	}
	defer a.Bar.Doing("measuring the tests of " + a.p.ID)()
	type scope struct {
		format *inputspec.Spec
		group  string
		tests  []int
	}
	scopes := []*scope{{format: a.p.Format, tests: upTo(len(a.p.Tests))}}
	for i, test := range a.p.Tests {
		for _, bounds := range test.Bounds {
			at := slices.IndexFunc(scopes, func(s *scope) bool { return s.format == bounds.Format })
			if at > 0 {
				scopes[at].tests = append(scopes[at].tests, i)
			} else if at < 0 && bounds.Format != nil {
				scopes = append(scopes, &scope{bounds.Format, bounds.Group, []int{i}})
			}
		}
	}
	for _, s := range scopes {
		// An input that is not valid may be the one that was meant to reach a bound.
		if slices.ContainsFunc(s.tests, func(i int) bool { return a.inputs[i].Hash == "" || a.invalid[a.p.Tests[i].Name] }) {
			continue
		}
		parts := []string{"bounds", a.p.Format.String(), s.format.String()}
		for _, i := range s.tests {
			parts = append(parts, a.inputs[i].Hash)
		}
		bounds, err := remember(a, parts, func() ([]inputspec.Bound, error) { return a.unreached(ctx, s.format, s.tests) })
		if err != nil {
			a.add(a.fault(err, a.p.Places.Settings().File))
		}
		for _, bound := range bounds {
			f := Finding{Level: Warning, Kind: boundUnreached, File: a.p.Places.Settings().File, Line: a.p.Places.InputSpec(bound.Line).Line,
				Message: "a bound is not reached: " + bound.Message, Hint: "add a test that reaches it, or change the bound here and in the statement"}
			if s.group != "" {
				f.Message = fmt.Sprintf("a bound of the group %s is not reached: %s", s.group, bound.Message)
				f.Line = a.p.Places.Group(s.group).Line
			}
			a.add(f)
		}
	}
}

func (a *audit) unreached(ctx context.Context, f *inputspec.Spec, tests []int) ([]inputspec.Bound, error) {
	coverage := f.NewCoverage()
	for _, i := range tests {
		file, err := a.inputs[i].Open()
		if err != nil {
			return nil, err
		}
		err = coverage.Add(file)
		if file.Close(); err != nil || ctx.Err() != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
	}
	bounds := coverage.Unreached()
	if f == a.p.Format || len(bounds) == 0 {
		return bounds, nil
	}
	// With no inputs, every bound of the whole format is listed.
	inherited := a.p.Format.NewCoverage().Unreached()
	return slices.DeleteFunc(bounds, func(b inputspec.Bound) bool {
		which, _, _ := strings.Cut(b.Message, ";")
		return strings.Contains(which, " any of ") || slices.ContainsFunc(inherited, func(other inputspec.Bound) bool {
			return other.Line == b.Line && strings.HasPrefix(other.Message, which+";")
		})
	}), nil
}
