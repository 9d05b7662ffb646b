// Package compare decides whether a program's output matches the answer.
//
// A comparison reads each side once, in constant memory however long its lines
// and tokens are, except that Numbers holds one number of the answer and Contains
// one line. White space means the six ASCII characters space, \t, \n,
// \v, \f and \r; NUL, a byte order mark and Unicode spaces are ordinary text.
// A failure to read either side is an error, never a verdict.
package compare

import (
	"fmt"
	"io"
	"math"
	"sync"
)

// A Mode says which differences between output and answer do not count.
// The empty Mode means Tokens.
type Mode string

const (
	// Tokens compares the words between white space.
	Tokens Mode = "tokens"
	// Lines compares line by line, ignoring white space at the end of each
	// line and blank lines at the end of the text.
	Lines Mode = "lines"
	// Exact compares bytes.
	Exact Mode = "exact"
	// Floats is like Tokens, but where the answer has a decimal number, such
	// as 3, -.5 or 1e-9, it accepts any decimal number within tolerance.
	// Nan, inf, hexadecimal and digits with separators are not numbers.
	Floats Mode = "floats"
	// Numbers compares the values of all the decimal numbers, in order, and ignores
	// other text. The digits of x2 and 3rd are not numbers, and 1-5 and 1,000 are two each.
	Numbers Mode = "numbers"
	// Contains accepts an output in which each line of the answer appears, in order, as
	// whole words. Any white space stands for any other. Punctuation ends a word, but
	// -5, 2.5, 1,000, yes/no and *** are one each.
	Contains Mode = "contains"
	// TokensByLine is like Tokens, but each must be on the same line as in the answer.
	TokensByLine Mode = "tokens-by-line"
	// ExactLines is like Exact, but the output's lines may end in \r\n, and further
	// line ends may follow it.
	ExactLines Mode = "exact-lines"
)

// Modes returns those that users may name. The others are other judges' own.
func Modes() []Mode { return []Mode{Tokens, Lines, Exact, Floats, Numbers, Contains} }

// Tolerates reports whether a rule's tolerances apply in this mode.
func (m Mode) Tolerates() bool { return m == Floats || m == Numbers }

// SkipsText reports whether an output may have text that the answer lacks. An answer
// with nothing to look for is then matched by an empty output, and by many others.
func (m Mode) SkipsText() bool { return m == Numbers || m == Contains }

// A Rule is a way to compare. The zero Rule compares tokens.
type Rule struct {
	Mode Mode

	// Absolute and Relative are the tolerances of Floats and Numbers. A number passes if
	// |output-answer| <= max(Absolute, Relative*|answer|), evaluated in
	// decimal, so 0.4 is within 0.1 of 0.3 and large integers lose no digits.
	Absolute, Relative float64

	// IgnoreCase makes A to Z equal to a to z, in every mode. Other letters
	// keep their case.
	IgnoreCase bool

	// SameSpace requires identical white space before, between and after the
	// tokens. It makes Tokens and Lines as strict as Exact, and leaves Floats
	// its tolerance. It has no effect on Numbers and Contains.
	SameSpace bool
}

// Compare returns nil, nil if output matches answer, and otherwise the first
// mismatch. After a mismatch it may leave the rest of either reader unread.
// It is safe for concurrent use.
func (r Rule) Compare(output, answer io.Reader) (*Mismatch, error) {
	c := comparers.Get().(*comparer)
	defer comparers.Put(c)
	return c.compare(r, output, answer)
}

func (r Rule) validate() error {
	switch r.Mode {
	case "", Tokens, Lines, TokensByLine, ExactLines, Exact, Contains:
		return nil
	case Floats, Numbers:
		for _, tolerance := range []float64{r.Absolute, r.Relative} {
			if tolerance < 0 || math.IsNaN(tolerance) || math.IsInf(tolerance, 0) {
				return fmt.Errorf("invalid tolerance %v: use a number that is 0 or more, such as 1e-6", tolerance)
			}
		}
		return nil
	}
	return fmt.Errorf("unknown comparison %q: use tokens, lines, exact, floats, numbers or contains", r.Mode)
}

// A comparer walks output and answer in step. The modes that skip no text
// pass identical bytes in bulk, and apply their own rule only where they differ.
type comparer struct {
	rule      Rule
	out, ans  stream
	got, want number

	// apart says that the difference marked in the streams starts a token or
	// a line, so what comes before it does not belong in an excerpt.
	apart bool

	// spacing says that Floats marked a difference in white space.
	spacing bool
}

var comparers = sync.Pool{New: func() any { return newComparer(64 << 10) }}

func newComparer(bufferSize int) *comparer {
	c := new(comparer)
	c.out.buf = make([]byte, 0, bufferSize)
	c.ans.buf = make([]byte, 0, bufferSize)
	return c
}

func (c *comparer) compare(rule Rule, output, answer io.Reader) (*Mismatch, error) {
	if err := rule.validate(); err != nil {
		return nil, err
	}
	if rule.SameSpace && rule.Mode != Floats && !rule.Mode.SkipsText() {
		rule.Mode = Exact
	}
	c.rule = rule
	c.apart, c.spacing = false, false
	c.out.open(output)
	c.ans.open(answer)
	defer func() { c.out.src, c.ans.src = nil, nil }()

	start := c.inspectStart()
	var m *Mismatch
	switch {
	case rule.Mode == Numbers:
		m = c.compareNumbers()
	case rule.Mode == Contains:
		m = c.searchLines()
	case !c.match():
		m = c.describe(start)
	}
	if m != nil && m.Got == "" && start.blank {
		m.Line, m.Column = 1, 1
	}
	if err := c.out.failure(); err != nil {
		return nil, fmt.Errorf("reading the output: %w", err)
	}
	if err := c.ans.failure(); err != nil {
		return nil, fmt.Errorf("reading the answer: %w", err)
	}
	return m, nil
}
