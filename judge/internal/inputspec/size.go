package inputspec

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
	count     num // how far a length may exceed its least
	magnitude num // how far a value may be from the allowed value nearest to zero
	bytes     num
}

func (f *Spec) scaleFor(size Size) scale {
	counts, magnitudes := size.Lengths, size.Values
	// Counts double every five sizes. Magnitudes start alike and speed up to span 64 bits.
	s := scale{
		count:     doubled(counts * 20),
		magnitude: doubled(magnitudes*20 + magnitudes*magnitudes*magnitudes*45/10_000).plus(1),
	}
	if counts == MaxSize {
		s.count = numOf(stretchedBytes)
	}
	widest := 1
	for _, it := range f.items {
		widest = max(widest, it.width)
	}
	s.bytes = numOf(usualBytes)
	if peak := peakBytes(f.body); !numOf(stretchedBytes).less(peak) {
		s.bytes = s.bytes.max(peak)
	}
	s.bytes = s.bytes.min(s.count.mul(numOf(4)).plus(8 + 2*len(f.items)).mul(numOf(widest)))
	return s
}

// doubled returns 2 doubled hundredths/100 times, in a straight line between
// whole doublings. It avoids floating point, which varies between processors.
func doubled(hundredths int) num {
	return pow2(1 + hundredths/100).mul(numOf(100 + hundredths%100)).div(numOf(100))
}

// peakBytes estimates the room in which each list can reach its greatest
// length, though not all lists nested in each other at once.
func peakBytes(items []*item) num {
	total := zero
	for _, it := range items {
		switch it.kind {
		case scalar:
			total = total.plus(it.width)
		case repeat:
			line := 0
			for _, inner := range it.body {
				line += inner.width + 1
			}
			total = total.add(peakBytes(it.body).max(it.extent.hi.mul(numOf(line))))
		default:
			total = total.add(it.extent.hi.mul(numOf(it.width))).plus(1)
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
	return 1 + max(len(it.values.lo.extent.lo.text(it.places)), len(it.values.hi.extent.hi.text(it.places)))
}

// window returns the part of r within reach of its value nearest to zero.
func window(r interval, reach num) interval {
	centre := r.clamp(zero)
	return interval{r.clamp(centre.sub(reach)), r.clamp(centre.add(reach))}
}
