package inputspec

import "slices"

// A line such as "s t" before or after the edges of a graph looks like one more
// edge, and the cheapest layout counts it as one. Peeling takes it out again.

// describeBest describes a layout, with lines peeled off where that reveals a stricter graph.
func describeBest(layout []*step, samples [][]textLine, accepts func(source string) *Spec) *Spec {
	best, suspects := describeLayout(layout, samples, accepts)
	if best == nil {
		return nil
	}
	for _, st := range suspects {
		for _, first := range []bool{false, true} {
			p := &peeler{target: st, first: first, ids: map[int]int{}}
			peeled := p.block(layout)
			if p.singles > maxAllSingles {
				continue
			}
			if f, _ := describeLayout(peeled, samples, accepts); f != nil && f.graphRules() > best.graphRules() {
				best = f
			}
		}
	}
	return best
}

// graphRules scores how much a format says about its graphs.
func (f *Spec) graphRules() (score int) {
	for _, it := range f.items {
		switch g := it.graph; {
		case g == nil:
		case g.isTree():
			score += 4
		case g.connected && g.simple:
			score += 3
		case g.connected:
			score += 2
		default:
			score++
		}
	}
	return score
}

// A peeler copies a layout, moving the first or last pass of one repeat out of it.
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
