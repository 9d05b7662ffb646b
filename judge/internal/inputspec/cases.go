package inputspec

import (
	"slices"
	"strconv"
	"strings"

	"cairn/judge/internal/memo"
)

// This file finds the case of an input that a line of its answer belongs to. A format
// cannot say whether a repeat is of cases or of a list's elements, so tests must bear that out.

// A Case is one pass of the repeat that ends an input.
type Case struct {
	Line int // where it starts, from 1
	Text string
}

// An Example is a test's input and answer.
type Example struct{ Input, Answer string }

// caseCounts are the names that setters give to a count of cases or queries.
var caseCounts = []string{"t", "tc", "tests", "cases", "testcases", "test_cases", "q", "queries"}

// caseRepeat returns the repeat that may be of cases, or nil.
func (f *Spec) caseRepeat() *item {
	if len(f.body) == 0 {
		return nil
	}
	last := f.body[len(f.body)-1]
	if last.kind != repeat || last.name != "" {
		return nil
	}
	count := last.measure.lo
	if last.delimited() || count.op == opRef && slices.Contains(caseCounts, strings.ToLower(count.ref.name)) {
		return last
	}
	return nil
}

// Cases returns a case for each line of the answer, or nil if the counts differ. They
// belong together only if [Spec.AnswersByLine] says so.
func (f *Spec) Cases(e Example) (cases []Case) {
	r := &reader{format: f, cases: f.caseRepeat()}
	if r.cases == nil || r.read([]byte(e.Input)) != nil || len(r.passes) != len(answerLines(e.Answer)) {
		return nil
	}
	line, counted := 1, 0
	for _, pass := range r.passes {
		line, counted = line+strings.Count(e.Input[counted:pass.from], "\n"), pass.from
		cases = append(cases, Case{line, e.Input[pass.from:pass.to]})
	}
	return cases
}

func answerLines(answer string) []string {
	return slices.Collect(strings.Lines(strings.TrimRight(answer, " \t\r\n")))
}

var caseLabel = memo.Regexp(`^(?i:case) *#?\d+`)

// AnswersByLine reports whether each case plainly has one line of the answer, in order.
// Every example must have as many lines as cases, and equal cases must have equal lines.
// Where no count is named as one of cases, some case must also recur in another
// example and another place.
func (f *Spec) AnswersByLine(examples []Example) bool {
	it := f.caseRepeat()
	if it == nil {
		return false
	}
	type sighting struct {
		example, place int
		answer         string
	}
	plain := !it.delimited()
	seen := map[[2]string]sighting{}
	for i, e := range examples {
		cases, answers := f.Cases(e), answerLines(e.Answer)
		if len(cases) != len(answers) {
			return false
		}
		// Queries depend on what comes before them, so only one example's can be compared.
		context := ""
		if len(f.body) > 2 || len(f.body) == 2 && it.delimited() {
			context = strconv.Itoa(i)
		}
		for place, c := range cases {
			key, answer := [2]string{context, strings.TrimSpace(c.Text)}, strings.TrimSpace(answers[place])
			answer = answer[len(caseLabel().FindString(answer)):]
			first, recurs := seen[key]
			switch {
			case !recurs:
				seen[key] = sighting{i, place, answer}
			case first.answer != answer:
				return false
			case first.example != i && first.place != place:
				plain = true
			}
		}
	}
	return plain
}
