package cluster

import (
	"bytes"
	"errors"
	"maps"
	"regexp"
	"slices"

	"cairn/judge/internal/config"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/testset"
	"cairn/judge/internal/userfile"
)

// A manifest is all that judging one problem takes, but for the content of files.
type manifest struct {
	Task     problem.Task
	Tests    []madeTest
	Files    trees // those that the task and the tests name
	Settings settings

	// These are the grader's. The limits are final.
	Limits             config.Limits
	Scoring            config.Scoring
	AllTests, Dialogue bool
}

// A madeTest has the hashes of a test's data, and the rest of a [testset.Test].
type madeTest struct {
	problem.TestRules
	Input, Answer, Key, Doubt string
}

// settings are the part of config.toml in which a worker follows the workspace.
type settings struct {
	Limits, Setter config.Limits
	Scoring        config.Scoring
	Build          config.BuildLimits
	Languages      map[string]languageTerms
}

// languageTerms are the keys of a language that name no command and no file.
type languageTerms struct {
	Name, FirstLine                       string
	Extensions                            []string
	BuildFactor, TimeFactor, MemoryFactor float64
	MemoryAllowance                       config.Size
}

func (t languageTerms) over(l config.Language) *config.Language {
	l.Name, l.FirstLine, l.Extensions = t.Name, t.FirstLine, t.Extensions
	l.BuildFactor, l.TimeFactor, l.MemoryFactor, l.MemoryAllowance = t.BuildFactor, t.TimeFactor, t.MemoryFactor, t.MemoryAllowance
	return &l
}

func settingsOf(c config.Config) settings {
	s := settings{Limits: c.Limits, Setter: c.Setter, Scoring: c.Scoring, Build: c.Build, Languages: map[string]languageTerms{}}
	s.Scoring.Weight = nil
	for id, l := range c.Languages {
		s.Languages[id] = languageTerms{l.Name, l.FirstLine, l.Extensions, l.BuildFactor, l.TimeFactor, l.MemoryFactor, l.MemoryAllowance}
	}
	return s
}

// over returns a worker's configuration with the workspace's terms.
func (s settings) over(own config.Config) config.Config {
	own.Limits, own.Setter, own.Scoring, own.Build = s.Limits, s.Setter, s.Scoring, s.Build
	own.Languages = maps.Clone(own.Languages)
	for id, language := range own.Languages {
		terms, known := s.Languages[id]
		if !known { // then no file is in it
			terms = languageTerms{Name: language.Name, TimeFactor: 1, MemoryFactor: 1}
		}
		own.Languages[id] = terms.over(*language)
	}
	return own
}

// A cargo is a problem that is ready to send.
type cargo struct {
	manifest string   // its hash
	hashes   []string // of all that a worker may fetch
	needs    needs    // for the problem's own programs
}

// pack writes a problem's manifest, and puts its files in the depot.
func (d *depot) pack(g *grade.Grader, set *testset.Set, limits config.Limits) (c cargo, err error) {
	m := manifest{Settings: settingsOf(g.Builder.Config), Limits: limits, Scoring: g.Scoring, AllTests: g.AllTests, Dialogue: g.Dialogue}
	// A copy, in which the groups are its own too.
	if err := decode(encode(*set.Task), &m.Task); err != nil {
		return c, err
	}
	m.Task.Scoring.Weight = nil // it changes no result
	for _, test := range set.Tests {
		m.Tests = append(m.Tests, madeTest{test.TestRules, test.Input.Hash, test.Answer.Hash, test.Key, test.Doubt})
		for _, data := range []testset.Data{test.Input, test.Answer} {
			if err := d.keepData(data); err != nil {
				return c, err
			}
			c.hashes = append(c.hashes, data.Hash)
		}
	}
	for _, code := range programsOf(&m.Task) {
		code.Beside = slices.DeleteFunc(code.Beside, userfile.IsFolder) // as building does
		if c.needs, err = c.needs.with(*code, g.Builder.Config.Languages); err != nil {
			return c, err
		}
	}
	if m.Files, err = d.gather(func(move mover) { move.manifest(&m) }); err != nil {
		return c, err
	}
	c.manifest, err = d.keep(bytes.NewReader(encode(m)))
	c.hashes = append(append(c.hashes, m.Files.hashes()...), c.manifest)
	return c, err
}

// programsOf returns the programs that judging may run, once each.
func programsOf(p *problem.Task) (programs []*lang.Code) {
	add := func(code *lang.Code) {
		if code.Exists() && !slices.Contains(programs, code) {
			programs = append(programs, code)
		}
	}
	for _, checker := range []*problem.Checker{p.Checker, p.Interactor} {
		for ; checker != nil; checker = checker.Next {
			add(&checker.Code)
		}
	}
	for group := range p.Groups.All {
		add(&group.Grader)
	}
	return programs
}

// manifest moves every path.
func (move mover) manifest(m *manifest) {
	p := &m.Task
	p.Included = move.values(p.Included, false)
	for _, code := range programsOf(p) {
		*code = move.code(*code)
	}
	for i := range m.Tests {
		m.Tests[i].Files = move.values(m.Tests[i].Files, true)
	}
}

// check refuses a manifest that no grading command writes, and that judging
// would take on trust.
func (m *manifest) check() error {
	p := &m.Task
	sound := len(m.Tests) > 0 && m.Settings.Build.Time > 0 && m.Settings.Build.Memory > 0
	for _, l := range []config.Limits{m.Limits, m.Settings.Limits, m.Settings.Setter} {
		sound = sound && l.Time > 0 && l.Memory > 0 && l.Output > 0 && l.Threads > 0
	}
	for _, terms := range m.Settings.Languages {
		_, err := regexp.Compile(terms.FirstLine)
		sound = sound && err == nil && terms.TimeFactor > 0 && terms.MemoryFactor > 0 && terms.BuildFactor >= 0 && terms.MemoryAllowance >= 0
	}
	for _, checker := range []*problem.Checker{p.Checker, p.Interactor} {
		sound = sound && (checker == nil || checker.Exists())
	}
	for group := range p.Groups.All {
		sound = sound && !slices.Contains(group.Needs, nil) && !slices.ContainsFunc(group.Members, func(member problem.Member) bool {
			return member.Group == nil && (member.Test < 0 || member.Test >= len(m.Tests))
		})
	}
	if !sound {
		return errors.New("the problem's manifest is not sound")
	}
	return nil
}
