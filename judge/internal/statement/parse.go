package statement

import (
	"bytes"
	"cmp"
	"html"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/memo"
)

// This file turns goldmark's tree into ours.

func (d *Document) parse() error {
	if err := d.checkEffort(); err != nil {
		return err
	}
	// With no blocks of HTML, the Markdown between two tags is still read.
	blocks := slices.DeleteFunc(parser.DefaultBlockParsers(),
		func(p util.PrioritizedValue) bool { return p.Value == parser.NewHTMLBlockParser() })
	root := parser.NewParser(
		parser.WithBlockParsers(append(blocks, util.Prioritized(enclosedParser{}, 900))...),
		parser.WithInlineParsers(append(parser.DefaultInlineParsers(), util.Prioritized(formulaParser{}, 150))...),
		parser.WithParagraphTransformers(
			append(parser.DefaultParagraphTransformers(), util.Prioritized(tableFinder{}, 200))...),
	).Parse(text.NewReader(d.source))

	d.blocks = d.convertChildren(root, 0, 0)
	end := len(d.source)
	for _, block := range slices.Backward(d.blocks) {
		block.span = span{bytes.LastIndexByte(d.source[:min(block.from, end)], '\n') + 1, end}
		end = block.from
	}
	return nil
}

var deepLine = memo.Regexp(`^(?:[ \t]*(?:>|[-+*][ \t]|\d+[.)][ \t])){` + strconv.Itoa(deepestNesting) + `}`)

// checkEffort refuses what would take the parser long, as it may search a whole
// paragraph from each mark in it.
func (d *Document) checkEffort() error {
	const mostEffort, mostMarks = 1 << 30, 5000
	var effort, marks, length, offset int
	for line := range bytes.Lines(d.source) {
		if util.IsBlank(line) {
			effort, marks, length = effort+marks*length, 0, 0
		}
		length += len(line)
		for _, mark := range []string{"[", "<", "`", "*", "_", "$", `\(`} {
			marks += bytes.Count(line, []byte(mark))
		}
		if marks > mostMarks || effort+marks*length > mostEffort {
			return fault.At(d.placeOf(offset), "there is too much markup with no blank line").
				WithFix("split or shorten the paragraph")
		}
		if deepLine().Match(line) {
			return d.tooDeep(offset)
		}
		offset += len(line)
	}
	return nil
}

func (d *Document) tooDeep(offset int) error {
	return fault.At(d.placeOf(offset), "the markup is nested too deeply").WithFix("use fewer levels")
}

// convertChildren is given the parent's offset, for those that have none.
func (d *Document) convertChildren(parent ast.Node, offset, depth int) (nodes []*node) {
	if depth > deepestNesting {
		if len(d.faults) < mostFaults {
			d.faults = append(d.faults, d.tooDeep(offset))
		}
		return nil
	}
	var open *node // a <sub> or a <sup>
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		if child.Type() == ast.TypeBlock && child.Kind() != ast.KindFencedCodeBlock && child.Lines().Len() > 0 {
			offset = child.Lines().At(0).Start
		} else if child.Pos() >= 0 {
			offset = min(child.Pos(), len(d.source))
		}
		n := d.convert(child, offset)
		n.from = offset
		if n.kind != literal {
			n.children = append(n.children, d.convertChildren(child, offset, depth+1)...)
		}
		isScript := n.kind == subscript || n.kind == superscript
		switch {
		case isScript && n.text == "/":
			open = nil
		case isScript:
			open, nodes = n, append(nodes, n)
		case open != nil:
			open.children = append(open.children, n)
		default:
			nodes = append(nodes, n)
		}
		switch n.kind {
		case picture:
			d.pictures = append(d.pictures, n)
		case formula, displayed:
			d.formulas = append(d.formulas, n)
		}
	}
	return nodes
}

