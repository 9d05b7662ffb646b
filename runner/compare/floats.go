package compare

// matchFloats leaves the streams after the offending tokens when it fails on a
// number, and c.got and c.want holding them.
func (c *comparer) matchFloats() bool {
	// A search for a hint resumes in the middle of a word.
	if c.out.inToken() && !c.matchToken(false) {
		return false
	}
	for {
		c.skipIdenticalTokens()
		if c.rule.SameSpace && !c.matchSpace() {
			return false
		}
		if got, want := c.out.skipSpace(), c.ans.skipSpace(); got == eof && want == eof {
			return true
		}
		if !c.matchToken(true) {
			return false
		}
	}
}

// matchSpace passes the white space before the next tokens if it is identical.
func (c *comparer) matchSpace() bool {
	for isSpace(c.out.peek()) || isSpace(c.ans.peek()) {
		if c.out.peek() != c.ans.peek() {
			c.mark(false)
			c.spacing = true
			return false
		}
		c.out.pos++
		c.ans.pos++
	}
	return true
}

// skipIdenticalTokens skips the whole tokens that both buffers start with.
func (c *comparer) skipIdenticalTokens() {
	a := c.out.rest()
	n := commonPrefix(a, c.ans.rest())
	for n > 0 && !isSpace(int(a[n-1])) {
		n--
	}
	c.out.pos += n
	c.ans.pos += n
}

// matchToken compares one token, as a number if numeric and the answer has one.
func (c *comparer) matchToken(numeric bool) bool {
	c.want.reset()
	if !numeric {
		c.want.state = malformed
	}
	shared := false
	for {
		a, b := c.out.rest(), c.ans.rest()
		n := 0
		for n < len(a) && n < len(b) && c.same(int(a[n]), int(b[n])) && !isSpace(int(a[n])) {
			n++
		}
		c.want.scan(b[:n])
		c.out.pos += n
		c.ans.pos += n
		shared = shared || n > 0
		if n == 0 || n < min(len(a), len(b)) {
			break
		}
	}
	if endsToken(c.out.peek()) && endsToken(c.ans.peek()) {
		return true
	}
	c.mark(!shared)
	c.got.set(&c.want)
	if !c.want.finish(&c.ans) || !c.got.finish(&c.out) {
		return false
	}
	return c.rule.within(&c.got, &c.want)
}
