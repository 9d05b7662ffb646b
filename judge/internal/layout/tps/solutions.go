package tps

import (
	"maps"
	"slices"

	"cairn/judge/internal/lang"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/userfile"
	"cairn/runner"
)

// A verdict promises one of some failures, or with none that every test passes.
type verdict struct {
	label    string
	failures []runner.Verdict
}

const model, partial = "model_solution", "partially_correct"

// To TPS, a program that runs out of memory has a runtime error.
var verdicts = map[string]verdict{
	model:           {label: "AC"},
	"correct":       {label: "AC"},
	"incorrect":     {"WA", []runner.Verdict{runner.WA}},
	partial:         {"partial", []runner.Verdict{runner.WA}},
	"time_limit":    {"TLE", []runner.Verdict{runner.TLE}},
	"memory_limit":  {"MLE", []runner.Verdict{runner.MLE, runner.RE}},
	"runtime_error": {"RE", []runner.Verdict{runner.RE, runner.MLE}},
	"failed":        {"rejected", []runner.Verdict{runner.WA, runner.TLE, runner.MLE, runner.OLE, runner.RE}},

	"time_limit_and_runtime_error": {"TLE or RE", []runner.Verdict{runner.TLE, runner.RE, runner.MLE}},
}

// A label is a solution's verdict, and those that it has on some subtasks instead.
type label struct {
	Verdict string
	Except  map[string]string
}

func (l *loader) addSolutions() error {
	labels := map[string]label{}
	folder := "solution/"
	if l.exported {
		// An export keeps no exceptions, without which only the model's label holds.
		folder = "solutions/" + model + "/"
		names, _ := listing.Names(l.Path(folder))
		for _, name := range names {
			labels[name] = label{Verdict: model}
		}
	} else if path := l.Path("solutions.json"); userfile.Exists(path) {
		if err := l.readJSON(path, &labels); err != nil {
			return err
		}
	}
	const most = 1000
	if len(labels) > most {
		return l.Errorf("there are more than %d solutions: remove some", most)
	}
	for _, name := range slices.Sorted(maps.Keys(labels)) {
		path, err := listing.Inside(l.Path(folder), name)
		if err != nil || !userfile.Exists(path) {
			l.Warnf("%s lacks %s%s, so a solution is not run", l.Dir, folder, name)
			continue
		}
		if labels[name].Verdict == model && !l.Reference.Exists() {
			l.Reference = lang.Code{Path: path}
		}
		if solution, known := l.labelled(path, labels[name]); known {
			l.Solutions = append(l.Solutions, solution)
		} else {
			l.Unlabelled = append(l.Unlabelled, path)
		}
	}
	return nil
}

// labelled takes the main verdict for that of the other subtasks together. Few authors
// list every subtask that a wrong solution passes.
func (l *loader) labelled(path string, written label) (s problem.Solution, known bool) {
	main, known := verdicts[written.Verdict]
	s = problem.Solution{Code: lang.Code{Path: path}, Label: main.label}
	if l.OutputOnly && written.Verdict == model { // the best outputs are seldom known
		return problem.Solution{Code: s.Code, Label: "any"}, true
	}
	rest := new(problem.Group)
	for name, group := range l.groups {
		if _, excepted := written.Except[name]; !excepted && group != nil {
			rest.Members = append(rest.Members, problem.Member{Group: group})
		}
	}
	if len(written.Except) == 0 {
		s.Expect = append(s.Expect, expectation(written.Verdict, nil, l.Groups))
	} else if tests := rest.Tests(); tests != nil {
		s.Expect = append(s.Expect, expectation(written.Verdict, slices.Sorted(slices.Values(tests)), l.Groups))
	}
	for _, name := range slices.Sorted(maps.Keys(written.Except)) {
		own, isVerdict := verdicts[written.Except[name]]
		group, isSubtask := l.groups[name]
		known = known && isVerdict && isSubtask
		if group != nil {
			s.Expect = append(s.Expect, expectation(written.Except[name], l.members[name], group))
		}
		if (main.failures == nil) != (own.failures == nil) {
			s.Label = "partial"
		}
	}
	s.SetsPace = s.Label == "AC"
	return s, known
}

// expectation returns what a verdict promises about some tests of a group; nil is all.
func expectation(name string, tests []int, group *problem.Group) problem.Expectation {
	e := problem.Expectation{Tests: tests, Required: verdicts[name].failures}
	if e.Required == nil {
		e.Permitted = []runner.Verdict{runner.AC}
	}
	if name == partial && group.Points > 0 {
		e.Group, e.Score = group, &problem.Range{High: group.Points, LowOpen: true, HighOpen: true}
	}
	return e
}
