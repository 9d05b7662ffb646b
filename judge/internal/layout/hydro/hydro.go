// Package hydro loads a folder of inputs and answers, as Hydro, LOJ and Luogu
// keep them. Settings come from Hydro's config.yaml, if there is one.
//
// Nothing outside the folder is named in the result.
package hydro

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

// Layout is that of plain data, with or without Hydro's settings.
var Layout = &loading.Layout{
	Resembles:     resembles,
	Load:          load,
	TestsSuffice:  true,
	Settings:      "problem.toml or Hydro's config.yaml",
	AddChecker:    "name its source in config.yaml, under checker, with checker_type: testlib",
	AddInteractor: "name its source in config.yaml, under interactor, with type: interactive",
}

// resembles leaves out a folder with a reference or with parts of an ICPC package,
// which this layout has no use for.
func resembles(dir string) bool {
	isReference := func(name string) bool { return strings.HasPrefix(name, "reference.") }
	return !slices.ContainsFunc(namesIn(dir), isReference) &&
		!listing.Has(dir, "data/sample", "data/secret", "domjudge-problem.ini", "problem_statement") &&
		dataFolder(dir) != ""
}

// dataFolder returns the first place in dir that has tests, or else Hydro's settings.
func dataFolder(dir string) (folder string) {
	for _, name := range append(slices.Clone(listing.DataFolders), ".") {
		place := filepath.Join(dir, name)
		if !userfile.IsFolder(place) {
			continue
		}
		if found, _ := listing.Tests(place, false); len(found.Tests) > 0 {
			return place
		}
		if folder == "" && loading.Mentions(hydroConfig(place), `(?m)^(type|time|memory|cases|subtasks)\s*:`) {
			folder = place
		}
	}
	return folder
}

type loader struct {
	loading.Draft
	languages config.Languages
	data      string // the folder of the tests
	file      string // config.yaml, or ""
	settings  settings
	tests     map[testKey]int   // indexes
	names     map[string]bool   // of the tests
	files     map[string]string // for every test's working folder
}

// A testKey is what makes two cases one test.
type testKey struct {
	input, answer, outputName string
	limits                    config.Limits
}

func load(dir string, settings config.Config) (*problem.Problem, error) {
	l := &loader{
		Draft:     loading.NewDraft(dir, settings.Encoding),
		languages: settings.Languages,
		data:      cmp.Or(dataFolder(dir), filepath.Clean(dir)),
		tests:     map[testKey]int{},
		names:     map[string]bool{},
		files:     map[string]string{},
	}
	l.file = cmp.Or(hydroConfig(l.data), hydroConfig(dir))
	if l.file == "" {
		return l.Complete(l.describe, l.addPrograms, l.addCases)
	}
	l.Noted.SettingsFile = l.file
	return l.Complete(l.describe, l.readSettings, l.readLanguages, l.addUserFiles, l.addPrograms, l.addSubtasks)
}

// nearby returns the files beside the tests, and then those at the problem's top.
func (l *loader) nearby() (paths []string) {
	for _, folder := range slices.Compact([]string{l.data, filepath.Clean(l.Dir)}) {
		for _, name := range namesIn(folder) {
			if path := filepath.Join(folder, name); !userfile.IsFolder(path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

var statementName = memo.Regexp(`^(?:problem|statement)(?:[_.]([a-z]{2,3}(?:[-_][A-Za-z]+)?))?\.md$`)

// describe sets the names and the statements.
func (l *loader) describe() error {
	var about struct{ Title, PID string }
	if path := filepath.Join(l.Dir, "problem.yaml"); userfile.Exists(path) {
		unknown, err := l.readYAML(path, "title pid", &about)
		if err != nil {
			l.Warnf("%v", err)
		}
		if at := slices.IndexFunc(unknown, loading.SoundsLikeMarking); at >= 0 {
			return fault.In(path, "the key %q is not read: state it in Hydro's config.yaml and remove it here, "+
				"or, for an ICPC package, put the tests in data/secret/", unknown[at])
		}
		if text.HasStrayBytes(about.PID) {
			return fault.In(path, "pid: %s", l.StrayBytes())
		}
		l.SetTitle(about.Title, path)
	}
	if about.PID != "" && about.PID != l.ID {
		l.Aliases = []string{about.PID}
	}
	for _, name := range namesIn(l.Dir) {
		if match := statementName().FindStringSubmatch(name); match != nil {
			l.Statements[cmp.Or(strings.ReplaceAll(match[1], "_", "-"), "en")] = filepath.Join(l.Dir, name)
		}
	}
	return nil
}

// namesIn returns what a folder holds in natural order, without clutter.
func namesIn(dir string) []string {
	names, _ := listing.Names(dir)
	slices.SortFunc(names, text.NaturalCompare)
	return names
}
