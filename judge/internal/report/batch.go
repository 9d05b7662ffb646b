package report

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/intake"
	"cairn/judge/internal/text"
	"cairn/runner"
)

// largeClass is the number of contestants above which a table gives each one line.
const largeClass = 40

// Batch lays out a batch: the verdicts by contestant and problem, what went
// wrong, what was not graded, and last, where a terminal shows it, the ranking
// and whatever else was asked for.
func Batch(r *grade.Report, style Style) []byte {
	p, book := &page{Style: style}, r.Gradebook()
	p.matrix(book)
	p.legend(r.Results)
	p.remarks(r.Results)
	if len(book.Rows) > largeClass {
		p.skipped(skippedByOwner(r, book))
		p.failures(r, 8)
		p.problemErrors(r)
		p.ranking(book, 10)
		p.problems(book)
	} else {
		p.failures(r, len(r.Results))
		p.skipped(skippedByPath(r))
		p.problemErrors(r)
		p.ranking(book, len(book.Rows))
	}
	p.ending(r, book)
	return p.Bytes()
}

// Summary lays out what to tell someone whose report went to a file.
func Summary(r *grade.Report, style Style) []byte {
	p, book := &page{Style: style}, r.Gradebook()
	p.problems(book)
	p.ending(r, book)
	return p.Bytes()
}

func (p *page) ending(r *grade.Report, book grade.Gradebook) {
	p.advice(r.Advice)
	p.adjustments(r.Adjustments)
	p.changes(r.Since)
	p.stressed(r.Stress)
	p.gap()
	p.paragraph("", 0, submissionsLine(r))
	if line := attendance(book); line != "" {
		p.paragraph("", 0, line)
	}
	p.workers(r.Results)
	p.isolation(r.Isolation, r.Gaps)
}

func (p *page) adjustments(all []grade.Adjustment) {
	if len(all) > 0 {
		p.heading("Adjustments")
	}
	for _, a := range all {
		p.paragraph("", 4, text.Safe(a.Contestant+" on "+a.Problem+": "+a.String()))
	}
}

// remarks lists the marks that are the best of several, or have no source behind them.
func (p *page) remarks(results []grade.Result) {
	first := true
	for _, result := range results {
		for _, remark := range result.Remarks() {
			if first {
				p.heading("Notes")
			}
			first = false
			p.paragraph("", 4, text.Safe(result.Contestant+" on "+result.Problem+": "+remark))
		}
	}
}

func (p *page) problems(book grade.Gradebook) {
	var rows [][]string
	for i := range book.Problems {
		rows = append(rows, problemFigures(book, i))
	}
	if len(rows) == 0 {
		return
	}
	names := make([]string, len(rows))
	for i, row := range rows {
		names[i], row[0] = row[0], ""
	}
	room := p.Width - usedWidth(problemHeader, rows) + widest(problemHeader[0])
	for i, name := range names {
		rows[i][0] = fit(name, room)
	}
	p.gap()
	p.table("lr", problemHeader, rows)
}

// failures shows the largest groups of each problem.
func (p *page) failures(r *grade.Report, most int) {
	groups := failureGroups(r)
	if len(groups) > 0 {
		p.heading("Failures")
	}
	shown, rest := 0, 0
	for i, group := range groups {
		if shown++; shown <= most {
			p.failureGroup(r, group)
		} else {
			rest += len(group.Results)
		}
		if i+1 < len(groups) && groups[i+1].Problem == group.Problem {
			continue
		}
		if rest > 0 {
			p.paragraph("... ", 4, fmt.Sprintf("and %d more on %s, in %s; --format markdown lists all",
				rest, text.Safe(group.Problem), text.Count(shown-most, "smaller group")))
		}
		shown, rest = 0, 0
	}
}

func (p *page) failureGroup(r *grade.Report, group grade.FailureGroup) {
	const compilerLines = 4
	first, alone := group.Results[0], len(group.Results) == 1
	where := first.Source
	if !alone {
		where = text.Count(len(group.Results), "submission") + " to " + group.Problem
	}
	if group.Test != "" {
		where += " on " + group.Test
	}
	ranAll := slices.ContainsFunc(r.Problems, func(p grade.Problem) bool {
		return p.ID == group.Problem && p.Tests == len(first.Tests)
	})
	if alone && ranAll && len(first.Tests) > 1 && group.Verdict != runner.JE {
		where += fmt.Sprintf(" (passed %d of %d)", first.Passed(), len(first.Tests))
	}
	p.paragraph(p.padded(group.Verdict), 4, text.Safe(where))
	message := reachingError(first, compilerLines)
	if lines := strings.Split(message, "\n"); group.Verdict == runner.CE && len(lines) > compilerLines+1 {
		message = strings.Join(lines[:compilerLines], "\n") + "\n[judge run shows the rest]"
	}
	if p.paragraph("    ", 4, message); !alone {
		p.names("    from ", members(group))
	}
	const mostHints = 5
	hints := hintLines(group)
	for _, line := range hints[:min(len(hints), mostHints)] {
		p.paragraph("    hint: ", 8, line)
	}
	if len(hints) > mostHints {
		p.paragraph("    ... ", 8, fmt.Sprintf("and %d more; --format markdown lists all", len(hints)-mostHints))
	}
}

