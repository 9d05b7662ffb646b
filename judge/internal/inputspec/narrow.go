package inputspec

import (
	"cmp"
	"slices"
	"strings"

	"cairn/judge/internal/inputspec/internal/num"
	usertext "cairn/judge/internal/text"
)

// Narrow returns the format with further bounds, such as "n: 1..100; a: 0..1".
// Both the old bounds and the new ones hold, so f accepts whatever the result
// accepts. The result's source is that of f, with every part on the same line.
//
// Any error is an [*Error] located in bounds.
func (f *Spec) Narrow(bounds string) (*Spec, error) {
	n := &narrower{parser: parser{scanner: scanner{src: bounds}}, original: f, draft: parse(f.source)}
	if len(bounds) > maxSource {
		n.fail(0, "the bounds are too long; keep them under %d KB", maxSource>>10)
	}
	for !n.atEnd() {
		if n.accept("\n") || n.accept(";") {
			continue
		}
		switch at := n.here(); {
		case n.statement("sum"):
			n.narrowSum(at)
		case n.statement("repeat"):
			n.narrowRepeat(at)
		case n.statement("only"):
			n.narrowAlternatives()
		default:
			n.narrowFields()
		}
		if !n.accept(",") && (!n.atLineEnd() || n.peek("}")) {
			n.refuseUnknownWord()
			n.expected(`";" or a new line before the next bound`)
		}
	}
	if n.dropAlternatives(); n.err != nil {
		return nil, n.err
	}
	return Parse(n.draft.src)
}

// A narrower parses bounds. It writes each into the source of a private draft
// and parses that again, so the result keeps every rule of the language.
type narrower struct {
	parser
	original *Spec // has the same items as the draft, by id
	draft    *parser
	rewrites int

	dropped []int // the ids of alternatives that go once the other bounds are in
	onlyAt  int   // the offset of the last bound that dropped some
}

// stand makes the names that are known just before it visible; if it is nil, those at the end.
func (n *narrower) stand(it *item) {
	n.format, n.open, n.array, n.inGrid = &Spec{items: n.draft.format.items}, nil, nil, false
	if it != nil {
		n.format.items, n.open = n.format.items[:it.id], it.parent
	}
}

// rewrite replaces part of the draft, for the bound at an offset.
func (n *narrower) rewrite(at int, place span, written string) {
	if n.rewrites++; n.rewrites > 2*maxItems {
		n.fail(at, "there are too many bounds; give each name once")
	}
	if n.err != nil {
		return
	}
	if draft := parse(n.draft.src[:place.from] + written + n.draft.src[place.to:]); draft.err != nil {
		n.fail(at, "with this bound, line %d of the format fails: %s", draft.err.Line, draft.err.Message)
	} else {
		n.draft = draft
	}
}

// narrowFields parses "a, b: 0..1" or "s[1..9]: [ab]", for every field with such a name.
func (n *narrower) narrowFields() {
	var starts []int
	for more := true; more; more = n.accept(",") {
		starts = append(starts, n.here())
		n.skipHead()
	}
	hasValues := n.accept(":")
	values, end := n.pos, n.pos
	for _, at := range starts {
		for i := range n.draft.fields {
			if n.err != nil {
				return
			}
			n.pos = at
			f := &n.draft.fields[i]
			if n.word() != f.name {
				continue
			}
			n.stand(f.item)
			if n.peek("[") {
				n.narrowLengths(f)
			} else if !hasValues {
				n.expected(`":" and the values allowed, as in "` + f.name + `: 1..100"`)
			}
			if n.err == nil {
				n.pos = values
			}
			if hasValues {
				n.narrowValues(f.item)
			}
			n.rewrite(at, f.place, n.draft.sourceAt(f.place))
			end = n.pos
		}
	}
	n.pos = end
}

