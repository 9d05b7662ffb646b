package inputspec

import (
	"bytes"
	"context"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"testing"
)

// shrink runs Spec.Shrink, checks what it promises about candidates and its
// result, and also returns the number of calls.
func shrink(t failer, f *Spec, input []byte, fails func([]byte) bool) (string, int) {
	t.Helper()
	offered, best := map[string]bool{string(input): true}, input
	got, err := f.Shrink(context.Background(), input, func(candidate []byte) bool {
		if mustValidate(t, f, candidate); offered[string(candidate)] {
			t.Fatalf("%q: %q was offered twice", f, candidate)
		}
		offered[string(candidate)] = true
		failed := fails(candidate)
		if failed {
			best = candidate
		}
		return failed
	})
	if err != nil || !bytes.Equal(got, best) {
		t.Fatalf("%q: got %q, %v; want the last failing input %q", f, got, err, best)
	}
	return string(got), len(offered) - 1
}

// arbitraryFault fails on about one input in n, with no pattern.
func arbitraryFault(n uint32) func([]byte) bool {
	return func(input []byte) bool { return crc32.ChecksumIEEE(input)%n == 0 }
}

func TestShrinkOffersOnlyValidInputs(t *testing.T) {
	t.Parallel()
	for _, source := range formats {
		f := mustParse(t, source)
		for seed := range uint64(rounds(3, 6)) {
			input, fails := mustGenerate(t, f, seed, 6*int(seed)), arbitraryFault(2+uint32(seed))
			first, calls := shrink(t, f, input, fails)
			if again, callsAgain := shrink(t, f, input, fails); again != first || callsAgain != calls {
				t.Errorf("%q: seed %d shrinks to %q, then to %q", source, seed, first, again)
			}
		}
	}
}

func TestShrinkReachesTheLeastInput(t *testing.T) {
	for _, source := range formats {
		f := mustParse(t, source)
		for seed := range uint64(4) {
			got, _ := shrink(t, f, mustGenerate(t, f, seed, 30), func([]byte) bool { return true })
			for other := range uint64(5) {
				if tiny := mustGenerate(t, f, other, 0); len(strings.Fields(got)) > len(bytes.Fields(tiny)) {
					t.Errorf("%q: seed %d shrinks to %q, but %q is shorter", source, seed, got, tiny)
				}
			}
		}
	}
}

func hasEqualPair(a []int) bool { return len(slices.Compact(slices.Sorted(slices.Values(a)))) < len(a) }

// spread returns n different values in 1..1e9.
func spread(r *random, n int) []int {
	a := make([]int, n)
	for i := range a {
		a[i] = 1 + r.below(1e9/n)*n + i
	}
	return a
}

func join(a []int) string { return strings.Trim(fmt.Sprint(a), "[]") + "\n" }

func withEqualPair(n int) string {
	a := spread(&random{1}, n)
	a[n/7] = a[n-n/5]
	return fmt.Sprintln(n) + join(a)
}

// manyCases returns 10000 arrays of values up to 50, but for the values put in some cases.
func manyCases(put map[int]int) string {
	r := &random{2}
	var b strings.Builder
	b.WriteString("10000\n")
	for i := range 10000 {
		a := make([]int, 1+r.below(20))
		for j := range a {
			a[j] = 1 + r.below(50)
		}
		if v, ok := put[i]; ok {
			a[len(a)/2] = v
		}
		b.WriteString(fmt.Sprintln(len(a)) + join(a))
	}
	return b.String()
}

// caseWith returns the line of the first array from a line on that has a value in lo..hi, or -1.
func caseWith(r [][]int, from, lo, hi int) int {
	for i := from; i < len(r); i += 2 {
		if slices.ContainsFunc(r[i], func(v int) bool { return lo <= v && v <= hi }) {
			return i
		}
	}
	return -1
}

func maxDegree(edges [][]int) int {
	degree, most := map[int]int{}, 0
	for _, e := range edges {
		degree[e[0]]++
		degree[e[1]]++
		most = max(most, degree[e[0]], degree[e[1]])
	}
	return most
}