func (d *Document) convert(from ast.Node, offset int) *node {
	switch n := from.(type) {
	case *ast.Text:
		return convertText(n, d.source)
	case *ast.CodeSpan:
		var code strings.Builder
		for child := n.FirstChild(); child != nil; child = child.NextSibling() {
			piece := child.(*ast.Text).Segment
			code.Write(piece.Value(d.source))
			d.code = append(d.code, span{piece.Start, piece.Stop})
		}
		return &node{kind: literal, text: strings.ReplaceAll(code.String(), "\n", " ")}
	case *ast.Emphasis:
		if n.Level > 1 {
			return &node{kind: strong}
		}
		return &node{kind: emphasis}
	case *ast.Link:
		return &node{kind: link, text: unescape(n.Destination)}
	case *ast.AutoLink:
		return &node{kind: link, text: string(n.URL(d.source)), children: []*node{{text: string(n.Label(d.source))}}}
	case *ast.Image:
		return &node{kind: picture, text: string(n.Destination)}
	case *ast.RawHTML:
		return convertTag(string(n.Segments.Value(d.source)))
	case *ast.Paragraph:
		return &node{kind: paragraph}
	case *ast.Heading:
		return &node{kind: heading, number: n.Level}
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		for _, line := range n.Lines().Sliced(0, n.Lines().Len()) {
			d.code = append(d.code, span{line.Start, line.Stop})
		}
		return &node{kind: codeBlock, text: string(n.Lines().Value(d.source))}
	case *ast.Blockquote:
		return &node{kind: quotation}
	case *ast.List:
		if n.IsOrdered() {
			return &node{kind: numbered, number: n.Start}
		}
		return &node{kind: bullets}
	case *ast.ListItem:
		return &node{kind: item}
	case *ast.ThematicBreak:
		return &node{kind: rule}
	case *ownInline:
		d.dollars = append(d.dollars, n.edits...)
		return &n.node
	case *ownBlock:
		if n.awaits != "" {
			d.faults = append(d.faults, fault.At(d.placeOf(offset), "what opens here has no end").
				WithFix("close it with %s", n.awaits))
		}
		if n.kind == displayed {
			d.dollars = append(d.dollars, n.edits...)
		}
		return &node{kind: n.kind, text: n.text.String()}
	}
	return &node{kind: group}
}

func convertText(n *ast.Text, source []byte) *node {
	words := &node{text: unescape(n.Value(source))}
	switch {
	case n.HardLineBreak():
		return &node{kind: group, children: []*node{words, {kind: lineBreak}}}
	case n.SoftLineBreak() && !wideEnd().MatchString(words.text):
		words.text += " "
	}
	return words
}

var (
	// Chinese has no space where a line was wrapped.
	wideEnd = memo.Regexp(`[\p{Han}\x{3000}-\x{30ff}\x{ff00}-\x{ffef}]$`)
	escape  = memo.Regexp(`\\[[:punct:]]|&#?\w{1,32};`)
)

func unescape(written []byte) string {
	return escape().ReplaceAllStringFunc(string(written), func(s string) string {
		return html.UnescapeString(strings.TrimPrefix(s, `\`))
	})
}

var (
	tagName   = memo.Regexp(`^<(/?)(\w*)`)
	attribute = memo.Regexp(`([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))`)
)

// convertTag leaves as text a tag that it does not know, such as the end of vector<int>.
func convertTag(tag string) *node {
	match := tagName().FindStringSubmatch(strings.ToLower(tag))
	switch name := match[2]; {
	case strings.HasPrefix(tag, "<!--") || name == "center" || name == "div":
		return &node{kind: group}
	case name == "br":
		return &node{kind: lineBreak}
	case name == "sub":
		return &node{kind: subscript, text: match[1]}
	case name == "sup":
		return &node{kind: superscript, text: match[1]}
	case name == "img" && match[1] == "":
		values := attributesOf(tag)
		width, _ := strconv.Atoi(strings.TrimSuffix(values["width"], "px"))
		return &node{kind: picture, text: values["src"], number: width, children: []*node{{text: values["alt"]}}}
	}
	return &node{text: tag}
}

func attributesOf(tag string) map[string]string {
	values := map[string]string{}
	for _, match := range attribute().FindAllStringSubmatch(tag, -1) {
		name := strings.ToLower(match[1])
		values[name] = cmp.Or(values[name], match[2], match[3], match[4])
	}
	return values
}
