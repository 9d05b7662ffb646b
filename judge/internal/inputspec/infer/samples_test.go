package infer

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
)

// This file has the parts from which the tests build generators.

type random struct{ *rand.Rand }

func (r *random) oneIn(n int) bool { return r.IntN(n) == 0 }

func join(a []int) string { return strings.Trim(fmt.Sprint(a), "[]") + "\n" }

// rows returns the integers on each line.
func rows(input []byte) [][]int {
	var all [][]int
	for line := range strings.Lines(string(input)) {
		var row []int
		for word := range strings.FieldsSeq(line) {
			n, _ := strconv.Atoi(word)
			row = append(row, n)
		}
		all = append(all, row)
	}
	return all
}

func samplesOf(n int, sample func(r *random) string) [][]byte {
	r := &random{rand.New(rand.NewPCG(5, 0))}
	samples := make([][]byte, n)
	for i := range samples {
		samples[i] = []byte(sample(r))
	}
	return samples
}

// draws returns a line of n values in 1..top.
func draws(r *random, n, top int) string {
	a := make([]int, n)
	for i := range a {
		a[i] = 1 + r.IntN(top)
	}
	return join(a)
}

func times(n int, line func() string) string {
	var b strings.Builder
	for range n {
		b.WriteString(line())
	}
	return b.String()
}

var lineBreaks = regexp.MustCompile(`\n *`)

func oneLine(s *Shape) string {
	line := lineBreaks.ReplaceAllString(strings.TrimSpace(s.String()), "; ")
	return strings.NewReplacer("{;", "{", "; }", " }").Replace(line)
}

func between(r *random, lo, hi int) int { return lo + r.IntN(hi-lo+1) }

func lineOf(values ...int) string { return join(values) }

func twoOf(r *random, n int) (u, v int) {
	u = between(r, 1, n)
	return u, (u+r.IntN(n-1))%n + 1
}

func usualTree(r *random, n int, rest func() string) string {
	i := 1
	return times(n-1, func() string { i++; return fmt.Sprintf("%d %d%s\n", between(r, 1, i-1), i, rest()) })
}

func wordOver(r *random, n int, alphabet string) string {
	return times(n, func() string { return string(alphabet[r.IntN(len(alphabet))]) }) + "\n"
}

func casesOf(r *random, one func() string) string {
	t := between(r, 1, 10)
	return lineOf(t) + times(t, one)
}
