package cms

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/inorder"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
	"cairn/runner"
	"cairn/runner/compare"
)

// A Task is the draft of a problem that is judged by CMS's rules, however its files lie.
type Task struct {
	loading.Draft
	File      string // of its settings
	Languages config.Languages

	// These keep what Listed and Program have returned, as many tests ask the same.
	folders  map[string][]string
	programs map[string]lang.Code
}

// Every subtask may hold every test, so both are bounded.
const (
	MostTests    = 10_000
	MostSubtasks = 250
)

// NewTask returns a task in dir whose settings have the name given.
func NewTask(dir, name string, settings config.Config) *Task {
	t := &Task{
		Draft: loading.NewDraft(dir, settings.Encoding), File: filepath.Join(dir, name),
		Languages: settings.Languages, folders: map[string][]string{}, programs: map[string]lang.Code{},
	}
	t.Noted.SettingsFile = t.File
	t.Policy = problem.Published
	t.Unscaled, t.Macro = true, "EVAL"
	t.Rule = compare.Rule{Mode: compare.TokensByLine}
	t.Conditions.Build.Time = loading.BuildTime
	return t
}

// Errorf returns a fault in the settings.
func (t *Task) Errorf(format string, args ...any) error { return fault.In(t.File, format, args...) }

// Path returns that of a file in the task.
func (t *Task) Path(name string) string { return filepath.Join(t.Dir, name) }

// Listed returns the paths of a folder's files.
func (t *Task) Listed(dir string) []string {
	paths, known := t.folders[dir]
	if !known {
		names, _ := listing.Names(dir)
		for _, name := range names {
			if path := filepath.Join(dir, name); !userfile.IsFolder(path) {
				paths = append(paths, path)
			}
		}
		t.folders[dir] = paths
	}
	return paths
}

// IsSource reports whether a file is named as a source in a language that is known.
func (t *Task) IsSource(path string) bool {
	return filepath.Ext(path) != "" && t.Languages.ForFile(path) != nil
}

// Sources returns those in one of the task's folders that have one of the names.
func (t *Task) Sources(folder string, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(t.Listed(t.Path(folder))), func(path string) bool {
		return !slices.Contains(names, userfile.Stem(path)) || !t.IsSource(path)
	})
}

// Program returns one of the setter's, with the headers or modules that lie beside it.
func (t *Task) Program(path string) (lang.Code, error) {
	if code, known := t.programs[path]; known {
		return code, nil
	}
	code := lang.Code{Path: path, BuildTime: loading.BuildTime}
	for _, other := range t.Listed(filepath.Dir(path)) {
		isModule := filepath.Ext(path) == ".py" && filepath.Ext(other) == ".py"
		if other != path && (isModule || lang.IsHeader(other)) {
			code.Beside = append(code.Beside, other)
		}
	}
	if loading.LacksTestlib(code) {
		return code, t.Incomplete(path, "%s needs the task's own testlib.h; put it beside that file", path)
	}
	t.programs[path] = code
	return code, nil
}

// SetChecker gives the task a checker.
func (t *Task) SetChecker(path string) error {
	code, err := t.Program(path)
	t.Checker = &problem.Checker{Code: code, Convention: runner.CMS}
	return err
}

// AddGraders includes each of some files that is a source with the graders' name, and
// the headers or Pascal units among them. Only the graders' languages are accepted.
func (t *Task) AddGraders(name string, files []string) {
	helpers := map[string][]string{}
	for _, path := range files {
		if lang.IsHeader(path) {
			helpers["c"], helpers["cpp"] = append(helpers["c"], path), append(helpers["cpp"], path)
		} else if strings.HasSuffix(path, "lib.pas") {
			helpers["pascal"] = append(helpers["pascal"], path)
		}
	}
	for _, path := range files {
		if userfile.Stem(path) != name {
			continue
		}
		t.LoadedFrom = append(t.LoadedFrom, path) // it is no fault that a language is unknown
		if t.IsSource(path) && t.Included[t.Languages.ForFile(path).ID] == nil {
			id := t.Languages.ForFile(path).ID
			t.Include(id, append([]string{path}, helpers[id]...)...)
			t.Conditions.Languages = append(t.Conditions.Languages, loading.Varieties(id)...)
		}
	}
}

