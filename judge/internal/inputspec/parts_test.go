package inputspec

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
)

const (
	mixedQueries = "n, q: 1..1e5; repeat q { 1 l: 1..n, r: l..n | add x: 1..1e9 | pop }"
	parents      = "n: 1..2e5; p[n-1]: 1..i"
	maze         = "n, m: 1..1000; g[n][m]: [.#] with one S and one T"
)

func TestValidateNamesTheBrokenPart(t *testing.T) {
	for _, test := range []struct{ source, input, want string }{
		{mixedQueries, "5 3\n1 2 5\nadd 7\npop", ""},
		{mixedQueries, "5 1\n2 2 5", `line 2, column 1: the tag is "2"; it must be one of "1" | "add" | "pop"`},
		{mixedQueries, "5 1\npop 1", `line 2, column 5: found "1"; expected the end of a line that starts with "pop"`},
		{mixedQueries, "5 2\n1 2\npop", "line 2, column 4: the line ends; expected r"},
		{parents, "4\n1 2 3", ""},
		{parents, "4\n1 3 3", "line 2, column 3: value 2 of p is 3; it must be in 1..2 (1..i)"},
		{"repeat 2 { repeat 2 { x: i }; y: i }", "1\n2\n1\n1\n2\n2", ""},
		{"i: 1..9; a[2]: i", "3\n3 3", ""},
		{"repeat 3 { row[i-1]: 0..9 }", "\n1\n1", "line 3, column 2: the input ends; expected value 2 of row"},
		{maze, "2 2\nT.\n#S", ""},
		{maze, "2 2\nS.\nTS", `line 3, column 2: g holds a second "S"`},
		{maze, "1 2\nS.", `line 2, column 1: g holds no "T"`},
		{"repeat 2 { s[2]: [.] with one S }", "S.\n.S", ""},
		{"repeat 3 { x: distinct 1..9 }", "1\n2\n1", "line 3, column 1: value 3 of x repeats value 1"},
		{"repeat 2 { repeat 2 { x: sorted 1..9 } }", "5\n6\n2\n1", "line 4, column 1: value 2 of x is less"},
		{"a[3]: descending 1..9", "3 3 4", "line 1, column 5: value 3 of a is more"},
		{"n: odd -9..9", "-4", "line 1, column 1: n is -4; it must be odd"},
		{"even: 1..9, odd: even..9", "3 4", ""},
	} {
		err := mustParse(t, test.source).Validate(strings.NewReader(test.input))
		if (err == nil) != (test.want == "") || err != nil && !strings.HasPrefix(err.Error(), test.want) {
			t.Errorf("%q on %q: got %v, want %s", test.source, test.input, err, test.want)
		}
	}
}

func TestNearMissesAreShownTheWay(t *testing.T) {
	for want, sources := range map[string][]string{
		"start each alternative with its tag": {
			"t: 1, l: 1..9 | t: 2, x: 1..9", "t: 1 | t: 2", "add, x: 1..9 | del, y: 1..9", "1 x: 1..9 | y: 1..9",
			"repeat 2 { 1 x: 1..9; 2 y: 1..9 }", `"a" x: 1..9 or "b"`, "one of { x: 1..9 }", "1..2 x: 1..9 | 3",
			"op: add | del x: 1..9", "t: 1, x: 1..9\n| 2 y: 1..9",
		},
		"comes twice":      {"1 x: 1..9 | 1 y: 1..9"},
		"whole lines":      {"1 g[2][2]: [a] | 2", "1 e: tree on 1..3 | 2"},
		"not after a tag":  {`"BEGIN" n: 1..9; a[n]: 1..9`},
		"is a length":      {"repeat 3 { k: distinct 1..9, a[k]: 0..9 }"},
		"has no value":     {"k: 1 | 2; a[k]: 1..9"},
		"name of its own":  {"repeat 3 { 1 k: 1..9 | 2 k: 1..9 }; sum of k <= 9"},
		"i counts from 1":  {"n: 2..9; p[n-1]: 1..i-1", "repeat 3 { p: 1..i-1 }"},
		"position in an":   {"x: 1..i", "repeat 3 { x: 1..9; sum of x*i <= 9 }"},
		"has no index":     {"g[3][i]: 0..9", "repeat 2 { g[3][3]: 0..i }", "e: tree on 1..5, w: 1..i"},
		"a line in every":  {"repeat 1e18 { repeat 0*i { x: 1..9 } }"},
		"cannot go with":   {"p[3]: distinct 1..i", "s[3]: sorted [ab] with one S"},
		"same on every":    {"repeat 3 { l: 1..9, r: sorted l..9 }"},
		"need one length":  {"x: sorted 1..9", "repeat 3 { 1 x: distinct 1..9 | 2 }"},
		"a single integer": {"a[3]: even 1..9"},
		"with one S and one T": {
			"g[2][2]: [.#] once [ST]", "g[2][2]: [.#] with S once", "g[2][2]: [.#] with one S, one T",
			"g[2][2]: [.#] with one ST", "g[2][2]: [.#] + S", "g[2][2]: [.#ST] exactly one S",
		},
		"no character is left": {"s[2]: [S] with one S"},
	} {
		for _, source := range sources {
			if _, err := Parse(source); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%q: got %v, want %s", source, err, want)
			}
		}
	}
}

