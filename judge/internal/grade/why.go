package grade

import (
	"context"
	"slices"

	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/testset"
)

// sayWhy adds to the result of a program that failed what may be the cause.
func (j *Job) sayWhy(ctx context.Context) {
	r, runs := &j.result, j.runs
	if r.FailedTest == "" || runs.outputs != nil {
		return
	}
	printed := slices.ContainsFunc(r.Tests, func(test TestResult) bool {
		return test.Evidence == nil || test.Evidence.Output != ""
	})
	r.Hints = runs.program.Hints(r.Verdict, printed)

	first := slices.IndexFunc(r.Tests, func(test TestResult) bool { return evaluate.MayBeCrash(test.Verdict) })
	if !j.grader.ExplainCrash || first < 0 || r.Tests[first].Fault != "" {
		return
	}
	crashed := &r.Tests[first]
	defer j.grader.Bar.Doing("running " + crashed.Name + " under --debug")()
	test := runs.tests[slices.IndexFunc(runs.tests, func(test testset.Test) bool { return test.Name == crashed.Name })]
	crashed.Fault = runs.program.On(test.TestRules).Fault(ctx, test.ForRunner(), crashed.Verdict)
}
