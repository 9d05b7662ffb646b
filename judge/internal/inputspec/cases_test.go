package inputspec

import (
	"slices"
	"testing"
)

func TestCasesLineUpWithAnswersOnlyWhereThatIsPlain(t *testing.T) {
	const counted, toEnd = "T: 0..9; repeat T { x: 0..9 }", "repeat until 0 { x: 1..9 }"
	const queries = "a: 0..9; q: 1..9; repeat q { x: 0..9 }"
	for _, c := range []struct {
		why, format string
		examples    []Example
		want        bool
	}{
		{"a line each", counted, []Example{{"2\n1\n2\n", "a\nb\n"}, {"0\n", ""}}, true},
		{"labelled lines", counted, []Example{{"2\n1\n1\n", "Case #1: a\nCase #2: a"}}, true},
		{"one test has more lines", counted, []Example{{"2\n1\n2\n", "a\nb\n"}, {"1\n3\n", "c\nd\n"}}, false},
		{"all on one line", counted, []Example{{"2\n1\n2\n", "a b\n"}}, false},
		{"in reverse", counted, []Example{{"3\n1\n1\n2\n", "2\n1\n1\n"}}, false},
		{"an invalid input", counted, []Example{{"2\n1\nx\n", "a\nb\n"}}, false},
		{"a list to sort", "n: 1..9; repeat n { x: 0..9 }", []Example{{"2\n2\n1\n", "1\n2\n"}}, false},
		{"a grid", "t: 1..9; g[t][1]: 0..9", []Example{{"2\n2\n1\n", "1\n2\n"}}, false},
		{"queries", queries, []Example{{"1\n1\n5\n", "6\n"}, {"2\n1\n5\n", "7\n"}}, true},
		{"perhaps a list", toEnd, []Example{{"2\n1\n0\n", "1\n2\n"}, {"3\n3\n0\n", "3\n3\n"}}, false},
		{"a case recurs", toEnd, []Example{{"2\n1\n0\n", "b\na\n"}, {"1\n0\n", "a\n"}}, true},
	} {
		f, err := Parse(c.format)
		if err != nil {
			t.Fatal(err)
		}
		if got := f.AnswersByLine(c.examples); got != c.want {
			t.Errorf("%s: got %v", c.why, got)
		}
	}
}

func TestCasesHaveTheirLines(t *testing.T) {
	f, err := Parse("t: 1..9; repeat t { n: 0..9; repeat n { x: 0..9 } }")
	if err != nil {
		t.Fatal(err)
	}
	got := f.Cases(Example{"3\n2\n5\n6\n0\n1\n7", "11\n0\n7\n\n"})
	if want := []Case{{2, "2\n5\n6\n"}, {5, "0\n"}, {6, "1\n7"}}; !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
