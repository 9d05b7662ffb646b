package cms

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/inorder"
)

// addScores takes the score type from task.yaml, or else from gen/GEN.
func (l *loader) addScores() error {
	s := l.settings
	var each float64
	switch {
	case s.scoreType == "" && s.parameters.IsZero():
		return l.addPlannedSubtasks()
	case s.scoreType == "" || s.parameters.IsZero() || s.count == nil:
		return l.Errorf("CMS reads score_type and score_type_parameters only together, and with n_input: " +
			"state all three, or neither of the two")
	case s.scoreType == "Sum" && decode(&s.parameters, &each):
		return l.ShareTotal(each * float64(len(l.Tests)))
	case s.scoreType == "Sum":
		return l.Errorf("score_type_parameters is not a number: for Sum, state the points of one test")
	// With only 0 and 1 to multiply, the product is the least.
	case s.scoreType == "GroupMin", s.scoreType == "GroupMul" && l.Checker == nil:
		return l.addStatedSubtasks()
	}
	return l.Errorf("the score type %q is not supported: only Sum, GroupMin and, with no checker, GroupMul are",
		s.scoreType)
}

func (l *loader) roundScore() error { return l.RoundScore(l.settings.decimals) }

func (l *loader) addPlannedSubtasks() error {
	if len(l.plan.points) == 0 {
		return l.ShareTotal(l.settings.total)
	}
	members := make([][]int, len(l.plan.points))
	for i, test := range l.plan.tests {
		members[test.subtask-1] = append(members[test.subtask-1], i)
	}
	for i, points := range l.plan.points {
		if _, err := l.AddSubtask(strconv.Itoa(i), members[i], points); err != nil {
			return err
		}
	}
	if l.Groups.Points != 100 {
		return fault.In(l.Path("gen/GEN"), "the subtasks have %g points, where CMS wants 100: correct them",
			l.Groups.Points)
	}
	return nil
}

func (l *loader) addStatedSubtasks() error {
	subtasks := itemsOf(&l.settings.parameters)
	if len(subtasks) == 0 {
		return l.Errorf("score_type_parameters lists no subtasks: write it like [[40, 5], [60, 10]]")
	}
	counted := 0 // the tests that earlier subtasks have taken by number
	for i, subtask := range subtasks {
		parts := itemsOf(subtask)
		if values, err := valuesOf(l.File, subtask); err == nil {
			parts = []*yaml.Node{values["max_score"], values["testcases"]}
		}
		var points float64
		var tests []int
		if len(parts) >= 2 && !slices.Contains(parts, nil) && decode(parts[0], &points) {
			tests = l.choose(parts[1], counted)
		}
		if tests == nil {
			return fault.At(fault.Place{File: l.File, Line: subtask.Line}, "the subtask %d needs a score and then "+
				"a count, a pattern or a list of tests from 000 to %s: correct it", i, codename(len(l.Tests)-1))
		}
		counted += len(tests)
		if _, err := l.AddSubtask(strconv.Itoa(i), tests, points); err != nil {
			return err
		}
	}
	if judged := len(l.Groups.Tests()); judged < len(l.Tests) {
		l.Warnf("%s: only %d of the %d tests are in a subtask", l.File, judged, len(l.Tests))
	}
	return nil
}

// choose returns the tests that a subtask's parameter means, or nil if it is wrong.
func (l *loader) choose(parameter *yaml.Node, counted int) (tests []int) {
	// CMS counts them in the order of their names, where 1000 comes before 101.
	order := inorder.Indexes(len(l.Tests))
	slices.SortFunc(order, func(a, b int) int { return strings.Compare(l.Tests[a].Name, l.Tests[b].Name) })
	var count int
	switch parameter.ShortTag() {
	case "!!int":
		if parameter.Decode(&count) == nil && count >= 0 && count <= len(order)-counted {
			return order[counted : counted+count]
		}
	case "!!str":
		const longest = 4 * MostTests // room to name every test
		pattern, err := regexp.Compile(`^(?:` + parameter.Value + `)`)
		for _, test := range order {
			if err == nil && len(parameter.Value) <= longest && pattern.MatchString(l.Tests[test].Name) {
				tests = append(tests, test)
			}
		}
	case "!!seq":
		for _, name := range itemsOf(parameter) {
			test, _ := strconv.Atoi(name.Value)
			if test < 0 || test >= len(l.Tests) || codename(test) != name.Value {
				return nil
			}
			tests = append(tests, test)
		}
	}
	return tests
}
