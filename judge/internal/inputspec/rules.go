package inputspec

import (
	"slices"

	"cairn/judge/internal/inputspec/internal/num"
)

// This file learns the rules that samples of an input keep beyond what their spec says,
// for [Spec.ShrinkLike]. rules_survey.go gathers the facts, and rules_lists.go those of whole lists.

const (
	enoughEvidence    = 8  // observations that make a pattern more than luck
	comparedAtEachEnd = 8  // a field is compared with so many of the first measures, and of the nearest
	mostArguments     = 12 // a longer list is not taken for a command
)

// Rules are what every sample showed. The shrinker offers no candidate that breaks
// one. A rule that held by chance only leaves the result larger, so a rule is
// dropped only where chance explains it well.
type rules struct {
	// By item id:
	earlier [][]*item // the measures that it is compared with
	short   []bool    // it is a short list
	isTag   []bool    // its first word says what kind of line this is

	allowed map[subject]*facts
}

// learnRules needs samples that are valid in f.
func learnRules(f *Spec, samples [][]byte) *rules {
	n := len(f.items)
	r := &rules{earlier: make([][]*item, n), short: make([]bool, n), isTag: make([]bool, n)}
	for _, it := range f.items {
		r.earlier[it.id], r.short[it.id] = earlierMeasures(f, it), it.isShortList()
	}
	docs := func(yield func(*document) bool) {
		for _, sample := range samples {
			if doc := new(document); f.read(sample, doc) == nil && !yield(doc) {
				return
			}
		}
	}
	overall := r.survey(docs)
	for _, it := range f.items {
		r.isTag[it.id] = r.looksLikeTag(f, it, overall)
	}
	r.allowed = r.survey(docs)
	for key, found := range r.allowed {
		r.generalize(f, key, found, overall)
	}
	return r
}

// earlierMeasures returns the numbers and free lengths that an item can see: the first few and the nearest.
func earlierMeasures(f *Spec, it *item) []*item {
	var earlier []*item
	for _, other := range f.items[:it.id] {
		if other.kind != repeat && (other.kind == scalar || !other.measure.fixed()) &&
			within(it.parent, other.parent) && other.places == it.places {
			earlier = append(earlier, other)
		}
	}
	if len(earlier) > 2*comparedAtEachEnd {
		return slices.Delete(earlier, comparedAtEachEnd, len(earlier)-comparedAtEachEnd)
	}
	return earlier
}

// sameLine reports whether a field is on the line of an earlier one.
func (f *Spec) sameLine(earlier, it *item) bool {
	return !slices.ContainsFunc(f.items[earlier.id:it.id], func(between *item) bool {
		return between.endsLine || between.kind == repeat
	})
}

func (r *rules) looksLikeTag(f *Spec, it *item, overall map[subject]*facts) bool {
	if it.parent == nil || it.isVertex() || f.sameLine(f.items[it.id-1], it) || it.endsLine && !r.short[it.id] {
		return false
	}
	key := subject{id: it.id, part: measurePart}
	switch {
	case it.kind == text:
		key.part = elementsPart
	case r.short[it.id]:
		key.part = 0
	case it.kind != scalar || it.isCount && !r.short[it.id+1]:
		return false
	}
	found := overall[key]
	return found != nil && found.isChoice() && len(found.words) > 1 && !slices.Contains(found.words, num.Huge) &&
		(it.values.hi.op == opConst || len(found.words) <= 3)
}

// lineAfter returns the kind of a line once a field of it has been read.
func (r *rules) lineAfter(line subject, it *item, values []num.Int) subject {
	switch {
	case !r.isTag[it.id] || len(values) == 0:
		return line
	case it.kind == text:
		return subject{tagged: true, tag: wordOf(values)}
	}
	return subject{tagged: true, tag: values[0]}
}

// generalize turns what was found of a subject into what is allowed of it.
func (r *rules) generalize(f *Spec, key subject, found *facts, overall map[subject]*facts) {
	it := f.items[key.id]
	found.list.generalize(it)
	isSize := key.part == measurePart && (it.kind != scalar || it.isCount)
	isTag := r.isTag[it.id] && !key.tagged
	shown := overall[subject{id: key.id, part: key.part}].seen >= enoughEvidence

	isIndex := false
	for i, other := range r.earlier[it.id] {
		otherFacts := overall[subject{id: other.id, part: measurePart}]
		if !shown || isTag || r.isTag[other.id] || otherFacts == nil || found.values.Empty() {
			found.against[i] = anyOrder
			continue
		}
		found.against[i] = comparison{it, other, isSize, f.sameLine(other, it),
			found.values, otherFacts.values}.allows(found.against[i])
		isIndex = isIndex || other.isCount && found.against[i]&above == 0
	}
	if !shown || key.part == elementsPart && found.neighbour&(below|above) == below|above {
		found.neighbour = anyOrder
	}

	// Sizes and indices go lower than any sample, so for them a few values are no choice.
	if !isTag && (isSize || isIndex || !found.isChoice() || slices.Contains(found.words, num.Huge) ||
		it.values.hi.op != opConst) {
		if len(found.words) < 4 || found.seen < 2*enoughEvidence || it.places > 0 {
			found.parities = 3
		}
		found.words = nil
	}
	switch {
	case !key.tagged:
		found.values = num.All
	case isIndex || isSize && !r.short[it.id]:
		found.values.Lo = found.values.Lo.Min(num.One)
	}

	// A bound by position shows as a small offset that is reached well into the list.
	near := num.Between(num.Of(-1), num.Of(2))
	if !shown || isSize || key.tagged && key.part != elementsPart {
		found.offsets = num.All
	}
	if !near.Contains(found.offsets.Hi) || found.highAt < 2 {
		found.offsets.Hi = num.Huge
	}
	if !near.Contains(found.offsets.Lo) || found.lowAt < 2 || found.seen < 2*enoughEvidence ||
		!indexLike(overall, key) {
		found.offsets.Lo = num.Huge.Neg()
	}
}

