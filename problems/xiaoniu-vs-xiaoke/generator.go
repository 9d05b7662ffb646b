// Generator for the ring game: generator SEED [MODE].
//
// Only rings of one or two stones are wins, so the modes mix those in, and
// favour large sizes that turn into 1 or 2 when high bits are lost.
package main

import (
	"bufio"
	"fmt"
	"maps"
	"math/bits"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
)

const (
	maxN     = 1_000_000_000
	maxLines = 10000
)

var modes = map[string]func() []int64{
	"small":   func() []int64 { return mixed(3+rng.IntN(6), func() int64 { return between(3, 14) }) },
	"min":     func() []int64 { return []int64{1} },
	"max":     func() []int64 { return []int64{maxN} },
	"first":   first,
	"edges":   edges,
	"wrap":    func() []int64 { return mixed(maxLines, wrapped) },
	"random":  func() []int64 { return mixed(maxLines, func() int64 { return spread(maxN) }) },
	"largest": func() []int64 { return mixed(maxLines, func() int64 { return maxN - between(0, 1000) }) },
}

// mixed returns lines of which half are wins and the rest come from other.
func mixed(lines int, other func() int64) []int64 {
	return repeat(lines, func() int64 {
		if coin() {
			return between(1, 2)
		}
		return other()
	})
}

// first lists the smallest sizes in order.
func first() []int64 {
	var sizes []int64
	for n := range int64(maxLines) {
		sizes = append(sizes, n+1)
	}
	return sizes
}

// edges lists the sizes around the bound and the powers of two and ten.
func edges() []int64 {
	sizes := []int64{maxN, maxN - 1, maxN - 2}
	for _, base := range []int64{2, 10} {
		for p := base; p <= maxN; p *= base {
			for n := p - 1; n <= min(p+2, maxN); n++ {
				sizes = append(sizes, n, between(1, 2))
			}
		}
	}
	return shuffled(sizes)
}

// wrapped returns a size whose low bits read 0, 1 or 2.
func wrapped() int64 {
	shift := between(2, 29)
	return between(1, (maxN-2)>>shift)<<shift + between(0, 2)
}

func write(sizes []int64) {
	for _, n := range sizes {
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
func between(lo, hi int64) int64 { return lo + rng.Int64N(hi-lo+1) }

// spread returns a number in 1..hi, with every bit length equally likely.
func spread(hi int64) int64 {
	lo := int64(1) << rng.IntN(bits.Len64(uint64(hi)))
	return between(lo, min(hi, 2*lo-1))
}

func coin() bool { return rng.IntN(2) == 0 }

func shuffled[T any](s []T) []T {
	rng.Shuffle(len(s), func(i, j int) { s[i], s[j] = s[j], s[i] })
	return s
}

// repeat collects n results of next.
func repeat[T any](n int, next func() T) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = next()
	}
	return s
}
