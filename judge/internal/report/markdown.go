package report

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
	"cairn/runner"
)

// A document is Markdown being written. Its methods take plain text.
type document struct{ bytes.Buffer }

// Markdown returns the whole report, with tables as GitHub and GitLab draw them.
func Markdown(r *grade.Report) ([]byte, error) {
	d, book := new(document), r.Gradebook()
	d.heading(1, "Results")
	d.paragraph(strings.TrimSpace(submissionsLine(r) + " " + attendance(book)))
	var figures [][]string
	for i := range book.Problems {
		figures = append(figures, problemFigures(book, i))
	}
	d.table(problemHeader, figures)
	if len(r.Errors) > 0 {
		d.heading(2, "Broken problems")
	}
	for _, broken := range r.Errors {
		d.heading(3, broken.Problem)
		d.code(broken.Message)
	}
	d.advice(r.Advice)
	d.changes(r.Since)
	d.gradebook(book)
	d.failures(r)
	d.stressed(r.Stress)
	if len(r.Skipped) > 0 {
		d.heading(2, "Not graded")
		var rows [][]string
		for _, file := range r.Skipped {
			rows = append(rows, []string{file.Path, file.Reason})
		}
		d.table([]string{"File", "Reason"}, rows)
	}
	d.paragraph(strings.Join(append([]string{"Isolation: " + string(r.Isolation) + "."}, r.Gaps...), " "))
	return append(bytes.TrimRight(d.Bytes(), "\n"), '\n'), nil
}

func (d *document) gradebook(book grade.Gradebook) {
	if len(book.Rows) == 0 {
		return
	}
	header := []string{"ID", "Contestant"}
	for _, p := range book.Problems {
		header = append(header, columnName(p))
	}
	rows := [][]string{append(header, "Total", "Notes")}
	for _, row := range book.Rows {
		cells := []string{row.ID, row.Key}
		for _, cell := range row.Cells {
			switch {
			case cell.SetByHand() && !cell.Judged():
				cells = append(cells, number(cell.Score()))
			case cell.Unjudged != nil:
				cells = append(cells, notJudged)
			case cell.Result == nil:
				cells = append(cells, "")
			case cell.Pending():
				cells = append(cells, "JE")
			default:
				cells = append(cells, cell.Result.Verdict.String()+" "+number(cell.Score()))
			}
		}
		rows = append(rows, append(cells, totalOf(row), strings.Join(book.Notes(row), "; ")))
	}
	if !slices.ContainsFunc(book.Rows, func(row grade.Row) bool { return row.ID != "" }) {
		for i := range rows {
			rows[i] = rows[i][1:]
		}
	}
	d.heading(2, "Gradebook")
	d.table(rows[0], rows[1:])
}

func (d *document) failures(r *grade.Report) {
	const compilerLines = 12
	groups := failureGroups(r)
	if len(groups) > 0 {
		d.heading(2, "Failures")
	}
	for _, group := range groups {
		title, first := group.Problem+": "+group.Verdict.String(), group.Results[0]
		if group.Test != "" {
			title += " on " + group.Test
		}
		d.heading(3, fmt.Sprintf("%s (%d)", title, len(group.Results)))
		d.paragraph(list(members(group)))
		d.code(opening(reachingError(first, compilerLines), compilerLines))
		if hints := hintLines(group); len(hints) > 0 {
			d.paragraph("Hints:")
			d.code(strings.Join(hints, "\n"))
		}
		if test := first.FirstFailure(); group.Verdict == runner.WA && test != nil &&
			test.Evidence != nil && test.Evidence.Output != "" {
			d.paragraph(fmt.Sprintf("Output, from line %d:", test.Evidence.FirstLine))
			d.code(opening(test.Evidence.Output, 10))
		}
	}
}

// opening returns the first lines of a text, and says if there are more.
func opening(s string, lines int) string {
	const longest = 4000
	all := splitLines(s)
	kept := strings.Join(all[:min(len(all), lines)], "\n")
	if len(all) > lines || len(kept) > longest {
		return strings.ToValidUTF8(kept[:min(len(kept), longest)], "") + "\n[...]"
	}
	return kept
}

func (d *document) changes(c *grade.Comparison) {
	if c == nil {
		return
	}
	d.heading(2, "Changes since "+c.File)
	d.paragraph(changesLine(c))
	for _, line := range c.Terms {
		d.paragraph(line)
	}
	var rows [][]string
	for _, group := range changeGroups(c) {
		rows = append(rows, []string{group.what, list(group.names)})
	}
	d.table([]string{"Change", "Contestants"}, rows)
}

func (d *document) stressed(all []grade.Stress) {
	const inputLines = 40
	for _, s := range all {
		d.heading(2, "Stress on "+s.Problem)
		d.paragraph(stressLine(s))
		for _, warning := range s.Warnings {
			d.paragraph("Warning: " + warning)
		}
		for i, finding := range s.Findings {
			d.heading(3, fmt.Sprintf("Input %d exposes %d", i+1, len(finding.Exposed)))
			if d.code(opening(finding.Input, inputLines)); finding.Answered {
				d.paragraph("Expected:")
				d.code(opening(finding.Expected, inputLines))
			}
			for _, group := range exposedNames(finding) {
				d.paragraph(group.what + ": " + list(group.names))
			}
			if !finding.Validated {
				d.paragraph(unvalidated)
			}
			if finding.Save == "" {
				d.paragraph(noPlace + " It is in " + finding.InputFile)
			} else {
				d.paragraph(afterStress)
				d.code(finding.Save)
			}
		}
	}
}

var (
	markup    = memo.Regexp("[\\\\`*_\\[\\]<>|~&$#@{}]")
	linkLike  = memo.Regexp(`(?i)(www)(\.)|(://)`)
	listStart = memo.Regexp(`^([-+=:])|^(\d+)([.)](?: |$))`)
	backticks = memo.Regexp("`+")
)

// inline escapes a line of text, so that it makes no markup, list or link.
func inline(s string) string {
	s = markup().ReplaceAllString(strings.TrimSpace(text.Safe(s)), `\$0`)
	return listStart().ReplaceAllString(linkLike().ReplaceAllString(s, `$1\$2$3`), `$2\$1$3`)
}

func (d *document) heading(level int, title string) {
	fmt.Fprintf(d, "%s %s\n\n", strings.Repeat("#", level), inline(title))
}

func (d *document) paragraph(s string) { fmt.Fprintf(d, "%s\n\n", inline(s)) }

func (d *document) code(s string) {
	fence := "```"
	for _, run := range backticks().FindAllString(s, -1) {
		if len(run) >= len(fence) {
			fence = run + "`"
		}
	}
	fmt.Fprintf(d, "%s\n%s\n%[1]s\n\n", fence, text.SafeLines(s))
}

func (d *document) table(header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	for i, row := range append([][]string{header}, rows...) {
		for _, cell := range row {
			d.WriteString("| " + inline(cell) + " ")
		}
		if d.WriteString("|\n"); i == 0 {
			d.WriteString(strings.Repeat("|---", len(header)) + "|\n")
		}
	}
	d.WriteByte('\n')
}