func depth(parents []int) int {
	depths := []int{0, 0}
	for _, p := range parents {
		depths = append(depths, depths[p]+1)
	}
	return slices.Max(depths)
}

func TestShrinkKeepsThePartThatFails(t *testing.T) {
	for _, test := range []struct {
		source string
		fails  func([]byte) bool
		want   string
	}{
		{mixedQueries, func(in []byte) bool {
			_, rest, _ := bytes.Cut(in, []byte("add"))
			return bytes.Contains(rest, []byte("\n1 "))
		}, "1 2\nadd 1\n1 1 1\n"},
		{parents, func(in []byte) bool { return depth(rows(in)[1]) >= 3 }, "4\n1 2 3\n"},
		{"n: 1..99; repeat n-1 { p: 1..i }", func(in []byte) bool { return depth(slices.Concat(rows(in)[1:]...)) >= 3 }, "4\n1\n2\n3\n"},
		{maze, func(in []byte) bool { return bytes.Contains(in, []byte("S.")) && len(rows(in)) > 2 }, "2 "},
		{"n: even 1..99; repeat n { x: sorted distinct 1..1e9 }", func(in []byte) bool { return len(rows(in)) > 3 }, "4\n1\n2\n3\n4\n"},
	} {
		f, found := mustParse(t, test.source), 0
		for seed := range uint64(20) {
			if input := mustGenerate(t, f, seed, 20); test.fails(input) {
				found++
				if got, _ := shrink(t, f, input, test.fails); !strings.HasPrefix(got, test.want) || len(got) > 20 {
					t.Errorf("%q: %q shrinks to %q, want %q", test.source, input, got, test.want)
				}
			}
		}
		if found == 0 {
			t.Errorf("%q: no input fails", test.source)
		}
	}
}

func TestWorstInputsHaveTheUsualShapes(t *testing.T) {
	for source, wanted := range map[string][]string{
		"n: 1..6; a[n]: 1..6":                                    {"6 1 2 3 4 5 6", "6 6 5 4 3 2 1", "6 6 6 6 6 6 6", "6 1 6 1 6 1 6", "6 1 3 5 5 3 1"},
		"n: 1..4; repeat n { x: 1..4 }":                          {"4 1 2 3 4", "4 4 3 2 1", "4 1 1 1 1"},
		"n: 1..4; p[n]: permutation":                             {"4 1 2 3 4", "4 4 3 2 1"},
		"n: 1..7; p[n-1]: 1..i":                                  {"7 1 2 3 4 5 6", "7 1 1 1 1 1 1", "7 1 1 3 3 5 5", "7 1 1 2 2 3 3"},
		"n: 1..5; e: tree on 1..n":                               {"5 1 2 2 3 3 4 4 5", "5 1 2 1 3 1 4 1 5", "5 1 2 1 3 3 4 3 5"},
		"s[1..4]: [a-z]":                                         {"aaaa", "aaaz", "azaz"},
		"g[2][3]: [.#] with one S and one T":                     {"S.. ..T"},
		"n: 1..9; repeat 2 { l: 1..n, r: l..n }":                 {"9 1 9 1 9"},
		"t: 1..3; repeat t { s[1..3]: [a] }; sum of len(s) <= 3": {"1 aaa", "3 a a a"},
	} {
		var got []string
		for number := range uint64(WorstShapes) {
			input, err := mustParse(t, source).Worst(number, Size{MaxSize, MaxSize})
			got = append(got, fmt.Sprint(strings.Join(strings.Fields(string(input)), " "), err))
		}
		for _, want := range wanted {
			if !slices.Contains(got, want+"<nil>") {
				t.Errorf("%q: %q is not among %q", source, want, got)
			}
		}
	}
}
