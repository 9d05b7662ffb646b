package inputspec

import "cairn/judge/internal/inputspec/internal/num"

// A slot is one value of a document, with the field that it belongs to.
type slot struct {
	index int
	field *item
}

// limits encloses every value that a field can have.
func (it *item) limits() num.Range {
	return num.Between(it.values.lo.extent.Lo, it.values.hi.extent.Hi)
}

// target is the simplest value of a field.
func (it *item) target() num.Int { return it.limits().Clamp(num.Zero) }

// toward returns the number at a distance from origin, on the same side as v.
func toward(origin, v, distance num.Int) num.Int {
	if v.Less(origin) {
		return origin.Sub(distance)
	}
	return origin.Add(distance)
}

// slots leaves out tags and the characters that appear once, which cannot change alone.
func (d *document) slots(wanted func(*item) bool) []slot {
	var slots []slot
	for _, nd := range d.nodes {
		if nd.item.kind != repeat && !nd.item.isTag() && wanted(nd.item) {
			for i, v := range d.valuesOf(&nd) {
				if nd.item.once == "" || v.Int() < len(nd.item.filler()) {
					slots = append(slots, slot{nd.first + i, nd.item})
				}
			}
		}
	}
	return slots
}

func (s *shrinker) distance(sl slot) num.Int {
	return s.doc.values[sl.index].Sub(sl.field.target()).Abs()
}

// A mover offers new values for some slots, always computed from the values
// that they had when it was made.
type mover struct {
	*shrinker
	slots []slot
	old   []num.Int
	total int // values in the document then
}

func (s *shrinker) mover(slots ...slot) mover {
	m := mover{shrinker: s, slots: slots, total: len(s.doc.values), old: make([]num.Int, len(slots))}
	for i, sl := range slots {
		m.old[i] = s.doc.values[sl.index]
	}
	return m
}

// stale reports whether a lowered value has shortened a list, so that the slots are no longer right.
func (m mover) stale() bool { return len(m.doc.values) != m.total }

func (m mover) move(value func(i int, old, target num.Int) num.Int) bool {
	if m.stale() {
		return false
	}
	var changes []change
	for i, sl := range m.slots {
		if v := value(i, m.old[i], sl.field.target()); v != m.doc.values[sl.index] {
			changes = append(changes, change{sl.index, v})
		}
	}
	m.effort += len(m.slots)
	return len(changes) > 0 && m.try(changes, &cut{})
}

// distances returns the least and the greatest distance of a slot from its target.
func (m mover) distances() num.Range {
	r := num.Between(num.Huge, num.Zero)
	for i, sl := range m.slots {
		r = r.Include(m.old[i].Sub(sl.field.target()).Abs())
	}
	return r
}

// slide moves all the slots towards their targets by the same amount.
func (m mover) slide() {
	nearest := m.distances().Lo
	m.descend(nearest, func(x num.Int) bool {
		return m.move(func(_ int, old, target num.Int) num.Int { return toward(old, target, nearest.Sub(x)) })
	})
}

// lowerFields changes all the values of a field at once, which is what pays on long inputs.
func (s *shrinker) lowerFields() {
	s.compressAll(func(it *item) bool { return it.isVertex() })
	for _, field := range s.format.items {
		if field.kind == repeat || field.isCount || field.isVertex() || s.over() {
			continue
		}
		isField := func(it *item) bool { return it == field }
		current := func() mover { return s.mover(s.doc.slots(isField)...) }
		if m := current(); len(m.slots) < 2 || m.move(func(_ int, _, target num.Int) num.Int { return target }) {
			continue
		}
		if s.compressAll(isField); field.distinct {
			continue
		}
		if m := current(); len(m.slots) > leastPatience {
			m.descend(m.distances().Hi, func(ceiling num.Int) bool {
				return m.move(func(_ int, old, target num.Int) num.Int {
					return toward(target, old, old.Sub(target).Abs().Min(ceiling))
				})
			})
			s.resetChunks(current)
		}
		if m := current(); len(m.slots) > 0 {
			m.slide()
		}
	}
}

// compressAll makes values consecutive, keeping their order and which are equal.
func (s *shrinker) compressAll(wanted func(*item) bool) {
	if m := s.mover(s.doc.slots(wanted)...); len(m.slots) > 0 {
		values := append([]num.Int(nil), m.old...)
		compress(values, m.slots[0].field.limits())
		m.move(func(i int, _, _ num.Int) num.Int { return values[i] })
	}
}

