package web

import (
	"sync"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/inputspec"
)

const (
	// caseBytes is the largest input or answer in which a case is looked for.
	caseBytes = 8 << 20
	// exampleBytes is the largest that is read only to learn how the problem's cases are answered.
	exampleBytes = 256 << 10
)

// A caseFinder finds the case of a test that an output answers wrongly.
type caseFinder struct {
	terms  grade.Problem
	byLine func() bool              // whether each case has a line of the answer
	byTest map[int][]inputspec.Case // those that were read
}

func newCaseFinder(terms grade.Problem) caseFinder {
	return caseFinder{terms: terms, byTest: map[int][]inputspec.Case{}, byLine: sync.OnceValue(func() bool {
		var examples []inputspec.Example
		for _, t := range terms.TestList {
			if e, ok := exampleOf(t, exampleBytes); ok {
				examples = append(examples, e)
			}
		}
		return len(examples) > 0 && terms.Format.AnswersByLine(examples)
	})}
}

func exampleOf(t grade.Test, most int64) (inputspec.Example, bool) {
	if max(t.Input.Size, t.Answer.Size) > most {
		return inputspec.Example{}, false
	}
	input, inputErr := t.Input.Bytes()
	answer, answerErr := t.Answer.Bytes()
	return inputspec.Example{Input: string(input), Answer: string(answer)}, inputErr == nil && answerErr == nil
}

// of finds none if the test has only one case, or if the difference is on another line of the
// output than of the answer: then an earlier case may have printed too much or too little.
func (f caseFinder) of(test int, e *grade.Evidence) (_ inputspec.Case, found bool) {
	isPlaced := e.AnswerLine > 0 && e.AnswerLine == e.Line && test < len(f.terms.TestList)
	if !isPlaced || f.terms.Format == nil || !f.byLine() {
		return inputspec.Case{}, false
	}
	cases, read := f.byTest[test]
	if !read {
		if example, ok := exampleOf(f.terms.TestList[test], caseBytes); ok {
			cases = f.terms.Format.Cases(example)
		}
		f.byTest[test] = cases
	}
	if len(cases) < max(2, e.AnswerLine) {
		return inputspec.Case{}, false
	}
	return cases[e.AnswerLine-1], true
}
