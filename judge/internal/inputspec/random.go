package inputspec

import (
	"math/bits"
	"slices"

	"cairn/judge/internal/inorder"
	"cairn/judge/internal/inputspec/internal/num"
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

func (r *random) uniform(in num.Range) num.Int {
	size := in.Size()
	if size.High == 0 {
		offset, _ := bits.Mul64(r.next(), size.Low)
		return in.Lo.Add(num.Int{Low: offset})
	}
	for {
		if offset := (num.Int{High: int64(r.below(int(size.High) + 1)), Low: r.next()}); offset.Less(size) {
			return in.Lo.Add(offset)
		}
	}
}

// anyMagnitude makes each number of digits about as likely as any other.
func (r *random) anyMagnitude(in num.Range) num.Int {
	return r.uniform(window(in, num.Pow2(r.below(in.Size().BitLen()+1))))
}

// length picks how long a list is, favouring the ends of the range.
func (r *random) length(in num.Range) num.Int {
	switch r.below(8) {
	case 0:
		return in.Clamp(in.Lo.Plus(r.below(2)))
	case 1, 2, 3:
		return in.Hi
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
	top
)

var (
	// A field's style covers every case of an input, so it is rarely a narrow one.
	fieldStyles = []style{mixed, mixed, mixed, mixed, mixed, mixed, mixed, even, even, even, fewValues, nearTop}
	listStyles  = []style{mixed, mixed, mixed, even, even, even, fewValues, fewValues, extremes, nearTop, oneValue}
	// In a parent array, these give bushy trees, deep ones, paths and stars.
	indexStyles = []style{mixed, even, even, even, nearTop, nearTop, top, oneValue}
)

// A source draws values in a style and remembers some in order to repeat them.
type source struct {
	style style
	pool  []num.Int
}

func (r *random) source(styles []style) source { return source{style: styles[r.below(len(styles))]} }

func (g *generator) draw(s *source, in num.Range) num.Int {
	switch s.style {
	case even:
		return g.uniform(in)
	case extremes:
		return g.bound(in)
	case nearTop:
		return in.Clamp(in.Hi.Plus(-g.below(3)))
	case top:
		return in.Hi
	case mixed:
		return g.interesting(in)
	case oneValue:
		if len(s.pool) > 0 {
			return in.Clamp(s.pool[0])
		}
	case fewValues:
		if i := g.below(4); i < len(s.pool) {
			return in.Clamp(s.pool[i])
		}
	}
	v := g.interesting(in)
	s.pool = append(s.pool, v)
	return v
}

func (r *random) bound(in num.Range) num.Int {
	if r.oneIn(2) {
		return in.Lo
	}
	return in.Hi
}

// interesting favours bounds, zero, powers of two, and values drawn lately for any field.
func (g *generator) interesting(in num.Range) num.Int {
	var v num.Int
	switch g.below(16) {
	case 0, 1, 2:
		v = g.bound(in)
	case 3:
		v = g.bound(in).Plus(g.below(5) - 2)
	case 4:
		v = num.Of(g.below(5) - 2)
	case 5:
		v = num.Pow2(g.below(in.Hi.Abs().BitLen() + 1)).Plus(g.below(3) - 1)
	case 6, 7:
		v = g.recent[g.below(len(g.recent))]
	case 8:
		v = g.recent[0].Plus([]int{-1, 0, 0, 0, 1}[g.below(5)])
	case 9, 10:
		v = g.anyMagnitude(in)
	default:
		v = g.uniform(in)
	}
	if !in.Contains(v) {
		v = g.uniform(in)
	}
	copy(g.recent[1:], g.recent[:])
	g.recent[0] = v
	return v
}

// distinct draws n different values from a range that holds at least n.
func (g *generator) distinct(n int, in num.Range) []num.Int {
	values := make([]num.Int, 0, n)
	if size := in.Size().Int(); size/2 <= n {
		offsets := inorder.Indexes(size)
		shuffle(&g.random, offsets)
		for _, offset := range offsets[:n] {
			values = append(values, in.Lo.Plus(offset))
		}
		return values
	}
	for range min(n, 4) {
		values = append(values, g.interesting(in))
	}
	for values = num.Ranked(values); len(values) < n; {
		for len(values) < n {
			values = append(values, g.uniform(in))
		}
		slices.SortFunc(values, num.Int.Compare)
		values = slices.Compact(values)
	}
	shuffle(&g.random, values)
	return values
}
