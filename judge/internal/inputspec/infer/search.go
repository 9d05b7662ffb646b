package infer

import (
	"bytes"
	"slices"
	"strings"
)

// This file finds an outline, by a depth-first search that adds one step at a time, keeps
// a step only if every sample agrees with it, and prefers the cheapest outline.
// The body of a repeat is built on its first pass and then checked on the rest.

// What each part adds to the cost of an outline, besides 1 for each single.
const (
	lineCost        = 2
	repeatCost      = 2
	oddCountCost    = 2 // n-1, n+1 or 2*n
	reusedCost      = 1
	freeListCost    = 4
	coincidenceCost = 3
)

const (
	maxSingles      = 12 // on one line
	maxAllSingles   = 48
	maxSteps        = 10 // in one block
	maxOutlineDepth = 3
)

// A stage is one search for an outline.
type stage struct {
	limit            int  // outlines must cost less than this
	toEnd, freeLists bool // whether repeats and lists may go without a count
}

// Free lengths explain nothing, so they come late; but so do intricate outlines,
// which can fit by chance.
var stages = []stage{
	{limit: 11}, {limit: 17}, {limit: 9, toEnd: true}, {limit: 26}, {limit: 18, toEnd: true},
	{limit: 48}, {limit: 32, toEnd: true},
	{limit: 15, freeLists: true}, {limit: 30, freeLists: true}, {limit: 20, toEnd: true, freeLists: true},
}

// A draft is a block being built, and the state of the search after it.
type draft struct {
	steps   []*step
	cursors []cursor
	visible []int  // singles that a count may use
	used    uint64 // singles that one does
	singles int
	cost    int
	depth   int
}

type outlineSearch struct {
	matcher
	stage
	terminator []string
}

// findOutline returns the cheapest outline of all the samples, or nil.
func findOutline(samples [][]textLine) []*step {
	if !slices.ContainsFunc(samples, func(lines []textLine) bool { return len(lines) > 0 }) {
		return nil
	}
	s := &outlineSearch{terminator: commonTerminator(samples)}
	// A spread of the samples guides the search. All of them check its results.
	const guides = 32
	var start draft
	fuel := 100_000
	for i, lines := range samples {
		if fuel += 30 * len(lines); (len(samples)-1-i)%(len(samples)/guides+1) == 0 {
			start.cursors = append(start.cursors, cursor{lines: lines})
			fuel += 40_000
		}
	}
	unread := func(c cursor) bool { return len(c.lines) > 0 }
	var best []*step
	for _, s.stage = range stages {
		s.fuel = fuel
		s.extend(start, func(d draft) {
			refutes := func(lines []textLine) bool {
				c := cursor{lines: lines}
				return !s.block(d.steps, &c) || unread(c)
			}
			if d.cost < s.limit && !slices.ContainsFunc(d.cursors, unread) && !slices.ContainsFunc(samples, refutes) {
				best, s.limit = d.steps, d.cost
			}
		})
		if best != nil {
			break
		}
	}
	return best
}

// commonTerminator returns the last line of every sample, if it looks like a mark.
func commonTerminator(samples [][]textLine) []string {
	var words []string
	for _, lines := range samples {
		if len(lines) < 2 {
			continue
		}
		last := lines[len(lines)-1]
		if len(last.text) > 40 || last.words > maxSingles {
			return nil
		}
		words = strings.Fields(string(last.text))
		zeros := !slices.ContainsFunc(words, func(w string) bool { return w != "0" && w != "-1" })
		if !zeros && (last.lastText == 0 || len(samples) < 2) || bytes.ContainsRune(last.text, '"') {
			return nil
		}
		break
	}
	for _, lines := range samples {
		if len(lines) == 0 || !isLine(lines[len(lines)-1], words) {
			return nil
		}
	}
	return words
}

// extend calls done with each way to continue a block by one step or more.
func (s *outlineSearch) extend(d draft, done func(draft)) {
	if len(d.steps) == maxSteps || d.cost+lineCost >= s.limit || s.fuel < 0 {
		return
	}
	// The widest next line shows the most.
	var next *textLine
	for i := range d.cursors {
		if lines := d.cursors[i].lines; len(lines) > 0 && (next == nil || lines[0].words > next.words) {
			next = &lines[0]
		}
	}
	if next == nil {
		return
	}
	proceed := func(d draft) {
		done(d)
		s.extend(d, done)
	}
	if d.depth == 0 && s.terminator != nil {
		s.addRepeat(d, step{terminator: s.terminator}, -1, proceed)
	}
	if d.depth == 0 && s.toEnd {
		s.addRepeat(d, step{}, 0, proceed)
	}
	s.addLine(d, next.words, proceed)
	if d.depth < maxOutlineDepth {
		for k, cost := range d.counters {
			s.addRepeat(d, step{count: k}, cost, proceed)
		}
	}
}

