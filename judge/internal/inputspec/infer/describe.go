package infer

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"cairn/judge/internal/inputspec"
	"cairn/judge/internal/inputspec/internal/num"
)

// This file writes an outline as the source of a spec.

// maxRelations is how many earlier singles a field is compared with.
const maxRelations = 8

// A describer writes an outline as a spec, with the ranges that the samples show.
type describer struct {
	singles []*tally
	lists   map[*step]*tally  // for arrays and repeats
	lengths map[*tally]*tally // for strings, the single that gives the length
	graphs  map[*step]string  // for repeats that are graphs, the words after the colon
	repeats []*step
}

// An acceptor returns the spec that a source states, if it fits every sample, and otherwise nil.
type acceptor func(source string) *inputspec.Spec

// A description is the most exact spec that was found for an outline.
type description struct {
	spec       *inputspec.Spec // nil if none fits
	graphRules int             // how much it says about its graphs
	suspects   []*step         // repeats that may hold a graph and one more line
}

func describe(outline []*step, samples [][]textLine, accepts acceptor) (found description) {
	d := &describer{lists: map[*step]*tally{}, lengths: map[*tally]*tally{}, graphs: map[*step]string{}}
	d.prepare(outline, nil, nil)
	d.observe(outline, samples)
	for _, t := range d.singles {
		if single := t.lengthSingle(); single != nil && !t.isCount {
			d.lengths[t], t.isText, single.isCount = single, true, true
		}
	}
	rename := func() string {
		d.name()
		return d.block(outline, "")
	}
	for _, st := range d.repeats {
		d.findGraph(st, func() bool { return accepts(rename()) != nil })
		found.graphRules += strictness(d.graphs[st])
		pairs := st.count.times == 1 && len(st.body) == 1 && st.body[0].singles >= 2 && !st.body[0].hasList
		if pairs && (st.count.plus == 1 || st.count.plus == 0 && strings.HasPrefix(d.graphs[st], "connected")) {
			found.suspects = append(found.suspects, st)
		}
	}
	found.spec = accepts(rename())
	return found
}

// strictness scores the words that describe a graph.
func strictness(graph string) int {
	for i, start := range []string{"tree", "simple connected", "connected", ""} {
		if graph != "" && strings.HasPrefix(graph, start) {
			return 4 - i
		}
	}
	return 0
}

// prepare makes a tally for each field, given the singles that it can see and the counts of the repeats around it.
func (d *describer) prepare(steps []*step, visible []int, around []counter) {
	related := func(counts []counter) *tally {
		t := &tally{values: num.None, lengths: num.None, sizes: num.None}
		for i, id := range visible {
			// Counts tend to come first, and the neighbour comes last.
			if i < maxRelations-2 || i >= len(visible)-2 {
				own := slices.Contains(counts, counter{single: id, times: 1})
				t.relations = append(t.relations,
					relation{to: d.singles[id], id: id, ownCount: own, gaps: num.None, bottom: 1000})
			}
		}
		return t
	}
	for _, st := range steps {
		for range st.singles {
			d.singles = append(d.singles, related(around))
			visible = append(slices.Clip(visible), len(d.singles)-1)
		}
		inside := append(slices.Clip(around), st.count)
		d.lists[st] = related(inside)
		if st.count.times > 0 {
			d.singles[st.count.single].isCount = true
		}
		if st.body != nil {
			d.repeats = append(d.repeats, st)
			d.prepare(st.body, visible, inside)
		}
	}
}

func (d *describer) observe(outline []*step, samples [][]textLine) {
	latest := make([]num.Int, len(d.singles))
	m := matcher{
		fuel: math.MaxInt,
		onLine: func(st *step, line textLine) {
			rest := line.text
			for id := st.firstID; id < st.firstID+st.singles; id++ {
				var word []byte
				word, rest = nextWord(rest)
				latest[id] = d.singles[id].observe(word, latest)
			}
			if st.hasList {
				d.lists[st].observeList(rest, latest)
			}
		},
		onRepeat: func(st *step, passes int) { d.lists[st].sizes = d.lists[st].sizes.Include(num.Of(passes)) },
	}
	for _, lines := range samples {
		m.block(outline, &cursor{lines: lines})
	}
}

// name gives counts, strings and other values the letters that contestants expect.
func (d *describer) name() {
	taken := map[string]int{}
	pick := func(letters string) string {
		i := taken[letters]
		taken[letters]++
		if i < len(letters) {
			return letters[i : i+1]
		}
		return fmt.Sprintf("%c%d", letters[i%len(letters)], i/len(letters)+1)
	}
	for _, t := range d.singles {
		switch {
		case t.isCount:
			t.name = pick("nmkq")
		case t.isText:
			t.name = pick("s")
		default:
			t.name = pick("xyzw")
		}
	}
}

