package report

import (
	"fmt"
	"math"
	"strings"
	"time"

	"cairn/judge/internal/config"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/text"
	"cairn/runner"
)

// Single lays out a report on one submission, with a row for each test.
func Single(r *grade.Report, style Style) []byte {
	p := &page{Style: style}
	result, problem := r.Results[0], r.Problems[0]
	title := fmt.Sprintf("%s on %s", result.Source, problem.ID)
	if result.TimeLimit > 0 {
		title += fmt.Sprintf(" (%s; %s, %s)", result.Language, time.Duration(math.Round(result.TimeLimit*1000))*time.Microsecond, config.Size(result.MemoryLimit<<10))
	}
	p.paragraph("", 0, text.Safe(title))
	p.tests(result.Tests)
	p.legend(r.Results)

	p.gap()
	if result.Verdict == runner.CE || result.Verdict == runner.JE {
		p.paragraph(p.verdict(result.Verdict)+"  ", 4, result.Message)
	} else {
		outcome := fmt.Sprintf("passed %d of %s, score %s of %s", result.Passed(), count(len(result.Tests), "test"), number(result.Score), number(problem.Total))
		if result.FailedTest != "" {
			outcome = "on " + text.Safe(result.FailedTest) + ": " + outcome
		}
		p.paragraph(p.verdict(result.Verdict)+" ", 4, outcome+".")
	}
	p.isolation(r.Isolation, r.Gaps)
	return p.Bytes()
}

// tests writes the table, with each message wrapped in its last column.
func (p *page) tests(tests []grade.TestResult) {
	if len(tests) == 0 {
		return
	}
	header := []string{"Test", "Verdict", "Time", "Memory", "Message"}
	var rows [][]string
	var anyMessage bool
	for _, test := range tests {
		rows = append(rows, []string{fit(test.Name, p.Width*3/10), p.marked(test.Outcome), duration(test.Time), memory(test.Memory)})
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
