package statement

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/memo"
)

var (
	// Another system will render the text, and may heed the HTML that we show as text.
	scripting = memo.Regexp(`(?i)<script\b|<(?:iframe|object|embed|link|style|video|audio)(?:\s[^<>]*)?>|` +
		`<[a-z][^<>]*\son[a-z]+\s*=\s*["'][^<>]*>|[("'=<]\s*javascript:`)
	beforeAddress = memo.Regexp(`\][(:]\s*<?|(?i:\bsrc)\s*=\s*["']?`)
)

// Markdown returns the statement as an ICPC package has it: with no title, and with
// marks for the samples that [Document.PlaceSamples] found. addPicture is given each
// picture's file once, and returns its new address.
func (d *Document) Markdown(addPicture func(path string) string) (body string, faults []error) {
	faults = slices.Concat(d.faults, d.findPictures())
	prose := bytes.Clone(d.source)
	for _, code := range d.code {
		copy(prose[code.from:], bytes.Repeat([]byte(" "), code.to-code.from))
	}
	if at := scripting().FindIndex(prose); at != nil {
		faults = append(faults, fault.At(d.placeOf(at[0]),
			"the format allows no scripts or embedded content in a statement: remove %.40q", prose[at[0]:at[1]]))
	}

	var edits []edit
	if d.heading != nil {
		edits = append(edits, edit{span: d.heading.span})
	}
	next := 0
	for _, block := range d.blocks {
		if block.kind == sampleSlot && block.number == next {
			edits = append(edits, edit{block.span, NextSample + "\n\n"})
			next++
		} else if block.kind == sampleSlot {
			edits = append(edits, edit{span: block.span})
		}
	}
	addPicture = once(addPicture)
	for _, at := range beforeAddress().FindAllIndex(prose, -1) {
		for _, n := range d.pictures[:min(len(d.pictures), mostPictures)] {
			end := at[1] + len(n.text)
			if n.made != "" && end < len(prose) && string(prose[at[1]:end]) == n.text &&
				strings.IndexByte(" \t\n)>\"'", prose[end]) >= 0 {
				edits = append(edits, edit{span{at[1], end}, addPicture(n.made)})
				break
			}
		}
	}
	return strings.Trim(d.edited(edits), "\n") + "\n", faults
}

// An edit replaces a part of the source.
type edit struct {
	span
	text string
}

// edited returns the source with its formulas in dollars, and with other edits, which
// prevail over any that they enclose.
func (d *Document) edited(edits []edit) string {
	edits = append(edits, d.dollars...)
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.from, b.from) })
	var out strings.Builder
	done := 0
	for _, e := range edits {
		if e.from >= done {
			out.Write(d.source[done:e.from])
			out.WriteString(e.text)
			done = e.to
		}
	}
	out.Write(d.source[done:])
	return out.String()
}

// once remembers a function's results.
func once(f func(string) string) func(string) string {
	results := map[string]string{}
	return func(key string) string {
		if results[key] == "" {
			results[key] = f(key)
		}
		return results[key]
	}
}
