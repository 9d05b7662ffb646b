package stress

import (
	"bytes"
	"math/bits"
	"strconv"
)

// An extent is how large an input is. Some brute forces are slow in the number
// of values and some in their size, so the two are kept apart.
type extent struct {
	length int // numbers, and characters of other words
	bits   int // of the number furthest from zero
}

func extentOf(input []byte) (e extent) {
	for word := range bytes.FieldsSeq(input) {
		whole, _, _ := bytes.Cut(bytes.TrimPrefix(word, []byte("-")), []byte("."))
		if number, err := strconv.ParseUint(string(whole), 10, 64); err == nil {
			e.length, e.bits = e.length+1, max(e.bits, bits.Len64(number))
		} else {
			e.length += len(word)
		}
	}
	return e
}
