package num

import (
	"bytes"
	"slices"
	"strconv"
)

// This file reads and writes numbers as they stand in an input.

// Append writes a/10^places with exactly that many decimal places.
func Append(out []byte, a Int, places int) []byte {
	if a.Negative() {
		out, a = append(out, '-'), a.Neg()
	}
	start := len(out)
	if a.High == 0 {
		out = strconv.AppendUint(out, a.Low, 10)
	} else {
		out = a.big().Append(out, 10)
	}
	if places == 0 {
		return out
	}
	for len(out)-start <= places {
		out = slices.Insert(out, start, '0')
	}
	return slices.Insert(out, len(out)-places, '.')
}

func (a Int) Text(places int) string { return string(Append(nil, a, places)) }
func (a Int) String() string         { return a.Text(0) }

// Parse reads a number with at most the given decimal places and returns it
// multiplied by 10^places. It refuses a plus sign, an exponent, leading zeros
// and the integer -0.
func Parse(token []byte, places int) (Int, bool) {
	minus := len(token) > 0 && token[0] == '-'
	if minus {
		token = token[1:]
	}
	var fraction []byte
	if places > 0 {
		var point bool
		token, fraction, point = bytes.Cut(token, []byte{'.'})
		if point && len(fraction) == 0 || len(fraction) > places {
			return Zero, false
		}
	}
	if len(token) == 0 || token[0] == '0' && (len(token) > 1 || minus && places == 0) {
		return Zero, false
	}
	n, ok := appendDigits(Zero, token)
	if ok && places > 0 {
		n, ok = appendDigits(n, fraction)
		n = n.Mul(Pow10(places - len(fraction)))
	}
	if minus {
		n = n.Neg()
	}
	return n, ok
}

func appendDigits(n Int, digits []byte) (Int, bool) {
	for _, c := range digits {
		switch {
		case c < '0' || c > '9':
			return Zero, false
		case n.High == 0 && n.Low < 1e18:
			n.Low = n.Low*10 + uint64(c-'0')
		default:
			n = n.Mul(Of(10)).Plus(int(c - '0'))
		}
	}
	return n, true
}

// ParseAny reads a number that an input spec could describe, with the decimal places that it has.
func ParseAny(word []byte) (v Int, places int, ok bool) {
	if i := bytes.IndexByte(word, '.'); i >= 0 {
		places = len(word) - i - 1
	}
	if places > MaxPlaces || len(word) > 40 {
		return Zero, 0, false
	}
	v, ok = Parse(word, places)
	return v, places, ok && Any64.Contains(v.Div(Pow10(places)))
}
