package inputspec

import (
	"bytes"
	"strings"

	"cairn/judge/internal/inputspec/internal/num"
)

// Limits on one call of Generate, which matter only for formats that are
// impossible, nearly so, or enormous at their smallest.
const (
	maxAttempts    = 200
	maxPassRetries = 30
	maxWork        = 100_000_000 // in steps of roughly one arithmetic operation
	maxWasted      = 5_000_000   // of that, on output that was thrown away
	maxOutput      = 64 << 20
	maxListLength  = 4 << 20 // of a list that is held in memory
)

// Generate returns a random valid input, the same for the same seed and size.
//
// The error is an [*Error] located in the format, and means that no input was
// found: the format's rules conflict, or its smallest input has many millions of values.
func (f *Spec) Generate(seed uint64, size Size) ([]byte, error) {
	size = size.plus(0)
	g := newGenerator(f, seed, size)
	for attempt := 0; attempt < maxAttempts && g.mayRetry(); attempt++ {
		// If small values never fit the rules, larger ones may.
		if g.attempt(size.plus(max(attempt-20, 0))) && f.read(g.out, nil) == nil {
			return g.out, nil
		}
		g.wasted = g.work
	}
	if g.tooLarge {
		return nil, errorAt(f.source, g.stuck.offset,
			"%s is too large to generate; lower its least length", g.stuck.label(-1))
	}
	return nil, errorAt(f.source, g.stuck.offset,
		"found no input in which %s is possible; check that the bounds and sums agree", g.stuck.label(-1))
}

type generator struct {
	random
	format  *Spec
	scale   scale
	room    num.Int // bytes to aim below, whatever the size
	out     []byte
	env     []num.Int
	known   []num.Range // env so far, then the latest forecast
	sources []source    // for scalars, by id
	recent  [4]num.Int

	// By id:
	densities []density
	columns   [][]num.Int
	passes    []struct{ number, count int }
	shapes    []shape // nil unless the input is one of the worst

	tidy bool // a worst input keeps vertices and edges in order, and mixes alternatives evenly

	// aim, if set, chooses each measure from those that seem possible.
	aim func(it *item, possible num.Range) num.Int

	work, wasted int
	stuck        *item // where the latest failure happened
	tooLarge     bool
}

func newGenerator(f *Spec, seed uint64, size Size) *generator {
	n := len(f.items)
	g := &generator{format: f, room: num.Huge, env: make([]num.Int, n),
		known: make([]num.Range, n), sources: make([]source, n), stuck: f.body[0],
		densities: make([]density, n), columns: make([][]num.Int, n), passes: make([]struct{ number, count int }, n)}
	g.state = seed
	g.state = g.next() + uint64(size.Lengths)
	g.state = g.next()
	return g
}

// attempt tries once to fill g.out.
func (g *generator) attempt(size Size) bool {
	g.out, g.scale = g.out[:0], g.format.scaleFor(size)
	for i, it := range g.format.items {
		g.sources[i] = g.source(fieldStyles)
		if it.kind == scalar && it.values.usesIndex() {
			g.sources[i] = g.source(indexStyles)
		}
	}
	g.varyDensities(g.format.body)
	left := ledger{outputBytes: g.scale.bytes.Min(g.room)}
	for _, s := range g.format.sums {
		left[s.id] = s.limit
	}
	return g.block(g.format.body, &left)
}

func (g *generator) mayRetry() bool { return g.wasted < maxWasted && !g.tooLarge }

func (g *generator) fail(it *item) bool {
	g.stuck = it
	return false
}

func (g *generator) set(it *item, measure num.Int) {
	g.env[it.id], g.known[it.id] = measure, num.Point(measure)
}

