package inputspec

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func samplesOf(n int, sample func(r *random) string) [][]byte {
	r := &random{5}
	samples := make([][]byte, n)
	for i := range samples {
		samples[i] = []byte(sample(r))
	}
	return samples
}

// draws returns a line of n values in 1..top.
func draws(r *random, n, top int) string {
	a := make([]int, n)
	for i := range a {
		a[i] = 1 + r.below(top)
	}
	return join(a)
}

func times(n int, line func() string) string {
	var b strings.Builder
	for range n {
		b.WriteString(line())
	}
	return b.String()
}

var lineBreaks = regexp.MustCompile(`\n *`)

func oneLine(s *Shape) string {
	line := lineBreaks.ReplaceAllString(strings.TrimSpace(s.String()), "; ")
	return strings.NewReplacer("{;", "{", "; }", " }").Replace(line)
}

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
		if got := oneLine(Infer(samplesOf(30, sample))); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

// Each of these formats is written as Infer would write it.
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
		f := mustParse(t, source)
		samples := samplesOf(150, func(r *random) string { return string(mustGenerate(t, f, r.next(), MaxSize)) })
		if got := oneLine(Infer(samples)); got != source {
			t.Errorf("got  %s\nwant %s", got, source)
		}
	}
}

func TestInferredShapesFitTheirSamples(t *testing.T) {
	for _, source := range formats {
		f := mustParse(t, source)
		samples := samplesOf(20, func(r *random) string { return string(mustGenerate(t, f, r.next(), 15)) })
		shape := Infer(samples)
		t.Logf("%s\n%s", source, oneLine(shape))
		if shape.String() == "" {
			continue
		}
		inferred := mustParse(t, shape.String())
		for _, sample := range samples {
			mustValidate(t, inferred, sample)
		}
		shrink(t, inferred, samples[0], arbitraryFault(3))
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
			got, err := Infer(samples).Shrink(t.Context(), input, func(c []byte) bool {
				r := rows(c)
				if calls++; r[0][0] != len(r[1]) || slices.Min(r[1]) < least {
					t.Errorf("%q has a wrong count or a value below %d", c, least)
				}
				return hasEqualPair(r[1])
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
	shape := Infer([][]byte{input, []byte("pop\n")})
	got, err := shape.Shrink(t.Context(), input, func(c []byte) bool { return bytes.Contains(c, []byte("3 4")) })
	if shape.String() != "" || err != nil || string(got) != "3 4\n" {
		t.Errorf("shape %q gave %q, %v; want no shape and \"3 4\"", shape, got, err)
	}
}

func TestShapeWithoutSamplesLearnsFromTheInput(t *testing.T) {
	got, err := Infer(nil).Shrink(t.Context(), []byte("5\n70 90 80 60 50\n"), func(c []byte) bool { return bytes.Contains(c, []byte("80")) })
	if err != nil || string(got) != "1\n80\n" {
		t.Errorf("got %q, %v", got, err)
	}
}
