package export

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/layout/icpc"
	"cairn/judge/internal/problem"
	"cairn/runner"
)

// This file has the settings and labels of a legacy package.

func (w *icpcWriter) addLegacyParts() {
	w.addOutputValidator("output_validators/validator")
	w.addInputValidators(w.chooseInputFlags())
	flags := w.addLegacyTests()
	w.addLegacySettings(w.addStatements(), flags)

	for _, name := range slices.Sorted(maps.Keys(w.files)) {
		switch folders := strings.Split(name, "/"); {
		case len(folders) > 2 && folders[0] == "attachments":
			w.lacks("attachments/" + folders[1] + " is a folder")
		case len(folders) > 2 && folders[0] == "include" && folders[1] == icpc.AnyLanguage:
			w.lacks("it includes files in every language")
		}
	}
	if languages := w.problem.Conditions.Languages; len(languages) > 0 {
		w.warnf("a legacy package cannot keep submissions to %s: set that in the judging system, or use --to icpc",
			strings.Join(languages, ", "))
	}
}

// lacks refuses what only the later format can express.
func (w *icpcWriter) lacks(what string) {
	w.failf("%s, which the legacy format does not allow: use --to icpc", what)
}

// validatorScores reports whether the output validator gives the tests their scores.
func (w *icpcWriter) validatorScores() bool { return w.Package.Type == Scoring && w.judges.mayScore }

func (w *icpcWriter) addLegacySettings(names map[string]string, flags string) {
	settings := struct {
		Type       Type            `yaml:"type"`
		Name       string          `yaml:"name"`
		UUID       string          `yaml:"uuid"`
		Limits     limitSettings   `yaml:"limits"`
		Validation string          `yaml:"validation"`
		Flags      string          `yaml:"validator_flags,omitempty"`
		Grading    map[string]bool `yaml:"grading,omitempty"`
	}{
		Type: w.Package.Type, Name: cmp.Or(names["en"], w.problem.Title), UUID: uuidOf(w.problem),
		Limits: w.limits(), Validation: "default", Flags: flags,
	}
	// Kattis always derives the time limit. Its own factor of 5 would often pass the stated one.
	const usualFactor = 2
	limits := &settings.Limits
	limits.Multiplier = cmp.Or(limits.Multipliers["ac_to_time_limit"], usualFactor)
	limits.Margin = limits.Multipliers["time_limit_to_tle"]
	limits.Time, limits.Resolution, limits.Multipliers = 0, 0, nil

	if !w.judges.none() || lacksFlags(w.problem.Rule) {
		settings.Validation = strings.TrimSpace("custom " + string(typeWords[w.kind.Name]))
	}
	if w.validatorScores() {
		settings.Validation += " score"
	}
	if w.Groups > 0 {
		settings.Grading = map[string]bool{"show_test_data_groups": true}
	}
	w.addForDOMjudge()
	w.addYAML("problem.yaml", settings)
}

// legacyFolder returns a solution's folder, given the one that its label has in 2025-09,
// or "" if it is left out. A legacy folder is for one overall result, and any score above 0
// is AC. Where the label does not settle that result, the solution is run.
func (w *icpcWriter) legacyFolder(ctx context.Context, s problem.Solution, labelled string) string {
	isFailure := slices.Contains(slices.Collect(maps.Values(icpc.FailureFolders)), labelled)
	if labelled == icpc.AcceptedFolder || isFailure && w.Package.Type == PassFail {
		return labelled
	}
	result, err := w.judge(ctx, w.problem, s, w.Exporter.Limits)
	switch {
	case errors.As(err, new(*lang.MissingError)):
		w.warnf("%s is not exported, as it cannot run here to show which folder it belongs in", s.Path)
		return ""
	case err != nil:
		w.fail(err)
		return ""
	case w.Package.Type == Scoring && result.Score > 0 && result.Score < w.plan.total:
		return icpc.PartialFolder
	case w.Package.Type == PassFail || result.Score == 0:
		if verdict := w.firstFailure(result); verdict != runner.AC {
			return icpc.FailureFolders[icpc.WordsFor(verdict)[0]]
		}
	}
	w.warnf("%s is not exported, as the legacy format has no folder for its label and its result, %s: "+
		"--to icpc has", s.Path, outcome(result))
	return ""
}

// firstFailure returns the verdict of the first test that counts and is known to fail, or else AC.
func (w *icpcWriter) firstFailure(result grade.Result) runner.Verdict {
	failed := map[string]runner.Verdict{}
	for _, test := range result.Tests {
		if test.Verdict != runner.AC && len(icpc.WordsFor(test.Verdict)) > 0 {
			failed[test.Name] = test.Verdict
		}
	}
	folders := w.plan.folders()
	if w.Package.Type == Scoring {
		folders = w.plan.secret
	}
	for _, folder := range folders {
		for _, p := range append(neededBy(folder), folder) {
			for _, test := range p.tests {
				if verdict, known := failed[w.problem.Tests[test].Name]; known {
					return verdict
				}
			}
		}
	}
	return runner.AC
}
