package inputspec

import (
	"cairn/judge/internal/inorder"
	"cairn/judge/internal/inputspec/internal/num"
)

// edges draws m edges that keep the rules of a graph, if that is possible.
func (g *generator) edges(it *item, m int) ([]edge, bool) {
	rules := it.graph
	order := rules.vertices.eval(g.env).Size()
	if !rules.edgeCounts(order).Contains(num.Of(m)) {
		return nil, false
	}
	if m == 0 {
		return nil, true
	}
	g.work += 20 * m
	// Edges touch only so many vertices, which keeps a huge sparse graph cheap.
	n := min(order.Int(), 4*m+4)

	// Until they are relabelled, acyclic edges run from a lower vertex to a higher.
	var edges []edge
	if rules.isForest() || rules.connected || m >= n-1 && (g.tidy || g.oneIn(2)) {
		edges = g.tree(it, n)
		if !g.tidy {
			shuffle(&g.random, edges)
		}
		edges = edges[:min(m, len(edges))]
	}
	if rules.simple && len(edges) < m {
		edges = g.addSimple(rules, edges, n, m)
	}
	for len(edges) < m {
		e := edge{g.below(n), g.below(n)}
		if len(edges) > 0 && g.oneIn(16) {
			e = edges[g.below(len(edges))]
		}
		if rules.acyclic {
			e = edge{min(e.u, e.v), max(e.u, e.v)}
		}
		if !rules.acyclic || e.u != e.v {
			edges = append(edges, e)
		}
	}

	labels := inorder.Indexes(n)
	if !g.tidy && !g.oneIn(4) {
		shuffle(&g.random, labels)
	}
	// Spreading the labels lets a sparse graph reach its last vertex.
	gap := order.Int() - n
	for i, label := range labels {
		if label >= n/2 {
			labels[i] += gap
		}
	}
	if !g.tidy {
		shuffle(&g.random, edges)
	}
	for i, e := range edges {
		if !rules.directed && !g.tidy && g.oneIn(2) {
			e.u, e.v = e.v, e.u
		}
		edges[i] = edge{labels[e.u], labels[e.v]}
	}
	return edges, true
}

// tree draws a path, a star, a binary tree, a deep tree, a broom or a bushy tree.
func (g *generator) tree(it *item, n int) []edge {
	shape := g.below(8)
	edges := make([]edge, 0, n)
	for v := 1; v < n; v++ {
		var parent int
		switch shape {
		case 0:
			parent = v - 1
		case 1:
			parent = 0
		case 2:
			parent = (v - 1) / 2
		case 3:
			parent = v - 1 - g.below(min(v, 3))
		case 4:
			parent = min(v-1, n/2)
		default:
			parent = g.below(v)
		}
		if g.shapes != nil {
			parent = g.shapes[it.id].at(&g.random, num.Between(num.Zero, num.Of(v-1)), v-1, n-1).Int()
		}
		edges = append(edges, edge{parent, v})
	}
	return edges
}

// addSimple adds edges that are neither loops nor repeats until there are m.
func (g *generator) addSimple(rules *graph, edges []edge, n, m int) []edge {
	bothWays := rules.directed && !rules.acyclic
	taken := make(map[edge]bool, m)
	for _, e := range edges {
		taken[e] = true
	}
	usable := func(e edge) bool { return (e.u < e.v || bothWays && e.u > e.v) && !taken[e] }
	if n*n <= 4*m {
		// Drawing at random would keep hitting edges that are taken.
		var free []edge
		for i := range n * n {
			if e := (edge{i / n, i % n}); usable(e) {
				free = append(free, e)
			}
		}
		shuffle(&g.random, free)
		return append(edges, free[:m-len(edges)]...)
	}
	for len(edges) < m {
		if e := (edge{g.below(n), g.below(n)}); usable(e) {
			taken[e] = true
			edges = append(edges, e)
		}
	}
	return edges
}
