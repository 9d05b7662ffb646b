package inputspec

// Generation never backtracks far. Instead, before it picks a number that
// later items depend on, it forecasts the rest of the block with interval
// arithmetic and narrows the choice to what leaves the rest possible: ranges
// that are not empty, enough distinct values, a feasible number of edges, and
// room under every sum and under the output budget.

// A ledger holds an amount for each sum, by id, and last one for output bytes.
type ledger [maxSums + 1]num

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
		if r = (interval{r.lo.max(it.extent.lo), r.hi.min(it.extent.hi)}); r.empty() {
			found |= itemFault(it, 0)
			r = point(it.extent.clamp(r.lo))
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
		need[outputBytes] = need[outputBytes].plus(it.width)
	case array, text:
		need[outputBytes] = need[outputBytes].add(measure.lo.mul(numOf(it.width))).plus(1)
		room := it.values.estimate(g.known).size()
		if room.less(measure.lo) && (it.distinct || room == zero) {
			found |= itemFault(it, 1)
		}
	case repeat:
		var pass ledger
		inside := g.forecast(it.body, &pass)
		for _, s := range g.format.sums {
			if s.scope != it {
				need[s.id] = need[s.id].add(pass[s.id].mul(measure.lo))
			} else if s.limit.less(pass[s.id]) {
				inside |= 1 << s.id
			}
		}
		need[outputBytes] = need[outputBytes].add(pass[outputBytes].max(one).mul(measure.lo))
		if measure.lo != zero {
			found |= inside
		}
		if it.graph != nil {
			first, last := it.graph.vertices.lo.extent.lo, it.graph.vertices.hi.estimate(g.known)
			if measure.hi.less(it.graph.edgeCounts(interval{first, last.lo}.size()).lo) {
				found |= itemFault(it, 1)
			}
			if it.graph.edgeCounts(interval{first, last.hi}.size()).hi.less(measure.lo) {
				found |= itemFault(it, 2)
			}
		}
	}
	for _, s := range it.sums {
		need[s.id] = need[s.id].add(s.term.estimate(g.known).lo.max(zero))
	}
	return found
}

func (b bounds) estimate(env []interval) interval {
	return interval{b.lo.estimate(env).lo, b.hi.estimate(env).hi}
}

// faultsWith forecasts what goes wrong if the first of items has measure x.
func (g *generator) faultsWith(x num, items []*item, left *ledger) faults {
	var need ledger
	g.known[items[0].id] = point(x)
	found := g.forecastKnown(items[0], &need) | g.forecast(items[1:], &need)
	for _, s := range g.format.sums {
		if left[s.id].less(need[s.id]) {
			found |= 1 << s.id
		}
	}
	if left[outputBytes].less(need[outputBytes]) {
		found |= overBudget
	}
	return found
}

// narrow trims from the ends of r the measures of the first of items that lead
// to one of the faults in mask. It assumes that each fault lies at one end.
func (g *generator) narrow(r interval, mask faults, items []*item, left *ledger) interval {
	atLo, atHi := g.faultsWith(r.lo, items, left)&mask, g.faultsWith(r.hi, items, left)&mask
	if atLo&atHi != 0 {
		return point(r.lo)
	}
	// boundary finds the measure nearest to bad that is free of some faults.
	boundary := func(good, bad num, avoid faults) num {
		for avoid != 0 && one.less(good.sub(bad).abs()) && g.work < maxWork {
			if mid := good.add(bad).half(); g.faultsWith(mid, items, left)&avoid == 0 {
				good = mid
			} else {
				bad = mid
			}
		}
		return good
	}
	if atLo != 0 {
		r.lo = boundary(r.hi, r.lo, atLo)
	}
	if atHi != 0 {
		r.hi = boundary(r.lo, r.hi, atHi)
	}
	return r
}
