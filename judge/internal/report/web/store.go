package web

import (
	"cmp"
	"encoding/json"
	"strings"
	"unicode/utf8"
)

// A ref is the number of a line in the store, or 0 for nothing.
type ref int

// A store holds values as lines of JSON, each only once.
type store struct {
	lines []string
	refs  map[string]ref
	err   error // the first value that could not be encoded
}

func (s *store) add(value any) ref {
	line := s.encode(value)
	if line == `""` || line == "{}" || line == "null" {
		return 0
	}
	if s.refs[line] == 0 {
		s.lines = append(s.lines, line)
		s.refs[line] = ref(len(s.lines))
	}
	return s.refs[line]
}

// encode returns JSON that cannot end a script element, or hide its end. Only
// "</" and "<!" can, and sources are full of the other signs that HTML escapes.
func (s *store) encode(value any) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	s.err = cmp.Or(s.err, encoder.Encode(value))
	line := strings.TrimSuffix(b.String(), "\n")
	return strings.ReplaceAll(strings.ReplaceAll(line, "</", `\u003c/`), "<!", `\u003c!`)
}

// byteBase plus a byte is the private character that stands for it.
const byteBase = 0x10ff00

// lossless returns s in a form that survives JSON: a byte that is not UTF-8
// becomes a private character, which the page shows as that byte.
func lossless(s string) string {
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError && size == 1 || r >= byteBase {
			r, size = byteBase+rune(s[0]), 1
		}
		b.WriteRune(r)
		s = s[size:]
	}
	return b.String()
}
