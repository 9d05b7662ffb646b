// Generator for Wythoff's losing positions: generator SEED [MODE].
//
// The largest query checks every position, so the other modes vary the order of
// queries, to catch tables that are grown or reused wrongly.
package main

import (
	"bufio"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
)

const (
	maxN     = 100_000
	maxLines = 1000
	maxSum   = 120_000
)

var modes = map[string]func() []int{
	"small":   func() []int { return repeat(between(1, 5), func() int { return between(0, pick(3, 30)) }) },
	"min":     func() []int { return []int{0} },
	"rising":  rising,
	"many":    func() []int { return split(maxSum, maxLines) },
	"edges":   func() []int { return []int{255, 0, 256, 32767, 1, 1, 65536, 0, 128, 10000, 0} },
	"random":  func() []int { return split(maxSum/3, between(3, 20)) },
	"largest": func() []int { return slices.Concat(split(1000, 3), []int{maxN, 0}, split(maxSum-maxN-1000, 3)) },
}

// rising asks for 0, 1, 2 and so on, and then comes back down.
func rising() []int {
	var queries []int
	for n := -150; n <= 150; n++ {
		queries = append(queries, 150-max(n, -n))
	}
	return queries
}

// split cuts total into the given number of queries at random points. No query
// exceeds maxN, as one cut is always in the middle.
func split(total, lines int) []int {
	cuts := append(repeat(lines-2, func() int { return between(0, total) }), 0, total/2, total)
	slices.Sort(cuts)
	queries := make([]int, lines)
	for i := range queries {
		queries[i] = cuts[i+1] - cuts[i]
	}
	return queries
}

func write(queries []int) {
	for _, n := range queries {
		fmt.Fprintln(out, n)
	}
}

var (
	rng *rand.Rand
	out = bufio.NewWriter(os.Stdout)
)

func main() {
	if len(os.Args) < 2 || len(os.Args) > 3 {
		usage("expected a seed and at most one mode")
	}
	seed, err := strconv.ParseUint(os.Args[1], 10, 64)
	if err != nil {
		usage(fmt.Sprintf("bad seed %q", os.Args[1]))
	}
	mode := "small"
	if len(os.Args) == 3 {
		mode = os.Args[2]
	}
	generate, ok := modes[mode]
	if !ok {
		usage(fmt.Sprintf("unknown mode %q", mode))
	}
	rng = rand.New(rand.NewPCG(seed, 0x9e3779b97f4a7c15))
	write(generate())
	if err := out.Flush(); err != nil {
		fmt.Fprintln(os.Stderr, "generator:", err)
		os.Exit(1)
	}
}

func usage(problem string) {
	names := strings.Join(slices.Sorted(maps.Keys(modes)), "|")
	fmt.Fprintf(os.Stderr, "generator: %s\nusage: generator SEED [%s]\n", problem, names)
	os.Exit(2)
}

// between returns a uniform number in lo..hi.
func between(lo, hi int) int { return lo + rng.IntN(hi-lo+1) }

func pick[T any](from ...T) T { return from[rng.IntN(len(from))] }

// repeat collects n results of next.
func repeat[T any](n int, next func() T) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = next()
	}
	return s
}
