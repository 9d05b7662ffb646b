package inputspec

import (
	"slices"

	"cairn/judge/internal/inputspec/internal/num"
)

// list writes an array or a string.
func (g *generator) list(it *item, n int) bool {
	if n == 0 {
		return true
	}
	defer g.set(it, num.Of(n))
	if it.kind == text {
		g.out = appendSeparator(g.out)
	}
	ok := g.elements(it, n, func(v num.Int) bool {
		g.out = appendNext(g.out, it, v)
		return len(g.out) <= maxOutput
	})
	g.tooLarge = len(g.out) > maxOutput
	return ok
}

// elements draws n values of a field, and reports whether there were any and put took them all.
func (g *generator) elements(it *item, n int, put func(num.Int) bool) bool {
	g.work += 4 * n
	if it.indexed {
		source := g.source(indexStyles)
		for i := range n {
			g.set(it, num.Of(i+1))
			g.work += it.values.lo.size + it.values.hi.size
			if allowed := g.allowed(it, i); allowed.Empty() || !put(g.element(it, &source, allowed, i, n)) {
				return false
			}
		}
		return true
	}
	allowed := g.allowed(it, 0)
	if it.distinct {
		allowed = g.allowed(it, n)
	}
	if allowed.Empty() || it.distinct && allowed.Size().Less(num.Of(n)) {
		return false
	}
	source := g.source(listStyles)
	ordered := it.sorted || n <= maxListLength && g.oneIn(8) && g.shapes == nil && g.densities[it.id].percent == 0
	var values []num.Int
	if it.distinct {
		values = g.distinct(n, allowed)
		if g.shapes != nil {
			g.shapes[it.id].arrange(&g.random, values)
		}
	}
	for i := len(values); i < n; i++ {
		if v := g.element(it, &source, allowed, i, n); ordered {
			values = append(values, v)
		} else if !put(v) {
			return false
		}
	}
	if ordered {
		slices.SortFunc(values, num.Int.Compare)
		if it.descending || !it.sorted && g.oneIn(2) {
			slices.Reverse(values)
		}
	}
	return !slices.ContainsFunc(values, func(v num.Int) bool { return !put(v) })
}

// allowed returns the values of a field that are within reach at this size, or further by extra.
func (g *generator) allowed(it *item, extra int) num.Range {
	r := it.values.eval(g.env)
	if r.Empty() || it.words != nil {
		return r
	}
	r.Hi = r.Hi.Plus(-len(it.once))
	return window(r, g.reach(it).Plus(extra))
}

// element draws the value at position i of n.
func (g *generator) element(it *item, s *source, in num.Range, i, n int) num.Int {
	switch d := &g.densities[it.id]; {
	case g.shapes != nil:
		return g.shapes[it.id].at(&g.random, in, i, n)
	case d.percent > 0:
		return d.draw(&g.random, in)
	}
	return g.draw(s, in)
}

// A density makes one value fill a share of a field, as open cells fill most of a maze.
// It holds for all the rows of a grid, where a style holds for one.
type density struct {
	percent int // 0 for no such value
	common  *num.Int
}

var percents = []int{0, 0, 0, 50, 60, 70, 70, 80, 80, 90, 97}

// varyDensities chooses anew for the strings, rows and words among the items of a block.
func (g *generator) varyDensities(items []*item) {
	for _, it := range items {
		if it.kind == text || it.words != nil || it.isRow() {
			g.densities[it.id] = density{percent: percents[g.below(len(percents))]}
		}
	}
}

func (d *density) draw(r *random, in num.Range) num.Int {
	if d.common == nil {
		d.common = new(r.uniform(in))
	}
	common := in.Clamp(*d.common)
	if in.Lo == in.Hi || r.below(100) < d.percent {
		return common
	}
	other := r.uniform(num.Between(in.Lo, in.Hi.Plus(-1)))
	if other.Less(common) {
		return other
	}
	return other.Plus(1)
}

// word picks one of the words of the first of items: for a tag, one whose alternative is possible.
func (g *generator) word(items []*item, left *ledger) num.Int {
	it := items[0]
	all := it.limits()
	if g.aim != nil {
		return g.aim(it, all)
	}
	first := g.uniform(all)
	if d := &g.densities[it.id]; d.percent > 0 && !g.tidy {
		first = d.draw(&g.random, all)
	}
	for i := 0; i < len(it.words) && it.isTag(); i++ {
		if v := num.Of((first.Int() + i) % len(it.words)); g.faultsWith(v, items, left)&^overBudget == 0 {
			return v
		}
	}
	return first
}

// drawColumns draws at once all the values of each number that is sorted or distinct down a repeat.
func (g *generator) drawColumns(it *item, count int) bool {
	for _, inner := range it.body {
		if !inner.isColumn() || count == 0 {
			continue
		}
		column := &g.columns[inner.id]
		*column = nil
		if count > maxListLength || !g.elements(inner, count, func(v num.Int) bool {
			*column = append(*column, v)
			return true
		}) {
			return g.fail(inner)
		}
	}
	return true
}
