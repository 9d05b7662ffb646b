package infer

import (
	"slices"

	"cairn/judge/internal/inputspec"
)

// A line such as "s t" before or after the edges of a graph looks like one more
// edge, and the cheapest outline counts it as one. Peeling takes it out again.

// describeBest describes an outline, with lines peeled off where that reveals a stricter graph.
func describeBest(outline []*step, samples [][]textLine, accepts acceptor) *inputspec.Spec {
	plain := describe(outline, samples, accepts)
	if plain.spec == nil {
		return nil
	}
	best := plain
	for _, st := range plain.suspects {
		for _, first := range []bool{false, true} {
			p := &peeler{target: st, first: first, ids: map[int]int{}}
			peeled := p.block(outline)
			if p.singles > maxAllSingles {
				continue
			}
			if d := describe(peeled, samples, accepts); d.spec != nil && d.graphRules > best.graphRules {
				best = d
			}
		}
	}
	return best.spec
}

// A peeler copies an outline, moving the first or last pass of one repeat out of it.
type peeler struct {
	target  *step
	first   bool
	singles int
	ids     map[int]int // the new number of each single
}

func (p *peeler) block(steps []*step) (copied []*step) {
	for _, st := range steps {
		if st == p.target && p.first {
			copied = slices.Concat(copied, p.block(st.body))
		}
		c := *st
		c.firstID = p.singles
		for i := range st.singles {
			p.ids[st.firstID+i] = p.singles
			p.singles++
		}
		c.count.single, c.body = p.ids[st.count.single], p.block(st.body)
		copied = append(copied, &c)
		if st == p.target {
			if c.count.plus--; !p.first {
				copied = slices.Concat(copied, p.block(st.body))
			}
		}
	}
	return copied
}
