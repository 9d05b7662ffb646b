// Package icpc loads problem packages in the ICPC (Kattis) format: the legacy
// version, 2025-09 and its drafts, with DOMjudge's additions.
//
// Real packages mix the versions' names for files and keys, so either is read
// wherever it can mean only one thing. What would change a verdict and cannot be
// honoured is refused by name. Links are followed: package layout vets them first.
package icpc

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"cairn/judge/internal/config"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/userfile"
)

// Layout is that of ICPC packages.
var Layout = &loading.Layout{
	Marks: func(dir string) bool { return hasSettings(dir) && hasData(dir) },
	Resembles: func(dir string) bool {
		hasParts := listing.Has(dir, "submissions", "problem_statement", "statement", "input_validators",
			"output_validator", "generators/generators.yaml")
		// Hydro has a problem.yaml too, beside testdata/.
		return (hasData(dir) || hasSettings(dir) && hasParts) && !listing.Has(dir, "testdata")
	},
	Load: load,
	Reads: []string{
		"domjudge-problem.ini", ".timelimit", "testdata.yaml", "output_validator", "output_validators", "graders",
	},
	DeclinesPrograms: func(dir string) bool {
		return loading.Mentions(filepath.Join(dir, "problem.yaml"), `(?m)^validation:\s*["']?default`)
	},
	Settings:      "problem.yaml",
	AddChecker:    "make it the output validator, with validation: custom",
	AddInteractor: "make it the output validator of a problem whose type is interactive",
}

func hasSettings(dir string) bool {
	return listing.Has(dir, "problem.yaml", "domjudge-problem.ini", ".timelimit")
}

func hasData(dir string) bool { return listing.Has(dir, "data/secret", "data/sample") }

// A loader holds one package as it is read. It keeps the first fault and goes on
// with defaults, so that its steps need not check each value.
type loader struct {
	loading.Draft
	languages config.Languages
	err       error
	read      config.Size                     // of settings
	maps      map[*yaml.Node]map[string]value // the entries of each map that was looked into

	legacy, draftVersion bool
	scoring, interactive bool
	custom               value    // the validation key, if it asks for an output validator
	comparesOnly         bool     // the validation key asks for none
	validatorFlags       value    // for every test
	constants            []string // pairs of a sequence and its replacement

	groups        map[string]*problem.Group // by path from data/
	largestAnswer int64
	statesGrading bool
	// answersAreOutputs says that a sample shows its answer as the output.
	answersAreOutputs bool
}

func load(dir string, settings config.Config) (*problem.Problem, error) {
	l := &loader{
		Draft:     loading.NewDraft(dir, settings.Encoding),
		languages: settings.Languages,
		groups:    map[string]*problem.Group{},
		maps:      map[*yaml.Node]map[string]value{},
	}
	l.Unscaled = true
	l.Policy = problem.Published
	for _, step := range []func(){
		l.readProblem, l.readDOMjudge, l.findStatements, l.findOutputValidator, l.findIncluded, l.readData,
		l.refuseOtherTests, l.refuseIdleGrader, l.findInputValidators, l.findSubmissions, l.choosePython,
	} {
		step()
		if l.err != nil {
			return nil, l.err
		}
	}
	return l.Complete()
}

func (l *loader) fail(err error) { l.err = cmp.Or(l.err, err) }

// incomplete is for a file that shows the package to lack something. The message begins with it.
func (l *loader) incomplete(file, format string, args ...any) {
	l.fail(l.Incomplete(file, "%s %s", file, fmt.Sprintf(format, args...)))
}

func (l *loader) path(names ...string) string {
	return filepath.Join(l.Dir, filepath.Join(names...))
}

// list returns the names in a folder that the format does not ignore, in order.
// What is not a folder has none.
func (l *loader) list(dir string) []string {
	names, err := listing.Names(dir)
	l.fail(err)
	return slices.DeleteFunc(names, func(name string) bool { return !l.legacy && strings.HasPrefix(name, "-") })
}

// filesIn returns the files below a folder, or the file that path is.
func (l *loader) filesIn(path string) (files []string) {
	if !userfile.IsFolder(path) {
		return []string{path}
	}
	for _, name := range l.list(path) {
		files = append(files, l.filesIn(filepath.Join(path, name))...)
	}
	return files
}
