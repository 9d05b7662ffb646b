package report

import (
	"strings"

	"cairn/judge/internal/explain"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/text"
)

// why writes what is known of the cause of a program's failure.
func (p *page) why(result grade.Result) {
	for _, test := range result.Tests {
		p.fault(text.Safe(test.Name), test.Fault, test.Message)
	}
	p.hints(result.Hints)
}

// fault writes what a debug build gave on an input, unless the message has said it.
func (p *page) fault(input, fault, message string) {
	if !strings.HasSuffix(message, fault) {
		p.gap()
		p.paragraph("", 4, "Debug run on "+input+": "+fault)
	}
}

func (p *page) hints(hints []explain.Hint) {
	if len(hints) > 0 {
		p.gap()
	}
	for _, hint := range hints {
		p.paragraph("Hint: ", 4, hint.String())
	}
}

// hintLines returns the hints of a group's members, each after its name if there are several.
func hintLines(group grade.FailureGroup) (lines []string) {
	for _, result := range group.Results {
		for _, hint := range result.Hints {
			if len(group.Results) > 1 {
				hint.File = text.Safe(result.Contestant) + "'s " + hint.File
			}
			lines = append(lines, hint.String())
		}
	}
	return lines
}
