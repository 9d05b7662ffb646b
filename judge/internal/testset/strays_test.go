package testset

import (
	"bufio"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestSkippingPlainTextMissesNoStray(t *testing.T) {
	pieces := []string{"\n", "1234567 ", "x", "\x19\x1b\x00\x7f", "\x1a", "\u00a0", "\u200b", "\ufeff", "\xff", "\xe7\x9f", "石", "\ufffd"}
	check := rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
	})
	for seed := range 2000 {
		text := check.Example(seed)
		var want []stray
		for at := 0; at < len(text); {
			r, size := utf8.DecodeRuneInString(text[at:])
			if fault := strayFault(r, size); fault != "" && !slices.ContainsFunc(want, func(s stray) bool { return s.Fault == fault }) {
				want = append(want, stray{fault, 1 + strings.Count(text[:at], "\n")})
			}
			at += size
		}
		if got, err := findStrays(bufio.NewReaderSize(strings.NewReader(text), 16+seed%40)); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%q: got %v, %v; want %v", text, got, err, want)
		}
	}
}
