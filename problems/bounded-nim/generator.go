// Generator for bounded Nim: generator SEED [MODE].
//
// A losing game is random piles plus one that cancels their Grundy values. A
// near miss is a losing game plus a pile whose value is a single bit.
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
	maxT    = 99
	maxN    = 99
	maxSize = 1 << 31
)

type pile struct{ size, limit int64 }

var modes = map[string]func() [][]pile{
	"small": func() [][]pile {
		return balanced(1+rng.IntN(6), 7, func() int { return 1 + rng.IntN(4) }, func() int64 { return between(0, 7) })
	},
	"min":    func() [][]pile { return [][]pile{{{0, 0}}} },
	"single": single,
	"zeros": func() [][]pile {
		return balanced(maxT, maxSize, few, func() int64 { return pick(0, spread(maxSize)) })
	},
	"edges": func() [][]pile { return balanced(maxT, maxSize, few, edge) },
	"bits":  eachBit,
	"random": func() [][]pile {
		return balanced(maxT, maxSize, func() int { return 1 + rng.IntN(maxN) }, func() int64 { return spread(maxSize) })
	},
	"largest": func() [][]pile {
		return balanced(maxT, maxSize, func() int { return maxN }, func() int64 { return between(maxSize/8, maxSize) })
	},
}

func few() int { return 2 + rng.IntN(5) }

// edge returns a value at a bound or at the limit of a narrow type.
func edge() int64 {
	if coin() {
		return maxSize - pick[int64](0, 0, 1, 2)
	}
	return 1<<pick(0, 1, 7, 8, 15, 16, 24, 30) + between(-1, 1)
}

// worth returns a pile with the given Grundy value and no number above top.
func worth(value, top int64) pile {
	limit := value
	if value < top {
		limit += pick(0, spread(top-value))
	}
	return pile{value + (limit+1)*between(0, (top-value)/(limit+1)), limit}
}

// losing returns n piles whose Grundy values cancel.
func losing(n int, top int64, draw func() int64) []pile {
	if n == 0 {
		return nil
	}
	for {
		piles := repeat(n-1, func() pile { return pile{draw(), draw()} })
		var xor int64
		for _, p := range piles {
			xor ^= p.size % (p.limit + 1)
		}
		if xor <= top {
			return shuffled(append(piles, worth(xor, top)))
		}
	}
}

// nearMiss returns n piles whose Grundy values cancel except in one bit.
func nearMiss(n, bit int, top int64, draw func() int64) []pile {
	return shuffled(append(losing(n-1, top, draw), worth(1<<bit, top)))
}

// balanced returns games of which half lose and half are near misses.
func balanced(games int, top int64, count func() int, draw func() int64) [][]pile {
	return repeat(games, func() []pile {
		if coin() {
			return losing(count(), top, draw)
		}
		return nearMiss(count(), rng.IntN(bits.Len64(uint64(top))), top, draw)
	})
}

// single lists one-pile games with every mix of extreme size and cap.
func single() [][]pile {
	values := []int64{0, 1, 2, 3, maxSize/2 - 1, maxSize / 2, maxSize - 2, maxSize - 1, maxSize}
	var games [][]pile
	for _, size := range values {
		for _, limit := range values {
			games = append(games, []pile{{size, limit}})
		}
	}
	return shuffled(games)
}

// eachBit has, for every bit, a game that is won in that bit alone and a game
// that is lost with that bit in two piles.
func eachBit() [][]pile {
	var games [][]pile
	for bit := range 32 {
		miss := nearMiss(few(), bit, maxSize, edge)
		games = append(games, miss, append(slices.Clone(miss), worth(1<<bit, maxSize)))
	}
	return shuffled(games)
}

func write(games [][]pile) {
	fmt.Fprintln(out, len(games))
	for _, piles := range games {
		fmt.Fprintln(out, len(piles))
		for _, p := range piles {
			fmt.Fprintln(out, p.size, p.limit)
		}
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
