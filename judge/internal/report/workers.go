package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/text"
)

// workers says how many results each gave, if other machines did the judging.
func (p *page) workers(results []grade.Result) {
	tally := map[string]int{}
	for _, result := range results {
		if result.Worker != "" {
			tally[result.Worker]++
		}
	}
	var parts []string
	for _, name := range slices.SortedFunc(maps.Keys(tally), text.NaturalCompare) {
		parts = append(parts, fmt.Sprintf("%s (%d)", text.Safe(name), tally[name]))
	}
	if len(parts) > 0 {
		p.paragraph("", 0, "Workers: "+strings.Join(parts, ", ")+".")
	}
}
