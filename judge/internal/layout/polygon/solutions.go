package polygon

import (
	"cairn/judge/internal/problem"
	"cairn/runner"
)

// A tag allows some failures, and no others.
type tag struct {
	label    string
	failures []runner.Verdict
	optional bool // none of them need occur
}

var anyFailure = []runner.Verdict{runner.WA, runner.TLE, runner.MLE, runner.OLE, runner.RE}

const doNotRun = "do-not-run"

var tags = map[string]tag{
	"main":                  {label: "AC"},
	"accepted":              {label: "AC"},
	"rejected":              {label: "rejected", failures: anyFailure},
	"failed":                {label: "rejected", failures: anyFailure},
	"wrong-answer":          {label: "WA", failures: []runner.Verdict{runner.WA}},
	"presentation-error":    {label: "WA", failures: []runner.Verdict{runner.WA}},
	"runtime-error":         {label: "RE", failures: []runner.Verdict{runner.RE}},
	"memory-limit-exceeded": {label: "MLE", failures: []runner.Verdict{runner.MLE}},
	"time-limit-exceeded":   {label: "TLE", failures: []runner.Verdict{runner.TLE}},

	"time-limit-exceeded-or-accepted": {label: "TLE or AC", failures: []runner.Verdict{runner.TLE}, optional: true},
	"time-limit-exceeded-or-memory-limit-exceeded": {
		label: "TLE or MLE", failures: []runner.Verdict{runner.TLE, runner.MLE},
	},

	doNotRun: {failures: anyFailure, optional: true},
}

// on returns what the tag promises about some tests; nil is all of them.
func (t tag) on(tests []int) problem.Expectation {
	e := problem.Expectation{Tests: tests}
	if len(t.failures) < len(anyFailure) {
		e.Permitted = append([]runner.Verdict{runner.AC}, t.failures...)
	}
	if !t.optional {
		e.Required = t.failures
	}
	return e
}

func (l *loader) addSolutions() error {
	for _, written := range l.xml.Assets.Solutions {
		if written.Tag == doNotRun {
			continue
		}
		code, lacks, err := l.code(written.Source)
		if err != nil {
			return err
		} else if lacks != "" {
			l.Warnf("%s lacks %s, so a solution is not run", l.Dir, lacks)
			continue
		}
		if written.Tag == "main" && !l.Reference.Exists() {
			l.Reference = code
		}
		expect, known := l.expectations(written)
		if !known {
			l.Unlabelled = append(l.Unlabelled, code.Path)
			continue
		}
		label := tags[written.Tag].label
		l.Solutions = append(l.Solutions, problem.Solution{
			Code: code, Label: label, Expect: expect, SetsPace: label == "AC" && len(expect) == 1,
		})
	}
	return nil
}

// expectations returns what a solution's tags promise, if they are all known. An
// extra tag takes the main one's place on its own tests.
func (l *loader) expectations(s solution) (expect []problem.Expectation, known bool) {
	main, known := tags[s.Tag]
	tagged := map[string]bool{}
	for _, extra := range s.Extra {
		t, ok := tags[extra.Tag]
		switch tests := l.tests[extra.Group]; {
		case extra.Testset != "" && extra.Testset != l.testset.Name:
		case !ok:
			return nil, false
		case extra.Group == "":
			main = t
		case len(tests) > 0:
			expect = append(expect, t.on(tests))
			tagged[extra.Group] = true
		}
	}
	whole := main.on(nil)
	if len(expect) > 0 {
		var rest []int
		for i, t := range l.testset.Tests {
			if !tagged[t.Group] {
				rest = append(rest, i)
			}
		}
		// The failure that the main tag promises may be in any group.
		if len(rest) > 0 {
			expect = append(expect, problem.Expectation{Tests: rest, Permitted: whole.Permitted})
		}
		whole.Permitted = nil
	}
	return append([]problem.Expectation{whole}, expect...), known
}
