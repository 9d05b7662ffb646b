package tps

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout/cms"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

// addTests takes those that 'tps gen' has made, as TPS does, or else those of gen/data.
func (l *loader) addTests() (err error) {
	switch {
	case l.exported:
		inputs := slices.Clone(l.Listed(l.Path("tests")))
		slices.SortFunc(inputs, text.NaturalCompare)
		for _, path := range inputs {
			if name, ok := strings.CutSuffix(filepath.Base(path), ".in"); ok && err == nil {
				_, err = l.addMade(name)
			}
		}
	case listing.Has(l.Dir, "tests/mapping"):
		err = l.eachLine("tests/mapping", l.readMapping)
	case listing.Has(l.Dir, "gen/data"):
		p := &planner{loader: l, sets: map[string]map[int]bool{}}
		err = cmp.Or(l.readFrame("gen/input.header", &p.header), l.readFrame("gen/input.footer", &p.footer),
			l.eachLine("gen/data", p.read))
	}
	if err == nil && len(l.Tests) == 0 {
		return l.Incomplete(l.Dir, "it has no tests; list some in gen/data")
	}
	return err
}

// readFrame reads a text that every input starts or ends with, if there is one.
func (l *loader) readFrame(name string, frame *string) error {
	if !listing.Has(l.Dir, name) {
		return nil
	}
	source, err := l.ReadSettings(l.Path(name))
	*frame = strings.ReplaceAll(source, "\r\n", "\n")
	return err
}

// eachLine calls read with the shell words of each line that is not blank or a comment.
func (l *loader) eachLine(name string, read func(fault.Place, []string) error) error {
	source, err := l.ReadSettings(l.Path(name))
	for i, line := range strings.Split(source, "\n") {
		line = strings.TrimSpace(line)
		if err != nil || line == "" || line[0] == '#' {
			continue
		}
		place := fault.Place{File: l.Path(name), Line: i + 1}
		words, unclosed := shellquote.Split(line)
		if unclosed != nil {
			return fault.At(place, "a quote or a backslash is left open: correct it")
		}
		err = read(place, words)
	}
	return err
}

func (l *loader) readMapping(place fault.Place, words []string) error {
	if len(words) != 2 {
		return fault.At(place, "this line is not a subtask and a test: run 'tps gen' again")
	}
	test, err := l.addMade(words[1])
	l.members[words[0]] = append(l.members[words[0]], test)
	return err
}

// addMade returns the index of a test in tests/, which it adds if that is new.
func (l *loader) addMade(name string) (int, error) {
	if test, known := l.testIndex[name]; known {
		return test, nil
	}
	test := problem.Test{Input: l.Path("tests/" + name + ".in")}
	if !listing.IsFileName(name) || !userfile.Exists(test.Input) {
		return 0, l.Incomplete(l.Dir, "it lacks tests/%s.in; run 'tps gen' there", name)
	}
	if answer := l.Path("tests/" + name + ".out"); userfile.Exists(answer) {
		test.Answer = answer
	}
	return l.add(name, test)
}

func (l *loader) add(name string, test problem.Test) (int, error) {
	if len(l.Tests) == cms.MostTests {
		return 0, l.Errorf("there are more than %d tests: remove some", cms.MostTests)
	}
	test.Name = name
	if l.OutputOnly {
		test.OutputNames = []string{"output_" + name + ".txt", name + ".out"}
	}
	l.testIndex[name] = len(l.Tests)
	l.Tests = append(l.Tests, test)
	return l.testIndex[name], nil
}

func (l *loader) requireAnswers() error {
	for _, test := range l.Tests {
		if test.Answer == "" && !l.Reference.Exists() {
			return l.Incomplete(l.Dir, "it lacks tests/%s.out, and a model_solution to give the answer; add one",
				test.Name)
		}
	}
	return nil
}

// A planner reads gen/data.
type planner struct {
	*loader
	sets           map[string]map[int]bool // the tests of each subtask and testset
	subtasks       int
	header, footer string
	// These are of the subtask or testset that is being read.
	name, prefix string
	isSubtask    bool
	included     []string
	own          int // how many tests it has added
}

func (p *planner) read(place fault.Place, words []string) error {
	switch command, args := words[0], words[1:]; {
	case command == "@subtask" || command == "@testset":
		if len(args) == 0 || p.sets[args[0]] != nil || len(p.sets) == cms.MostSubtasks {
			return fault.At(place, "%s needs a new name, and there may be at most %d: correct it",
				command, cms.MostSubtasks)
		}
		p.name, p.prefix, p.isSubtask, p.own = args[0], args[0], command == "@subtask", 0
		p.sets[p.name], p.included = map[int]bool{}, nil
		if p.isSubtask {
			p.prefix, p.members[p.name] = strconv.Itoa(p.subtasks), nil
			p.subtasks++
		}
	case p.name == "":
		return fault.At(place, "this line stands before the first @subtask: move it")
	case command == "@include":
		for _, name := range args {
			if p.sets[name] == nil {
				return fault.At(place, "no subtask or testset above is called %s: correct it", name)
			} else if slices.Contains(p.included, name) {
				continue
			}
			p.included = append(p.included, name)
			for test := range p.sets[name] {
				p.hold(test)
			}
		}
	case strings.HasPrefix(command, "@"):
		return fault.At(place, "%s is unknown: use @subtask, @testset or @include", command)
	default:
		p.own++
		name := fmt.Sprintf("%s-%02d", p.prefix, p.own)
		if p.OutputOnly {
			name = fmt.Sprintf("%02d", len(p.Tests)+1)
		}
		test := problem.Test{Header: p.header, Footer: p.footer}
		if err := p.makeInput(&test, command, args); err != nil {
			return p.Incomplete(place.File, "it lacks tests/%s.in, and %v; run 'tps gen' there", name, err)
		}
		index, err := p.add(name, test)
		p.hold(index)
		return err
	}
	return nil
}

// hold puts a test in the set that is being read.
func (p *planner) hold(test int) {
	if p.isSubtask && !p.sets[p.name][test] {
		p.members[p.name] = append(p.members[p.name], test)
	}
	p.sets[p.name][test] = true
}

// makeInput says where an input comes from, or else why it cannot be had.
func (l *loader) makeInput(test *problem.Test, command string, args []string) (err error) {
	switch {
	case command == "manual" || command == "copy":
		name := strings.Join(args, " ")
		if command == "manual" {
			name = "manual/" + name
		}
		if test.Input, err = listing.Inside(l.Dir, "gen/"+name); err != nil || userfile.Check(test.Input) != nil {
			return fmt.Errorf("has no gen/%s to copy", name)
		}
		return nil
	case listing.Has(l.Dir, "gen/"+command+".sh"):
		return errors.New("its generator is a shell script")
	}
	for _, extension := range []string{".py", ".cpp"} {
		if path := l.Path("gen/" + command + extension); listing.IsFileName(command) && userfile.Exists(path) {
			return l.Generate(test, path, l.Path("gen"), args)
		}
	}
	return fmt.Errorf("has no generator %s in C++ or Python", command)
}
