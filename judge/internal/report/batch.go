package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/submission"
	"cairn/judge/internal/text"
	"cairn/runner"
)

// Batch lays out a batch: the verdicts by contestant and problem, what went
// wrong, what was not graded, and last, where a terminal shows it, the ranking.
func Batch(r *grade.Report, style Style) []byte {
	p := &page{Style: style}
	p.matrix(r)
	p.legend(r.Results)
	p.failures(r)
	p.skipped(r)
	p.problemErrors(r)
	p.ranking(r)
	p.gap()
	p.summary(r)
	p.isolation(r.Isolation, r.Gaps)
	return p.Bytes()
}

// contestants returns the results by contestant and problem, and the names in order.
func contestants(r *grade.Report) (map[string]map[string]grade.Result, []string) {
	results := map[string]map[string]grade.Result{}
	for _, result := range r.Results {
		if results[result.Contestant] == nil {
			results[result.Contestant] = map[string]grade.Result{}
		}
		results[result.Contestant][result.Problem] = result
	}
	// Someone with nothing that could be graded still needs a mark.
	for _, file := range r.Skipped {
		if file.Contestant != "" && results[file.Contestant] == nil {
			results[file.Contestant] = map[string]grade.Result{}
		}
	}
	return results, slices.SortedFunc(maps.Keys(results), text.NaturalCompare)
}

func (p *page) failures(r *grade.Report) {
	const compilerLines = 4
	titled := false
	for _, result := range r.Results {
		// A broken problem is explained once, not for each contestant.
		explained := slices.Contains(r.Errors, grade.ProblemError{Problem: result.Problem, Message: result.Message})
		if result.Verdict == runner.AC || explained {
			continue
		}
		if !titled {
			p.heading("Failures")
			titled = true
		}
		where := result.Source
		if result.FailedTest != "" {
			where += " on " + result.FailedTest
		}
		ranAll := slices.ContainsFunc(r.Problems, func(p grade.Problem) bool { return p.ID == result.Problem && p.Tests == len(result.Tests) })
		if ranAll && len(result.Tests) > 1 && result.Verdict != runner.JE {
			where += fmt.Sprintf(" (passed %d of %d)", result.Passed(), len(result.Tests))
		}
		p.paragraph(p.verdict(result.Verdict)+strings.Repeat(" ", 4-len(result.Verdict.String())), 4, text.Safe(where))
		message := result.Message
		if lines := strings.Split(message, "\n"); result.Verdict == runner.CE && len(lines) > compilerLines+1 {
			message = strings.Join(lines[:compilerLines], "\n") + "\n[judge run shows the rest]"
		}
		p.paragraph("    ", 4, message)
	}
}

func (p *page) skipped(r *grade.Report) {
	if len(r.Skipped) == 0 {
		return
	}
	p.heading("Not graded")
	paths := map[string][]string{}
	var reasons []string
	for _, file := range r.Skipped {
		if paths[file.Reason] == nil {
			reasons = append(reasons, file.Reason)
		}
		paths[file.Reason] = append(paths[file.Reason], text.Safe(file.Path))
	}
	for _, reason := range reasons {
		const mostNotPicked = 3
		if n := len(paths[reason]); reason == submission.NotPicked && n > mostNotPicked {
			p.paragraph("", 0, count(n, "file")+" for problems that were not picked with -p")
			continue
		}
		p.paragraph("", 0, strings.Join(paths[reason], ", "))
		p.paragraph("    ", 4, text.Safe(reason))
	}
}

func (p *page) problemErrors(r *grade.Report) {
	if len(r.Errors) > 0 {
		p.heading("Broken problems")
	}
	for _, broken := range r.Errors {
		p.paragraph("", 0, text.Safe(broken.Problem))
		p.paragraph("    ", 4, broken.Message)
	}
}

func (p *page) summary(r *grade.Report) {
	tally := map[runner.Verdict]int{}
	for _, result := range r.Results {
		tally[result.Verdict]++
	}
	var parts []string
	for _, v := range []runner.Verdict{runner.AC, runner.WA, runner.TLE, runner.MLE, runner.OLE, runner.RE, runner.CE, runner.JE} {
		if tally[v] > 0 {
			parts = append(parts, fmt.Sprint(tally[v], " ", v))
		}
	}
	line := count(len(r.Results), "submission")
	if len(parts) > 0 {
		line += ": " + strings.Join(parts, ", ")
	}
	if len(r.Skipped) > 0 {
		line += fmt.Sprintf("; %d not graded", len(r.Skipped))
	}
	p.paragraph("", 0, line+".")
}
