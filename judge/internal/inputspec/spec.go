// Package inputspec turns one description of a problem's input into a validator,
// a random generator and a shrinker. docs/input-format.md defines the language.
//
// Whatever a Spec generates, and every candidate that it offers while
// shrinking, passes its Validate. Generating and shrinking depend only on
// their arguments. A Spec or Shape never changes once made, so goroutines
// may share it. Work and memory are bounded whatever the format says, and
// error messages hold no control characters whatever the input holds.
//
// Where no spec was written, package infer guesses one from a generator's outputs.
package inputspec

import (
	"fmt"
	"strconv"

	"cairn/judge/internal/inputspec/internal/num"
)

// A Spec describes the valid inputs of a problem. Make one with [Parse].
type Spec struct {
	source string
	body   []*item
	items  []*item // all items at any depth, indexed by id
	sums   []*sum
}

// String returns the text that the format was parsed from.
func (f *Spec) String() string { return f.source }

// An Error is a fault at a place in a format or in an input.
type Error struct {
	// OnlySpacing says that the input is valid but for its white space.
	OnlySpacing bool

	Line, Column int // both start at 1; columns count characters
	Message      string
}

func (e *Error) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Message)
}

type kind uint8

const (
	scalar kind = iota // one number
	array              // numbers separated by spaces
	text               // characters with nothing between them
	repeat             // a block of lines; also the rows of a grid, the edges of a graph, and an alternative
)

// An item is a field of a line, or a repeat. Each time it occurs in an input it
// has one measure, which later expressions may use: a scalar's value, or else
// the number of elements.
type item struct {
	kind   kind
	name   string
	id     int   // position in the source, counting items
	offset int   // position in the source, counting bytes
	parent *item // the enclosing repeat; nil at the top

	measure bounds
	extent  num.Range // every measure that the item can have
	used    bool      // some expression mentions it
	isCount bool      // the length of some list, or the order of a graph, depends on it
	indexed bool      // some expression mentions the position in it
	sums    []*sum    // the sums that grow once it is read

	values           bounds   // of a scalar, or of each element; for text, positions in alphabet
	places           int      // decimals are held multiplied by 10^places
	width            int      // the most bytes that one value takes
	alphabet         string   // in ascending order, but for once at its end
	once             string   // characters that the string or its grid holds exactly once
	words            []string // if set, a value is a position in these
	parity           string   // of a scalar: "even", "odd" or ""
	distinct, sorted bool     // for a scalar, down the passes of its repeat
	descending       bool     // it is sorted the other way
	endsLine         bool

	body       []*item
	count      span // where a repeat's count is written, or would be; the whole of an alternative
	toEOF      bool
	terminator []string
	graph      *graph // if set, the first two items of body are the ends of an edge
	tag        *item  // if set, this is an alternative of the line that tag starts
}

// isColumn reports whether a number has a rule that spans the passes of its repeat.
func (it *item) isColumn() bool { return it.kind == scalar && (it.sorted || it.distinct) }

func (it *item) fitsParity(v num.Int) bool {
	return it.parity == "" || (it.parity == "odd") == (v.Low&1 == 1)
}

// bounds is an inclusive range whose ends may depend on earlier items.
type bounds struct{ lo, hi *expr }

// fixed reports whether the range was written as a single expression.
func (b bounds) fixed() bool { return b.lo == b.hi }

func (b bounds) eval(env []num.Int) num.Range { return num.Between(b.lo.eval(env), b.hi.eval(env)) }

// A sum limits the total of term within each pass of scope, or within the whole
// input if scope is nil.
type sum struct {
	id    int
	term  *expr
	limit num.Int
	scope *item

	offset  int  // of the statement in the source
	written span // the limit in the source
}

// A span is a range of bytes in the source.
type span struct{ from, to int }

// errorAt locates a message at a byte offset of src.
func errorAt[T string | []byte](src T, offset int, message string, args ...any) *Error {
	e := &Error{Line: 1, Column: 1, Message: fmt.Sprintf(message, args...)}
	for i := range offset {
		if c := src[i]; c == '\n' {
			e.Line, e.Column = e.Line+1, 1
		} else if c&0xC0 != 0x80 {
			e.Column++
		}
	}
	return e
}

// quote makes a user's text short and safe to print.
func quote[T string | []byte](s T) string {
	const longest = 40
	if len(s) > longest {
		return strconv.Quote(string(s[:longest])) + "..."
	}
	return strconv.Quote(string(s))
}
