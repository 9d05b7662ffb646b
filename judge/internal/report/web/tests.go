package web

import (
	"strings"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/text"
	"cairn/runner"
	"cairn/runner/compare"
)

// answerBytes is twice as much as the runner keeps of an output.
const answerBytes = 2 << 20

// A testSet gathers what the page shows of one problem's tests.
type testSet struct {
	terms   grade.Problem
	store   *store
	tests   []test
	indexes map[string]int // by name
	answers map[int]string // those that were read
	cases   caseFinder
}

func newTestSet(terms grade.Problem, store *store) *testSet {
	s := &testSet{terms: terms, store: store, tests: []test{}, indexes: map[string]int{}, answers: map[int]string{}}
	s.cases = newCaseFinder(terms)
	for _, t := range terms.TestList {
		s.index(t.Name)
	}
	return s
}

// index adds a test that is not listed, as those of a broken problem are not.
func (s *testSet) index(name string) int {
	if _, ok := s.indexes[name]; !ok {
		s.indexes[name], s.tests = len(s.tests), append(s.tests, test{Name: text.Safe(name)})
	}
	return s.indexes[name]
}

// count adds a run to its test's pass rate, and returns the test's index.
func (s *testSet) count(run grade.TestResult) int {
	i := s.index(run.Name)
	if run.Verdict != runner.JE {
		s.tests[i].Ran++
	}
	if run.Verdict == runner.AC {
		s.tests[i].Passed++
	}
	return i
}

func (s *testSet) answer(i int) (string, bool) {
	if _, read := s.answers[i]; !read && i < len(s.terms.TestList) {
		if answer, err := s.terms.TestList[i].Answer.Start(answerBytes); err == nil {
			s.answers[i] = string(answer)
		}
	}
	answer, ok := s.answers[i]
	return answer, ok
}

func (s *testSet) addEvidence(n *notes, i int, run grade.TestResult) {
	e := run.Evidence
	n.Stderr = s.store.add(lossless(e.Stderr))
	if s.terms.InteractorHash != "" {
		n.Dialogue = s.store.add(excerpt{Line: e.FirstLine, Before: lossless(e.Output)})
		return
	}
	answer, known := s.answer(i)
	expected, got := sideBySide(answer, e, run.Message)
	if strings.HasPrefix(s.terms.Compare, string(compare.Contains)) {
		got = window(e.Output, e.FirstLine, -1) // the output has no one place that is wrong
		got.More = got.More || e.Cut
	} else if c, found := s.cases.of(i, e); found {
		n.Case, n.CaseNumber = s.store.add(window(c.Text, c.Line, -1)), e.AnswerLine
	}
	n.Got, n.Checked = s.store.add(got), s.terms.CheckerHash != ""
	if known && (answer != "" || !n.Checked) {
		n.Expected = s.store.add(expected)
	}
}
