package inputspec

import (
	"slices"
	"strings"

	"cairn/judge/internal/inputspec/internal/num"
	"cairn/judge/internal/memo"
)

// A line with alternatives is held as its tag, followed by a repeat for each alternative that has
// one pass if the tag is its own, and otherwise none. So most of the package needs no case for them.

const (
	maxWordsOfChoice = 64
	alternativesHint = `start each alternative with its tag, and put | between them, as in "1 k: 1..n | add x: 1..9"`
)

// barAhead matches up to a "|" that is on this line or starts the next, outside quotes, brackets and comments.
var barAhead = memo.Regexp(`^(?:"[^"\n]*"|\[.[^]\n]*\]|[^"[|;{}#\n])*(?:\s|#.*\n)*\|`)

func (p *parser) atAlternatives() bool {
	return !p.atHead() && (p.peek(`"`) || barAhead().MatchString(p.src[p.here():]))
}

// atHead reports whether the name of a field is next.
func (p *parser) atHead() bool {
	ahead := p.scanner
	return ahead.word() != "" && (ahead.peek(":") || ahead.peek("[") || ahead.peek(","))
}

// alternatives parses `1 l, r: 1..n | 2 x: 1..9`.
func (p *parser) alternatives() {
	tag := &item{kind: scalar, offset: p.here(), used: true, measure: exactly(num.Zero), values: exactly(num.Zero)}
	if p.open != nil && len(p.open.body) == 0 {
		p.bar()
	}
	p.declare(tag)
	var last *item
	for more := true; more && p.err == nil; more = p.bar() {
		chosen := &expr{op: opIs, left: &expr{op: opRef, ref: tag}, right: constant(num.Of(len(tag.words))),
			extent: num.Between(num.Zero, num.One), size: 1}
		last = &item{kind: repeat, offset: p.here(), tag: tag, measure: bounds{chosen, chosen}}
		if p.atHead() || p.peek("|") {
			p.fail(p.here(), alternativesHint)
		}
		p.addWord(tag)
		p.enter(last)
		if p.accept(",") || p.accept(":") || !p.atLineEnd() && !p.peek("|") {
			p.fieldsAfter(tag)
		}
		p.leave()
		last.count = p.spanFrom(last.offset)
		// The tag stands for the whole line where the size of an input is estimated.
		width := widthOf(tag)
		for _, field := range last.body {
			width += field.width
		}
		tag.width = max(tag.width, width)
	}
	if last != nil {
		last.endsLine, tag.measure, tag.extent = true, tag.values, tag.limits()
	}
}

// bar consumes a "|" and the line breaks around it.
func (p *parser) bar() bool {
	ahead := p.scanner
	for ahead.accept("\n") {
	}
	if !ahead.accept("|") {
		return false
	}
	for ahead.accept("\n") {
	}
	p.scanner = ahead
	return true
}

func (p *parser) inAlternative() bool { return p.open != nil && p.open.tag != nil }

// atChoice reports whether values such as `"left" | "right"` or `-1 | 1` are next.
func (p *parser) atChoice() bool {
	ahead := p.scanner
	ahead.here()
	return p.peek(`"`) || !p.inAlternative() && ahead.span(isBare) != "" && ahead.peek("|")
}

func (p *parser) choice(it *item) {
	for more := true; more; more = !p.inAlternative() && p.accept("|") {
		if name := p.peekWord(); p.lookup(name) != nil {
			p.fail(p.here(), "%s is a value, and a choice is among words; put it in quotes to mean the word", name)
		}
		p.addWord(it)
	}
	if !p.atLineEnd() && !p.peek(",") && !p.peek("|") {
		p.fail(p.here(), `expected "," after the words; if the values differ by word, `+alternativesHint)
	}
}

// isBare reports whether a character may be in a word that has no quotes.
func isBare(c byte) bool { return isVisible(c) && !strings.ContainsRune(`"'|,;:#[](){}`, rune(c)) }

// literal parses a word of the input, with or without quotes.
func (p *parser) literal() string {
	at := p.here()
	if p.accept(`"`) {
		word := p.span(func(c byte) bool { return isVisible(c) && c != '"' })
		if word == "" || !strings.HasPrefix(p.src[p.pos:], `"`) {
			p.fail(at, `quotes hold one word of visible ASCII characters, as in "add"`)
		}
		p.accept(`"`)
		return word
	}
	word := p.span(isBare)
	if word == "" {
		p.expected(`a number or a word, which may be in double quotes`)
	} else if _, _, ok := num.ParseAny([]byte(word)); strings.Contains(word, "..") || isDigit(word[0]) && !ok {
		p.fail(at, "%s is no plain number or word; "+alternativesHint, quote(word))
	}
	return word
}

func (p *parser) addWord(it *item) {
	at, word := p.here(), p.literal()
	if slices.Contains(it.words, word) {
		p.fail(at, "%s comes twice; each alternative needs a word of its own", quote(word))
	} else if len(it.words) == maxWordsOfChoice {
		p.fail(at, "there are too many alternatives; use at most %d", maxWordsOfChoice)
	}
	it.words = append(it.words, word)
	it.values = bounds{constant(num.Zero), constant(num.Of(len(it.words) - 1))}
}

// isTag reports whether a field is the first word of a line with alternatives.
func (it *item) isTag() bool { return it.words != nil && it.name == "" }

// position returns where the word of an alternative is among those of its tag.
func (it *item) position() num.Int { return it.measure.lo.right.extent.Lo }

// repeatAround returns the innermost repeat, from it outwards, that is not an alternative.
func repeatAround(it *item) *item {
	if it != nil && it.tag != nil {
		return it.parent
	}
	return it
}

// quoted writes words as a format states them.
func quoted(words []string) string { return `"` + strings.Join(words, `" | "`) + `"` }
