package inputspec

import "slices"

// Rules are what every sample showed beyond its inferred format. The shrinker
// offers no candidate that breaks one. A rule that held by chance only leaves
// the result larger, so a rule is dropped only where chance explains it well.
type rules struct {
	// By item id:
	earlier [][]*item // the measures that it is compared with
	short   []bool    // it is a short list
	isTag   []bool    // its first word says what kind of line this is

	allowed map[subject]*facts
}

var everything = interval{huge.neg(), huge}

func (r interval) encloses(s interval) bool { return s.empty() || r.contains(s.lo) && r.contains(s.hi) }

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
		if other.kind != repeat && (other.kind == scalar || !other.measure.fixed()) && within(it.parent, other.parent) && other.places == it.places {
			earlier = append(earlier, other)
		}
	}
	if len(earlier) > 2*maxRelations {
		return slices.Delete(earlier, maxRelations, len(earlier)-maxRelations)
	}
	return earlier
}

// sameLine reports whether a field is on the line of an earlier one.
func (f *Spec) sameLine(earlier, it *item) bool {
	return !slices.ContainsFunc(f.items[earlier.id:it.id], func(between *item) bool { return between.endsLine || between.kind == repeat })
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
	return found != nil && found.isChoice() && len(found.words) > 1 && !slices.Contains(found.words, huge) &&
		(it.values.hi.op == opConst || len(found.words) <= 3)
}

// lineAfter returns the kind of a line once a field of it has been read.
func (r *rules) lineAfter(line subject, it *item, values []num) subject {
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
		if !shown || isTag || r.isTag[other.id] || otherFacts == nil || found.values.empty() {
			found.against[i] = anyOrder
			continue
		}
		found.against[i] = comparison{it, other, isSize, f.sameLine(other, it), found.values, otherFacts.values}.allows(found.against[i])
		isIndex = isIndex || other.isCount && found.against[i]&above == 0
	}
	if !shown || key.part == elementsPart && found.neighbour&(below|above) == below|above {
		found.neighbour = anyOrder
	}

	// Sizes and indices go lower than any sample, so for them a few values are no choice.
	if !isTag && (isSize || isIndex || !found.isChoice() || slices.Contains(found.words, huge) || it.values.hi.op != opConst) {
		if len(found.words) < 4 || found.seen < 2*enoughEvidence || it.places > 0 {
			found.parities = 3
		}
		found.words = nil
	}
	switch {
	case !key.tagged:
		found.values = everything
	case isIndex || isSize && !r.short[it.id]:
		found.values.lo = found.values.lo.min(one)
	}

	// A bound by position shows as a small offset that is reached well into the list.
	near := interval{numOf(-1), numOf(2)}
	if !shown || isSize || key.tagged && key.part != elementsPart {
		found.offsets = everything
	}
	if !near.contains(found.offsets.hi) || found.highAt < 2 {
		found.offsets.hi = huge
	}
	if !near.contains(found.offsets.lo) || found.lowAt < 2 || found.seen < 2*enoughEvidence || !indexLike(overall, key) {
		found.offsets.lo = huge.neg()
	}
}

// indexLike reports whether a subject's values were too small to stay above their positions by chance.
func indexLike(overall map[subject]*facts, key subject) bool {
	found := overall[subject{id: key.id, part: key.part}]
	return found.values.hi.less(numOf(found.seen))
}

// A comparison is of a field with an earlier measure, each with the range that it had.
type comparison struct {
	it, other        *item
	isSize, sameLine bool
	values, others   interval
}

// allows returns the outcomes to allow, given those that were found.
func (c comparison) allows(found ordering) ordering {
	otherIsSize := c.other.isCount || c.other.kind != scalar
	switch {
	case c.sameLine && c.it.kind != text && !c.isSize && !otherIsSize:
		return found
	case found&(below|above) == below|above:
		return anyOrder
	case c.others.lo.less(c.values.hi) && c.values.lo.less(c.others.hi):
		return found
	case c.isSize || !otherIsSize || found&above != 0 || c.values.lo.negative():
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
	if quarter := c.others.lo.half().half(); !quarter.less(c.values.lo) && !c.values.hi.less(c.others.lo.sub(quarter)) {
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
	return f.values.encloses(c.values) && f.offsets.encloses(c.offsets) && c.parities&^f.parities == 0 && c.neighbour&^f.neighbour == 0 &&
		(f.words == nil || !slices.ContainsFunc(c.words, func(w num) bool { return !slices.Contains(f.words, w) })) &&
		slices.EqualFunc(f.against, c.against, func(allowed, found ordering) bool { return found&^allowed == 0 }) &&
		f.list.admits(&c.list)
}

// narrow returns the part of a range that the rules leave to a subject, given the earlier measures.
func (r *rules) narrow(key subject, env []num, allowed interval) interval {
	if r == nil || r.allowed[key] == nil {
		return allowed
	}
	f := r.allowed[key]
	allowed = interval{allowed.lo.max(f.values.lo), allowed.hi.min(f.values.hi)}
	for i, other := range r.earlier[key.id] {
		gap := 0
		if f.against[i]&level == 0 {
			gap = 1
		}
		if f.against[i]&above == 0 {
			allowed.hi = allowed.hi.min(env[other.id].plus(-gap))
		}
		if f.against[i]&below == 0 {
			allowed.lo = allowed.lo.max(env[other.id].plus(gap))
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
func (r *rules) offsets(key subject) interval {
	if r == nil || r.allowed[key] == nil {
		return everything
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
