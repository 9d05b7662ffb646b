package inputspec

import (
	"iter"
	"slices"

	"cairn/judge/internal/inputspec/internal/num"
)

// A subject is what facts are gathered about: one part of an item, on lines of one kind.
type subject struct {
	id     int
	part   int // one of the constants below, or a position in a short list
	tagged bool
	tag    num.Int // the first word of the line, if tagged
}

const (
	measurePart  = -1 - iota // a scalar's value, or the length of a list
	elementsPart             // all the elements of a list
	columnPart               // a field down the passes of its repeat; for a repeat, the pairs that start its lines
)

// An ordering is a set of the outcomes of a comparison.
type ordering uint8

const (
	below ordering = 1 << iota
	level
	above
	anyOrder = below | level | above
)

func orderOf(a, b num.Int) ordering { return 1 << (a.Compare(b) + 1) }

// maxWords is how many different values still make a choice rather than a range.
const maxWords = 6

// The facts of a subject are what its occurrences had in common.
type facts struct {
	seen     int
	values   num.Range
	words    []num.Int // the different values or strings, up to one more than maxWords
	parities uint8     // bit 0 for even, bit 1 for odd

	against   []ordering // with each of the item's earlier measures
	neighbour ordering   // with the element before it in a short list, or beside it in the array before

	offsets       num.Range // the value minus its position from 0
	lowAt, highAt int       // the last positions at which the offset was least and greatest

	list listFacts
}

func (f *facts) value(v num.Int) {
	f.seen++
	f.values = f.values.Include(v)
	f.parities |= 1 << (v.Low & 1)
}

func (f *facts) word(w num.Int) {
	if len(f.words) <= maxWords && !slices.Contains(f.words, w) {
		f.words = append(f.words, w)
	}
}

func (f *facts) position(v num.Int, i int) {
	offset := v.Plus(-i)
	if offset.Less(f.offsets.Lo) || offset == f.offsets.Lo && i > f.lowAt {
		f.offsets.Lo, f.lowAt = offset, i
	}
	if f.offsets.Hi.Less(offset) || offset == f.offsets.Hi && i > f.highAt {
		f.offsets.Hi, f.highAt = offset, i
	}
}

// isChoice reports whether a few words came up so often that there are likely no others.
func (f *facts) isChoice() bool {
	return len(f.words) <= maxWords && f.seen >= max(enoughEvidence, 4*len(f.words))
}

// wordOf gives each short string its own number. Long ones all get huge.
func wordOf(chars []num.Int) num.Int {
	word := num.Zero
	for _, c := range chars[:min(len(chars), 20)] {
		word = word.Mul(num.Of(128)).Add(c).Plus(1)
	}
	return word
}

// isShortList reports whether an array is more likely the arguments of a command, each with its own meaning.
func (it *item) isShortList() bool {
	if it.kind != array || it.parent == nil {
		return false
	}
	if !it.measure.fixed() {
		return it.extent.Hi.Int() <= mostArguments
	}
	i := slices.Index(it.parent.body, it)
	return it.extent.Hi.Int() <= 4 && i > 0 && it.parent.body[i-1].kind == scalar && !it.parent.body[i-1].endsLine
}

// A survey gathers facts from documents.
type survey struct {
	*rules
	facts map[subject]*facts
	doc   *document
	env   []num.Int
	line  subject // holds the tag of the current line
}

func (r *rules) survey(docs iter.Seq[*document]) map[subject]*facts {
	s := &survey{rules: r, facts: map[subject]*facts{}, env: make([]num.Int, len(r.earlier))}
	for s.doc = range docs {
		s.block(0, len(s.doc.nodes), nil)
	}
	return s.facts
}

func (s *survey) of(key subject) *facts {
	f := s.facts[key]
	if f == nil {
		f = &facts{values: num.None, offsets: num.None, against: make([]ordering, len(s.earlier[key.id]))}
		f.list.first, f.list.rest = num.None, num.None
		s.facts[key] = f
	}
	return f
}

