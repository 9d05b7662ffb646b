package inputspec

import (
	"bytes"
	"slices"
	"strings"

	"cairn/judge/internal/inputspec/internal/num"
)

// once parses an optional "with one S and one T" after an alphabet, and moves those characters to its end.
func (p *parser) once(it *item) {
	const hint = `write characters that appear exactly once as in "[.#] with one S and one T"`
	start := p.here()
	for more := p.acceptWord("with"); more; more = p.acceptWord("and") {
		p.acceptWord("exactly")
		if !p.acceptWord("one") {
			p.fail(p.here(), hint)
		}
		p.span(isBlank)
		at, rest := p.pos, p.src[p.pos:]
		if len(rest) > 2 && rest[0] == rest[2] && (rest[0] == '"' || rest[0] == '\'') {
			p.pos, rest = p.pos+2, rest[1:2]
		}
		if rest == "" || !isVisible(rest[0]) || len(rest) > 1 && isLetter(rest[1]) ||
			strings.Contains(it.once, rest[:1]) {
			p.fail(at, hint)
			return
		}
		p.pos++
		it.once, it.alphabet = it.once+rest[:1], strings.ReplaceAll(it.alphabet, rest[:1], "")
	}
	ahead := p.scanner
	ahead.accept(",")
	if word := ahead.word(); slices.Contains([]string{"once", "one", "exactly"}, word) &&
		!ahead.peek(":") && !ahead.peek(",") && (!ahead.peek("[") || !p.peek(",")) || p.peek("+") {
		p.fail(p.here(), hint)
	}
	if it.alphabet == "" {
		p.fail(start, "no character is left for the other places; add one to the alphabet")
	}
	it.alphabet += it.once
}

// filler returns the characters of a string that may come any number of times.
func (it *item) filler() string { return it.alphabet[:len(it.alphabet)-len(it.once)] }

func (it *item) isRow() bool {
	return it.parent != nil && it.parent.name != "" && it.parent.graph == nil
}

// marks returns the characters that a whole grid, or a string outside one, holds exactly once.
func (it *item) marks() string {
	if it.kind == repeat && len(it.body) == 1 && it.body[0].isRow() {
		return it.body[0].once
	} else if it.once == "" || it.isRow() {
		return ""
	}
	return it.once
}

// checkMarks checks the grid or string that has just been read from start.
func (r *reader) checkMarks(it *item, start int) error {
	read := r.data[start:r.pos]
	for _, c := range []byte(it.marks()) {
		first := bytes.IndexByte(read, c)
		if first < 0 {
			return r.fail(start, "%s holds no %s; it must hold exactly one", it.name, quote([]byte{c}))
		}
		if next := bytes.IndexByte(read[first+1:], c); next >= 0 {
			return r.fail(start+first+1+next,
				"%s holds a second %s; it must hold exactly one", it.name, quote([]byte{c}))
		}
	}
	return nil
}

// lacksRoomForMarks reports whether a grid or string, whose lengths are forecast, is too small.
func (g *generator) lacksRoomForMarks(it *item) bool {
	marks, room := it.marks(), g.known[it.id].Hi
	if marks != "" && it.kind == repeat {
		room = room.Mul(g.known[it.body[0].id].Hi)
	}
	return marks != "" && room.Less(num.Of(len(marks)))
}

// placeMarks writes marks over the characters of a grid or string, often at its two ends.
func (g *generator) placeMarks(marks string, written []byte) bool {
	var places []int
	for i, c := range written {
		if isVisible(c) {
			places = append(places, i)
		}
	}
	atEnds := g.oneIn(4) || g.shapes != nil
	for i, c := range []byte(marks) {
		if len(places) == 0 {
			return false
		}
		k := g.below(len(places))
		if atEnds && i < 2 {
			k = i * (len(places) - 1)
		}
		written[places[k]] = c
		places = slices.Delete(places, k, k+1)
	}
	return true
}
