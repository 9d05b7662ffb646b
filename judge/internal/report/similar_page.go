package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html"
	"slices"
	"strings"

	"cairn/judge/internal/similar"
	"cairn/judge/internal/text"
)

//go:embed similar.css
var similarStyle string

const similarHead = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>` + similarTitle + "</title>\n"

// An htmlPage is one being written. It has no script.
type htmlPage struct{ strings.Builder }

// add is like fmt.Fprintf, but the strings among the values stay text.
func (m *htmlPage) add(format string, values ...any) {
	for i, value := range values {
		if s, ok := value.(string); ok {
			values[i] = html.EscapeString(text.SafeLines(s))
		}
	}
	fmt.Fprintf(m, format, values...)
}

// SimilarPage returns one HTML file with the pairs that are most alike, side by side.
func SimilarPage(r *similar.Report) []byte {
	m, pairs, digest := new(htmlPage), shownPairs(r), sha256.Sum256([]byte(similarStyle))
	fmt.Fprintf(m, similarHead+`<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="robots" content="noindex">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-%s'">
<style>%s</style>`, base64.StdEncoding.EncodeToString(digest[:]), similarStyle)
	m.add(`<main><h1>%s</h1><p class="notice">%s It holds people’s sources: keep it from the class.<p>%s`,
		similarTitle, onlyEvidence, similarSummary(r, len(pairs)))
	m.list(similarGroups(r))
	if pairs != nil {
		m.add(`<h2 id="pairs">Pairs</h2><p>The figure is how much of the smaller program is in the other too,
without names, comments, layout, starter code and what most of the class shares.<ol>`)
		for i, pair := range pairs {
			m.add(`<li><a href="#p%d">`, i)
			m.pairTitle(pair)
			m.add("</a>\n")
		}
		m.add("</ol>")
	}
	for _, list := range similarCaveats(r) {
		m.list(list)
	}
	for i, pair := range pairs {
		m.add(`<section id="p%d"><h2>Pair %d: `, i, i+1)
		m.pairTitle(pair)
		m.add(`</h2><p class="help">%s. A passage’s number leads to its match. <a href="#pairs">All pairs</a>
<div class="sides">`, text.Count(len(pair.Passages), "matching passage"))
		m.side(i, pair, 0)
		m.side(i, pair, 1)
		m.add("</div></section>\n")
	}
	m.add("</main>\n")
	return []byte(m.String())
}

func (m *htmlPage) list(list titledList) {
	if len(list.items) == 0 {
		return
	}
	m.add("<h2>%s</h2><ul>", list.title)
	for _, item := range list.items {
		m.add("<li>%s\n", item)
	}
	m.add("</ul>")
}

func (m *htmlPage) pairTitle(pair similar.Pair) {
	m.add("<b>%s</b> %s<bdi>%s</bdi> and <bdi>%s</bdi>", likeness(pair), ofProblem(pair.Problem, ""), pair.A, pair.B)
	if pair.TooLittle {
		m.add(" <em>(%s)</em>", tooLittle)
	}
}

// side writes one work of a pair. Of a long one, it writes the passages and the lines
// that lead to them, as far as there is room.
func (m *htmlPage) side(place int, pair similar.Pair, side int) {
	const room, wholeLines, longestLine = 60_000, 400, 5000
	work, limit := pair.Works[side], m.Len()+room
	m.add(`<div><h3>%s</h3><div class="code" tabindex="0" role="group" aria-label="%s">`, work.Name, work.Name)
	lines := 0
	for _, file := range work.Files {
		lines += strings.Count(file.Text, "\n")
	}
	for _, file := range work.Files {
		var own []int // the passages in the file that are yet to end
		at := func(n int) similar.Passage { return pair.Passages[n][side] }
		for n := range pair.Passages {
			if at(n).File == file.Name {
				own = append(own, n)
			}
		}
		slices.SortFunc(own, func(a, b int) int { return at(a).From - at(b).From })
		m.add("<h4>%s</h4><pre>", file.Name)
		number, end, cut := 0, 0, false
		for line := range strings.Lines(file.Text) {
			from := end
			number, end = number+1, end+len(line)
			for len(own) > 0 && at(own[0]).To <= from {
				own = own[1:]
			}
			if m.Len() > limit || lines > wholeLines && (len(own) == 0 || at(own[0]).FirstLine > number+3) {
				if !cut {
					m.add("<span><i>…</i><em>lines left out</em></span>")
				}
				cut = true
				continue
			}
			cut = false
			shown := strings.TrimSuffix(line, "\n")
			to := from + len(strings.ToValidUTF8(shown[:min(len(shown), longestLine)], ""))
			m.add("<span><i>%d</i>", number)
			for _, n := range own {
				start, stop := max(from, at(n).From), min(to, at(n).To)
				if start >= to {
					break
				}
				m.add("%s", file.Text[from:start])
				if start == at(n).From {
					m.add(`<a id="p%d-%d-%d" href="#p%[1]d-%[2]d-%[4]d">%[5]d</a>`, place, n, side, 1-side, n+1)
				}
				m.add(`<mark class="c%d">%s</mark>`, n%4, file.Text[start:stop])
				from = stop
			}
			if m.add("%s", file.Text[from:to]); len(shown) > longestLine {
				m.add("<em>… the rest is left out</em>")
			}
			m.add("</span>")
		}
		m.add("</pre>\n")
	}
	m.add("</div></div>")
}
