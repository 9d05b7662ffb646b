package verify

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/testset"
	"cairn/runner"
)

// This file words findings, and records them.

// add records findings, once each.
func (v *verification) add(findings ...Finding) {
	for _, f := range findings {
		f.File = v.Names.Path(f.File)
		f.Message, f.Hint, f.InputFile = v.Names.Text(f.Message), v.Names.Text(f.Hint), v.Names.Text(f.InputFile)
		if !slices.Contains(v.report.Findings, f) {
			v.report.Findings = append(v.report.Findings, f)
		}
	}
}

// addFew records findings of one cause. Past a few, the last one counts the rest.
func (v *verification) addFew(findings []Finding, what string) {
	const few = 5
	if rest := len(findings) - few; rest > 1 {
		findings = findings[:few]
		findings[few-1].Message += fmt.Sprintf("\n%d more %s", rest, what)
	}
	v.add(findings...)
}

// addError records an error, if there is one.
func (v *verification) addError(err error, file string) {
	if err != nil {
		v.add(v.findingOf(err, file))
	}
}

func (v *verification) skip(solution problem.Solution, reason string) {
	v.report.Skipped = append(v.report.Skipped,
		Skipped{v.Names.Path(solution.Path), solution.Label, v.Names.Text(reason)})
}

const languageHint = "'judge doctor' lists the languages that work here, and how to add the others"

// findingOf turns an error into a finding, about file unless the error has a place.
func (v *verification) findingOf(err error, file string) Finding {
	if missing, ok := errors.AsType[*testset.Unavailable](err); ok {
		hint := languageHint
		if extension := filepath.Ext(missing.Path); extension == ".ctd" || extension == ".viva" {
			hint = "no input is held to this validator"
		}
		return Finding{Level: Warning, Kind: Unavailable, File: missing.Path, Hint: hint,
			Message: v.name(missing.Path) + " cannot run here: " + strings.ReplaceAll(missing.Reason, v.p.Dir+"/", "")}
	}
	f := Finding{Level: Error, Kind: JudgeError, File: file, Message: err.Error()}
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		f.Hint = "free some space, run 'judge cache clear', or set JUDGE_CACHE to a folder on another disk"
	case errors.Is(err, runner.ErrBusy):
		f.Hint = "verify again when the machine is quieter"
	case errors.Is(err, lang.ErrBroken):
		f.Hint = "'judge doctor' shows what works on this machine"
	default:
		f.Kind, f.Hint = brokenProblem, "correct it, then verify again for the checks that this one held up"
	}
	if checker, ok := errors.AsType[*runner.CheckerError](err); ok {
		f.File = checker.Name
	} else if place, ok := fault.PlaceOf(err); ok {
		f.File, f.Line = place.File, place.Line
	}
	return f
}

// name returns a path as messages show it: from the problem's folder.
func (v *verification) name(path string) string {
	if below, err := filepath.Rel(v.p.Dir, path); err == nil && filepath.IsLocal(below) {
		return below
	}
	return v.Names.Path(path)
}

// sourceOf returns the file that a test's input comes from.
func (v *verification) sourceOf(test int) string {
	spec := v.p.Tests[test]
	return cmp.Or(spec.Input, spec.Generator.Path, v.p.Generator.Path)
}

func (v *verification) command(program string, args []string) string {
	return strings.Join(append([]string{v.name(program)}, args...), " ")
}

// outcome words a result, as in "WA on samples/1: expected 2".
func outcome(verdict runner.Verdict, test, message string) string {
	s := verdict.String()
	if test != "" {
		s += " on " + test
	}
	if message != "" {
		s += ": " + message
	}
	return s
}

// list joins words as a sentence would, and counts those past the first few.
func list(words []string, conjunction string) string {
	const few = 5
	if len(words) > few+1 {
		words = append(words[:few:few], fmt.Sprint(len(words)-few, " more"))
	}
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
	}
	return strings.Join(words, "")
}

func listTests(names []string, tests []int, conjunction string) string {
	var chosen []string
	for _, i := range tests {
		chosen = append(chosen, names[i])
	}
	return cmp.Or(list(chosen, conjunction), "any test")
}
