package inputspec

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// rows returns the integers on each line.
func rows(input []byte) [][]int {
	var all [][]int
	for line := range strings.Lines(string(input)) {
		var row []int
		for word := range strings.FieldsSeq(line) {
			n, _ := strconv.Atoi(word)
			row = append(row, n)
		}
		all = append(all, row)
	}
	return all
}

// Generate checks its own output and tries again, which would hide a faulty
// generator, so this looks at single attempts.
func TestEveryAttemptIsValid(t *testing.T) {
	t.Parallel()
	for _, source := range formats {
		f, failed := mustParse(t, source), 0
		const seeds = 120
		for seed := range seeds {
			size := seed % 40
			if g := newGenerator(f, uint64(seed), Size{size, size}); g.attempt(Size{size, seed % 101}) {
				mustValidate(t, f, g.out)
			} else {
				failed++
			}
			mustValidate(t, f, mustGenerate(t, f, uint64(seed), size))
		}
		if failed > seeds/10 {
			t.Errorf("%q: %d of %d attempts failed", source, failed, seeds)
		}
	}
}

func TestLargestInputsAreValidAndModest(t *testing.T) {
	t.Parallel()
	for i, source := range someFormats() {
		f := mustParse(t, source)
		input := mustGenerate(t, f, uint64(i), MaxSize)
		if mustValidate(t, f, input); len(input) > 10<<20 {
			t.Errorf("%q gave %d bytes", source, len(input))
		}
	}
}

func TestGenerateDependsOnlyOnItsArguments(t *testing.T) {
	for _, source := range formats {
		if a, b := mustGenerate(t, mustParse(t, source), 3, 25), mustGenerate(t, mustParse(t, source), 3, 25); !bytes.Equal(a, b) {
			t.Errorf("%q gave two different inputs", source)
		}
	}
}

func TestSizeLimitsCountsAndMagnitudes(t *testing.T) {
	f := mustParse(t, "n: 1..2e5; a[n]: -1e9..1e9")
	for _, test := range []struct{ size, count, magnitude int }{
		{-5, 3, 3}, {0, 3, 3}, {10, 9, 9}, {20, 33, 44}, {29, 116, 242},
	} {
		count, magnitude := 0, 0
		for seed := range uint64(100) {
			a := rows(mustGenerate(t, f, seed, test.size))[1]
			count, magnitude = max(count, len(a)), max(magnitude, slices.Max(a), -slices.Min(a))
		}
		if count != test.count || magnitude != test.magnitude {
			t.Errorf("size %d reaches length %d and magnitude %d, want %d and %d", test.size, count, magnitude, test.count, test.magnitude)
		}
	}
}

func TestGenerateFindsCorners(t *testing.T) {
	t.Parallel()
	const array = "n: 1..2e5; a[n]: -1e9..1e9"
	largest := Size{MaxSize, MaxSize}
	for _, test := range []struct {
		name, source string
		size         Size
		found        func(rows [][]int) bool
	}{
		{"longest array", array, largest, func(r [][]int) bool { return len(r[1]) == 2e5 }},
		{"longest wide array", "n: 1..1e6; a[n]: 1e8..1e9", largest, func(r [][]int) bool { return len(r[1]) == 1e6 }},
		{"both bounds", array, Size{20, 75}, func(r [][]int) bool { return slices.Min(r[1]) == -1e9 && slices.Max(r[1]) == 1e9 }},
		{"few and huge", array, Size{5, MaxSize}, func(r [][]int) bool { return len(r[1]) < 6 && slices.Max(r[1]) > 1e8 }},
		{"many and tiny", array, Size{50, 5}, func(r [][]int) bool { return len(r[1]) > 1000 && slices.Max(r[1]) < 9 }},
		{"equal values", "a, b: 1..1e18", largest, func(r [][]int) bool { return r[0][0] == r[0][1] && r[0][0] > 1e6 && r[0][0] < 1e18-2 }},
		{"most cases", "t: 1..1e4; repeat t { n: 1..1e5 }", largest, func(r [][]int) bool { return r[0][0] == 1e4 }},
		{"one case takes the sum", "t: 1..1e4; repeat t { n: 1..2e5; s[n]: [a] }; sum of n <= 2e5", largest, func(r [][]int) bool { return r[1][0] == 2e5 }},
	} {
		f, found := mustParse(t, test.source), false
		for seed := uint64(0); seed < 300 && !found; seed++ {
			input, err := f.Generate(seed, test.size)
			found = err == nil && test.found(rows(input))
		}
		if !found {
			t.Errorf("%s: not in 300 seeds", test.name)
		}
	}
}

func TestGenerateErrors(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]string{
		"n: 1..5; m: n+1..n":                    "line 1, column 10: found no input in which m",
		"repeat 3 { n: 5..9 }; sum of n <= 14":  "line 1, column 1: found no input in which the repeat",
		"repeat 1..9 until 0 { n: 0 }":          "line 1, column 1: found no input in which the repeat",
		"e[9]: simple graph on 1..3":            "line 1, column 1: found no input in which e",
		"a[1e18]: 1..9":                         "line 1, column 1: a is too large",
		"repeat 1e6 { repeat 1e6 { x: 1e18 } }": "too large",
	} {
		if _, err := mustParse(t, source).Generate(1, Size{10, 10}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", source, err, want)
		}
	}
}

func BenchmarkGenerate(b *testing.B) {
	f := mustParse(b, casesOfArrays)
	for _, size := range []int{10, 50, MaxSize} {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			for seed := uint64(0); b.Loop(); seed++ {
				mustGenerate(b, f, seed, size)
			}
		})
	}
}
