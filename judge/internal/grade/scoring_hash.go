package grade

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"

	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/runner"
)

// scoringHash covers the way from a problem's results to its score. The tests have
// hashes of their own, so where there are no groups, it leaves out which they are.
func scoringHash(p *problem.Problem, root *problem.Group, hashOf func(lang.Code) (string, error)) (string, error) {
	hash := sha256.New()
	places, outOf := map[*problem.Group]int{}, map[float64]bool{}
	for g := range root.All {
		places[g] = len(places)
	}
	for g := range root.All {
		rules := *g
		rules.Members, rules.Needs, rules.Grader = nil, nil, lang.Code{}
		writeFields(hash, rules)
		for _, needed := range g.Needs {
			fmt.Fprintln(hash, "needs", places[needed])
		}
		if g.Grader.Exists() {
			source, err := hashOf(g.Grader)
			if err != nil {
				return "", err
			}
			fmt.Fprintf(hash, "grader %s %q\n", source, g.Grader.Constants)
		}
		for _, member := range g.Members {
			switch {
			case member.Group != nil:
				fmt.Fprintln(hash, "group", places[member.Group])
			case root != p.Groups:
				outOf[p.Tests[member.Test].OutOf] = true
				continue
			default:
				fmt.Fprintf(hash, "test %q %g\n", p.Tests[member.Test].Name, p.Tests[member.Test].OutOf)
			}
			member.Group, member.Test = nil, 0
			writeFields(hash, member)
		}
	}
	// Adding a checker is another kind of change, though it gives the tests its usual scale.
	delete(outOf, 0)
	if judge := cmp.Or(p.Checker, p.Interactor); judge == nil || judge.Convention != runner.ICPC {
		delete(outOf, 1)
	}
	fmt.Fprintln(hash, p.PassFail, slices.Sorted(maps.Keys(outOf)))
	return fmt.Sprintf("%x", hash.Sum(nil)), nil
}

// writeFields writes those of a struct that are set, so that a field which is added
// later counts, and changes no hash of a problem that does not use it.
func writeFields(w io.Writer, value any) {
	for field, content := range reflect.ValueOf(value).Fields() {
		if !content.IsZero() {
			fmt.Fprintf(w, "%s=%#v ", field.Name, content)
		}
	}
	fmt.Fprintln(w)
}

// outlineHash is what reports of version 0.1.0 have in place of scoringHash.
func outlineHash(root *problem.Group) string {
	hash := sha256.New()
	for g := range root.All {
		fmt.Fprintf(hash, "%q %g %d %t %t %t %t %t %t %q", g.Name, g.Points, g.Combine, g.StopAtFailure, g.Ignored,
			g.WorstVerdict, g.AcceptAny, g.AcceptAlways, g.NothingIfRejected, g.GraderArgs)
		for _, needed := range g.Needs {
			fmt.Fprintf(hash, " %q", needed.Name)
		}
		fmt.Fprintln(hash)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}
