package icpc

import (
	"cmp"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/problem"
)

// This file reads what a package asks of programs, and promises them.

func (l *loader) readConditions(settings value) {
	limits := settings.get("limits")
	l.Conditions = problem.Conditions{
		Languages:     l.readLanguages(settings.get("languages")),
		LargestSource: config.Size(limits.get("code").amount(0) * (1 << 10)),
		Build: config.BuildLimits{
			Time:   cmp.Or(seconds(limits.get("compilation_time").amount(0)), loading.BuildTime),
			Memory: mebibytes(limits.get("compilation_memory").amount(0)),
		},
		Checking: config.Limits{
			Time:   seconds(limits.get("validation_time").amount(0)),
			Memory: mebibytes(limits.get("validation_memory").amount(0)),
			Output: mebibytes(limits.get("validation_output").amount(0)),
		},
		// Contest systems bound threads as the kernel does, and juries label by that.
		RefuseThreads: true,
		OwnFiles:      true,
	}
	// The legacy version has no such key, and the format's own tools then allow writing.
	if allowed := settings.get("allow_file_writing"); allowed.truth() {
		l.Conditions.Writing = problem.WritingLikeOutput
	} else if allowed.stated() || !l.legacy {
		l.Conditions.Writing = problem.NoWriting
	}
}

// readLanguages returns the IDs of the languages that are allowed, or nil for all.
func (l *loader) readLanguages(allowed value) (ids []string) {
	for _, code := range strings.Fields(strings.ReplaceAll(strings.Join(allowed.words(), " "), ",", " ")) {
		switch id := languageID(strings.ToLower(code)); id {
		case "all":
			return nil
		case "python", "pypy":
			ids = append(ids, "python", "pypy")
		default:
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	if len(ids) > 0 && !slices.ContainsFunc(ids, func(id string) bool { return l.languages[id] != nil }) {
		allowed.failf("none of these is a language that Cairn has, so no submission could pass: " +
			"use the format's codes, like cpp and python3, or add the language to config.toml")
	}
	return slices.Compact(ids)
}