// indexLike reports whether a subject's values were too small to stay above their positions by chance.
func indexLike(overall map[subject]*facts, key subject) bool {
	found := overall[subject{id: key.id, part: key.part}]
	return found.values.Hi.Less(num.Of(found.seen))
}

// A comparison is of a field with an earlier measure, each with the range that it had.
type comparison struct {
	it, other        *item
	isSize, sameLine bool
	values, others   num.Range
}

// allows returns the outcomes to allow, given those that were found.
func (c comparison) allows(found ordering) ordering {
	otherIsSize := c.other.isCount || c.other.kind != scalar
	switch {
	case c.sameLine && c.it.kind != text && !c.isSize && !otherIsSize:
		return found
	case found&(below|above) == below|above:
		return anyOrder
	case c.others.Lo.Less(c.values.Hi) && c.values.Lo.Less(c.others.Hi):
		return found
	case c.isSize || !otherIsSize || found&above != 0 || c.values.Lo.Negative():
		return anyOrder // the ranges alone explain it
	case c.it.kind == scalar && c.it.parent == c.other.parent:
		return below | level // as k is to n
	}
	// The ranges explain this too, but values that fill the range of a size are likely indices.
	for outer := c.it.parent; outer != nil; outer = outer.parent {
		if outer.measure.lo.mentions(c.other) {
			return anyOrder
		}
	}
	if quarter := c.others.Lo.Half().Half(); !quarter.Less(c.values.Lo) && !c.values.Hi.Less(c.others.Lo.Sub(quarter)) {
		return found | below
	}
	return anyOrder
}

// admit reports whether a document keeps the rules.
func (r *rules) admit(doc *document) bool {
	for key, found := range r.survey(slices.Values([]*document{doc})) {
		if allowed := r.allowed[key]; allowed == nil && key.tagged || allowed != nil && !allowed.admits(found) {
			return false
		}
	}
	return true
}

func (f *facts) admits(c *facts) bool {
	return f.values.Encloses(c.values) && f.offsets.Encloses(c.offsets) &&
		c.parities&^f.parities == 0 && c.neighbour&^f.neighbour == 0 &&
		(f.words == nil || !slices.ContainsFunc(c.words, func(w num.Int) bool {
			return !slices.Contains(f.words, w)
		})) &&
		slices.EqualFunc(f.against, c.against, func(allowed, found ordering) bool { return found&^allowed == 0 }) &&
		f.list.admits(&c.list)
}

// narrow returns the part of a range that the rules leave to a subject, given the earlier measures.
func (r *rules) narrow(key subject, env []num.Int, allowed num.Range) num.Range {
	if r == nil || r.allowed[key] == nil {
		return allowed
	}
	f := r.allowed[key]
	allowed = num.Between(allowed.Lo.Max(f.values.Lo), allowed.Hi.Min(f.values.Hi))
	for i, other := range r.earlier[key.id] {
		gap := 0
		if f.against[i]&level == 0 {
			gap = 1
		}
		if f.against[i]&above == 0 {
			allowed.Hi = allowed.Hi.Min(env[other.id].Plus(-gap))
		}
		if f.against[i]&below == 0 {
			allowed.Lo = allowed.Lo.Max(env[other.id].Plus(gap))
		}
	}
	return allowed
}

// indexes reports whether the rules keep a subject within a count.
func (r *rules) indexes(key subject, count *item) bool {
	if r == nil || r.allowed[key] == nil {
		return false
	}
	i := slices.Index(r.earlier[key.id], count)
	return i >= 0 && r.allowed[key].against[i]&above == 0
}

// offsets returns the range allowed to a subject's value minus its position.
func (r *rules) offsets(key subject) num.Range {
	if r == nil || r.allowed[key] == nil {
		return num.All
	}
	return r.allowed[key].offsets
}

// hasIndices reports whether the rules keep anything within a count.
func (r *rules) hasIndices(count *item) bool {
	if r != nil {
		for key := range r.allowed {
			if r.indexes(key, count) {
				return true
			}
		}
	}
	return false
}
