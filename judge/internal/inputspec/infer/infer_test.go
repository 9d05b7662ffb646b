package infer

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"cairn/judge/internal/inputspec"
)

func TestInferConstantCounts(t *testing.T) {
	for want, sample := range map[string]func(r *random) string{
		"n: 1..200; a[n]: 1..9":                       func(r *random) string { return "200\n" + draws(r, 200, 9) },
		"n: 1..200; a[n]: 1..200":                     func(r *random) string { return "200\n" + draws(r, 200, 200) },
		"n: 1..200, a[n]: 1..9":                       func(r *random) string { return "200 " + draws(r, 200, 9) },
		"n: 1..200, x: 1..3; a[n]: 1..9":              func(r *random) string { return "200 " + draws(r, 1, 3) + draws(r, 200, 9) },
		"n: 1..200; repeat n { x: 1..9 }":             func(r *random) string { return "200\n" + times(200, func() string { return draws(r, 1, 9) }) },
		"a[1..200]: 1..9":                             func(r *random) string { return draws(r, 200, 9) },
		"repeat 1..50 until eof { x: 1..9 }":          func(r *random) string { return times(50, func() string { return draws(r, 1, 9) }) },
		"x: 1..3, y: 1..3":                            func(r *random) string { return draws(r, 2, 3) },
		"n: 1..20, m: 1..20; repeat n { a[m]: 1..2 }": func(r *random) string { return "20 20\n" + times(20, func() string { return draws(r, 20, 2) }) },
		"n: 1..10; repeat n { m: 1..30; a[m]: 1..9 }": func(r *random) string {
			return "10\n" + times(10, func() string { return "30\n" + draws(r, 30, 9) })
		},
	} {
		if got := oneLine(From(samplesOf(30, sample))); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestInferUsualGenerators(t *testing.T) {
	none := func() string { return "" }
	stringCases := func(alphabet string) func(r *random) string {
		return func(r *random) string {
			return casesOf(r, func() string { n := between(r, 1, 10); return lineOf(n) + wordOver(r, n, alphabet) })
		}
	}
	for want, sample := range map[string]func(r *random) string{
		"n: 1..20; edges[n-1]: tree on 1..n": func(r *random) string { n := between(r, 5, 20); return lineOf(n) + usualTree(r, n, none) },
		"n: 1..20; a[n]: 1..9; edges[n-1]: tree on 1..n": func(r *random) string {
			n := between(r, 5, 20)
			return lineOf(n) + draws(r, n, 9) + usualTree(r, n, none)
		},
		"n: 1..20; edges[n-1]: tree on 1..n, z: 1..50": func(r *random) string {
			n := between(r, 5, 20)
			return lineOf(n) + usualTree(r, n, func() string { return fmt.Sprint(" ", between(r, 1, 50)) })
		},
		"n: 1..10; repeat n { m: 1..20; edges[m-1]: tree on 1..m }": func(r *random) string {
			return casesOf(r, func() string { n := between(r, 5, 20); return lineOf(n) + usualTree(r, n, none) })
		},
		"n: 1..10; repeat n { m: 1..10; s[m]: [a-z] }": stringCases("abcdefghijklmnopqrstuvwxyz"),
		"n: 1..10; repeat n { m: 1..10; s[m]: [01] }":  stringCases("01"),
		"n: 1..10; repeat n { m: 1..10; s[m]: [()] }":  stringCases("()"),
		"x: 1; n: 1..10; s[n]: [ab]":                   func(r *random) string { n := between(r, 1, 10); return "1\n" + lineOf(n) + wordOver(r, n, "ab") },
		"repeat 1..10 until eof { n: 1..10; s[n]: [ab] }": func(r *random) string {
			_, cases, _ := strings.Cut(stringCases("ab")(r), "\n")
			return cases
		},
	} {
		if got := oneLine(From(samplesOf(60, sample))); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

// Each of these formats is written as From would write it.
func TestInferRecoversFormats(t *testing.T) {
	for _, source := range []string{
		"n: 1..5; repeat n { m: 1..6; a[m]: -9..9 }",
		"n: 1..5; repeat n { m: 1..4; repeat m { x: 0..9, y: 0..9 } }",
		"repeat 1..9 until 0 { n: 1..6; a[n]: 1..9 }",
		"repeat 1..9 until 0 0 { x: 0..9, y: 0..9 }",
		`repeat 1..9 until "END" { s[1..5]: [a-f] }`,
		"repeat 1..9 until eof { n: 1..6; a[n]: 1..9 }",
		"repeat 1..9 until eof { x: 2..18446744073709551615 }",
		"n: 1..9, x: 0..n; a[n]: sorted 1..50",
		"n: 1..9; a[n]: distinct 1..n",
		"n: 1..9; a[2*n]: 1..50; a2[n-1]: 1..50",
		"n: 1..9, m: 1..9; repeat n { s[m]: [#.] }",
		"n: 1..9; s[n]: [01]; blank; x: 0.00..1.00 with 2 decimals",
		"n: 1..9, m: 1..9; a[n]: 1..50; repeat m { x: 1..n, y: max(1, x)..n }",
		"n: 1..9; edges[n-1]: tree on 1..n, z: 1..50",
		"n: 1..9, m: 0..12; edges[m]: simple connected graph on 1..n",
	} {
		f, err := inputspec.Parse(source)
		if err != nil {
			t.Fatal(err)
		}
		samples := samplesOf(150, func(r *random) string {
			sample, err := f.Generate(r.Uint64(), inputspec.Size{Lengths: inputspec.MaxSize, Values: inputspec.MaxSize})
			if err != nil {
				t.Fatal(err)
			}
			return string(sample)
		})
		if got := oneLine(From(samples)); got != source {
			t.Errorf("got  %s\nwant %s", got, source)
		}
	}
}

func TestShapeShrinksToTwoEqualElements(t *testing.T) {
	for _, top := range []int{100, 200, 1000, 1e5} {
		for _, n := range []int{1, 30} {
			samples := samplesOf(n, func(r *random) string { return "200\n" + draws(r, 200, top) })
			a := rows(samples[0])[1]
			a[30] = a[170]
			input := []byte("200\n" + join(a))
			least := slices.Min(a)
			for _, sample := range samples {
				least = min(least, slices.Min(rows(sample)[1]))
			}
			calls := 0
			got, err := From(samples).Shrink(t.Context(), input, func(c []byte) bool {
				r := rows(c)
				if calls++; r[0][0] != len(r[1]) || slices.Min(r[1]) < least {
					t.Errorf("%q has a wrong count or a value below %d", c, least)
				}
				return len(slices.Compact(slices.Sorted(slices.Values(r[1])))) < len(r[1])
			})
			t.Logf("values to %d, %d samples: %d calls", top, n, calls)
			if want := fmt.Sprintf("2\n%d %[1]d\n", least); err != nil || string(got) != want || calls > 60 {
				t.Errorf("values to %d: got %q, %v in %d calls; want %q", top, got, err, calls, want)
			}
		}
	}
}

func TestShapeFallsBackToDeletion(t *testing.T) {
	input := []byte("push 1 left\npop\nmove é 3 4 up\npop\npush 2 right\n")
	shape := From([][]byte{input, []byte("pop\n")})
	got, err := shape.Shrink(t.Context(), input, func(c []byte) bool { return bytes.Contains(c, []byte("3 4")) })
	if shape.String() != "" || err != nil || string(got) != "3 4\n" {
		t.Errorf("shape %q gave %q, %v; want no shape and \"3 4\"", shape, got, err)
	}
}

func TestShapeWithoutSamplesLearnsFromTheInput(t *testing.T) {
	got, err := From(nil).Shrink(t.Context(), []byte("5\n70 90 80 60 50\n"), func(c []byte) bool { return bytes.Contains(c, []byte("80")) })
	if err != nil || string(got) != "1\n80\n" {
		t.Errorf("got %q, %v", got, err)
	}
}
