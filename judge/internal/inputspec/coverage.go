package inputspec

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"sync"
)

// A Bound is a bound of a format that no input reached.
type Bound struct {
	Line, Column int // of its name, repeat or sum in the format; both start at 1
	Message      string
}

// A Coverage records which bounds of a format a set of inputs reaches.
// It is safe for concurrent use.
type Coverage struct {
	format *Spec

	mu    sync.Mutex
	total *record
}

// A limit is one end of the range of an item's measure, or of its elements.
// Each argument of min in an upper end, or of max in a lower one, is a limit.
type limit struct {
	item            *item
	elements, upper bool
	at              *expr
	index           int // in a record
}

// NewCoverage returns a Coverage of no inputs.
func (f *Spec) NewCoverage() *Coverage {
	limits, count := make([][]limit, len(f.items)), 0
	for _, it := range f.items {
		add := func(b bounds, elements bool) {
			if b.lo.same(b.hi) {
				return
			}
			for i, ends := range [][]*expr{b.lo.arguments(opMax), b.hi.arguments(opMin)} {
				for _, at := range ends {
					limits[it.id] = append(limits[it.id], limit{it, elements, i == 1, at, count})
					count++
				}
			}
		}
		if !it.isVertex() && !it.uncounted() && (it.kind != scalar || it.words == nil) {
			add(it.measure, false)
		}
		if it.kind == array && it.words == nil {
			add(it.values, true)
		}
	}
	return &Coverage{format: f,
		total: &record{limits: limits, marks: make([]mark, count), letters: make([][128]bool, len(f.items))}}
}

// uncounted reports whether a repeat states no number of cases.
func (it *item) uncounted() bool { return it.delimited() && it.count.from == it.count.to }

// arguments returns the operands of nested uses of op, or else e alone.
func (e *expr) arguments(op operator) []*expr {
	if e.op != op || e.places > 0 {
		return []*expr{e}
	}
	if e.left.same(e.right) {
		return e.left.arguments(op)
	}
	return append(e.left.arguments(op), e.right.arguments(op)...)
}

// Add validates input as [Spec.Validate] does and, if it is valid, records what it reaches.
func (c *Coverage) Add(input io.Reader) error {
	r := &reader{format: c.format, record: c.total.blank()}
	if err := r.readFrom(input); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.total.merge(r.record)
	return nil
}

// Unreached returns the bounds that no input reached, in the order of the format.
// A decimal or a sum reaches a bound that it comes within 1% of.
//
// It leaves out a bound unless it can generate a valid input that reaches it,
// so none is reported that another rule puts out of reach.
func (c *Coverage) Unreached() []Bound {
	tests := c.total.blank()
	c.mu.Lock()
	tests.merge(c.total)
	c.mu.Unlock()

	p := &prover{format: c.format, shown: tests.blank()}
	p.shown.merge(tests)
	var found []Bound
	report := func(offset int, message string) {
		e := errorAt(c.format.source, offset, "%s", message)
		found = append(found, Bound{e.Line, e.Column, e.Message})
	}
	for _, it := range c.format.items {
		for _, l := range tests.limits[it.id] {
			if m := tests.marks[l.index]; !m.reached && p.reaches(l) {
				report(it.offset, l.describe(m))
			}
		}
		if missing := tests.missingLetters(it); missing != "" && p.spells(it) {
			report(it.offset, fmt.Sprintf("no test has any of %s in %s", Alphabet(missing), it.name))
		}
		for i, word := range it.words {
			if !tests.letters[it.id][i] && p.says(it, i) {
				report(it.offset, fmt.Sprintf("no test has %s as %s", quote(word), it.label(-1)))
			}
		}
	}
	for _, s := range c.format.sums {
		if !tests.fills(s) && p.fills(s) {
			report(s.offset, fmt.Sprintf("no test has the sum of %s near its greatest, %v; the largest is %v",
				s.term.text, s.limit, tests.totals[s.id]))
		}
	}
	slices.SortStableFunc(found, func(a, b Bound) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	return found
}

// places returns the decimal places of what the limit bounds.
func (l limit) places() int {
	if l.elements || l.item.kind == scalar {
		return l.item.places
	}
	return 0
}

func (l limit) describe(m mark) string {
	what, how, places := l.item.name, "at", l.places()
	switch {
	case l.elements:
		what = "a value of " + what
	case l.item.kind == repeat:
		what = "the number of cases"
	case l.item.kind != scalar:
		what = "the length of " + what
	}
	if places > 0 {
		how = "near"
	}
	end, best, side, nearest := "least", "smallest", "more", l.at.extent.Lo.Add(m.gap)
	if l.upper {
		end, best, side, nearest = "greatest", "largest", "less", l.at.extent.Lo.Sub(m.gap)
	}
	bound, seen := l.at.source(), fmt.Sprintf("the nearest is %s %s", m.gap.Text(places), side)
	if l.at.op == opConst {
		bound, seen = l.at.extent.Lo.Text(places), fmt.Sprintf("the %s is %s", best, nearest.Text(places))
	}
	if !m.seen {
		seen = "it never occurs"
		if l.item.kind != repeat && l.item.values.usesIndex() {
			seen += " where it has a choice"
		}
	}
	return fmt.Sprintf("no test has %s %s its %s, %s; %s", what, how, end, bound, seen)
}