// resetChunks sets runs of values to their targets.
func (s *shrinker) resetChunks(current func() mover) {
	var m mover
	refresh := func() {
		var away []slot
		for _, sl := range current().slots {
			if s.distance(sl) != num.Zero {
				away = append(away, sl)
			}
		}
		m = s.mover(away...)
	}
	refresh()
	s.dropChunks(leastPatience, func() int { return len(m.slots) }, func(from, to int) bool {
		before := len(m.slots)
		if s.mover(m.slots[from:to]...).move(func(_ int, _, target num.Int) num.Int { return target }) {
			refresh()
		}
		return len(m.slots) < before
	})
}

// lowerValues lowers each set of equal values together, then each value alone.
func (s *shrinker) lowerValues() {
	total := len(s.doc.values)
	going := func() bool { return len(s.doc.values) == total && !s.tired() }
	slots := s.doc.slots(func(*item) bool { return true })
	for _, group := range s.equalGroups(slots) {
		if going() {
			s.mover(group...).slide()
		}
	}
	s.misses = 0
	for _, sl := range slots {
		if !going() {
			return
		}
		if s.distance(sl) == num.Zero {
			continue
		}
		if s.mover(sl).slide(); going() && s.doc.values[sl.index].Negative() {
			s.mover(sl).move(func(_ int, old, _ num.Int) num.Int { return old.Neg() })
		}
	}
}

// equalGroups returns the sets of two or more slots that hold the same value.
func (s *shrinker) equalGroups(slots []slot) [][]slot {
	type key struct {
		value  num.Int
		isText bool
	}
	var groups, repeated [][]slot
	index := map[key]int{}
	for _, sl := range slots {
		if sl.field.isCount || s.distance(sl) == num.Zero {
			continue
		}
		k := key{s.doc.values[sl.index], sl.field.kind == text}
		if _, ok := index[k]; !ok {
			index[k], groups = len(groups), append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], sl)
	}
	for _, group := range groups {
		if len(group) > 1 {
			repeated = append(repeated, group)
		}
	}
	return repeated
}

// movePairs changes two values at once so as to keep their difference, sum,
// exclusive or, or ratio. It pairs near neighbours first.
func (s *shrinker) movePairs() {
	const farthest = 8
	total, wins := len(s.doc.values), s.wins
	slots := s.doc.slots(func(it *item) bool { return !it.isCount && !it.isVertex() && it.kind != text })
	moves := []func(mover){mover.slide, mover.transfer, mover.clearSharedBits, mover.divide}
	for gap := 1; gap <= farthest && s.wins == wins; gap++ {
		for i := 0; i+gap < len(slots); i++ {
			for _, move := range moves {
				if len(s.doc.values) != total || s.tired() {
					return
				}
				if s.distance(slots[i]) != num.Zero {
					move(s.mover(slots[i], slots[i+gap]))
				}
			}
		}
	}
}

// transfer lowers the first of two values and adds the difference to the second.
func (m mover) transfer() {
	target := m.slots[0].field.target()
	m.descend(m.old[0].Sub(target).Abs(), func(x num.Int) bool {
		first := toward(target, m.old[0], x)
		pair := []num.Int{first, m.old[1].Add(m.old[0].Sub(first))}
		return m.move(func(i int, _, _ num.Int) num.Int { return pair[i] })
	})
}

// clearSharedBits clears the bits that two values share: all of them, or all but one.
func (m mover) clearSharedBits() {
	a, b := m.old[0], m.old[1]
	if a.High != 0 || b.High != 0 {
		return
	}
	shared := a.Low & b.Low
	for _, mask := range []uint64{shared, shared & (shared - 1)} {
		if m.move(func(_ int, old, _ num.Int) num.Int { return old.Xor(num.Int{Low: mask}) }) {
			return
		}
	}
}

// divide divides two values by their greatest common divisor, or halves them.
func (m mover) divide() {
	gcd, rest := m.old[0].Abs(), m.old[1].Abs()
	for rest != num.Zero {
		gcd, rest = rest, gcd.Sub(gcd.Div(rest).Mul(rest))
	}
	for _, divisor := range []num.Int{gcd.Max(num.One), num.Of(2)} {
		if m.move(func(_ int, old, _ num.Int) num.Int { return old.Div(divisor) }) {
			return
		}
	}
}
