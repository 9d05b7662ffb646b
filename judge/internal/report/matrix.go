package report

import (
	"slices"
	"strconv"
	"strings"

	"cairn/judge/internal/grade"
	"cairn/runner"
)

// attempted returns the problems that somebody has a result for.
func attempted(r *grade.Report) []grade.Problem {
	return slices.DeleteFunc(slices.Clone(r.Problems), func(problem grade.Problem) bool {
		return !slices.ContainsFunc(r.Results, func(result grade.Result) bool { return result.Problem == problem.ID })
	})
}

// matrix gives each cell one line if the table then fits. Otherwise cells take
// two lines, and the problems are dealt into as many tables as they need.
func (p *page) matrix(r *grade.Report) {
	results, names := contestants(r)
	columns := func(separator string) (all [][]string, width int) {
		for _, problem := range attempted(r) {
			var verdicts, figures []string
			for _, name := range names {
				verdict, figure := p.cell(results[name], problem.ID)
				verdicts, figures = append(verdicts, verdict), append(figures, figure)
			}
			column, verdictWidth := []string{fit(problem.ID, p.Width/3)}, widest(verdicts...)
			for i, cell := range verdicts {
				if separator != "\n" {
					cell += strings.Repeat(" ", verdictWidth-widest(cell))
				}
				if figures[i] != "" {
					cell += separator + figures[i]
				}
				column = append(column, cell)
			}
			all, width = append(all, column), width+columnGap+widest(column...)
		}
		return all, width
	}
	narrow, _ := columns("\n")
	first, nameWidth := []string{"Contestant"}, min(p.Width/2, p.Width-columnGap-widest(slices.Concat(narrow...)...))
	for _, name := range names {
		first = append(first, fit(name, nameWidth))
	}
	room := p.Width - widest(first...)
	rest, width := columns("  ")
	if width > room {
		rest = narrow
	}
	for len(rest) > 0 {
		taken, used := 0, 0
		for ; taken < len(rest); taken++ {
			if used += columnGap + widest(rest[taken]...); used > room && taken > 0 {
				break
			}
		}
		p.columns(append([][]string{first}, rest[:taken]...))
		rest = rest[taken:]
	}
}

// columns writes a table that is given column by column, leaving out the
// contestants who have nothing in it.
func (p *page) columns(columns [][]string) {
	var rows [][]string
	for i := range columns[0] {
		var row []string
		for _, column := range columns {
			row = append(row, column[i])
		}
		if i == 0 || slices.ContainsFunc(row[1:], func(cell string) bool { return strings.TrimSpace(cell) != absent }) {
			rows = append(rows, row)
		}
	}
	p.gap()
	p.table("l", rows[0], rows[1:])
}

const absent = "-"

func (p *page) cell(results map[string]grade.Result, problem string) (verdict, figures string) {
	const longestTest = 14
	result, ok := results[problem]
	if !ok {
		return absent, ""
	}
	verdict = p.marked(result.Outcome)
	if result.FailedTest != "" {
		// A bare number would read as a score.
		name := strings.TrimPrefix(result.FailedTest, "generated/")
		if _, err := strconv.Atoi(name); err == nil {
			name = result.FailedTest
		}
		verdict += " " + fit(name, longestTest)
	}
	if result.Verdict != runner.AC && result.Score > 0 {
		verdict += " (" + number(result.Score) + ")"
	}
	if len(result.Tests) > 0 && result.Verdict != runner.JE {
		figures = p.paint(faint, duration(result.Time)+" "+memory(result.Memory))
	}
	return verdict, figures
}
