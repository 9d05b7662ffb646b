package inputspec

import (
	"slices"

	"cairn/judge/internal/inputspec/internal/num"
)

// A cut removes elements along one axis. An axis is a count, in which case
// every list whose length depends on it loses the same positions, or else a
// list that sets its own length.
type cut struct {
	axis int    // index of the node
	drop []bool // by position along the axis; nil for no cut

	// relabel treats numbers bounded by the count as positions along the axis,
	// and keeps them pointing at the same elements.
	relabel bool
	// fold, if set, merges each dropped element of an array into a kept one.
	fold func(a, b num.Int) num.Int
	// edges says which edges to drop, for each graph by the index of its node.
	edges map[int][]bool
}

// render writes a document with a cut applied, and repairs what depends on the
// values that changed: lists are shortened to their counts and values are
// brought into range. The result is usually valid, but must be checked.
func (f *Spec) render(out []byte, doc *document, c *cut, learned *rules) []byte {
	w := &writer{out: out, doc: doc, cut: c, rules: learned, env: make([]num.Int, len(f.items))}
	if c.drop != nil {
		w.before = make([]int, len(c.drop)+1)
		for i, dropped := range c.drop {
			if w.before[i+1] = w.before[i]; dropped {
				w.before[i+1]++
			}
		}
	}
	for i := 0; i < len(doc.nodes); i = doc.nodes[i].next {
		w.node(i)
	}
	return w.out
}

type writer struct {
	out    []byte
	doc    *document
	cut    *cut
	env    []num.Int
	before []int // how many positions are dropped before each position
	count  *item // the count being cut, while that occurrence of it is in force
	values []num.Int

	rules *rules  // nil unless the format is inferred
	line  subject // holds the tag of the current line
	pass  int     // of the innermost repeat
}

func (w *writer) node(index int) {
	nd := &w.doc.nodes[index]
	it := nd.item
	if it == w.count {
		w.count = nil
	}
	isAxis := w.cut.drop != nil && index == w.cut.axis
	if it.kind == scalar {
		key := w.line.about(it, measurePart)
		v, allowed := w.doc.values[nd.first], w.rules.narrow(key, w.env, it.values.eval(w.env))
		if isAxis {
			v, w.count = v.Plus(-w.dropped()), it
		} else if w.isPosition(it, key) {
			v = w.relabel(it, v, allowed)
		}
		if !it.isVertex() {
			v = atPosition(v, w.pass, w.rules.offsets(key))
		}
		w.env[it.id] = allowed.Clamp(v)
		w.note(it, w.env[it.id:it.id+1])
		w.out = appendNext(w.out, it, w.env[it.id])
	} else {
		length := nd.length
		if isAxis {
			length -= w.dropped()
		}
		w.env[it.id] = w.rules.narrow(w.line.about(it, measurePart), w.env,
			it.measure.eval(w.env)).Clamp(num.Of(length))
		drop, given := w.cut.edges[index]
		if !given {
			drop = w.positions(it, nd.length, nd.length-max(w.env[it.id].Int(), 0))
		}
		if it.kind == repeat {
			w.repeat(index, drop)
		} else {
			w.list(nd, drop)
		}
	}
	if it.endsLine {
		w.out, w.line = append(w.out, '\n'), subject{}
	}
}

// note takes the kind of the line from a field that is its tag.
func (w *writer) note(it *item, values []num.Int) {
	if w.rules != nil {
		w.line = w.rules.lineAfter(w.line, it, values)
	}
}

// atPosition brings a value within some offsets of its position.
func atPosition(v num.Int, position int, offsets num.Range) num.Int {
	if offsets == num.All {
		return v
	}
	return offsets.Clamp(v.Plus(-position)).Plus(position)
}

func (w *writer) dropped() int { return w.before[len(w.cut.drop)] }

