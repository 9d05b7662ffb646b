package inputspec

import (
	"slices"
	"strings"

	"cairn/judge/internal/inputspec/internal/num"
)

// A pattern is a set of the properties that a whole list can have.
type pattern uint16

const (
	rising pattern = 1 << iota
	falling
	allDifferent
	neighboursDiffer
	palindrome
	balanced // brackets match

	// The rest read a value as the position of another element. Each has a bit
	// for lists whose first element is number 0, 1 and 2.
	noSelfLink
	noCycle = noSelfLink << 3
	links   = 7*noSelfLink | 7*noCycle
)

// The listFacts of a subject are what its lists had in common.
type listFacts struct {
	lists, neighbours, longest int
	first, rest                num.Range
	broken                     pattern
	notOnce                    [128]bool // by mark: some list did not hold it exactly once
}

// markOf numbers the values that may be marks, such as the S of a maze or the parent 0 of a root.
func markOf(it *item, v num.Int) (mark int, ok bool) {
	return v.Int() + 1, it.kind == text || v == num.Zero || v == num.Of(-1)
}

func (l *listFacts) observe(it *item, values []num.Int) {
	if len(values) == 0 {
		return
	}
	l.lists, l.neighbours, l.longest = l.lists+1, l.neighbours+len(values)-1, max(l.longest, len(values))
	l.first = l.first.Include(values[0])
	var marks [len(l.notOnce)]int
	for i, v := range values {
		if mark, ok := markOf(it, v); ok {
			marks[mark]++
		}
		if v != values[len(values)-1-i] {
			l.broken |= palindrome
		}
		if i > 0 {
			l.rest = l.rest.Include(v)
			l.broken |= [...]pattern{rising, neighboursDiffer | allDifferent, falling}[v.Compare(values[i-1])+1]
		}
	}
	for mark, n := range marks {
		l.notOnce[mark] = l.notOnce[mark] || n != 1
	}
	if l.broken&allDifferent == 0 && len(num.Ranked(values)) < len(values) {
		l.broken |= allDifferent
	}
	if l.broken&balanced == 0 && (it.kind != text || !isBalanced(it.alphabet, values)) {
		l.broken |= balanced
	}
	if it.kind == text || it.kind == repeat || it.isVertex() {
		l.broken |= links
	}
	for base := range 3 {
		if both := (noSelfLink | noCycle) << base; l.broken&both != both {
			l.broken |= brokenLinks(values, base) << base
		}
	}
}

func isBalanced(alphabet string, chars []num.Int) bool {
	var open []int
	for _, c := range chars {
		switch i := strings.IndexByte("()[]{}", alphabet[c.Int()]); {
		case i < 0:
		case i%2 == 0:
			open = append(open, i)
		case len(open) == 0 || open[len(open)-1] != i-1:
			return false
		default:
			open = open[:len(open)-1]
		}
	}
	return len(open) == 0
}

// brokenLinks follows each value to the element that it numbers, the first being base.
func brokenLinks(values []num.Int, base int) (broken pattern) {
	sets := newDisjointSets(len(values))
	for i, v := range values {
		switch to := v.Plus(-base).Int(); {
		case to == i:
			return noSelfLink | noCycle
		case 0 <= to && to < len(values) && !sets.union(to, i):
			broken = noCycle
		}
	}
	return broken
}

// generalize forgets what the lists may have had in common by chance.
func (l *listFacts) generalize(it *item) {
	all := num.Between(l.first.Lo.Min(l.rest.Lo), l.first.Hi.Max(l.rest.Hi))
	shown := l.neighbours >= 2*enoughEvidence && all.Lo != all.Hi
	if !shown {
		l.broken = ^pattern(0)
	}
	if num.Of(l.neighbours / enoughEvidence).Less(all.Size()) {
		l.broken |= neighboursDiffer
	}
	if l.lists < enoughEvidence || num.Of(l.longest+1).Less(all.Hi) || all.Hi.Int() < l.longest/2 {
		l.broken |= links
	}
	shown = shown && l.lists >= 2*enoughEvidence
	if !shown || it.kind == text && l.broken&allDifferent == 0 {
		for mark := range l.notOnce {
			l.notOnce[mark] = true
		}
	}
	first, rest := l.first, l.rest
	l.first, l.rest = num.All, num.All
	switch {
	case !shown || it.kind == repeat || it.sorted || l.broken&falling == 0:
	case first.Lo == first.Hi && first.Hi.Int() <= 1 || first.Lo == first.Hi && it.kind == text:
		l.first = first
		if first.Hi.Less(rest.Lo) {
			l.rest.Lo = first.Hi.Plus(1)
		}
	case it.kind == text && it.alphabet[0] == '0' && first.Lo != num.Zero:
		l.first.Lo = num.One
	}
}

func (l *listFacts) admits(c *listFacts) bool {
	if c.broken&^l.broken != 0 || !l.first.Encloses(c.first) || !l.rest.Encloses(c.rest) {
		return false
	}
	return slices.EqualFunc(l.notOnce[:], c.notOnce[:], func(allowed, found bool) bool { return allowed || !found })
}
