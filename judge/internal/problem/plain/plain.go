// Package plain loads a folder of inputs and answers, as Hydro, LOJ and Luogu
// keep them. Settings come from Hydro's config.yaml, if there is one.
//
// Nothing outside the folder is named in the result.
package plain

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"cairn/judge/internal/config"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/text"
)

// icpcParts are what only an ICPC package has.
var icpcParts = []string{"data/sample", "data/secret", "domjudge-problem.ini", "problem_statement"}

// Detect reports whether dir is a folder of plain data, complete or not.
func Detect(dir string) bool {
	if problem.Detect(dir) || slices.ContainsFunc(namesIn(dir), func(name string) bool { return strings.HasPrefix(name, "reference.") }) ||
		slices.ContainsFunc(icpcParts, func(name string) bool { return config.Exists(filepath.Join(dir, name)) }) {
		return false
	}
	return len(dataFolders(dir)) > 0
}

// dataFolders returns the places in dir that have tests or Hydro's settings,
// those with tests first.
func dataFolders(dir string) (folders []string) {
	var configured []string
	for _, name := range []string{"testdata", "data", "."} {
		if folder := filepath.Join(dir, name); len(partsIn(folder)) > 0 {
			folders = append(folders, folder)
		} else if problem.Mentions(hydroConfig(folder), `(?m)^(type|time|memory|cases|subtasks)\s*:`) {
			configured = append(configured, folder)
		}
	}
	if len(folders) == 0 {
		return configured
	}
	return folders
}

// Load reads the problem in dir. A fault is reported in its Broken field.
func Load(dir string, settings config.Config) *problem.Problem {
	absolute, err := filepath.Abs(dir)
	p := &problem.Problem{ID: filepath.Base(absolute), Dir: dir, Encoding: settings.Encoding}
	l := loader{languages: settings.Languages, p: p}
	if err == nil {
		err = l.load()
	}
	if err != nil {
		return &problem.Problem{ID: l.p.ID, Dir: dir, Broken: err}
	}
	return l.p
}

type loader struct {
	p         *problem.Problem
	languages config.Languages
	data      string // the folder of the tests
	file      string // config.yaml, or ""
	settings  settings
}

func (l *loader) load() error {
	folders := append(dataFolders(l.p.Dir), l.p.Dir)
	l.data = folders[0]
	for _, other := range folders[1:max(1, len(folders)-1)] {
		l.warn("the tests in %s are not used: those in %s are", other, l.data)
	}
	l.describe()
	if l.file = cmp.Or(hydroConfig(l.data), hydroConfig(l.p.Dir)); l.file != "" {
		if err := l.readSettings(); err != nil {
			return err
		}
	} else if err := l.noteOtherSettings(); err != nil {
		return err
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

func (l *loader) warn(format string, args ...any) {
	l.p.Warnings = append(l.p.Warnings, fmt.Sprintf(format, args...))
}

func (l *loader) incomplete(format string, args ...any) error {
	return fmt.Errorf("%s is incomplete: %s", l.p.Dir, fmt.Sprintf(format, args...))
}

// nearby returns the files beside the tests, and then those at the problem's top.
func (l *loader) nearby() (paths []string) {
	for _, folder := range slices.Compact([]string{filepath.Clean(l.data), filepath.Clean(l.p.Dir)}) {
		for _, name := range namesIn(folder) {
			if path := filepath.Join(folder, name); !config.IsFolder(path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// noteOtherSettings names the settings files of other judges.
func (l *loader) noteOtherSettings() error {
	for _, path := range l.nearby() {
		switch name := filepath.Base(path); {
		case !slices.Contains([]string{"config.yaml", "config.yml", "config.ini", "config.json", "data.yml", "problem.conf"}, name):
		case problem.Mentions(path, `(?m)^(specialJudge|interactor|extraSourceFiles|userOutput):|^(with_implementer|interaction_mode|submit_answer) +on`):
			return fmt.Errorf("%s asks for a special way of judging, and its format is not supported: describe the problem in Hydro's config.yaml", path)
		default:
			l.warn("%s is not used: limits and scores are read only from a config.yaml in Hydro's format", path)
		}
	}
	return nil
}

var statementName = memo.Regexp(`^(?:problem|statement)(?:[_.]([a-z]{2,3}(?:[-_][A-Za-z]+)?))?\.md$`)

// describe sets the names and the statements.
func (l *loader) describe() {
	p := l.p
	var about struct{ Title, PID string }
	if path := filepath.Join(p.Dir, "problem.yaml"); config.Exists(path) {
		if err := l.readYAML(path, &about); err != nil {
			l.warn("%v", err)
		}
	}
	if p.Title = cmp.Or(about.Title, p.ID); about.PID != "" && about.PID != p.ID {
		p.Aliases = []string{about.PID}
	}
	p.Statements = map[string]string{}
	for _, name := range namesIn(p.Dir) {
		if match := statementName().FindStringSubmatch(name); match != nil {
			p.Statements[cmp.Or(strings.ReplaceAll(match[1], "_", "-"), "en")] = filepath.Join(p.Dir, name)
		}
	}
}

var notANumber = memo.Regexp("cannot unmarshal !!str `(.*)` into (int|float64)$")

func (l *loader) readYAML(path string, into any) error {
	l.p.LoadedFrom = append(l.p.LoadedFrom, path)
	if err := config.CheckFile(path); err != nil {
		return err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return config.Unreadable(path, err)
	}
	if err := yaml.Unmarshal(text.Decode(data), into); err != nil {
		reason := strings.TrimPrefix(err.Error(), "yaml: ")
		if wrong := new(yaml.TypeError); errors.As(err, &wrong) {
			reason = notANumber().ReplaceAllString(wrong.Errors[0], `"$1" must be a number, without quotes`)
		}
		return fmt.Errorf("%s: %s: correct it", path, strings.Join(strings.Fields(reason), " "))
	}
	return nil
}

// namesIn returns what a folder holds in natural order, without clutter.
func namesIn(dir string) (names []string) {
	if !config.IsFolder(dir) {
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