// skipHead passes a name and its lengths, and checks that the format has the name.
func (n *narrower) skipHead() {
	at, name := n.here(), n.word()
	var names []string
	for _, f := range n.draft.fields {
		if !slices.Contains(names, f.name) {
			names = append(names, f.name)
		}
	}
	switch closest := usertext.Closest(name, names); {
	case name == "":
		n.expected(`a name of the format, as in "n: 1..100"`)
	case slices.Contains(names, name):
	case name == "len" && n.peek("("):
		n.fail(at, `a length goes in brackets, as in "s[1..100]"`)
	case closest != "":
		n.fail(at, "the format has no %s; did you mean %s?", quote(name), closest)
	default:
		n.fail(at, "the format has no %s; it has %s", quote(name), cmp.Or(strings.Join(names, ", "), "no names"))
	}
	for n.accept("[") {
		n.span(func(c byte) bool { return c != ']' && c != '\n' })
		n.expect("]", `"]"`)
	}
}

func (n *narrower) narrowLengths(f *field) {
	start, given := n.here(), 0
	for ; n.accept("["); given++ {
		at, b := n.here(), n.listLength(f.name)
		if n.expect("]", `"]"`); given >= len(f.lengths) {
			continue
		}
		switch old := f.lengths[given]; {
		case !old.fixed():
			f.lengths[given] = n.intersect(at, "the length of "+f.name, n.original.items[f.item.id].measure, old, b)
		case !old.lo.same(b.lo) || !old.hi.same(b.hi):
			n.fail(at, "the format sets this length to %s; leave it as it is, and bound the values that it depends on",
				old.lo.text)
		}
	}
	if given != len(f.lengths) {
		n.fail(start, "the format has %s; give the same number of lengths, or none", f.head.source())
	}
}

func (n *narrower) narrowValues(it *item) {
	if it.graph != nil {
		n.narrowGraph(it)
		return
	}
	at, original := n.here(), n.original.items[it.id]
	if it.words != nil {
		n.narrowChoice(it)
		return
	}
	if it.kind == array {
		n.array, n.inGrid = it, it.isRow()
	}
	before := *it
	it.sorted, it.descending = false, false
	defer func() {
		if !it.sorted {
			it.sorted, it.descending = before.sorted, before.descending
		} else if before.sorted && before.descending != it.descending {
			n.fail(at, "%s is already sorted the other way; leave its order as it is", it.name)
		}
	}()
	n.order(it)
	n.refuseUnknownWord()
	n.refuseBareAlphabet()
	switch start := n.here(); {
	case start > at && (n.atLineEnd() || n.peek(",")):
	case it.kind == text:
		if !n.peek("[") {
			n.expected("the characters of " + it.name + ", as in [ab]")
			return
		}
		listed := n.alphabet()
		if i := strings.IndexFunc(listed,
			func(c rune) bool { return !strings.ContainsRune(original.alphabet, c) }); i >= 0 {
			n.fail(start, "this is wider than the format, where %s holds only %s; leave out %s",
				it.name, Alphabet(original.alphabet), quote(listed[i:i+1]))
		}
		it.alphabet = string(slices.DeleteFunc([]byte(listed), func(c byte) bool {
			return strings.IndexByte(it.filler(), c) < 0
		})) + it.once
		if it.filler() == "" {
			n.fail(start, "an earlier bound leaves %s none of these characters; give each name once", it.name)
		} else if n.peekWord() == "with" {
			n.fail(n.here(), `bounds cannot hold "with one"; give only the other characters`)
		}
	case n.peek("["):
		n.fail(start, "%s holds numbers; give a range without brackets, as in 0..1", it.name)
	case n.keyword("permutation"):
		if it.kind != array || !it.measure.fixed() {
			n.fail(start, "%s cannot be a permutation, which is an array of a fixed length", it.name)
		}
		it.distinct, it.values = true, n.intersect(start, it.name, original.values,
			it.values, bounds{constant(num.One), it.measure.hi})
	default:
		b := n.bounds()
		if places := n.places(); places > original.places {
			n.fail(start,
				"this is wider than the format, where %s has %d decimals; use no more", it.name, original.places)
		} else if places > 0 {
			it.places = min(it.places, places)
		}
		if it.places == 0 && max(b.lo.places, b.hi.places) > 0 {
			n.fail(start, "%s is an integer; use whole numbers", it.name)
		}
		it.values = n.intersect(start, it.name, original.values, it.values, n.scale(start, b, it.places))
	}
	n.order(it)
}

