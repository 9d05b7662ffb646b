package inputspec

import (
	"slices"
	"strings"

	"cairn/judge/internal/inputspec/internal/num"
)

// A record is what some inputs reached.
type record struct {
	limits  [][]limit   // by item id; never changes
	marks   []mark      // by index of limit
	letters [][128]bool // by item id, and then by character or by position of a word
	totals  [maxSums]num.Int
}

// A mark is how near values came to a limit.
type mark struct {
	seen, reached bool
	binding       bool    // the limit was once the very end of the range
	gap           num.Int // the least distance, if seen
}

func (m *mark) merge(other mark) {
	if !m.seen || other.seen && other.gap.Less(m.gap) {
		m.gap = other.gap
	}
	m.seen, m.reached, m.binding = m.seen || other.seen, m.reached || other.reached, m.binding || other.binding
}

func (t *record) blank() *record {
	return &record{limits: t.limits, marks: make([]mark, len(t.marks)), letters: make([][128]bool, len(t.letters))}
}

func (t *record) merge(other *record) {
	for i, m := range other.marks {
		t.marks[i].merge(m)
	}
	for id := range other.letters {
		for c, has := range other.letters[id] {
			t.letters[id][c] = t.letters[id][c] || has
		}
	}
	for id, total := range other.totals {
		t.totals[id] = t.totals[id].Max(total)
	}
}

// measured records an item that has just been read, and the sums that it added to.
func (t *record) measured(it *item, length int, env []num.Int, totals *[maxSums]num.Int) {
	measure := num.Of(length)
	if it.kind == scalar {
		measure = env[it.id]
	}
	t.note(it, false, num.Point(measure), env)
	for _, s := range it.sums {
		t.totals[s.id] = t.totals[s.id].Max(totals[s.id])
	}
}

// note records the least and greatest of an item's measure, or of its elements.
func (t *record) note(it *item, elements bool, held num.Range, env []num.Int) {
	for _, l := range t.limits[it.id] {
		if l.elements != elements || t.marks[l.index].reached {
			continue
		}
		if it.kind != repeat && it.values.usesIndex() && (elements || it.kind == scalar) &&
			it.values.eval(env).Size() == num.One {
			continue // the first parent of an array is at both ends, and shows nothing
		}
		at := l.at.eval(env)
		m := mark{seen: true, gap: held.Lo.Sub(at)}
		if l.upper {
			m.gap = at.Sub(held.Hi)
		}
		m.reached = m.gap == num.Zero
		if elements || l.places() > 0 || it.isColumn() {
			allowed := it.values.eval(env)
			m.binding = allowed.Contains(at)
			m.reached = m.reached || l.places() > 0 && near(m.gap, allowed.Hi.Sub(allowed.Lo))
		}
		t.marks[l.index].merge(m)
	}
}

// near reports whether a gap is at most 1% of the whole.
func near(gap, whole num.Int) bool { return !whole.Div(num.Of(100)).Less(gap) }

func (t *record) fills(s *sum) bool { return near(s.limit.Sub(t.totals[s.id]), s.limit) }

// spelt records a string, which holds only characters of its alphabet.
func (t *record) spelt(it *item, word []byte) {
	for _, c := range word {
		t.letters[it.id][c] = true
	}
}

// missingLetters returns the characters that a string never held, but for one that would end its cases.
func (t *record) missingLetters(it *item) string {
	return strings.Map(func(c rune) rune {
		if t.letters[it.id][c] ||
			it.parent != nil && it.parent.body[0] == it && slices.Equal(it.parent.terminator, []string{string(c)}) {
			return -1
		}
		return c
	}, it.alphabet)
}
