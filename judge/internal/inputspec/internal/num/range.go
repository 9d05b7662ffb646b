package num

import "math"

// A Range holds the numbers from Lo to Hi inclusive.
type Range struct{ Lo, Hi Int }

var (
	// Any64 holds every int64 and every uint64.
	Any64 = Range{Of(math.MinInt64), Int{Low: math.MaxUint64}}
	// All holds every Int.
	All = Range{Huge.Neg(), Huge}
	// None is empty, and is the range to start from with [Range.Include].
	None = Range{Huge, Huge.Neg()}
)

// Between returns the range from lo to hi.
func Between(lo, hi Int) Range { return Range{lo, hi} }

// Point returns the range that holds only a.
func Point(a Int) Range { return Range{a, a} }

func (r Range) Empty() bool         { return r.Hi.Less(r.Lo) }
func (r Range) Contains(a Int) bool { return !a.Less(r.Lo) && !r.Hi.Less(a) }
func (r Range) Clamp(a Int) Int     { return a.Min(r.Hi).Max(r.Lo) }
func (r Range) Size() Int           { return r.Hi.Sub(r.Lo).Plus(1).Max(Zero) }

// Encloses reports whether r contains all that s does.
func (r Range) Encloses(s Range) bool { return s.Empty() || r.Contains(s.Lo) && r.Contains(s.Hi) }

// Include returns the least range that holds both r and a.
func (r Range) Include(a Int) Range { return Range{r.Lo.Min(a), r.Hi.Max(a)} }

// Text writes the range as an input spec does.
func (r Range) Text(places int) string {
	if r.Lo == r.Hi {
		return r.Lo.Text(places)
	}
	return r.Lo.Text(places) + ".." + r.Hi.Text(places)
}
