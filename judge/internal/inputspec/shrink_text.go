package inputspec

import (
	"bytes"
	"context"
	"slices"
	"strconv"

	"cairn/judge/internal/inputspec/internal/num"
)

// This file shrinks an input that has no spec.

// ShrinkText is like [Spec.ShrinkLike] for samples that fit no spec. It deletes whole lines,
// then words. It changes no value but a count of lines, and never empties a line or the input.
func ShrinkText(ctx context.Context, samples [][]byte, input []byte, fails func([]byte) bool) []byte {
	s := newSearch(ctx, input, fails)
	learned := learnTextRules(samples)
	lines := bytes.Split(trimEnd(input), []byte("\n"))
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
				line := [][]byte{bytes.Join(kept, []byte(" "))}
				if !learned.allowsLine(kept) || !try(slices.Concat(lines[:i], line, lines[i+1:])) {
					return false
				}
				words = kept
				return true
			})
		}
	}
	return s.best
}

// textRules are what samples that fit no spec still show. The zero value allows any deletion.
type textRules struct {
	counted bool       // every sample starts with a line of numbers, which likely count what follows
	count   *lineCount // nil if no number gives the number of lines
	widths  map[lineKind]bool
}

// A lineCount is the place of a number that says how many lines follow the first few.
type lineCount struct{ line, word, fixedLines int }

// A lineKind is how many words a line has, and its first if that is one of a few commands.
type lineKind struct {
	command string
	words   int
}

func wordsOf(line []byte) [][]byte {
	return bytes.FieldsFunc(line, func(r rune) bool { return r <= ' ' && isSpace(byte(r)) })
}

func learnTextRules(samples [][]byte) textRules {
	if len(samples) < enoughEvidence {
		return textRules{}
	}
	isText := func(word []byte) bool {
		_, _, ok := num.ParseAny(word)
		return !ok
	}
	r := textRules{counted: true, widths: map[lineKind]bool{}}
	commands := map[string]bool{}
	var texts [][][]byte
	for _, sample := range samples {
		lines := slices.Collect(bytes.Lines(trimEnd(sample)))
		texts = append(texts, lines)
		r.counted = r.counted && len(lines) > 0 && !slices.ContainsFunc(wordsOf(lines[0]), isText)
		for _, line := range lines {
			var kind lineKind
			if words := wordsOf(line); len(words) > 0 {
				kind = lineKind{string(words[0]), len(words)}
			}
			r.widths[kind] = true
			commands[kind.command] = true
		}
	}
	if len(commands) > 2*maxWords {
		r.widths = nil
	}
	if r.counted {
		r.count = findLineCount(texts)
	}
	return r
}

func findLineCount(texts [][][]byte) *lineCount {
	const head = 4 // lines that can come before those counted
	for line := range min(head, len(texts[0])) {
		for word := range min(len(wordsOf(texts[0][line])), mostArguments) {
			uncounted := func(lines [][]byte) int {
				if line < len(lines) && word < len(wordsOf(lines[line])) {
					if n, err := strconv.Atoi(string(wordsOf(lines[line])[word])); err == nil && n >= 0 {
						return len(lines) - n
					}
				}
				return -1
			}
			fixed := uncounted(texts[0])
			differs := func(lines [][]byte) bool { return uncounted(lines) != fixed }
			if line < fixed && fixed <= head && !slices.ContainsFunc(texts, differs) {
				return &lineCount{line, word, fixed}
			}
		}
	}
	return nil
}

// head returns how many of the first lines must stay.
func (r textRules) head(lines [][]byte) int {
	switch {
	case !r.counted:
		return 0
	case r.count == nil:
		return len(lines)
	}
	return min(r.count.fixedLines, len(lines))
}

// dropLines removes some lines after the head and corrects their count. It returns nil if it cannot.
func (r textRules) dropLines(lines [][]byte, from, to int) [][]byte {
	kept := slices.Concat(lines[:from], lines[to:])
	c := r.count
	if c == nil {
		return kept
	}
	words := bytes.Fields(kept[c.line])
	if c.word >= len(words) || len(kept) == c.fixedLines {
		return nil
	}
	words[c.word] = strconv.AppendInt(nil, int64(len(kept)-c.fixedLines), 10)
	kept[c.line] = bytes.Join(words, []byte(" "))
	return kept
}

// allowsLine reports whether a line may be cut down to some words.
func (r textRules) allowsLine(words [][]byte) bool {
	return len(words) > 0 && (r.widths == nil || r.widths[lineKind{string(words[0]), len(words)}])
}
