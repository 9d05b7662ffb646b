package inputspec

import (
	"strings"
	"unicode/utf8"
)

// A scanner hands the parser the pieces of a format. Its first error is
// sticky and moves it to the end, so that every loop of the parser stops and
// callers need not check each step.
type scanner struct {
	src string
	pos int
	err *Error
}

func (s *scanner) fail(offset int, message string, args ...any) {
	if s.err == nil {
		s.err = errorAt(s.src, offset, message, args...)
	}
	s.pos = len(s.src)
}

// expected fails with what should have come next, and what came instead.
func (s *scanner) expected(what string) {
	at, found := s.here(), "the end of the line"
	if word := s.peekWord(); word != "" {
		found = quote(word)
	} else if at == len(s.src) {
		found = "the end of the format"
	} else if s.src[at] != '\n' {
		_, size := utf8.DecodeRuneInString(s.src[at:])
		found = quote(s.src[at : at+size])
	}
	s.fail(at, "found %s; expected %s", found, what)
}

// here skips blanks and any comment, and returns the position reached.
func (s *scanner) here() int {
	s.span(isBlank)
	if s.pos < len(s.src) && s.src[s.pos] == '#' {
		start := s.pos
		s.span(func(c byte) bool { return c != '\n' })
		s.refuseSwallowed(start)
	}
	return s.pos
}

// span consumes and returns the longest run of wanted bytes.
func (s *scanner) span(wanted func(byte) bool) string {
	start := s.pos
	for s.pos < len(s.src) && wanted(s.src[s.pos]) {
		s.pos++
	}
	return s.src[start:s.pos]
}

func (s *scanner) atEnd() bool { return s.here() == len(s.src) }

func (s *scanner) atLineEnd() bool {
	return s.atEnd() || s.peek("\n") || s.peek(";") || s.peek("}")
}

func (s *scanner) atDigit() bool { return !s.atEnd() && isDigit(s.src[s.pos]) }

func (s *scanner) peek(symbol string) bool { return strings.HasPrefix(s.src[s.here():], symbol) }

func (s *scanner) accept(symbol string) bool {
	ok := s.peek(symbol)
	if ok {
		s.pos += len(symbol)
	}
	return ok
}

func (s *scanner) expect(symbol, what string) {
	if !s.accept(symbol) {
		s.expected(what)
	}
}

func (s *scanner) word() string {
	if s.atDigit() {
		return ""
	}
	s.here()
	return s.span(func(c byte) bool { return isLetter(c) || isDigit(c) })
}

func (s *scanner) peekWord() string {
	ahead := *s
	return ahead.word()
}

func (s *scanner) acceptWord(word string) bool { return s.peekWord() == word && s.accept(word) }

// since returns the source from start on as one line, for use in messages.
// It is only for text that has parsed, which is printable up to any comment.
func (s *scanner) since(start int) string {
	if s.err != nil {
		return ""
	}
	written, _, _ := strings.Cut(s.src[start:s.pos], "#")
	return strings.Join(strings.Fields(written), " ")
}

// spanFrom returns the source from start on, without the blanks that end it.
func (s *scanner) spanFrom(start int) span {
	return span{start, max(start, len(strings.TrimRight(s.src[:s.pos], " \t\r")))}
}

func isBlank(c byte) bool   { return c == ' ' || c == '\t' || c == '\r' }
func isSpace(c byte) bool   { return c <= ' ' && (c == '\n' || isBlank(c)) }
func isDigit(c byte) bool   { return '0' <= c && c <= '9' }
func isLetter(c byte) bool  { return c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }
func isVisible(c byte) bool { return '!' <= c && c <= '~' }
