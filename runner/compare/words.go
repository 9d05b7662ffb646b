package compare

import "unicode/utf8"

// This file says what a word is, for Numbers and Contains. It goes by fixed ranges and
// not by Unicode's tables, so that an exported validator can do exactly the same.

// A script is a set of characters that make words together.
type script uint8

const (
	noScript   script = iota // white space, punctuation and symbols
	alphabetic               // with digits and the underscore
	eastAsian                // written with no space around numbers or Latin words
)

func scriptOf(r rune) script {
	switch {
	case isDigit(r), 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z', r == '_':
		return alphabetic
	case 0xc0 <= r && r < 0x2000 && r != '×' && r != '÷':
		return alphabetic
	case 0x3040 <= r && r < 0xd800:
		return eastAsian
	}
	return noScript
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// firstRune returns the character that b starts with, or eof. Each byte that is not
// UTF-8 is a character of its own.
func firstRune(b []byte) (r rune, size int) {
	const strayBytes = 0xdc00 // among the surrogates, which no text has
	if len(b) == 0 {
		return eof, 0
	}
	if r, size = utf8.DecodeRune(b); r == utf8.RuneError && size == 1 {
		r = strayBytes + rune(b[0])
	}
	return r, size
}

// byteAt returns b[i], or eof.
func byteAt(b []byte, i int) rune {
	if i >= len(b) {
		return eof
	}
	return rune(b[i])
}

// continuesWord reports whether r belongs to one word with the character before it.
func continuesWord(earlier, before, r, after rune) bool {
	switch {
	case r == before, scriptOf(r) != noScript && scriptOf(r) == scriptOf(before):
		return true
	case links(earlier, before, r), links(before, r, after):
		return true
	case before == '-':
		return isDigit(r) || r == '.' && isDigit(after)
	}
	return before == '.' && isDigit(r) && mayPrecedeFraction(earlier)
}

// links reports whether a mark makes one word of its neighbours, as in yes/no or 2.5.
func links(before, mark, after rune) bool {
	switch mark {
	case '-', '/', '\'':
		return scriptOf(before) == alphabetic && scriptOf(after) == alphabetic
	case '.', ',':
		return isDigit(before) && isDigit(after)
	}
	return false
}

// mayPrecedeFraction reports whether ".5" is a half after r, and not a full stop and a 5.
func mayPrecedeFraction(r rune) bool { return scriptOf(r) == noScript && r != '.' }
