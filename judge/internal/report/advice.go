package report

import (
	"fmt"
	"slices"
	"strings"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/text"
)

// This file words the settings that would pass many of a class.

// AdviceLine returns what leads up to the advice's lines. It is not escaped.
func AdviceLine(a grade.Advice) string {
	return fmt.Sprintf("%s: %d submissions fail only by %s. They pass every test with this under [checker] in %s:",
		a.Problem, len(a.Contestants), strings.Join(a.Causes, " or "), a.File)
}

// AfterAdvice returns what follows all the advice.
func AfterAdvice(all []grade.Advice) string {
	if slices.ContainsFunc(all, func(a grade.Advice) bool { return slices.Contains(a.Causes, "prompts") }) {
		return "Scores have not changed. Any other text counts as a prompt, " +
			"even a wrong answer beside the right one, " +
			"so read some of these outputs first."
	}
	return "Scores have not changed."
}

func (p *page) advice(all []grade.Advice) {
	if len(all) == 0 {
		return
	}
	p.heading("Advice")
	for _, a := range all {
		p.paragraph("", 0, text.Safe(AdviceLine(a)))
		p.paragraph("    ", 4, strings.Join(a.Lines, "\n"))
	}
	p.paragraph("", 0, AfterAdvice(all))
}

func (d *document) advice(all []grade.Advice) {
	if len(all) == 0 {
		return
	}
	d.heading(2, "Advice")
	for _, a := range all {
		d.paragraph(AdviceLine(a))
		d.code(strings.Join(a.Lines, "\n"))
		d.paragraph(list(a.Contestants))
	}
	d.paragraph(AfterAdvice(all))
}
