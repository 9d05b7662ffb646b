package inputspec

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"cairn/judge/internal/inputspec/internal/num"
)

// maxSampleBytes limits how much of the samples Infer reads.
const maxSampleBytes = 8 << 20

// A Shape is a guess at a format, made from samples alone. An input of the
// shape looks like the samples, but nothing shows that it is valid.
type Shape struct {
	format  *Spec // nil if no shape fits
	samples [][]byte
}

// Infer guesses which numbers of the samples are counts, how cases nest and
// end, and what range each value has. Counts may go as low as 1; other values
// keep to what was seen, including being sorted, distinct or bounded by a count.
//
// A few dozen samples give a good guess. It reads them in order, passing over
// any that would take the total beyond 8 MB, so put the failing input first.
// The Shape refers to the samples, which must not change afterwards.
func Infer(samples [][]byte) *Shape {
	s, total := new(Shape), 0
	for _, sample := range samples {
		if len(s.samples) == 0 || total+len(sample) <= maxSampleBytes {
			s.samples, total = append(s.samples, sample), total+len(sample)
		}
	}
	// Short samples refute a wrong layout soonest.
	slices.SortStableFunc(s.samples, func(a, b []byte) int { return cmp.Compare(len(a), len(b)) })
	texts := make([][]textLine, len(s.samples))
	for i, sample := range s.samples {
		texts[i] = splitLines(sample)
	}
	markLengths(texts)
	if layout := findLayout(texts); layout != nil {
		s.format = describeBest(layout, texts, s.accepts)
	}
	return s
}

// accepts parses a format and returns it if every sample is valid in it.
func (s *Shape) accepts(source string) *Spec {
	f, err := Parse(source)
	if err != nil || slices.ContainsFunc(s.samples, func(sample []byte) bool { return f.read(sample, nil) != nil }) {
		return nil
	}
	return f
}

// String returns the shape as a format that [Parse] accepts, or "" if no shape fits the samples.
func (s *Shape) String() string {
	if s.format == nil {
		return ""
	}
	return s.format.source
}

// Shrink is [Spec.Shrink] for the inferred format, except that it only edits
// input, and keeps rules that every sample shows but no format can state, such
// as a range for each kind of query. Input counts as one more sample. If no
// shape fits then, Shrink only deletes lines and words. The error is always nil.
func (s *Shape) Shrink(ctx context.Context, input []byte, fails func(candidate []byte) bool) ([]byte, error) {
	if !slices.ContainsFunc(s.samples, func(sample []byte) bool { return bytes.Equal(sample, input) }) {
		samples := append([][]byte{input}, s.samples...)
		if s.format != nil && s.format.read(input, nil) == nil {
			s = &Shape{s.format, samples}
		} else {
			s = Infer(samples)
		}
	}
	if s.format == nil {
		return ShrinkText(ctx, s.samples, input, fails), nil
	}
	return s.format.shrink(ctx, input, fails, learnRules(s.format, s.samples))
}

// A textLine is one line of a sample.
type textLine struct {
	text     []byte
	words    int
	lastText int  // how many words there are up to the last that is not a number
	isLength bool // it gives the length of a string on the next line
}

// markLengths finds the lines that give the length of a string, if they are too many for chance.
func markLengths(samples [][]textLine) {
	var found []*textLine
	total := 0
	for _, lines := range samples {
		total += len(lines)
		for i := 1; i < len(lines); i++ {
			word, _ := nextWord(lines[i].text)
			if len(word) < 4 && lines[i].lastText == 0 || lines[i-1].lastText > 0 || lines[i-1].words > maxSingles {
				continue
			}
			if slices.Contains(strings.Fields(string(lines[i-1].text)), strconv.Itoa(len(word))) {
				found = append(found, &lines[i-1])
			}
		}
	}
	for _, line := range found {
		line.isLength = 8*len(found) >= total
	}
}

func splitLines(sample []byte) []textLine {
	var lines []textLine
	for text := range bytes.Lines(bytes.TrimRight(sample, " \t\r\n")) {
		line := textLine{text: text}
		for word, rest := nextWord(text); len(word) > 0; word, rest = nextWord(rest) {
			line.words++
			if _, _, ok := num.ParseAny(word); !ok {
				line.lastText = line.words
			}
		}
		lines = append(lines, line)
	}
	return lines
}

func nextWord(text []byte) (word, rest []byte) {
	for len(text) > 0 && isSpace(text[0]) {
		text = text[1:]
	}
	end := 0
	for end < len(text) && !isSpace(text[end]) {
		end++
	}
	return text[:end], text[end:]
}
