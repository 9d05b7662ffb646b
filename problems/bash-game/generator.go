// Generator for Bash's game: generator SEED [MODE].
//
// Losing piles are the multiples of M+1, so most modes draw a multiple and
// then, half of the time, miss it narrowly.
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
	maxT = 999
	maxN = 1_000_000
)

type game struct{ n, m int }

var modes = map[string]func() []game{
	"small":   func() []game { return repeat(between(3, 8), func() game { return near(between(1, 9), 1, 40) }) },
	"min":     func() []game { return []game{{1, 1}} },
	"grid":    grid,
	"edges":   edges,
	"near":    func() []game { return repeat(maxT, func() game { return near(spread(maxN-1), 1, maxN) }) },
	"random":  func() []game { return repeat(maxT, random) },
	"largest": func() []game { return repeat(maxT, func() game { return near(spread(maxN-1), maxN, maxN) }) },
}

// near returns a game on or next to a multiple of m+1 no greater than hi, and
// no less than the last multiple that does not exceed lo.
func near(m, lo, hi int) game {
	n := between(max(1, lo/(m+1)), hi/(m+1)) * (m + 1)
	if coin() {
		n += pick(-1, 1, -(1 << rng.IntN(bits.Len(uint(m)))))
	}
	return game{min(n, hi), m}
}

// random mixes unrelated N and M with games near a loss.
func random() game {
	if rng.IntN(3) == 0 {
		return game{between(1, maxN), between(1, maxN)}
	}
	return near(between(1, maxN-1), 1, maxN)
}

// grid lists every game with N up to 37 and M up to 27.
func grid() []game {
	var games []game
	for n := 1; n <= 37; n++ {
		for m := 1; m <= 27; m++ {
			games = append(games, game{n, m})
		}
	}
	return games
}

// edges pairs up values at the bounds and at the limits of narrow types.
func edges() []game {
	values := []int{1, 2, 3, maxN/2 - 1, maxN / 2, maxN - 2, maxN - 1, maxN}
	for _, shift := range []int{7, 8, 15, 16, 19} {
		values = append(values, 1<<shift-1, 1<<shift, 1<<shift+1)
	}
	var games []game
	for _, n := range values {
		for _, m := range values {
			games = append(games, game{n, m})
		}
	}
	return shuffled(games)
}

func write(games []game) {
	fmt.Fprintln(out, len(games))
	for _, g := range games {
		fmt.Fprintln(out, g.n, g.m)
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

// spread returns a number in 1..hi, with every bit length equally likely.
func spread(hi int) int {
	lo := int(1) << rng.IntN(bits.Len64(uint64(hi)))
	return between(lo, min(hi, 2*lo-1))
}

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