// positions chooses which excess elements of a list to drop: those of the cut
// as far as possible, and otherwise the last ones.
func (w *writer) positions(it *item, length, excess int) []bool {
	if excess <= 0 {
		return nil
	}
	drop := make([]bool, length)
	if axis := w.cut.drop; len(axis) > 0 {
		if length == len(axis)-1 && (it.indexed || w.rules.offsets(w.line.about(it, elementsPart)) != num.All) {
			axis = axis[1:] // the root has no place in a parent array
		}
		each := max(length/len(axis), 1) // 2 for a[2*n]
		for i := 0; i < length && i/each < len(axis) && excess > 0; i++ {
			if drop[i] = axis[i/each]; drop[i] {
				excess--
			}
		}
	}
	for i := length - 1; excess > 0; i-- {
		if !drop[i] {
			drop[i] = true
			excess--
		}
	}
	return drop
}

// isPosition reports whether the values of a field are to be relabelled.
func (w *writer) isPosition(it *item, key subject) bool {
	return w.cut.relabel && w.count != nil && !it.isCount && !it.isVertex() &&
		(it.values.hi.mentions(w.count) || it.values.hi.usesIndex() || w.rules.indexes(key, w.count))
}

// isVertex reports whether a field is an end of an edge.
func (it *item) isVertex() bool {
	return it.parent != nil && it.parent.graph != nil && it.id <= it.parent.id+2
}

// relabel renumbers a position, taking the top of its range as the last element.
func (w *writer) relabel(it *item, v num.Int, allowed num.Range) num.Int {
	first := allowed.Hi.Sub(w.env[w.count.id]).Plus(1)
	if w.rules != nil || it.values.hi.usesIndex() {
		first = allowed.Lo.Min(num.One).Max(num.Zero) // such a range may stop short of the count
	}
	position := min(max(v.Sub(first).Int(), 0), len(w.cut.drop))
	return v.Plus(-w.before[position])
}

func (w *writer) list(nd *node, drop []bool) {
	it, values := nd.item, w.values[:0]
	key := w.line.about(it, elementsPart)
	allowed, isPosition := w.rules.narrow(key, w.env, it.values.eval(w.env)), w.isPosition(it, key) && !it.distinct
	folded, inRange := num.Zero, true
	for i, v := range w.doc.values[nd.first : nd.first+nd.length] {
		switch {
		case drop != nil && drop[i]:
			if w.cut.fold != nil {
				folded = w.cut.fold(folded, v)
			}
		case isPosition:
			values = append(values, w.relabel(it, v, allowed))
		default:
			values = append(values, v)
			inRange = inRange && allowed.Contains(v)
		}
	}
	if folded != num.Zero && len(values) > 0 {
		values[0] = w.cut.fold(values[0], folded)
	}
	if it.distinct && !inRange {
		compress(values, allowed)
	}
	offsets := w.rules.offsets(key)
	for i, v := range values {
		if it.indexed {
			w.env[it.id] = num.Of(i + 1)
			allowed = it.values.eval(w.env)
		}
		values[i] = allowed.Clamp(atPosition(v, i, offsets))
	}
	if it.indexed {
		w.env[it.id] = num.Of(len(values))
	}
	w.note(it, values)
	if it.sorted {
		slices.SortFunc(values, num.Int.Compare)
	}
	if it.descending {
		slices.Reverse(values)
	}
	w.out, w.values = appendValues(w.out, it, values...), values
}

// compress replaces values with consecutive ones near zero, in the same order.
func compress(values []num.Int, allowed num.Range) {
	ranks := num.Ranked(values)
	least := allowed.Clamp(num.Zero).Min(allowed.Hi.Plus(1 - len(ranks)))
	for i, v := range values {
		rank, _ := slices.BinarySearchFunc(ranks, v, num.Int.Compare)
		values[i] = least.Plus(rank)
	}
}

func (w *writer) repeat(index int, drop []bool) {
	nd := &w.doc.nodes[index]
	child, kept := index+1, 0
	for pass := range nd.length {
		if nd.item.indexed {
			w.env[nd.item.id] = num.Of(kept + 1)
		}
		for range nd.item.body {
			if drop == nil || !drop[pass] {
				w.pass = kept
				w.node(child)
			}
			child = w.doc.nodes[child].next
		}
		if drop == nil || !drop[pass] {
			kept++
		}
	}
	w.out = append(w.out, nd.item.terminatorLine()...)
}
