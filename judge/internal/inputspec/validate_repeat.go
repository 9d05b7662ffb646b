package inputspec

import (
	"strings"

	"cairn/judge/internal/inputspec/internal/num"
)

// repeat reads the passes of a repeat and returns how many there were.
func (r *reader) repeat(it *item, counts num.Range) (int, error) {
	var (
		start       = r.pos
		least, most = counts.Lo.Int(), counts.Hi.Int()
		edges       []edge
		offsets     []int // of each pass, if a rule spans them
		columns     map[*item][]num.Int
		vertices    numbering
	)
	if it.graph != nil {
		vertices = newNumbering(it.graph.vertices.eval(r.env), most, len(r.data)-r.pos)
	}
	for _, inner := range it.body {
		if inner.isColumn() && columns == nil {
			columns = map[*item][]num.Int{inner: nil}
		} else if inner.isColumn() {
			columns[inner] = nil
		}
	}
	r.env[it.id] = counts.Hi
	n := 0
	for ; ; n++ {
		at, missing := r.pos, r.missing
		if !it.delimited() {
			if n == most {
				break
			}
		} else if it.toEOF && r.pos >= r.end || r.terminator(it) {
			if n < least {
				return 0, r.fail(at, "the cases end after %d; there must be at least %v", n, counts.Lo)
			}
			break
		} else if r.pos >= r.end {
			return 0, r.endsEarly("the line " + quote(strings.Join(it.terminator, " ")) + " after the last case")
		} else if n == most {
			return 0, r.fail(at, "case %d starts here; there must be at most %d", n+1, most)
		}
		for _, s := range r.format.sums {
			if s.scope == it {
				r.totals[s.id] = num.Zero
			}
		}
		if it.indexed {
			r.env[it.id] = num.Of(n + 1)
		}
		if err := r.block(it.body); err != nil {
			return 0, err
		}
		if it == r.cases {
			r.passes = append(r.passes, span{at, r.pos})
		}
		for inner, values := range columns {
			columns[inner] = append(values, r.env[inner.id])
		}
		if it.graph != nil || columns != nil {
			offsets = append(offsets, at)
		}
		if it.graph != nil {
			edges = append(edges, edge{vertices.of(r.env[it.id+1]), vertices.of(r.env[it.id+2])})
		}
		if r.pos == at && r.missing == missing {
			// The pass held no lines, and so would all the rest.
			if it.delimited() {
				return 0, r.unwanted("the cases to end, as they hold no lines")
			}
			return n + 1, nil
		}
	}
	for _, inner := range it.body {
		if i, problem := checkOrder(inner, columns[inner]); i >= 0 {
			return 0, r.fail(offsets[i], "%s %s", inner.label(i), problem)
		}
	}
	if it.graph != nil {
		if problem, i := it.graph.check(vertices.labels.Size(), edges); problem != "" {
			if i >= 0 {
				start = offsets[i]
			}
			return 0, r.fail(start, "%s", problem)
		}
	}
	return n, nil
}

// delimited reports whether a repeat ends at a mark rather than by a count.
func (it *item) delimited() bool { return it.toEOF || it.terminator != nil }

// terminator consumes the next line if it ends the repeat.
func (r *reader) terminator(it *item) bool {
	start, matches := r.pos, it.terminator != nil
	for _, word := range it.terminator {
		matches = matches && string(r.token()) == word
	}
	if !matches || !r.atLineEnd() {
		r.pos = start
		return false
	}
	r.pos = min(r.pos+1, len(r.data))
	return true
}
