package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/runner"
	"cairn/runner/sandbox"
)

// This file asks again, where an answer may say more about a machine than about a
// submission.

// settle returns the answer that counts. A job that one worker cannot judge goes to
// each of the others, and one that is too slow on a slow worker goes to a faster.
func (b *Batch) settle(ctx context.Context, j pendingJob) (best answer, err error) {
	if a, ok := b.loadAnswer(j); ok {
		return a, nil
	}
	if at, ok := b.inherited[j.id]; ok && !j.Rerun {
		if a, err := b.await(ctx, at, nil); err != nil || b.stillHolds(j, a) {
			b.storeAnswer(j, a)
			return a, err
		}
	}
	// Each try has a new ID, so that the answer to one cannot be taken for the next's.
	for ; ; j.id = shortHash(j.id) {
		a, err := b.deliver(ctx, j)
		switch {
		case errors.Is(err, errAllTried):
			return best, nil
		case err != nil || a.Final:
			return a, err
		case a.Returned != "":
			pause(ctx, retryPause) // for the worker's new status to be heard
			continue
		case a.isJudged() && !b.deservesFasterWorker(j, a):
			return a, nil
		case a.isJudged() || !best.isJudged():
			best = a
		}
		j.needs.avoid = append(j.needs.avoid, a.By.ID)
	}
}

// deservesFasterWorker reports whether a test ran out of time, and a much faster
// worker could take the job.
func (b *Batch) deservesFasterWorker(j pendingJob, a answer) bool {
	isFaster := func(w *status) bool { return w.canTake(j.needs) && float64(a.By.Pace) >= unevenPace*float64(w.Pace) }
	return anyTestHas(*a.Result, runner.TLE) && b.workers.find(isFaster) != nil
}

func anyTestHas(r grade.Result, verdict runner.Verdict) bool {
	return slices.ContainsFunc(r.Tests, func(test grade.TestResult) bool { return test.Verdict == verdict })
}

// confirmLocally judges a submission here, if a worker may have failed it for want of
// a library or of a toolchain's version. Where the two differ, this machine's counts.
func (b *Batch) confirmLocally(
	ctx context.Context, g *grade.Grader, p *problem.Problem, code lang.Code, theirs grade.Result,
) grade.Result {
	language := g.Builder.Config.Languages[theirs.Language]
	if language == nil {
		return theirs
	}
	toolchain, err := g.Builder.Toolchain(ctx, language)
	if err != nil {
		return theirs
	}
	b.machines.ownToolchains.Store(language.ID, toolchain.Version)
	isolation := g.Builder.Pool.Isolation()
	doubted := theirs.Verdict == runner.CE || anyTestHas(theirs, runner.RE) && theirs.Toolchain != toolchain.Version
	if !doubted || theirs.Verdict == runner.JE || isolation == sandbox.None {
		return theirs
	}
	defer b.judging.enter()()
	g.Bar.Expect(len(p.Tests))
	own, err := g.Judge(ctx, p, code, theirs.Source)
	if err != nil || own.Verdict == runner.JE || own.Verdict == theirs.Verdict && own.Score == theirs.Score {
		return theirs
	}
	b.machines.replaced.Store(fmt.Sprintf("%s is %s on %s", theirs.Source, theirs.Verdict, theirs.Worker), true)
	own.Isolation = isolation
	return own
}
