package lang

import (
	"bytes"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"cairn/judge/internal/memo"
)

// This file serves [Code.ForWindows].

var (
	windowsFormat = memo.Regexp(`%%|%[-+ #0-9.*]*I64[diouxX]`)
	windowsType   = memo.Regexp(`\b__int64\b`)
	ownType       = memo.Regexp(`\b(define|using)\s+__int64\b|\btypedef\b[^;]*\b__int64\s*;`)
)

// withoutWindowsSpellings gives __int64 and %I64d their meaning. The C library here takes
// %I64d for an int that is 64 columns wide, so the program would build, and then be wrong.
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

var (
	// A macro's argument is matched with it, as a suffix is pasted to that. Comments and
	// strings are matched to be passed over.
	longHere = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`((::)?\bstd::|\b)u?int64_t\b|\bU?INT64_(MAX\b|MIN\b|C\s*\([^()]*\))|` +
			`\.?\b\d[\w.']*|` + cSyntax.quotes().String())
	})
	integer = memo.Regexp(`^(?i)(0x[\da-f']+|\d[\d']*)(u?l?|lu)$`)
)

// withShortLong makes long long what is so on Windows, where long has 32 bits, and is
// long here. C++'s overloads then resolve as they did: testlib's readLong(1, 1000000000000)
// has none for long.
func withShortLong(code []byte) []byte {
	return longHere().ReplaceAllFunc(code, func(match []byte) []byte {
		word := string(match)
		switch number := integer().FindStringSubmatch(word); {
		case strings.ContainsAny(word, `"/`):
		case strings.HasSuffix(word, "uint64_t"):
			word = "__decltype(0ULL)" // unlike two words, this can be called as a cast
		case strings.HasSuffix(word, "int64_t"):
			word = "__decltype(0LL)"
		case strings.Contains(word, "INT64_"):
			word = "(0LL + " + word + ")"
		case number != nil:
			unsigned := strings.Trim(number[2], "lL")
			largest := uint64(math.MaxInt32)
			if unsigned != "" || word[0] == '0' { // only a decimal number must be signed
				largest = math.MaxUint32
			}
			if value, _ := strconv.ParseUint(strings.ReplaceAll(number[1], "'", ""), 0, 64); value > largest {
				word = number[1] + unsigned + "LL"
			}
		}
		return []byte(word)
	})
}
