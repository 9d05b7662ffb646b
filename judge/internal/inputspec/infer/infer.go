// Package infer guesses an input spec from samples alone, so that an input can be
// shrunk although nobody has described it.
//
// It works in two steps. A search finds the outline that all samples share: their
// lines, their repeats, and which numbers count what (outline.go, search.go). Then
// the values of each field are tallied, and the outline is written as the source
// of a spec (tally.go, describe.go, peel.go). Package inputspec parses that source
// as it would a user's, and must find every sample valid.
package infer

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"cairn/judge/internal/inputspec"
)

// maxSampleBytes limits how much of the samples is read.
const maxSampleBytes = 8 << 20

// A Shape is a guess at a spec. An input of the shape looks like the samples, but
// nothing shows that it is valid. Goroutines may share a Shape.
type Shape struct {
	spec    *inputspec.Spec // nil if none fits
	samples [][]byte
}

// From guesses which numbers of the samples are counts, how cases nest and
// end, and what range each value has. Counts may go as low as 1; other values
// keep to what was seen, including being sorted, distinct or bounded by a count.
//
// A few dozen samples give a good guess. It reads them in order, passing over
// any that would take the total beyond 8 MB, so put the failing input first.
// The Shape refers to the samples, which must not change afterwards.
func From(samples [][]byte) *Shape {
	s := new(Shape)
	total := 0
	for _, sample := range samples {
		if len(s.samples) == 0 || total+len(sample) <= maxSampleBytes {
			s.samples = append(s.samples, sample)
			total += len(sample)
		}
	}
	// Short samples refute a wrong outline soonest.
	slices.SortStableFunc(s.samples, func(a, b []byte) int { return cmp.Compare(len(a), len(b)) })
	texts := make([][]textLine, len(s.samples))
	for i, sample := range s.samples {
		texts[i] = splitLines(sample)
	}
	markLengths(texts)
	if outline := findOutline(texts); outline != nil {
		s.spec = describeBest(outline, texts, s.accepts)
	}
	return s
}

// accepts parses a spec and returns it if every sample is valid in it.
func (s *Shape) accepts(source string) *inputspec.Spec {
	spec, err := inputspec.Parse(source)
	if err != nil || slices.ContainsFunc(s.samples, func(sample []byte) bool { return !valid(spec, sample) }) {
		return nil
	}
	return spec
}

func valid(spec *inputspec.Spec, input []byte) bool {
	return spec.Validate(bytes.NewReader(input)) == nil
}

// String returns the source of the spec, or "" if none fits the samples.
func (s *Shape) String() string {
	if s.spec == nil {
		return ""
	}
	return s.spec.String()
}

// Shrink is [inputspec.Spec.ShrinkLike], with input as one more sample. If no spec
// fits then, it is [inputspec.ShrinkText]. The error is always nil.
func (s *Shape) Shrink(ctx context.Context, input []byte, fails func(candidate []byte) bool) ([]byte, error) {
	if !slices.ContainsFunc(s.samples, func(sample []byte) bool { return bytes.Equal(sample, input) }) {
		samples := append([][]byte{input}, s.samples...)
		if s.spec != nil && valid(s.spec, input) {
			s = &Shape{s.spec, samples}
		} else {
			s = From(samples)
		}
	}
	if s.spec == nil {
		return inputspec.ShrinkText(ctx, s.samples, input, fails), nil
	}
	return s.spec.ShrinkLike(ctx, s.samples, input, fails)
}
