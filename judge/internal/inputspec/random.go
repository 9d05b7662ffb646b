package inputspec

import (
	"math/bits"
	"slices"
)

// random is SplitMix64. Users replay seeds, so the
// stream must not depend on the Go release.
type random struct{ state uint64 }

func (r *random) next() uint64 {
	r.state += 0x9e3779b97f4a7c15
	z := r.state
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

func (r *random) below(n int) int {
	hi, _ := bits.Mul64(r.next(), uint64(n))
	return int(hi)
}

func (r *random) oneIn(n int) bool { return r.below(n) == 0 }

func shuffle[T any](r *random, s []T) {
	for i := len(s) - 1; i > 0; i-- {
		j := r.below(i + 1)
		s[i], s[j] = s[j], s[i]
	}
}

func (r *random) uniform(in interval) num {
	size := in.size()
	if size.hi == 0 {
		offset, _ := bits.Mul64(r.next(), size.lo)
		return in.lo.add(num{lo: offset})
	}
	for {
		if offset := (num{int64(r.below(int(size.hi) + 1)), r.next()}); offset.less(size) {
			return in.lo.add(offset)
		}
	}
}

// anyMagnitude makes each number of digits about as likely as any other.
func (r *random) anyMagnitude(in interval) num {
	return r.uniform(window(in, pow2(r.below(in.size().bitLen()+1))))
}

// length picks how long a list is, favouring the ends of the range.
func (r *random) length(in interval) num {
	switch r.below(8) {
	case 0:
		return in.clamp(in.lo.plus(r.below(2)))
	case 1, 2, 3:
		return in.hi
	case 4, 5:
		return r.anyMagnitude(in)
	}
	return r.uniform(in)
}

// A style is a way to draw the values of one list, or of one field in all its cases.
type style uint8

const (
	mixed style = iota
	even
	fewValues
	extremes
	nearTop
	oneValue
)

var (
	// A field's style covers every case of an input, so it is rarely a narrow one.
	fieldStyles = []style{mixed, mixed, mixed, mixed, mixed, mixed, mixed, even, even, even, fewValues, nearTop}
	listStyles  = []style{mixed, mixed, mixed, even, even, even, fewValues, fewValues, extremes, nearTop, oneValue}
)

// A source draws values in a style and remembers some in order to repeat them.
type source struct {
	style style
	pool  []num
}

func (r *random) source(styles []style) source { return source{style: styles[r.below(len(styles))]} }

func (g *generator) draw(s *source, in interval) num {
	switch s.style {
	case even:
		return g.uniform(in)
	case extremes:
		return g.bound(in)
	case nearTop:
		return in.clamp(in.hi.plus(-g.below(3)))
	case mixed:
		return g.interesting(in)
	case oneValue:
		if len(s.pool) > 0 {
			return in.clamp(s.pool[0])
		}
	case fewValues:
		if i := g.below(4); i < len(s.pool) {
			return in.clamp(s.pool[i])
		}
	}
	v := g.interesting(in)
	s.pool = append(s.pool, v)
	return v
}

func (r *random) bound(in interval) num {
	if r.oneIn(2) {
		return in.lo
	}
	return in.hi
}

// interesting favours bounds, zero, powers of two, and values drawn lately for any field.
func (g *generator) interesting(in interval) num {
	var v num
	switch g.below(16) {
	case 0, 1, 2:
		v = g.bound(in)
	case 3:
		v = g.bound(in).plus(g.below(5) - 2)
	case 4:
		v = numOf(g.below(5) - 2)
	case 5:
		v = pow2(g.below(in.hi.abs().bitLen() + 1)).plus(g.below(3) - 1)
	case 6, 7:
		v = g.recent[g.below(len(g.recent))]
	case 8:
		v = g.recent[0].plus([]int{-1, 0, 0, 0, 1}[g.below(5)])
	case 9, 10:
		v = g.anyMagnitude(in)
	default:
		v = g.uniform(in)
	}
	if !in.contains(v) {
		v = g.uniform(in)
	}
	copy(g.recent[1:], g.recent[:])
	g.recent[0] = v
	return v
}

// distinct draws n different values from a range that holds at least n.
func (g *generator) distinct(n int, in interval) []num {
	values := make([]num, 0, n)
	if size := in.size().int(); size/2 <= n {
		offsets := identity(size)
		shuffle(&g.random, offsets)
		for _, offset := range offsets[:n] {
			values = append(values, in.lo.plus(offset))
		}
		return values
	}
	for range min(n, 4) {
		values = append(values, g.interesting(in))
	}
	for values = ranked(values); len(values) < n; {
		for len(values) < n {
			values = append(values, g.uniform(in))
		}
		slices.SortFunc(values, num.compare)
		values = slices.Compact(values)
	}
	shuffle(&g.random, values)
	return values
}
