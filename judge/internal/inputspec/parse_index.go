package inputspec

import "cairn/judge/internal/inputspec/internal/num"

// indexName stands, where no value has that name, for the position in an array or the pass of a repeat.
// While such a list is being read or written, the position takes the place of its measure.
const indexName = "i"

// maxIndex is more than any input has room for.
var maxIndex = num.Int{Low: 1 << 40}

// index returns the position in the array whose values are being parsed, or else in the open repeat.
func (p *parser) index(at int) *expr {
	list := repeatAround(p.open)
	if p.array != nil {
		list = p.array
	}
	switch {
	case p.inGrid || list != nil && list.graph != nil:
		p.fail(at, `a grid or a graph has no index i; write its lines as a repeat, as in "repeat n { row[i]: 0..9 }"`)
	case list == nil || p.summing:
		p.fail(at, `"i" is not known here; it is the position in an array or a repeat, as in "p[n-1]: 1..i"`)
	default:
		list.indexed = true
		last := num.Between(num.One, maxIndex).Clamp(list.measure.hi.extent.Hi)
		return &expr{op: opIndex, ref: list, extent: num.Between(num.One, last)}
	}
	return constant(num.Zero)
}

// checkFirstPosition refuses a range that is empty where i is 1, which would allow only empty lists.
func (p *parser) checkFirstPosition(at int, b bounds) {
	if p.err != nil || !b.usesIndex() || p.inAlternative() && p.array == nil {
		return
	}
	var first func(e *expr) num.Range
	first = func(e *expr) num.Range {
		if e.op == opIndex {
			return num.Point(num.One)
		} else if e.left == nil {
			return e.extent
		}
		return e.op.over(first(e.left), first(e.right))
	}
	if first(b.hi).Hi.Less(first(b.lo).Lo) {
		p.fail(at, "%s is empty for the first value, as i counts from 1; the parents of 2..n are "+
			`"p[n-1]: 1..i"`, b.source())
	}
}

// holdsLine reports whether a block always has a line. One that uses i must, so that reading it takes
// no longer than the input is long.
func holdsLine(items []*item) bool {
	for _, it := range items {
		if it.kind != repeat || it.terminator != nil || it.extent.Lo != num.Zero && holdsLine(it.body) {
			return true
		}
	}
	return false
}

func (e *expr) usesIndex() bool {
	return e.op == opIndex || e.left != nil && (e.left.usesIndex() || e.right.usesIndex())
}

func (b bounds) usesIndex() bool { return b.lo.usesIndex() || b.hi.usesIndex() }
