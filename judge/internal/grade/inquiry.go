package grade

import (
	"context"
	"math"

	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/runner"
)

// An Inquiry is one program on one problem, for a caller that chooses which tests
// to run. It shares its stored results with grading, and leaves the progress
// bar's count alone. It is not safe for concurrent use.
type Inquiry struct {
	job   *job
	trial *trial
}

// Inquire builds a program, which the user knows by name. The limits lie over the
// usual ones. Faults are errors here, and not JEs.
func (g *Grader) Inquire(ctx context.Context, p *problem.Problem, code lang.Code, name string, limits config.Limits) (q *Inquiry, err error) {
	q = &Inquiry{job: g.jobOn(p, lang.Code{}, name)}
	if q.trial, err = q.job.open(ctx, p.Solution(code), limits); err != nil {
		return nil, err
	}
	q.trial.finished = nil
	return q, nil
}

// Judge grades the program, once. With a patience other than 0, groups that go
// on past a failure are given up after that many TLEs, and the rest of their
// tests count as TLEs too. With an error comes what was found before it.
func (q *Inquiry) Judge(ctx context.Context, patience int) (_ Result, err error) {
	q.job.patience = patience
	if q.trial.program.Built.Failure == "" {
		err = q.job.judge(ctx, q.trial)
	}
	return q.job.found, err
}

// Run returns the results of tests, up to and including the first that fails.
// The program must have built. With an error come the results before it.
func (q *Inquiry) Run(ctx context.Context, tests []int) (results []TestResult, err error) {
	defer q.job.Bar.Doing("running " + q.job.found.Source)()
	err = q.trial.run(ctx, tests, true)
	for _, i := range tests {
		run, known := q.trial.Known(i)
		if !known {
			return results, err
		}
		if results = append(results, newTestResult(q.trial.set.Tests[i].Name, run, q.trial.program.Built.Source)); run.Verdict != runner.AC {
			break
		}
	}
	return results, nil
}

// RunsOutOfTime reports whether a test gives TLE when the output is thrown away
// and has no limit. An output that is part of a dialogue, or goes to a file, cannot be.
func (q *Inquiry) RunsOutOfTime(ctx context.Context, test int) (bool, error) {
	t := q.trial
	if t.set.Kind.Dialogue || t.program.Job.OutputFile != "" {
		return false, nil
	}
	if err := t.build(ctx); err != nil {
		return false, err
	}
	terms, unchecked := t.program.Job, t.set.Tests[test].ForRunner()
	terms.Limits.Output, unchecked.Answer = math.MaxInt64, nil
	result, err := terms.Run(ctx, t.builder.Pool, unchecked)
	return result.Verdict == runner.TLE, err
}

// Close stores the results.
func (q *Inquiry) Close() { q.trial.save() }
