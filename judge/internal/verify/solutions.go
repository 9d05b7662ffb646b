package verify

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/inorder"
	"cairn/judge/internal/intake"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/testset"
	"cairn/runner"
)

// patience is how many TLEs are worth waiting for, once the label needs no more.
const patience = 3

// checkSolutions judges the labelled solutions, and the reference.
func (v *verification) checkSolutions(ctx context.Context) {
	for _, solution := range v.p.Solutions {
		r := &judged{Solution: solution, labelled: true, tests: v.report.Tests}
		v.solutions = append(v.solutions, r)
		if v.reference == nil && solution.Path == v.p.Reference.Path {
			v.reference = r
		}
	}
	if v.p.Reference.Exists() && v.reference == nil {
		passes := []problem.Expectation{{Permitted: []runner.Verdict{runner.AC}}}
		solution := problem.Solution{Code: v.p.Reference, Label: "AC", SetsPace: true, Expect: passes}
		v.reference = &judged{Solution: solution, tests: v.report.Tests}
		v.solutions = slices.Insert(v.solutions, 0, v.reference)
	}
	each(ctx, v.workers(), len(v.solutions), func(i int) {
		r := v.solutions[i]
		if r.err = v.judge(ctx, r); r.err == nil {
			r.missed = r.miss()
		}
		if r.labelled {
			v.Bar.Advance(len(v.p.Tests))
		}
	})
	v.reportSolutions()
}

func (v *verification) reportSolutions() {
	// One broken checker fails every solution.
	faults := map[string][]Finding{}
	for _, r := range v.solutions {
		if missing, ok := errors.AsType[*lang.MissingError](r.err); ok {
			reason := strings.TrimPrefix(missing.Error(), r.Path+": ")
			v.addError(&testset.Unavailable{Path: r.Path, Reason: reason}, r.Path)
			if r.labelled {
				v.skip(r.Solution, reason)
			}
			continue
		}
		if solution := v.solutionOf(r); r.labelled {
			v.report.Solutions = append(v.report.Solutions, solution)
		} else {
			v.report.Reference = &solution
		}
		if r.err != nil {
			f := v.findingOf(r.err, r.Path)
			f.Message = v.name(r.Path) + " could not be judged: " + f.Message
			faults[f.File] = append(faults[f.File], f)
		} else if r.missed != nil && r.labelled {
			v.add(v.missFinding(r))
		} else if r.floods {
			v.add(Finding{Level: Warning, Kind: floodsOutput, File: r.Path, Test: r.result.FailedTest,
				Message: fmt.Sprintf("%s gets OLE on %s here, "+
					"and TLE from a judge that lets it run on past the output limit, "+
					"as its label assumes", v.name(r.Path), r.result.FailedTest),
				Hint: "make it print less if the label must hold on every judge"})
		}
	}
	for _, file := range slices.Sorted(maps.Keys(faults)) {
		v.addFew(faults[file], "solutions could not be judged because of this file")
	}
}

func (v *verification) missFinding(r *judged) Finding {
	f := Finding{Level: Error, Kind: labelMissed, File: r.Path, Test: r.missed.test,
		Message: fmt.Sprintf("%s is labelled %s, but %s", v.name(r.Path), r.Label, r.missed.got),
		Hint:    "correct the solution, the test or the label"}
	switch {
	case r.missed.passed:
		f.Hint = "add a test that it fails ('judge stress' can search for one), or change its label"
	case r.result.Verdict == runner.TLE || r.result.Verdict == runner.MLE:
		f.Hint = "raise the limit if the solution is as it should be, or change its label"
	}
	return f
}

// open takes a solution to an output-only problem for its outputs, if it has any. Or else
// it is a program that makes them, and has the time and memory that the reference does.
func (v *verification) open(ctx context.Context, code lang.Code) (*grade.Job, error) {
	name, limits := v.Names.Path(code.Path), config.Limits{}
	if v.kind.TakesOutputs {
		own := v.set.Tool(code).Limits
		limits = config.Limits{Time: own.Time, Memory: own.Memory, Threads: own.Threads}
		finder := intake.Finder{Languages: v.Builder.Config.Languages, TempDir: v.Builder.Cache.TempDir}
		found, err := finder.FindOutputs(ctx, code.Path, intake.Problem{ID: v.p.ID, Outputs: intake.OutputsOf(v.p)})
		switch {
		case err != nil:
			return nil, err
		case found.Path != "" && found.Doubts != nil:
			return nil, fault.In(found.Doubts[0].Path, "%s", found.Doubts[0].Reason)
		case found.Path != "":
			code = lang.Code{Path: found.Path, Language: evaluate.Outputs}
		}
	}
	return v.grader.OpenJob(ctx, v.p, code, name, limits)
}

