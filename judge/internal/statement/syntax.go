package statement

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"cairn/judge/internal/memo"
)

// This file teaches goldmark formulas, comments and tables. Its own tables come in a
// package that would add 0.6 ms to the start of every sandbox worker.

var ownKind = ast.NewNodeKind("Statement")

type ownInline struct {
	ast.BaseInline
	node node
}

func (*ownInline) Kind() ast.NodeKind { return ownKind }
func (*ownInline) Dump([]byte, int)   {}

type ownBlock struct {
	ast.BaseBlock
	kind   kind
	text   strings.Builder
	awaits string // the mark that will close it
}

func (*ownBlock) Kind() ast.NodeKind { return ownKind }
func (*ownBlock) Dump([]byte, int)   {}
func (b *ownBlock) IsRaw() bool      { return b.kind != cell }

var dollars = memo.Regexp(`^(?s:\$\$((?:\\.|[^\\$])+)\$\$|\$((?:\\.|[^\\$` + "`" + `])+)\$)`)

// formulaAt returns the formula that s begins with and its length, or else 0. So that
// "$5 or $6" is text, it must have spaces inside both dollars or neither, and no digit after.
func formulaAt(s []byte) (node, int) {
	at := dollars().FindSubmatchIndex(s)
	if at == nil {
		return node{}, 0
	}
	end := at[1]
	if at[2] >= 0 {
		return node{kind: displayed, text: string(s[2 : end-2])}, end
	}
	if util.IsSpace(s[1]) != util.IsSpace(s[end-2]) || end < len(s) && util.IsNumeric(s[end]) {
		return node{}, 0
	}
	return node{kind: formula, text: string(s[1 : end-1])}, end
}

type formulaParser struct{}

func (formulaParser) Trigger() []byte { return []byte("$") }

func (formulaParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	// A formula may go on in the paragraph's next lines.
	const mostLines = 50
	line, position := block.Position()
	var rest []byte
	for range mostLines {
		next, _ := block.PeekLine()
		rest = append(rest, next...)
		if _, length := formulaAt(rest); next == nil || length > 0 {
			break
		}
		block.AdvanceLine()
	}
	block.SetPosition(line, position)
	found, length := formulaAt(rest)
	if length == 0 {
		return nil
	}
	block.Advance(length)
	return &ownInline{node: found}
}

// An enclosedParser reads a formula or a comment that opens a line and ends in a later
// one, so that what is between is not taken for lists or paragraphs.
type enclosedParser struct{}

func (enclosedParser) Trigger() []byte                             { return []byte("$<") }
func (enclosedParser) CanInterruptParagraph() bool                 { return true }
func (enclosedParser) CanAcceptIndentedLine() bool                 { return false }
func (enclosedParser) Close(ast.Node, text.Reader, parser.Context) {}

func (enclosedParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	line = bytes.TrimLeft(line, " ")
	block := &ownBlock{kind: group, awaits: "-->"}
	rest, opens := bytes.CutPrefix(line, []byte("<!--"))
	if !opens {
		block.kind, block.awaits = displayed, "$$"
		rest, opens = bytes.CutPrefix(line, []byte("$$"))
		// These may end a formula that began within a paragraph.
		if last := pc.LastOpenedBlock().Node; opens && ast.IsParagraph(last) {
			opens = bytes.Count(last.Lines().Value(reader.Source()), []byte("$$"))%2 == 0
		}
	}
	if !opens || bytes.Contains(rest, []byte(block.awaits)) {
		return nil, parser.NoChildren
	}
	block.text.Write(rest)
	reader.AdvanceToEOL()
	return block, parser.NoChildren
}

func (enclosedParser) Continue(n ast.Node, reader text.Reader, _ parser.Context) parser.State {
	block := n.(*ownBlock)
	line, _ := reader.PeekLine()
	inside, _, ends := bytes.Cut(line, []byte(block.awaits))
	block.text.Write(inside)
	if !ends {
		reader.AdvanceToEOL()
		return parser.Continue | parser.NoChildren
	}
	reader.Advance(len(inside) + len(block.awaits))
	block.awaits = ""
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
		case '\\':
			i++
		case '$':
			if found, length := formulaAt(source[i:line.Stop]); length > 0 && !strings.HasPrefix(found.text, " |") {
				i += length - 1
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
