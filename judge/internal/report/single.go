package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"cairn/judge/internal/config"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/score"
	"cairn/judge/internal/text"
	"cairn/runner"
)

// A Single is how one submission was run.
type Single struct {
	// Beside is the source as the user named it, if its tests lay beside it.
	Beside        string
	LimitsAssumed bool
	// OneTest says that one test was picked.
	OneTest bool
}

// Table lays out the report, with a row for each test.
func (s Single) Table(r *grade.Report, style Style) []byte {
	p := &page{Style: style}
	result, problem := r.Results[0], r.Problems[0]
	// A contestant has a few small samples, and a problem may have many large tests.
	title, failuresShown := fmt.Sprintf("%s on %s", result.Source, problem.ID), 1
	if s.Beside != "" {
		title, failuresShown = s.Beside, 3
		if problem.Title != problem.ID {
			title += " on " + problem.Title
		}
	}
	if result.TimeLimit > 0 {
		limit := time.Duration(math.Round(result.TimeLimit*1000)) * time.Microsecond
		title += fmt.Sprintf(" (%s; %s, %s)", result.Language, limit, config.Size(result.MemoryLimit<<10))
	}
	p.paragraph("", 0, text.Safe(title))
	for _, remark := range result.Remarks() {
		p.paragraph("Note: ", 4, text.Safe(remark))
	}
	p.ownLimits(result.Tests)
	p.tests(result.Tests, result.Unchecked)
	p.legend(r.Results)
	p.groups(result.Groups)
	for _, test := range result.Tests {
		if test.Dialogue != "" {
			p.dialogue("Dialogue on "+text.Safe(test.Name), test.Dialogue, math.MaxInt)
		}
	}
	p.unchecked(result.Unchecked, problem)
	p.failedTests(result, problem, failuresShown)
	p.why(result)

	p.gap()
	switch {
	case result.IsUnchecked():
		p.paragraph("", 4, "Not checked: there is no answer to compare with. The answer to NAME.in goes in NAME.ans.")
	case result.Verdict == runner.CE || result.Verdict == runner.JE:
		p.paragraph(p.verdict(result.Verdict)+"  ", 4, result.Message)
	default:
		p.paragraph(p.verdict(result.Verdict)+" ", 4, s.outcome(result, problem)+".")
	}
	if s.LimitsAssumed && (result.Verdict == runner.TLE || result.Verdict == runner.MLE) {
		p.paragraph("", 0, "The limits are a guess. For your problem's own, give --time-limit and --memory-limit.")
	}
	p.isolation(r.Isolation, r.Gaps)
	return p.Bytes()
}

func (s Single) outcome(result grade.Result, problem grade.Problem) string {
	outcome := fmt.Sprintf("passed %d of %s", result.Passed(), text.Count(len(result.Tests), "test"))
	if s.Beside == "" && !s.OneTest {
		outcome += ", score " + outOf(result.Score, problem.Total)
	}
	if len(result.Unchecked) > 0 {
		outcome += fmt.Sprintf("; %d more had no answer to check", len(result.Unchecked))
	}
	if result.FailedTest != "" {
		outcome = "on " + text.Safe(result.FailedTest) + ": " + outcome
	}
	return outcome
}

// ownLimits gives a line to each run of tests that have the same limits of their own.
func (p *page) ownLimits(tests []grade.TestResult) {
	for first, last := 0, 0; first < len(tests); first = last + 1 {
		own, names := tests[first].OwnLimits, tests[first].Name
		for last = first; last+1 < len(tests) && tests[last+1].OwnLimits == own; last++ {
			names = tests[first].Name + " to " + tests[last+1].Name
		}
		if own.TimeLimit > 0 {
			p.paragraph("", 4, "Limits on "+text.Safe(names)+": "+limitWords(own.TimeLimit, own.MemoryLimit))
		}
	}
}

// tests writes the table, with each message wrapped in its last column.
func (p *page) tests(tests []grade.TestResult, unchecked []grade.Unchecked) {
	judged := len(tests)
	for _, run := range unchecked {
		outcome := grade.Outcome{Time: run.Time, Memory: run.Memory, Message: "no answer to compare with"}
		tests = append(slices.Clip(tests), grade.TestResult{Name: run.Name, Outcome: outcome})
	}
	if len(tests) == 0 {
		return
	}
	header := []string{"Test", "Verdict", "Time", "Memory", "Message"}
	var rows [][]string
	var anyMessage bool
	for i, test := range tests {
		verdict := "-"
		if i < judged {
			verdict = p.marked(test.Outcome)
		}
		rows = append(rows, []string{fit(test.Name, p.Width*3/10), verdict, duration(test.Time), memory(test.Memory)})
		anyMessage = anyMessage || test.Message != ""
	}
	room := p.Width - usedWidth(header, rows) - columnGap
	for i, test := range tests {
		if anyMessage {
			cell := &page{Style: Style{Width: room}}
			cell.paragraph("", 0, test.Message)
			rows[i] = append(rows[i], strings.TrimSuffix(cell.String(), "\n"))
		}
	}
	p.gap()
	p.table("llrrl", header[:len(rows[0])], rows)
}

// outOf words a score, whose total is 0 if there is no bound.
func outOf(score, total float64) string {
	if total == 0 {
		return number(score)
	}
	return number(score) + " of " + number(total)
}

func (p *page) groups(groups []score.Result) {
	if len(groups) == 0 {
		return
	}
	var rows [][]string
	for _, group := range groups {
		verdict := p.verdict(group.Verdict)
		if group.Needs != "" {
			verdict = "needs " + fit(group.Needs, p.Width/4)
		}
		rows = append(rows, []string{fit(group.Name, p.Width*3/10), verdict, outOf(group.Score, group.Total)})
	}
	p.gap()
	p.table("llr", []string{"Group", "Verdict", "Score"}, rows)
}

const shortDialogue = 40

// dialogue writes at most the first and last lines of what was said.
func (p *page) dialogue(title, said string, most int) {
	p.heading(title + " (> the solution, < the interactor)")
	lines := splitLines(said)
	if len(lines) > most {
		lines = slices.Concat(lines[:most/2], []string{"..."}, lines[len(lines)-most/2:])
	}
	for _, line := range lines {
		fmt.Fprintln(p, window(line, 0, p.Width))
	}
}

// extras writes what a test gives a program besides its input.
func (p *page) extras(args, files []string) {
	for i, words := range [][]string{args, files} {
		if len(words) == 0 {
			continue
		}
		line := []string{"Arguments:", "Files in the working folder:"}[i]
		for _, word := range words {
			line += " " + text.ShellWord(word)
		}
		p.gap()
		fmt.Fprintln(p, line)
	}
}
