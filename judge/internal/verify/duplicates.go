package verify

import (
	"context"
	"fmt"
	"os"
	"slices"

	"cairn/judge/internal/problem"
	"cairn/judge/internal/testset"
)

// questionOf is the same for tests that give a solution the same things, and
// judge it alike.
func questionOf(spec *problem.Test, input testset.Data) string {
	return fmt.Sprintf("%s %q %q %q", input.Hash, spec.Args, spec.Files, spec.CheckerArgs)
}

func (v *verification) checkDuplicates(context.Context) {
	groups := make([][]*problem.Group, len(v.p.Tests)) // of which each is a member
	for group := range v.p.Groups.All {
		for _, test := range ownTests(group) {
			groups[test] = append(groups[test], group)
		}
	}
	// A copy that brings a test into another group is meant.
	together := func(i, j int) bool {
		hasBoth := func(g *problem.Group) bool { return slices.Contains(groups[j], g) }
		return v.p.Groups == nil || slices.ContainsFunc(groups[i], hasBoth)
	}
	var sets [][]int
	byQuestion := map[string][]int{} // indexes into sets
	for i, input := range v.inputs {
		spec := &v.p.Tests[i]
		if input.Hash == "" || v.standard.copiesAreUsual && (spec.Sample || isLink(spec.Input) || v.kind.Dialogue) {
			continue
		}
		question := questionOf(spec, input)
		alike := byQuestion[question]
		if at := slices.IndexFunc(alike, func(set int) bool { return together(sets[set][0], i) }); at >= 0 {
			sets[alike[at]] = append(sets[alike[at]], i)
		} else {
			byQuestion[question] = append(alike, len(sets))
			sets = append(sets, []int{i})
		}
	}
	var findings []Finding
	for _, same := range sets {
		if len(same) == 1 {
			continue
		}
		f := Finding{Level: Warning, Kind: duplicateTests, File: v.sourceOf(same[1]), Test: v.p.Tests[same[1]].Name,
			Message: listTests(v.report.Tests, same, "and") + " are duplicates: they have the same input",
			Hint:    "keep one, or make them differ"}
		if v.p.Tests[same[0]].Input == "" && v.p.Tests[same[1]].Input == "" {
			f.Hint += "; check that the generator uses its seed and arguments"
		}
		findings = append(findings, f)
	}
	if rest := len(findings) - 1; v.standard.copiesAreUsual && rest > 0 {
		findings = findings[:1]
		if rest == 1 {
			findings[0].Message += "\nthere is 1 more set of duplicates"
		} else {
			findings[0].Message += fmt.Sprintf("\nthere are %d more sets of duplicates", rest)
		}
	}
	v.addFew(findings, "sets of tests are duplicates")
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&os.ModeSymlink != 0
}
