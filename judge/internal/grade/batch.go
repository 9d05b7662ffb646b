// Package grade judges submissions against problems.
//
// One submission on one problem is a self-contained job with a serialisable
// [Result]. Whatever goes wrong in a job that is not the submission's doing
// makes that job a JE, and leaves the others alone.
package grade

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"cairn/judge/internal/config"
	"cairn/judge/internal/intake"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/progress"
	"cairn/judge/internal/score"
	"cairn/judge/internal/testset"
	"cairn/judge/internal/text"
)

// A Grader grades one batch.
type Grader struct {
	Builder *lang.Builder
	// Limits and Scoring override the problems' and the workspace's.
	Limits  config.Limits
	Scoring config.Scoring
	// Encoding overrides them for the submissions' sources.
	Encoding text.Encoding
	// Weights, by problem, override them too.
	Weights map[string]config.Weight
	// AllTests goes on past a failure even where the score cannot change.
	AllTests bool
	// Rerun ignores stored results.
	Rerun bool
	Bar   *progress.Bar

	// Dialogue keeps what was said in each test of an interactive problem.
	Dialogue bool
	// Remote, if set, judges the jobs of [Grader.Grade] in place of this machine.
	Remote Remote

	sets  memo.Map[*problem.Problem, *testset.Prepared]
	roots memo.Map[*problem.Task, *problem.Group] // shared by a task's results
	// running, in a batch, lets one job for each slot run its tests. More would
	// take turns at the slots, and each turn would copy a program to a worker.
	running *semaphore.Weighted
}

// Prepare returns a problem's tests and the limits that it is graded under. It
// does the work once.
func (g *Grader) Prepare(ctx context.Context, p *problem.Problem) (*testset.Prepared, config.Limits, error) {
	set, err := g.sets.Get(ctx, p, func() (*testset.Prepared, error) {
		return testset.Prepare(ctx, g.Builder, p, g.Bar)
	})
	if err != nil {
		return nil, config.Limits{}, err
	}
	limits, err := set.Limits(ctx, g.Limits)
	return set, limits, err
}

// Grade judges the submissions, each of which names one of the problems, and
// reports on them in the order given. Its only error is [Interrupted].
func (g *Grader) Grade(ctx context.Context, problems []problem.Entry, batch intake.Batch) (*Report, error) {
	submissions := batch.Submissions
	pool := g.Builder.Pool
	report := &Report{
		Format: 1, Isolation: pool.Isolation(), Gaps: append([]string{}, pool.Gaps()...),
		Problems: []Problem{}, Results: []Result{}, Errors: []ProblemError{}, Unjudged: []Unjudged{},
		Skipped: append([]intake.Skipped{}, batch.Skipped...), Contestants: append([]intake.Contestant{}, batch.Contestants...),
	}
	jobs := map[string][]int{} // by problem
	var codes []lang.Code
	for i, s := range submissions {
		jobs[s.Problem] = append(jobs[s.Problem], i)
		if s.Path != "" {
			codes = append(codes, g.codeOf(s))
		}
	}
	for _, p := range problems {
		if n := len(jobs[p.ID]); n > 0 {
			g.Bar.Expect((n + 1) * testCount(p))
		}
	}

	outcomes := make([]outcome, len(submissions))
	var group errgroup.Group
	var done atomic.Int64
	var tried memo.Map[[2]string, attempt]
	judge, atOnce := g.dispatcher(codes)
	group.SetLimit(atOnce)
	for _, p := range problems {
		for _, i := range jobs[p.ID] {
			group.Go(func() error {
				c := contest{Grader: g, judge: judge, entry: p, tried: &tried}
				if outcomes[i] = c.decide(ctx, submissions[i]); ctx.Err() == nil {
					done.Add(1)
				}
				return nil
			})
		}
	}
	group.Wait()

	if ctx.Err() != nil {
		return nil, Interrupted{int(done.Load()), len(submissions)}
	}
	report.take(outcomes)
	judged := map[string]bool{}
	for _, result := range report.Results {
		judged[result.Problem] = true
	}
	slices.SortFunc(report.Skipped, func(a, b intake.Skipped) int { return text.NaturalCompare(a.Path, b.Path) })
	for _, p := range problems {
		terms, err := g.describe(ctx, p, judged[p.ID])
		if err != nil {
			report.Errors = append(report.Errors, ProblemError{p.ID, g.explain(err)})
		}
		report.Problems = append(report.Problems, terms)
	}
	if ctx.Err() != nil {
		return nil, Interrupted{int(done.Load()), len(submissions)}
	}
	return report, nil
}

func testCount(entry problem.Entry) int {
	if entry.Err != nil {
		return 0
	}
	return len(entry.Problem.Tests)
}

// root returns the tree that gives the score of a task with so many tests.
func (g *Grader) root(task *problem.Task, tests int) *problem.Group {
	root, _ := g.roots.Get(context.Background(), task, func() (*problem.Group, error) {
		return score.Root(task, tests, g.Scoring, g.Builder.Config.Scoring), nil
	})
	return root
}

// Interrupted is the error of a batch whose context ended. What was done is stored.
type Interrupted struct{ Done, Total int }

func (i Interrupted) Error() string {
	return fmt.Sprintf("%d of %d submissions were graded", i.Done, i.Total)
}
