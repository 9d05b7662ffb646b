package inputspec

import (
	"fmt"
	"strings"
)

// sourceAt writes the fields at a place as they now stand, each with its own values.
func (p *parser) sourceAt(place span) string {
	var written []string
	for _, f := range p.fields {
		if f.place.from == place.from {
			written = append(written, f.head.source()+": "+f.item.valuesSource())
		}
	}
	return strings.Join(written, ", ")
}

func (h head) source() string {
	written := h.name
	for _, b := range h.lengths {
		switch {
		case b.fixed() || b.hi.op == opConst:
			written += "[" + b.source() + "]"
		case strings.HasPrefix(b.lo.source(), "-"):
			written += "[length (" + b.lo.source() + ").." + b.hi.source() + "]"
		default:
			written += "[length " + b.source() + "]"
		}
	}
	return written
}

func (b bounds) source() string {
	if b.fixed() {
		return b.lo.source()
	}
	return b.lo.source() + ".." + b.hi.source()
}

// valuesSource writes what follows the colon of a field.
func (it *item) valuesSource() string {
	word := func(has bool, word string) string {
		if has {
			return word + " "
		}
		return ""
	}
	if g := it.graph; g != nil {
		return word(g.simple, "simple") + word(g.connected, "connected") +
			word(g.directed, "directed") + word(g.acyclic, "acyclic") +
			"graph on " + g.vertices.source()
	}
	order := word(it.sorted && !it.descending, "sorted") + word(it.descending, "descending") +
		word(it.distinct, "distinct") + word(it.parity != "", it.parity)
	switch {
	case it.words != nil:
		return quoted(it.words)
	case it.once != "":
		marks := strings.Join(strings.Split(it.once, ""), "' and one '")
		return order + Alphabet(it.filler()) + " with one '" + marks + "'"
	case it.kind == text:
		return order + Alphabet(it.alphabet)
	case it.places > 0:
		return fmt.Sprintf("%s%s with %d decimals", order, it.values.source(), it.places)
	}
	return order + it.values.source()
}