// judge runs the tests that a solution's label needs.
func (v *verification) judge(ctx context.Context, r *judged) error {
	job, err := v.open(ctx, r.Code)
	if err != nil {
		return err
	}
	defer job.Close()
	wait := patience
	if v.AllTests || slices.ContainsFunc(r.Expect, v.needsWholeScore) {
		wait = 0
	}
	r.result, err = job.Judge(ctx, wait)
	r.runs = map[int]grade.TestResult{}
	at := 0
	for _, run := range r.result.Tests {
		at += slices.Index(v.report.Tests[at:], run.Name)
		r.runs[at] = run
		at++
	}
	if err != nil || r.result.Verdict == runner.CE {
		return err
	}
	if err := r.admitFlood(ctx, job); err != nil {
		return err
	}
	for _, e := range r.Expect {
		for pending := r.pending(e); len(pending) > 0; pending = r.pending(e) {
			if err := r.run(ctx, job, pending); err != nil {
				return err
			}
		}
	}
	// Every stored answer is compared with the reference, while that is quick.
	for timeouts := 0; !r.labelled && timeouts < patience; {
		pending := slices.DeleteFunc(inorder.Indexes(len(v.p.Tests)), func(i int) bool {
			_, ran := r.runs[i]
			return ran || v.p.Tests[i].Answer == ""
		})
		if len(pending) == 0 {
			break
		}
		if err := r.run(ctx, job, pending); err != nil {
			return err
		}
		if slices.ContainsFunc(pending, func(i int) bool { return r.runs[i].Verdict == runner.TLE }) {
			timeouts++
		}
	}
	return nil
}

// admitFlood serves labels from a judge that lets a program run on past the output limit.
// It lets OLE stand for TLE, if the test gives TLE once the program is allowed to go on.
func (r *judged) admitFlood(ctx context.Context, job *grade.Job) (err error) {
	widened, changed := withFloods(r.Expect)
	if !r.TimeBeforeOutput || r.result.Verdict != runner.OLE || !changed {
		return nil
	}
	r.floods, err = job.RunsOutOfTime(ctx, slices.Index(r.tests, r.result.FailedTest))
	if r.floods {
		r.Expect = widened
	}
	return err
}

// run adds results up to the first failure.
func (r *judged) run(ctx context.Context, job *grade.Job, tests []int) error {
	results, err := job.Run(ctx, tests)
	for i, result := range results {
		r.runs[tests[i]] = result
	}
	return err
}

// needsWholeScore reports whether a test that is left out could decide a promise.
func (v *verification) needsWholeScore(e problem.Expectation) bool {
	for group := range v.p.Groups.All {
		if len(e.GroupVerdict) > 0 && (e.Group != nil || group.AcceptAny || group.Grader.Exists()) {
			return true
		}
	}
	return e.Score != nil
}

func (v *verification) solutionOf(r *judged) Solution {
	s := Solution{
		Source: v.Names.Path(r.Path), Language: r.result.Language, Expected: r.Label,
		OK:      r.err == nil && r.missed == nil,
		Verdict: r.result.Verdict, Message: v.Names.Text(r.result.Message), FailedTest: r.result.FailedTest,
		Score: r.result.Score, ScoreAtLeast: r.result.CutShort, TimeLimit: r.result.TimeLimit, Tests: []Run{},
	}
	if r.err != nil {
		s.Verdict, s.Message, s.FailedTest = runner.JE, v.Names.Text(r.err.Error()), ""
	}
	for _, i := range slices.Sorted(maps.Keys(r.runs)) {
		run := r.runs[i]
		s.Time, s.Memory = max(s.Time, run.Time), max(s.Memory, run.Memory)
		s.Tests = append(s.Tests, Run{run.Name, run.Verdict, run.Time, run.Memory, i})
	}
	return s
}
