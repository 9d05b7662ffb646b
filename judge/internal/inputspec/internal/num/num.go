// Package num is the exact arithmetic of input specs: integers of 128 bits that need no
// allocation, and ranges of them. A decimal is held multiplied by a power of ten.
package num

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"slices"
)

// An Int is a signed 128-bit integer: wide enough for both int64 and uint64, and
// for either with 18 decimal places. Arithmetic saturates at ±[Huge].
type Int struct {
	High int64
	Low  uint64
}

// MaxPlaces is the most decimal places that a number may have.
const MaxPlaces = 18

// Constants.
var (
	Zero = Int{}
	One  = Int{Low: 1}
	Huge = Int{High: 1 << 61}
)

// Of converts an int.
func Of(n int) Int { return Int{int64(n) >> 63, uint64(n)} }

func (a Int) Less(b Int) bool { return a.High < b.High || a.High == b.High && a.Low < b.Low }
func (a Int) Negative() bool  { return a.High < 0 }

func (a Int) Compare(b Int) int {
	if a.High != b.High {
		return cmp.Compare(a.High, b.High)
	}
	return cmp.Compare(a.Low, b.Low)
}

func (a Int) Min(b Int) Int {
	if b.Less(a) {
		return b
	}
	return a
}

func (a Int) Max(b Int) Int {
	if a.Less(b) {
		return b
	}
	return a
}

func (a Int) Neg() Int {
	lo, borrow := bits.Sub64(0, a.Low, 0)
	return Int{-a.High - int64(borrow), lo}
}

func (a Int) Abs() Int {
	if a.Negative() {
		return a.Neg()
	}
	return a
}

func (a Int) Add(b Int) Int {
	lo, carry := bits.Add64(a.Low, b.Low, 0)
	return Int{a.High + b.High + int64(carry), lo}.Min(Huge).Max(Int{High: -Huge.High})
}

func (a Int) Sub(b Int) Int  { return a.Add(b.Neg()) }
func (a Int) Plus(n int) Int { return a.Add(Of(n)) }
func (a Int) Xor(b Int) Int  { return Int{a.High ^ b.High, a.Low ^ b.Low} }
func (a Int) Half() Int      { return Int{a.High >> 1, a.Low>>1 | uint64(a.High)<<63} }

func (a Int) Mul(b Int) Int {
	x, y := a.Abs(), b.Abs()
	if y.High != 0 {
		x, y = y, x
	}
	product := Huge
	if y.High == 0 {
		carry, lo := bits.Mul64(x.Low, y.Low)
		over, hi := bits.Mul64(uint64(x.High), y.Low)
		if hi, more := bits.Add64(hi, carry, 0); over == 0 && more == 0 && hi < uint64(Huge.High) {
			product = Int{int64(hi), lo}
		}
	}
	if a.Negative() != b.Negative() {
		return product.Neg()
	}
	return product
}

// Div rounds down. The divisor must be positive.
func (a Int) Div(b Int) Int {
	switch {
	case a.Negative():
		return a.Neg().Plus(-1).Div(b).Plus(1).Neg()
	case b.High == 0:
		lo, _ := bits.Div64(uint64(a.High)%b.Low, a.Low, b.Low)
		return Int{int64(uint64(a.High) / b.Low), lo}
	}
	return Int{Low: new(big.Int).Div(a.big(), b.big()).Uint64()}
}

// Pow needs a base and an exponent that are not negative.
func (a Int) Pow(b Int) Int {
	result := One
	for range b.Min(Of(128)).Int() {
		result = result.Mul(a)
	}
	return result
}

// powersOf10 ends with the first power that saturates.
var powersOf10 = func() (powers [39]Int) {
	for i := range powers {
		powers[i] = Of(10).Pow(Of(i))
	}
	return powers
}()

func Pow10(n int) Int { return powersOf10[min(n, len(powersOf10)-1)] }

// Pow2 needs 0 <= n <= 125.
func Pow2(n int) Int {
	if n < 64 {
		return Int{Low: 1 << n}
	}
	return Int{High: 1 << (n - 64)}
}

// BitLen needs a number that is not negative.
func (a Int) BitLen() int {
	if a.High != 0 {
		return 64 + bits.Len64(uint64(a.High))
	}
	return bits.Len64(a.Low)
}

// Int saturates at ±(2^31-1), which exceeds the length of any list.
func (a Int) Int() int {
	return int(int64(a.Min(Of(math.MaxInt32)).Max(Of(-math.MaxInt32)).Low))
}

func (a Int) big() *big.Int {
	n := big.NewInt(a.High)
	return n.Lsh(n, 64).Add(n, new(big.Int).SetUint64(a.Low))
}

// Ranked returns the different values in ascending order.
func Ranked(values []Int) []Int {
	sorted := slices.Clone(values)
	slices.SortFunc(sorted, Int.Compare)
	return slices.Compact(sorted)
}
