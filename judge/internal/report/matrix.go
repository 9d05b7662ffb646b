package report

import (
	"slices"
	"strconv"
	"strings"

	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/grade"
	"cairn/runner"
)

// matrix gives each cell one line if the table then fits. Otherwise cells take
// two lines, or in a large class lose their figures, and the problems are dealt
// into as many tables as they need.
func (p *page) matrix(book grade.Gradebook) {
	if len(book.Problems) == 0 || len(book.Rows) == 0 {
		return
	}
	large := len(book.Rows) > largeClass
	narrow := p.matrixColumns(book, "\n")
	if large {
		narrow = p.matrixColumns(book, "")
	}
	first, nameWidth := []string{"Contestant"}, min(p.Width/2, p.Width-columnGap-widest(slices.Concat(narrow...)...))
	if large {
		// One table with some names cut is shorter than two.
		nameWidth = min(nameWidth, max(p.Width/4, p.Width-spanOf(narrow)))
	}
	for _, row := range book.Rows {
		first = append(first, fit(row.Key, nameWidth))
	}
	room := p.Width - widest(first...)
	rest := p.matrixColumns(book, "  ")
	if spanOf(rest) > room {
		rest = narrow
	}
	for len(rest) > 0 {
		taken := 1
		for taken < len(rest) && spanOf(rest[:taken+1]) <= room {
			taken++
		}
		p.columns(append([][]string{first}, rest[:taken]...))
		rest = rest[taken:]
	}
}

func spanOf(columns [][]string) (width int) {
	for _, column := range columns {
		width += columnGap + widest(column...)
	}
	return width
}

// matrixColumns puts the separator between each verdict and its figures. With
// none, cells are as brief as they can be. A large class, whose ranking is cut,
// has a column of totals.
func (p *page) matrixColumns(book grade.Gradebook, separator string) (all [][]string) {
	for i, problem := range book.Problems {
		var verdicts, figures []string
		for _, row := range book.Rows {
			verdict, figure := p.cell(row.Cells[i], separator == "")
			verdicts, figures = append(verdicts, verdict), append(figures, figure)
		}
		column, verdictWidth := []string{fit(columnName(problem), p.Width/3)}, widest(verdicts...)
		for i, cell := range verdicts {
			if separator != "\n" {
				cell += strings.Repeat(" ", verdictWidth-widest(cell))
			}
			if figures[i] != "" {
				cell += separator + figures[i]
			}
			column = append(column, cell)
		}
		all = append(all, column)
	}
	if len(book.Rows) > largeClass {
		totals := []string{"Total"}
		for _, row := range book.Rows {
			totals = append(totals, totalOf(row))
		}
		all = append(all, totals)
	}
	return all
}

// totalOf marks a total that is provisional.
func totalOf(row grade.Row) string {
	if row.Pending > 0 {
		return number(row.Total) + " so far"
	}
	return number(row.Total)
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

const (
	absent    = "-"
	notJudged = "not judged"
)

func (p *page) cell(cell grade.Cell, brief bool) (verdict, figures string) {
	const longestTest = 14
	result := cell.Result
	if cell.Unjudged != nil {
		return p.paint(magenta, notJudged), ""
	} else if result == nil {
		return absent, ""
	}
	verdict = p.marked(result.Outcome)
	if result.FailedTest != "" && !brief {
		// A bare number would read as a score.
		name := strings.TrimPrefix(result.FailedTest, "generated/")
		if _, err := strconv.ParseFloat(name, 64); err == nil && name == result.FailedTest {
			name = "test " + name
		} else if err == nil {
			name = result.FailedTest
		}
		verdict += " " + fit(name, longestTest)
	}
	if result.Verdict != runner.AC && cell.Judged() && result.Score > 0 {
		verdict += " (" + number(result.Score) + ")"
	}
	if len(result.Tests) > 0 && result.Verdict != runner.JE && result.Language != evaluate.Outputs && !brief {
		figures = p.paint(faint, duration(result.Time)+" "+memory(result.Memory))
	}
	return verdict, figures
}
