package report

import (
	"fmt"
	"strings"
	"time"

	"cairn/judge/internal/config"
	"cairn/judge/internal/text"
	"cairn/judge/internal/verify"
)

// Verify lays out each problem's grid and findings, then a summary.
func Verify(r *verify.Report, style Style) []byte {
	p := &page{Style: style}
	var errors, warnings int
	var failed []string
	var shown marks
	for _, problem := range r.Problems {
		title := problem.ID
		if problem.TimeLimit > 0 {
			title += fmt.Sprintf(" (%s; %s, %s)", count(len(problem.Tests), "test"), time.Duration(problem.TimeLimit*float64(time.Millisecond)), config.Size(problem.MemoryLimit<<10))
		}
		p.heading(fit(title, p.Width))
		p.grid(problem, &shown)
		for _, finding := range problem.Findings {
			p.verifyFinding(finding)
		}
		errors, warnings = errors+problem.Count(verify.Error), warnings+problem.Count(verify.Warning)
		if !problem.OK {
			failed = append(failed, text.Safe(problem.ID))
		}
	}
	p.gap()
	p.gridLegend(shown)
	summary := fmt.Sprintf("%s verified: %s, %s.", count(len(r.Problems), "problem"), count(errors, "error"), count(warnings, "warning"))
	if len(failed) > 0 && len(r.Problems) > 1 {
		summary += " Errors are in " + strings.Join(failed, ", ") + "."
	}
	p.paragraph("", 0, summary)
	p.isolation(r.Isolation, r.Gaps)
	return p.Bytes()
}

func (p *page) verifyFinding(f verify.Finding) {
	colour, place := yellow, f.File
	if f.Level == verify.Error {
		colour = red
	}
	if f.Line > 0 {
		place += fmt.Sprint(":", f.Line)
	}
	// The place stays whole, so that an editor can open it.
	p.gap()
	fmt.Fprintf(p, "%s: %s\n", p.paint(colour, string(f.Level)), text.Safe(place))
	p.paragraph("  ", 2, f.Message)
	if f.Input != "" {
		p.shortInput("  input: ", f.Input)
	}
	p.paragraph("  "+p.paint(faint, "hint:")+" ", 8, f.Hint)
}

// shortInput writes the start of an input, after a lead of plain ASCII.
func (p *page) shortInput(lead, input string) {
	const most = 6
	lines := splitLines(input)
	if len(lines) > most {
		lines = append(lines[:most-1:most-1], fmt.Sprintf("... %d more lines", len(lines)-most+1))
	}
	for _, line := range lines {
		fmt.Fprintln(p, strings.TrimRight(lead+window(line, 0, p.Width-len(lead)), " "))
		lead = strings.Repeat(" ", len(lead))
	}
}
