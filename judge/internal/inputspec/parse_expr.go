package inputspec

import (
	"cmp"
	"strconv"
	"strings"

	"cairn/judge/internal/inputspec/internal/num"
	usertext "cairn/judge/internal/text"
)

// bounds parses "lo..hi", or one expression that stands for both ends.
func (p *parser) bounds() bounds {
	start := p.here()
	lo := p.expr()
	if p.refuseComma(); !p.accept("..") {
		p.refuseDashRange(start, lo)
		return bounds{lo, lo}
	}
	hi := p.expr()
	p.refuseComma()
	return bounds{lo, hi}
}

// scale checks a range that began at offset at, and gives it decimal places.
func (p *parser) scale(at int, b bounds, places int) bounds {
	for _, e := range []*expr{b.lo, b.hi} {
		unit := num.Pow10(e.places)
		switch {
		case e.places > places:
			p.fail(at, "%s has a fraction; use whole numbers, or follow a range of values with \"with %d decimals\"",
				e.text, e.places)
		case e.extent.Lo.Less(num.Any64.Lo.Mul(unit)) || num.Any64.Hi.Mul(unit).Less(e.extent.Hi):
			p.fail(at, "%s can go beyond 64 bits; keep it within -2^63..2^64-1, with min or max if need be", e.text)
		}
	}
	if p.err != nil {
		return exactly(num.Zero)
	}
	scaled := bounds{b.lo.withPlaces(places), b.hi.withPlaces(places)}
	if b.fixed() {
		scaled.hi = scaled.lo
	}
	if scaled.hi.extent.Hi.Less(scaled.lo.extent.Lo) {
		var reasons []string
		if b.lo.op != opConst {
			reasons = append(reasons, b.lo.text+" is at least "+b.lo.extent.Lo.Text(b.lo.places))
		}
		if b.hi.op != opConst {
			reasons = append(reasons, b.hi.text+" is at most "+b.hi.extent.Hi.Text(b.hi.places))
		}
		if reasons == nil {
			p.fail(at, "the range %s..%s is empty; put the lower bound first", b.lo.text, b.hi.text)
		} else {
			p.fail(at, "the range %s..%s is always empty, as %s; change one of the ranges",
				b.lo.text, b.hi.text, strings.Join(reasons, " and "))
		}
		return exactly(num.Zero)
	}
	return scaled
}

// length parses how many elements a list has.
func (p *parser) length() bounds {
	at := p.here()
	b := p.scale(at, p.bounds(), 0)
	if b.hi.extent.Hi.Negative() {
		p.fail(at, "%s is always negative; a length or count must be 0 or more", b.hi.text)
	}
	return b
}

func exactly(n num.Int) bounds {
	e := constant(n)
	return bounds{e, e}
}

// expr parses an outermost expression.
func (p *parser) expr() *expr {
	p.operands = 0
	return p.written()
}

// written parses an expression and keeps its text.
func (p *parser) written() *expr {
	start := p.here()
	e := p.terms()
	e.text = p.since(start)
	return e
}

func (p *parser) terms() *expr {
	e := p.factors()
	for {
		switch at := p.here(); {
		case p.accept("+"):
			e = p.binary(at, opAdd, e, p.factors())
		case p.accept("-"):
			e = p.binary(at, opSub, e, p.factors())
		default:
			return e
		}
	}
}

func (p *parser) factors() *expr {
	e := p.signed()
	for {
		switch at := p.here(); {
		case p.peek("**"):
			p.fail(at, "write a power with ^, as in 10^9")
		case p.accept("*"):
			e = p.binary(at, opMul, e, p.signed())
		case p.accept("/"):
			e = p.binary(at, opDiv, e, p.signed())
		default:
			return e
		}
	}
}

func (p *parser) signed() *expr {
	at := p.here()
	if p.operands++; p.operands > maxOperands {
		p.fail(at, "this expression is too long; use at most %d numbers, names and brackets", maxOperands)
	}
	if p.accept("-") {
		return p.binary(at, opSub, constant(num.Zero), p.signed())
	}
	e := p.operand()
	if at := p.here(); p.accept("^") {
		return p.binary(at, opPow, e, p.signed())
	}
	return e
}

func (p *parser) binary(at int, op operator, left, right *expr) *expr {
	places := max(left.places, right.places)
	switch {
	case op == opMul:
		places = left.places + right.places
	case op != opDiv && op != opPow:
		left, right = left.withPlaces(places), right.withPlaces(places)
	case places > 0:
		p.fail(at, "/ and ^ take whole numbers; write the result as a decimal instead")
	case op == opDiv && right.extent.Lo.Less(num.One):
		p.fail(at, "this divisor can be 0 or less; write max(1, ...) around it")
	case op == opPow && (left.extent.Lo.Negative() || right.extent.Lo.Negative()):
		p.fail(at, "neither side of ^ may be negative; write a fraction as 1e-6")
	}
	if p.err != nil {
		return constant(num.Zero)
	}
	return p.inReach(at, combine(op, left, right, places))
}

