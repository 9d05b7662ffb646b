package inputspec

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestParseErrors(t *testing.T) {
	for _, test := range []struct{ source, place, message string }{
		{"", "line 1, column 1", "the format is empty"},
		{"# nothing\n", "line 1, column 1", "the format is empty"},
		{"n 1..5", "line 1, column 3", `expected ":"`},
		{"n: 1..", "line 1, column 7", "expected a number"},
		{"n: 5..1", "line 1, column 4", "lower bound first"},
		{"n: 1..5 m: 1..5", "line 1, column 9", `expected ","`},
		{"n: 1..5,\n", "line 1, column 9", "expected a name"},
		{"n: 1..5\nn: 1..5", "line 2, column 1", "already in use"},
		{"n: 1..m", "line 1, column 7", `"m" is not known`},
		{"repeat 2 { n: 1..5 }; a[n]: 1..5", "line 1, column 25", `"n" is not known`},
		{"n: 0..2^64", "line 1, column 4", "beyond 64 bits"},
		{"n: -2^63-1..0", "line 1, column 4", "beyond 64 bits"},
		{"n: 0..9^9^9", "line 1, column 8", "too large to compute"},
		{"n: 0..1e99999999999999999999", "line 1, column 7", "too large to compute"},
		{"n: 0..10**9", "line 1, column 9", "with ^"},
		{"n: 0..5, m: 1..2n", "line 1, column 17", "2*n"},
		{"n: 0..5, m: 0..9/n", "line 1, column 17", "divisor can be 0"},
		{"n: 0..sqrt(5)", "line 1, column 7", "use min, max or len"},
		{"x: 0..0.25", "line 1, column 4", "with 2 decimals"},
		{"x: 0..1 with 19 decimals", "line 1, column 14", "1 to 18 places"},
		{"x: 10^-6..1 with 6 decimals", "line 1, column 6", "1e-6"},
		{"a[3]: 1..5; n: 1..a", "line 1, column 19", "len(a)"},
		{"a[-1]: 1..5", "line 1, column 3", "always negative"},
		{"a[1..3]: 1..5, n: 1..5", "line 1, column 16", "runs to the end of its line"},
		{"a[3]: 1..5, distinct", "line 1, column 13", "before the range"},
		{"a[3]: distinct 1..2", "line 1, column 7", "widen the range"},
		{"n: sorted 1..2", "line 1, column 4", "need one length"},
		{"p[1..5]: permutation", "line 1, column 10", "fixed length"},
		{"n: 1..5, g[n][n]: 0..1", "line 1, column 10", "whole lines"},
		{"g[2][2]: 0..1, n: 1..5", "line 1, column 16", "whole lines"},
		{"g[2][2][2]: 0..1", "line 1, column 1", "inside a repeat"},
		{"s[3]: [z-a]", "line 1, column 8", "runs backwards"},
		{"s[3]: [^a]", "line 1, column 8", "cannot be negated"},
		{"s[3]: [a b]", "line 1, column 9", "without spaces"},
		{"n: [1..5]", "line 1, column 4", "without brackets"},
		{"e: graph on 1..5", "line 1, column 1", "e[m]"},
		{"e: tree", "line 1, column 8", "on 1..n"},
		{"n: 1..5; e: tree on n", "line 1, column 21", "on 1..n"},
		{"n: 1..5, e: tree on 1..n", "line 1, column 10", "whole lines"},
		{"e[2]: directed tree on 1..3", "line 1, column 16", `"graph"`},
		{"repeat { n: 1..5 }", "line 1, column 8", "a count"},
		{"repeat 1..5 { n: 1..5 }", "line 1, column 13", "until eof"},
		{"repeat until END { n: 1..5 }", "line 1, column 14", `until "END"`},
		{"repeat 2 {\n n: 1..5", "line 1, column 10", "never closed"},
		{"repeat 2 {}", "line 1, column 10", "is empty"},
		{"n: 1..5 }", "line 1, column 9", "closes nothing"},
		{"repeat until eof { n: 1..5 }; m: 1..5", "line 1, column 31", "nothing can follow"},
		{"repeat 2 { repeat until eof { n: 1..5 } }", "line 1, column 25", "inside another repeat"},
		{"n: 1..5; sum of n <= 9", "line 1, column 10", "inside a repeat"},
		{"t: 1..5; repeat t { n: 1..5 }; sum of n <= t", "line 1, column 44", "fixed whole number"},
		{"repeat 2 { n: 1..5 }; repeat 2 { m: 1..5 }; sum of n+m <= 9", "line 1, column 45", "separate repeats"},
		{"# é\nn: 1..5 # ü\n\x1b[2J", "line 3, column 1", `"\x1b"`},
		{"n: " + strings.Repeat("(", 1000), "line 1, column 68", "too long"},
		{strings.Repeat("repeat 2 {", 100), "line 1, column 81", "nested too deeply"},
		{strings.Repeat("blank\n", 300), "line 257, column 1", "too many parts"},
	} {
		_, err := Parse(test.source)
		if err == nil || !strings.HasPrefix(err.Error(), test.place+":") || !strings.Contains(err.Error(), test.message) {
			t.Errorf("Parse(%.60q) = %v, want %s: ...%s...", test.source, err, test.place, test.message)
			continue
		}
		checkError(t, err)
	}
}

