// Generator for mixed piles: generator SEED [MODE].
//
// Games are steered until their Grundy values cancel, so that one wrong value
// changes the answer. About half are then nudged into a win.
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
	maxN     = 999
	maxSize  = 999
	maxSum   = 100_000
)

var modes = map[string]func() [][]int{
	"small":   func() [][]int { return repeat(between(2, 4), small) },
	"min":     func() [][]int { return [][]int{{1}} },
	"single":  single,
	"short":   func() [][]int { return repeat(maxGames, func() []int { return near(between(2, 9), anySize) }) },
	"table":   table,
	"bits":    func() [][]int { return repeat(maxSum/maxN, oneBit) },
	"caps":    func() [][]int { return repeat(maxSum/maxN, func() []int { return near(between(6, maxN), atCap) }) },
	"many":    func() [][]int { return repeat(maxGames, func() []int { return near(maxSum/maxGames, anySize) }) },
	"largest": func() [][]int { return repeat(maxSum/maxN, func() []int { return near(maxN, anySize) }) },
}

// subtraction returns the Grundy values of a pile from which the allowed
// numbers of stones may be taken.
func subtraction(allowed func(take int) bool) []int {
	var takes []int
	values := make([]int, maxSize+1)
	for size := 1; size <= maxSize; size++ {
		if allowed(size) {
			takes = append(takes, size)
		}
		var reached [maxSize + 1]bool
		for _, take := range takes {
			reached[values[size-take]] = true
		}
		values[size] = slices.Index(reached[:], false)
	}
	return values
}

var (
	fibonacci = []int{1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233, 377, 610, 987}
	second    = subtraction(func(take int) bool { return slices.Contains(fibonacci, take) })
	fourth    = subtraction(func(take int) bool { return take == 1 || take%2 == 0 })
)

// grundy returns the Grundy value of a pile. Piles are numbered from 1.
func grundy(pile, size int) int {
	switch pile {
	case 1:
		return size % 3
	case 2:
		return second[size]
	case 3:
		return size
	case 4:
		return fourth[size]
	case 5:
		return size % 2
	}
	return size % (pile + 1)
}

func total(piles []int) int {
	xor := 0
	for i, size := range piles {
		xor ^= grundy(i+1, size)
	}
	return xor
}

// anySize returns a size for any pile, now and then the largest.
func anySize(int) int {
	if rng.IntN(8) == 0 {
		return maxSize
	}
	return between(1, maxSize)
}

// atCap returns a size at or just above the most that the pile gives in a move.
func atCap(pile int) int { return min(maxSize, pile+between(0, 2)) }

// losing draws n piles, then redraws one at a time until the game loses. It
// gives up in the end, since draw may allow no losing game.
func losing(n int, draw func(pile int) int) []int {
	piles := make([]int, n)
	for i := range piles {
		piles[i] = draw(i + 1)
	}
	xor := total(piles)
	for try := 0; xor != 0 && try < 100_000; try++ {
		i := rng.IntN(n)
		size := draw(i + 1)
		xor ^= grundy(i+1, piles[i]) ^ grundy(i+1, size)
		piles[i] = size
	}
	return piles
}

// near returns a losing game, half of the time with one pile off by a stone.
func near(n int, draw func(pile int) int) []int {
	piles := losing(n, draw)
	if i := pick(n-1, rng.IntN(n)); coin() {
		if piles[i] > 1 {
			piles[i]--
		} else {
			piles[i]++
		}
	}
	return piles
}

// small caps each pile so that the game has few positions in all.
func small() []int {
	tops := slices.Repeat([]int{1}, between(1, 8))
	positions := 1 << len(tops)
	for range 12 {
		i, more := pick(len(tops)-1, rng.IntN(len(tops))), between(1, 8)
		if grown := positions / (tops[i] + 1) * (tops[i] + 1 + more); grown <= 6000 {
			tops[i], positions = tops[i]+more, grown
		}
	}
	return near(len(tops), func(pile int) int { return between(1, tops[pile-1]) })
}

// single lists every game of one pile.
func single() [][]int {
	var games [][]int
	for size := 1; size <= maxSize; size++ {
		games = append(games, []int{size})
	}
	return shuffled(games)
}

// table puts every size of piles 1, 2, 4, 5 and 6 into a losing game, which
// piles 3 and 7 balance. One more game wins.
func table() [][]int {
	orders := repeat(7, func() []int { return rng.Perm(maxSize) })
	games := [][]int{{maxSize, maxSize, maxSize}}
	for row := range maxSize {
		var piles []int
		for _, order := range orders {
			piles = append(piles, order[row]+1)
		}
		for total(piles) != 0 {
			piles[2], piles[6] = 0, between(1, maxSize)
			piles[2] = min(max(total(piles), 1), maxSize)
		}
		games = append(games, piles)
	}
	return shuffled(games)
}

// oneBit returns a losing game or, through pile 3, one that wins in a single bit.
func oneBit() []int {
	piles := losing(between(600, maxN), anySize)
	if size := piles[2] ^ 1<<pick(between(0, 9), between(7, 9)); rng.IntN(3) > 0 && 1 <= size && size <= maxSize {
		piles[2] = size
	}
	return piles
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
