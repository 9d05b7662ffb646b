package text

import (
	"cmp"
	"testing"
)

func TestSafe(t *testing.T) {
	for _, tt := range []struct{ in, line, lines string }{
		{`张三 a\b "é" �`, `张三 a\b "é" �`, `张三 a\b "é" �`},
		{"\x1b[2J\x00\x7f", `\x1b[2J\x00\x7f`, `\x1b[2J\x00\x7f`},
		{"a\r\n\tb", `a\r\n\tb`, "a\\r\n\tb"},
		{"\u009b\u202e\u2066\u2028", `\u009b\u202e\u2066\u2028`, `\u009b\u202e\u2066\u2028`},
		{"\x9b石\xe7\x9f", `\x9b石\xe7\x9f`, `\x9b石\xe7\x9f`},
		{"a\u200cb", "a\u200cb", "a\u200cb"},
	} {
		if got := Safe(tt.in); got != tt.line || Safe(got) != got {
			t.Errorf("Safe(%q) = %q, then %q, want %q", tt.in, got, Safe(got), tt.line)
		}
		if got := SafeLines(tt.in); got != tt.lines || SafeLines(got) != got {
			t.Errorf("SafeLines(%q) = %q, then %q, want %q", tt.in, got, SafeLines(got), tt.lines)
		}
	}
}

func TestNaturalCompare(t *testing.T) {
	sorted := []string{
		"", "-1", "0", "00", "01", "1", "1.in", "1a", "01b", "2", "10",
		"99999999999999999999", "100000000000000000000", "A", "a", "a/2", "a/10", "a2", "a2b3", "a2b11", "a10", "ab", "石",
	}
	for i, a := range sorted {
		for j, b := range sorted {
			if got, want := NaturalCompare(a, b), cmp.Compare(i, j); got != want {
				t.Errorf("NaturalCompare(%q, %q) = %d, want %d", a, b, got, want)
			}
		}
	}
}

func TestClosest(t *testing.T) {
	candidates := []string{"time", "title", "memory", "nim", "anti-nim", "c", "go"}
	for word, want := range map[string]string{
		"tiem": "time", "titel": "title", "MEMORY": "memory", "mem": "memory", "time_limit": "time",
		"anti_nim": "anti-nim", "nmi": "nim", "golang": "go", "C": "c", "x": "", "": "", "checker": "",
	} {
		if got := Closest(word, candidates); got != want {
			t.Errorf("Closest(%q) = %q, want %q", word, got, want)
		}
	}
}
