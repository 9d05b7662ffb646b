// Generator for Nim: generator SEED [MODE].
//
// Two piles of each game are chosen to steer its XOR, either to 0 or to a single
// bit, so that every pile and every bit decides some answer.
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
	maxT    = 10000
	maxM    = 1000
	maxSize = 100
	maxSum  = 200_000
)

var modes = map[string]func() [][]int{
	"small":   func() [][]int { return repeat(between(1, 6), func() []int { return near(between(1, 5), 7) }) },
	"min":     func() [][]int { return [][]int{{1}} },
	"pairs":   pairs,
	"short":   func() [][]int { return repeat(maxT, func() []int { return near(between(1, 6), maxSize) }) },
	"flat":    func() [][]int { return repeat(maxSum/maxM, flat) },
	"many":    func() [][]int { return repeat(maxT, func() []int { return near(maxSum/maxT, maxSize) }) },
	"random":  func() [][]int { return fill(func() []int { return near(spread(maxM), maxSize) }) },
	"largest": func() [][]int { return fill(func() []int { return near(maxM, maxSize) }) },
}

// pairs lists every game of two piles.
func pairs() [][]int {
	var games [][]int
	for i := range maxSize * maxSize {
		games = append(games, []int{1 + i/maxSize, 1 + i%maxSize})
	}
	return games
}

// withXOR returns m piles of at most top stones whose sizes XOR to target, or
// any pile if m is 1. top is maxSize, or one less than a power of two above 2.
func withXOR(m, top, target int) []int {
	if m == 1 {
		return []int{size(top)}
	}
	piles := repeat(m-2, func() int { return size(top) })
	for _, p := range piles {
		target ^= p
	}
	for {
		a := size(top)
		if b := a ^ target; 1 <= b && b <= top {
			return shuffled(append(piles, a, b))
		}
	}
}

// size returns a pile size up to top, now and then one of the extremes.
func size(top int) int {
	if rng.IntN(8) == 0 {
		return pick(1, top)
	}
	return between(1, top)
}

// near returns m piles whose XOR is 0 or, half of the time, a single bit.
func near(m, top int) []int {
	return withXOR(m, top, pick(0, 1<<rng.IntN(bits.Len(uint(top)))))
}

// fill draws games until the file has no room for another of the largest size.
func fill(next func() []int) [][]int {
	var games [][]int
	for sum := 0; sum+maxM <= maxSum && len(games) < maxT; {
		piles := next()
		games = append(games, piles)
		sum += len(piles)
	}
	return games
}

// count returns a number of piles at a bound or at the limit of a narrow type.
func count() int { return pick(1, 2, 3, 4, 127, 128, 255, 256, 257, 512, maxM-1, maxM) }

// flat returns equal piles, half of the time with the first or last one changed.
func flat() []int {
	piles := slices.Repeat([]int{pick(1, 2, maxSize, size(maxSize))}, count())
	if coin() {
		piles[pick(0, len(piles)-1)] = pick(1, 2, maxSize-1, maxSize)
	}
	return piles
}

func write(games [][]int) {
	fmt.Fprintln(out, len(games))
	for _, piles := range games {
		writeRow(piles)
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

func writeRow(piles []int) {
	fmt.Fprintln(out, len(piles))
	fmt.Fprintln(out, strings.Trim(fmt.Sprint(piles), "[]"))
}
