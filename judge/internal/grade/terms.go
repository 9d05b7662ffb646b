package grade

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/score"
	"cairn/runner/compare"
)

// This file records the terms that a problem was graded on, for an appeal.

// describe returns what it can beside an error, which says why the problem is
// broken. It makes the tests only if a submission was judged on them.
func (g *Grader) describe(ctx context.Context, entry problem.Entry, judged bool) (Problem, error) {
	if entry.Err != nil {
		return g.statedTerms(&problem.Task{ID: entry.ID}, 0), entry.Err
	}
	p := entry.Problem
	terms := g.statedTerms(&p.Task, len(p.Tests))
	terms.Title = p.Title
	if !judged {
		return terms, nil
	}
	set, final, err := g.Prepare(ctx, p)
	if err != nil {
		return terms, err
	}
	terms.setLimits(final)
	terms.Secrets = lang.SecretsOf(p.Included)
	for _, test := range set.Tests {
		terms.TestList = append(terms.TestList, Test{
			Name: test.Name, Sample: test.Sample,
			InputHash: test.Input.Hash, AnswerHash: test.Answer.Hash, Input: test.Input, Answer: test.Answer,
		})
	}
	if set.Kind.Compares() {
		terms.Compare = describeRule(p.Rule)
	}
	for hash, program := range map[*string]*problem.Checker{&terms.CheckerHash: p.Checker, &terms.InteractorHash: p.Interactor} {
		if program != nil {
			built, err := set.Tool(program.Code).Build(ctx)
			if err != nil {
				return terms, err
			}
			*hash = built.Source.Hash
		}
	}
	root := g.root(&p.Task, len(p.Tests))
	terms.outlineHash = score.OutlineHash(root)
	terms.ScoringHash, err = score.Hash(&p.Task, p.TestRules(), root, func(grader lang.Code) (string, error) {
		source, err := g.Builder.Read(ctx, set.Tool(grader).Code)
		if err != nil {
			return "", err
		}
		return source.Hash, nil
	})
	return terms, err
}

// statedTerms returns those that are known before the tests are made.
func (g *Grader) statedTerms(task *problem.Task, tests int) Problem {
	terms := Problem{ID: task.ID, Tests: tests, Total: score.Total(g.root(task, tests)), Weight: g.weightOf(task)}
	terms.setLimits(g.Limits.Over(task.Limits).Over(g.Builder.Config.Limits))
	return terms
}

func (p *Problem) setLimits(limits config.Limits) {
	p.TimeLimit, p.Memory = milliseconds(time.Duration(limits.Time)), kibibytes(int64(limits.Memory))
	p.Output, p.Threads = kibibytes(int64(limits.Output)), int(limits.Threads)
}

func (g *Grader) weightOf(p *problem.Task) float64 {
	for _, weights := range []map[string]config.Weight{g.Weights, g.Builder.Config.Weights} {
		if weight, ok := weights[p.ID]; ok {
			return float64(weight)
		}
	}
	if weight := p.Scoring.Over(g.Builder.Config.Scoring).Weight; weight != nil {
		return float64(*weight)
	}
	return 1
}

func describeRule(rule compare.Rule) string {
	words := string(cmp.Or(rule.Mode, compare.Tokens))
	if rule.Mode == compare.Floats {
		words += fmt.Sprintf(", absolute error %g, relative error %g", rule.Absolute, rule.Relative)
	}
	if rule.IgnoreCase {
		words += ", ignoring case"
	}
	if rule.SameSpace {
		words += ", same white space"
	}
	return words
}
