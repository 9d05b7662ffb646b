// Generator for Wythoff's game: generator SEED [MODE].
//
// Losing position k is (⌊kφ⌋, ⌊kφ⌋+k). The modes draw such positions and their
// neighbours, above all where kφ is so close to an integer that rounding shows.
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
	maxSize  = 1_000_000_000
	maxK     = 381_966_011 // the last losing position within maxSize
	maxLines = 10000
)

type game [2]int64

var modes = map[string]func() []game{
	"small":   func() []game { return repeat(3+rng.IntN(6), small) },
	"min":     func() []game { return []game{{0, 0}} },
	"grid":    grid,
	"edges":   edges,
	"golden":  golden,
	"bits":    func() []game { return repeat(maxLines, flipped) },
	"random":  func() []game { return repeat(maxLines, func() game { return near(spread(maxK)) }) },
	"largest": func() []game { return repeat(maxLines, func() game { return near(maxK - spread(maxK/2) + 1) }) },
}

// lower returns ⌊kφ⌋ = (k + ⌊√(5k²)⌋) / 2, the smaller pile of losing position k.
func lower(k int64) int64 {
	square := 5 * k * k
	root := 3 * k // Newton's method descends to the integer root from above.
	for root*root > square {
		root = (root + square/root) / 2
	}
	return (k + root) / 2
}

// diagonal returns losing position k with shift added to both piles.
func diagonal(k, shift int64) game {
	a := lower(k) + shift
	return game{a, a + k}
}

// tidy clamps the piles to the bounds and puts them in random order.
func tidy(g game) game {
	a, b := min(max(g[0], 0), maxSize), min(max(g[1], 0), maxSize)
	return pick(game{a, b}, game{b, a})
}

// near returns losing position k or, half of the time, a neighbour.
func near(k int64) game {
	g := diagonal(k, 0)
	if coin() {
		g = game{g[0] + between(-1, 1), g[1] + between(-1, 1)}
	}
	return tidy(g)
}

func small() game {
	if rng.IntN(4) == 0 {
		return game{between(0, 30), between(0, 30)}
	}
	return near(between(0, 12))
}

// flipped returns a losing position, half of the time with one bit changed in
// one pile or a power of two added to both.
func flipped() game {
	k, bit := spread(maxK), int64(1)<<rng.IntN(30)
	g := diagonal(k, 0)
	switch rng.IntN(4) {
	case 0:
		g[rng.IntN(2)] ^= bit
	case 1:
		g = diagonal(k, bit)
	}
	return tidy(g)
}

// grid lists every game with both piles below 100.
func grid() []game {
	var games []game
	for i := range int64(maxLines) {
		games = append(games, game{i / 100, i % 100})
	}
	return games
}

// edges pairs up extreme sizes, and surrounds the losing positions whose
// difference is a power of two or at which 5k² outgrows a narrow type.
func edges() []game {
	last := diagonal(maxK, 0)
	values := []int64{0, 1, 2, 1 << 15, 1 << 16, 1 << 29, last[0], last[0] + 1, maxSize - 1, maxSize}
	var games []game
	for _, a := range values {
		for _, b := range values {
			games = append(games, game{a, b})
		}
	}
	differences := []int64{20725, 29309, 42443373, maxK - 1}
	for k := int64(1); k < maxK; k *= 2 {
		differences = append(differences, k)
	}
	for _, k := range differences {
		for d := k - 1; d <= k+1; d++ {
			games = append(games, tidy(diagonal(d, 0)), tidy(diagonal(d, pick[int64](-1, 1))))
		}
	}
	return shuffled(games)
}

// golden surrounds the losing positions where kφ is closest to an integer:
// k is a small multiple of a Fibonacci number, plus perhaps the one before.
func golden() []game {
	var games []game
	seen := map[int64]bool{}
	for prev, fib := int64(1), int64(1); fib <= maxK; prev, fib = fib, prev+fib {
		for x := int64(1); x <= 16; x++ {
			for y := range int64(5) {
				if k := x*fib + y*prev; k <= maxK && !seen[k] {
					seen[k] = true
					games = append(games, tidy(diagonal(k, -1)), tidy(diagonal(k, 0)), tidy(diagonal(k, 1)))
				}
			}
		}
	}
	return shuffled(games)
}

func write(games []game) {
	for _, g := range games {
		fmt.Fprintln(out, g[0], g[1])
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
