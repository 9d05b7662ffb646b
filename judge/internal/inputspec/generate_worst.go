package inputspec

import (
	"slices"

	"cairn/judge/internal/inorder"
	"cairn/judge/internal/inputspec/internal/num"
)

// A shape is a way to fill a list that tends to be slow or deep. In a tree it chooses each vertex's
// parent among the vertices before it.
type shape uint8

const (
	scattered   shape = iota
	highest           // all equal, one letter, the widest queries; a path
	ascending         // sorted
	lowest            // a star
	descending        // reversed
	pairs             // a caterpillar
	alternating       // the two extremes by turns
	middle            // a binary tree
	peaked            // up and then down
	oddLast           // aaaab
	mostCases         // scattered, in as many cases as are allowed

	// WorstShapes is how many calls of [Spec.Worst] it takes to see each shape.
	WorstShapes = iota
)

// Worst returns one of a series of inputs, numbered from 0, whose lists are as long as size allows.
// The first [WorstShapes] give one shape to every field, and later ones mix them.
// Errors are those of [Spec.Generate].
func (f *Spec) Worst(number uint64, size Size) ([]byte, error) {
	size = size.plus(0)
	g := newGenerator(f, number, size)
	g.shapes = slices.Repeat([]shape{shape(number % WorstShapes)}, len(f.items))
	g.tidy = number < WorstShapes || g.oneIn(2)
	for i := 0; i < len(g.shapes) && number >= WorstShapes; i++ {
		g.shapes[i] = shape(g.below(WorstShapes))
	}
	if g.attempt(size) && f.read(g.out, nil) == nil {
		return g.out, nil
	}
	return f.Generate(number, size)
}

// at returns the value at position i, from 0, of n.
func (s shape) at(r *random, in num.Range, i, n int) num.Int {
	along := func(step, steps int) num.Int {
		return in.Lo.Add(in.Size().Mul(num.Of(step)).Div(num.Of(steps)))
	}
	switch {
	case s == highest, s == alternating && i%2 == 1, s == oddLast && i == n-1:
		return in.Hi
	case s == lowest, s == alternating, s == oddLast:
		return in.Lo
	case s == ascending:
		return along(i, n)
	case s == descending:
		return along(n-1-i, n)
	case s == pairs:
		return in.Clamp(in.Hi.Plus(-(i % 2)))
	case s == middle:
		return in.Lo.Add(in.Hi).Half()
	case s == peaked:
		return along(2*min(i, n-1-i), n)
	}
	return r.uniform(in)
}

// arrange orders distinct values so that they rise and fall as the shape does.
func (s shape) arrange(r *random, values []num.Int) {
	n := len(values)
	heights, order := make([]int, n), inorder.Indexes(n)
	for i := range heights {
		heights[i] = s.at(r, num.Between(num.Zero, num.Of(n)), i, n).Int()
	}
	slices.SortFunc(order, func(a, b int) int { return (heights[a]-heights[b])*n + a - b })
	for rank, v := range num.Ranked(values) {
		values[order[rank]] = v
	}
}

// worstNumber picks a number that is no length. Down the passes of a repeat, it takes its shape.
func (g *generator) worstNumber(it *item, in num.Range) num.Int {
	s, around := g.shapes[it.id], repeatAround(it.parent)
	if s == highest && it.used && g.format.startsRange(it) {
		return in.Lo
	}
	if around == nil || g.passes[around.id].count == 1 {
		if s <= highest || g.tidy && it.used && !g.format.startsRange(it) || g.oneIn(2) {
			return in.Hi
		}
		return g.anyMagnitude(in)
	}
	return s.at(&g.random, in, g.passes[around.id].number, g.passes[around.id].count)
}

// startsRange reports whether a number is the lower end of the next, as l is in "l: 1..n, r: l..n".
func (f *Spec) startsRange(it *item) bool {
	return it.id+1 < len(f.items) && f.items[it.id+1].measure.lo.mentions(it)
}

// worstLength picks the greatest length, but a single case where cases have lengths of their own.
func (g *generator) worstLength(it *item, in num.Range) num.Int {
	top := g.format.body
	cases := top[min(1, len(top)-1)]
	counts := it == top[0] && (it == cases || cases.measure.lo.mentions(it))
	if counts && g.shapes[it.id] != mostCases && slices.ContainsFunc(cases.body, func(inner *item) bool {
		return inner.isCount || inner.kind != scalar && !inner.measure.fixed()
	}) {
		return in.Clamp(num.One)
	}
	return in.Hi
}
