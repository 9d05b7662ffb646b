package grade

import (
	"context"

	"golang.org/x/sync/semaphore"

	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/testset"
	"cairn/runner"
)

// This file has what it takes to judge a batch's jobs on other machines.

// A Remote has jobs judged elsewhere. It is given all of a batch's at once.
type Remote interface {
	// Judge stands for [Grader.Judge]. Any error is the reason to skip the job.
	Judge(ctx context.Context, g *Grader, p *problem.Problem, code lang.Code, name string) (Result, error)
}

// A judgeFunc is [Grader.Judge], here or on another machine.
type judgeFunc func(context.Context, *problem.Problem, lang.Code, string) (Result, error)

// dispatcher returns what judges a batch's jobs, and how many it takes at once.
func (g *Grader) dispatcher(codes []lang.Code) (judge judgeFunc, atOnce int) {
	if g.Remote == nil {
		slots := g.Builder.Pool.Slots()
		g.Builder.Expect(codes)
		g.running = semaphore.NewWeighted(int64(slots))
		// Further jobs build meanwhile, so that no slot waits for a problem's tests.
		return g.Judge, 2*slots + 1
	}
	return func(ctx context.Context, p *problem.Problem, code lang.Code, name string) (Result, error) {
		return g.Remote.Judge(ctx, g, p, code, name)
	}, -1
}

// Adopt makes the grader judge a problem with a set that [Grader.Prepare] has refused.
func (g *Grader) Adopt(set *testset.Prepared) {
	g.sets.Get(context.Background(), set.Problem, func() (*testset.Prepared, error) { return set, nil })
}

// Failed returns the JE of a job that err kept from being judged. It builds nothing.
func (g *Grader) Failed(ctx context.Context, p *problem.Problem, code lang.Code, name string, err error) Result {
	g.Bar.Advance(len(p.Tests))
	result, missing := g.judgeBroken(ctx, &p.Task, code, name, err)
	if missing != nil {
		result = newResult(p.ID, code, name)
		result.Verdict, result.Message = runner.JE, g.explain(err)
	}
	return result
}

// Detach drops what ties a result to the process that made it.
func (r *Result) Detach() {
	r.Code, r.Overall.Group = lang.Code{}, nil
	for i := range r.Groups {
		r.Groups[i].Group = nil
	}
}

// Attach makes a detached result that of one of the grader's own jobs.
func (g *Grader) Attach(r *Result, p *problem.Problem, code lang.Code, name string) {
	r.Problem, r.Source, r.Code = p.ID, name, code
	if len(r.Tests) > 0 || len(r.Groups) > 0 {
		r.Overall.Group = g.root(&p.Task, len(p.Tests))
	}
	next := 0
	for group := range r.Overall.Group.All {
		if next < len(r.Groups) && r.Groups[next].Name == group.Name {
			r.Groups[next].Group = group
			next++
		}
	}
}