func TestShrinkFaults(t *testing.T) {
	t.Parallel()
	const (
		array = "n: 1..2e5; a[n]: 1..1e9"
		cases = "t: 1..1e4; repeat t { n: 1..1000; a[n]: 1..100 }; sum of n <= 2e5"
	)
	for _, test := range []struct {
		name, source string
		input        string // generated if empty
		fails        func(rows [][]int) bool
		want         string // or only its first line, if it ends in "..."
		calls        int
	}{
		{"one case in 10000", cases, manyCases(map[int]int{7777: 99}),
			func(r [][]int) bool { return caseWith(r, 2, 77, 100) > 0 }, "1\n1\n77\n", 60},
		{"two cases in 10000", cases, manyCases(map[int]int{1234: 70, 8765: 99}),
			func(r [][]int) bool { i := caseWith(r, 2, 60, 79); return i > 0 && caseWith(r, i+2, 80, 100) > 0 }, "2\n1\n60\n1\n80\n", 200},
		{"two equal in 200", array, withEqualPair(200), func(r [][]int) bool { return hasEqualPair(r[1]) }, "2\n1 1\n", 50},
		{"two equal in 200000", array, withEqualPair(2e5), func(r [][]int) bool { return hasEqualPair(r[1]) }, "2\n1 1\n", 100},
		{"two equal and large", array, withEqualPair(200),
			func(r [][]int) bool {
				return hasEqualPair(slices.DeleteFunc(r[1], func(v int) bool { return v < 12345 }))
			}, "2\n12345 12345\n", 150},
		{"long array", array, withEqualPair(5000), func(r [][]int) bool { return len(r[1]) > 1000 }, "1001\n...", 1200},
		{"difference", "a, b: 0..1e18", "900000000000 900000001000", func(r [][]int) bool { return r[0][1]-r[0][0] == 1000 }, "0 1000\n", 60},
		{"sum", "a, b: 0..2e9", "1900000000 1800000000", func(r [][]int) bool { return r[0][0]+r[0][1] >= 1<<31 }, "147483648 2000000000\n", 300},
		{"every third number", "n: 1..1e9", "999999999", func(r [][]int) bool { return r[0][0] > 1e6 && r[0][0]%3 == 0 }, "1000002\n", 60},
		{"exclusive or", array, "", func(r [][]int) bool {
			x := 0
			for _, v := range r[1] {
				x ^= v
			}
			return x == 0 && len(r[1]) > 2 && slices.Min(r[1]) != slices.Max(r[1])
		}, "3\n1 2 3\n", 300},
		{"terminator", "repeat 1..99 until 0 0 { a, b: 0..99 }", "5 7\n9 9\n3 4\n0 0\n", func([][]int) bool { return true }, "0 1\n0 0\n", 20},
		{"parallel arrays", "n: 1..99; a[n]: 0..99; b[n]: 0..99", "4\n1 2 77 3\n4 5 88 6\n",
			func(r [][]int) bool { i := slices.Index(r[1], 77); return i >= 0 && r[2][i] == 88 }, "1\n77\n88\n", 100},
		{"query", "n, q: 1..99; a[n]: 0..99; repeat q { i: 1..n }", "6 3\n1 2 3 77 5 6\n1\n4\n6\n",
			func(r [][]int) bool {
				return slices.ContainsFunc(r[2:], func(q []int) bool { return r[1][q[0]-1] == 77 })
			}, "1 1\n77\n1\n", 60},
		{"grid", "n, m: 1..99; g[n][m]: 0..999", "", func(r [][]int) bool { return slices.Max(slices.Concat(r[1:]...)) >= 200 }, "1 1\n200\n", 60},
		{"permutation", "n: 1..1e5; p[n]: permutation", "", func(r [][]int) bool { return !slices.IsSorted(r[1]) }, "2\n2 1\n", 30},
		{"tree", "n: 1..1e5; e: tree on 1..n, w: 1..99", "", func(r [][]int) bool { return maxDegree(r[1:]) >= 3 }, "4\n...", 100},
		{"cycle", "n, m: 1..1e5; e[m]: simple connected graph on 1..n", "", func(r [][]int) bool { return r[0][1] >= r[0][0] }, "3 3\n...", 100},
		{"sparse graph", "n: 1..1e9, m: 0..999; e[m]: simple graph on 1..n", "", func(r [][]int) bool { return maxDegree(r[1:]) >= 2 }, "3 2\n...", 100},
	} {
		t.Run(test.name, func(t *testing.T) {
			f, input := mustParse(t, test.source), []byte(test.input)
			fails := func(input []byte) bool { return test.fails(rows(input)) }
			for seed := uint64(0); test.input == "" && (len(input) < 500 || !fails(input)); seed++ {
				input = mustGenerate(t, f, seed, 35)
			}
			got, calls := shrink(t, f, input, fails)
			t.Logf("%d bytes to %d in %d calls", len(input), len(got), calls)
			if start, partial := strings.CutSuffix(test.want, "..."); got != start && !(partial && strings.HasPrefix(got, start)) {
				t.Errorf("got %.200q, want %q", got, test.want)
			}
			if calls > test.calls {
				t.Errorf("took %d calls, want at most %d", calls, test.calls)
			}
		})
	}
}

// A checksum of the positions and values survives almost no edit.
func TestShrinkEscapesACoincidence(t *testing.T) {
	f := mustParse(t, "t: 1..1000; repeat t { n: 1..999; a[n]: 1..999 }")
	fails := func(input []byte) bool {
		r := rows(input)
		for i := 2; i < len(r); i += 2 {
			if crc32.ChecksumIEEE([]byte(join(r[i])))%200 == 0 {
				return true
			}
		}
		return false
	}
	var input []byte
	for r := (&random{1}); input == nil || !fails(input); {
		a := make([]int, 999)
		for i := range a {
			a[i] = 1 + r.below(999)
		}
		input = []byte("1\n999\n" + join(a))
	}
	if got, calls := shrink(t, f, input, fails); len(got) > 30 || calls > 1000 {
		t.Errorf("got %d bytes in %d calls, want at most 30 in 1000", len(got), calls)
	}
}

func TestShrinkStringsAndDecimals(t *testing.T) {
	f := mustParse(t, "n: 1..99; s[n]: [a-z]; x: -9..9 with 3 decimals")
	got, _ := shrink(t, f, []byte("9\nmnzopqyrs\n-7.25"), func(c []byte) bool {
		return bytes.ContainsRune(c, 'z') && bytes.ContainsRune(c, 'y') && bytes.ContainsRune(c, '-')
	})
	if want := "2\nzy\n-0.001\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestShrinkStopsWithTheContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var offered [][]byte
	got, err := mustParse(t, "n: 1..200; a[n]: 1..1e9").Shrink(ctx, []byte(withEqualPair(200)), func(c []byte) bool {
		if offered = append(offered, c); len(offered) == 2 {
			cancel()
		}
		return len(offered) == 1
	})
	cancel()
	if err != nil || len(offered) != 2 || !bytes.Equal(got, offered[0]) {
		t.Errorf("got %q, %v after %d calls; want the first candidate after 2", got, err, len(offered))
	}
}

func TestShrinkRefusesInvalidInput(t *testing.T) {
	_, err := mustParse(t, "n: 1..9").Shrink(t.Context(), []byte("10"), func([]byte) bool { return true })
	checkError(t, err)
}
