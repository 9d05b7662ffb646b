package compare

import (
	"math"
	"math/big"
)

const (
	// maxDigits is how many significant digits a number keeps. The exact
	// expansion of a float64 has at most 767.
	maxDigits = 1024

	// maxMagnitude bounds the powers of ten that arithmetic is done on. It
	// lies beyond the range of a long double.
	maxMagnitude = 6000

	// maxExponent is where a written exponent saturates: far beyond what the
	// digits before it can cancel, and far short of overflow.
	maxExponent = 1 << 50
)

// scanState is how far a token has come through the grammar
// [+-] (digits [. [digits]] | . digits) [(e|E) [+-] digits].
type scanState uint8

const (
	atStart scanState = iota
	afterSign
	inInteger
	afterBarePoint
	inFraction
	afterE
	afterExponentSign
	inExponent
	malformed
)

// A number is a decimal number scanned piece by piece in bounded memory.
// Its value is ±0.digits × 10^magnitude().
type number struct {
	state    scanState
	negative bool
	digits   []byte // no leading zeros; empty for zero
	dropped  bool   // a digit other than 0 did not fit
	point    int64  // where the decimal point is, counted from the first of digits

	exponent         int64
	negativeExponent bool
}

func (n *number) reset() { *n = number{digits: n.digits[:0]} }

func (n *number) set(from *number) {
	digits := append(n.digits[:0], from.digits...)
	*n = *from
	n.digits = digits
}

func (n *number) valid() bool {
	return n.state == inInteger || n.state == inFraction || n.state == inExponent
}

// finish scans the rest of the token in s and reports whether it is a number.
func (n *number) finish(s *stream) bool {
	for n.state != malformed && !endsToken(s.peek()) {
		s.pos += n.scan(s.rest())
	}
	return n.valid()
}

// scan takes bytes up to white space or a syntax error and returns how many.
func (n *number) scan(b []byte) int {
	for i, c := range b {
		switch {
		case n.state == malformed:
			return i
		case '0' <= c && c <= '9':
			n.scanDigit(c)
		case isSpace(int(c)):
			return i
		case (c == '+' || c == '-') && n.state == atStart:
			n.state, n.negative = afterSign, c == '-'
		case (c == '+' || c == '-') && n.state == afterE:
			n.state, n.negativeExponent = afterExponentSign, c == '-'
		case c == '.' && n.state < inInteger:
			n.state = afterBarePoint
		case c == '.' && n.state == inInteger:
			n.state = inFraction
		case (c == 'e' || c == 'E') && (n.state == inInteger || n.state == inFraction):
			n.state = afterE
		default:
			n.state = malformed
		}
	}
	return len(b)
}

func (n *number) scanDigit(c byte) {
	leadingZero := c == '0' && len(n.digits) == 0
	switch {
	case n.state >= afterE:
		n.state = inExponent
		n.exponent = min(10*n.exponent+int64(c-'0'), maxExponent)
		return
	case n.state >= afterBarePoint:
		n.state = inFraction
		if leadingZero {
			n.point--
		}
	default:
		n.state = inInteger
		if !leadingZero {
			n.point++
		}
	}
	if len(n.digits) == maxDigits {
		n.dropped = n.dropped || c != '0'
	} else if !leadingZero {
		n.digits = append(n.digits, c)
	}
}

func (n *number) magnitude() int64 {
	switch {
	case len(n.digits) == 0:
		return 0
	case n.negativeExponent:
		return n.point - n.exponent
	}
	return n.point + n.exponent
}

// approximate returns n to about 15 digits, or false if it is near or past the
// ends of the range of a float64.
func (n *number) approximate() (float64, bool) {
	magnitude := n.magnitude()
	if magnitude < -250 || magnitude > 250 {
		return 0, false
	}
	head := n.digits[:min(len(n.digits), 18)]
	var mantissa int64
	for _, c := range head {
		mantissa = 10*mantissa + int64(c-'0')
	}
	if n.negative {
		mantissa = -mantissa
	}
	return float64(mantissa) * math.Pow10(int(magnitude)-len(head)), true
}

// exact returns the value of the digits that n kept, and a bound on what it
// lost, usually 0. The magnitude must not exceed maxMagnitude.
func (n *number) exact() (value, lost *big.Rat) {
	value, lost = new(big.Rat), new(big.Rat)
	magnitude := n.magnitude()
	if magnitude < -maxMagnitude {
		return value, powerOfTen(-maxMagnitude)
	}
	if len(n.digits) == 0 {
		return value, lost
	}
	unit := powerOfTen(magnitude - int64(len(n.digits)))
	mantissa, _ := new(big.Int).SetString(string(n.digits), 10)
	if n.negative {
		mantissa.Neg(mantissa)
	}
	if n.dropped {
		lost = unit
	}
	return value.Mul(value.SetInt(mantissa), unit), lost
}

func powerOfTen(e int64) *big.Rat {
	power := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(max(e, -e)), nil))
	if e < 0 {
		power.Inv(power)
	}
	return power
}
