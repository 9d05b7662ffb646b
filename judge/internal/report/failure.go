package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/text"
	"cairn/runner"
)

// This file shows a solution's author one run: what it was given, and what it printed.

// A contrast is an answer and an output, to be shown side by side.
type contrast struct {
	expected, got []string
	answered      bool
	// skipped lines come before these, and more says that some follow.
	skipped int
	more    bool
	// line and column are those of the first difference, from 1, or 0 if none is known.
	// They are in got, and answerColumn is in expected.
	line, column, answerColumn int
}

// sideBySide writes both outputs around the place where they part.
func (p *page) sideBySide(c contrast) {
	const rowsShown, rowsBefore = 12, 4
	if !c.answered && len(c.got) == 0 {
		return
	}
	line := c.line - 1 - c.skipped
	total := max(len(c.expected), len(c.got), 1)
	first := max(0, min(line-rowsBefore, total-rowsShown))
	width := (p.Width - max(len("Line"), len(strconv.Itoa(c.skipped+total))+2) - 2*columnGap) / 2
	cell := func(lines []string, i, focus int) string {
		if i >= len(lines) {
			return ""
		}
		return window(lines[i], max(focus, 0), width)
	}
	var rows [][]string
	for i := first; i < min(total, first+rowsShown); i++ {
		row := []string{strconv.Itoa(c.skipped + i + 1), cell(c.expected, i, 0), cell(c.got, i, 0)}
		if i == line {
			row = []string{"> " + row[0],
				p.paint(green, cell(c.expected, i, c.answerColumn-1)), p.paint(red, cell(c.got, i, c.column-1))}
		}
		if i == first && !c.answered {
			row[1] = "(not known)"
		}
		rows = append(rows, row)
	}
	if first+rowsShown < total || c.more {
		rows = append(rows, []string{"...", "", ""})
	}
	p.gap()
	p.table("rl", []string{"Line", "Expected", "Got"}, rows)
}

// failedTests shows the first few tests that failed, the one that gave the verdict before the others.
func (p *page) failedTests(result grade.Result, problem grade.Problem, most int) {
	var failed []grade.TestResult
	for _, test := range result.Tests {
		if test.Name == result.FailedTest && test.Evidence != nil {
			failed = slices.Insert(failed, 0, test)
		} else if test.Verdict != runner.AC && test.Evidence != nil {
			failed = append(failed, test)
		}
	}
	for _, run := range failed[:min(len(failed), most)] {
		test := testCalled(problem, run.Name)
		p.inputOf(test, run.Verdict.String())
		switch {
		case run.Dialogue != "": // which is shown whole
		case problem.InteractorHash != "":
			p.dialogue("Dialogue", run.Evidence.Output, shortDialogue)
		case test.Answer.Size == 0 && run.Evidence.Line == 0:
			p.stream("Output", run.Evidence.Output, run.Evidence.Cut)
		case run.Verdict == runner.WA || run.Evidence.Output != "":
			p.difference(test, run)
		}
		p.stream("Standard error", run.Evidence.Stderr, false)
	}
	if len(failed) > most {
		p.gap()
		p.paragraph("", 0, "To see another failure, add --test "+text.ShellWord(failed[most].Name))
	}
}

// unchecked shows the first few outputs that have no answer.
func (p *page) unchecked(runs []grade.Unchecked, problem grade.Problem) {
	const most = 5
	for _, run := range runs[:min(len(runs), most)] {
		p.inputOf(testCalled(problem, run.Name), "no answer")
		if run.Evidence.Output == "" {
			p.heading("No output")
		}
		p.stream("Output", run.Evidence.Output, run.Evidence.Cut)
		p.stream("Standard error", run.Evidence.Stderr, false)
	}
	if len(runs) > most {
		p.gap()
		p.paragraph("", 0, "To see another output, add --test "+text.ShellWord(runs[most].Name))
	}
}

func testCalled(problem grade.Problem, name string) grade.Test {
	if i := slices.IndexFunc(problem.TestList, func(test grade.Test) bool { return test.Name == name }); i >= 0 {
		return problem.TestList[i]
	}
	return grade.Test{Name: name}
}

func (p *page) inputOf(test grade.Test, outcome string) {
	p.extras(test.Args, test.Files)
	p.heading(fmt.Sprintf("Input of %s (%s)", fit(test.Name, p.Width/2), outcome))
	start, _ := test.Input.Start(grade.LongestShown)
	p.input(string(start), test.Input.Size)
}

// stream writes what a program printed, if it printed anything.
func (p *page) stream(title, output string, cut bool) {
	const mostLines = 40
	lines := splitLines(output)
	if len(lines) == 0 {
		return
	}
	if len(lines) > mostLines {
		lines = slices.Concat(lines[:mostLines/2], []string{"..."}, lines[len(lines)-mostLines/2:])
	}
	if cut {
		lines = append(lines, "...")
	}
	p.heading(title)
	p.paragraph("", 0, strings.Join(lines, "\n"))
}

func (p *page) difference(test grade.Test, run grade.TestResult) {
	e := run.Evidence
	// Evidence is from the output's first megabyte.
	answer, _ := test.Answer.Start(4 * grade.LongestShown)
	c := contrast{expected: splitLines(string(answer)), got: splitLines(e.Output), answered: true}
	if run.Verdict == runner.WA {
		c.line, c.column, c.answerColumn = e.Line, e.Column, e.AnswerColumn
	}
	if e.Omitted > 0 {
		c.column -= e.Omitted - len("...")
	}
	// Where the two break their lines differently, the answer moves to meet the output.
	if c.line > 0 && e.AnswerLine > 0 {
		late := min(e.AnswerLine-c.line, len(c.expected))
		c.expected = append(make([]string, max(-late, 0)), c.expected[max(late, 0):]...)
	}
	if e.Cut {
		c.skipped = e.FirstLine - 1
		end := max(c.skipped+len(c.got), c.line)
		if end > c.skipped+len(c.got)+1 {
			return // the difference is further on, and the test's row has it
		}
		c.more = end < len(c.expected)
		c.expected = c.expected[min(c.skipped, len(c.expected)):min(end, len(c.expected))]
	}
	p.sideBySide(c)
}
