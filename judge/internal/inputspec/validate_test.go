package inputspec

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestValidateAccepts(t *testing.T) {
	for source, inputs := range map[string][]string{
		casesOfArrays:                                      {"1\n2 0\n-5 7\n", "1\n2 0\n-5 7", "1 \r\n2\t0\r\n-5  7 \r\n\r\n\n"},
		"a: -2^63..0, b: 0..2^64-1":                        {"-9223372036854775808 18446744073709551615"},
		"x: -1..1 with 3 decimals":                         {"1", "0.5", "-1.000", "-0.000"},
		"n: 0..2; a[n]: 1..9; b[n]: 1..9":                  {"0\n\n\n", "0"},
		"s[0..2]: [ab]; n: 1..9":                           {"\n1", "ab\n1"},
		"repeat until eof { n: 1..9 }":                     {"", "1\n2\n\n"},
		"repeat until 0 0 { a, b: 0..9 }":                  {"0 0", "0 1\n1 0\n0  0 \n"},
		"e[2]: simple directed graph on 1..2":              {"1 2\n2 1"},
		"e[2]: graph on 1..2":                              {"1 1\n1 1"},
		"e[1]: acyclic graph on 1..1e18":                   {"1 1000000000000000000"},
		"n: 1..3; e: tree on 1..n":                         {"1", "3\n3 1\n2 3"},
		"repeat 1e18 { repeat 0 { x: 1..2 } }":             {""},
		"repeat 2 { repeat 2 { k: 1..9; sum of k <= 5 } }": {"2\n3\n4\n1"},
	} {
		for _, input := range inputs {
			mustValidate(t, mustParse(t, source), []byte(input))
		}
	}
}

func TestValidateErrors(t *testing.T) {
	for _, test := range []struct{ source, input, place, message string }{
		{casesOfArrays, "", "line 1, column 1", "the input ends; expected t, in 1..100"},
		{casesOfArrays, "1\n2 3\n1 1", "line 2, column 3", "k is 3; it must be in 0..2 (0..n)"},
		{casesOfArrays, "1\n2\n0\n1 1", "line 2, column 2", "the line ends; expected k"},
		{casesOfArrays, "1\n2 0\n1\n1", "line 3, column 2", "expected value 2 of a"},
		{casesOfArrays, "1\n2 0\n1 1 1", "line 3, column 5", "after the 2 values of a"},
		{casesOfArrays, "1\n\n2 0\n1 1", "line 2, column 1", "the line ends"},
		{casesOfArrays, "1\n1 0\n1\n\n 1 0", "line 5, column 2", "expected the end of the input"},
		{"n: 0..2^64-1", "18446744073709551616", "line 1, column 1", "must be in 0..18446744073709551615"},
		{"n: 0..9", strings.Repeat("9", 500), "line 1, column 1", `"...; it must be in 0..9`},
		{"n: 0..9", "01", "line 1, column 1", "leading zero"},
		{"n: 0..9", "+1", "line 1, column 1", "plus sign"},
		{"n: 0..9", "-0", "line 1, column 1", "must be an integer"},
		{"n: 0..9", "1.0", "line 1, column 1", "must be an integer"},
		{"n: 0..9", "\x1b[2J\u202e", "line 1, column 1", `"\x1b[2J\u202e"`},
		{"x: 0..1 with 2 decimals", "0.125", "line 1, column 1", "at most 2 decimals"},
		{"x: 0..1 with 2 decimals", "1.01", "line 1, column 1", "0.00..1.00"},
		{"s[3]: [a-z]", "abC", "line 1, column 3", "only hold [a-z]"},
		{"n: 1..5; s[n]: [a-z]", "2\nabc", "line 2, column 1", "must have length 2 (n)"},
		{"a[3]: sorted 1..9", "1 5 4", "line 1, column 5", "must be sorted"},
		{"p[3]: permutation", "2 1 2", "line 1, column 5", "value 3 of p repeats value 1"},
		{"n: 0..5; a[n-1]: 1..9", "0\n", "line 2, column 1", "would be -1"},
		{"g[2][2]: [.#]", "..\n#", "line 2, column 1", "must have length 2"},
		{"blank; n: 1..9", "1\n1", "line 1, column 1", "an empty line"},
		{"repeat 1..2 until eof { n: 1..9 }", "1\n2\n3", "line 3, column 1", "at most 2"},
		{"repeat 1..2 until 0 { n: 1..9 }", "0", "line 1, column 1", "at least 1"},
		{"repeat until 0 0 { a, b: 0..9 }", "0 1\n", "line 2, column 1", `the line "0 0"`},
		{"repeat until 0 0 { a, b: 0..9 }", "0 0\n1 1\n0 0", "line 2, column 1", "the end of the input"},
		{"repeat until eof { n: 1..9 }; sum of n <= 10", "9\n1\n1", "line 3, column 1", "the sum of n reaches 11"},
		{"repeat until eof { repeat 0 { n: 1..9 } }", "1", "line 1, column 1", "hold no lines"},
		{"repeat 1e18 { blank }", "", "line 1, column 1", "more empty lines"},
		{"e: tree on 1..4", "1 2\n2 3\n3 1", "line 3, column 1", "closes a cycle"},
		{"e: tree on 1..3", "1 2\n2 4", "line 2, column 3", "a vertex of e is 4"},
		{"e[2]: simple graph on 1..3", "1 2\n3 3", "line 2, column 1", "to itself"},
		{"e[2]: simple graph on 1..3", "1 2\n2 1", "line 2, column 1", "repeats an earlier one"},
		{"e[2]: connected graph on 1..3", "1 2\n2 1", "line 1, column 1", "2 parts"},
		{"e[1]: connected graph on 1..1e18", "1 2", "line 1, column 1", "to be connected"},
		{"e[2]: directed acyclic graph on 1..3", "1 2\n2 1", "line 1, column 1", "directed cycle"},
	} {
		err := mustParse(t, test.source).Validate(strings.NewReader(test.input))
		if err == nil || !strings.HasPrefix(err.Error(), test.place+":") || !strings.Contains(err.Error(), test.message) {
			t.Errorf("%q on %.40q = %v, want %s: ...%s...", test.source, test.input, err, test.place, test.message)
			continue
		}
		checkError(t, err)
	}
}

func TestValidateKeepsReadErrorsApart(t *testing.T) {
	err := mustParse(t, "n: 1..9").Validate(iotest.ErrReader(io.ErrClosedPipe))
	if _, located := errors.AsType[*Error](err); located || !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v, want the reader's error", err)
	}
}

func BenchmarkValidate(b *testing.B) {
	f := mustParse(b, "a[2e5]: -1e9..1e9; repeat 2e5 { l: 1..2e5, r: l..2e5 }")
	input := mustGenerate(b, f, 1, MaxSize)
	b.SetBytes(int64(len(input)))
	for b.Loop() {
		if err := f.Validate(bytes.NewReader(input)); err != nil {
			b.Fatal(err)
		}
	}
}
