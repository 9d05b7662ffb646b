// Package icpc loads problem packages in the ICPC (Kattis) format: the legacy
// version, 2025-09 and its drafts, with DOMjudge's additions.
//
// Real packages mix the versions' names for files and keys, so either is read
// wherever it can mean only one thing. What would change a verdict and cannot be
// honoured is refused by name. Links are followed: package load vets them first.
package icpc

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"cairn/judge/internal/config"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/userfile"
)

// Detect reports whether dir holds an ICPC package, complete or not.
func Detect(dir string) bool {
	has := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return userfile.Exists(filepath.Join(dir, name)) })
	}
	settings, data := has("problem.yaml", "domjudge-problem.ini", ".timelimit"), has("data/secret", "data/sample")
	if settings && data {
		return true
	}
	// Hydro has a problem.yaml too, and Cairn's own folders may have strays.
	parts := has("submissions", "problem_statement", "statement", "input_validators", "output_validator", "generators/generators.yaml")
	return (data || settings && parts) && !problem.Detect(dir) && !has("testdata")
}

// A loader holds one package as it is read. It keeps the first fault and goes on
// with defaults, so that its steps need not check each value.
type loader struct {
	*problem.Problem
	languages config.Languages
	fault     error
	read      config.Size // of settings
	maps      map[*yaml.Node]map[string]value

	legacy, draft        bool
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

// Load reads the package in dir.
func Load(dir string, settings config.Config) (*problem.Problem, error) {
	l := &loader{Problem: problem.New(dir, settings.Encoding), languages: settings.Languages,
		groups: map[string]*problem.Group{}, maps: map[*yaml.Node]map[string]value{}}
	l.Unscaled, l.Policy = true, problem.Published
	for _, step := range []func(){l.readProblem, l.readDOMjudge, l.findStatements, l.findOutputValidator, l.findIncluded,
		l.readData, l.refuseOtherTests, l.refuseIdleGrader, l.findInputValidators, l.findSubmissions, l.choosePython} {
		if step(); l.fault != nil {
			return nil, l.fault
		}
	}
	l.Title = cmp.Or(l.Title, l.ID)
	return l.Problem, nil
}

func (l *loader) fail(err error) { l.fault = cmp.Or(l.fault, err) }

func (l *loader) failf(format string, args ...any) { l.fail(fmt.Errorf(format, args...)) }

func (l *loader) incomplete(format string, args ...any) {
	l.failf("%s is incomplete: %s", l.Dir, fmt.Sprintf(format, args...))
}

func (l *loader) path(names ...string) string {
	return filepath.Join(l.Dir, filepath.Join(names...))
}

// list returns the names in a folder that the format does not ignore, in order.
// What is not a folder has none.
func (l *loader) list(dir string) (names []string) {
	if !userfile.IsFolder(dir) {
		return nil
	}
	entries, err := os.ReadDir(dir)
	l.fail(userfile.Unreadable(dir, err))
	for _, entry := range entries {
		if name := entry.Name(); !problem.IsClutter(name) && (l.legacy || !strings.HasPrefix(name, "-")) {
			names = append(names, name)
		}
	}
	return names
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

func stemOf(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }
