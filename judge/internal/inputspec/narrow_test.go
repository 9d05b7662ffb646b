package inputspec

import (
	"fmt"
	"strings"
	"testing"
)

func TestNarrow(t *testing.T) {
	for _, test := range []struct{ source, bounds, want string }{
		{"n: 1..2e5; a[n]: -1e9..1e9", "", "n: 1..2e5; a[n]: -1e9..1e9"},
		{"n: 1..2e5; a[n]: -1e9..1e9", "n: 1..100; a: 0..1", "n: 1..100; a[n]: 0..1"},
		{"n: 1..2e5; a[n]: -1e9..1e9", "n: 1..100, a[n]: sorted 1..n # easy\n", "n: 1..100; a[n]: sorted 1..n"},
		{"n: 1..9 # size\na[n]: 1..9", "a: distinct\nn: 2..5", "n: 2..5\na[n]: distinct 1..9"},
		{"n: 1..9; a[n]: 1..99", "a: permutation", "n: 1..9; a[n]: distinct 1..n"},
		{"n: 1..9; p[n]: permutation", "p: sorted", "n: 1..9; p[n]: sorted distinct 1..n"},
		{"n: 0..99, k: 0..n", "k: 1", "n: 0..99, k: 1..min(n, 1)"},
		{"n: 1..99, k: 0..n", "k: 1..1", "n: 1..99, k: 1..1"},
		{"n: 1..99, k: 0..n", "k: n", "n: 1..99, k: n"},
		{"n: 1..99, k: 0..n", "n: 1..9; k: 0..50", "n: 1..9, k: 0..n"},
		{"n, m, q: 1..99", "m: 1..n; q: 5", "n: 1..99, m: 1..n, q: 5"},
		{"n, m: 1..99", "n, m: 1..5; n: 2..9", "n: 2..5, m: 1..5"},
		{"s[1..1e5]: [a-z#]", "s: [ab#]", "s[1..1e5]: [#ab]"},
		{"s[1..1e5]: [a-z]; c: [a-z]", "s[1..9]; c: [x]", "s[1..9]: [a-z]; c: [x]"},
		{"n: 1..9; w[n][1..99]: [a-z]", "w[n][length 1..n]: [ab]", "n: 1..9; w[n][length 1..n]: [ab]"},
		{"n: 1..9; g[n][n]: 0..9", "g: 0..1", "n: 1..9; g[n][n]: 0..1"},
		{"x: -1..1 with 6 decimals", "x: 0..0.5", "x: 0..0.5 with 6 decimals"},
		{"x: -1..1 with 6 decimals", "x: 0..1 with 1 decimal", "x: 0..1 with 1 decimals"},
		{"n, m: 1..9; e[m]: graph on 1..n, w: 1..9", "e: tree; w: 1", "n, m: 1..9; e[m]: connected acyclic graph on 1..n, w: 1"},
		{"n, m: 2..9; e[m]: directed graph on 1..n", "e[m]: directed acyclic graph on 1..n", "n, m: 2..9; e[m]: directed acyclic graph on 1..n"},
		{"repeat 2 { x: 1..9 }; repeat 2 { x: 0..5 }", "x: 1..2", "repeat 2 { x: 1..2 }; repeat 2 { x: 1..2 }"},
		{"repeat until eof { n: 1..9 }", "repeat 1..3; sum of n <= 5", "repeat 1..3 until eof { n: 1..9 }\nsum of n <= 5"},
		{"repeat 1..99 until 0 { n: 1..9; sum of n <= 1e3 }", "repeat 2; sum(n) <= 5", "repeat 2 until 0 { n: 1..9; sum of n <= 5 }"},
		{"repeat 3 { 1 x: 1..9 | 2 x, y: 1..9 | pop }", "x: 1..2; only 2 | pop", `repeat 3 { "2" x: 1..2, y: 1..9 | "pop" }`},
		{"repeat 3 { add x: 1..9 # first\n| del x: 1..9\n| pop }; a | b", "only del", "repeat 3 { \n\"del\" x: 1..9\n }; \"a\" | \"b\""},
		{"way: up | down | 0", "way: down | 0", `way: "down" | "0"`},
		{"n: 1..9; p[n]: 1..i; q[n]: 0..9", "p: i; q: 0..i-1", "n: 1..9; p[n]: i; q[n]: 0..i-1"},
		{"g[2][2]: [.#] with one S and one #", "g: [.S]", "g[2][2]: [.] with one 'S' and one '#'"},
		{"n: 1..9; repeat n { x: descending 1..9 }", "n: even; x: distinct", "n: even 1..9; repeat n { x: descending distinct 1..9 }"},
		{"repeat 2 { repeat 2 { k: 1..9 }; sum of k <= 9 }; sum of k <= 15", "sum of k <= 7", "repeat 2 { repeat 2 { k: 1..9 }; sum of k <= 9 }; sum of k <= 7"},
	} {
		f := mustParse(t, test.source)
		got, err := f.Narrow(test.bounds)
		if err != nil || got.String() != test.want {
			t.Errorf("%q narrowed by %q = %q, %v; want %q", test.source, test.bounds, got, err, test.want)
			continue
		}
		input := mustGenerate(t, got, 1, 20)
		mustValidate(t, f, input)
		shrink(t, got, input, arbitraryFault(2))
	}
}

