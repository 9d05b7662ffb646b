package lemon

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/userfile"
	"cairn/runner"
	"cairn/runner/compare"
)

// Layout is that of a task which its contest's settings describe.
var Layout = &loading.Layout{
	Marks: func(dir string) bool {
		_, t, err := taskAt(dir)
		return t != nil || err != nil
	},
	Load:      load,
	InContest: true,
	// The same folder is often made ready for an online judge too.
	Reads:            []string{"config.yaml", "config.yml", "data.yml", "problem.conf"},
	DeclinesPrograms: func(string) bool { return true },
	Settings:         "the contest's settings",
}

// A task is what either judge says of one. Its paths are from data/.
type task struct {
	title, name string
	unsupported string // what it has that cannot be judged here
	inFolder    bool   // a contestant's work is in a folder of its name

	inputFile, outputFile *string // nil for a standard stream
	languages, included   []string
	anyExitStatus         bool
	outputOnly            bool
	outputExtension       string

	rule       compare.Rule
	checker    string
	convention runner.Convention // "" if there is no checker
	subtasks   []subtask
}

// A subtask scores the least share that any of its tests earns, or of those that it needs.
type subtask struct {
	score           float64
	limits          config.Limits
	inputs, answers []string
	needs           []int // counted from 1
}

func baseOf(name string) string { return name[strings.LastIndexAny(name, `/\`)+1:] }

func (t task) outputName(input string) string {
	return strings.TrimSuffix(baseOf(input), path.Ext(baseOf(input))) + "." + t.outputExtension
}

// taskAt returns no task unless dir is the folder of one in a contest with settings.
func taskAt(dir string) (*Contest, *task, error) {
	if problem.IDOf(filepath.Join(dir, "..")) != "data" {
		return nil, nil, nil
	}
	c := Find(filepath.Join(dir, "..", ".."))
	if c == nil || !c.HasSettings() {
		return nil, nil, nil
	}
	tasks, err := c.tasks()
	id := problem.IDOf(dir)
	if at := slices.IndexFunc(tasks, func(t task) bool { return strings.EqualFold(t.name, id) }); at >= 0 {
		return c, &tasks[at], nil
	}
	return c, nil, err
}

type loader struct {
	loading.Draft
	task      *task
	data      string
	languages config.Languages
	folded    map[string]map[string]string // each folder's names by their lower case
	named     map[string]bool              // the tests' names
}

func load(dir string, settings config.Config) (*problem.Problem, error) {
	c, t, err := taskAt(dir)
	if err != nil {
		return nil, err
	} else if t == nil {
		return nil, fault.Of(dir, "changed while it was being read").WithFix("run the command again")
	}
	l := &loader{
		Draft: loading.NewDraft(dir, settings.Encoding), task: t, data: c.Data, languages: settings.Languages,
		folded: map[string]map[string]string{}, named: map[string]bool{},
	}
	l.LoadedFrom, l.Noted.SettingsFile = c.settings, c.settings[0]
	return l.Complete(l.describe, l.addChecker, l.addSubtasks)
}

func (l *loader) errorf(format string, args ...any) *fault.Error {
	return fault.In(l.Noted.SettingsFile, "the task %s %s", l.ID, fmt.Sprintf(format, args...))
}

func (l *loader) describe() error {
	t := l.task
	if t.unsupported != "" {
		return l.errorf("has %s, which is not supported", t.unsupported).
			WithFix("change that, or describe the task in %s", filepath.Join(l.Dir, "problem.toml"))
	}
	l.SetTitle(t.title, l.Noted.SettingsFile)
	l.Policy, l.Unscaled = problem.Published, true
	l.Rule, l.OutputOnly = t.rule, t.outputOnly
	l.Conditions = problem.Conditions{Languages: t.languages, AnyExitStatus: t.anyExitStatus}
	for own, written := range map[*string]*string{&l.InputFile: t.inputFile, &l.OutputFile: t.outputFile} {
		if written != nil {
			if *own = *written; !listing.IsFileName(*own) || l.InputFile == l.OutputFile {
				return l.errorf("reads or writes %q", *own).WithFix("give its input and output two plain file names")
			}
		}
	}
	for _, name := range t.included {
		file, err := l.need(name)
		if err != nil {
			return err
		}
		l.Included = lang.Included{"cpp": append(l.Included["cpp"], file)}
	}
	return nil
}

// find returns a path in data/, whose letter case may differ, as it may on Windows.
func (l *loader) find(name string) (string, error) {
	if _, err := listing.Inside(l.data, name); err != nil {
		return "", l.errorf("names a file outside data/, or none: %q", name).WithFix("name a file there")
	}
	file := l.data
	for part := range strings.SplitSeq(path.Clean(strings.ReplaceAll(name, `\`, "/")), "/") {
		if l.folded[file] == nil {
			l.folded[file] = map[string]string{}
			names, _ := listing.Names(file)
			for _, name := range names {
				l.folded[file][strings.ToLower(name)] = name
			}
		}
		if other := l.folded[file][strings.ToLower(part)]; other != "" && !listing.Has(file, part) {
			part = other
		}
		file = filepath.Join(file, part)
	}
	return file, nil
}

func (l *loader) need(name string) (string, error) {
	file, err := l.find(name)
	if err != nil {
		return "", err
	}
	if !userfile.Exists(file) {
		settings := l.Noted.SettingsFile
		return "", l.Incomplete(settings, "it lacks %s, which %s names; add it", file, filepath.Base(settings))
	}
	return file, userfile.Check(file)
}

// addChecker takes the special judge's source where the built one is absent or for Windows.
func (l *loader) addChecker() error {
	if l.task.convention == "" {
		return nil
	}
	built, err := l.find(l.task.checker)
	if err != nil {
		return err
	}
	code := lang.Code{BuildTime: loading.BuildTime}
	names, _ := listing.Names(filepath.Dir(built))
	stem := strings.TrimSuffix(built, filepath.Ext(built))
	for _, name := range names {
		file, extension := filepath.Join(filepath.Dir(built), name), filepath.Ext(name)
		if lang.IsHeader(name) {
			code.Beside = append(code.Beside, file)
		} else if extension != "" && strings.EqualFold(file, stem+extension) && l.languages.ForFile(name) != nil {
			code.Path, code.ForWindows = file, true
		}
	}
	if start, _ := userfile.ReadStart(built, 4); lang.StartsBinary(start) || lang.StartsScript(start) {
		code = lang.Code{Path: built, Language: config.Executable}
	}
	if !code.Exists() {
		return l.Incomplete(built, "the special judge %s is no Linux program; put its source beside it, as %s.cpp",
			built, filepath.Base(stem))
	}
	if loading.LacksTestlib(code) {
		return l.Incomplete(code.Path, "%s needs testlib.h; put it beside that file", code.Path)
	}
	// LemonLime reads a testlib checker's message as Hydro does.
	l.Checker = &problem.Checker{Code: code, Convention: l.task.convention, Hydro: l.task.convention == runner.Testlib}
	return nil
}

// mostMembers bounds the tests of all subtasks, with those that each needs.
const mostMembers = 1_000_000

func (l *loader) addSubtasks() (err error) {
	subtasks := l.task.subtasks
	if len(subtasks) == 0 {
		return l.Incomplete(l.Noted.SettingsFile, "%s gives it no tests; add some", l.Noted.SettingsFile)
	}
	named := slices.ContainsFunc(subtasks, func(s subtask) bool { return len(s.inputs) > 1 || s.needs != nil })
	var groups []*problem.Group
	room := mostMembers
	for i, s := range subtasks {
		// A group's Needs would not do, as partial credit carries over too.
		var tests []int
		for _, number := range s.needs {
			if number < 1 || number > i {
				return l.errorf("has a case %d that depends on %d", i+1, number).WithFix("name an earlier case")
			}
			tests = append(tests, groups[number-1].Tests()...)
			if len(tests) > room {
				break
			}
		}
		room -= len(tests) + len(s.inputs)
		if room < 0 {
			return l.errorf("has more than %d tests, counting those that each case depends on", mostMembers)
		}
		own, err := l.addTests(i+1, s)
		if err != nil {
			return err
		}
		slices.Sort(tests)
		g := problem.Flat("", append(slices.Compact(tests), own...), s.score, false)
		if named {
			g.Name = strconv.Itoa(i + 1)
		}
		g.RoundsDown = l.Checker != nil
		groups = append(groups, g)
	}
	for i, test := range l.Tests {
		if test.Limits == l.Limits {
			l.Tests[i].Limits = config.Limits{}
		}
	}
	l.Groups, err = problem.SumOf(groups)
	return err
}

// addTests returns the indexes of a subtask's own tests.
func (l *loader) addTests(number int, s subtask) (tests []int, err error) {
	hasLimits := s.limits.Time > 0 && s.limits.Time <= config.Duration(time.Hour) && s.limits.Memory > 0
	switch {
	case len(s.inputs) == 0 || len(s.inputs) != len(s.answers):
		return nil, l.errorf("has a case %d with %d inputs and %d answers", number, len(s.inputs), len(s.answers)).
			WithFix("give it one of each, or several pairs")
	case !(s.score >= 0 && s.score <= 1e9) || !hasLimits && !l.OutputOnly:
		return nil, l.errorf("has a case %d with a score or a limit out of range", number).WithFix("correct it")
	}
	for i, input := range s.inputs {
		test := problem.Test{TestRules: problem.TestRules{Name: listing.TestName(baseOf(input)), OutOf: 1}}
		if test.Input, err = l.need(input); err != nil {
			return nil, err
		}
		if test.Answer, err = l.need(s.answers[i]); err != nil {
			return nil, err
		}
		if l.named[test.Name] {
			test.Name = fmt.Sprintf("%d.%d/%s", number, i+1, test.Name)
		}
		l.named[test.Name] = true
		if l.task.convention == runner.Lemon {
			test.OutOf = s.score
		}
		if l.OutputOnly {
			test.OutputNames = []string{l.task.outputName(input)}
		} else {
			test.Limits = s.limits
			l.Limits.Time, l.Limits.Memory = max(l.Limits.Time, s.limits.Time), max(l.Limits.Memory, s.limits.Memory)
		}
		tests, l.Tests = append(tests, len(l.Tests)), append(l.Tests, test)
	}
	return tests, nil
}