// block writes items, and takes what they consume from left.
func (g *generator) block(items []*item, left *ledger) bool {
	for i, it := range items {
		measure, ok := g.choose(items[i:], left)
		g.tooLarge = g.work >= maxWork || len(g.out) > maxOutput ||
			ok && it.kind != scalar && measure.Int() > longest(it)
		if !ok || g.tooLarge {
			return g.fail(it)
		}
		g.set(it, measure)
		start := len(g.out)
		switch {
		case it.isTag():
			g.out = appendValues(g.out, it, measure)
			left[outputBytes] = left[outputBytes].Plus(start - len(g.out) - 1)
		case it.kind == scalar:
			g.out = appendValues(g.out, it, measure)
			left[outputBytes] = left[outputBytes].Plus(-it.width)
		case it.tag != nil:
			ok = measure == num.Zero || g.block(it.body, left)
		case it.kind == repeat:
			ok = g.repeat(it, items[i+1:], left)
		default:
			ok = g.list(it, measure.Int()) || g.fail(it)
			left[outputBytes] = left[outputBytes].Plus(-it.width*measure.Int() - 1)
		}
		if !ok {
			return false
		}
		if marks := it.marks(); marks != "" && !g.placeMarks(marks, g.out[start:]) {
			return g.fail(it)
		}
		for _, s := range it.sums {
			if left[s.id] = left[s.id].Sub(s.term.eval(g.env)); left[s.id].Negative() {
				return g.fail(it)
			}
		}
		if it.endsLine {
			g.out = append(g.out, '\n')
		}
	}
	return true
}

// longest returns the greatest length at which a list can be generated.
func longest(it *item) int {
	if it.graph != nil {
		return maxListLength / 2
	}
	if it.distinct || it.sorted {
		return maxListLength
	}
	return maxOutput / 4
}

// choose picks the measure of the first of items.
func (g *generator) choose(items []*item, left *ledger) (num.Int, bool) {
	it := items[0]
	g.work += it.measure.lo.size + it.measure.hi.size + 1
	if it.kind == scalar && it.words != nil {
		return g.word(items, left), true
	} else if it.isColumn() {
		return g.columns[it.id][g.passes[it.parent.id].number], true
	}
	r := it.measure.eval(g.env)
	v, ok := g.chooseIn(r, items, left)
	if it.fitsParity(v) {
		return v, ok
	}
	// The lower neighbour is the likelier to fit sums, and the upper one to leave later ranges possible.
	if lower := v.Plus(-1); r.Contains(lower) && g.faultsWith(lower, items, left)&^overBudget == 0 {
		return lower, ok
	}
	return v.Plus(1), r.Contains(v.Plus(1))
}

func (g *generator) chooseIn(r num.Range, items []*item, left *ledger) (num.Int, bool) {
	it := items[0]
	isLength := it.kind != scalar || it.isCount
	if it.kind != scalar {
		r.Lo = r.Lo.Max(num.Zero)
	}
	if r.Hi == num.Huge {
		r.Hi = num.Of(unboundedCases)
	}
	if r.Empty() || r.Lo == r.Hi && g.aim == nil {
		return r.Lo, !r.Empty()
	}
	if r.Lo != r.Hi && (it.used || isLength) {
		r = g.narrow(r, ^overBudget, items, left)
	}
	if g.aim != nil {
		return g.aim(it, r), true
	}
	if !isLength && g.shapes != nil {
		return g.worstNumber(it, window(r, g.reach(it))), true
	} else if !isLength {
		return g.draw(&g.sources[it.id], window(r, g.reach(it))), true
	}
	r = g.narrow(window(r, g.scale.count), overBudget, items, left)
	if it.toEOF {
		r.Lo = r.Clamp(num.One) // an empty file tests nothing
	}
	if g.shapes != nil {
		return g.worstLength(it, r), true
	}
	return g.length(r), true
}

// reach returns how far a field's values may be from zero at this size.
func (g *generator) reach(it *item) num.Int {
	if it.places == 0 {
		return g.scale.magnitude
	}
	return g.scale.magnitude.Mul(num.Pow10(it.places))
}

// appendValues writes a field after whatever is on the line already.
func appendValues(out []byte, it *item, values ...num.Int) []byte {
	if len(values) > 0 && it.kind == text {
		out = appendSeparator(out)
	}
	for _, v := range values {
		out = appendNext(out, it, v)
	}
	return out
}

