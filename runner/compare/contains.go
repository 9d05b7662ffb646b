package compare

import (
	"fmt"
	"strings"
)

// A symbol is a character, or ' ' for a run of white space, and whether a word or a
// space starts with it. Equal symbols in a row are thus the same words.
type symbol int32

const startsWord symbol = 1 << 24

// A symbols reads a stream as symbols.
type symbols struct {
	*stream
	fold            bool
	earlier, before rune // the last two characters
}

// peek returns the character that comes next, and whether it starts a word.
func (s *symbols) peek() (r rune, size int, starts bool) {
	b := s.ahead()
	if r, size = firstRune(b); endsToken(int(r)) {
		return r, size, true
	}
	if s.fold {
		r = rune(lower(int(r)))
	}
	after, _ := firstRune(b[size:])
	return r, size, !continuesWord(s.earlier, s.before, r, after)
}

// next returns false at the end, and with inLine also at the end of a line.
func (s *symbols) next(inLine bool) (symbol, bool) {
	r, size, starts := s.peek()
	switch {
	case r == eof:
		return 0, false
	case !isSpace(int(r)):
		s.pos += size
	case inLine && endsLine(s.skipSpaceInLine()):
		return 0, false
	default:
		s.skipSpace()
		r = ' '
	}
	s.earlier, s.before = s.before, r
	if starts {
		return symbol(r) | startsWord, true
	}
	return symbol(r), true
}

// A phrase is a line of the answer, ready for the search of Knuth, Morris and Pratt.
type phrase struct {
	symbols []symbol
	// borders[i] is the length of the longest start of the phrase that ends at i, other than the whole.
	borders []int32
}

func (p *phrase) read(answer *stream, fold bool) {
	p.symbols, p.borders = p.symbols[:0], p.borders[:0]
	line := symbols{answer, fold, ' ', ' '}
	for s, ok := line.next(true); ok; s, ok = line.next(true) {
		var border int32
		if n := len(p.borders); n > 0 {
			border = p.extend(p.borders[n-1], s)
		}
		p.symbols, p.borders = append(p.symbols, s), append(p.borders, border)
	}
}

// extend returns how much of the phrase is matched once s follows so many matched symbols.
func (p *phrase) extend(matched int32, s symbol) int32 {
	for matched > 0 && (int(matched) == len(p.symbols) || p.symbols[matched] != s) {
		matched = p.borders[matched-1]
	}
	if p.symbols[matched] == s {
		matched++
	}
	return matched
}

// findIn reads up to the end of the phrase's first occurrence, if there is one.
func (p *phrase) findIn(output *symbols) bool {
	var matched int32
	for s, ok := output.next(false); ok; s, ok = output.next(false) {
		if matched = p.extend(matched, s); int(matched) == len(p.symbols) {
			if _, _, ended := output.peek(); ended {
				return true
			}
		}
	}
	return false
}

// searchLines does the whole of Contains.
func (c *comparer) searchLines() *Mismatch {
	var line phrase
	output := symbols{&c.out, c.rule.IgnoreCase, ' ', ' '}
	for c.ans.skipSpace() != eof {
		c.ans.mark()
		line.read(&c.ans, c.rule.IgnoreCase)
		for isSpace(c.out.peek()) {
			output.next(false)
		}
		c.out.mark()
		if !line.findIn(&output) {
			m := c.marked()
			m.Expected, m.Got = restOfLine(c.ans.markedSpot()), restOfLine(c.out.markedSpot())
			m.Hint = fmt.Sprintf("searched from here to the end for line %d of the answer, as whole words",
				m.AnswerLine)
			return m
		}
	}
	return nil
}

// restOfLine returns the start of what follows a spot in its line.
func restOfLine(at spot) string {
	line, _, _ := strings.Cut(string(at.after), "\n")
	if len(line) == margin {
		return line[:runeStart(at.after, margin-len(ellipsis))] + ellipsis
	}
	return strings.TrimRight(line, whiteSpace)
}
