package inputspec

import (
	"cmp"
	"fmt"
	"slices"

	"cairn/judge/internal/inorder"
	"cairn/judge/internal/inputspec/internal/num"
)

// A graph is the set of rules that a list of edges must keep.
type graph struct {
	vertices  bounds
	simple    bool // no loops and no repeated edges
	connected bool // ignoring direction
	directed  bool
	acyclic   bool
}

// An edge joins two vertices, numbered from 0.
type edge struct{ u, v int }

func (g *graph) isForest() bool { return g.acyclic && !g.directed }
func (g *graph) isTree() bool   { return g.isForest() && g.connected }

// key is equal for two edges if one repeats the other.
func (g *graph) key(e edge) edge {
	if !g.directed && e.v < e.u {
		return edge{e.v, e.u}
	}
	return e
}

// edgeCounts returns how many edges the graph can have on n vertices.
func (g *graph) edgeCounts(n num.Int) num.Range {
	r, others := num.Between(num.Zero, num.Huge), n.Plus(-1).Max(num.Zero)
	if g.connected {
		r.Lo = others
	}
	switch {
	case g.isForest():
		r.Hi = others
	case g.simple && g.directed && !g.acyclic:
		r.Hi = n.Mul(others)
	case g.simple:
		r.Hi = n.Mul(others).Half()
	case n.Less(num.One) || n == num.One && g.acyclic:
		r.Hi = num.Zero
	}
	return r
}

// check returns what is wrong with a graph on n vertices, or "", and the index
// of the edge to blame, or -1.
func (g *graph) check(n num.Int, edges []edge) (problem string, at int) {
	if g.connected && num.Of(len(edges)+1).Less(n) {
		return fmt.Sprintf("%v vertices need at least %v edges to be connected, found %d",
			n, n.Plus(-1), len(edges)), -1
	}
	order := 0
	for i, e := range edges {
		if e.u == e.v && (g.simple || g.acyclic) {
			return "this edge joins a vertex to itself; its ends must differ", i
		}
		order = max(order, e.u+1, e.v+1)
	}
	if g.simple && !g.isForest() {
		if i := g.firstRepeat(edges); i >= 0 {
			return "this edge repeats an earlier one; a simple graph has each edge once", i
		}
	}
	if g.connected || g.isForest() {
		sets, joined := newDisjointSets(order), 0
		for i, e := range edges {
			if sets.union(e.u, e.v) {
				joined++
			} else if g.isForest() {
				return "this edge closes a cycle; it must join vertices that are not yet connected", i
			}
		}
		if parts := n.Plus(-joined); g.connected && num.One.Less(parts) {
			return fmt.Sprintf("the graph falls into %v parts; it must be connected", parts), -1
		}
	}
	if g.acyclic && g.directed && hasCycle(order, edges) {
		return "these edges form a directed cycle; the graph must be acyclic", -1
	}
	return "", -1
}

// firstRepeat returns the index of the first edge that repeats another, or -1.
func (g *graph) firstRepeat(edges []edge) int {
	type entry struct {
		key   uint64
		index int
	}
	entries := make([]entry, len(edges))
	for i, e := range edges {
		e = g.key(e)
		entries[i] = entry{uint64(e.u)<<32 | uint64(e.v), i}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(a.key, b.key), a.index-b.index) })
	first := -1
	for i := 1; i < len(entries); i++ {
		if e := entries[i]; e.key == entries[i-1].key && (first < 0 || e.index < first) {
			first = e.index
		}
	}
	return first
}

// hasCycle peels off vertices that no edge enters and sees whether any remain.
func hasCycle(order int, edges []edge) bool {
	entering, leaving := make([]int, order), make([][]int, order)
	for _, e := range edges {
		entering[e.v]++
		leaving[e.u] = append(leaving[e.u], e.v)
	}
	var peeled []int
	for v, count := range entering {
		if count == 0 {
			peeled = append(peeled, v)
		}
	}
	for i := 0; i < len(peeled); i++ {
		for _, v := range leaving[peeled[i]] {
			if entering[v]--; entering[v] == 0 {
				peeled = append(peeled, v)
			}
		}
	}
	return len(peeled) < order
}

// A numbering gives vertices small numbers, however large their labels are.
type numbering struct {
	labels num.Range
	sparse map[num.Int]int // nil if the labels are few enough to use directly
}

// newNumbering prepares for a graph whose text is at most room bytes long.
func newNumbering(labels num.Range, edges, room int) numbering {
	n := numbering{labels: labels}
	if labels.Size().Int()/4 > min(edges, room) {
		n.sparse = map[num.Int]int{}
	}
	return n
}

func (n numbering) of(label num.Int) int {
	if n.sparse == nil {
		return label.Sub(n.labels.Lo).Int()
	}
	v, ok := n.sparse[label]
	if !ok {
		v = len(n.sparse)
		n.sparse[label] = v
	}
	return v
}

// disjointSets holds the parent of each element; a root is its own parent.
type disjointSets []int

func newDisjointSets(n int) disjointSets { return inorder.Indexes(n) }

func (s disjointSets) find(x int) int {
	for s[x] != x {
		s[x] = s[s[x]]
		x = s[x]
	}
	return x
}

// union hangs the set of b under the root of a, and reports whether they were apart.
func (s disjointSets) union(a, b int) bool {
	a, b = s.find(a), s.find(b)
	s[b] = a
	return a != b
}
