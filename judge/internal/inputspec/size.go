package inputspec

import (
	"slices"

	"cairn/judge/internal/inputspec/internal/num"
)

// MaxSize is the size at which [Spec.Generate] reaches a format's real bounds.
const MaxSize = 100

// A Size limits a generated input. Each part runs from 0 to [MaxSize], and is
// clamped to that.
type Size struct {
	Lengths int // how far lengths exceed their least: 2 at 0, doubling every 5
	Values  int // how far values are from zero
}

// plus returns a size that is larger by n in both parts.
func (s Size) plus(n int) Size {
	return Size{min(max(s.Lengths+n, 0), MaxSize), min(max(s.Values+n, 0), MaxSize)}
}

const (
	// An input aims at usualBytes at most, or up to stretchedBytes if one list needs that to reach its bound.
	usualBytes     = 4 << 20
	stretchedBytes = 24 << 20
	// unboundedCases is the most cases generated for a repeat that states no bound.
	unboundedCases = 100_000
)

// A scale is how far one generated input may reach.
type scale struct {
	count     num.Int // how far a length may exceed its least
	magnitude num.Int // how far a value may be from the allowed value nearest to zero
	bytes     num.Int
}

func (f *Spec) scaleFor(size Size) scale {
	counts, magnitudes := size.Lengths, size.Values
	// Counts double every five sizes. Magnitudes start alike and speed up to span 64 bits.
	s := scale{
		count:     doubled(counts * 20),
		magnitude: doubled(magnitudes*20 + magnitudes*magnitudes*magnitudes*45/10_000).Plus(1),
	}
	if counts == MaxSize {
		s.count = num.Of(stretchedBytes)
	}
	widest := 1
	for _, it := range f.items {
		widest = max(widest, it.width)
	}
	s.bytes = num.Of(usualBytes)
	if peak := peakBytes(f.body); !num.Of(stretchedBytes).Less(peak) {
		s.bytes = s.bytes.Max(peak)
	}
	s.bytes = s.bytes.Min(s.count.Mul(num.Of(4)).Plus(8 + 2*len(f.items)).Mul(num.Of(widest)))
	return s
}

// doubled returns 2 doubled hundredths/100 times, in a straight line between
// whole doublings. It avoids floating point, which varies between processors.
func doubled(hundredths int) num.Int {
	return num.Pow2(1 + hundredths/100).Mul(num.Of(100 + hundredths%100)).Div(num.Of(100))
}

// peakBytes estimates the room in which each list can reach its greatest
// length, though not all lists nested in each other at once.
func peakBytes(items []*item) num.Int {
	total := num.Zero
	for _, it := range items {
		switch it.kind {
		case scalar:
			total = total.Plus(it.width)
		case repeat:
			line := 0
			for _, inner := range it.body {
				line += inner.width + 1
			}
			total = total.Add(peakBytes(it.body).Max(it.extent.Hi.Mul(num.Of(line))))
		default:
			total = total.Add(it.extent.Hi.Mul(num.Of(it.width))).Plus(1)
		}
	}
	return total
}

// widthOf returns the most bytes that one value of a field takes.
func widthOf(it *item) int {
	switch it.kind {
	case repeat:
		return 0
	case text:
		return 1
	}
	if it.words != nil {
		return 1 + len(slices.MaxFunc(it.words, func(a, b string) int { return len(a) - len(b) }))
	}
	return 1 + max(len(it.values.lo.extent.Lo.Text(it.places)), len(it.values.hi.extent.Hi.Text(it.places)))
}

// window returns the part of r within reach of its value nearest to zero.
func window(r num.Range, reach num.Int) num.Range {
	centre := r.Clamp(num.Zero)
	return num.Between(r.Clamp(centre.Sub(reach)), r.Clamp(centre.Add(reach)))
}
