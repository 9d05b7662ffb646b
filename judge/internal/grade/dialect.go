package grade

import (
	"context"
	"slices"
	"strings"

	"cairn/judge/internal/lang"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/runner"
)

// wantOfFeature matches the exceptions that an older Python mostly raises at a newer one's code.
var wantOfFeature = memo.Regexp(`\b(Type|Attribute|Name|Import|ModuleNotFound|Syntax|NotImplemented)Error\b`)

// judgeInDialect judges a submission in the variety of its language that the problem
// wants. PyPy is often older than the Python that an author used, so a program that
// it may have failed for want of a feature is judged under CPython, if that does better.
func (g *Grader) judgeInDialect(ctx context.Context, judge judgeFunc, p *problem.Problem, code lang.Code, name string) (Result, error) {
	code = p.Dialect(code, g.Builder.Config.Languages)
	first, err := judge(ctx, p, code, name)
	if err != nil || !code.Assumed {
		return first, err
	}
	at := slices.IndexFunc(first.Tests, raised)
	if len(first.Tests) > 0 && first.Tests[0].Verdict == runner.WA {
		at = 0 // it may have caught the exception
	}
	if at < 0 && first.Verdict != runner.CE {
		return first, nil
	}
	g.Bar.Expect(len(p.Tests))
	second, err := judge(ctx, p, code.UnderCPython(), name)
	if err != nil || second.Verdict == runner.CE {
		return first, nil
	}
	if at < 0 || second.Verdict == runner.JE || slices.ContainsFunc(second.Tests, first.Tests[at].isBetteredBy) {
		return second, nil
	}
	return first, nil
}

// raised reports whether a test failed with an exception, which in a thread gives WA.
func raised(test TestResult) bool {
	return test.Verdict == runner.RE || test.Verdict == runner.WA && test.Evidence != nil && strings.Contains(test.Evidence.Stderr, "Traceback")
}

func (t TestResult) isBetteredBy(other TestResult) bool {
	return other.Name == t.Name && (other.Verdict == runner.AC || wantOfFeature().MatchString(t.Message) && !raised(other))
}
