package inputspec

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"
	"unicode"
)

const casesOfArrays = `t: 1..100
repeat t {
  n: 1..2e5, k: 0..n
  a[n]: -1e9..1e9
}
`

// formats covers every part of the language. All of them can be generated.
var formats = []string{
	casesOfArrays,
	"a, b: -2^63..2^63-1",
	"repeat 1..1000 until eof { n: 2..2^64-1 }",
	"repeat until eof { a, b: 0..10^9 }",
	"repeat 0..1000 until 0 0 { a, b: 0..1 }",
	"repeat 1..1000 until 0 { n: 0..10; a[n]: 1..100 }",
	`repeat until "END" { s[1..3]: [DEN] }; x: 1..5`,
	"t: 1..1e4; repeat t { m: 1..1000; a[m]: 1..100 }; sum of m <= 2e5",
	"t: 1..1e4; repeat t { n, m: 2..1000; g[n][m]: [.#]; sum of n*m <= 1000 }",
	"t: 1..100; repeat t { s[1..1e5]: [a-z] }; sum(len(s)) <= 1e5",
	"t: 1..9; repeat t { q: 1..50; repeat q { k: 2..99, a[k]: 0..9 }; sum of k <= 60 }; sum of q <= 40",
	"repeat 1..1e5 until eof { n: 0..1e5 }; sum of n+1 <= 2e5",
	"n: 1..1e5; a[n]: distinct 1..10",
	"n: 1..1e5; a[n]: sorted distinct -1e18..1e18; b[n]: 1..n sorted",
	"n: 1..1e5; p[n]: permutation; q[n]: distinct 0..n-1",
	"n: 1..26; s[n]: distinct [a-z]; c: [A-C], u[0..5]: sorted []^-]",
	"n: 0..5; a[n]: 1..9; blank; b[2*n]: 1..9; c[n-1]: 1..9",
	"n, m: 1..1000; g[n][m]: 0..1e9",
	"n: 1..17; a[2^n]: 0..1",
	"n: 1..1e18; a[min(n, 5)]: 1..n",
	"n: 1..100, k: 50..n; a[k]: 1..n/2",
	"n, q: 1..2e5; a[n]: 1..1e9; repeat q { l: 1..n, r: l..n }",
	"n: 0..9; repeat n { x: 1..n }",
	"x: -1..1 with 6 decimals, y: x..2.5 with 6 decimals; a[3]: sorted 1e-3..1e18 with 18 decimals",
	"a[1..100]: 5..9",
	"n: 1..50; a[length 1..n]: 1..9; words[n][length 1..n]: [,ab]",
	"n: 1..2e5; edges: tree on 1..n",
	"n: 2..2e5; c[n]: 1..3; edges[n-1]: tree on 0..n-1, w: 1..1e9",
	"n: 1..1e5, m: 0..2e5; edges[m]: simple connected graph on 1..n, w: -5..5",
	"n: 1..300, m: 0..n*(n-1); edges[m]: simple directed graph on 1..n",
	"n: 1..1e5, m: 0..1e5; edges[m]: directed acyclic graph on 1..n",
	"n: 1..50, m: 0..1e4; edges[m]: simple connected directed acyclic graph on 1..n",
	"n: 1..1e5, m: 0..1e5; edges[m]: acyclic graph on 1..n",
	"n: 1..1e18, m: 1..100; edges[m]: graph on 1..n",
	"n: 3..1e5; edges[n]: simple connected graph on 1..n",
	"t: 1..1e4; repeat t { n: 2..2e5; e: tree on 1..n }; sum of n <= 2e5",
	"n, m: 0..3; repeat n { repeat m { x: 0..9 } }",
	"sum: 1..3, repeat: 1..3, tree: 1..sum; until: tree..9; repeat repeat { blank: 0..until }",
	"n, q: 1..2e5; a[n]: 1..1e9; repeat q { 1 l: 1..n, r: l..n | 2 i: 1..n, x: 1..1e9 }",
	"n, q: 1..1e5; repeat q {\n| add x: 1..9, s[1..3]: [a|] # |\n| ? k: 1..n-1, a[k]: 1..i |\n\"pop\"\n}; sum of k <= 50",
	`"BEGIN"; first: "n=", n: 1..9; way: left | "right", a[n]: -1 | 1; repeat until eof { sum l, r: 1..n | blank }`,
	"n: 1..2e5; p[n-1]: 1..i",
	"n: 1..1e5; repeat n { row[i]: 0..9; p: 0..i-1 }; a[n]: i..50",
	"n, m: 1..1000; g[n][m]: [.#] with one S and one T",
	"t: 1..99; repeat t { n: 1..99, s[n]: [a-c] with one # and one 'a' }",
	"n: 1..1e5, k: 0..2e5; repeat k { h: sorted distinct 1..n }; f[k]: distinct descending 1..1e18",
	"n: even 1..1e5, k: 0..n odd; e: tree on 1..n, w: distinct 1..1e9",
}

// rounds returns how often to repeat a check: a few times, or many if CI is set.
func rounds(few, many int) int {
	if os.Getenv("CI") != "" {
		return many
	}
	return few
}

// someFormats returns every fifth of the formats, or all if CI is set.
func someFormats() (some []string) {
	for chunk := range slices.Chunk(formats, rounds(5, 1)) {
		some = append(some, chunk[0])
	}
	return some
}

// failer is what the helpers need of a testing.T or a rapid.T.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func mustParse(t failer, source string) *Spec {
	t.Helper()
	f, err := Parse(source)
	if err != nil {
		t.Fatalf("Parse(%q): %v", source, err)
	}
	return f
}

func mustGenerate(t failer, f *Spec, seed uint64, size int) []byte {
	t.Helper()
	input, err := f.Generate(seed, Size{size, size})
	if err != nil {
		t.Fatalf("%q: Generate(%d, %d): %v", f, seed, size, err)
	}
	return input
}

func mustValidate(t failer, f *Spec, input []byte) {
	t.Helper()
	if err := f.Validate(bytes.NewReader(input)); err != nil {
		t.Fatalf("%q refuses %.300q: %v", f, input, err)
	}
}

// checkError checks what every error promises: a place, and a printable message.
func checkError(t failer, err error) {
	t.Helper()
	e, ok := errors.AsType[*Error](err)
	if !ok || e.Line < 1 || e.Column < 1 || e.Message == "" {
		t.Fatalf("got %#v, want an *Error with a place and a message", err)
	}
	if strings.ContainsFunc(e.Message, func(r rune) bool { return !unicode.IsPrint(r) }) || strings.Contains(e.Message, "%!") && !strings.Contains(e.Message, `"`) {
		t.Fatalf("message %q is not fit to print", e.Message)
	}
}
