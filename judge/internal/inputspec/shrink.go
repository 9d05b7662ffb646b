package inputspec

import (
	"context"

	"cairn/judge/internal/inputspec/internal/num"
)

// Shrink returns the smallest input that it finds for which fails is true:
// fewer cases first, then shorter lists, then values nearer to zero. Where
// editing gets stuck it also tries small generated inputs, so the result need
// not resemble input.
//
// It assumes that input fails and returns it if nothing smaller does. It calls
// fails from one goroutine, with valid candidates only and never the same one
// twice; fails may keep them. When ctx ends it returns the best so far and no
// error. The only error is the [*Error] of an input that is not valid.
func (f *Spec) Shrink(ctx context.Context, input []byte, fails func(candidate []byte) bool) ([]byte, error) {
	return f.shrink(ctx, input, fails, nil)
}

// ShrinkLike is [Spec.Shrink] for a spec that was guessed from samples, which must be
// valid in it and include input. It only edits input, and keeps rules that every sample
// shows but no spec can state, such as a range for each kind of query.
func (f *Spec) ShrinkLike(
	ctx context.Context, samples [][]byte, input []byte, fails func([]byte) bool,
) ([]byte, error) {
	return f.shrink(ctx, input, fails, learnRules(f, samples))
}

// shrink tries generated inputs too, unless it has learned rules that those might break.
func (f *Spec) shrink(ctx context.Context, input []byte, fails func([]byte) bool, learned *rules) ([]byte, error) {
	s := &shrinker{search: newSearch(ctx, input, fails), format: f, doc: new(document),
		rules: learned, mayRestart: learned == nil}
	if err := f.read(input, s.doc); err != nil {
		return nil, err
	}
	s.current = f.render(nil, s.doc, &cut{}, nil)
	// Cheap passes with large gains come first. Last resorts run only when those gain nothing.
	usual := []func(){s.cutQuickly, s.foldArrays, s.restartIfLong, s.lowerFields,
		s.cutThoroughly, s.cutScattered, s.lowerValues}
	for s.run(usual...) || s.run(s.movePairs) || s.run(s.restart) {
	}
	return s.best, nil
}

type shrinker struct {
	*search
	format  *Spec
	rules   *rules    // nil unless the format is inferred
	doc     *document // best, taken apart
	current []byte    // best, spaced as candidates are
	scratch []byte

	refusals int // candidates in a row that broke a rule

	mayRestart bool
	restarts   uint64 // inputs generated so far
}

// run reports whether any of the passes found a smaller input.
func (s *shrinker) run(passes ...func()) bool {
	wins := s.wins
	for _, pass := range passes {
		s.misses = 0
		if !s.over() {
			pass()
		}
	}
	return s.wins > wins
}

// A change gives a new value to one of a document's values.
type change struct {
	index int
	value num.Int
}

// try offers the document with some values changed and some elements cut.
func (s *shrinker) try(changes []change, c *cut) bool {
	if s.over() {
		return false
	}
	values := s.doc.values
	swap := func(ch *change) { values[ch.index], ch.value = ch.value, values[ch.index] }
	for i := range changes {
		swap(&changes[i])
	}
	s.scratch = s.format.render(s.scratch[:0], s.doc, c, s.rules)
	for i := len(changes) - 1; i >= 0; i-- {
		swap(&changes[i])
	}
	s.effort += len(s.current) / 4
	return s.adopt(s.scratch)
}

func (s *shrinker) valid(candidate []byte) bool {
	if s.rules == nil {
		return s.format.read(candidate, nil) == nil
	}
	doc := new(document)
	if s.format.read(candidate, doc) != nil {
		return false
	}
	if !s.rules.admit(doc) {
		s.refusals++
		return false
	}
	s.refusals = 0
	return true
}

// adopt offers a candidate, and works on from it if it fails.
func (s *shrinker) adopt(candidate []byte) bool {
	if !s.offer(candidate, s.current, s.valid) {
		return false
	}
	s.current = s.best
	s.doc = &document{make([]node, 0, len(s.doc.nodes)), make([]num.Int, 0, len(s.doc.values))}
	return s.format.read(s.best, s.doc) == nil
}