// SetLimits takes seconds and bytes.
func (t *Task) SetLimits(seconds, bytes float64) error {
	if t.Limits.Time.Set(fmt.Sprintf("%fs", seconds)) != nil {
		return t.Errorf("time_limit is absent or out of range: state it in seconds, like 1.5")
	}
	if t.Limits.Memory.Set(fmt.Sprintf("%.0fB", bytes)) != nil {
		return t.Errorf("memory_limit is absent or out of range: state it, like 256 for megabytes")
	}
	return nil
}

// SetFiles names the files that solutions read and write. "" is a standard stream.
func (t *Task) SetFiles(input, output string) error {
	t.InputFile, t.OutputFile = input, output
	for _, name := range []string{input, output} {
		if name != "" && (!listing.IsFileName(name) || text.HasStrayBytes(name)) {
			return t.Errorf("%q is not a plain file name, like input.txt: correct it", name)
		}
	}
	if input != "" && input == output {
		return t.Errorf("one file, %s, for both input and output is not supported", input)
	}
	return nil
}

// SetNames sets the title, and the name that submissions have.
func (t *Task) SetNames(name, title string) {
	t.SetTitle(title, t.File)
	if name != "" && name != t.ID && !text.HasStrayBytes(name) {
		t.Aliases = []string{name}
	}
}

// RefuseType returns the fault of a task of a type that cannot be judged.
func (t *Task) RefuseType(name string) error {
	return t.Errorf("tasks of the type %q are not supported: only Batch and OutputOnly are", name)
}

// UnknownKey returns a fault if a key of a settings file may be meant to change a result.
func (t *Task) UnknownKey(file, key string, known []string) error {
	if meant := text.Closest(key, known); meant != "" {
		return fault.In(file, "the key %q is not read: did you mean %s?", key, meant)
	}
	if loading.SoundsLikeMarking(key) {
		return fault.In(file, "the key %q is not read, and may be meant to change a result: remove it", key)
	}
	t.Warnf("%s: the key %q is not used", file, key)
	return nil
}

// Generate has a test's input made by a program that its own tools start in dir. The
// error says why that cannot be done here.
func (t *Task) Generate(test *problem.Test, generator, dir string, args []string) (err error) {
	for _, arg := range args {
		if path, err := listing.Inside(dir, arg); err == nil && userfile.Check(path) == nil {
			return fmt.Errorf("its generator reads the file %s", arg)
		}
	}
	if test.Generator, err = t.Program(generator); err != nil {
		return errors.New("its generator has no testlib.h")
	}
	test.GeneratorArgs = args
	return nil
}

// AddSubtask scores some tests by the least that one of them earns.
func (t *Task) AddSubtask(name string, tests []int, points float64) (*problem.Group, error) {
	if t.Groups == nil {
		t.Groups = new(problem.Group)
	}
	switch {
	case !(points >= 0 && points <= 1e9):
		return nil, t.Errorf("the subtask %s has a score that is not from 0 to 1e9: correct it", name)
	case len(t.Groups.Members) == MostSubtasks:
		return nil, t.Errorf("there are more than %d subtasks: merge some", MostSubtasks)
	case len(tests) == 0 && points > 0:
		return nil, t.Incomplete(t.Dir, "the subtask %s has no tests; add them, or remove it", name)
	case len(tests) == 0:
		return nil, nil
	}
	group := problem.Flat(name, tests, points, false)
	t.Groups.Members = append(t.Groups.Members, problem.Member{Group: group})
	t.Groups.Points = problem.Tidy(t.Groups.Points + points)
	return group, nil
}

// ShareTotal gives each test an equal part of the score.
func (t *Task) ShareTotal(total float64) error {
	if !(total > 0 && total <= 1e9) {
		return t.Errorf("the total score, %g, is not above 0 and at most 1e9: correct it", total)
	}
	t.Groups = problem.Flat("", inorder.Indexes(len(t.Tests)), problem.Tidy(total), true)
	return nil
}

// RoundScore keeps so many decimals of the task's score, once it has its groups.
func (t *Task) RoundScore(decimals int) error {
	if decimals < 0 || decimals > 100 {
		return t.Errorf("score_precision is not from 0 to 100: state a number of decimals, like 2")
	}
	if t.Groups != nil {
		t.Groups.Rounds, t.Groups.Decimals = true, decimals
	}
	return nil
}
