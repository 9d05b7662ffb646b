package inputspec

import (
	"slices"
	"strings"
)

// narrowChoice parses `"add" | "del"`, which must be among the words of a field.
func (n *narrower) narrowChoice(it *item) {
	at, kept := n.here(), n.wordsAmong(n.original.items[it.id].words)
	it.words = slices.DeleteFunc(it.words, func(word string) bool { return !slices.Contains(kept, word) })
	if len(it.words) == 0 {
		n.fail(at, "an earlier bound leaves %s none of these words; give each name once", it.name)
	}
}

func (n *narrower) wordsAmong(allowed []string) (words []string) {
	for more := true; more; more = n.accept("|") {
		at, word := n.here(), n.literal()
		if !slices.Contains(allowed, word) {
			n.fail(at, "the format has no %s there; it has %s", quote(word), quoted(allowed))
		}
		words = append(words, word)
	}
	return words
}

// narrowAlternatives parses what follows "only". Each line that has one of those tags loses its others.
func (n *narrower) narrowAlternatives() {
	var tags []string
	for _, it := range n.original.items {
		if it.isTag() {
			tags = append(tags, it.words...)
		}
	}
	n.onlyAt = n.here()
	if tags == nil {
		n.fail(n.onlyAt, `"only" picks among alternatives, and the format has none; bound a value by its name`)
	}
	kept := n.wordsAmong(tags)
	isKept := func(word string) bool { return slices.Contains(kept, word) }
	for _, it := range n.original.items {
		if it.tag != nil && slices.ContainsFunc(it.tag.words, isKept) && !isKept(it.tag.words[it.position().Low]) {
			n.dropped = append(n.dropped, it.id)
		}
	}
}

// dropAlternatives rewrites lines from the last, so that the ids and places of earlier ones hold.
func (n *narrower) dropAlternatives() {
	items, source := n.draft.format.items, n.draft.src
	for _, tag := range slices.Backward(items) {
		if !tag.isTag() || n.dropped == nil {
			continue
		}
		written, end := "", tag.offset
		for _, it := range items {
			if it.tag != tag {
				continue
			}
			breaks := strings.Repeat("\n", strings.Count(source[end:it.count.from], "\n"))
			end = it.count.to
			if slices.Contains(n.dropped, it.id) {
				written += breaks
				continue
			}
			if strings.TrimSpace(written) != "" {
				breaks += " | "
			}
			// Quotes let an alternative stand alone.
			own := parser{scanner: scanner{src: source[it.count.from:end]}}
			written += breaks + `"` + own.literal() + `"` + own.src[own.pos:]
		}
		if strings.TrimSpace(written) == "" {
			n.fail(n.onlyAt, `this leaves a line no alternative; give "only" once`)
		}
		source = source[:tag.offset] + written + source[end:]
	}
	if n.dropped != nil {
		n.rewrite(n.onlyAt, span{0, len(n.draft.src)}, source)
	}
}
