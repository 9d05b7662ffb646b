package lang

import (
	"bytes"

	"cairn/judge/internal/memo"
)

// This file gives Windows' spellings of long long their meaning in C and C++.
// The C library here takes %I64d for an int that is 64 columns wide, so a program
// that uses it would build, and then be wrong.

var (
	windowsFormat = memo.Regexp(`%%|%[-+ #0-9.*]*I64[diouxX]`)
	windowsType   = memo.Regexp(`\b__int64\b`)
	ownType       = memo.Regexp(`\b(define|using)\s+__int64\b|\btypedef\b[^;]*\b__int64\s*;`)
)

func withoutWindowsSpellings(source []byte) []byte {
	if bytes.Contains(source, []byte("I64")) {
		source = windowsFormat().ReplaceAllFunc(source, func(format []byte) []byte {
			return bytes.Replace(format, []byte("I64"), []byte("ll"), 1)
		})
	}
	if bytes.Contains(source, []byte("__int64")) && !ownType().Match(source) {
		source = windowsType().ReplaceAll(source, []byte("long long"))
	}
	return source
}
