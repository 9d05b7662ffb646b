package inputspec

import (
	"bytes"
	"context"
	"slices"
)

// shrinkText shrinks an input of unknown shape by deleting whole lines, then
// words. It changes no value but a count of lines, and never empties a line or the input.
func shrinkText(ctx context.Context, input []byte, fails func([]byte) bool, learned textRules) []byte {
	s := newSearch(ctx, input, fails)
	lines := bytes.Split(bytes.TrimRight(input, " \t\r\n"), []byte("\n"))
	try := func(edited [][]byte) bool {
		candidate := append(bytes.Join(edited, []byte("\n")), '\n')
		if !s.offer(candidate, s.best, func(c []byte) bool { return len(bytes.TrimSpace(c)) > 0 }) {
			return false
		}
		lines = edited
		return true
	}
	for wins := -1; wins != s.wins; {
		wins = s.wins
		s.dropChunks(s.patience(), func() int { return len(lines) - learned.head(lines) }, func(from, to int) bool {
			kept := learned.dropLines(lines, from+learned.head(lines), to+learned.head(lines))
			return kept != nil && try(kept)
		})
		s.misses = 0
		for i := 0; i < len(lines) && !learned.counted && !s.tired(); i++ {
			words := bytes.Fields(lines[i])
			s.dropChunks(s.patience(), func() int { return len(words) }, func(from, to int) bool {
				kept := slices.Concat(words[:from], words[to:])
				if !learned.allowsLine(kept) || !try(slices.Concat(lines[:i], [][]byte{bytes.Join(kept, []byte(" "))}, lines[i+1:])) {
					return false
				}
				words = kept
				return true
			})
		}
	}
	return s.best
}