func TestGuessesAreRefused(t *testing.T) {
	for guess, message := range map[string]string{
		"a[n]: [1-100]": "as in 1..100", "a[n]: [1-50]": "as in 1..100", "a[n]: [0-1e9]": "as in 1..100", "a[n]: [-5-5]": "as in 1..100",
		"a[n]: [1,100]": "as in 1..100", "a[n]: [1-n]": "1..n",
		"s[n]: [L|R]": `"|" itself, list it first`, "s[n]: [0,1]": `"," itself`, "s[n]: [.,#]": "nothing between",
		"s[n]: [a-z,A-Z]": "nothing between", "s[n]: [L/R]": "nothing between",
		"s[n]: ['a'-'z']": "no quotes", `s[n]: ["ab"]`: "no quotes",
		"k: 1-100": "1..100", "k: 1 - 10^9": "1..10^9", "k: -5-5": "-5..5", "k: 1-n": "1..n", "k: 0-n-1": "0..n-1", "s[1-9]: [ab]": "1..9",
		"x: 0.0..1.0": "0.0..1.0 with 6 decimals", "x: 0..1.0": "with 6 decimals",
		"a[1..n]: 1..9": "a[n] for n elements, or a[length 1..n]", "a[0..n-1]: 1..9": "a[n] for n elements",
		"p[2..n]: 1..n": "p[n-1]", "g[1..n][1..m]: 0..1": "g[n]",
		"k: 1..5 # len; a[k]: 1..9": "comment runs to the end", "k: 1..5 # len, j: 1..9": "comment runs to the end",
		"k: 1..5 # cases; repeat k { x: 1..9 }":       "comment runs to the end",
		"repeat n { k: 1..9 } # cases; sum of k <= 9": "comment runs to the end",
		"e[m]: undirected graph on 1..n":              "leave it out", "e[m]: simple undirected graph on 1..n": "leave it out",
		"e[m]: weighted graph on 1..n": "w: 1..100", "e[m]: DAG on 1..n": "directed acyclic graph",
		"a[n]: unique 1..9": "distinct", "a[n]: 1..9 unique": "distinct",
		"s[n]: a-z": "write [a-z]", "s[n]: 'A'..'Z'": "write [A-Z]", "a[n]: 1..9; s[n]: a-z": "write [a-z]",
		"tree on 1..n": "e: tree on 1..n", "graph on 1..n": "e[m]: ", "simple connected graph on 1..n": "e[m]: ",
		"k: 1..100,000": "comma", "k: 1,000..2000": "comma", "repeat n { k: 1..9 }; sum of k <= 1,000": "comma",
		"k: 6..n": "n is at most 5", "k: n..0": "n is at least 1",
	} {
		_, err := Parse("n, m: 1..5\n" + guess)
		if err == nil || !strings.HasPrefix(err.Error(), "line 2,") || !strings.Contains(err.Error(), message) {
			t.Errorf("%s gives %v, want ...%s...", guess, err, message)
			continue
		}
		checkError(t, err)
	}
}

