package verify

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/testset"
	"cairn/runner"
)

// patience is how many TLEs are worth waiting for, once the label needs no more.
const patience = 3

// A row is one solution and what it got.
type row struct {
	problem.Solution
	reference, labelled bool

	result grade.Result
	runs   map[int]grade.TestResult // by index, of the tests that were asked for
	err    error
	missed *miss // nil if it got its label
	floods bool  // its OLE counts as TLE
}

// judgeSolutions fills in the grid.
func (a *audit) judgeSolutions(ctx context.Context) {
	for _, solution := range a.p.Solutions {
		a.rows = append(a.rows, &row{Solution: solution, labelled: true, reference: solution.Path == a.p.Reference.Path})
	}
	if a.p.Reference.Exists() && a.referenceRow() == nil {
		label := problem.Solution{Code: a.p.Reference, Label: "AC", SetsPace: true, Expect: []problem.Expectation{{Permitted: []runner.Verdict{runner.AC}}}}
		a.rows = slices.Insert(a.rows, 0, &row{Solution: label, reference: true})
	}
	each(ctx, a.workers(), len(a.rows), func(i int) {
		r := a.rows[i]
		if r.err = a.judge(ctx, r); r.err == nil {
			r.missed = a.missOf(r)
		}
		if r.labelled {
			a.Bar.Advance(len(a.p.Tests))
		}
	})
	// One broken checker fails every solution.
	faults := map[string][]Finding{}
	for _, r := range a.rows {
		if missing := new(lang.MissingError); errors.As(r.err, &missing) {
			reason := strings.TrimPrefix(missing.Error(), r.Path+": ")
			a.add(a.fault(&testset.Unavailable{Path: r.Path, Reason: reason}, r.Path))
			if r.labelled {
				a.report.Skipped = append(a.report.Skipped, Skipped{a.Display(r.Path), r.Label, reason})
			}
			continue
		}
		if solution := a.solutionOf(r); r.labelled {
			a.report.Solutions = append(a.report.Solutions, solution)
		} else {
			a.report.Reference = &solution
		}
		if r.err != nil {
			fault := a.fault(r.err, r.Path)
			fault.Message = a.name(r.Path) + " could not be judged: " + fault.Message
			faults[fault.File] = append(faults[fault.File], fault)
		} else if r.missed != nil && r.labelled {
			a.add(a.missFinding(r))
		} else if r.floods {
			a.add(a.floodFinding(r))
		}
	}
	for _, file := range slices.Sorted(maps.Keys(faults)) {
		a.addFew(faults[file], "solutions could not be judged because of this file")
	}
}

func (a *audit) referenceRow() *row {
	if i := slices.IndexFunc(a.rows, func(r *row) bool { return r.reference }); i >= 0 {
		return a.rows[i]
	}
	return nil
}

// judge runs the tests that a solution's label needs.
func (a *audit) judge(ctx context.Context, r *row) error {
	q, err := a.grader.Inquire(ctx, a.p, r.Code, a.Display(r.Path), config.Limits{})
	if err != nil {
		return err
	}
	defer q.Close()
	wait := patience
	if a.AllTests || slices.ContainsFunc(r.Expect, a.needsWholeScore) {
		wait = 0
	}
	r.result, err = q.Judge(ctx, wait)
	r.runs = map[int]grade.TestResult{}
	at := 0
	for _, run := range r.result.Tests {
		at += slices.Index(a.report.Tests[at:], run.Name)
		r.runs[at] = run
		at++
	}
	if err != nil || r.result.Verdict == runner.CE {
		return err
	}
	if err := a.admitFlood(ctx, r, q); err != nil {
		return err
	}
	for _, e := range r.Expect {
		for !slices.ContainsFunc(r.Expect, func(e problem.Expectation) bool { return a.forbidden(r, e) >= 0 }) {
			pending := a.pending(r, e)
			if len(pending) == 0 {
				break
			}
			if err := r.run(ctx, q, pending); err != nil {
				return err
			}
		}
	}
	// Every stored answer is held against the reference, while that is quick.
	for timeouts := 0; !r.labelled && timeouts < patience; {
		pending := slices.DeleteFunc(upTo(len(a.p.Tests)), func(i int) bool { _, ran := r.runs[i]; return ran || a.p.Tests[i].Answer == "" })
		if len(pending) == 0 {
			break
		}
		if err := r.run(ctx, q, pending); err != nil {
			return err
		}
		if slices.ContainsFunc(pending, func(i int) bool { return r.runs[i].Verdict == runner.TLE }) {
			timeouts++
		}
	}
	return nil
}

// run adds results up to the first failure.
func (r *row) run(ctx context.Context, q *grade.Inquiry, tests []int) error {
	results, err := q.Run(ctx, tests)
	for i, result := range results {
		r.runs[tests[i]] = result
	}
	return err
}

// needsWholeScore reports whether a test that is left out could decide a promise.
func (a *audit) needsWholeScore(e problem.Expectation) bool {
	for group := range a.p.Groups.All {
		if len(e.GroupVerdict) > 0 && (e.Group != nil || group.AcceptAny || group.Grader.Exists()) {
			return true
		}
	}
	return e.Score != nil
}

// pending returns the tests that a promise still needs. Permitted verdicts are
// checked up to the first failure, and required ones sought to the last test.
func (a *audit) pending(r *row, e problem.Expectation) (tests []int) {
	seeking := !a.hasRequired(r, e) || !a.hasRemark(r, e)
	if !seeking && len(e.Permitted) == 0 {
		return nil
	}
	for _, i := range a.testsOf(e) {
		if run, ran := r.runs[i]; !ran {
			tests = append(tests, i)
		} else if run.Verdict != runner.AC && !seeking {
			break
		}
	}
	return tests
}

func (a *audit) solutionOf(r *row) Solution {
	s := Solution{
		Source: a.Display(r.Path), Language: r.result.Language, Expected: r.Label, Verdict: r.result.Verdict, OK: r.err == nil && r.missed == nil,
		Score: r.result.Score, ScoreAtLeast: r.result.CutShort, FailedTest: r.result.FailedTest, Message: r.result.Message,
		TimeLimit: r.result.TimeLimit, Tests: []Run{},
	}
	if r.err != nil {
		s.Verdict, s.Message, s.FailedTest = runner.JE, r.err.Error(), ""
	}
	for _, i := range slices.Sorted(maps.Keys(r.runs)) {
		run := r.runs[i]
		s.Time, s.Memory = max(s.Time, run.Time), max(s.Memory, run.Memory)
		s.Tests = append(s.Tests, Run{run.Name, run.Verdict, run.Time, run.Memory, i})
	}
	return s
}
