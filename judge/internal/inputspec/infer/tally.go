package infer

import (
	"bytes"

	"cairn/judge/internal/inputspec"
	"cairn/judge/internal/inputspec/internal/num"
)

// This file tallies the values of each field, and words the range that they show.

// A tally is what was seen of one field in all the samples.
type tally struct {
	name    string
	isCount bool
	seen    int

	isText  bool
	places  int
	values  num.Range // with maxPlaces decimal places
	lengths num.Range // of the words
	chars   [256]bool

	// For a list or a repeat:
	sizes              num.Range
	neighbours         int // pairs of adjacent elements
	unsorted, repeated bool

	relations []relation // to the singles that it can see
}

// A relation is how a field's values compared with an earlier single.
type relation struct {
	to          *tally
	id          int
	ownCount    bool      // the single counts the field, or cases that hold it
	gaps        num.Range // the single minus the value
	top, bottom int       // the greatest and least value, in thousandths of the single
	otherLength bool      // some word's length was not the single
}

var wholeUnit = num.Pow10(num.MaxPlaces)

// whole returns the range seen, rounded down to integers.
func (t *tally) whole() num.Range {
	return num.Between(t.values.Lo.Div(wholeUnit), t.values.Hi.Div(wholeUnit))
}

func (t *tally) isInteger() bool { return t.seen > 0 && !t.isText && t.places == 0 }

// observe records one word, given the latest value of each single, and returns its value.
func (t *tally) observe(word []byte, singles []num.Int) num.Int {
	t.seen++
	t.lengths = t.lengths.Include(num.Of(len(word)))
	for _, c := range word {
		t.chars[c] = true
	}
	v, places, ok := num.ParseAny(word)
	t.isText = t.isText || !ok
	if ok {
		t.places = max(t.places, places)
		t.values = t.values.Include(v.Mul(num.Pow10(num.MaxPlaces - places)))
	}
	for i := range t.relations {
		r := &t.relations[i]
		single := singles[r.id]
		r.gaps = r.gaps.Include(single.Sub(v))
		r.otherLength = r.otherLength || single != num.Of(len(word))
		// Against a tiny single every value looks close, which shows nothing.
		if r.gaps.Lo.Negative() || !num.Of(2).Less(single) {
			continue
		}
		share := v.Mul(num.Of(1000)).Div(single).Int()
		r.top, r.bottom = max(r.top, share), min(r.bottom, share)
	}
	return v
}

// observeList records the words of an array.
func (t *tally) observeList(text []byte, singles []num.Int) {
	var values []num.Int
	for word, rest := nextWord(text); len(word) > 0; word, rest = nextWord(rest) {
		v := t.observe(word, singles)
		if bytes.IndexByte(word, '.') >= 0 {
			t.unsorted, t.repeated = true, true
		}
		t.unsorted = t.unsorted || len(values) > 0 && v.Less(values[len(values)-1])
		values = append(values, v)
	}
	t.sizes = t.sizes.Include(num.Of(len(values)))
	t.neighbours += max(len(values)-1, 0)
	t.repeated = t.repeated || len(num.Ranked(values)) < len(values)
}

// enoughEvidence is how many observations make a pattern more than luck.
const enoughEvidence = 8

// order returns the words "sorted" and "distinct" that held for every array.
func (t *tally) order() string {
	words := ""
	if t.neighbours >= enoughEvidence && !t.unsorted && t.values.Lo != t.values.Hi {
		words += "sorted "
	}
	if t.neighbours >= enoughEvidence && !t.repeated {
		words += "distinct "
	}
	return words
}

// bounded reports whether the values look drawn from below a single: they never
// passed it, and came about as near to both ends as that many draws would.
func (t *tally) bounded(r relation) bool {
	if r.ownCount && r.to.values.Lo == r.to.values.Hi && (t.repeated || t.neighbours == 0) {
		return false // 200 values up to 200 may well be a coincidence
	}
	slack := min(5000/t.seen+1, 500)
	return t.isInteger() && r.to.isInteger() && !r.gaps.Lo.Negative() && !t.values.Lo.Negative() &&
		(r.top >= 1000-slack ||
			r.top > 0 && (r.gaps.Lo == num.Zero || r.gaps.Lo == num.One && t.values.Lo == num.Zero)) &&
		(r.bottom <= slack || !num.One.Less(t.whole().Lo))
}

