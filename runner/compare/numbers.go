package compare

import (
	"bytes"
	"fmt"
	"math"
	"strings"
)

// A numerals reads the numbers in a stream, and passes over the rest.
type numerals struct {
	*stream
	value *number
	text  []byte // how the last number was written, or the start of that
	room  int    // the most that text holds

	before rune
	// inName says that the word being passed began with a letter, and afterNumber
	// that nothing but letters has come since the last number.
	inName, afterNumber bool
	sawName             bool // with a digit in it
}

// next reads a number and marks its start, or else marks the end.
func (s *numerals) next() bool {
	for {
		b := s.ahead()
		r, size := firstRune(b)
		if r == eof {
			s.mark()
			s.text = s.text[:0]
			return false
		}
		if lead, ok := s.lead(b); ok {
			s.mark()
			s.read(lead)
			if !startsOrdinal(s.ahead()) {
				return true
			}
			continue
		}
		inWord := scriptOf(r) == alphabetic
		s.afterNumber = s.afterNumber && inWord
		s.inName = inWord && !s.afterNumber
		s.sawName = s.sawName || isDigit(r)
		s.before = r
		s.pos += size
	}
}

// lead reports whether b starts with a number, and how many bytes precede its first digit.
func (s *numerals) lead(b []byte) (n int, ok bool) {
	if b[0] == '-' && !(s.afterNumber && isDigit(s.before)) {
		n++
	}
	if byteAt(b, n) == '.' && (n > 0 || mayPrecedeFraction(s.before)) {
		n++
	}
	return n, isDigit(byteAt(b, n)) && (n > 0 || !s.inName)
}

func (s *numerals) read(lead int) {
	s.value.reset()
	s.text = s.text[:0]
	s.takeWithDigits(lead)
	if b := s.ahead(); s.value.state == inInteger && byteAt(b, 0) == '.' && isDigit(byteAt(b, 1)) {
		s.takeWithDigits(1)
	}
	if b := s.ahead(); lower(int(byteAt(b, 0))) == 'e' {
		n := 1
		if sign := byteAt(b, n); sign == '+' || sign == '-' {
			n++
		}
		if isDigit(byteAt(b, n)) {
			s.takeWithDigits(n)
		}
	}
	s.before, s.inName, s.afterNumber = '0', false, true
}

// takeWithDigits adds n bytes to the number, and then all the digits that follow.
func (s *numerals) takeWithDigits(n int) {
	for b := s.ahead(); ; b, n = s.ahead(), 0 {
		for isDigit(byteAt(b, n)) {
			n++
		}
		s.value.scan(b[:n])
		s.text = append(s.text, b[:min(n, s.room-len(s.text))]...)
		s.pos += n
		if n == 0 || n < len(b) {
			return
		}
	}
}

// startsOrdinal reports whether b starts with the ending of 1st, 2nd, 3rd or 4th.
func startsOrdinal(b []byte) bool {
	if len(b) < 2 {
		return false
	}
	switch [2]int{lower(int(b[0])), lower(int(b[1]))} {
	case [2]int{'s', 't'}, [2]int{'n', 'd'}, [2]int{'r', 'd'}, [2]int{'t', 'h'}:
		after, _ := firstRune(b[2:])
		return scriptOf(after) != alphabetic
	}
	return false
}

// compareNumbers does the whole of Numbers.
func (c *comparer) compareNumbers() *Mismatch {
	output := numerals{stream: &c.out, value: &c.got}
	answer := numerals{stream: &c.ans, value: &c.want, room: math.MaxInt}
	for count := 1; ; count++ {
		wanted := answer.next()
		output.room = len(answer.text) + margin
		found := output.next()
		if !wanted && !found {
			return nil
		}
		if wanted && found && (bytes.Equal(output.text, answer.text) || c.rule.within(&c.got, &c.want)) {
			continue
		}
		m := c.marked()
		m.Expected, m.Got = answer.shown(), output.shown()
		var cause string
		if wanted && found && c.rule.Absolute+c.rule.Relative > 0 {
			cause = c.distanceHint()
		}
		printed, expected := count-1+output.remaining(found), count-1+answer.remaining(wanted)
		switch {
		case printed > expected:
			cause = fmt.Sprintf("the output has %d, counting any in prompts", printed)
		case printed < expected && output.sawName:
			cause = "digits straight after a letter are no number"
		}
		m.Hint = strings.TrimSuffix(fmt.Sprintf("number %d, of %d in the answer; %s", count, expected, cause), "; ")
		return m
	}
}

// remaining counts the numbers to the end, with the last one if there was one.
func (s *numerals) remaining(found bool) (count int) {
	for s.room = 0; found; found = s.next() {
		count++
	}
	return count
}

func (s *numerals) shown() string {
	if len(s.text) > 2*reach {
		return string(s.text[:2*reach]) + ellipsis
	}
	return string(s.text)
}
