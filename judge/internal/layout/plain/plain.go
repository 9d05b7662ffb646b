// Package plain loads a folder of inputs and answers, as Hydro, LOJ and Luogu
// keep them. Settings come from Hydro's config.yaml, if there is one.
//
// Nothing outside the folder is named in the result.
package plain

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

// icpcParts are what only an ICPC package has.
var icpcParts = []string{"data/sample", "data/secret", "domjudge-problem.ini", "problem_statement"}

// Detect reports whether dir is a folder of plain data, complete or not.
func Detect(dir string) bool {
	if problem.Detect(dir) || slices.ContainsFunc(namesIn(dir), func(name string) bool { return strings.HasPrefix(name, "reference.") }) ||
		slices.ContainsFunc(icpcParts, func(name string) bool { return userfile.Exists(filepath.Join(dir, name)) }) {
		return false
	}
	return dataFolder(dir) != ""
}

// dataFolder returns the first place in dir that has tests, or else Hydro's settings.
func dataFolder(dir string) (folder string) {
	for _, name := range append(slices.Clone(problem.DataFolders), ".") {
		place := filepath.Join(dir, name)
		if !userfile.IsFolder(place) {
			continue
		}
		if listing, _ := problem.ListTests(place, false); len(listing.Tests) > 0 {
			return place
		}
		if folder == "" && problem.Mentions(hydroConfig(place), `(?m)^(type|time|memory|cases|subtasks)\s*:`) {
			folder = place
		}
	}
	return folder
}

// Load reads the problem in dir.
func Load(dir string, settings config.Config) (*problem.Problem, error) {
	l := loader{languages: settings.Languages, p: problem.New(dir, settings.Encoding), tests: map[[2]string]int{}}
	if err := l.load(); err != nil {
		return nil, err
	}
	return l.p, nil
}

type loader struct {
	p         *problem.Problem
	languages config.Languages
	data      string // the folder of the tests
	file      string // config.yaml, or ""
	settings  settings
	tests     map[[2]string]int // indexes by input and answer
}

func (l *loader) load() error {
	l.data = cmp.Or(dataFolder(l.p.Dir), filepath.Clean(l.p.Dir))
	if err := l.describe(); err != nil {
		return err
	}
	if l.file = cmp.Or(hydroConfig(l.data), hydroConfig(l.p.Dir)); l.file != "" {
		if err := l.readSettings(); err != nil {
			return err
		}
	}
	if err := l.addPrograms(); err != nil {
		return err
	}
	if l.file != "" {
		return l.addSubtasks()
	}
	cases, err := l.findCases()
	for _, c := range cases {
		if err == nil {
			_, err = l.addTest(c)
		}
	}
	return err
}

func (l *loader) incomplete(format string, args ...any) error {
	return fmt.Errorf("%s is incomplete: %s", l.p.Dir, fmt.Sprintf(format, args...))
}

// nearby returns the files beside the tests, and then those at the problem's top.
func (l *loader) nearby() (paths []string) {
	for _, folder := range slices.Compact([]string{filepath.Clean(l.data), filepath.Clean(l.p.Dir)}) {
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
	p := l.p
	var about struct{ Title, PID string }
	if path := filepath.Join(p.Dir, "problem.yaml"); userfile.Exists(path) {
		unknown, err := l.readYAML(path, "title pid", &about)
		if err != nil {
			l.p.Warnf("%v", err)
		}
		if at := slices.IndexFunc(unknown, problem.SoundsLikeMarking); at >= 0 {
			return fmt.Errorf("%s: the key %q is not read: state it in Hydro's config.yaml and remove it here, "+
				"or, for an ICPC package, put the tests in data/secret/", path, unknown[at])
		}
		if text.HasStrayBytes(about.PID) {
			return fmt.Errorf("%s: pid: %s", path, p.StrayBytes())
		}
		p.SetTitle(about.Title, path)
	}
	p.Title = cmp.Or(p.Title, p.ID)
	if about.PID != "" && about.PID != p.ID {
		p.Aliases = []string{about.PID}
	}
	p.Statements = map[string]string{}
	for _, name := range namesIn(p.Dir) {
		if match := statementName().FindStringSubmatch(name); match != nil {
			p.Statements[cmp.Or(strings.ReplaceAll(match[1], "_", "-"), "en")] = filepath.Join(p.Dir, name)
		}
	}
	return nil
}

// namesIn returns what a folder holds in natural order, without clutter.
func namesIn(dir string) (names []string) {
	if !userfile.IsFolder(dir) {
		return nil
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !problem.IsClutter(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	slices.SortFunc(names, text.NaturalCompare)
	return names
}
