package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/submission"
	"cairn/judge/internal/text"
	"cairn/runner"
)

// Batch lays out a batch: the verdicts by contestant and problem, what went
// wrong, what was not graded, and last, where a terminal shows it, the ranking.
func Batch(r *grade.Report, style Style) []byte {
	p := &page{Style: style}
	p.matrix(r)
	p.legend(r.Results)
	p.failures(r)
	p.skipped(r)
	p.problemErrors(r)
	p.ranking(r)
	p.gap()
	p.summary(r)
	p.isolation(r.Isolation, r.Gaps)
	return p.Bytes()
}

// contestants returns the results by contestant and problem, and the names in order.
func contestants(r *grade.Report) (map[string]map[string]grade.Result, []string) {
	results := map[string]map[string]grade.Result{}
	for _, result := range r.Results {
		if results[result.Contestant] == nil {
			results[result.Contestant] = map[string]grade.Result{}
		}
		results[result.Contestant][result.Problem] = result
	}
	// Someone with nothing that could be graded still needs a mark.
	for _, file := range r.Skipped {
		if file.Contestant != "" && results[file.Contestant] == nil {
			results[file.Contestant] = map[string]grade.Result{}
		}
	}
	return results, slices.SortedFunc(maps.Keys(results), text.NaturalCompare)
}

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

func (p *page) failures(r *grade.Report) {
	const compilerLines = 4
	titled := false
	for _, result := range r.Results {
		// A broken problem is explained once, not for each contestant.
		explained := slices.Contains(r.Errors, grade.ProblemError{Problem: result.Problem, Message: result.Message})
		if result.Verdict == runner.AC || explained {
			continue
		}
		if !titled {
			p.heading("Failures")
			titled = true
		}
		where := result.Source
		if result.FailedTest != "" {
			where += " on " + result.FailedTest
		}
		ranAll := slices.ContainsFunc(r.Problems, func(p grade.Problem) bool { return p.ID == result.Problem && p.Tests == len(result.Tests) })
		if ranAll && len(result.Tests) > 1 && result.Verdict != runner.JE {
			where += fmt.Sprintf(" (passed %d of %d)", result.Passed(), len(result.Tests))
		}
		p.paragraph(p.verdict(result.Verdict)+strings.Repeat(" ", 4-len(result.Verdict.String())), 4, text.Safe(where))
		message := result.Message
		if lines := strings.Split(message, "\n"); result.Verdict == runner.CE && len(lines) > compilerLines+1 {
			message = strings.Join(lines[:compilerLines], "\n") + "\n[judge run shows the rest]"
		}
		p.paragraph("    ", 4, message)
	}
}

func (p *page) skipped(r *grade.Report) {
	if len(r.Skipped) == 0 {
		return
	}
	p.heading("Not graded")
	paths := map[string][]string{}
	var reasons []string
	for _, file := range r.Skipped {
		if paths[file.Reason] == nil {
			reasons = append(reasons, file.Reason)
		}
		paths[file.Reason] = append(paths[file.Reason], text.Safe(file.Path))
	}
	for _, reason := range reasons {
		const mostNotPicked = 3
		if n := len(paths[reason]); reason == submission.NotPicked && n > mostNotPicked {
			p.paragraph("", 0, count(n, "file")+" for problems that were not picked with -p")
			continue
		}
		p.paragraph("", 0, strings.Join(paths[reason], ", "))
		p.paragraph("    ", 4, text.Safe(reason))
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

// A standing is one contestant's line in the ranking.
type standing struct {
	name                        string
	score                       float64
	solved, submitted, unjudged int
}

func (p *page) ranking(r *grade.Report) {
	results, names := contestants(r)
	if len(r.Results) == 0 {
		return
	}
	standings := make([]standing, len(names))
	anyUnjudged := false
	for i, name := range names {
		s := standing{name: name, submitted: len(results[name])}
		for _, problem := range r.Problems {
			switch result, ok := results[name][problem.ID]; {
			case !ok:
			case result.Verdict == runner.JE:
				s.unjudged++
				anyUnjudged = true
			case result.Verdict == runner.AC:
				s.solved++
				fallthrough
			default:
				s.score += result.Score
			}
		}
		// Equal scores must tie, however their parts were rounded.
		s.score, _ = strconv.ParseFloat(number(s.score), 64)
		standings[i] = s
	}
	slices.SortStableFunc(standings, func(a, b standing) int { return cmp.Compare(b.score, a.score) })

	header := []string{"Rank", "Contestant", "Score", "Solved", "Submitted"}
	if anyUnjudged {
		header = append(header, "Not judged")
	}
	var rows [][]string
	rank := 0
	for i, s := range standings {
		if i == 0 || s.score != standings[i-1].score {
			rank = i + 1
		}
		row := []string{strconv.Itoa(rank), "", number(s.score), strconv.Itoa(s.solved), strconv.Itoa(s.submitted), strconv.Itoa(s.unjudged)}
		rows = append(rows, row[:len(header)])
	}
	room := p.Width - usedWidth(header, rows) + widest(header[1])
	for i, s := range standings {
		rows[i][1] = fit(s.name, room)
	}
	p.gap()
	p.table("rlr", header, rows)
	if anyUnjudged {
		p.paragraph("", 0, "The ranking is provisional: a JE has no score until it is fixed and graded again.")
	}
}

func (p *page) summary(r *grade.Report) {
	tally := map[runner.Verdict]int{}
	for _, result := range r.Results {
		tally[result.Verdict]++
	}
	var parts []string
	for _, v := range []runner.Verdict{runner.AC, runner.WA, runner.TLE, runner.MLE, runner.OLE, runner.RE, runner.CE, runner.JE} {
		if tally[v] > 0 {
			parts = append(parts, fmt.Sprint(tally[v], " ", v))
		}
	}
	line := count(len(r.Results), "submission")
	if len(parts) > 0 {
		line += ": " + strings.Join(parts, ", ")
	}
	if len(r.Skipped) > 0 {
		line += fmt.Sprintf("; %d not graded", len(r.Skipped))
	}
	p.paragraph("", 0, line+".")
}
