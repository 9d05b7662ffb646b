package inputspec

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestUnreached(t *testing.T) {
	for _, test := range []struct {
		source       string
		inputs, want []string
	}{
		{"n: 1..2e5", []string{"1", "1000"}, []string{"1:1 n at its greatest, 200000; the largest is 1000"}},
		{"n: 1..3, v: 7", []string{"1 7", "3 7"}, nil},
		{"n: 5\nk: 0..n", []string{"5\n1", "5\n3"}, []string{"2:1 k at its least, 0; the smallest is 1", "2:1 k at its greatest, n; the nearest is 2 less"}},
		{"n: 1..99, k: 1..min(n, 10)", []string{"1 1", "99 4"}, []string{"1:11 k at its greatest, 10; the largest is 4"}},
		{"n: 1..9, k: 1..min(n, 10)", []string{"1 1", "9 4"}, nil},
		{"a[1..3]: -5..5", []string{"-5 4"}, []string{
			"1:1 the length of a at its least, 1; the smallest is 2", "1:1 the length of a at its greatest, 3; the largest is 2",
			"1:1 a value of a at its greatest, 5; the largest is 4"}},
		{"s[2]: [a-f]", []string{"ab", "fa"}, []string{"1:1 any of [cde] in s"}},
		{`repeat until "Q" { c: [PQ] }`, []string{"P\nQ"}, nil},
		{"x: 0..1 with 3 decimals", []string{"0.004", "0.9"}, []string{"1:1 x near its greatest, 1.000; the largest is 0.900"}},
		{"n: 0..1; repeat n { x: 1..2 }", []string{"0"}, []string{
			"1:1 n at its greatest, 1; the largest is 0", "1:21 x at its least, 1; it never occurs", "1:21 x at its greatest, 2; it never occurs"}},
		{"repeat 1..9 until 0 { n: 0..5 }", []string{"5\n0"}, []string{"1:1 the number of cases at its greatest, 9; the largest is 1"}},
		{"repeat until 0 0 { a, b: 0..5 }", []string{"5 0\n5 5\n0 0"}, []string{"1:20 a at its least, 0; the smallest is 5"}},
		{"t: 1..1e5; repeat t { n: 1..1e4 }; sum of n <= 1000", []string{"1\n1", "1\n995"}, nil},
		{"t: 1..100; repeat t { n: 1..50 }; sum of n <= 1000", []string{"1\n1", "1\n50"}, []string{
			"1:1 t at its greatest, 100; the largest is 1", "1:35 the sum of n near its greatest, 1000; the largest is 50"}},
		{"repeat 2 { n: 1..5 }; sum of n <= 1000", []string{"1\n5"}, nil},
		{"repeat 3 { k: 0..100 }; sum of k <= 100", []string{"0\n50\n50"}, []string{"1:12 k at its greatest, 100; the largest is 50"}},
		{"repeat until eof { n: 1..9, m: 1..2 }; sum of n <= 9; sum of n*m <= 99", []string{"1 1", "9 2"}, nil},
		{"n: 1..1e5; a[n]: distinct 1..3", []string{"1\n1", "1\n3"}, nil},
		{"repeat 2 { 1 x: 1..2 | add y: 1..2 | 3 }", []string{"1 1\n1 2"}, []string{`1:12 "add" as the tag`, `1:12 "3" as the tag`,
			"1:28 y at its least, 1; it never occurs", "1:28 y at its greatest, 2; it never occurs"}},
		{"a[2]: u | v", []string{"u u"}, []string{`1:1 "v" as a`}},
		{"p[3]: 1..i", []string{"1 1 2"}, []string{"1:1 a value of p at its greatest, i; the nearest is 1 less"}},
		{"n: 1..2; p[n]: 1..i", []string{"1\n1"}, []string{"1:1 n at its greatest, 2; the largest is 1",
			"1:10 a value of p at its least, 1; it never occurs where it has a choice",
			"1:10 a value of p at its greatest, i; it never occurs where it has a choice"}},
		{"repeat 3 { p: 1..i }", []string{"1\n2\n2"}, []string{"1:12 p at its least, 1; the smallest is 2"}},
		{"s[3]: [.#] with one S", []string{"..S"}, []string{"1:1 any of [#] in s"}},
		{"n: even 1..8", []string{"4"}, []string{"1:1 n at its greatest, 8; the largest is 4"}},
		{"repeat 2 { x: sorted 1..9 }", []string{"1\n5"}, []string{"1:12 x at its greatest, 9; the largest is 5"}},
		{"n: 1..99, k: 50..n", []string{"99 50", "99 99"}, nil},
		{"n: 2..4, m: 0..9; e[m]: simple connected graph on 1..n", []string{"2 1\n1 2", "4 3\n1 2\n2 3\n3 4"}, nil},
		{"n: 2..1e5, m: 1..2e5; e[m]: simple connected graph on 1..n", []string{"2 1\n1 2"}, []string{
			"1:1 n at its greatest, 100000; the largest is 2", "1:12 m at its greatest, 200000; the largest is 1"}},
	} {
		c := mustParse(t, test.source).NewCoverage()
		var adding sync.WaitGroup
		for _, input := range test.inputs {
			adding.Go(func() {
				if err := c.Add(strings.NewReader(input)); err != nil {
					t.Errorf("%q refuses %q: %v", test.source, input, err)
				}
			})
		}
		adding.Wait()
		var got []string
		for _, b := range c.Unreached() {
			got = append(got, fmt.Sprintf("%d:%d %s", b.Line, b.Column, strings.TrimPrefix(b.Message, "no test has ")))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%q:\n got %q\nwant %q", test.source, got, test.want)
		}
	}
}

func TestInvalidInputReachesNothing(t *testing.T) {
	c := mustParse(t, "n: 1..9").NewCoverage()
	checkError(t, c.Add(strings.NewReader("9\nmore")))
	if got := c.Unreached(); len(got) != 2 {
		t.Errorf("got %v, want both ends", got)
	}
}

// A bound that a generated input reaches can be reached, so the prover should find nearly all of them.
func TestProverFindsWhatGenerationReaches(t *testing.T) {
	reached, proved := 0, 0
	for seed := range uint64(300) {
		c := &composer{random: random{seed}}
		f, err := Parse("n: 1..8\n" + c.block([]string{"n"}, 1))
		if err != nil {
			continue
		}
		coverage := f.NewCoverage()
		for i := range uint64(10) {
			if g := newGenerator(f, i, Size{}); g.attempt(Size{10, MaxSize}) {
				coverage.Add(bytes.NewReader(g.out)) // an invalid one adds nothing
			}
		}
		p := &prover{format: f, shown: coverage.total.blank()}
		for _, l := range slices.Concat(coverage.total.limits...) {
			if coverage.total.marks[l.index].reached {
				if reached++; p.reaches(l) {
					proved++
				}
			}
		}
	}
	if t.Logf("proved %d of %d", proved, reached); reached < 500 || proved < reached*97/100 {
		t.Error("too few")
	}
}
