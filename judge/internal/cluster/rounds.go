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

// obtain returns the answer that counts. A job that one worker cannot judge goes to
// each of the others, and one that is too slow on a slow worker goes to a faster.
func (b *Batch) obtain(ctx context.Context, o order, doing func() (done func())) (best answer, err error) {
	if at, ok := b.inherited[o.ticket]; ok && !o.job.Rerun {
		if a, err := b.await(ctx, at, nil); err != nil || b.holds(o, a) {
			b.save(o, a)
			return a, err
		}
	}
	// With a new ticket, nothing of the round before can be taken for an answer.
	for ; ; o.ticket = short(o.ticket) {
		a, err := b.deliver(ctx, o, doing)
		switch {
		case errors.Is(err, errNoOther):
			return best, nil
		case err != nil || a.Final:
			return a, err
		case a.Returned != "":
			pause(ctx, retryPause) // for its new offer to be heard
		case !a.isJudged():
			if !best.isJudged() {
				best = a
			}
			o.job.Avoid = append(o.job.Avoid, a.By.ID)
		case b.isOutpaced(o, a):
			best, o.job.Avoid = a, append(o.job.Avoid, a.By.ID)
		default:
			return a, nil
		}
		o.demand.avoid = o.job.Avoid
	}
}

func (a answer) isJudged() bool { return a.Result != nil && a.Result.Verdict != runner.JE }

// isOutpaced reports whether a test ran out of time, and a much faster worker could take the job.
func (b *Batch) isOutpaced(o order, a answer) bool {
	isLate := func(test grade.TestResult) bool { return test.Verdict == runner.TLE }
	return slices.ContainsFunc(a.Result.Tests, isLate) && b.roster.find(func(w *offer) bool {
		return w.Stage == working && w.lacks(o.demand) == "" && !slices.Contains(o.demand.avoid, w.By.ID) &&
			float64(a.By.Pace) >= unevenPace*float64(w.By.Pace)
	}) != nil
}

// here is the grading machine's name in warnings.
const here = "this machine"

// overrule judges a submission here, if a worker may have failed it for want of a
// library or of a toolchain's version. It returns the result if that is another.
func (b *Batch) overrule(
	ctx context.Context, g *grade.Grader, p *problem.Problem, code lang.Code, theirs *grade.Result,
) (own grade.Result, differs bool) {
	language, pool := g.Builder.Config.Languages[theirs.Language], g.Builder.Pool
	if language == nil {
		return own, false
	}
	toolchain, err := g.Builder.Toolchain(ctx, language)
	if err != nil {
		return own, false
	}
	b.toolchains.Store(language.ID, toolchain.Version)
	crashed := slices.ContainsFunc(theirs.Tests, func(test grade.TestResult) bool { return test.Verdict == runner.RE })
	doubted := theirs.Verdict == runner.CE || crashed && theirs.Toolchain != toolchain.Version
	if !doubted || theirs.Verdict == runner.JE || pool.Isolation() == sandbox.None {
		return own, false
	}
	defer b.judging.enter()()
	g.Bar.Expect(len(p.Tests))
	own, err = g.Judge(ctx, p, code, theirs.Source)
	if err != nil || own.Verdict == runner.JE || own.Verdict == theirs.Verdict && own.Score == theirs.Score {
		return own, false
	}
	b.overruled.Store(fmt.Sprintf("%s is %s on %s", theirs.Source, theirs.Verdict, theirs.Worker), true)
	own.Isolation = pool.Isolation()
	return own, true
}
