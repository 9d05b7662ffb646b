// Generator for pile spreading: generator SEED [MODE].
//
// A game loses when its piles pair up by size. The winning games here look
// paired to weaker tests: one pile is off, or the XOR or the sums agree.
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
	maxGames = 1000
	maxN     = 10
	maxSize  = 100
)

var modes = map[string]func() [][]int{
	"small": func() [][]int {
		return repeat(between(1, 6), func() []int {
			n := between(1, 6)
			return near(n, 1, 9-n)
		})
	},
	"min":     func() [][]int { return [][]int{{1}} },
	"sizes":   eachSize,
	"repeats": func() [][]int { return halfLosing(repeats) },
	"xorzero": func() [][]int { return halfLosing(xorZero) },
	"sums":    func() [][]int { return halfLosing(equalSums) },
	"random": func() [][]int {
		return repeat(maxGames, func() []int { return near(pick(between(1, maxN), 2*between(1, maxN/2)), 1, maxSize) })
	},
	"largest": func() [][]int {
		return repeat(maxGames, func() []int { return near(maxN, pick(1, maxSize-5), maxSize) })
	},
}

// paired returns n piles in equal pairs, with one left over if n is odd.
func paired(n, lo, hi int) []int {
	half := repeat((n+1)/2, func() int { return between(lo, hi) })
	return shuffled(slices.Concat(half, half)[:n])
}

// near returns paired piles, half of the time with one pile redrawn.
func near(n, lo, hi int) []int {
	piles := paired(n, lo, hi)
	if coin() {
		piles[rng.IntN(n)] = between(lo, hi)
	}
	return piles
}

// halfLosing mixes losing games with games from other.
func halfLosing(other func() []int) [][]int {
	return repeat(maxGames, func() []int {
		if coin() {
			return paired(2*between(1, maxN/2), 1, maxSize)
		}
		return shuffled(other())
	})
}

// eachSize has every size alone, in pairs, beside the largest size, and beside
// each size that differs from it by a power of two.
func eachSize() [][]int {
	var games [][]int
	for size := 1; size <= maxSize; size++ {
		games = append(games, []int{size}, []int{size, size}, []int{size, size, size, size}, []int{maxSize, size})
		for step := 1; size+step <= maxSize; step *= 2 {
			games = append(games, shuffled([]int{size, size + step}))
		}
	}
	return shuffled(games)
}

// repeats draws from at most three sizes, so each occurs many times.
func repeats() []int {
	sizes := repeat(between(1, 3), func() int { return between(1, maxSize) })
	return repeat(between(3, maxN), func() int { return pick(sizes...) })
}

// xorZero returns piles that would lose at Nim.
func xorZero() []int {
	for {
		piles := repeat(between(2, maxN-1), func() int { return between(1, maxSize) })
		xor := 0
		for _, size := range piles {
			xor ^= size
		}
		if 1 <= xor && xor <= maxSize {
			return append(piles, xor)
		}
	}
}

// equalSums returns pairs plus four piles that split into two equal sums.
func equalSums() []int {
	a, b, step := between(1, maxSize-8), between(1, maxSize-8), between(1, 8)
	return append(paired(2*between(0, maxN/2-2), 1, maxSize), a, a+step, b, b+step)
}

func write(games [][]int) {
	for _, piles := range games {
		writeRow(piles)
	}
	fmt.Fprintln(out, 0)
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

func coin() bool { return rng.IntN(2) == 0 }

func pick[T any](from ...T) T { return from[rng.IntN(len(from))] }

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

func writeRow(piles []int) {
	fmt.Fprintln(out, len(piles))
	fmt.Fprintln(out, strings.Trim(fmt.Sprint(piles), "[]"))
}
