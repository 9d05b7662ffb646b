// Generator for Fibonacci Nim: generator SEED [MODE].
//
// The losing piles are the Fibonacci numbers. The winning piles here are those
// that rounding, lost bits or an overflowed table would confuse with them.
package main

import (
	"bufio"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
)

const maxLines = 10000

// fibs holds the Fibonacci numbers from 2 to the last one below 2^64.
var fibs = func() []uint64 {
	var list []uint64
	for a, b := uint64(1), uint64(2); b > a; a, b = b, a+b {
		list = append(list, b)
	}
	return list
}()

var modes = map[string]func() []uint64{
	"small": func() []uint64 {
		return repeat(3+rng.IntN(6), func() uint64 { return pick(pick(fibs[:9]...), 2+rng.Uint64N(99)) })
	},
	"min":     func() []uint64 { return []uint64{2} },
	"first":   first,
	"near":    near,
	"edges":   edges,
	"wrapped": wrapped,
	"bits":    flipped,
	"random":  func() []uint64 { return halfLosing(fibs, random) },
	"largest": func() []uint64 {
		return halfLosing(fibs[len(fibs)-4:], func() uint64 { return rng.Uint64() | 1<<63 })
	},
}

// halfLosing mixes piles from losing with piles from other.
func halfLosing(losing []uint64, other func() uint64) []uint64 {
	return repeat(maxLines, func() uint64 { return pick(pick(losing...), other()) })
}

// withFibs drops piles below the bound and mixes in every losing pile.
func withFibs(piles []uint64) []uint64 {
	piles = slices.DeleteFunc(piles, func(n uint64) bool { return n < 2 })
	for range 1 + len(piles)/200 {
		piles = append(piles, fibs...)
	}
	return shuffled(piles)
}

// random returns a pile of any length, or a sum of two Fibonacci numbers.
func random() uint64 {
	return max(2, pick(rng.Uint64()>>rng.IntN(63), pick(fibs...)+pick(fibs...)))
}

// first lists the smallest piles in order.
func first() []uint64 {
	var piles []uint64
	for n := range uint64(maxLines) {
		piles = append(piles, n+2)
	}
	return piles
}

// near lists the neighbours of the Fibonacci numbers, and what is left of those
// numbers when they are rounded to, or added up in, floating point.
func near() []uint64 {
	var piles []uint64
	a, b := 1.0, 2.0
	for _, f := range fibs {
		piles = append(piles, f-1, f+1, uint64(float32(f)), uint64(float64(f)), uint64(b))
		a, b = b, a+b
	}
	return withFibs(piles)
}

// edges lists the piles around the bound and the powers of two and ten.
func edges() []uint64 {
	piles := []uint64{math.MaxUint64, math.MaxUint64 - 1}
	for shift := range 64 {
		p := uint64(1) << shift
		piles = append(piles, p-1, p, p+1)
	}
	for p, i := uint64(10), 0; i < 19; p, i = p*10, i+1 {
		piles = append(piles, p-1, p)
	}
	return withFibs(piles)
}

// wrapped continues the sequence past overflow in 64, 63 and 32 bits.
func wrapped() []uint64 {
	var piles []uint64
	a, b := uint64(1), uint64(2)
	for range 1000 {
		piles = append(piles, b, -b, b&math.MaxInt64, b&math.MaxUint32)
		a, b = b, a+b
	}
	return withFibs(piles)
}

// flipped changes each bit of each Fibonacci number in turn.
func flipped() []uint64 {
	var piles []uint64
	for _, f := range fibs {
		for shift := range 64 {
			piles = append(piles, f^1<<shift)
		}
	}
	return withFibs(piles)
}

func write(piles []uint64) {
	for _, n := range piles {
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
