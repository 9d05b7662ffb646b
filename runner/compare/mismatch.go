package compare

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf8"
)

// A Mismatch is the first place where an output departs from the answer.
type Mismatch struct {
	// Line and Column locate the mismatch in the output. Both count from 1,
	// columns in bytes. They point at the start of a token that is shown from
	// its start, and otherwise at the first byte that differs.
	Line, Column int

	// Expected and Got are the token or line on each side, or a window on it
	// with "..." where it was cut. An empty one means that side had ended.
	// Under Numbers they are numbers. Under Contains, Expected is the line that was
	// not found, and the place and Got are where the search for it began.
	// They are raw bytes: print them with %q, or use String.
	Expected, Got string

	// Hint names a likely cause, or is empty. It holds no text from either side.
	Hint string

	// AnswerLine and AnswerColumn locate the mismatch in the answer, as Line and Column do in the output.
	AnswerLine, AnswerColumn int
}

// marked returns a mismatch at the marks of both streams.
func (c *comparer) marked() *Mismatch {
	got, expected := c.out.markedSpot(), c.ans.markedSpot()
	return &Mismatch{
		Line: got.lines + 1, Column: got.columns + 1,
		AnswerLine: expected.lines + 1, AnswerColumn: expected.columns + 1,
	}
}

// String describes m in one line that is safe to print on a terminal.
func (m *Mismatch) String() string {
	var s string
	switch {
	case m.Got == "" && m.Line <= 1 && m.Column <= 1:
		s = fmt.Sprintf("the output is empty, expected %q", m.Expected)
	case m.Got == "":
		s = fmt.Sprintf("line %d: output ends, expected %q", m.Line, m.Expected)
	case m.Expected == "":
		s = fmt.Sprintf("line %d, column %d: expected the end of output, got %q", m.Line, m.Column, m.Got)
	default:
		s = fmt.Sprintf("line %d, column %d: expected %q, got %q", m.Line, m.Column, m.Expected, m.Got)
	}
	if m.Hint != "" {
		s += " (" + m.Hint + ")"
	}
	return s
}

const (
	// reach is how far an excerpt extends on each side of a difference.
	reach = 24

	ellipsis   = "..."
	whiteSpace = " \t\n\v\f\r"
)

// An opening is what the first buffers show, kept for describing a mismatch.
type opening struct {
	blank bool // the output is nothing but white space
	bom   bool // the output has a byte order mark and the answer has none
}

func (c *comparer) inspectStart() opening {
	const bom = "\ufeff"
	return opening{
		blank: c.out.err != nil && len(bytes.TrimLeft(c.out.buf, whiteSpace)) == 0,
		bom:   bytes.HasPrefix(c.out.buf, []byte(bom)) && !bytes.HasPrefix(c.ans.buf, []byte(bom)),
	}
}

// describe explains the difference that match marked.
func (c *comparer) describe(start opening) *Mismatch {
	m := c.marked()
	var lead int
	m.Got, lead = c.excerpt(&c.out)
	m.Column -= lead
	m.Expected, lead = c.excerpt(&c.ans)
	m.AnswerColumn -= lead
	if start.bom {
		m.Hint = "the output starts with a byte order mark"
	} else {
		m.Hint = c.hint()
	}
	return m
}

// excerpt returns the token or line at the mark of s. If it shows a token from
// its start, lead is how far before the mark that is.
func (c *comparer) excerpt(s *stream) (text string, lead int) {
	exact := c.rule.Mode == Exact || c.rule.Mode == ExactLines || c.spacing
	byLine := exact || c.rule.Mode == Lines || c.rule.Mode == TokensByLine
	separators := whiteSpace
	if byLine {
		separators = "\n"
	}
	at := s.markedSpot()
	before, after := at.before[bytes.LastIndexAny(at.before, separators)+1:], at.after
	if c.apart {
		before = nil
	}
	if i := bytes.IndexAny(after, separators); i >= 0 && exact {
		after = after[:i+1]
	} else if i >= 0 {
		after = after[:i]
	}

	whole := slices.Concat(before, after)
	from, to := max(0, len(before)-reach), min(len(whole), len(before)+reach)
	from, to = runeStart(whole, from), runeStart(whole, to)
	shown := whole[from:to]
	if byLine && !exact && to == len(whole) {
		shown = bytes.TrimRight(shown, whiteSpace)
		if len(shown) == 0 && from == 0 && s.skipSpace() != eof {
			return "\n", 0 // a blank line, as opposed to the end
		}
	}

	text = string(shown)
	if from > 0 {
		text = ellipsis + text
	} else if !byLine {
		lead = len(before)
	}
	if to < len(whole) {
		text += ellipsis
	}
	return text, lead
}

// runeStart moves i back to the start of the character that b[i] is part of.
func runeStart(b []byte, i int) int {
	for j := i; j < len(b) && j >= 0 && i-j < utf8.UTFMax; j-- {
		if utf8.RuneStart(b[j]) {
			return j
		}
	}
	return i
}
