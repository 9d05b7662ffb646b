// Generator for Wythoff's winning moves: generator SEED [MODE].
//
// Games are built backwards from a losing position (⌊kφ⌋, ⌊kφ⌋+k), so that each
// kind of move, and each way that two moves coincide, is common.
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
	maxSize  = 1_000_000
	maxK     = 381_966 // the last losing position within maxSize
	maxGames = 10000
	maxSum   = 50_000_000
)

type game [2]int64

var modes = map[string]func() []game{
	"small":   func() []game { return repeat(2+rng.IntN(5), func() game { return around(between(0, 11), 40) }) },
	"min":     func() []game { return []game{{0, 1}} },
	"grid":    grid,
	"edges":   edges,
	"golden":  golden,
	"many":    func() []game { return repeat(maxGames, func() game { return around(spread(900), 2500) }) },
	"random":  func() []game { return filled(func() game { return around(spread(maxK), maxSize) }) },
	"largest": func() []game { return filled(func() game { return around(between(maxK/2, maxK), maxSize) }) },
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

func losing(k int64) game { return game{lower(k), lower(k) + k} }

// around returns losing position k, or a game with a move to it and no pile above top.
func around(k, top int64) game {
	g := losing(k)
	for {
		a, b := g[0], g[1]
		extra := spread(top)
		switch rng.IntN(12) {
		case 0:
			a, b = a+extra, b+extra
		case 1:
			a += extra
		case 2:
			b += extra
		case 3:
			a, b = b, b+k // two kinds of move leave the same piles
		case 4:
			a = b
		case 5:
			a, b = a+1, b+1
		case 6:
			a++
		}
		if b > 0 && max(a, b) <= top {
			return pick(game{a, b}, game{b, a})
		}
	}
}

// filled draws games until their piles add up to exactly maxSum.
func filled(next func() game) []game {
	var games []game
	for left := int64(maxSum); left > 0 && len(games) < maxGames; {
		g := next()
		if g[0]+g[1] > left {
			g = game{left / 2, left - left/2}
		}
		games = append(games, g)
		left -= g[0] + g[1]
	}
	return shuffled(games)
}

// grid lists every game with both piles below 100.
func grid() []game {
	var games []game
	for i := int64(1); i < 100*100; i++ {
		games = append(games, game{i / 100, i % 100})
	}
	return games
}

// edges pairs up the extreme sizes and the piles of the last losing position.
func edges() []game {
	values := []int64{0, 1, 2, 1 << 16, lower(maxK), maxSize - 1, maxSize}
	var games []game
	for _, a := range values {
		for _, b := range values {
			if a+b > 0 {
				games = append(games, game{a, b})
			}
		}
	}
	last := losing(maxK)
	games = append(games, game{last[0] + 1, last[1] + 1}, game{last[1], last[0] + 1}, game{last[0] - 1, last[1] - 1})
	return shuffled(games)
}

// golden stays near the losing positions numbered by Fibonacci numbers, where
// kφ is closest to an integer and a rounded φ goes wrong first.
func golden() []game {
	var games []game
	for k, next := int64(1), int64(2); k <= maxK; k, next = next, k+next {
		g := losing(k)
		games = append(games, g, game{g[1] + 1, g[0] + 1}, game{g[0] - 1, g[1] - 1})
		games = append(games, repeat(4, func() game { return around(k, min(maxSize, 3*g[1])) })...)
	}
	return shuffled(games)
}

func write(games []game) {
	for _, g := range games {
		fmt.Fprintln(out, g[0], g[1])
	}
	fmt.Fprintln(out, 0, 0)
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
