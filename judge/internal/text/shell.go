package text

import (
	"fmt"
	"strings"
	"unicode"
)

// ShellWord quotes s so that a shell reads it back as one word, unchanged, and
// a terminal shows it as text.
func ShellWord(s string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./:,+@", r)
	}
	if Safe(s) != s {
		var quoted strings.Builder
		for _, b := range []byte(s) {
			if b < ' ' || b > '~' || b == '\'' || b == '\\' {
				fmt.Fprintf(&quoted, `\x%02x`, b)
			} else {
				quoted.WriteByte(b)
			}
		}
		return "$'" + quoted.String() + "'"
	}
	if s != "" && !strings.ContainsFunc(s, special) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
