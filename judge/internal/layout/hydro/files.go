package hydro

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

// This file finds the tests.

// addCases adds the tests of a problem with no settings.
func (l *loader) addCases() error {
	cases, err := l.findCases()
	for _, c := range cases {
		if _, err := l.addTest(c, config.Limits{}); err != nil {
			return err
		}
	}
	return err
}

// findCases returns the tests that the names of the files show, in natural order.
func (l *loader) findCases() (cases []testCase, err error) {
	found, err := listing.Tests(l.data, l.data != filepath.Clean(l.Dir))
	if err != nil {
		return nil, err
	}
	for _, pair := range found.Tests {
		if l.file != "" && pair.Unused != "" {
			pair.Answer, pair.Unused = pair.Unused, pair.Answer // as Hydro chooses
		}
		if pair.Unused != "" {
			l.WarnUnused(filepath.Join(l.data, pair.Unused), pair.Answer+" is the answer")
		}
		if pair.Input == "" {
			answer := filepath.Join(l.data, pair.Answer)
			return nil, l.Incomplete(answer, "%s has no input; add it, or remove the answer", answer)
		}
		cases = append(cases, testCase{Input: pair.Input, Output: pair.Answer})
	}
	slices.SortStableFunc(cases, func(a, b testCase) int {
		return text.NaturalCompare(strings.ToLower(a.Input), strings.ToLower(b.Input))
	})
	if err := l.refuseOtherTests(found.Folders); err != nil {
		return nil, err
	}
	if len(cases) == 0 {
		return nil, l.Incomplete(l.data, "%s has no tests; add 1.in and 1.out", l.data)
	}
	return cases, nil
}

// refuseOtherTests looks below the folder of the tests, and beside it.
func (l *loader) refuseOtherTests(folders []string) error {
	place := l.data + "/ itself"
	err := l.RefuseTestsIn(l.data, folders, nil, place, evaluate.KindOf(&l.Task).NeedsAnswers)
	if err != nil || l.data == filepath.Clean(l.Dir) {
		return err
	}
	top, _ := listing.Tests(l.Dir, false)
	for _, pair := range top.Tests {
		if pair.Input != "" && pair.Answer != "" {
			return fault.Of(filepath.Join(l.Dir, pair.Input), "looks like a test, and is not read").
				WithFix("move it into %s, or remove it", l.data)
		}
	}
	return l.RefuseTestsIn(l.Dir, top.Folders, []string{filepath.Base(l.data)}, place, true)
}

// addTest returns the index of a case's test, which it adds unless an earlier
// subtask has.
func (l *loader) addTest(c testCase, limits config.Limits) (int, error) {
	if c.Input == "" {
		return 0, l.errorf("a case has no input: name its file")
	}
	input, err := l.need(c.Input)
	if err != nil {
		return 0, err
	}
	rules := problem.TestRules{Name: listing.TestName(c.Input), Sample: listing.IsNamedSample(c.Input), OutOf: 1}
	test := problem.Test{TestRules: rules, Input: input}
	if c.Output != "" && c.Output != "/dev/null" {
		if test.Answer, err = l.need(c.Output); err != nil {
			return 0, err
		}
	} else if evaluate.KindOf(&l.Task).NeedsAnswers {
		return 0, l.Incomplete(input, "%s has no answer; add it, or remove the input", input)
	}
	key := testKey{input: test.Input, answer: test.Answer, limits: limits}
	if l.OutputOnly {
		if key.outputName, err = l.outputName(c.ID, input); err != nil {
			return 0, err
		}
		test.OutputNames = []string{key.outputName}
	}
	if _, known := l.tests[key]; !known {
		if l.names[test.Name] {
			test.Name = fmt.Sprintf("%s#%d", test.Name, len(l.Tests)+1)
		}
		if len(l.files) > 0 {
			test.Files = l.files
		}
		test.Limits = limits
		l.tests[key], l.names[test.Name] = len(l.Tests), true
		l.Tests = append(l.Tests, test)
	}
	return l.tests[key], nil
}

// need returns the path of a file that must be beside the tests, or else beside
// the settings that name it.
func (l *loader) need(name string) (string, error) {
	path, err := listing.Inside(l.data, name)
	if err != nil {
		return "", l.errorf("%v", err)
	}
	other, _ := listing.Inside(filepath.Dir(l.file), name)
	if l.file != "" && !userfile.Exists(path) && userfile.Exists(other) {
		path = other
	}
	if !userfile.Exists(path) {
		return "", l.Incomplete(cmp.Or(l.file, l.Dir),
			"it lacks %s, which %s names; add it", path, filepath.Base(l.file))
	}
	return path, userfile.Check(path)
}
