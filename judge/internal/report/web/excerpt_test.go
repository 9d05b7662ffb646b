package web

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"cairn/judge/internal/grade"
	"cairn/runner/compare"
)

func bracketed(e excerpt) string {
	if !e.Marked {
		return e.Before
	}
	return e.Before + "[" + e.Mark + "]" + e.After
}

// compared gives the evidence for a short output, and the comparison's message.
func compared(mode compare.Mode, answer, output string) (*grade.Evidence, string) {
	m, _ := compare.Rule{Mode: mode}.Compare(strings.NewReader(output), strings.NewReader(answer))
	if m == nil {
		return nil, ""
	}
	return &grade.Evidence{
		Output: output, FirstLine: 1, Line: m.Line, Column: m.Column,
		AnswerLine: m.AnswerLine, AnswerColumn: m.AnswerColumn,
	}, m.String()
}

func TestTheFirstDifferenceIsMarked(t *testing.T) {
	for _, c := range []struct {
		mode           compare.Mode
		answer, output string // with the marks that they should get
	}{
		{compare.Tokens, "1 [2] 3\n", "1 [5] 3\n"},
		{compare.Tokens, "2 2 [2]\n", "2\n\n2\n[3]\n"},
		{compare.Tokens, "1\n\n[2]\n", "1\n[3]\n"},
		{compare.Tokens, "é [赢]\n", "é [输]\n"},
		{compare.Tokens, "1\n[2]\n", "1\n[]"},
		{compare.Tokens, "[1]\n", "[]"},
		{compare.Tokens, "1\n[]", "1\n[2]\n"},
		{compare.Floats, "0.5 [0.25]\n", "0.50 [0.3]\n"},
		{compare.Numbers, "sum 1, [2]\n", "? 1 and [3]\n"},
		{compare.Lines, "[a] b\n", "[c] b\n"},
		{compare.Lines, "a [b]\n", "a [ ]b\n"},
		{compare.Exact, "a[\n]", "a[\r]\n"},
		{compare.Exact, "a[\n]", "a[]"},
	} {
		plain := strings.NewReplacer("[", "", "]", "").Replace
		e, message := compared(c.mode, plain(c.answer), plain(c.output))
		expected, got := sideBySide(plain(c.answer), e, message)
		if bracketed(expected) != c.answer || bracketed(got) != c.output {
			t.Errorf("%s, %s: marked %q and %q, want %q and %q", c.mode, message, bracketed(expected), bracketed(got), c.answer, c.output)
		}
	}
}

func TestAnExcerptOfALongOutput(t *testing.T) {
	// The answer breaks its lines elsewhere.
	answer := strings.Repeat("1 1 1 1\n", 499) + "1 1 1 2\n" + strings.Repeat("1 1\n", 999)
	e := &grade.Evidence{Output: strings.Repeat("1 1\n", 5) + "1 3\n", FirstLine: 995, Cut: true, Line: 1000, Column: 3}
	e.AnswerLine, e.AnswerColumn = 500, 7
	expected, got := sideBySide(answer, e, "")
	if expected.Line != 495 || expected.Mark != "2" || !expected.More || got.Line != 995 || got.Mark != "3" {
		t.Errorf("expected %+v, got %+v", expected, got)
	}

	// The difference is far into a line.
	ones := strings.Repeat("1 ", lineBytes/2)
	e = &grade.Evidence{Output: "..." + ones + "3 1\n", FirstLine: 1, Cut: true, Line: 1, Column: 4001}
	e.Omitted, e.AnswerLine, e.AnswerColumn = 4000-lineBytes, 1, 4001
	expected, got = sideBySide(strings.Repeat("1 ", 2000)+"2 1\n", e, "")
	if bracketed(expected) != "..."+ones+"[2] 1\n" || bracketed(got) != "..."+ones+"[3] 1\n" {
		t.Errorf("expected %+v, got %+v", expected, got)
	}

	// It starts the line after a long one.
	e = &grade.Evidence{Output: "..." + ones + "\n3\n", FirstLine: 1, Cut: true, Line: 2, Column: 1}
	e.AnswerLine, e.AnswerColumn = 2, 1
	expected, got = sideBySide(strings.Repeat("0 ", 2000)+ones+"\n2\n", e, "")
	if bracketed(expected) != "..."+ones+"\n[2]\n" || bracketed(got) != "..."+ones+"\n[3]\n" {
		t.Errorf("expected %+v, got %+v", expected, got)
	}

	// It is beyond what was read of the answer.
	e.AnswerLine, e.AnswerColumn = 1, answerBytes+1
	if expected, _ := sideBySide(strings.Repeat("1 ", answerBytes/2), e, ""); expected.Marked {
		t.Errorf("expected %+v", expected)
	}
}

func TestMarksAgreeWithTheComparison(t *testing.T) {
	someText := rapid.StringOfN(rapid.RuneFrom([]rune("ab \n")), 0, 12, -1)
	rapid.Check(t, func(t *rapid.T) {
		answer, output := someText.Draw(t, "answer"), someText.Draw(t, "output")
		m, _ := compare.Rule{}.Compare(strings.NewReader(output), strings.NewReader(answer))
		if m == nil {
			return
		}
		e, message := compared(compare.Tokens, answer, output)
		expected, got := sideBySide(answer, e, message)
		if !expected.Marked || expected.Mark != m.Expected || !got.Marked || got.Mark != m.Got {
			t.Fatalf("%s: expected %+v, got %+v", message, expected, got)
		}
	})
}

func TestUnderContainsOnlyTheMissingLineIsMarked(t *testing.T) {
	p := newProblem("sum", 1, "", "3\n7\n")
	p.Compare = "contains, ignoring case"
	e, message := compared(compare.Contains, "3\n7\n", "3 or 8\n")
	var n notes
	s := &store{refs: map[string]ref{}}
	newTestSet(p, s).addEvidence(&n, 0, grade.TestResult{Evidence: e, Outcome: grade.Outcome{Message: message}})
	expected, got := s.lines[n.Expected-1], s.lines[n.Got-1]
	if !strings.Contains(expected, `"mark":"7"`) || strings.Contains(got, "mark") {
		t.Errorf("expected %s, got %s", expected, got)
	}
}
