package inputspec

import "cairn/judge/internal/inputspec/internal/num"

// Generation never backtracks far. Instead, before it picks a number that
// later items depend on, it forecasts the rest of the block with interval
// arithmetic and narrows the choice to what leaves the rest possible: ranges
// that are not empty, enough distinct values, a feasible number of edges, and
// room under every sum and under the output budget.

// A ledger holds an amount for each sum, by id, and last one for output bytes.
type ledger [maxSums + 1]num.Int

const outputBytes = maxSums

// faults is a set of the reasons why a forecast failed. Reasons may share a
// bit, which costs only precision.
type faults uint64

const overBudget faults = 1 << outputBytes

func itemFault(it *item, reason int) faults {
	const first = outputBytes + 1
	return 1 << (first + (it.id*3+reason)%(64-first))
}

// forecast estimates the measures of items into g.known, adds the least that
// they must consume to need, and returns why they are impossible, if they are.
func (g *generator) forecast(items []*item, need *ledger) (found faults) {
	for _, it := range items {
		r := it.measure.estimate(g.known)
		r = (num.Between(r.Lo.Max(it.extent.Lo), r.Hi.Min(it.extent.Hi)))
		if r.Empty() {
			found |= itemFault(it, 0)
			r = num.Point(it.extent.Clamp(r.Lo))
		}
		g.known[it.id] = r
		found |= g.forecastKnown(it, need)
	}
	return found
}

// forecastKnown is forecast for one item whose measure is already in g.known.
func (g *generator) forecastKnown(it *item, need *ledger) (found faults) {
	g.work += it.measure.lo.size + it.measure.hi.size + 1
	measure := g.known[it.id]
	switch it.kind {
	case scalar:
		need[outputBytes] = need[outputBytes].Plus(it.width)
	case array, text:
		need[outputBytes] = need[outputBytes].Add(measure.Lo.Mul(num.Of(it.width))).Plus(1)
		room := it.values.estimate(g.known).Size()
		if it.indexed {
			for _, position := range []num.Int{num.One, measure.Lo.Max(num.One)} {
				g.known[it.id] = num.Point(position)
				room = room.Min(it.values.estimate(g.known).Size())
			}
		}
		if room.Less(measure.Lo) && (it.distinct || room == num.Zero) {
			found |= itemFault(it, 1)
		}
	case repeat:
		var pass ledger
		inside := g.forecastPass(it, measure, &pass)
		for _, s := range g.format.sums {
			if s.scope != it {
				need[s.id] = need[s.id].Add(pass[s.id].Mul(measure.Lo))
			} else if s.limit.Less(pass[s.id]) {
				inside |= 1 << s.id
			}
		}
		need[outputBytes] = need[outputBytes].Add(pass[outputBytes].Max(num.One).Mul(measure.Lo))
		if measure.Lo != num.Zero {
			found |= inside
		}
		if it.graph != nil {
			first, last := it.graph.vertices.lo.extent.Lo, it.graph.vertices.hi.estimate(g.known)
			if measure.Hi.Less(it.graph.edgeCounts(num.Between(first, last.Lo).Size()).Lo) {
				found |= itemFault(it, 1)
			}
			if it.graph.edgeCounts(num.Between(first, last.Hi).Size()).Hi.Less(measure.Lo) {
				found |= itemFault(it, 2)
			}
		}
	}
	g.known[it.id] = measure // in place of a position
	if g.lacksRoomForMarks(it) {
		found |= itemFault(it, 2)
	}
	if !it.fitsParity(measure.Lo) && it.measure.estimate(g.known) == num.Point(measure.Lo) {
		found |= itemFault(it, 1) // its only value has the wrong parity
	}
	for _, s := range it.sums {
		need[s.id] = need[s.id].Add(s.term.estimate(g.known).Lo.Max(num.Zero))
	}
	return found
}

// forecastPass is forecast for one pass of a repeat that has count of them.
func (g *generator) forecastPass(it *item, count num.Range, need *ledger) (found faults) {
	var last ledger
	if it.indexed {
		g.known[it.id] = num.Point(count.Lo.Max(num.One))
		found = g.forecast(it.body, &last)
		g.known[it.id] = num.Between(num.One, count.Hi.Max(num.One).Min(maxIndex))
	}
	found |= g.forecast(it.body, need)
	need[outputBytes] = need[outputBytes].Max(last[outputBytes].Half()) // rows that grow fill a triangle
	for _, inner := range it.body {
		if inner.distinct && inner.isColumn() && inner.values.estimate(g.known).Size().Less(count.Lo) {
			found |= itemFault(inner, 1)
		}
	}
	return found
}

func (b bounds) estimate(env []num.Range) num.Range {
	return num.Between(b.lo.estimate(env).Lo, b.hi.estimate(env).Hi)
}

// faultsWith forecasts what goes wrong if the first of items has measure x.
func (g *generator) faultsWith(x num.Int, items []*item, left *ledger) faults {
	var need ledger
	g.known[items[0].id] = num.Point(x)
	found := g.forecastKnown(items[0], &need) | g.forecast(items[1:], &need)
	for _, s := range g.format.sums {
		if left[s.id].Less(need[s.id]) {
			found |= 1 << s.id
		}
	}
	if left[outputBytes].Less(need[outputBytes]) {
		found |= overBudget
	}
	return found
}

// narrow trims from the ends of r the measures of the first of items that lead
// to one of the faults in mask. It assumes that each fault lies at one end.
func (g *generator) narrow(r num.Range, mask faults, items []*item, left *ledger) num.Range {
	atLo, atHi := g.faultsWith(r.Lo, items, left)&mask, g.faultsWith(r.Hi, items, left)&mask
	if atLo&atHi != 0 {
		return num.Point(r.Lo)
	}
	// boundary finds the measure nearest to bad that is free of some faults.
	boundary := func(good, bad num.Int, avoid faults) num.Int {
		for avoid != 0 && num.One.Less(good.Sub(bad).Abs()) && g.work < maxWork {
			if mid := good.Add(bad).Half(); g.faultsWith(mid, items, left)&avoid == 0 {
				good = mid
			} else {
				bad = mid
			}
		}
		return good
	}
	if atLo != 0 {
		r.Lo = boundary(r.Hi, r.Lo, atLo)
	}
	if atHi != 0 {
		r.Hi = boundary(r.Lo, r.Hi, atHi)
	}
	return r
}