func TestNarrowErrors(t *testing.T) {
	f := mustParse(t, `t: 1..9; repeat t { size: 1..100, k: 5..size; a[size]: 1..9; s[1..9]: [a-z]; e: tree on 1..k }; sum of size <= 500`)
	for _, test := range []struct{ bounds, place, message string }{
		{"t: 1\nsiez: 1..5", "line 2, column 1", "did you mean size?"},
		{"k: 5..siez", "line 1, column 7", "did you mean size?"},
		{"zzz: 1", "line 1, column 1", "it has t, size, k, a, s, e"},
		{"t: 1..k", "line 1, column 7", "must be read earlier"},
		{"size: 1..101", "line 1, column 7", "wider than the format, where size is 1..100"},
		{"a: 0..1", "line 1, column 4", "wider"},
		{"s: [aB]", "line 1, column 4", `leave out "B"`},
		{"s[1..10]", "line 1, column 3", "wider"},
		{"sum of size <= 501", "line 1, column 16", "wider"},
		{"a: 1..2 with 2 decimals", "line 1, column 4", "wider"},
		{"a: 1..2.5", "line 1, column 4", "is an integer"},
		{"t: 1; size: 1..4", "line 1, column 7", "always empty"},
		{"size <= 10", "line 1, column 6", `as in "size: 1..100"`},
		{"size: 1-10", "line 1, column 7", "subtraction"},
		{"len(s): 1..5", "line 1, column 1", "in brackets"},
		{"a[1..5]", "line 1, column 3", "sets this length to size"},
		{"t[5]: 1", "line 1, column 2", "number of lengths"},
		{"a: [01]", "line 1, column 4", "holds numbers"},
		{"s: 0..1", "line 1, column 4", "characters of s"},
		{"t: distinct", "line 1, column 1", "need one length"},
		{"e: 1..5", "line 1, column 4", "rules for the graph"},
		{"e: directed", "line 1, column 4", "cannot change"},
		{"repeat 1..5", "line 1, column 1", `exactly one "until"`},
		{"only 1", "line 1, column 6", "the format has none"},
		{"s: [ab] with one a", "line 1, column 9", `cannot hold "with one"`},
		{"t: 1 }", "line 1, column 6", "next bound"},
		{"t:", "line 1, column 3", "expected a number"},
	} {
		_, err := f.Narrow(test.bounds)
		if err == nil || !strings.HasPrefix(err.Error(), test.place+":") || !strings.Contains(err.Error(), test.message) {
			t.Errorf("%q = %v, want %s: ...%s...", test.bounds, err, test.place, test.message)
		}
	}
}

func TestNarrowedInputsSuitTheOriginal(t *testing.T) {
	usable := 0
	count := rounds(600, 3000)
	for seed := range uint64(count) {
		c := &composer{random: random{seed}}
		f, err := Parse("n: 1..30\n" + c.block([]string{"n"}, 0))
		if err != nil {
			continue
		}
		name := fmt.Sprint("v", 1+c.below(c.names))
		bounds := c.pick(name+": "+c.values([]string{"n"}), name+": 1..n", name+": "+c.pick("1", "sorted", "distinct", "tree", "simple", "permutation", "[ab]"),
			name+"[length 1..n]", "sum of "+name+" <= 9", "repeat 1..2", "n: 2..5", "n: odd", "only "+c.pick("1", "add | ?"),
			name+": "+c.pick("descending", "1..i", "a | 3", "[.]"))
		narrowed, err := f.Narrow(bounds)
		if err != nil {
			checkError(t, err)
			continue
		}
		if g := newGenerator(narrowed, seed, Size{10, 50}); g.attempt(Size{10, 50}) && narrowed.read(g.out, nil) == nil {
			usable++
			mustValidate(t, f, g.out)
		}
	}
	if usable < count/10 {
		t.Errorf("only %d narrowed formats could be generated", usable)
	}
}

func FuzzNarrow(f *testing.F) {
	for _, source := range formats {
		f.Add(source, "n: 2..5; a: sorted 1..n, s[1..2]: [a]; sum of n <= 9")
		f.Add(source, "edges: simple; repeat 1..2")
	}
	f.Fuzz(func(t *testing.T, source, bounds string) {
		original, err := Parse(source)
		if err != nil {
			return
		}
		if narrowed, err := original.Narrow(bounds); err != nil {
			checkError(t, err)
		} else if input, err := narrowed.Generate(1, Size{10, 50}); err == nil {
			mustValidate(t, original, input)
		}
	})
}
