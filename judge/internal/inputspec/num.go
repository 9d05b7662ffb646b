package inputspec

import (
	"bytes"
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"strconv"
)

// A num is a signed 128-bit integer: wide enough for both int64 and uint64, and
// for either with 18 decimal places. Arithmetic saturates at ±huge.
type num struct {
	hi int64
	lo uint64
}

var (
	zero, one = num{}, num{lo: 1}
	huge      = num{hi: 1 << 61}
	any64     = interval{numOf(math.MinInt64), num{lo: math.MaxUint64}}
)

func numOf(n int) num { return num{int64(n) >> 63, uint64(n)} }

func (a num) less(b num) bool { return a.hi < b.hi || a.hi == b.hi && a.lo < b.lo }
func (a num) negative() bool  { return a.hi < 0 }

func (a num) compare(b num) int {
	if a.hi != b.hi {
		return cmp.Compare(a.hi, b.hi)
	}
	return cmp.Compare(a.lo, b.lo)
}

func (a num) min(b num) num {
	if b.less(a) {
		return b
	}
	return a
}

func (a num) max(b num) num {
	if a.less(b) {
		return b
	}
	return a
}

func (a num) neg() num {
	lo, borrow := bits.Sub64(0, a.lo, 0)
	return num{-a.hi - int64(borrow), lo}
}

func (a num) abs() num {
	if a.negative() {
		return a.neg()
	}
	return a
}

func (a num) add(b num) num {
	lo, carry := bits.Add64(a.lo, b.lo, 0)
	return num{a.hi + b.hi + int64(carry), lo}.min(huge).max(num{hi: -huge.hi})
}

func (a num) sub(b num) num  { return a.add(b.neg()) }
func (a num) plus(n int) num { return a.add(numOf(n)) }
func (a num) xor(b num) num  { return num{a.hi ^ b.hi, a.lo ^ b.lo} }
func (a num) half() num      { return num{a.hi >> 1, a.lo>>1 | uint64(a.hi)<<63} }

func (a num) mul(b num) num {
	x, y := a.abs(), b.abs()
	if y.hi != 0 {
		x, y = y, x
	}
	product := huge
	if y.hi == 0 {
		carry, lo := bits.Mul64(x.lo, y.lo)
		over, hi := bits.Mul64(uint64(x.hi), y.lo)
		if hi, more := bits.Add64(hi, carry, 0); over == 0 && more == 0 && hi < uint64(huge.hi) {
			product = num{int64(hi), lo}
		}
	}
	if a.negative() != b.negative() {
		return product.neg()
	}
	return product
}

// div rounds down. The divisor must be positive.
func (a num) div(b num) num {
	switch {
	case a.negative():
		return a.neg().plus(-1).div(b).plus(1).neg()
	case b.hi == 0:
		lo, _ := bits.Div64(uint64(a.hi)%b.lo, a.lo, b.lo)
		return num{int64(uint64(a.hi) / b.lo), lo}
	}
	return num{lo: new(big.Int).Div(a.big(), b.big()).Uint64()}
}

// pow needs a base and an exponent that are not negative.
func (a num) pow(b num) num {
	result := one
	for range b.min(numOf(128)).int() {
		result = result.mul(a)
	}
	return result
}

// powersOf10 ends with the first power that saturates.
var powersOf10 = func() (powers [39]num) {
	for i := range powers {
		powers[i] = numOf(10).pow(numOf(i))
	}
	return powers
}()

func pow10(n int) num { return powersOf10[min(n, len(powersOf10)-1)] }

// pow2 needs 0 <= n <= 125.
func pow2(n int) num {
	if n < 64 {
		return num{lo: 1 << n}
	}
	return num{hi: 1 << (n - 64)}
}

// bitLen needs a number that is not negative.
func (a num) bitLen() int {
	if a.hi != 0 {
		return 64 + bits.Len64(uint64(a.hi))
	}
	return bits.Len64(a.lo)
}

// int saturates at ±(2^31-1), which exceeds the length of any list.
func (a num) int() int {
	return int(int64(a.min(numOf(math.MaxInt32)).max(numOf(-math.MaxInt32)).lo))
}

func (a num) big() *big.Int {
	n := big.NewInt(a.hi)
	return n.Lsh(n, 64).Add(n, new(big.Int).SetUint64(a.lo))
}

// appendNum writes a/10^places with exactly that many decimal places.
func appendNum(out []byte, a num, places int) []byte {
	if a.negative() {
		out, a = append(out, '-'), a.neg()
	}
	start := len(out)
	if a.hi == 0 {
		out = strconv.AppendUint(out, a.lo, 10)
	} else {
		out = a.big().Append(out, 10)
	}
	if places == 0 {
		return out
	}
	for len(out)-start <= places {
		out = insertByte(out, start, '0')
	}
	return insertByte(out, len(out)-places, '.')
}

func insertByte(s []byte, at int, c byte) []byte {
	s = append(s, 0)
	copy(s[at+1:], s[at:])
	s[at] = c
	return s
}

func (a num) text(places int) string { return string(appendNum(nil, a, places)) }
func (a num) String() string         { return a.text(0) }

// parseNum reads a number with at most the given decimal places and returns it
// multiplied by 10^places. It refuses a plus sign, an exponent, leading zeros
// and the integer -0.
func parseNum(token []byte, places int) (num, bool) {
	minus := len(token) > 0 && token[0] == '-'
	if minus {
		token = token[1:]
	}
	var fraction []byte
	if places > 0 {
		var point bool
		token, fraction, point = bytes.Cut(token, []byte{'.'})
		if point && len(fraction) == 0 || len(fraction) > places {
			return zero, false
		}
	}
	if len(token) == 0 || token[0] == '0' && (len(token) > 1 || minus && places == 0) {
		return zero, false
	}
	n, ok := appendDigits(zero, token)
	if ok && places > 0 {
		n, ok = appendDigits(n, fraction)
		n = n.mul(pow10(places - len(fraction)))
	}
	if minus {
		n = n.neg()
	}
	return n, ok
}

func appendDigits(n num, digits []byte) (num, bool) {
	for _, c := range digits {
		switch {
		case !isDigit(c):
			return zero, false
		case n.hi == 0 && n.lo < 1e18:
			n.lo = n.lo*10 + uint64(c-'0')
		default:
			n = n.mul(numOf(10)).plus(int(c - '0'))
		}
	}
	return n, true
}

// An interval holds the numbers from lo to hi inclusive.
type interval struct{ lo, hi num }

func point(a num) interval { return interval{a, a} }

func (r interval) empty() bool         { return r.hi.less(r.lo) }
func (r interval) contains(a num) bool { return !a.less(r.lo) && !r.hi.less(a) }
func (r interval) clamp(a num) num     { return a.min(r.hi).max(r.lo) }
func (r interval) size() num           { return r.hi.sub(r.lo).plus(1).max(zero) }

func (r interval) include(a num) interval { return interval{r.lo.min(a), r.hi.max(a)} }

func (r interval) text(places int) string {
	if r.lo == r.hi {
		return r.lo.text(places)
	}
	return r.lo.text(places) + ".." + r.hi.text(places)
}
