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

func (a *audit) checkDuplicates(context.Context) {
	groups := make([][]*problem.Group, len(a.p.Tests)) // of which each is a member
	for group := range a.p.Groups.All {
		for _, member := range group.Members {
			if member.Group == nil {
				groups[member.Test] = append(groups[member.Test], group)
			}
		}
	}
	// A copy that brings a test into another group is meant.
	together := func(i, j int) bool {
		return a.p.Groups == nil || slices.ContainsFunc(groups[i], func(g *problem.Group) bool { return slices.Contains(groups[j], g) })
	}
	var sets [][]int
	byQuestion := map[string][]int{} // indexes into sets
	for i, input := range a.inputs {
		spec := &a.p.Tests[i]
		// Other formats repeat samples and link tests as a matter of course, and
		// their interactors may play at random.
		if input.Hash == "" || a.p.Policy.SparesAdvice && (spec.Sample || isLink(spec.Input) || a.kind.Dialogue) {
			continue
		}
		question := questionOf(spec, input)
		if at := slices.IndexFunc(byQuestion[question], func(set int) bool { return together(sets[set][0], i) }); at >= 0 {
			sets[byQuestion[question][at]] = append(sets[byQuestion[question][at]], i)
		} else {
			byQuestion[question], sets = append(byQuestion[question], len(sets)), append(sets, []int{i})
		}
	}
	var findings []Finding
	for _, same := range sets {
		if len(same) == 1 {
			continue
		}
		f := Finding{Level: Warning, Kind: duplicateTests, File: a.sourceOf(same[1]), Test: a.p.Tests[same[1]].Name,
			Message: a.listTests(same, "and") + " are duplicates: they have the same input", Hint: "keep one, or make them differ"}
		if a.p.Tests[same[0]].Input == "" && a.p.Tests[same[1]].Input == "" {
			f.Hint += "; check that the generator uses its seed and arguments"
		}
		findings = append(findings, f)
	}
	if rest := len(findings) - 1; a.p.Policy.SparesAdvice && rest > 0 {
		findings = findings[:1]
		findings[0].Message += fmt.Sprintf("\nthere %s", map[bool]string{true: "is 1 more set of duplicates", false: fmt.Sprint("are ", rest, " more sets of duplicates")}[rest == 1])
	}
	a.addFew(findings, "sets of tests are duplicates")
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&os.ModeSymlink != 0
}
