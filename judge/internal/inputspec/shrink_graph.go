package inputspec

import "slices"

// cutVertices extends a cut of a count to the graphs that it is the order of.
// It fills c.edges, and returns the changes that renumber the vertices and
// correct the counts of edges. The edges of a dropped vertex go with it, or if
// contract is set they pass to a neighbour, which keeps a graph connected.
func (d *document) cutVertices(c *cut, contract bool) []change {
	var changes []change
	count := d.nodes[c.axis].item
	c.edges = map[int][]bool{}
	for i := c.axis + 1; i < len(d.nodes) && d.nodes[i].item != count; i++ {
		it := d.nodes[i].item
		if it.graph == nil || !it.graph.vertices.hi.mentions(count) {
			continue
		}
		first := it.graph.vertices.lo.extent.Lo
		ends, edges := d.edgesOf(i)
		if slices.ContainsFunc(edges, func(e edge) bool { return max(e.u, e.v) > len(c.drop) }) {
			continue // the count is not simply the number of vertices
		}
		drop := it.graph.without(append(slices.Clone(c.drop), false), edges, contract)
		lost := 0
		for k, e := range edges {
			if drop[k] {
				lost++
			} else {
				changes = append(changes, change{ends[k], first.Plus(e.u)}, change{ends[k] + 1, first.Plus(e.v)})
			}
		}
		c.edges[i] = drop
		if m := d.countOf(i, count); m >= 0 {
			changes = append(changes, change{m, d.values[m].Plus(-lost)})
		}
	}
	return changes
}

// edgesOf returns the edges of the graph at a node, and the index of each one's first value.
func (d *document) edgesOf(index int) (ends []int, edges []edge) {
	nd := d.nodes[index]
	first := nd.item.graph.vertices.lo.extent.Lo
	for child := index + 1; child < nd.next; child += len(nd.item.body) {
		at := d.nodes[child].first
		ends = append(ends, at)
		edges = append(edges, edge{d.values[at].Sub(first).Int(), d.values[at+1].Sub(first).Int()})
	}
	return ends, edges
}

// countOf returns the index of the value, other than order, that the length of a list depends on, or -1.
func (d *document) countOf(index int, order *item) int {
	for ref := range d.nodes[index].item.measure.lo.refs {
		for i := index; ref != order && ref.kind == scalar && i >= 0; i-- {
			if d.nodes[i].item == ref {
				return d.nodes[i].first
			}
		}
	}
	return -1
}

// without renumbers edges in place as if the gone vertices had never been, and
// returns which edges are lost.
func (g *graph) without(gone []bool, edges []edge, contract bool) []bool {
	lost, sets := make([]bool, len(edges)), newDisjointSets(len(gone))
	for i := 0; contract && i < len(edges); i++ {
		// A set has at most one vertex that stays, and that is its root.
		u, v := sets.find(edges[i].u), sets.find(edges[i].v)
		if gone[u] {
			u, v = v, u
		}
		lost[i] = gone[v] && sets.union(u, v)
	}
	labels := make([]int, len(gone))
	for v := 1; v < len(gone); v++ {
		if labels[v] = labels[v-1]; !gone[v-1] {
			labels[v]++
		}
	}
	taken := map[edge]bool{}
	for i, e := range edges {
		u, v := sets.find(e.u), sets.find(e.v)
		edges[i] = edge{labels[u], labels[v]}
		lost[i] = lost[i] || gone[u] || gone[v] || u == v && e.u != e.v
		if key := g.key(edges[i]); g.simple && !lost[i] {
			lost[i], taken[key] = taken[key], true
		}
	}
	return lost
}
