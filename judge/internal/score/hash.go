package score

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"

	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/runner"
)

// Hash covers the way from a task's results to its score. The tests have
// hashes of their own, so where there are no groups, it leaves out which they are.
// It is stored in reports, and has the names of the fields of [problem.Group].
func Hash(task *problem.Task, tests []problem.TestRules, root *problem.Group,
	hashOf func(lang.Code) (string, error)) (string, error) {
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
			case root != task.Groups:
				outOf[tests[member.Test].OutOf] = true
				continue
			default:
				fmt.Fprintf(hash, "test %q %g\n", tests[member.Test].Name, tests[member.Test].OutOf)
			}
			member.Group, member.Test = nil, 0
			writeFields(hash, member)
		}
	}
	// Adding a checker is another kind of change, though it gives the tests its usual scale.
	delete(outOf, 0)
	if judge := evaluate.KindOf(task).Decider; judge == nil || judge.Convention != runner.ICPC {
		delete(outOf, 1)
	}
	fmt.Fprintln(hash, task.PassFail, slices.Sorted(maps.Keys(outOf)))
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

// OutlineHash is what reports of version 0.1.0 have in place of [Hash].
func OutlineHash(root *problem.Group) string {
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
