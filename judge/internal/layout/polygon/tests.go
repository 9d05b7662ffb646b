package polygon

import (
	"fmt"
	"path"
	"strings"

	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
)

var pathPattern = memo.Regexp(`^[^%]*%(0[1-9])?d[^%]*$`)

func (l *loader) addTests() error {
	set := l.testset
	inputs, answers := strings.TrimSpace(set.InputPattern), strings.TrimSpace(set.AnswerPattern)
	for _, pattern := range []string{inputs, answers} {
		if !pathPattern().MatchString(pattern) {
			return l.errorf("%q is not a path pattern, like tests/%%02d: correct it", pattern)
		}
	}
	// Older checkers would take the options for the name of a report file.
	tellChecker := l.Checker != nil && loading.Mentions(l.Checker.Path, `\bchecker\s*\.\s*(group|testset)\s*\(`)
	if tellChecker && l.Interactor != nil {
		return l.errorf("a checker that asks for its test's group is not supported together with an interactor")
	}
	generators := map[string]lang.Code{}
	for i, written := range set.Tests {
		options := []string{"--testset", set.Name}
		if written.Group != "" {
			options = append(options, "--group", written.Group)
		}
		input, answer := fmt.Sprintf(inputs, i+1), fmt.Sprintf(answers, i+1)
		t := problem.Test{Bounds: []problem.Bounds{{Group: written.Group, Args: map[string][]string{"": options}}}}
		t.Name, t.Sample = path.Clean(strings.ReplaceAll(input, `\`, "/")), written.Sample
		if len(l.files) > 0 {
			t.Files = l.files
		}
		if l.OutputOnly {
			t.OutputNames = []string{path.Base(t.Name) + ".out", path.Base(strings.ReplaceAll(answer, `\`, "/"))}
		}
		if tellChecker {
			t.CheckerArgs = options
		}
		var err error
		if t.Input, err = l.find(input); err != nil {
			return err
		}
		if t.Answer, err = l.find(answer); err != nil {
			return err
		}
		if t.Input == "" {
			if err := l.generate(&t, written, generators); err != nil {
				return err
			}
			// The generator may give another input here than it did on Windows.
			t.Answer = ""
			answer = input // as what the package lacks
		}
		if t.Answer == "" && evaluate.KindOf(&l.Task).NeedsAnswers && !l.Reference.Exists() {
			return l.incomplete("%s, and the main solution to give the answer", answer)
		}
		l.Tests = append(l.Tests, t)
	}
	return nil
}

// generate says how to make a test's input. It keeps the generators in known.
func (l *loader) generate(t *problem.Test, written test, known map[string]lang.Code) error {
	command := words(written.Command)
	if len(command) == 0 {
		return l.incomplete("the test %s", t.Name)
	}
	name := command[0]
	if !known[name].Exists() {
		source, listed := l.generator(name)
		if !listed {
			return l.incomplete("the test %s, and its generator %s", t.Name, name)
		}
		code, lacks, err := l.code(source)
		if err != nil {
			return err
		} else if lacks != "" {
			return l.incomplete("the test %s, and %s to generate it", t.Name, lacks)
		}
		known[name] = code
	}
	if written.FromFile != "" && !listing.IsFileName(written.FromFile) {
		return l.errorf("from-file=%q is not a plain file name: correct it", written.FromFile)
	}
	t.Generator, t.GeneratorArgs, t.GeneratedFile = known[name], command[1:], written.FromFile
	return nil
}