// block surveys the nodes from one index to another, which are the passes of parent if that is set.
func (s *survey) block(from, to int, parent *item) {
	var previous []num.Int // the latest array
	for i, k := from, 0; i < to; i, k = s.doc.nodes[i].next, k+1 {
		nd, pass := &s.doc.nodes[i], -1
		if parent != nil {
			pass = k / len(parent.body)
			if nd.item == parent.body[0] {
				previous = nil
			}
		}
		if nd.item.kind == repeat {
			s.block(i+1, nd.next, nd.item)
			s.columns(i)
			continue
		}
		values := s.doc.valuesOf(nd)
		if s.field(nd.item, values, previous, pass); nd.item.kind == array {
			previous = values
		}
		if nd.item.endsLine {
			s.line = subject{}
		}
	}
}

func (d *document) valuesOf(nd *node) []num.Int { return d.values[nd.first : nd.first+nd.length] }

func (s *survey) field(it *item, values, previous []num.Int, pass int) {
	if it.kind == scalar {
		s.env[it.id] = values[0]
		f := s.single(it, measurePart, values[0])
		if pass >= 0 {
			f.position(values[0], pass)
		}
		s.line = s.lineAfter(s.line, it, values)
		return
	}
	s.env[it.id] = num.Of(len(values))
	if s.short[it.id] {
		for i, v := range values {
			if f := s.single(it, i, v); i > 0 {
				f.neighbour |= orderOf(v, values[i-1])
			} else {
				s.line = s.lineAfter(s.line, it, values)
			}
		}
	} else {
		s.elements(it, values, previous)
		s.line = s.lineAfter(s.line, it, values)
	}
	if !it.measure.fixed() {
		s.single(it, measurePart, s.env[it.id])
	}
}

func (s *survey) single(it *item, part int, v num.Int) *facts {
	f := s.of(s.line.about(it, part))
	f.value(v)
	f.word(v)
	for i, other := range s.earlier[it.id] {
		f.against[i] |= orderOf(v, s.env[other.id])
	}
	return f
}

func (line subject) about(it *item, part int) subject {
	line.id, line.part = it.id, part
	return line
}

func (s *survey) elements(it *item, values, previous []num.Int) {
	f := s.of(s.line.about(it, elementsPart))
	if f.list.observe(it, values); it.kind == text {
		f.seen++
		f.word(wordOf(values))
		return
	}
	reach := num.None
	for i, v := range values {
		f.value(v)
		f.word(v)
		f.position(v, i)
		reach = reach.Include(v)
		if len(previous) == len(values) {
			f.neighbour |= orderOf(v, previous[i])
		} else {
			f.neighbour = anyOrder
		}
	}
	for i, other := range s.earlier[it.id] {
		if len(values) > 0 {
			f.against[i] |= orderOf(reach.Lo, s.env[other.id]) | orderOf(reach.Hi, s.env[other.id])
		}
	}
}

// columns surveys each number and string of a repeat as a list down its passes.
func (s *survey) columns(index int) {
	nd := &s.doc.nodes[index]
	body := nd.item.body
	columns := make([][]num.Int, len(body))
	for i, k := index+1, 0; i < nd.next; i, k = s.doc.nodes[i].next, (k+1)%len(body) {
		if it := body[k]; it.kind == text || it.kind == scalar && !it.isCount {
			columns[k] = append(columns[k], s.doc.valuesOf(&s.doc.nodes[i])...)
		}
	}
	for k, column := range columns {
		if len(column) > 0 {
			s.of(subject{id: body[k].id, part: columnPart}).list.observe(body[k], column)
		}
	}
	if len(body) < 2 || body[0].kind != scalar || body[1].kind != scalar ||
		body[0].endsLine || len(columns[0]) != len(columns[1]) {
		return
	}
	pairs := columns[0]
	for i, v := range columns[1] {
		pairs[i] = pairs[i].Min(v).Mul(num.Pow2(60)).Add(pairs[i].Max(v))
	}
	s.of(subject{id: nd.item.id, part: columnPart}).list.observe(nd.item, pairs)
}
