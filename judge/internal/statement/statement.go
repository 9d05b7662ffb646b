// Package statement reads statements, which are Markdown with TeX formulas, tables and
// pictures, and writes them as a booklet, as LaTeX, or as the Markdown of a package.
//
// A statement is untrusted. It is parsed into a tree of the few things that it may
// have, and HTML and LaTeX are written from that tree, with all text escaped. The
// only files that it can bring in are pictures inside its problem.
package statement

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/userfile"
)

const (
	largestStatement = 4 << 20
	deepestNesting   = 40
	mostFaults       = 100
)

// A Document is one statement.
type Document struct {
	// Title is the heading that it opens with, as plain text, or "".
	Title string

	path, dir string // dir is the problem's folder
	source    []byte // without its comments
	cuts      []cut
	heading   *node
	blocks    []*node // those after the heading
	pictures  []*node
	formulas  []*node
	dollars   []edit // put each formula between $ or $$
	code      []span
	faults    []error
	// shown maps a sample's number to the node that marks its place.
	shown map[int]*node
	// subtasks is the table that lists the problem's groups, if there is one.
	subtasks *node
}

// A span is a range of bytes in the source.
type span struct{ from, to int }

type kind int

const (
	plain kind = iota
	literal
	emphasis
	strong
	subscript
	superscript
	lineBreak
	link
	picture
	formula
	displayed // a formula on a line of its own
	group     // only its children
	paragraph
	heading
	codeBlock
	quotation
	bullets
	numbered
	item
	rule
	table
	row
	cell
	sampleSlot
	restSlot // for the samples that have no slot of their own
)

// A node is one piece of a statement.
type node struct {
	kind kind
	// text is its content, or a link's or a picture's address, or a cell's alignment.
	text string
	// number is a heading's level, a list's first number, a picture's width in pixels,
	// or the index of a slot's sample.
	number int
	// made is a formula's MathML, or a picture's file.
	made     string
	children []*node
	// Only top-level blocks have the end of their span.
	span
}

// words returns the text in a node, with no markup.
func (n *node) words() string {
	switch n.kind {
	case plain, literal, formula, displayed:
		return n.text
	}
	var all strings.Builder
	for _, child := range n.children {
		all.WriteString(child.words())
	}
	return all.String()
}

// Read parses one of a problem's Markdown statements. Faults that leave the rest
// readable are not errors: see [Document.Faults].
func Read(p *problem.Problem, path string) (*Document, error) {
	data, err := userfile.ReadStart(path, largestStatement+1)
	if err != nil {
		return nil, err
	}
	if len(data) > largestStatement {
		return nil, fault.Of(path, "is over %dMB", largestStatement>>20).WithFix("keep pictures in files beside it")
	}
	if data, err = p.Encoding.Decode(data); err != nil {
		return nil, fault.Of(path, "%w", err)
	}
	if !bytes.HasSuffix(data, []byte("\n")) {
		data = append(data, '\n')
	}
	d := &Document{path: path, dir: p.Dir, source: data, shown: map[int]*node{}}
	// Only parsing tells a comment from code that looks like one.
	if err := d.parse(); err != nil {
		return nil, err
	}
	if err := d.dropComments(); err != nil {
		return nil, err
	}
	if len(d.cuts) > 0 {
		d.pictures, d.formulas, d.dollars, d.code, d.faults = nil, nil, nil, nil, nil
		if err := d.parse(); err != nil {
			return nil, err
		}
	}
	if len(d.blocks) > 0 && d.blocks[0].kind == heading && d.blocks[0].number == 1 {
		d.heading, d.blocks = d.blocks[0], d.blocks[1:]
		d.Title = strings.TrimSpace(d.heading.words())
	}
	return d, nil
}

// Source returns the statement as it was written, but without its comments, and with
// its formulas in dollars.
func (d *Document) Source() []byte { return []byte(d.edited(nil)) }

// Faults returns the formulas that do not parse and the pictures that cannot be
// shown, in the order of their lines.
func (d *Document) Faults() []error {
	faults := slices.Concat(d.faults, d.typesetFormulas(), d.findPictures())
	slices.SortStableFunc(faults, func(a, b error) int {
		x, _ := fault.PlaceOf(a)
		y, _ := fault.PlaceOf(b)
		return cmp.Compare(x.Line, y.Line)
	})
	return faults
}

func (d *Document) placeOf(offset int) fault.Place {
	line := 1 + bytes.Count(d.source[:offset], []byte("\n"))
	for _, c := range d.cuts {
		if c.at <= offset {
			line += c.lines
		}
	}
	return fault.Place{File: d.path, Line: line}
}