// appendNext writes one more value of a field.
func appendNext(out []byte, it *item, v num.Int) []byte {
	if it.kind == text {
		return append(out, it.alphabet[v.Low])
	}
	if it.words != nil {
		return append(appendSeparator(out), it.words[v.Low]...)
	}
	return num.Append(appendSeparator(out), v, it.places)
}

func appendSeparator(out []byte) []byte {
	if len(out) > 0 && out[len(out)-1] != '\n' {
		return append(out, ' ')
	}
	return out
}

// terminatorLine returns the line that ends a repeat, or "" if it has none.
func (it *item) terminatorLine() string {
	if it.terminator == nil {
		return ""
	}
	return strings.Join(it.terminator, " ") + "\n"
}

// repeat writes the passes of a repeat, keeping back enough for the items after it.
func (g *generator) repeat(it *item, after []*item, left *ledger) bool {
	count := g.env[it.id].Int()
	var edges []edge
	if it.graph != nil {
		var ok bool
		if edges, ok = g.edges(it, count); !ok {
			return g.fail(it)
		}
	}
	if !g.drawColumns(it, count) {
		return false
	}
	g.varyDensities(it.body)
	var least, reserved ledger
	g.forecastPass(it, num.Point(num.Of(count)), &least)
	g.forecast(after, &reserved)
	accounts := []int{outputBytes}
	for _, s := range g.format.sums {
		if !within(s.scope, it) {
			accounts = append(accounts, s.id)
		}
	}
	// Passes share what is left evenly, but for one that may take all it can.
	greedy := -1
	if g.aim != nil {
		greedy = 0
	} else if g.oneIn(4) {
		greedy = g.below(count)
	}
	terminator := []byte(it.terminatorLine())
	for i := range count {
		g.passes[it.id].number, g.passes[it.id].count = i, count
		if it.indexed {
			g.set(it, num.Of(i+1))
		}
		var share ledger
		for _, s := range g.format.sums {
			share[s.id] = s.limit
		}
		for _, a := range accounts {
			spare := left[a].Sub(reserved[a]).Sub(least[a].Mul(num.Of(count - i))).Max(num.Zero)
			switch {
			case i < greedy:
				spare = spare.Div(num.Of(8 * (count - i)))
			case i > greedy:
				spare = spare.Div(num.Of(count - i))
			}
			share[a] = least[a].Add(spare)
		}
		var ends []edge
		if edges != nil {
			ends = edges[i : i+1]
		}
		rest, ok := g.pass(it, ends, terminator, &share)
		if !ok {
			return false
		}
		for _, a := range accounts {
			left[a] = left[a].Sub(share[a].Sub(rest[a]))
		}
	}
	g.out = append(g.out, terminator...)
	return true
}

// pass writes the body of a repeat once, beginning with the edge in ends if
// there is one, and returns what remains of share.
func (g *generator) pass(it *item, ends []edge, terminator []byte, share *ledger) (ledger, bool) {
	start := len(g.out)
	for try := 0; try == 0 || try < maxPassRetries && g.mayRetry(); try++ {
		work, wasted := g.work, g.wasted
		g.work += 10
		left, body := *share, it.body
		for _, e := range ends {
			for i, v := range []int{e.u, e.v} {
				g.set(body[i], it.graph.vertices.lo.extent.Lo.Plus(v))
				g.out = appendValues(g.out, body[i], g.env[body[i].id])
			}
			left[outputBytes] = left[outputBytes].Plus(-2 * body[0].width)
			body = body[2:]
			if len(body) == 0 {
				g.out = append(g.out, '\n')
			}
		}
		if g.block(body, &left) {
			if len(terminator) == 0 || !bytes.HasPrefix(g.out[start:], terminator) {
				return left, true
			}
			g.stuck = it
		}
		g.out, g.wasted = g.out[:start], wasted+g.work-work
		// A narrow style may be what keeps failing.
		for _, inner := range it.body {
			g.sources[inner.id].style, g.densities[inner.id].percent = mixed, 0
			if g.shapes != nil {
				g.shapes[inner.id] = scattered
			}
		}
	}
	return *share, false
}