func (p *page) padded(v runner.Verdict) string {
	return p.verdict(v) + strings.Repeat(" ", 4-len(v.String()))
}

// names writes a list that is wrapped between names, and indented as far as lead.
func (p *page) names(lead string, names []string) {
	indent, separator, line := len(lead), separatorFor(names), ""
	for i, name := range names {
		name = text.Safe(name)
		if i+1 < len(names) {
			name += separator
		}
		if line != "" && indent+widest(line+name) > p.Width {
			p.paragraph(lead, indent, strings.TrimSuffix(line, " "))
			lead, line = strings.Repeat(" ", indent), ""
		}
		line += name + " "
	}
	p.paragraph(lead, indent, strings.TrimSuffix(line, " "))
}

// skippedByOwner is like skippedByPath, without the long paths of a download.
func skippedByOwner(r *grade.Report, book grade.Gradebook) (groups []nameGroup) {
	inRow := map[intake.Skipped]bool{}
	for _, row := range book.Rows {
		for _, file := range row.Skipped {
			groups, inRow[file] = addName(groups, row.Why(file), row.Key+"/"+filepath.Base(file.Path)), true
		}
	}
	for _, file := range r.Skipped {
		if file.Contestant == "" || file.Reason == intake.NotPicked && !inRow[file] {
			groups = addName(groups, file.Reason, file.Path)
		}
	}
	for _, u := range r.Unjudged {
		if !u.Unread {
			groups = addName(groups, u.Reason, u.Contestant+"/"+filepath.Base(u.Source))
		}
	}
	return groups
}

// skippedByPath lists the files that were not graded, by reason.
func skippedByPath(r *grade.Report) (groups []nameGroup) {
	for _, file := range r.Skipped {
		groups = addName(groups, file.Reason, file.Path)
	}
	return groups
}

func (p *page) skipped(groups []nameGroup) {
	if len(groups) > 0 {
		p.heading("Not graded")
	}
	for _, group := range groups {
		const mostNotPicked = 3
		if n := len(group.names); group.what == intake.NotPicked && n > mostNotPicked {
			p.paragraph("", 0, text.Count(n, "file")+" for problems that were not picked with -p")
			continue
		}
		p.names("", group.names)
		p.paragraph("    ", 4, text.Safe(group.what))
	}
}

func (p *page) problemErrors(r *grade.Report) {
	if len(r.Errors) > 0 {
		p.heading("Broken problems")
	}
	for _, broken := range r.Errors {
		p.paragraph("", 0, text.Safe(broken.Problem))
		p.paragraph("    ", 4, broken.Message)
	}
}

func (p *page) changes(c *grade.Comparison) {
	if c == nil {
		return
	}
	p.heading("Changes since " + fit(c.File, p.Width*2/3))
	for _, line := range c.Terms {
		p.paragraph("", 4, text.Safe(line))
	}
	for _, group := range changeGroups(c) {
		p.paragraph("", 4, text.Safe(group.what))
		p.names("    ", group.names)
	}
	p.paragraph("", 0, changesLine(c))
}

// stressed neither wraps nor indents inputs and commands, so that they can be copied.
func (p *page) stressed(all []grade.Stress) {
	anyFound := false
	for _, s := range all {
		p.heading("Stress on " + fit(s.Problem, p.Width*2/3))
		p.paragraph("", 0, stressLine(s))
		for i, finding := range s.Findings {
			anyFound = true
			p.heading(fmt.Sprintf("Input %d exposes %d", i+1, len(finding.Exposed)))
			whole := p.input(finding.Input, int64(len(finding.Input)))
			for _, group := range exposedNames(finding) {
				p.names(fmt.Sprintf("%-4s", group.what), group.names)
			}
			message := finding.Exposed[0].Message
			if len(finding.Exposed) > 1 {
				message = text.Safe(finding.Exposed[0].Contestant) + ": " + message
			}
			if p.paragraph("    ", 4, message); !finding.Validated {
				p.paragraph("", 0, unvalidated)
			}
			if !whole || finding.Save == "" {
				fmt.Fprintln(p, "Whole input:", text.ShellWord(finding.InputFile))
			}
			if finding.Save == "" {
				p.paragraph("", 0, noPlace)
			} else {
				fmt.Fprintln(p, "Save:", text.Safe(finding.Save))
			}
		}
	}
	if anyFound {
		p.gap()
		p.paragraph("", 0, afterStress)
	}
}
