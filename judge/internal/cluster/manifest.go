package cluster

import (
	"errors"
	"maps"
	"regexp"
	"slices"

	"cairn/judge/internal/config"
	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
)

// A manifest is all that judging one problem takes, but for the content of files.
type manifest struct {
	Task problem.Task
	// Needs stands for the groups' own, which would arrive as copies of other groups.
	Needs    []groupNeed
	Tests    []manifestTest
	Files    trees // those that the task and the tests name
	Settings settings
	Stated   config.Limits // as in testset.Set: the tests may have lost theirs to the command line's

	// These are the grader's. The limits are final.
	Limits             config.Limits
	Scoring            config.Scoring
	AllTests, Dialogue bool
}

// A groupNeed has the indexes of two groups, in the order of [problem.Group.All].
type groupNeed struct{ Group, Needed int }

// A manifestTest is a testset.Test with hashes in place of its data.
type manifestTest struct {
	problem.TestRules
	Input, Answer, Key, Doubt string
}

// settings are the part of config.toml in which a worker follows the workspace.
type settings struct {
	Limits, Setter config.Limits
	Scoring        config.Scoring
	Build          config.BuildLimits
	Languages      map[string]languageSettings
}

// languageSettings are the keys of a language that name no command and no file.
type languageSettings struct {
	Name, FirstLine                       string
	Extensions                            []string
	BuildFactor, TimeFactor, MemoryFactor float64
	MemoryAllowance                       config.Size
}

func (s languageSettings) over(l config.Language) *config.Language {
	l.Name, l.FirstLine, l.Extensions = s.Name, s.FirstLine, s.Extensions
	l.BuildFactor, l.TimeFactor, l.MemoryFactor = s.BuildFactor, s.TimeFactor, s.MemoryFactor
	l.MemoryAllowance = s.MemoryAllowance
	return &l
}

func settingsOf(c config.Config) settings {
	s := settings{c.Limits, c.Setter, c.Scoring, c.Build, map[string]languageSettings{}}
	s.Scoring.Weight = nil // it changes no result
	for id, l := range c.Languages {
		s.Languages[id] = languageSettings{
			l.Name, l.FirstLine, l.Extensions, l.BuildFactor, l.TimeFactor, l.MemoryFactor, l.MemoryAllowance,
		}
	}
	return s
}

// over returns a worker's configuration with the workspace's settings.
func (s settings) over(own config.Config) config.Config {
	own.Limits, own.Setter, own.Scoring, own.Build = s.Limits, s.Setter, s.Scoring, s.Build
	own.Languages = maps.Clone(own.Languages)
	for id, language := range own.Languages {
		theirs, known := s.Languages[id]
		if !known { // then no file is in it
			theirs = languageSettings{Name: language.Name, TimeFactor: 1, MemoryFactor: 1}
		}
		own.Languages[id] = theirs.over(*language)
	}
	return own
}

// setTask gives the manifest a copy of a task that shares nothing with it.
func (m *manifest) setTask(task problem.Task) error {
	groups := slices.Collect(task.Groups.All)
	for i, group := range groups {
		for _, needed := range group.Needs {
			m.Needs = append(m.Needs, groupNeed{i, slices.Index(groups, needed)})
		}
	}
	task.Groups = withoutNeeds(task.Groups)
	task.Scoring.Weight = nil // it changes no result
	return decode(encode(task), &m.Task)
}

func withoutNeeds(g *problem.Group) *problem.Group {
	if g == nil {
		return nil
	}
	bare := *g
	bare.Needs, bare.Members = nil, slices.Clone(g.Members)
	for i, member := range g.Members {
		bare.Members[i].Group = withoutNeeds(member.Group)
	}
	return &bare
}

// readManifest decodes a manifest, and gives its groups their needs again.
func readManifest(data []byte) (*manifest, error) {
	m := new(manifest)
	if err := decode(data, m); err != nil {
		return nil, err
	}
	groups := slices.Collect(m.Task.Groups.All)
	if !m.isSound(groups) {
		return nil, errors.New("the problem's manifest is not sound")
	}
	for _, need := range m.Needs {
		groups[need.Group].Needs = append(groups[need.Group].Needs, groups[need.Needed])
	}
	return m, nil
}

// isSound checks what every grading command ensures, and judging takes on trust.
func (m *manifest) isSound(groups []*problem.Group) bool {
	sound := len(m.Tests) > 0 && m.Settings.Build.Time > 0 && m.Settings.Build.Memory > 0
	for _, l := range []config.Limits{m.Limits, m.Settings.Limits, m.Settings.Setter} {
		sound = sound && l.Time > 0 && l.Memory > 0 && l.Output > 0 && l.Threads > 0
	}
	for _, l := range m.Settings.Languages {
		_, err := regexp.Compile(l.FirstLine)
		sound = sound && err == nil &&
			l.TimeFactor > 0 && l.MemoryFactor > 0 && l.BuildFactor >= 0 && l.MemoryAllowance >= 0
	}
	for _, checker := range []*problem.Checker{m.Task.Checker, m.Task.Interactor} {
		sound = sound && (checker == nil || checker.Exists())
	}
	for _, group := range groups {
		sound = sound && len(group.Needs) == 0 && !slices.ContainsFunc(group.Members, func(member problem.Member) bool {
			return member.Group == nil && (member.Test < 0 || member.Test >= len(m.Tests))
		})
	}
	for _, need := range m.Needs {
		sound = sound && 0 <= need.Needed && need.Needed < need.Group && need.Group < len(groups)
	}
	return sound
}

// programs returns those that judging may run.
func (m *manifest) programs() (programs []*lang.Code) {
	for _, checker := range []*problem.Checker{m.Task.Checker, m.Task.Interactor} {
		for ; checker != nil; checker = checker.Next {
			programs = append(programs, &checker.Code)
		}
	}
	for group := range m.Task.Groups.All {
		programs = append(programs, &group.Grader)
	}
	return slices.DeleteFunc(programs, func(code *lang.Code) bool { return !code.Exists() })
}

// A pathMapper gives the path to use in place of another, which is data, such as
// a test's, or else part of a program. Its methods are the one list of the paths in a job: a
// batch sends the files that they visit, and a worker opens no others.
type pathMapper func(path string, isData bool) string

func (f pathMapper) manifest(m *manifest) {
	m.Task.Included = f.included(m.Task.Included)
	for _, code := range m.programs() {
		*code = f.code(*code)
	}
	for i := range m.Tests {
		m.Tests[i].Files = f.data(m.Tests[i].Files)
	}
}

func (f pathMapper) code(c lang.Code) lang.Code {
	if !c.Exists() {
		return lang.Code{}
	}
	c.Path = f(c.Path, c.Language == evaluate.Outputs)
	c.Included = f.included(c.Included)
	c.Beside = f.sources(c.Beside)
	return c
}

func (f pathMapper) included(included lang.Included) lang.Included {
	included = maps.Clone(included)
	for id, paths := range included {
		included[id] = f.sources(paths)
	}
	return included
}

func (f pathMapper) sources(paths []string) []string {
	paths = slices.Clone(paths)
	for i, path := range paths {
		paths[i] = f(path, false)
	}
	return paths
}

func (f pathMapper) data(paths map[string]string) map[string]string {
	paths = maps.Clone(paths)
	for key, path := range paths {
		if path != "" {
			paths[key] = f(path, true)
		}
	}
	return paths
}
