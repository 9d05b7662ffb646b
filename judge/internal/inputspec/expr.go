package inputspec

import "cairn/judge/internal/inputspec/internal/num"

type operator uint8

const (
	opConst operator = iota
	opRef
	opIndex // the position in ref
	opIs    // 1 if the operands are equal, or else 0
	opAdd
	opSub
	opMul
	opDiv
	opPow
	opMin
	opMax
)

// An expr is a bound or a length. The parser proves from extent that it cannot
// overflow or divide by zero, so evaluating it never fails.
type expr struct {
	op          operator
	left, right *expr
	ref         *item
	extent      num.Range // every value that it can have
	places      int       // the value is held multiplied by 10^places
	size        int       // how many operators it has
	text        string    // as written, for messages; set on outermost expressions and arguments
}

func constant(n num.Int) *expr { return &expr{op: opConst, extent: num.Point(n)} }

func combine(op operator, left, right *expr, places int) *expr {
	extent := op.over(left.extent, right.extent)
	if left.op == opConst && right.op == opConst {
		return &expr{op: opConst, extent: extent, places: places}
	}
	return &expr{op: op, left: left, right: right, extent: extent, places: places, size: left.size + right.size + 1}
}

// withPlaces returns the same quantity held with at least as many places.
func (e *expr) withPlaces(places int) *expr {
	if places == e.places {
		return e
	}
	scaled := combine(opMul, e, constant(num.Pow10(places-e.places)), places)
	scaled.text = e.text
	return scaled
}

// eval finds the value, given the measure of each earlier item by id.
func (e *expr) eval(env []num.Int) num.Int {
	switch e.op {
	case opConst:
		return e.extent.Lo
	case opRef, opIndex:
		return env[e.ref.id]
	}
	return e.op.apply(e.left.eval(env), e.right.eval(env))
}

// estimate encloses the value, given an interval for each earlier item by id.
func (e *expr) estimate(env []num.Range) num.Range {
	switch e.op {
	case opConst:
		return e.extent
	case opRef, opIndex:
		return env[e.ref.id]
	}
	return e.op.over(e.left.estimate(env), e.right.estimate(env))
}

// refs yields the items that the expression mentions.
func (e *expr) refs(yield func(*item) bool) { e.walk(yield) }

func (e *expr) walk(yield func(*item) bool) bool {
	switch e.op {
	case opConst, opIndex:
		return true
	case opRef:
		return yield(e.ref)
	}
	return e.left.walk(yield) && e.right.walk(yield)
}

func (e *expr) mentions(it *item) bool {
	return !e.walk(func(ref *item) bool { return ref != it })
}

// same reports whether two expressions are built alike, perhaps in two parses of one format.
func (e *expr) same(other *expr) bool {
	switch {
	case e.op != other.op || e.places != other.places:
		return false
	case e.op == opConst:
		return e.extent == other.extent
	case e.op == opRef || e.op == opIndex:
		return e.ref.id == other.ref.id
	}
	return e.left.same(other.left) && e.right.same(other.right)
}

// source returns an outermost expression as written, or the number that a word implied.
func (e *expr) source() string {
	if e.text == "" {
		return e.extent.Lo.Text(e.places)
	}
	return e.text
}

func (op operator) apply(a, b num.Int) num.Int {
	switch op {
	case opIs:
		return num.Of(1 - max(a.Compare(b), b.Compare(a)))
	case opAdd:
		return a.Add(b)
	case opSub:
		return a.Sub(b)
	case opMul:
		return a.Mul(b)
	case opDiv:
		return a.Div(b)
	case opPow:
		return a.Pow(b)
	case opMin:
		return a.Min(b)
	}
	return a.Max(b)
}

// over encloses the results of op on two intervals. With either operand held
// still, every operator but opIs is monotonic in the other, so the corners suffice.
func (op operator) over(a, b num.Range) num.Range {
	r := num.Point(op.apply(a.Lo, b.Lo))
	if a.Lo == a.Hi && b.Lo == b.Hi {
		return r
	} else if op == opIs {
		return num.Between(num.Zero, num.One)
	}
	return r.Include(op.apply(a.Lo, b.Hi)).Include(op.apply(a.Hi, b.Lo)).Include(op.apply(a.Hi, b.Hi))
}
