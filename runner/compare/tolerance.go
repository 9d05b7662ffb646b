package compare

import (
	"bytes"
	"math"
	"math/big"
	"strconv"
)

// within reports whether got is within tolerance of want. Floating point
// settles the clear cases; those near the boundary get exact arithmetic.
func (r Rule) within(got, want *number) bool {
	x, okX := got.approximate()
	y, okY := want.approximate()
	if okX && okY {
		distance := math.Abs(x - y)
		allowed := max(r.Absolute, r.Relative*math.Abs(y))
		rounding := 1e-14 * (math.Abs(x) + math.Abs(y) + allowed)
		if math.Abs(distance-allowed) > rounding {
			return distance < allowed
		}
	}
	return sameValue(got, want) || r.withinExactly(got, want)
}

// sameValue reports whether a and b are plainly two spellings of one number.
func sameValue(a, b *number) bool {
	if len(a.digits) == 0 || len(b.digits) == 0 {
		return len(a.digits) == len(b.digits)
	}
	return !a.dropped && !b.dropped && a.exponent < maxExponent && b.exponent < maxExponent &&
		a.negative == b.negative && a.magnitude() == b.magnitude() &&
		bytes.Equal(bytes.TrimRight(a.digits, "0"), bytes.TrimRight(b.digits, "0"))
}

// withinExactly accepts only what it can prove: numbers whose verdict rests on
// digits beyond maxDigits or maxMagnitude must be written alike to pass.
func (r Rule) withinExactly(got, want *number) bool {
	if got.magnitude() > maxMagnitude || want.magnitude() > maxMagnitude {
		return false
	}
	x, lostX := got.exact()
	y, lostY := want.exact()
	distance := x.Abs(x.Sub(x, y))
	distance.Add(distance, lostX).Add(distance, lostY)
	return distance.Cmp(asWritten(r.Absolute)) <= 0 ||
		distance.Cmp(y.Mul(y.Abs(y), asWritten(r.Relative))) <= 0
}

// asWritten returns the shortest decimal that rounds to the finite number f,
// which is what the problem's setter wrote.
func asWritten(f float64) *big.Rat {
	r, _ := new(big.Rat).SetString(strconv.FormatFloat(f, 'e', -1, 64))
	return r
}
