package inputspec

import (
	"slices"
	"strings"

	"cairn/judge/internal/inputspec/internal/num"
)

// Limits that keep every use of a format cheap.
const (
	maxSource   = 64 << 10
	maxItems    = 256
	maxDepth    = 8
	maxOperands = 64
	maxSums     = 7
)

// Parse reads a format. Any error is an [*Error] located in source.
func Parse(source string) (*Spec, error) {
	p := parse(source)
	if p.err != nil {
		return nil, p.err
	}
	return p.format, nil
}

func parse(source string) *parser {
	p := &parser{scanner: scanner{src: source}, format: &Spec{source: source}}
	if len(source) > maxSource {
		p.fail(0, "the format is too long; keep it under %d KB", maxSource>>10)
	}
	p.block()
	if !p.atEnd() {
		p.fail(p.pos, `this "}" closes nothing; remove it`)
	} else if len(p.format.body) == 0 {
		p.fail(0, `the format is empty; describe each line of the input, as in "n: 1..100"`)
	}
	if p.err == nil {
		markCounts(p.format.items)
	}
	for _, it := range p.format.items {
		if it.isCount && it.isColumn() {
			p.fail(it.offset, "%s is a length, so it cannot be distinct or sorted; leave that out", it.name)
		}
	}
	return p
}

type parser struct {
	scanner
	format   *Spec
	open     *item // the innermost unfinished repeat; nil at the top
	depth    int
	operands int   // in the current expression
	summing  bool  // names inside finished repeats are visible
	finished bool  // a repeat has run to the end of input
	array    *item // whose values are being parsed
	inGrid   bool  // the width or the values of a grid are being parsed

	fields []field // as written, for Narrow
}

// block parses statements up to a closing brace or the end.
func (p *parser) block() {
	for !p.atEnd() && !p.peek("}") {
		if p.accept("\n") || p.accept(";") {
			continue
		}
		at := p.here()
		hasAlternatives := p.atAlternatives()
		if !hasAlternatives && p.statement("sum") {
			p.sum(at)
		} else if p.finished {
			p.fail(at, `nothing can follow "until eof"; move this line above the repeat`)
		} else if hasAlternatives {
			p.alternatives()
		} else if p.statement("repeat") {
			p.repeat(at)
			continue
		} else if p.statement("blank") {
			p.declare(&item{kind: array, offset: at, measure: exactly(num.Zero),
				values: exactly(num.Zero), endsLine: true})
		} else {
			p.line()
		}
		if !p.atLineEnd() {
			p.refuseUnknownWord()
			if p.peek("|") {
				p.fail(p.pos, alternativesHint)
			}
			p.expected(`"," before another value on this line, or a new line or ";" before the next line`)
		}
	}
}

// statement consumes a word that opens a statement, unless it names a field.
// No word is reserved, so that new keywords cannot break stored formats.
func (p *parser) statement(word string) bool {
	return !p.atHead() && p.acceptWord(word)
}

// keyword consumes a word where an expression could start, unless it names a number.
func (p *parser) keyword(word string) bool {
	if p.peekWord() != word {
		return false
	}
	it := p.lookup(word)
	return (it == nil || it.kind != scalar) && p.accept(word)
}

func (p *parser) repeat(at int) {
	it := &item{kind: repeat, offset: at, measure: bounds{constant(num.Zero), constant(num.Huge)}}
	count := p.here()
	it.count = span{count, count}
	until := p.keyword("until")
	if !until {
		if p.peek("{") {
			p.expected(`a count or "until", as in "repeat t {" or "repeat until eof {"`)
		}
		it.measure = p.length()
		it.count = p.spanFrom(count)
		until = p.acceptWord("until")
	}
	if until {
		p.ending(it)
	} else if !it.measure.fixed() {
		p.expected(`how the cases end, as in "until eof" or "until 0"`)
	}
	for p.accept("\n") {
	}
	brace := p.here()
	p.expect("{", `"{" before the lines to repeat`)
	p.enter(it)
	p.block()
	p.leave()
	if !p.accept("}") {
		p.fail(brace, `this "{" is never closed; add "}" after the lines to repeat`)
	} else if len(it.body) == 0 {
		p.fail(brace, "this repeat is empty; describe its lines between the braces")
	} else if it.indexed && !holdsLine(it.body) {
		p.fail(brace, "a repeat that uses i needs a line in every pass; make the inner count at least 1")
	}
	p.finished = it.toEOF
}