func (p *parser) inReach(at int, e *expr) *expr {
	if e.places > num.MaxPlaces {
		p.fail(at, "this has too many decimal places; use at most %d", num.MaxPlaces)
	} else if e.extent.Lo.Abs() == num.Huge || e.extent.Hi.Abs() == num.Huge {
		p.fail(at, "this can be too large to compute; keep it below 2^125")
	}
	if p.err != nil {
		return constant(num.Zero)
	}
	return e
}

func (p *parser) operand() *expr {
	at := p.here()
	if p.atDigit() {
		return p.inReach(at, p.number())
	}
	if p.accept("(") {
		e := p.terms()
		p.expect(")", `")"`)
		return e
	}
	name := p.word()
	switch {
	case name == "":
		p.expected("a number or the name of an earlier value")
	case !p.accept("("):
		return p.reference(at, name, false)
	case name == "len":
		e := p.reference(p.here(), p.word(), true)
		p.expect(")", `")"`)
		return e
	case name == "min" || name == "max":
		op, e := opMin, p.written()
		if name == "max" {
			op = opMax
		}
		for p.accept(",") {
			e = p.binary(at, op, e, p.written())
		}
		p.expect(")", `"," or ")"`)
		return e
	default:
		p.fail(at, "there is no function %s; use min, max or len", quote(name))
	}
	return constant(num.Zero)
}

func (p *parser) reference(at int, name string, wantLength bool) *expr {
	it := p.lookup(name)
	switch {
	case it == nil && name == indexName && !wantLength:
		return p.index(at)
	case it == nil:
		p.fail(at, "%s is not known here; a name must be read earlier, in this block or one around it%s",
			quote(name), p.suggest(name))
	case wantLength && it.kind == scalar:
		p.fail(at, "%s is a number and has no length; write just %[1]s", name)
	case !wantLength && it.words != nil:
		p.fail(at, "%s is a choice among words, which has no value; give it a range, or write alternatives", name)
	case !wantLength && it.kind != scalar:
		p.fail(at, "%s is not a single number; for its length write len(%[1]s)", name)
	default:
		it.used = true
		e := &expr{op: opRef, ref: it, extent: it.extent}
		if it.kind == scalar {
			e.places = it.places
		}
		return e
	}
	return constant(num.Zero)
}

// suggest returns the end of a message that offers a visible name like the one given, or "".
func (p *parser) suggest(name string) string {
	var names []string
	for _, it := range p.format.items {
		if it.name == name && it.parent != nil && it.parent.tag != nil {
			return `, and not after a tag; to start a line with a fixed word, name it, as in w: "BEGIN", n: 1..9`
		}
		if p.lookup(it.name) == it {
			names = append(names, it.name)
		}
	}
	if closest := usertext.Closest(name, names); closest != "" {
		return "; did you mean " + closest + "?"
	}
	return ""
}

// number parses a literal such as 200000, 200_000, 2e5, 2.5e5, 0.01 or 1e-6.
func (p *parser) number() *expr {
	digits := func() string {
		return strings.ReplaceAll(p.span(func(c byte) bool { return isDigit(c) || c == '_' }), "_", "")
	}
	// leads consumes a prefix only if a digit follows it.
	leads := func(prefix string) bool {
		rest, ok := strings.CutPrefix(p.src[p.pos:], prefix)
		if ok = ok && rest != "" && isDigit(rest[0]); ok {
			p.pos += len(prefix)
		}
		return ok
	}
	exponent := func() int {
		n, _ := strconv.Atoi(digits()) // out of range gives the largest int
		return min(n, 1000)
	}
	mantissa, places := digits(), 0
	if leads(".") {
		fraction := strings.TrimRight(digits(), "0")
		mantissa, places = mantissa+fraction, len(fraction)
	}
	if leads("e") || leads("E") {
		places -= exponent()
	} else if leads("e-") || leads("E-") {
		places += exponent()
	}
	if p.pos < len(p.src) && isLetter(p.src[p.pos]) {
		p.fail(p.pos, "a letter cannot follow a number; write a product as 2*n and a power of ten as 2e5")
	}
	n, _ := num.Parse([]byte(cmp.Or(strings.TrimLeft(mantissa, "0"), "0")), 0)
	e := constant(n.Mul(num.Pow10(max(-places, 0))))
	e.places = max(places, 0)
	return e
}
