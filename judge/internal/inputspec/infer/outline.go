package infer

import "cairn/judge/internal/inputspec/internal/num"

// This file defines an outline, the lines and repeats of an input without the ranges
// of its values, and follows one through a sample.

// A step is a line or a repeat in an outline.
type step struct {
	// A line has some single words, then perhaps a list of numbers.
	singles int
	firstID int // singles are numbered through the outline from 0
	hasList bool

	// A repeat has a body, and ends by count, at a terminator, or else with the sample.
	body       []*step
	terminator []string

	count counter // of the list or the repeat
}

// A counter gives a length as times*single+plus. If times is 0, the length is free.
type counter struct{ single, times, plus int }

// A cursor is a place in one sample, with the latest value of each single, or -1 if it cannot be a count.
type cursor struct {
	lines  []textLine
	counts [maxAllSingles]int32
}

func (c *cursor) length(k counter) int {
	if c.counts[k.single] < 0 {
		return -1
	}
	return k.times*int(c.counts[k.single]) + k.plus
}

// A matcher follows an outline through samples.
type matcher struct {
	fuel int // steps left before every match fails
	// If set, these hear of each line and of each finished repeat.
	onLine   func(*step, textLine)
	onRepeat func(st *step, passes int)
}

func (m *matcher) block(steps []*step, c *cursor) bool {
	for _, st := range steps {
		if st.body == nil && !m.line(st, c) || st.body != nil && !m.repeat(st, c) {
			return false
		}
	}
	return true
}

func (m *matcher) line(st *step, c *cursor) bool {
	var line textLine // empty lines at the end of a sample were trimmed
	if len(c.lines) > 0 {
		line, c.lines = c.lines[0], c.lines[1:]
	}
	if m.fuel -= 1 + st.singles; m.fuel < 0 || line.words < st.singles || line.lastText > st.singles {
		return false
	}
	rest := line.text
	for i := range st.singles {
		var word []byte
		word, rest = nextWord(rest)
		c.counts[st.firstID+i] = -1
		if len(word) <= 9 {
			if v, ok := num.Parse(word, 0); ok {
				c.counts[st.firstID+i] = int32(v.Int())
			}
		}
	}
	listed := line.words - st.singles
	if !st.hasList && listed > 0 || st.count.times > 0 && listed != c.length(st.count) {
		return false
	}
	if m.onLine != nil {
		m.onLine(st, line)
	}
	return true
}

func (m *matcher) repeat(st *step, c *cursor) bool {
	want, passes := c.length(st.count), 0
	if st.count.times > 0 && (want < 0 || want > len(c.lines)+1) {
		return false
	}
	for ; st.count.times == 0 || passes < want; passes++ {
		if st.terminator != nil && len(c.lines) > 0 && isLine(c.lines[0], st.terminator) {
			c.lines = c.lines[1:]
			break
		}
		before := len(c.lines)
		if st.count.times == 0 && st.terminator == nil && before == 0 {
			break
		}
		// A length and its string are not two lines of one kind.
		if len(st.body) == 1 && st.body[0].body == nil && before > 1 && c.lines[0].isLength {
			return false
		}
		if !m.block(st.body, c) || len(c.lines) == before && st.count.times == 0 {
			return false
		}
	}
	if m.onRepeat != nil {
		m.onRepeat(st, passes)
	}
	return true
}

func isLine(line textLine, words []string) bool {
	rest := line.text
	for _, want := range words {
		var word []byte
		word, rest = nextWord(rest)
		if string(word) != want {
			return false
		}
	}
	return line.words == len(words)
}