// ending parses what follows "until".
func (p *parser) ending(it *item) {
	at := p.here()
	switch {
	case p.acceptWord("eof") || p.acceptWord("EOF"):
		it.toEOF = true
		if p.open != nil {
			p.fail(at, `"until eof" cannot be inside another repeat; give this one a count or a terminator`)
		}
		return
	case p.accept(`"`):
		it.terminator = strings.Fields(p.span(func(c byte) bool { return c != '"' && (c == ' ' || isVisible(c)) }))
		p.expect(`"`, "a closing quote")
	default:
		for p.atDigit() || p.peek("-") {
			word := p.span(func(c byte) bool { return isDigit(c) || c == '-' || c == '.' })
			if _, ok := num.Parse([]byte(word), num.MaxPlaces); !ok {
				p.fail(at, "%s is not a number; put the terminator in quotes", quote(word))
			}
			it.terminator = append(it.terminator, word)
		}
	}
	if len(it.terminator) == 0 {
		p.fail(at, `say what ends the cases: until eof, until 0 0 or until "END"`)
	}
}

// sum parses what follows "sum".
func (p *parser) sum(at int) {
	p.keyword("of")
	p.summing = true
	s := &sum{id: len(p.format.sums), offset: at, term: p.expr(), scope: p.open}
	p.summing = false
	p.expect("<=", `"<=", as in "sum of n <= 2e5"`)
	limitAt, limit := p.here(), p.expr()
	p.refuseComma()
	s.limit, s.written = limit.extent.Lo, p.spanFrom(limitAt)

	var last *item
	for ref := range s.term.refs {
		if last == nil || ref.id > last.id {
			last = ref
		}
	}
	switch {
	case limit.op != opConst || limit.places > 0 || !num.Any64.Contains(s.limit) || s.limit.Negative():
		p.fail(limitAt, "the limit of a sum must be a fixed whole number in 0..2^64-1, such as 2e5")
	case s.term.places > 0:
		p.fail(at, "a sum cannot hold decimals; sum whole numbers")
	case last == nil || repeatAround(last.parent) == nil || !within(last.parent, p.open):
		p.fail(at, "%s does not change from case to case here; sum a value that is read inside a repeat", s.term.text)
	case !s.term.walk(func(ref *item) bool { return within(last.parent, ref.parent) }):
		p.fail(at, "%s mixes values of separate repeats; write a sum for each", s.term.text)
	case !s.term.walk(func(ref *item) bool { return !p.inSeveralAlternatives(ref) }):
		p.fail(at, "%s is read in several alternatives; give the one to sum a name of its own", s.term.text)
	case s.id == maxSums:
		p.fail(at, "there are too many sums; use at most %d", maxSums)
	default:
		if repeatAround(last.parent) == p.open {
			s.scope = p.open.parent
		}
		last.sums = append(last.sums, s)
		p.format.sums = append(p.format.sums, s)
	}
}

func (p *parser) inSeveralAlternatives(it *item) bool {
	return it.parent != nil && it.parent.tag != nil && slices.ContainsFunc(p.format.items, func(other *item) bool {
		return other != it && other.name == it.name && other.parent != nil && other.parent.tag == it.parent.tag
	})
}

// within reports whether inner is the repeat outer or lies inside it. A nil
// repeat stands for the whole format.
func within(inner, outer *item) bool {
	for inner != outer && inner != nil {
		inner = inner.parent
	}
	return inner == outer
}

// lookup finds the latest visible item with a name.
func (p *parser) lookup(name string) *item {
	for _, it := range slices.Backward(p.format.items) {
		visible := within(p.open, it.parent) || p.summing && within(it.parent, p.open)
		// A grid's rows and a graph's ends share its name only for messages.
		if visible && name != "" && it.name == name && (it.parent == nil || it.parent.name != name) {
			return it
		}
	}
	return nil
}

// declare appends an item to the open block.
func (p *parser) declare(it *item) {
	if len(p.format.items) == maxItems {
		p.fail(it.offset,
			"the format has too many parts; use at most %d, with arrays or repeats for the rest", maxItems)
	}
	it.id, it.parent = len(p.format.items), p.open
	it.width = widthOf(it)
	it.extent = num.Between(it.measure.lo.extent.Lo, it.measure.hi.extent.Hi)
	if it.kind != scalar {
		it.extent = num.Between(it.extent.Lo.Max(num.Zero), it.extent.Hi.Max(num.Zero))
	}
	p.format.items = append(p.format.items, it)
	if p.open == nil {
		p.format.body = append(p.format.body, it)
	} else {
		p.open.body = append(p.open.body, it)
	}
}

// enter declares a repeat and opens its block.
func (p *parser) enter(it *item) {
	p.declare(it)
	p.open = it
	if p.depth++; p.depth > maxDepth {
		p.fail(it.offset, "repeats are nested too deeply; use at most %d levels", maxDepth)
	}
}

func (p *parser) leave() {
	p.open = p.open.parent
	p.depth--
}

// markCounts finds the numbers that decide how long an input is.
func markCounts(items []*item) {
	mark := func(e *expr) {
		for ref := range e.refs {
			ref.isCount = true
		}
	}
	for _, it := range slices.Backward(items) {
		if it.kind != scalar && it.tag == nil || it.isCount {
			mark(it.measure.lo)
		}
		if it.graph != nil {
			mark(it.graph.vertices.hi)
		}
	}
}
