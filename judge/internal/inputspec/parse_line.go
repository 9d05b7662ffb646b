package inputspec

import "cairn/judge/internal/inputspec/internal/num"

// A head is the part of a field before its colon: a name and its lengths.
type head struct {
	name    string
	offset  int
	lengths []bounds
}

// A field is a name with its values. Those of "a, b: 1..9" share their place.
type field struct {
	head
	item  *item // for a graph, the repeat
	place span
}

// line parses the fields of one line, or a grid or graph, which stand for many.
func (p *parser) line() {
	outer := p.open
	if last := p.fieldsAfter(nil); last != nil {
		last.endsLine = true
	}
	for p.open != outer {
		p.leave()
	}
}

// fieldsAfter parses the fields that follow last, if that is set, and returns the last of the line.
func (p *parser) fieldsAfter(last *item) *item {
	for more := true; more && p.err == nil; more = p.accept(",") {
		heads := p.heads()
		// In "a, b: 1..9" each name reads the text after the colon anew.
		afterColon := p.pos
		for _, h := range heads {
			if p.err != nil {
				break
			}
			p.pos = afterColon
			p.checkPlace(h, last)
			f := field{head: h}
			if g := p.graph(); g != nil {
				last = p.edges(h, g, last)
				f.item = last.parent
			} else {
				last = p.field(h, last)
				f.item = last
			}
			f.place = p.spanFrom(heads[0].offset)
			p.fields = append(p.fields, f)
		}
	}
	return last
}

func (p *parser) heads() []head {
	var heads []head
	for more := true; more; more = p.accept(",") {
		h := head{offset: p.here(), name: p.word()}
		if p.refuseLoneAlternative(h); h.name == "" {
			p.expected(`a name, as in "n: 1..100"`)
		}
		for p.accept("[") {
			p.inGrid = len(h.lengths) > 0
			h.lengths = append(h.lengths, p.listLength(h.name))
			p.inGrid = false
			p.expect("]", `"]"`)
		}
		p.refuseNamelessGraph(h)
		if (h.name == "distinct" || h.name == "sorted") && p.atLineEnd() {
			p.fail(h.offset, `write %s before the range, as in "a[n]: %[1]s 1..100"`, h.name)
		}
		heads = append(heads, h)
	}
	p.expect(":", `":" and the values allowed, as in "n: 1..100" or "a, b: 0..9"`)
	return heads
}

// listLength parses what stands in the brackets after a name.
func (p *parser) listLength(name string) bounds {
	// The word is a name if an operator or the bracket follows it.
	ahead := p.scanner
	if ahead.acceptWord("length") && (ahead.atDigit() || ahead.peekWord() != "" || ahead.peek("(")) {
		p.accept("length")
		return p.length()
	}
	at := p.here()
	b := p.length()
	p.refuseIndexRange(at, name, b)
	return b
}

// checkPlace makes sure that a field may follow last on its line.
func (p *parser) checkPlace(h head, last *item) {
	switch {
	case p.lookup(h.name) != nil:
		p.fail(h.offset, "the name %s is already in use; choose another", h.name)
	case len(h.lengths) > 2:
		p.fail(h.offset, "%s has more than two lengths; put a grid inside a repeat", h.name)
	case last == nil:
	case len(h.lengths) == 2 || p.open != nil && p.open.name != "" && p.open.graph == nil:
		p.fail(h.offset, "a grid takes whole lines; move %s to a new line", h.name)
	case !last.measure.fixed() && (last.kind == array || last.kind == text && last.extent.Lo == num.Zero):
		p.fail(h.offset,
			"%s runs to the end of its line; move %s to a new line, or give %[1]s a fixed length", last.name, h.name)
	}
}

// field parses the values of a number, array, string or grid and declares it.
func (p *parser) field(h head, last *item) *item {
	it := &item{kind: scalar, name: h.name, offset: h.offset, measure: exactly(num.One)}
	if n := len(h.lengths); n > 0 {
		it.kind, it.measure = array, h.lengths[n-1]
		p.array, p.inGrid = it, n > 1
	}
	at := p.here()
	p.order(it)
	p.refuseUnknownWord()
	p.refuseBareAlphabet()
	switch {
	case p.peek("["):
		it.kind, it.alphabet = text, p.alphabet()
		p.once(it)
		it.values = bounds{constant(num.Zero), constant(num.Of(len(it.alphabet) - 1))}
	case p.atChoice():
		p.choice(it)
	case p.keyword("permutation"):
		if it.kind == scalar && p.open != nil || !it.measure.fixed() {
			p.fail(at, `a permutation needs a fixed length, as in "p[n]: permutation"`)
		}
		it.distinct, it.values = true, bounds{constant(num.One), it.measure.hi}
	default:
		start, values := p.here(), p.bounds()
		if p.peekWord() != "with" {
			p.refuseWholeDecimals(start, values)
		}
		it.places = p.places()
		it.values = p.scale(start, values, it.places)
		p.checkFirstPosition(start, it.values)
	}
	p.array, p.inGrid = nil, false
	p.order(it)
	p.checkRules(at, h, it)
	if it.kind == scalar {
		it.measure = it.values
	}
	if len(h.lengths) == 2 && last == nil {
		p.enter(p.rows(h, h.lengths[0]))
	}
	p.declare(it)
	return it
}

