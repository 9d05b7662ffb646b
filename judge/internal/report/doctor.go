package report

import (
	"fmt"
	"slices"
	"strings"

	"cairn/judge/internal/doctor"
	"cairn/judge/internal/text"
)

// Doctor lays out what this machine can do, and how to fix the rest.
func Doctor(r *doctor.Report, style Style) []byte {
	p := &page{Style: style}
	status := func(ok bool, otherwise string) string {
		if ok {
			return p.paint(green, "ok")
		}
		return p.paint(red, otherwise)
	}

	header := []string{"A program cannot"}
	var rows [][]string
	for _, level := range r.Levels {
		if level.Available {
			header = append(header, string(level.Name))
		}
		for i, guard := range level.Guards {
			if i == len(rows) {
				rows = append(rows, []string{guard.Name})
			}
			failure := "IT CAN"
			if guard.Message != "" {
				failure = "untried"
			}
			rows[i] = append(rows[i], status(guard.Holds, failure))
		}
	}
	p.table("l", header, rows)
	for _, level := range r.Levels {
		notes := slices.Clone(level.Gaps)
		if !level.Available {
			notes = append(notes, level.Message, "To fix: "+level.Fix)
		}
		for _, guard := range level.Guards {
			if guard.Message != "" {
				notes = append(notes, guard.Name+": "+guard.Message)
			}
		}
		if len(notes) > 0 {
			p.heading(string(level.Name))
			p.paragraph("    ", 4, strings.Join(notes, "\n"))
		}
	}

	rows = nil
	for _, language := range r.Languages {
		rows = append(rows, []string{fit(language.ID, 12), status(language.Status == doctor.Works,
			string(language.Status)), fit(language.Version, p.Width-12-7-2*columnGap)})
	}
	p.gap()
	p.table("l", []string{"Language", "A+B", "Version"}, rows)
	for _, language := range r.Languages {
		if language.Message != "" {
			p.heading(fit(language.ID, p.Width))
			p.paragraph("    ", 4, language.Message)
		}
	}

	p.gap()
	p.paragraph("", 0, fmt.Sprintf("Programs run %d at a time. The cache is in %s.", r.Jobs, text.Safe(r.Cache)))
	p.isolation(r.Isolation, nil)
	return p.Bytes()
}
