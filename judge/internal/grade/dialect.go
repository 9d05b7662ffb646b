package grade

import (
	"context"
	"slices"

	"cairn/judge/internal/lang"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/runner"
)

// wantOfFeature matches the exceptions that an older Python raises at a newer one's code.
var wantOfFeature = memo.Regexp(`\b(Type|Attribute|Name|Import|ModuleNotFound|Syntax|NotImplemented)Error\b`)

// judgeInDialect judges a submission in the variety of its language that the problem
// wants. PyPy is often older than the Python that an author used, so a program that
// it fails for want of a feature is judged under CPython, if that has the feature.
func (g *Grader) judgeInDialect(ctx context.Context, judge judgeFunc, p *problem.Problem, code lang.Code, name string) (Result, error) {
	dialect := p.Dialect(code, g.Builder.Config.Languages)
	first, err := judge(ctx, p, dialect, name)
	if err != nil || dialect.Language != "pypy" || code.Language == "pypy" {
		return first, err
	}
	failed := slices.IndexFunc(first.Tests, func(test TestResult) bool {
		return test.Verdict == runner.RE && wantOfFeature().MatchString(test.Message)
	})
	if failed < 0 && first.Verdict != runner.CE {
		return first, nil
	}
	g.Bar.Expect(len(p.Tests))
	second, err := judge(ctx, p, code, name)
	if err != nil || second.Verdict == runner.CE {
		return first, nil
	}
	if failed < 0 || second.Verdict == runner.JE || slices.ContainsFunc(second.Tests, func(test TestResult) bool {
		return test.Name == first.Tests[failed].Name && test.Verdict != runner.RE
	}) {
		return second, nil
	}
	return first, nil
}