// bounds writes the range of a field. A single may be ordered against the one before it on its line.
func (t *tally) bounds(previous *tally) string {
	if t.seen == 0 {
		return "0"
	}
	if t.places > 0 {
		unit := num.Pow10(num.MaxPlaces - t.places)
		return num.Between(t.values.Lo.Div(unit), t.values.Hi.Div(unit)).Text(t.places) +
			" with " + num.Of(t.places).String() + " decimals"
	}
	seen := t.whole()
	if t.isCount {
		seen.Lo = seen.Lo.Min(num.One)
	}
	lo, hi := seen.Lo.String(), seen.Hi.String()
	if tightest := t.tightestBound(previous); tightest != nil {
		hi = tightest.to.name
		if tightest.to.isCount {
			lo = seen.Lo.Min(num.One).String()
		}
		if seen.Lo == num.Zero && tightest.gaps.Lo == num.One {
			hi += "-1"
		}
		if seen.Hi.Less(tightest.to.whole().Hi.Sub(tightest.gaps.Lo.Min(num.One))) ||
			hi == tightest.to.name && tightest.gaps.Lo != num.Zero {
			hi = "min(" + hi + ", " + seen.Hi.String() + ")"
		}
	}
	switch r := t.orderAgainst(previous); {
	case r == nil:
	case num.Zero.Less(r.gaps.Lo):
		hi = "min(" + hi + ", " + previous.name + "-1)"
	case r.gaps.Lo == num.Zero:
		hi = "min(" + hi + ", " + previous.name + ")"
	case r.gaps.Hi.Negative():
		lo = "max(" + lo + ", " + previous.name + "+1)"
	default:
		lo = "max(" + lo + ", " + previous.name + ")"
	}
	if lo == hi {
		return lo
	}
	return lo + ".." + hi
}

// tightestBound returns the relation that best explains the greatest values, or nil.
func (t *tally) tightestBound(previous *tally) *relation {
	var tightest *relation
	for i, r := range t.relations {
		// A count is a likely bound for a value. Other pairs need more evidence.
		likely := r.to.isCount && !t.isCount
		shown := t.seen >= enoughEvidence && r.gaps.Lo != r.gaps.Hi &&
			r.to.values.Lo != r.to.values.Hi && (r.to.isCount || r.to != previous)
		if (likely || shown) && t.bounded(r) && (tightest == nil || r.top > tightest.top) {
			tightest = &t.relations[i]
		}
	}
	return tightest
}

// orderAgainst returns the relation to previous if the values were always on
// one side of it, and the ranges seen do not already say so.
func (t *tally) orderAgainst(previous *tally) *relation {
	if previous == nil || previous.isCount || t.isCount || !previous.isInteger() || t.seen < enoughEvidence ||
		!t.values.Lo.Less(previous.values.Hi) || !previous.values.Lo.Less(t.values.Hi) {
		return nil
	}
	for i, r := range t.relations {
		if r.to == previous && (!r.gaps.Lo.Negative() || !num.Zero.Less(r.gaps.Hi)) {
			return &t.relations[i]
		}
	}
	return nil
}

// lengthSingle returns the single that was always the length of the word, if any.
func (t *tally) lengthSingle() *tally {
	// Digits are taken for a string only if they are too many for chance.
	if t.seen == 0 || !t.isText && t.lengths.Hi.Int() < 4 {
		return nil
	}
	var found *tally
	for _, r := range t.relations {
		if !r.otherLength && r.to.isInteger() && (found == nil || found.isCount) {
			found = r.to
		}
	}
	return found
}

func (t *tally) alphabet() string {
	var alphabet []byte
	for c, ok := range t.chars {
		if ok {
			alphabet = append(alphabet, byte(c))
		}
	}
	return inputspec.Alphabet(string(alphabet))
}