// checkRules makes sure that a field's order and parity go with the rest of it.
func (p *parser) checkRules(at int, h head, it *item) {
	isOuter := func(ref *item) bool { return ref.parent != p.open }
	switch {
	case it.parity != "" && (it.kind != scalar || it.places > 0 || it.words != nil || it.isColumn()):
		p.fail(at, `%s is for a single integer with no other rule, as in "n: %[1]s 1..100"`, it.parity)
	case !it.distinct && !it.sorted:
	case len(h.lengths) != 1 && (it.kind != scalar || p.open == nil || p.inAlternative()):
		p.fail(at, "distinct, sorted and permutation need one length, as in %s[n], or a number on every pass "+
			"of a repeat", h.name)
	case it.words != nil || it.once != "" || it.indexed:
		p.fail(at, `distinct and sorted cannot go with a choice, "with one" or i; leave them out`)
	case it.kind == scalar && (it.values.usesIndex() || !it.values.lo.walk(isOuter) || !it.values.hi.walk(isOuter)):
		p.fail(at, "the range of %s must be the same on every pass if it is distinct or sorted", h.name)
	case it.distinct && it.limits().Size().Less(it.measure.lo.extent.Lo):
		p.fail(at, "%s has more elements than there are distinct values; widen the range", h.name)
	}
}

// rows makes the repeat behind a grid or a graph.
func (p *parser) rows(h head, count bounds) *item {
	if !count.fixed() {
		p.fail(h.offset, "%s needs a fixed number of lines; read the number first, as in %[1]s[n]", h.name)
	}
	return &item{kind: repeat, name: h.name, offset: h.offset, measure: count}
}

// order parses the words that may stand on either side of a range.
func (p *parser) order(it *item) {
	for {
		switch {
		case p.keyword("distinct"):
			it.distinct = true
		case p.keyword("sorted"):
			it.sorted = true
		case p.keyword("descending"):
			it.sorted, it.descending = true, true
		case it.parity != "odd" && p.keyword("even"):
			it.parity = "even"
		case it.parity != "even" && p.keyword("odd"):
			it.parity = "odd"
		default:
			return
		}
	}
}

// places parses an optional "with 3 decimals".
func (p *parser) places() int {
	if !p.acceptWord("with") {
		return 0
	}
	at := p.here()
	n, _ := num.Parse([]byte(p.span(isDigit)), 0)
	if n.Int() < 1 || n.Int() > num.MaxPlaces {
		p.fail(at, `give 1 to %d places, as in "with 3 decimals"`, num.MaxPlaces)
		return 0
	}
	if !p.acceptWord("decimals") && !p.acceptWord("decimal") {
		p.expected(`"decimals"`)
	}
	return n.Int()
}

// graph parses "tree on 1..n" or "simple connected graph on 1..n", if one is next.
func (p *parser) graph() *graph {
	g := new(graph)
	for start := p.here(); ; {
		switch {
		case p.keyword("simple"):
			g.simple = true
		case p.keyword("connected"):
			g.connected = true
		case p.keyword("directed"):
			g.directed = true
		case p.keyword("acyclic"):
			g.acyclic = true
		case p.here() == start && p.keyword("tree"):
			g.connected, g.acyclic = true, true
			return p.vertices(g)
		case p.keyword("graph"):
			return p.vertices(g)
		default:
			if p.here() != start {
				p.refuseUnknownWord()
				p.expected(`simple, connected, directed, acyclic or "graph"`)
			}
			return nil
		}
	}
}

func (p *parser) vertices(g *graph) *graph {
	const want = `the vertices, as in "on 1..n"`
	if !p.acceptWord("on") {
		p.expected(want)
	}
	at := p.here()
	g.vertices = p.scale(at, p.bounds(), 0)
	if g.vertices.fixed() || g.vertices.lo.op != opConst {
		p.fail(at, "give %s, starting at a fixed number", want)
	}
	return g
}

// edges opens the repeat behind a graph and declares the two ends of an edge.
// Fields that follow on the line belong to each edge.
func (p *parser) edges(h head, g *graph, last *item) *item {
	count := exactly(num.Zero)
	switch {
	case last != nil:
		p.fail(h.offset, "edges take whole lines; move %s to a new line", h.name)
	case len(h.lengths) == 1:
		count = h.lengths[0]
	case len(h.lengths) == 0 && g.isTree():
		e := combine(opSub, g.vertices.hi, g.vertices.lo, 0)
		count = bounds{e, e}
	default:
		p.fail(h.offset, "say how many edges there are, as in %s[m]", h.name)
	}
	edges := p.rows(h, count)
	edges.graph = g
	p.enter(edges)
	for range 2 {
		last = &item{kind: scalar, name: h.name, offset: h.offset, measure: g.vertices, values: g.vertices}
		p.declare(last)
	}
	return last
}
