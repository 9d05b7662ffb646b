// Package report writes results for people and for programs.
//
// Names and messages come from users and their programs. Whatever this package
// prints has their control characters escaped, so it is safe on a terminal.
package report

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"cairn/judge/internal/text"
)

// A Style is what the output's destination can show.
type Style struct {
	Width  int // in columns
	Colour bool
}

// A page is text being laid out.
type page struct {
	Style
	bytes.Buffer
}

// Colours, as SGR parameters.
const (
	bold    = "1"
	faint   = "2"
	red     = "31"
	green   = "32"
	yellow  = "33"
	magenta = "35"
)

func (p *page) paint(colour, s string) string {
	if !p.Colour || s == "" {
		return s
	}
	return "\x1b[" + colour + "m" + s + "\x1b[0m"
}

// gap separates what comes next from whatever came before.
func (p *page) gap() {
	if p.Len() > 0 {
		p.WriteByte('\n')
	}
}

func (p *page) heading(title string) {
	p.gap()
	fmt.Fprintln(p, p.paint(bold, title))
}

// paragraph writes users' text, wrapped. Its first line starts with lead, which
// is trusted, and the others with indent spaces.
func (p *page) paragraph(lead string, indent int, body string) {
	for line := range strings.SplitSeq(strings.ReplaceAll(text.SafeLines(body), "\t", "    "), "\n") {
		for {
			var part string
			part, line = cut(line, p.Width-twwidth.Width(lead))
			fmt.Fprintln(p, strings.TrimRight(lead+part, " "))
			lead = strings.Repeat(" ", indent)
			if line == "" {
				break
			}
		}
	}
}

// cut splits s where it fills width columns, at a space if there is one.
func cut(s string, width int) (first, rest string) {
	used, space := 0, 0
	for i, r := range s {
		if r == ' ' && strings.TrimSpace(s[:i]) != "" {
			space = i
		}
		if used += twwidth.Width(string(r)); used <= width || i == 0 {
			continue
		}
		if space > 0 {
			return s[:space], s[space+1:]
		}
		return s[:i], s[i:]
	}
	return s, ""
}

// fit makes a name safe and at most width columns wide. It keeps both ends, as
// names that are alike tend to differ at one of them.
func fit(name string, width int) string {
	name = text.Safe(name)
	if twwidth.Width(name) <= width {
		return name
	}
	runes := []rune(name)
	keep := min(len(runes), width)
	for {
		short := string(runes[:keep-keep/2]) + "~" + string(runes[len(runes)-keep/2:])
		if twwidth.Width(short) <= width || keep == 0 {
			return short
		}
		keep--
	}
}

// columnGap is the room that a table leaves between its columns.
const columnGap = 2

// table writes cells that are already safe, and may have several lines. align
// has an l or an r for each column; the last letter serves any more.
func (p *page) table(align string, header []string, rows [][]string) {
	alignment := tw.CellAlignment{}
	for i := range header {
		side := tw.AlignLeft
		if align[min(i, len(align)-1)] == 'r' {
			side = tw.AlignRight
		}
		alignment.PerColumn = append(alignment.PerColumn, side)
	}
	var drawn bytes.Buffer
	table := tablewriter.NewTable(&drawn,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders: tw.BorderNone,
			// Box-drawing characters are two columns wide in some Chinese terminals.
			Symbols: tw.NewSymbolCustom("plain").WithRow("-").WithColumn("  ").WithCenter("  "),
		})),
		tablewriter.WithPadding(tw.PaddingNone),
		tablewriter.WithTrimSpace(tw.Off),
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone), tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithHeaderAlignmentConfig(alignment), tablewriter.WithRowAlignmentConfig(alignment),
	)
	table.Header(header)
	table.Bulk(rows) // neither can fail on strings and a buffer
	table.Render()
	for line := range strings.Lines(drawn.String()) {
		fmt.Fprintln(p, strings.TrimRight(line, " \n"))
	}
}

// usedWidth returns the width of a table of the columns that the rows have.
func usedWidth(header []string, rows [][]string) int {
	used := -columnGap
	for column := range rows[0] {
		width := widest(header[column])
		for _, row := range rows {
			width = max(width, widest(row[column]))
		}
		used += columnGap + width
	}
	return used
}

// widest returns the width of the widest line of any of the cells.
func widest(cells ...string) (width int) {
	for _, cell := range cells {
		for line := range strings.SplitSeq(cell, "\n") {
			width = max(width, twwidth.Width(line))
		}
	}
	return width
}
