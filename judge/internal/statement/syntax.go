package statement

import (
	"bytes"
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"cairn/judge/internal/memo"
)

// This file teaches goldmark formulas, comments and tables. Its own tables come in a
// package that would add 0.6 ms to the start of every sandbox worker.

var ownKind = ast.NewNodeKind("Statement")

type ownInline struct {
	ast.BaseInline
	node  node
	edits []edit // to dollars, from other delimiters
}

func (*ownInline) Kind() ast.NodeKind { return ownKind }
func (*ownInline) Dump([]byte, int)   {}

type ownBlock struct {
	ast.BaseBlock
	kind   kind
	text   strings.Builder
	awaits string // the mark that will close it
	edits  []edit // to dollars, from other delimiters
}

func (*ownBlock) Kind() ast.NodeKind { return ownKind }
func (*ownBlock) Dump([]byte, int)   {}
func (b *ownBlock) IsRaw() bool      { return b.kind != cell }

type formulaParser struct{}

func (formulaParser) Trigger() []byte { return []byte(`$\`) }

func (formulaParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	if first, _ := block.PeekLine(); !opensFormula().Match(first) {
		return nil
	}
	// A formula may go on in the paragraph's next lines.
	const mostLines = 50
	before := block.PrecendingCharacter()
	line, position := block.Position()
	var rest []byte
	for range mostLines {
		next, _ := block.PeekLine()
		rest = append(rest, next...)
		if _, length := formulaAt(before, rest); next == nil || length > 0 {
			break
		}
		block.AdvanceLine()
	}
	block.SetPosition(line, position)
	found, length := formulaAt(before, rest)
	if length == 0 {
		return nil
	}
	block.Advance(length)
	_, after := block.Position()
	return &ownInline{node: found, edits: toDollars(found, block.Source(), span{position.Start, after.Start}, length)}
}

// An enclosedParser reads a formula or a comment that opens a line and ends in a later
// one, so that what is between is not taken for lists or paragraphs.
type enclosedParser struct{}

var (
	// opensBlock matches any line. Three dollars open no block, nor does a \[ that text follows.
	opensBlock = memo.Regexp(`^(?:(<!--|\${6})|(\$\$)[^$]|(\\\[)\s*(?:$|\\[a-zA-Z])|)`)
	closers    = map[string]string{"<!--": "-->", `\[`: `\]`}
)

func (enclosedParser) Trigger() []byte                             { return []byte(`$<\`) }
func (enclosedParser) CanInterruptParagraph() bool                 { return true }
func (enclosedParser) CanAcceptIndentedLine() bool                 { return false }
func (enclosedParser) Close(ast.Node, text.Reader, parser.Context) {}

func (enclosedParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	line = bytes.TrimLeft(line, " ")
	mark := string(bytes.Join(opensBlock().FindSubmatch(line)[1:], nil))
	block := &ownBlock{kind: displayed, awaits: cmp.Or(closers[mark], mark)}
	rest := line[len(mark):]
	if mark == "" || bytes.Contains(rest, []byte(block.awaits)) {
		return nil, parser.NoChildren
	}
	// Dollars may end a formula that began within a paragraph.
	if last := pc.LastOpenedBlock().Node; mark[0] == '$' && ast.IsParagraph(last) &&
		bytes.Count(last.Lines().Value(reader.Source()), []byte(mark))%2 == 1 {
		return nil, parser.NoChildren
	}
	if mark == "<!--" {
		block.kind = group
	}
	block.edits = []edit{{span{segment.Stop - len(line), segment.Stop - len(rest)}, "$$"}}
	block.text.Write(rest)
	reader.AdvanceToEOL()
	return block, parser.NoChildren
}

func (enclosedParser) Continue(n ast.Node, reader text.Reader, _ parser.Context) parser.State {
	block := n.(*ownBlock)
	line, segment := reader.PeekLine()
	inside, rest, ends := bytes.Cut(line, []byte(block.awaits))
	block.text.Write(inside)
	if !ends {
		reader.AdvanceToEOL()
		return parser.Continue | parser.NoChildren
	}
	reader.Advance(len(inside) + len(block.awaits))
	end := segment.Stop - len(rest)
	block.edits, block.awaits = append(block.edits, edit{span{end - len(block.awaits), end}, "$$"}), ""
	return parser.Close
}

// A tableFinder makes a table of a paragraph's lines, from the one above a row of dashes.
type tableFinder struct{}

var dashes = memo.Regexp(`^\s*\|?(?:\s*:?-+:?\s*\|)+(?:\s*:?-+:?)?\s*$|^\s*\|\s*:?-+:?\s*$`)

func (tableFinder) Transform(p *ast.Paragraph, reader text.Reader, _ parser.Context) {
	source, lines := reader.Source(), p.Lines().Sliced(0, p.Lines().Len())
	for i := 1; i < len(lines); i++ {
		if !dashes().Match(lines[i].Value(source)) {
			continue
		}
		whole, columns := &ownBlock{kind: table}, cellsOf(lines[i], source)
		whole.SetPos(lines[i-1].Start)
		whole.AppendChild(whole, rowOf(lines[i-1], columns, source))
		for _, line := range lines[i+1:] {
			whole.AppendChild(whole, rowOf(line, columns, source))
		}
		p.Parent().InsertAfter(p.Parent(), p, whole)
		if p.Lines().SetSliced(0, i-1); i == 1 {
			p.Parent().RemoveChild(p.Parent(), p)
		}
		return
	}
}

func rowOf(line text.Segment, columns []text.Segment, source []byte) ast.Node {
	cells := &ownBlock{kind: row}
	for i, content := range cellsOf(line, source) {
		one := &ownBlock{kind: cell}
		one.Lines().Append(content)
		switch {
		case i >= len(columns) || source[columns[i].Stop-1] != ':':
			one.text.WriteString("left")
		case source[columns[i].Start] == ':':
			one.text.WriteString("center")
		default:
			one.text.WriteString("right")
		}
		cells.AppendChild(cells, one)
	}
	return cells
}

// cellsOf splits a line at the bars that are neither escaped nor in a formula.
func cellsOf(line text.Segment, source []byte) (cells []text.Segment) {
	trim := func(s text.Segment) text.Segment {
		s = s.TrimLeftSpace(source)
		return s.TrimRightSpace(source)
	}
	line = trim(line)
	from := line.Start
	for i := from; i < line.Stop; i++ {
		switch source[i] {
		case '\\', '$':
			before, _ := utf8.DecodeLastRune(source[from:i])
			found, length := formulaAt(before, source[i:line.Stop])
			if length > 0 && !strings.HasPrefix(found.text, " |") {
				i += length - 1
			} else if source[i] == '\\' {
				i++
			}
		case '|':
			if i > line.Start {
				cells = append(cells, trim(text.NewSegment(from, i)))
			}
			from = i + 1
		}
	}
	if from < line.Stop {
		cells = append(cells, trim(text.NewSegment(from, line.Stop)))
	}
	return cells
}
