package plain

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

// This file finds the tests.

// findCases returns the tests that the names of the files show, in natural order.
func (l *loader) findCases() (cases []testCase, err error) {
	listing, err := problem.ListTests(l.data, l.data != filepath.Clean(l.p.Dir))
	if err != nil {
		return nil, err
	}
	for _, pair := range listing.Tests {
		if l.file != "" && pair.Spare != "" {
			pair.Answer, pair.Spare = pair.Spare, pair.Answer // as Hydro chooses
		}
		if pair.Spare != "" {
			l.p.Warnf("%s is not used: %s is the answer", filepath.Join(l.data, pair.Spare), pair.Answer)
		}
		if pair.Input == "" {
			return nil, l.incomplete("%s has no input; add it, or remove the answer", filepath.Join(l.data, pair.Answer))
		}
		cases = append(cases, testCase{Input: pair.Input, Output: pair.Answer})
	}
	slices.SortStableFunc(cases, func(a, b testCase) int {
		return text.NaturalCompare(strings.ToLower(a.Input), strings.ToLower(b.Input))
	})
	if err := l.refuseOtherTests(listing); err != nil {
		return nil, err
	}
	if len(cases) == 0 {
		return nil, l.incomplete("%s has no tests; add 1.in and 1.out", l.data)
	}
	return cases, nil
}

// refuseOtherTests looks below the folder of the tests, and beside it.
func (l *loader) refuseOtherTests(listing problem.Listing) error {
	place := l.data + "/ itself"
	err := l.p.RefuseTestsIn(l.data, listing.Folders, nil, place, evaluate.KindOf(&l.p.Task).NeedsAnswers)
	if err != nil || l.data == filepath.Clean(l.p.Dir) {
		return err
	}
	top, _ := problem.ListTests(l.p.Dir, false)
	for _, pair := range top.Tests {
		if pair.Input != "" && pair.Answer != "" {
			return fmt.Errorf("%s looks like a test, and is not read: move it into %s, or remove it",
				filepath.Join(l.p.Dir, pair.Input), l.data)
		}
	}
	return l.p.RefuseTestsIn(l.p.Dir, top.Folders, []string{filepath.Base(l.data)}, place, true)
}

// addTest returns the index of a case's test, which it adds unless an earlier
// subtask has.
func (l *loader) addTest(c testCase) (int, error) {
	p := l.p
	if c.Input == "" {
		return 0, l.errorf("a case has no input: name its file")
	}
	input, err := l.need(c.Input)
	if err != nil {
		return 0, err
	}
	test := problem.Test{Input: input}
	test.Name, test.Sample, test.OutOf = problem.TestName(c.Input), problem.IsNamedSample(c.Input), 1
	if c.Output != "" && c.Output != "/dev/null" {
		if test.Answer, err = l.need(c.Output); err != nil {
			return 0, err
		}
	} else if evaluate.KindOf(&p.Task).NeedsAnswers {
		return 0, l.incomplete("%s has no answer; add it, or remove the input", input)
	}
	files := [2]string{test.Input, test.Answer}
	if _, known := l.tests[files]; !known {
		l.tests[files] = len(p.Tests)
		p.Tests = append(p.Tests, test)
	}
	return l.tests[files], nil
}

// need returns the path of a file that must be beside the tests, or else beside
// the settings that name it.
func (l *loader) need(name string) (string, error) {
	path, err := problem.Inside(l.data, name)
	if err != nil {
		return "", l.errorf("%v", err)
	}
	if other, _ := problem.Inside(filepath.Dir(l.file), name); l.file != "" && !userfile.Exists(path) && userfile.Exists(other) {
		path = other
	}
	if !userfile.Exists(path) {
		return "", l.incomplete("it lacks %s, which %s names; add it", path, filepath.Base(l.file))
	}
	return path, userfile.Check(path)
}
