// Package grade judges submissions against problems, and arranges the results.
//
// One submission on one problem is a self-contained [Job] with a serialisable
// [Result]. Whatever goes wrong in a job that is not the submission's doing
// makes that job a JE, and leaves the others alone.
//
// [Grader.Grade] returns a finished [Report], which nothing changes afterwards. The
// gradebook, the groups of failures and the comparison are computed from it.
package grade

import (
	"context"
	"errors"
	"fmt"
	"syscall"

	"golang.org/x/sync/semaphore"

	"cairn/judge/internal/config"
	"cairn/judge/internal/display"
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
	Bar     *progress.Bar

	// Limits, Scoring and Weights (by problem) override the problems' and the
	// workspace's. Encoding does so for the submissions' sources.
	Limits   config.Limits
	Scoring  config.Scoring
	Weights  map[string]config.Weight
	Encoding text.Encoding
	// AllTests goes on past a failure even where the score cannot change.
	AllTests bool
	// Rerun ignores stored results.
	Rerun bool
	// Dialogue keeps what was said in each test of an interactive problem.
	Dialogue bool
	// Only, if set, names the one test to run. Nothing is then scored.
	Only string
	// First names a test to run and list before the others. OnFirst is given its result at once.
	First   string
	OnFirst func(TestResult)

	// The rest matter only to [Grader.Grade].

	// Own is for a submission that is the user's own. ExplainCrash sets the
	// [TestResult.Fault] of its first test that crashes.
	Own          lang.Own
	ExplainCrash bool
	// Remote, if set, judges the jobs in place of this machine.
	Remote Remote
	// Names gives the report's paths their names.
	Names display.Names
	// Version is the report's [Report.Judge].
	Version string
	// Picked says that the user chose the problems: see [Problem.Picked].
	Picked bool
	// WholeSamples sets [TestResult.WholeOutput], for feedback.
	WholeSamples bool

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
		set, err := testset.Prepare(ctx, g.Builder, p, g.Bar)
		if err == nil {
			set.Tests = testset.Overridden(set.Tests, g.Limits)
		}
		return set, err
	})
	if err != nil {
		return nil, config.Limits{}, err
	}
	limits, err := set.Limits(ctx, g.Limits)
	return set, limits, err
}

// Adopt makes the grader judge a problem with a set that [Grader.Prepare] has refused.
func (g *Grader) Adopt(set *testset.Prepared) {
	set.Tests = testset.Overridden(set.Tests, g.Limits)
	g.sets.Get(context.Background(), set.Problem, func() (*testset.Prepared, error) { return set, nil })
}

// root returns the tree that gives the score of a task with so many tests.
func (g *Grader) root(task *problem.Task, tests int) *problem.Group {
	root, _ := g.roots.Get(context.Background(), task, func() (*problem.Group, error) {
		return score.Root(task, tests, g.Scoring, g.Builder.Config.Scoring), nil
	})
	return root
}

// explain words an error for a report. A full disk fails every job on a
// different temporary file, and is said once, with the fix.
func (g *Grader) explain(err error) string {
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return text.Safe(fmt.Sprintf("there is no room left for the cache in %s: free some space, "+
			"run 'judge cache clear', or set JUDGE_CACHE to a folder on another disk", g.Builder.Cache.Root()))
	}
	return text.SafeLines(err.Error())
}