// counters yields each count that visible singles offer, and its cost.
func (d *draft) counters(yield func(counter, int) bool) {
	for _, k := range []counter{{times: 1}, {times: 1, plus: -1}, {times: 1, plus: 1}, {times: 2}} {
		for _, k.single = range d.visible {
			cost := int(d.used>>k.single&1) * reusedCost
			if k.times+k.plus != 1 {
				cost += oddCountCost
			}
			if !yield(k, cost) {
				return
			}
		}
	}
}

// add calls next with the draft and one more step, if every sample agrees.
func (s *outlineSearch) add(d draft, st *step, cost int, next func(draft)) {
	if d.cost += cost; d.cost >= s.limit {
		return
	}
	var cursors []cursor
	for _, c := range d.cursors {
		if s.fuel -= 16; !s.block([]*step{st}, &c) {
			return
		}
		cursors = append(cursors, c)
	}
	if st.count.times > 0 {
		d.used |= 1 << st.count.single
	}
	d.steps, d.cursors = append(slices.Clip(d.steps), st), cursors
	next(d)
}

func (s *outlineSearch) addLine(d draft, words int, next func(draft)) {
	for singles := 0; singles <= min(words, maxSingles, maxAllSingles-d.singles); singles++ {
		e, line := d, step{singles: singles, firstID: d.singles}
		for range singles {
			e.visible = append(slices.Clip(e.visible), e.singles)
			e.singles++
		}
		if singles == words {
			if !endsInRun(d.steps, singles) {
				s.add(e, &line, lineCost+singles, next)
			}
			return
		}
		if singles > 3 {
			continue
		}
		// Words before a list on its line cost double, or "n; a[n]" would tie with "n; x, a[n-1]".
		for k, cost := range e.counters {
			// A lone value is no list, nor are pairs in a repeat, even if an earlier value was always 1 or 2.
			if d.always(k, 1) || d.depth > 0 && d.always(k, 2) {
				cost += coincidenceCost
			}
			s.add(e, &step{singles: singles, firstID: d.singles, hasList: true, count: k},
				lineCost+2*singles+cost, next)
		}
		if s.freeLists && singles <= 1 {
			s.add(e, &step{singles: singles, firstID: d.singles, hasList: true}, freeListCost+lineCost+2*singles, next)
		}
	}
}

// always reports whether a count from an earlier line is n in many samples and nothing else in any.
func (d *draft) always(k counter, n int) bool {
	return k.single < d.singles && len(d.cursors) >= enoughEvidence &&
		!slices.ContainsFunc(d.cursors, func(c cursor) bool { return c.length(k) != n })
}

// endsInRun reports whether steps end in so many plain lines of one width that another makes them cases.
func endsInRun(steps []*step, singles int) bool {
	const longest = 4
	return len(steps) >= longest && !slices.ContainsFunc(steps[len(steps)-longest:], func(st *step) bool {
		return st.body != nil || st.hasList || st.singles != singles
	})
}

// addRepeat tries each body for a repeat that ends as head says.
func (s *outlineSearch) addRepeat(d draft, head step, cost int, next func(draft)) {
	inner := d
	inner.steps, inner.cursors, inner.depth, inner.cost = nil, nil, d.depth+1, d.cost+repeatCost+cost
	if head.count.times > 0 {
		inner.used |= 1 << head.count.single
	}
	for _, c := range d.cursors {
		s.fuel -= 16
		passes := min(len(c.lines), 1)
		if head.count.times > 0 {
			passes = c.length(head.count)
		} else if head.terminator != nil && len(c.lines) == 1 {
			passes = 0
		}
		if passes < 0 || passes > len(c.lines)+1 {
			return
		}
		if passes > 0 {
			inner.cursors = append(inner.cursors, c)
		}
	}
	s.extend(inner, func(body draft) {
		st, outer := head, d
		st.body, outer.cost, outer.singles, outer.used = body.steps, body.cost, body.singles, body.used
		if head.count.times > 1 {
			// The two lines of a case keep their own ranges if they are described apart.
			outer.cost += body.cost - inner.cost
		}
		s.add(outer, &st, 0, next)
	})
}
