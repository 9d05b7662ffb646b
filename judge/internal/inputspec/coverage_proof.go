package inputspec

import (
	"slices"

	"cairn/judge/internal/inputspec/internal/num"
)

// Limits on the work of a prover, in the generator's steps.
const (
	maxWitnessWork = 30_000_000 // for one input
	maxProofWork   = 200_000_000
)

// A prover shows that a bound can be reached by generating a valid input that
// reaches it. It may fail on a bound that can be, but never claims one that cannot.
type prover struct {
	format *Spec
	shown  *record // what the tests and the inputs generated so far reach
	work   int
}

// try generates an input with the measures that aim chooses, and records it if it is valid.
// If aim returns false, the input is given up. Where goal is in an alternative, that one is taken.
func (p *prover) try(goal *item, aim func(it *item, possible num.Range, env []num.Int) (num.Int, bool)) {
	if p.work >= maxProofWork {
		return
	}
	g := newGenerator(p.format, 0, Size{})
	g.work = maxWork - maxWitnessWork
	spent := 0
	g.aim = func(it *item, possible num.Range) num.Int {
		if around := goal.parent; around != nil && around.tag == it {
			return around.position()
		}
		measure, ok := aim(it, possible, g.env)
		spent = g.work
		if !ok {
			g.work = maxWork
		}
		return measure
	}
	if r := (&reader{format: p.format, record: p.shown.blank()}); g.attempt(Size{}) && r.read(g.out) == nil {
		p.shown.merge(r.record)
	}
	p.work += max(spent-(maxWork-maxWitnessWork), 0) + len(g.out)
}

// A plan says how to choose measures on the way to a bound.
type plan struct {
	small int              // what a measure is nearest to, unless it is large
	large func(*item) bool // as large as possible
}

func (p plan) choose(it *item, possible num.Range) num.Int {
	if p.large != nil && p.large(it) {
		return possible.Hi
	}
	return possible.Clamp(num.Of(p.small))
}

// seek tries plans, cheapest first, until done. Each gives the first occurrence of target the
// measure that want returns.
func (p *prover) seek(target *item, want func(possible num.Range, env []num.Int) num.Int, done func() bool) bool {
	counts := p.causes(target.parent, nil)
	for _, plan := range []plan{
		{small: 1}, {small: 2}, {small: 0}, {small: 10},
		{1, func(it *item) bool { return it.used && !counts[it.id] }},
		{1, func(it *item) bool { return it.used }},
	} {
		if done() {
			break
		}
		met := false
		p.try(target, func(it *item, possible num.Range, env []num.Int) (num.Int, bool) {
			if it != target || met || it.kind == scalar && it.values.usesIndex() && possible.Lo == possible.Hi {
				return plan.choose(it, possible), true
			}
			met, plan.large = true, nil
			measure := want(possible, env)
			return measure, possible.Contains(measure)
		})
	}
	return done()
}

// causes marks, by id, the repeats from inner up to but not including outer, and all that their
// counts or more depend on.
func (p *prover) causes(inner, outer *item, more ...*item) []bool {
	marked := make([]bool, len(p.format.items))
	for ; inner != outer; inner = inner.parent {
		marked[inner.id] = true
	}
	for _, it := range more {
		marked[it.id] = true
	}
	for _, it := range slices.Backward(p.format.items) {
		if marked[it.id] {
			for ref := range it.measure.hi.refs {
				marked[ref.id] = true
			}
		}
	}
	return marked
}

func (p *prover) reaches(l limit) bool {
	m := &p.shown.marks[l.index]
	if l.elements {
		// Any array can be changed to hold an end of its range.
		return p.seek(l.item, notEmpty, func() bool { return m.reached || m.binding })
	}
	if l.item.isColumn() {
		// So can a column, unless another rule depends on it.
		free := !l.item.used && l.item.parent.terminator == nil
		return p.seek(l.item, nil, func() bool { return m.reached || m.binding && free })
	}
	return p.seek(l.item, func(_ num.Range, env []num.Int) num.Int {
		return l.at.eval(env)
	}, func() bool { return m.reached })
}

// spells reports whether a string can hold a character, and so any of its alphabet.
func (p *prover) spells(it *item) bool {
	return p.seek(it, notEmpty, func() bool { return slices.Contains(p.shown.letters[it.id][:], true) })
}

// says reports whether a field can be the word at a position. An array that holds one word can hold any.
func (p *prover) says(it *item, position int) bool {
	if it.kind == array {
		return p.spells(it)
	}
	return p.seek(it, func(num.Range, []num.Int) num.Int { return num.Of(position) },
		func() bool { return p.shown.letters[it.id][position] })
}

func notEmpty(possible num.Range, _ []num.Int) num.Int { return possible.Lo.Max(num.One) }

func (p *prover) fills(s *sum) bool {
	terms := slices.Collect(s.term.refs)
	last := slices.MaxFunc(terms, func(a, b *item) int { return a.id - b.id })
	// One large case fills some sums, and others need many.
	for _, large := range [][]bool{p.causes(nil, nil, terms...), p.causes(last.parent, s.scope, terms...)} {
		if !p.shown.fills(s) {
			plan := plan{1, func(it *item) bool { return large[it.id] }}
			p.try(last, func(it *item, possible num.Range, _ []num.Int) (num.Int, bool) {
				return plan.choose(it, possible), true
			})
		}
	}
	return p.shown.fills(s)
}
