package compare

import (
	"cmp"
	"fmt"
	"math"
)

const onlySpace = "only white space differs"

// hint names the cause of the marked difference, reading on as far as it must.
func (c *comparer) hint() string {
	if c.spacing {
		c.rule.SameSpace = false
		if c.match() {
			return onlySpace
		}
		return ""
	}
	number := c.numberHint() // reading on overwrites the numbers
	return cmp.Or(c.formHint(), number)
}

// formHint says whether, from the marked difference to the end, the two sides
// differ in nothing but white space or the case of ASCII letters.
func (c *comparer) formHint() string {
	var space, letters bool
	for {
		if !space {
			// Since the mark, Floats has read numbers and Lines white space.
			if c.rule.Mode == Floats && !(c.out.rewind() && c.ans.rewind()) {
				return ""
			}
			space = c.out.moved() || c.ans.moved()
		}
		got, want := c.out.peek(), c.ans.peek()
		switch {
		case isSpace(got) || isSpace(want):
			space = true
			c.out.skipSpace()
			c.ans.skipSpace()
		case c.same(got, want):
		case lower(got) == lower(want):
			letters = true
			c.out.pos++
			c.ans.pos++
		default:
			return ""
		}
		if space {
			c.skipIdentical()
			if c.out.peek() == eof && c.ans.peek() == eof {
				break
			}
		} else if c.match() {
			break
		}
	}
	switch {
	case space && letters:
		return "only letter case and white space differ"
	case space:
		return onlySpace
	}
	return "only letter case differs"
}

func lower(c int) int {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

// numberHint says how a number failed under Floats.
func (c *comparer) numberHint() string {
	if c.rule.Mode != Floats || !c.want.valid() || c.got.state == atStart {
		return ""
	}
	if !c.got.valid() {
		return "not a decimal number"
	}
	return c.distanceHint()
}

// distanceHint says how far apart the two numbers are.
func (c *comparer) distanceHint() string {
	if c.got.magnitude() > maxMagnitude || c.want.magnitude() > maxMagnitude {
		return ""
	}
	x, _ := c.got.exact()
	y, _ := c.want.exact()
	distance, _ := x.Abs(x.Sub(x, y)).Float64()
	size, _ := y.Abs(y).Float64()
	allowed := max(c.rule.Absolute, c.rule.Relative*size)
	if distance == 0 || math.IsInf(distance, 0) || math.IsInf(size, 0) {
		return ""
	}
	return fmt.Sprintf("off by %.3g, allowed %.3g", distance, allowed)
}
