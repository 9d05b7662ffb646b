package grade

import (
	"cmp"
	"slices"
	"strings"

	"cairn/judge/internal/memo"
	"cairn/runner"
)

// A FailureGroup is the submissions that fail one problem in one way: with the
// same verdict on the same first test, and for
//
//	WA  the same output, apart from white space
//	RE  the same signal, status or exception, wherever it came from
//	CE  the same first error, wherever it is
//	JE  the same message
type FailureGroup struct {
	Problem string
	Verdict runner.Verdict
	Test    string // "" if no test is to blame, as with a CE
	// Results are in the report's order. The first one's message and evidence
	// stand for all, though places and figures in them may differ.
	Results []*Result
}

// FirstFailure returns the test that gave the verdict, or nil.
func (r *Result) FirstFailure() *TestResult {
	if i := slices.IndexFunc(r.Tests, func(test TestResult) bool { return test.Name == r.FailedTest }); i >= 0 {
		return &r.Tests[i]
	}
	return nil
}

// FailureGroups has every result but the accepted ones: by problem, and then the
// largest group first.
func (r *Report) FailureGroups() (groups []FailureGroup) {
	places := map[[4]string]int{}
	for i := range r.Results {
		result := &r.Results[i]
		if result.Verdict == runner.AC {
			continue
		}
		key := [4]string{result.Problem, result.Verdict.String(), result.FailedTest, result.symptom()}
		if _, seen := places[key]; !seen {
			places[key] = len(groups)
			groups = append(groups, FailureGroup{result.Problem, result.Verdict, result.FailedTest, nil})
		}
		groups[places[key]].Results = append(groups[places[key]].Results, result)
	}
	order := map[string]int{}
	for i, p := range r.Problems {
		order[p.ID] = i
	}
	slices.SortStableFunc(groups, func(a, b FailureGroup) int {
		return cmp.Or(order[a.Problem]-order[b.Problem], len(b.Results)-len(a.Results))
	})
	return groups
}

var (
	crashPlace = memo.Regexp(` \([^:]+:\d+\)$`)
	errorPlace = memo.Regexp(`^.*?(?::\d+(?::\d+)?:|\(\d+(?:,\d+)?\):?) `)
	errorLine  = memo.Regexp(`(?m)^(?:.*?(?::\d+(?::\d+)?:|\(\d+(?:,\d+)?\):?) (?:(?:fatal )?[eE]rror|Fatal)\b|` +
		`error[:[]|(?:Sorry: )?\w+Error: ).*|(?:undefined reference|multiple definition).*`)
	placedLine = memo.Regexp(`(?m)^.*?:\d+(?::\d+)?: .*`)
)

// Headline returns the line of the message that says most: for a CE, the first error.
func (r *Result) Headline() string {
	first, _, _ := strings.Cut(r.Message, "\n")
	if r.Verdict != runner.CE {
		return first
	}
	return cmp.Or(r.firstError(), first)
}

func (r *Result) firstError() string {
	return cmp.Or(errorLine().FindString(r.Message), placedLine().FindString(r.Message))
}

func (r *Result) symptom() string {
	switch r.Verdict {
	case runner.TLE, runner.MLE, runner.OLE:
		return ""
	case runner.RE:
		return crashPlace().ReplaceAllString(r.Message, "")
	case runner.CE:
		return strings.TrimSpace(errorPlace().ReplaceAllString(cmp.Or(r.firstError(), r.Message), ""))
	}
	if test := r.FirstFailure(); test != nil && test.Evidence != nil {
		return test.Evidence.Digest
	}
	return r.Message
}
