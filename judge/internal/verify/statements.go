package verify

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/statement"
)

const (
	brokenStatement Kind = "broken-statement"
	staleStatement  Kind = "stale-statement"
)

// checkStatements finds what would keep a Markdown statement out of a booklet.
func (v *verification) checkStatements(context.Context) {
	report := func(level Level, kind Kind, faults ...error) {
		var findings []Finding
		for _, err := range faults {
			place, _ := fault.PlaceOf(err)
			message := strings.TrimPrefix(err.Error(), place.String()+": ")
			findings = append(findings,
				Finding{Level: level, Kind: kind, File: place.File, Line: place.Line, Message: message})
		}
		v.addFew(findings, "faults in this statement")
	}
	// Another tool's statement may be right for that tool.
	level := Warning
	if v.standard.advises {
		level = Error
	}
	var samples []statement.Sample
	for _, language := range slices.Sorted(maps.Keys(v.p.Statements)) {
		path := v.p.Statements[language]
		if filepath.Ext(path) != ".md" {
			continue
		}
		document, err := statement.Read(v.p, path)
		if err == nil && samples == nil {
			samples, err = statement.SamplesOf(v.p, v.set.Tests)
		}
		if err != nil {
			report(level, brokenStatement, err)
			continue
		}
		report(level, brokenStatement, document.Faults()...)
		report(Warning, staleStatement, append(document.PlaceSamples(samples), document.PlaceSubtasks(v.p)...)...)
	}
}
