// Package cms loads a task in the format that CMS calls Italian: a folder with task.yaml.
// Its [Task] serves other formats of tasks that are made for CMS.
package cms

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/userfile"
	"cairn/runner"
)

const settingsName = "task.yaml"

// Layout is that of CMS's tasks.
var Layout = &loading.Layout{
	Marks: func(dir string) bool {
		// Other tools have a task.yaml too.
		return listing.Has(dir, settingsName) && (listing.Has(dir, "input/input0.txt", "gen/GEN", "gen/cases.gen") ||
			loading.Mentions(filepath.Join(dir, settingsName), `\bn_input\b`))
	},
	Load:          load,
	Reads:         []string{settingsName, "att"},
	Settings:      settingsName,
	AddChecker:    "make it check/checker.cpp",
	AddInteractor: "communication tasks are not supported",
}

type loader struct {
	*Task
	settings   settings
	plan       plan
	generators []string
}

func load(dir string, settings config.Config) (*problem.Problem, error) {
	l := &loader{Task: NewTask(dir, settingsName, settings)}
	return l.Complete(l.readSettings, l.refuseCommunication, l.addChecker, l.addSolutions, l.readPlan, l.addTests,
		l.addScores, l.roundScore, l.addValidator, l.addStatement, l.admitContestLanguages)
}

// checkFiles returns those in the folders of the checker.
func (l *loader) checkFiles() []string {
	return slices.Concat(l.Listed(l.Path("check")), l.Listed(l.Path("cor")))
}

func (l *loader) refuseCommunication() error {
	for _, path := range slices.Concat(l.checkFiles(), l.Listed(l.Path("sol"))) {
		if slices.Contains([]string{"manager", "stub"}, userfile.Stem(path)) && !l.OutputOnly {
			return fault.Of(path, "makes this a Communication task, and those are not supported")
		}
	}
	return nil
}

// addChecker prefers a source to the executable, which may be for another machine.
func (l *loader) addChecker() error {
	var sources, built []string
	for _, path := range l.checkFiles() {
		switch {
		case userfile.Stem(path) != "checker" && userfile.Stem(path) != "correttore":
		case l.IsSource(path):
			sources = append(sources, path)
		case filepath.Ext(path) == "":
			built = append(built, path)
		}
	}
	switch {
	case len(sources) == 1:
		return l.SetChecker(sources[0])
	case len(built) > 0:
		return l.SetChecker(built[0])
	case len(sources) > 1:
		return fault.Of(sources[0], "and %s could each be the checker", sources[1]).WithFix("remove one")
	}
	return nil
}

// addSolutions adds the graders too. Only the official solutions promise a result.
func (l *loader) addSolutions() error {
	files := l.Listed(l.Path("sol"))
	l.AddGraders("grader", files)
	if at := slices.IndexFunc(files, func(f string) bool { return userfile.Stem(f) == "grader" }); at >= 0 &&
		l.Included == nil {
		return fault.Of(files[at], "is a grader in no language that is known").WithFix("add it to config.toml")
	}
	for _, path := range files {
		if !l.IsSource(path) || userfile.Stem(path) == "grader" || strings.HasSuffix(path, "lib.pas") {
			continue
		}
		solution := problem.Solution{Code: lang.Code{Path: path}, Label: "any"}
		official := userfile.Stem(path) == "soluzione" || userfile.Stem(path) == "solution"
		if official && (!l.Reference.Exists() || filepath.Ext(path) == ".cpp") {
			l.Reference = solution.Code
		}
		if official && !l.OutputOnly { // there, the best outputs are seldom known
			solution.Label, solution.SetsPace = "AC", true
			solution.Expect = []problem.Expectation{{Permitted: []runner.Verdict{runner.AC}}}
		}
		l.Solutions = append(l.Solutions, solution)
	}
	return nil
}

// addValidator calls it as cmsMake does: with the input's file, and its subtask from 1.
func (l *loader) addValidator() error {
	for _, path := range l.Sources("gen", "validator") {
		l.WarnUnused(path, "CMS's validator is called valida")
	}
	for _, path := range l.Sources("gen", "valida") {
		code, err := l.Program(path)
		if err != nil {
			l.Warnf("the validator is not run: %v", err)
			continue
		}
		l.Validators = append(l.Validators,
			problem.Validator{Name: filepath.Base(path), Code: code, Convention: runner.Testlib})
	}
	return nil
}

func (l *loader) addStatement() error {
	for _, name := range []string{"testo/testo.pdf", "statement/statement.pdf"} {
		if userfile.Exists(l.Path(name)) {
			l.Statements[cmp.Or(l.settings.language, "it")] = l.Path(name)
		}
	}
	return nil
}