func TestWhatGuessesResembleCanBeWritten(t *testing.T) {
	for source, input := range map[string]string{
		"s[3]: [|LR]": "L|R", "s[3]: [,01]": "0,1", "s[2]: ['a-z]": "'q", "s[2]: [0-9]": "09", "s[4]: [.,!?]": ".,!?", "s[2]: [!-~]": "a,",
		"s[2]: [0-9a-f]": "9f", "x: 0..1, y: (1-x)": "1 0", "n: 1..5; a[6-n]: 1..9": "5\n1", "x: 0.0..1.0 with 1 decimal": "0.5",
		"x: 1..2.5e5": "7", "x: 1..min(5,100)": "5", "n: 1..5; a[length 1..n]: 1..9": "3\n1 2",
		"length: 1..5; a[length]: 1..9; b[length 1..length]: 1..9; c[length -1]: 1..9": "2\n1 2\n1\n1",
		"n: 1..5 # cases; note: few\n# m: 1..5; k: 1..5":                               "3", "unique, a, z: 1..5, x: unique, y: a-z": "1 3 2 1 1",
	} {
		mustValidate(t, mustParse(t, source), []byte(input))
	}
}

func TestDigitAlphabetsReadBack(t *testing.T) {
	for set := 1; set < 1<<12; set++ {
		var want []byte
		for i, c := range []byte("-0123456789e") {
			if set>>i&1 == 1 {
				want = append(want, c)
			}
		}
		if got := mustParse(t, "c: "+Alphabet(string(want))).body[0].alphabet; got != string(want) {
			t.Fatalf("%q reads back as %q", want, got)
		}
	}
}

func TestExpressions(t *testing.T) {
	for source, want := range map[string]string{
		"2e5": "200000", "2.5E5": "250000", "200_000": "200000", "10^9+7": "1000000007",
		"2^64-1": "18446744073709551615", "-2^63": "-9223372036854775808", "2^3^2": "512",
		"2+3*4": "14", "(2+3)*4": "20", "9-3-2": "4", "7/2": "3", "-7/2": "-4",
		"min(5, 3, 4)": "3", "max(-1, -2)": "-1", "(1-100)": "-99",
		"1e-3 with 4 decimals": "0.0010", "-0.5*3+1 with 1 decimal": "-0.5",
	} {
		if got := mustGenerate(t, mustParse(t, "x: "+source), 1, 0); string(got) != want+"\n" {
			t.Errorf("%s is %q, want %s", source, got, want)
		}
	}
}

func TestSpellingsAgree(t *testing.T) {
	want := mustGenerate(t, mustParse(t, casesOfArrays), 7, 20)
	for _, source := range []string{
		"t: 1..100; repeat t { n: 1..2e5, k: 0..n; a[n]: -1e9..1e9 }",
		"t:1..100;repeat t{n:1..200000,k:0..n;a[n]:-10^9..10^9;};",
		"\r\n\tt : 1 .. 100 # cases\r\nrepeat t\r\n{\r\n n: 1..2e5, k: 0..n\r\n\r\n a[ n ]: -1e9..1e9\r\n}\r\n",
	} {
		if got := mustGenerate(t, mustParse(t, source), 7, 20); string(got) != string(want) {
			t.Errorf("%q generates %q, want %q", source, got, want)
		}
	}
}

func TestAlphabetsReadBack(t *testing.T) {
	char := rapid.OneOf(rapid.ByteRange('!', '~'), rapid.SampledFrom([]byte(`]^-.[\,+|/'"`)), rapid.ByteRange('0', '9'))
	rapid.Check(t, func(t *rapid.T) {
		drawn := rapid.SliceOfN(char, 1, 200).Draw(t, "characters")
		slices.Sort(drawn)
		want := string(slices.Compact(drawn))
		if got := mustParse(t, "c: "+Alphabet(want)).body[0].alphabet; got != want {
			t.Fatalf("%s reads as %q, want %q", Alphabet(want), got, want)
		}
	})
}
