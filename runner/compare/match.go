package compare

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// match reports whether the rest of the output matches the rest of the answer.
// If not, both streams are marked at the first difference that counts.
func (c *comparer) match() bool {
	switch c.rule.Mode {
	case Lines:
		return c.matchLines()
	case Exact:
		return c.matchExact()
	case TokensByLine:
		return c.matchTokensByLine()
	case ExactLines:
		return c.matchExactLines()
	case Floats:
		return c.matchFloats()
	}
	return c.matchTokens()
}

func (c *comparer) matchExact() bool {
	c.skipIdentical()
	c.mark(false)
	return c.out.peek() == eof && c.ans.peek() == eof
}

func (c *comparer) matchTokens() bool {
	for {
		c.skipIdentical()
		if c.out.inToken() && !(endsToken(c.out.peek()) && endsToken(c.ans.peek())) {
			c.mark(false)
			return false
		}
		got, want := c.out.skipSpace(), c.ans.skipSpace()
		if !c.same(got, want) {
			c.mark(true)
			return false
		}
		if got == eof {
			return true
		}
	}
}

func (c *comparer) matchLines() bool {
	for {
		c.skipIdentical()
		c.mark(false)
		got, want := c.out.skipSpaceInLine(), c.ans.skipSpaceInLine()
		if !endsLine(got) || !endsLine(want) {
			return false
		}
		if got == eof || want == eof {
			got, want = c.out.skipSpace(), c.ans.skipSpace()
			c.mark(true)
			return got == eof && want == eof
		}
	}
}

func (c *comparer) matchTokensByLine() bool {
	for {
		c.skipIdentical()
		c.mark(false)
		if c.out.inToken() && !(endsToken(c.out.peek()) && endsToken(c.ans.peek())) {
			return false
		}
		got, want := c.out.skipSpaceInLine(), c.ans.skipSpaceInLine()
		if got == eof || want == eof {
			return c.matchTokens()
		}
		if !c.same(got, want) {
			return false
		}
	}
}

func (c *comparer) matchExactLines() bool {
	for !c.matchExact() {
		got, want := c.out.peek(), c.ans.peek()
		if !(got == '\r' && endsLine(want) || got == '\n' && want == eof) {
			return false
		}
		c.out.pos++
	}
	return true
}

func (c *comparer) mark(apart bool) {
	c.out.mark()
	c.ans.mark()
	c.apart = apart
}

// skipIdentical advances to the first byte that differs, or to either end.
func (c *comparer) skipIdentical() {
	for {
		a, b := c.out.rest(), c.ans.rest()
		n := commonPrefix(a, b)
		if c.rule.IgnoreCase {
			n = foldedPrefix(a, b, n)
		}
		c.out.pos += n
		c.ans.pos += n
		if n == 0 || n < min(len(a), len(b)) {
			return
		}
	}
}

// same reports whether two bytes, or ends, count as identical.
func (c *comparer) same(a, b int) bool {
	return a == b || c.rule.IgnoreCase && lower(a) == lower(b)
}

// foldedPrefix extends a common prefix of n bytes past differences of case.
func foldedPrefix(a, b []byte, n int) int {
	for n < len(a) && n < len(b) && lower(int(a[n])) == lower(int(b[n])) {
		n++
		if a[n-1] == b[n-1] {
			n += commonPrefix(a[n:], b[n:])
		}
	}
	return n
}

// commonPrefix returns how many leading bytes a and b share. It goes by words,
// which is quickest when differences are close together, and by blocks once it
// has seen a long identical stretch.
func commonPrefix(a, b []byte) int {
	const word, stretch, block = 8, 64, 1024
	n, i := min(len(a), len(b)), 0
	for ; i+word <= n; i += word {
		if x := binary.LittleEndian.Uint64(a[i:]) ^ binary.LittleEndian.Uint64(b[i:]); x != 0 {
			return i + bits.TrailingZeros64(x)/8
		}
		if i == stretch {
			for i+block+word <= n && bytes.Equal(a[i+word:][:block], b[i+word:][:block]) {
				i += block
			}
		}
	}
	for i < n && a[i] == b[i] {
		i++
	}
	return i
}