// findGraph tries a repeat of one line as a tree, then as a graph with as many rules as fit.
func (d *describer) findGraph(st *step, fits func() bool) {
	line := st.body[0]
	if st.count.times == 0 || len(st.body) > 1 || line.singles < 2 || line.hasList {
		return
	}
	u, v := d.singles[line.firstID], d.singles[line.firstID+1]
	if !u.isInteger() || !v.isInteger() || u.isCount || v.isCount || u.seen < enoughEvidence {
		return
	}
	for _, r := range u.relations {
		j := slices.IndexFunc(v.relations, func(other relation) bool { return other.to == r.to })
		if j < 0 || !r.to.isInteger() || r.gaps.Lo.Negative() || v.relations[j].gaps.Lo.Negative() {
			continue
		}
		wasCount := r.to.isCount
		r.to.isCount = true
		d.name()
		vertices := " on 1.." + r.to.name
		if u.values.Lo == num.Zero || v.values.Lo == num.Zero {
			vertices = " on 0.." + r.to.name + "-1"
		}
		try := func(kind string) bool {
			previous := d.graphs[st]
			if d.graphs[st] = kind + vertices; fits() {
				return true
			}
			d.graphs[st] = previous
			return false
		}
		kinds := []string{"tree", "simple connected graph"}
		switch {
		case v.orderAgainst(u) != nil:
			// Pairs that are always in order are more likely ranges than edges, and enough ranges join everything.
			if d.lists[st].sizes.Lo.Less(r.to.whole().Hi.Mul(num.Of(2))) {
				kinds = append(kinds, "connected graph")
			}
		case u.bounded(r) || v.bounded(v.relations[j]):
			kinds = []string{
				"tree", "simple connected directed acyclic graph", "simple connected graph",
				"simple connected directed graph",
				"connected directed acyclic graph", "connected graph",
				"acyclic graph", "simple directed acyclic graph", "simple graph",
				"simple directed graph", "directed acyclic graph",
			}
		default:
			kinds = append(kinds, "connected graph")
		}
		if slices.ContainsFunc(kinds, try) {
			return
		}
		r.to.isCount = wasCount
	}
}

func (d *describer) length(st *step) string {
	k := st.count
	if k.times == 0 {
		sizes := d.lists[st].sizes
		// A short list of free length is more likely a command than an array.
		if st.body != nil || sizes.Hi.Int() > maxSingles {
			sizes.Lo = sizes.Lo.Min(num.One)
		}
		return sizes.Text(0)
	}
	written := d.singles[k.single].name
	if k.times > 1 {
		written = fmt.Sprintf("%d*%s", k.times, written)
	}
	if k.plus != 0 {
		written += fmt.Sprintf("%+d", k.plus)
	}
	return written
}

func (d *describer) block(steps []*step, indent string) string {
	var b strings.Builder
	for _, st := range steps {
		b.WriteString(indent)
		switch {
		case st.body == nil:
			b.WriteString(strings.Join(d.fields(st, 0), ", "))
		case d.graphs[st] != "":
			edges := fmt.Sprintf("%s[%s]: %s", d.listName(st, "edges"), d.length(st), d.graphs[st])
			b.WriteString(strings.Join(append([]string{edges}, d.fields(st.body[0], 2)...), ", "))
		default:
			fmt.Fprintf(&b, "repeat %s%s {\n%s%s}", d.length(st), st.ending(), d.block(st.body, indent+"  "), indent)
		}
		b.WriteByte('\n')
	}
	return b.String()
}

func (st *step) ending() string {
	line := strings.Join(st.terminator, " ")
	switch {
	case st.count.times > 0:
		return ""
	case st.terminator == nil:
		return " until eof"
	case strings.Trim(line, "-01 ") == "" && !strings.Contains(line+" ", "- "):
		return " until " + line
	}
	return ` until "` + line + `"`
}

// listName numbers the lists that would otherwise share a name.
func (d *describer) listName(st *step, name string) string {
	t := d.lists[st]
	if t.name == "" {
		uses := 0
		for _, other := range d.lists {
			if strings.HasPrefix(other.name, name) {
				uses++
			}
		}
		t.name = name
		if uses > 0 {
			t.name += fmt.Sprint(uses + 1)
		}
	}
	return t.name
}

// fields writes the fields of a line, leaving out its first skip singles.
func (d *describer) fields(st *step, skip int) []string {
	if st.singles == 0 && !st.hasList {
		return []string{"blank"}
	}
	var fields []string
	var previous *tally
	for _, t := range d.singles[st.firstID+skip : st.firstID+st.singles] {
		switch single := d.lengths[t]; {
		case single != nil:
			fields = append(fields, fmt.Sprintf("%s[%s]: %s", t.name, single.name, t.alphabet()))
		case t.isText:
			lengths := t.lengths
			if lengths.Hi.Int() > maxSingles {
				lengths.Lo = num.One
			}
			fields = append(fields, fmt.Sprintf("%s[%s]: %s", t.name, lengths.Text(0), t.alphabet()))
		default:
			fields = append(fields, t.name+": "+t.bounds(previous))
		}
		previous = t
	}
	if t := d.lists[st]; st.hasList {
		fields = append(fields,
			fmt.Sprintf("%s[%s]: %s%s", d.listName(st, "a"), d.length(st), t.order(), t.bounds(nil)))
	}
	return fields
}