// narrowGraph parses rules such as "simple connected" or "tree".
func (n *narrower) narrowGraph(it *item) {
	g, start := it.graph, n.here()
	for {
		switch at := n.here(); {
		case n.acceptWord("simple"):
			g.simple = true
		case n.acceptWord("connected"):
			g.connected = true
		case n.acceptWord("acyclic"):
			g.acyclic = true
		case !g.directed && n.acceptWord("tree"):
			g.connected, g.acyclic = true, true
		case g.directed && n.acceptWord("directed"), n.acceptWord("graph"):
		case n.peekWord() == "directed" || n.peekWord() == "tree":
			n.fail(at, "bounds cannot change whether %s is directed; use simple, connected or acyclic", it.name)
		case at == start:
			n.refuseUnknownWord()
			n.expected("rules for the graph " + it.name + ": simple, connected, acyclic or tree")
			return
		case n.acceptWord("on"):
			if b := n.bounds(); !b.lo.same(g.vertices.lo) || !b.hi.same(g.vertices.hi) {
				n.fail(at, "the format sets the vertices to %s; leave them out, "+
					"and bound the values that they depend on", g.vertices.source())
			}
			return
		default:
			return
		}
	}
}

// narrowRepeat parses "repeat 1..10", which bounds the cases that no name counts.
func (n *narrower) narrowRepeat(at int) {
	found := slices.DeleteFunc(slices.Clone(n.draft.format.items), func(it *item) bool { return !it.delimited() })
	if len(found) != 1 {
		n.fail(at, `this needs a format with exactly one "until"; bound the count by its name, as in "t: 1..10"`)
		return
	}
	it := found[0]
	n.stand(it)
	start := n.here()
	written := n.intersect(start,
		"the number of cases", n.original.items[it.id].measure, it.measure, n.length()).source()
	if it.count.from == it.count.to {
		written += " "
	}
	n.rewrite(at, it.count, written)
}

// narrowSum lowers the limit of the outermost sum of the same term, or adds a sum over the whole input.
func (n *narrower) narrowSum(at int) {
	n.stand(nil)
	if n.sum(at); n.err != nil {
		return
	}
	added := n.format.sums[0]
	var old *sum
	for _, s := range n.draft.format.sums {
		if s.term.same(added.term) && (old == nil || within(old.scope, s.scope)) {
			old = s
		}
	}
	switch end := len(n.draft.src); {
	case old == nil:
		n.rewrite(at, span{end, end}, "\nsum of "+added.term.text+" <= "+added.limit.String())
	case old.id < len(n.original.sums) && n.original.sums[old.id].limit.Less(added.limit):
		n.fail(added.written.from, "this is wider than the format, where the sum of %s is at most %v; use no more",
			old.term.text, n.original.sums[old.id].limit)
	case added.limit.Less(old.limit):
		n.rewrite(at, old.written, added.limit.String())
	}
}

// intersect returns the range in which both current and added hold. It fails
// if an end of added is always outside the original range.
func (n *narrower) intersect(at int, what string, original, current, added bounds) bounds {
	reach := func(e *expr) num.Range { return e.withPlaces(num.MaxPlaces).extent }
	low, high := reach(original.lo).Lo, reach(original.hi).Hi
	if reach(added.lo).Hi.Less(low) || high.Less(reach(added.hi).Lo) {
		allowed := original.source()
		if original.hi.extent.Hi == num.Huge {
			allowed = "0 or more"
		}
		n.fail(at, "this is wider than the format, where %s is %s; keep within that", what, allowed)
	}
	tighter := func(function string, a, b *expr, aWins, bWins bool) *expr {
		switch {
		case bWins || a.same(b):
			return b
		case aWins:
			return a
		}
		// Only its text is used before the draft is parsed again.
		return &expr{op: opMin, text: function + "(" + a.source() + ", " + b.source() + ")"}
	}
	oldLo, oldHi, lo, hi := reach(current.lo), reach(current.hi), reach(added.lo), reach(added.hi)
	return bounds{
		tighter("max", current.lo, added.lo, !oldLo.Lo.Less(lo.Hi), !lo.Lo.Less(oldLo.Hi)),
		tighter("min", current.hi, added.hi, !hi.Lo.Less(oldHi.Hi), !oldHi.Lo.Less(hi.Hi)),
	}
}
