package inputspec

import (
	"bytes"
	"slices"
	"strconv"
)

// textRules are what samples that fit no shape still show. The zero value allows any deletion.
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

func learnTextRules(samples [][]byte) textRules {
	if len(samples) < enoughEvidence {
		return textRules{}
	}
	r := textRules{counted: true, widths: map[lineKind]bool{}}
	texts, commands := make([][]textLine, len(samples)), map[string]bool{}
	for i, sample := range samples {
		texts[i] = splitLines(sample)
		r.counted = r.counted && len(texts[i]) > 0 && texts[i][0].lastText == 0
		for _, line := range texts[i] {
			word, _ := nextWord(line.text)
			r.widths[lineKind{string(word), line.words}], commands[string(word)] = true, true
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

func findLineCount(texts [][]textLine) *lineCount {
	const head = 4 // lines that can come before those counted
	for line := range min(head, len(texts[0])) {
		for word := range min(texts[0][line].words, maxSingles) {
			uncounted := func(lines []textLine) int {
				if line < len(lines) && word < lines[line].words {
					if n, err := strconv.Atoi(string(bytes.Fields(lines[line].text)[word])); err == nil && n >= 0 {
						return len(lines) - n
					}
				}
				return -1
			}
			fixed := uncounted(texts[0])
			if line < fixed && fixed <= head && !slices.ContainsFunc(texts, func(lines []textLine) bool { return uncounted(lines) != fixed }) {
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

// dropLines returns the lines without some after the head and with their count corrected, or nil if that cannot be done.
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
