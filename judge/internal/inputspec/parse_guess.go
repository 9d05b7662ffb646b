package inputspec

import (
	"slices"
	"strings"

	"cairn/judge/internal/inputspec/internal/num"
	"cairn/judge/internal/memo"
)

// The checks here refuse what people write when they guess the language, where
// it would otherwise mean something else or get an error that misleads.

// wordHints says what to write for words that the language does not have.
var wordHints = map[string]string{
	"undirected": `leave it out, as a graph is undirected unless it says "directed"`,
	"weighted":   `give the weight after a comma, as in "e[m]: graph on 1..n, w: 1..100"`,
	"unweighted": "leave it out, as an edge has no weight unless one follows after a comma",
	"dag":        `write "directed acyclic graph on 1..n"`,
	"forest":     `write "acyclic graph on 1..n"`,
	"unique":     `write "distinct" for values, as in "a[n]: distinct 1..100", or "simple" for edges`,
	"increasing": `write "sorted distinct", as in "a[n]: sorted distinct 1..100"`,
	"decreasing": `write "descending", with "distinct" if no two are equal`,
	"or":         alternativesHint,
	"index":      `write i, which counts from 1, as in "p[n-1]: 1..i"`,
	"string":     `give its length and alphabet, as in "s[n]: [a-z]"`,
}

// refuseUnknownWord fails if the next word has a hint and names nothing.
func (p *parser) refuseUnknownWord() {
	word := p.peekWord()
	if hint := wordHints[strings.ToLower(word)]; hint != "" && p.lookup(word) == nil {
		p.fail(p.here(), "formats have no word %s; %s", quote(word), hint)
	}
}

var bareAlphabet = memo.Regexp(`^(?:['"]?([aA])['"]?(?:-|\.\.)['"]?([zZ])|([aA])-([a-zA-Z]))(?:\b|[A0])`)

// refuseBareAlphabet fails at a-z without its brackets.
func (p *parser) refuseBareAlphabet() {
	at := p.here()
	if m := bareAlphabet().FindStringSubmatch(p.src[at:min(at+16, len(p.src))]); m != nil {
		if lo, hi := m[1]+m[3], m[2]+m[4]; p.lookup(lo) == nil || hi == m[2] && p.lookup(hi) == nil {
			p.fail(at, "an alphabet goes in brackets; write [%s-%s]", lo, hi)
		}
	}
}

// refuseNamelessGraph fails if what was read as a name starts a tree or a graph.
func (p *parser) refuseNamelessGraph(h head) {
	switch next := p.peekWord(); {
	case h.name == "tree" && next == "on":
		p.fail(h.offset, `a tree needs a name; write "e: tree on 1..n"`)
	case h.name == "graph" && next == "on" || next == "graph" && len(h.lengths) == 0 && isGraphRule(h.name) ||
		isGraphRule(h.name) && isGraphRule(next):
		p.fail(h.offset, `a graph needs a name and a number of edges first, as in "e[m]: simple graph on 1..n"`)
	}
}

// refuseLoneAlternative fails where a name should be, at a tag or at another way to introduce alternatives.
func (p *parser) refuseLoneAlternative(h head) {
	ahead := p.scanner
	isTag := h.name == "" && ahead.span(isBare) != "" && ahead.peekWord() != ""
	if isTag || !p.peek(":") && !p.peek("[") && !p.peek(",") &&
		slices.Contains([]string{"one", "oneof", "either", "if", "switch", "choice"}, h.name) {
		p.fail(h.offset, "expected a name and a colon; for lines of several kinds, "+alternativesHint)
	}
}

func isGraphRule(word string) bool {
	return word == "simple" || word == "connected" || word == "directed" || word == "acyclic"
}

// refuseComma fails at a comma between digits, just after a bound.
func (p *parser) refuseComma() {
	if at := p.here(); at > 0 && at+1 < len(p.src) && p.src[at] == ',' && isDigit(p.src[at-1]) && isDigit(p.src[at+1]) {
		p.fail(at, "a number cannot hold a comma; write 100000, 100_000 or 1e5, and a range as 1..100")
	}
}

