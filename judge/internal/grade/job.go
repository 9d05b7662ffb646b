package grade

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"syscall"

	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/submission"
	"cairn/judge/internal/testset"
	"cairn/judge/internal/text"
	"cairn/runner"
	"cairn/runner/sandbox"
)

// A job is one submission on one problem.
type job struct {
	*Grader
	problem   *problem.Problem
	result    Result
	stepsLeft int // of the progress bar
}

func (j *job) run(ctx context.Context, s submission.Submission) error {
	source, err := j.Builder.Read(ctx, lang.Code{Path: s.Path, Language: s.Language.ID})
	if err != nil {
		return err
	}
	if j.problem.Broken != nil {
		return j.problem.Broken
	}
	limits := source.Toolchain.Scale(j.limits(j.problem))
	j.result.TimeLimit, j.result.MemoryLimit = milliseconds(limits.Time), kibibytes(limits.Memory)

	done := j.Bar.Doing("building " + s.Path)
	program, err := j.Builder.Build(ctx, source)
	done()
	if err != nil {
		return err
	}
	tests, err := j.prepare(ctx, j.problem)
	if err != nil {
		return err
	}
	if program.Failure != "" {
		j.result.Verdict, j.result.Message = runner.CE, program.Failure
		return nil
	}

	defer j.Bar.Doing("running " + s.Path)()
	results, err := j.runTests(ctx, program, tests)
	if errors.Is(err, sandbox.ErrNotExecutable) && source.Toolchain.Kind == config.ExecutableKind {
		if err := j.Builder.Check(ctx, program.Toolchain); err != nil {
			return err
		}
		j.result.Verdict, j.result.Message = runner.CE, "the file cannot be started: its interpreter or loader is not among this machine's system programs"
		return nil
	}
	for i, r := range results {
		j.result.add(TestResult{tests[i].Name, Outcome{
			Verdict: r.Verdict, Time: milliseconds(r.Time), Memory: kibibytes(r.Memory),
			Message: source.Rename(r.Message), Retimed: r.Retimed, NearLimit: r.NearLimit,
		}})
	}
	if err != nil {
		return err
	}
	if scoring := j.scoring(j.problem); j.result.Verdict == runner.AC {
		j.result.Score = float64(scoring.Total)
	} else if scoring.Mode == config.Share {
		j.result.Score = float64(scoring.Total) * float64(j.result.Passed()) / float64(len(tests))
	}
	return nil
}

// fail makes the job a JE, which outranks whatever its tests gave.
func (j *job) fail(err error) {
	j.result.Verdict, j.result.Message, j.result.FailedTest = runner.JE, j.explain(err), ""
}

// explain words an error for a report. A full disk fails every job on a
// different temporary file, and is said once, with the fix.
func (g *Grader) explain(err error) string {
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return text.Safe(fmt.Sprintf("there is no room left for the cache in %s: free some space, run 'judge cache clear', or set JUDGE_CACHE to a folder on another disk", g.Builder.Cache.Root()))
	}
	return text.SafeLines(err.Error())
}

// runTests returns the results of the tests that count, in order, running only
// those that have none stored.
func (j *job) runTests(ctx context.Context, program lang.Program, tests []testset.Test) ([]runner.Result, error) {
	terms := program.Job(j.limits(j.problem))
	terms.Rule = j.problem.Rule
	stopAtFailure := !j.AllTests && j.scoring(j.problem).Mode == config.AllOrNothing
	known := loadResults(j.Builder, program, terms, j.problem.ID, j.Rerun)

	var pending []testset.Test
	var toRun []runner.Test
	for _, test := range tests {
		result, ok := known.get(test)
		if !ok {
			pending, toRun = append(pending, test), append(toRun, test.ForRunner())
		} else if stopAtFailure && result.Verdict != runner.AC {
			break
		}
	}
	j.result.Cached = len(pending) == 0
	fresh, err := terms.RunAll(ctx, j.Builder.Pool, toRun, runner.Options{
		StopAtFailure: stopAtFailure,
		Finished:      func() { j.stepsLeft--; j.Bar.Advance(1) },
	})
	if err != nil {
		err = fmt.Errorf("%s: %w", pending[len(fresh)].Name, err)
	}
	// A runtime that cannot start here fails the same way as a program would.
	if slices.ContainsFunc(fresh, func(r runner.Result) bool { return r.Verdict == runner.RE }) {
		if err := j.Builder.Check(ctx, program.Toolchain); err != nil {
			return nil, err
		}
	}
	for i, result := range fresh {
		known.put(pending[i], result)
	}
	if len(fresh) > 0 {
		known.save(tests)
	}

	var results []runner.Result
	for _, test := range tests {
		result, ok := known.get(test)
		if !ok {
			break
		}
		if results = append(results, result); stopAtFailure && result.Verdict != runner.AC {
			break
		}
	}
	return results, err
}
