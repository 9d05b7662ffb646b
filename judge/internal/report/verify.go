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
			title += fmt.Sprintf(" (%s; %s, %s)", text.Count(len(problem.Tests), "test"),
				time.Duration(problem.TimeLimit*float64(time.Millisecond)), config.Size(problem.MemoryLimit<<10))
		}
		p.heading(fit(title, p.Width))
		p.grid(problem, &shown)
		p.mutants(problem.Mutants)
		p.verifyFindings(problem.Findings)
		errors, warnings = errors+problem.Count(verify.Error), warnings+problem.Count(verify.Warning)
		if !problem.OK {
			failed = append(failed, text.Safe(problem.ID))
		}
	}
	p.gap()
	p.gridLegend(shown)
	summary := fmt.Sprintf("%s verified: %s, %s.",
		text.Count(len(r.Problems), "problem"), text.Count(errors, "error"), text.Count(warnings, "warning"))
	if len(failed) > 0 && len(r.Problems) > 1 {
		summary += " Errors are in " + strings.Join(failed, ", ") + "."
	}
	p.paragraph("", 0, summary)
	p.isolation(r.Isolation, r.Gaps)
	return p.Bytes()
}

// verifyFindings lists the programs that cannot run together, as one package
// may have a dozen.
func (p *page) verifyFindings(findings []verify.Finding) {
	var unavailable []verify.Finding
	for _, f := range findings {
		if f.Kind == verify.Unavailable {
			unavailable = append(unavailable, f)
		} else {
			p.verifyFinding(f)
		}
	}
	if len(unavailable) == 1 {
		p.verifyFinding(unavailable[0])
	} else if len(unavailable) > 1 {
		p.gap()
		fmt.Fprintf(p, "%s: %d programs cannot run here\n", p.paint(yellow, string(verify.Warning)), len(unavailable))
		for _, f := range unavailable {
			brief, _, _ := strings.Cut(strings.Replace(f.Message, " cannot run here:", ":", 1), "; rename the file")
			p.paragraph("  ", 4, brief)
		}
		p.hint(unavailable[0].Hint)
	}
}

func (p *page) hint(hint string) { p.paragraph("  "+p.paint(faint, "hint:")+" ", 8, hint) }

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
	} else if f.InputFile != "" {
		fmt.Fprintln(p, "  input:", text.Safe(f.InputFile))
	}
	p.hint(f.Hint)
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

// mutants gives the figures, and the survivors that are not findings.
func (p *page) mutants(m *verify.Mutants) {
	if m == nil {
		return
	}
	byStatus := map[verify.Status][]verify.Survivor{}
	for _, s := range m.Survivors {
		byStatus[s.Status] = append(byStatus[s.Status], s)
	}
	figures := fmt.Sprintf("the tests kill %d of %d (%d%%)",
		m.Killed, m.Made-m.Dropped, 100*m.Killed/max(m.Made-m.Dropped, 1))
	switch killable := len(byStatus[verify.Killable]); {
	case m.Made == m.Dropped:
		figures = "the reference has none"
	case killable > 0:
		figures += fmt.Sprintf(", and other inputs kill %d more", killable)
	}
	if m.Dropped > 0 {
		figures += fmt.Sprintf("; another %d did not build, or built to the same program", m.Dropped)
	}
	p.gap()
	p.paragraph(p.paint(bold, "Mutants:")+" ", 2, figures+".")
	searched := "no difference on " + text.Count(m.Searched, "more input")
	if m.Searched == 0 {
		searched = "no other input was tried, which needs a generator or an input format"
	}
	p.survivors("Possibly equivalent ("+searched+"):", byStatus[verify.PossiblyEquivalent])
	p.survivors("Too slow, but by too little to rely on:", byStatus[verify.NearTimeLimit])
}

func (p *page) survivors(title string, survivors []verify.Survivor) {
	if len(survivors) > 0 {
		p.paragraph("", 0, title)
	}
	for _, s := range survivors {
		lead := fmt.Sprintf("  line %-3d  ", s.Line)
		change := "  (" + fit(s.Change, p.Width/2) + ")"
		same := 0
		for same < min(len(s.Before), len(s.After)) && s.Before[same] == s.After[same] {
			same++
		}
		fmt.Fprintln(p, lead+window(s.After, same, p.Width-len(lead)-widest(change))+p.paint(faint, change))
	}
}