// refuseDashRange fails if e, just read from start, is a range such as 1-100 or 1-n.
func (p *parser) refuseDashRange(start int, e *expr) {
	if p.err != nil {
		return
	}
	end := p.pos
	p.pos, p.operands = start, 0
	left := p.factors()
	lo := p.since(start)
	if left.op == opConst && p.accept("-") {
		from := p.here()
		p.terms()
		if e.op == opConst && !num.Zero.Less(e.extent.Lo) ||
			e.op != opConst && !num.Pow10(left.places).Less(left.extent.Lo) {
			p.fail(start,
				"%s is a subtraction; write a range as %s..%s, or (%[1]s) to subtract", e.text, lo, p.since(from))
		}
	}
	if p.err == nil {
		p.pos = end
	}
}

var writtenFraction = memo.Regexp(`\d\.\d[\d_]*($|[^\d_eE])`)

// refuseWholeDecimals fails at a range of integers that is written as 0.0..1.0.
func (p *parser) refuseWholeDecimals(at int, b bounds) {
	if b.lo.places == 0 && b.hi.places == 0 &&
		(writtenFraction().MatchString(b.lo.text) || writtenFraction().MatchString(b.hi.text)) {
		p.fail(at,
			`say how many places there are, as in "%s with 6 decimals", or write integers without a point`, p.since(at))
	}
}

// refuseIndexRange fails at a[1..n], which could mean n elements or up to n.
func (p *parser) refuseIndexRange(at int, name string, b bounds) {
	if p.err != nil || b.fixed() || b.hi.op == opConst {
		return
	}
	count := b.hi.text + "-" + b.lo.text + "+1"
	switch shorter, ok := strings.CutSuffix(strings.ReplaceAll(b.hi.text, " ", ""), "-1"); {
	case b.lo.text == "0" && ok:
		count = shorter
	case b.lo.text == "0":
		count = b.hi.text + "+1"
	case b.lo.text == "1":
		count = b.hi.text
	case b.lo.text == "2":
		count = b.hi.text + "-1"
	case strings.ContainsAny(b.lo.text, "+-"):
		count = b.hi.text + "-(" + b.lo.text + ")+1"
	}
	p.fail(at, "brackets hold a length, not indices; write %s[%s] for %[2]s elements, "+
		"or %[1]s[length %[3]s..%[4]s] for any length in that range",
		name, count, b.lo.text, b.hi.text)
}

var swallowed = memo.Regexp(`[;,]\s*\w+(\[[^]]*\])*\s*:\s*([-(\[\d]|\w+\s*\.\.|` +
	`(distinct|sorted|permutation|tree|graph|simple|connected|directed|acyclic)\b)` +
	`|;\s*(repeat\b.*\{|sum( of |\()[^;]*<=\s*\d|\}\s*$)`)

// refuseSwallowed fails if the comment just skipped from start follows part of the format and holds more of it.
func (s *scanner) refuseSwallowed(start int) {
	before := s.src[strings.LastIndexByte(s.src[:start], '\n')+1 : start]
	if strings.TrimSpace(before) != "" && swallowed().MatchString(s.src[start:s.pos]) {
		s.fail(start,
			`a comment runs to the end of the line, past any ";" or ","; remove it, or start a new line after it`)
	}
}

var (
	numberRange = memo.Regexp(`^(-\d[\d^eE_]*-\d.*|\d\d+-\d[\d^*eE_]*|\d-\d[\d^*eE_]*\d|` +
		`-?\d+,\d\d[\d^*eE_]*|-?\d+,\d[\d^*eE_]+\d)$`)
	wordList = memo.Regexp(`[[:alnum:]]([,|/])[[:alnum:]]|^[^],|](?:(,)[^,|])+$|^[^],|](?:(\|)[^,|])+$`)
)

// misreading returns what is wrong with the text between an alphabet's brackets, if it likely means something else.
func misreading(listed string) string {
	if numberRange().MatchString(listed) {
		return "brackets hold characters; write a range of numbers without them, as in 1..100, or list each digit, " +
			"as in [0125]"
	}
	if strings.Count(listed, "'") > 1 || strings.Count(listed, `"`) > 1 {
		return "an alphabet needs no quotes; write [a-z] or [LR], and list a quote once to allow it"
	}
	if m := wordList().FindStringSubmatch(listed); m != nil {
		return "an alphabet lists single characters with nothing between them, as in [LR] or [01]; to allow " +
			quote(m[1]+m[2]+m[3]) + " itself, list it first"
	}
	return ""
}
