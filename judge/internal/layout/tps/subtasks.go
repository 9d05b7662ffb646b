package tps

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/userfile"
	"cairn/runner"
)

type subtask struct {
	Index      int
	Score      *float64
	Validators []string
	Testcases  []string // if exported
}

// scheme is subtasks.json.
type scheme struct {
	Global    []string `json:"global_validators"`
	Sensitive []string `json:"subtask_sensitive_validators"`
	Subtasks  map[string]subtask
}

func (l *loader) addSubtasks() error {
	path := l.Path("subtasks.json")
	var s scheme
	var err error
	if l.exported {
		path = l.Path("subtasks")
		s.Subtasks, err = l.readExportedSubtasks()
	} else {
		err = l.readJSON(path, &s)
	}
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(l.members)) {
		if _, known := s.Subtasks[name]; !known {
			return fault.Of(path, "lacks the subtask %s, which the tests have", name).
				WithFix("add it, or run 'tps gen' again")
		}
	}
	names := slices.SortedFunc(maps.Keys(s.Subtasks), func(a, b string) int {
		return cmp.Or(cmp.Compare(s.Subtasks[a].Index, s.Subtasks[b].Index), strings.Compare(a, b))
	})
	for _, name := range names {
		if s.Subtasks[name].Score == nil {
			return fault.In(path, "the subtask %s has no score: state it", name)
		}
		slices.Sort(l.members[name])
		l.members[name] = slices.Compact(l.members[name])
		if l.groups[name], err = l.AddSubtask(name, l.members[name], *s.Subtasks[name].Score); err != nil {
			return err
		}
	}
	// What a grader reads and prints holds its secrets.
	for _, test := range l.members["samples"] {
		l.Tests[test].Sample = l.Included == nil
	}
	if len(l.members) == 0 {
		return l.ShareTotal(100)
	}
	return l.addValidators(path, s, names)
}

// readExportedSubtasks reads files that are named like 01-small.json.
func (l *loader) readExportedSubtasks() (map[string]subtask, error) {
	subtasks := map[string]subtask{}
	for i, path := range l.Listed(l.Path("subtasks")) {
		s := subtask{Index: i}
		if err := l.readJSON(path, &s); err != nil {
			return nil, err
		}
		name := strings.TrimSuffix(filepath.Base(path), ".json")
		if _, own, _ := strings.Cut(name, "-"); own != "" && subtasks[own].Score == nil {
			name = own
		}
		subtasks[name] = s
		for _, testcase := range s.Testcases {
			test, err := l.addMade(testcase)
			if err != nil {
				return nil, err
			}
			l.members[name] = append(l.members[name], test)
		}
	}
	return subtasks, nil
}

// addValidators has one for each command, as a program may stand in several.
func (l *loader) addValidators(path string, s scheme, subtasks []string) error {
	const most = 20
	runs := map[string]bool{}
	for _, name := range subtasks {
		commands := slices.Concat(s.Global, s.Sensitive, s.Subtasks[name].Validators)
		if len(commands) > most {
			return fault.In(path, "the subtask %s has more than %d validators: remove some", name, most)
		}
		bounds := problem.Bounds{Group: name, Args: map[string][]string{}}
		for i, command := range commands {
			if _, known := runs[command]; !known {
				runs[command] = l.addValidator(command, i >= len(s.Global))
			}
			if runs[command] {
				bounds.Args[command] = strings.Fields(strings.ReplaceAll(command, "{subtask}", name))[1:]
			}
		}
		for _, test := range l.members[name] {
			l.Tests[test].Bounds = append(l.Tests[test].Bounds, bounds)
		}
	}
	return nil
}

// addValidator reports whether the command can be run.
func (l *loader) addValidator(command string, narrows bool) bool {
	name, _, _ := strings.Cut(strings.TrimSpace(command), " ")
	path := l.Path("validator/" + name)
	if !listing.IsFileName(name) || !l.IsSource(path) || !userfile.Exists(path) ||
		strings.ContainsAny(command, "\"'\\$`|&;<>*") {
		l.Warnf("%s: the validator %q is not run, as it is not a source in validator/ with plain arguments",
			l.Dir, command)
		return false
	}
	code, err := l.Program(path)
	if err != nil {
		l.Warnf("a validator is not run: %v", err)
		return false
	}
	l.Validators = append(l.Validators,
		problem.Validator{Name: command, Code: code, Convention: runner.Testlib, Narrows: narrows})
	return true
}
