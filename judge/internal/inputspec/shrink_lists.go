package inputspec

import "cairn/judge/internal/inputspec/internal/num"

// axisLength returns how many elements can be cut along the node at index,
// which is 0 unless the node is a count or a list that sets its own length.
func (d *document) axisLength(index int) int {
	if index >= len(d.nodes) {
		return 0
	}
	switch nd := d.nodes[index]; {
	case nd.item.kind != scalar && !nd.item.measure.fixed():
		return nd.length
	case nd.item.kind == scalar && nd.item.isCount:
		// A count far above the size of the input is lowered as a value instead.
		if n := d.values[nd.first].Int(); n > 0 && n <= 2*len(d.values)+64 {
			return n
		}
	}
	return 0
}

// axes yields the index of each axis, outer ones first, while the document shrinks.
func (s *shrinker) axes(yield func(int) bool) {
	for i := 0; i < len(s.doc.nodes) && !s.tired(); i++ {
		if s.doc.axisLength(i) > 0 && !yield(i) {
			return
		}
	}
}

func (s *shrinker) cutQuickly() {
	for axis := range s.axes {
		s.cutChunks(axis, leastPatience, nil)
	}
}

func (s *shrinker) cutThoroughly() {
	for axis := range s.axes {
		s.cutChunks(axis, s.patience(), nil)
	}
}

// foldArrays shortens arrays while keeping their exclusive or, or their sum.
func (s *shrinker) foldArrays() {
	for axis := range s.axes {
		if s.sizesArray(s.doc.nodes[axis].item) {
			s.cutChunks(axis, leastPatience, num.Int.Xor)
			s.cutChunks(axis, leastPatience, num.Int.Add)
		}
	}
}

func (s *shrinker) sizesArray(axis *item) bool {
	for _, it := range s.format.items {
		if it.kind == array && (it == axis || it.measure.lo.mentions(axis)) {
			return true
		}
	}
	return false
}

func (s *shrinker) cutChunks(axis, patience int, fold func(a, b num.Int) num.Int) {
	length := func() int { return s.doc.axisLength(axis) }
	s.refusals = 0
	s.dropChunks(patience, length, func(from, to int) bool {
		// An axis that the rules hold fast can wait until the others are shorter.
		return s.refusals <= s.patience() && s.tryCut(axis, fold, func(i int) bool { return from <= i && i < to })
	})
}

// cutScattered tries, on short axes, the cuts that chunks miss: keeping only
// one or two elements, and dropping two that are apart.
func (s *shrinker) cutScattered() {
	const longest = 12
	for axis := range s.axes {
		for n := s.doc.axisLength(axis); 2 < n && n <= longest && s.cutAroundPair(axis, n); {
			n = s.doc.axisLength(axis)
		}
	}
}

func (s *shrinker) cutAroundPair(axis, n int) bool {
	for _, keep := range []bool{true, false} {
		for gap := range n {
			for a := 0; a+gap < n && !s.tired(); a++ {
				if s.tryCut(axis, nil, func(i int) bool { return (i == a || i == a+gap) != keep }) {
					return true
				}
			}
		}
	}
	return false
}

// tryCut offers each way to remove some positions along an axis.
func (s *shrinker) tryCut(axis int, fold func(a, b num.Int) num.Int, dropped func(int) bool) bool {
	c := &cut{axis: axis, drop: make([]bool, s.doc.axisLength(axis)), fold: fold}
	for i := range c.drop {
		c.drop[i] = dropped(i)
	}
	count, hasPositions, hasGraph := s.doc.nodes[axis].item, false, false
	for _, it := range s.format.items {
		if it.kind != repeat && (it.values.hi.mentions(count) || it.values.hi.usesIndex()) {
			hasPositions, hasGraph = hasPositions || !it.isVertex(), hasGraph || it.isVertex()
		}
	}
	hasPositions = hasPositions || s.rules.hasIndices(count)
	c.relabel = hasPositions
	if hasGraph {
		return s.try(s.doc.cutVertices(c, false), c) || s.try(s.doc.cutVertices(c, true), c)
	}
	if s.try(nil, c) {
		return true
	}
	c.relabel = false
	return hasPositions && s.try(nil, c)
}
