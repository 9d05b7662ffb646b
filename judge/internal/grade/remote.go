package grade

import (
	"context"
	"slices"

	"cairn/judge/internal/config"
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

// JudgeOn is [Grader.Judge] for tests that were made elsewhere, and final limits.
func (g *Grader) JudgeOn(ctx context.Context, set *testset.Set, code lang.Code, name string) (Result, error) {
	j := g.newJob(set.Task, code, name)
	j.tests = func(context.Context) (*testset.Set, config.Limits, error) { return set, g.Limits, nil }
	return j.end(j.do(ctx, set.Task.Solution(code), len(set.Tests)))
}

// Failed returns the JE of a job that err kept from being judged. It builds nothing.
func (g *Grader) Failed(ctx context.Context, p *problem.Problem, code lang.Code, name string, err error) Result {
	g.Bar.Advance(len(p.Tests))
	result, missing := g.judgeBroken(ctx, &p.Task, code, name, err)
	if missing != nil {
		result = g.newJob(&p.Task, code, name).result
		result.overrule(runner.JE, g.explain(err))
	}
	return result
}

// Received returns another machine's result as that of one of the grader's own jobs:
// with the program and the groups, which do not travel.
func (g *Grader) Received(r Result, p *problem.Problem, code lang.Code, name string) Result {
	r.Problem, r.Source, r.Code = p.ID, name, code
	if len(r.Tests) > 0 || len(r.Groups) > 0 {
		r.Overall.Group = g.root(&p.Task, len(p.Tests))
	}
	r.Groups = slices.Clone(r.Groups)
	next := 0
	for group := range r.Overall.Group.All {
		if next < len(r.Groups) && r.Groups[next].Name == group.Name {
			r.Groups[next].Group = group
			next++
		}
	}
	return r
}
