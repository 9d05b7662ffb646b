package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/text"
	"cairn/runner"
)

// This file has the words and figures that several formats share. None of its
// text is escaped.

// columnName names a problem's column, with its weight unless that is 1.
func columnName(p grade.Problem) string {
	if p.Weight == 1 {
		return p.ID
	}
	return fmt.Sprintf("%s (x%s)", p.ID, exact(p.Weight))
}

func exact(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// tally counts the verdicts, as in "2 AC, 1 WA".
func tally(results []*grade.Result) string {
	counts := map[runner.Verdict]int{}
	for _, result := range results {
		counts[result.Verdict]++
	}
	var parts []string
	for _, v := range []runner.Verdict{runner.AC, runner.WA, runner.TLE, runner.MLE,
		runner.OLE, runner.RE, runner.CE, runner.JE} {
		if counts[v] > 0 {
			parts = append(parts, fmt.Sprint(counts[v], " ", v))
		}
	}
	return strings.Join(parts, ", ")
}

func submissionsLine(r *grade.Report) string {
	var results []*grade.Result
	for i := range r.Results {
		results = append(results, &r.Results[i])
	}
	line := text.Count(len(results), "submission")
	if len(results) > 0 {
		line += ": " + tally(results)
	}
	if len(r.Skipped) > 0 {
		line += fmt.Sprintf("; %d not graded", len(r.Skipped))
	}
	return line + "."
}

// attendance says who needs the teacher's attention, or returns "".
func attendance(book grade.Gradebook) string {
	var parts []string
	for _, kind := range []struct {
		words string
		has   func(grade.Row) bool
	}{
		{"submitted nothing", func(row grade.Row) bool { return row.Submitted == 0 && len(row.Skipped) == 0 }},
		{"with nothing that could be graded", func(row grade.Row) bool {
			return row.Submitted == 0 && len(row.Skipped) > 0
		}},
		{"not on the roster", func(row grade.Row) bool { return row.Unlisted }},
		{"late", func(row grade.Row) bool { return row.Late || slices.ContainsFunc(row.Cells, isLate) }},
		{"with no total until every submission is judged", func(row grade.Row) bool { return row.Pending > 0 }},
	} {
		n := 0
		for _, row := range book.Rows {
			if kind.has(row) {
				n++
			}
		}
		if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", kind.words))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return text.Count(len(book.Rows), "contestant") + ": " + strings.Join(parts, ", ") + "."
}

func isLate(cell grade.Cell) bool { return cell.Adjustment != nil && cell.Adjustment.DaysLate > 0 }

var problemHeader = []string{"Problem", "Submitted", "Solved", "Mean score"}

// problemFigures returns a row under problemHeader. The mean is of the judged.
func problemFigures(book grade.Gradebook, column int) []string {
	var submitted, judged, solved int
	var sum float64
	for _, row := range book.Rows {
		cell := row.Cells[column]
		if cell.Submitted() {
			submitted++
		}
		if cell.Judged() {
			judged, sum = judged+1, sum+cell.Score()
			if cell.Result.Verdict == runner.AC {
				solved++
			}
		}
	}
	mean := absent
	if judged > 0 {
		mean = outOf(sum/float64(judged), book.Problems[column].Total)
	}
	return []string{columnName(book.Problems[column]), strconv.Itoa(submitted), strconv.Itoa(solved), mean}
}

// failureGroups leaves out the JEs of a broken problem, which is explained once.
func failureGroups(r *grade.Report) []grade.FailureGroup {
	return slices.DeleteFunc(r.FailureGroups(), func(g grade.FailureGroup) bool {
		return slices.Contains(r.Errors, grade.ProblemError{Problem: g.Problem, Message: g.Results[0].Message})
	})
}

// reachingError returns a result's message, from its headline on if the first lines lack that.
func reachingError(r *grade.Result, lines int) string {
	before, _, _ := strings.Cut(r.Message, r.Headline())
	if strings.Count(before, "\n") < lines || strings.Count(r.Message, "\n") <= lines {
		return r.Message
	}
	return r.Message[strings.LastIndexByte(before, '\n')+1:]
}

// DistinctNames returns each row's name, or its key where neither name nor ID tells it from another.
func DistinctNames(book grade.Gradebook) (names []string) {
	namesakes := map[[2]string]int{}
	for _, row := range book.Rows {
		namesakes[[2]string{row.ID, row.Name}]++
	}
	for _, row := range book.Rows {
		if namesakes[[2]string{row.ID, row.Name}] > 1 {
			row.Name = row.Key
		}
		names = append(names, row.Name)
	}
	return names
}

func members(g grade.FailureGroup) (names []string) {
	for _, result := range g.Results {
		names = append(names, result.Contestant)
	}
	return names
}

// separatorFor returns a comma, unless the names have commas of their own.
func separatorFor(names []string) string {
	if slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, ",") }) {
		return ";"
	}
	return ","
}

func list(names []string) string { return strings.Join(names, separatorFor(names)+" ") }

// A nameGroup is the contestants of whom one thing is true.
type nameGroup struct {
	what  string
	names []string
}

func addName(groups []nameGroup, what, name string) []nameGroup {
	i := slices.IndexFunc(groups, func(g nameGroup) bool { return g.what == what })
	if i < 0 {
		return append(groups, nameGroup{what, []string{name}})
	}
	groups[i].names = append(groups[i].names, name)
	return groups
}

func changeGroups(c *grade.Comparison) (groups []nameGroup) {
	mark := func(m *grade.Mark) string {
		if m == nil {
			return "no submission"
		} else if m.Score == nil {
			return m.Verdict
		}
		return m.Verdict + " " + number(*m.Score)
	}
	changes := slices.Clone(c.Changes)
	slices.SortStableFunc(changes, func(a, b grade.Change) int { return cmp.Compare(a.Problem, b.Problem) })
	for _, change := range changes {
		what := fmt.Sprintf("%s: from %s to %s", change.Problem, mark(change.Before), mark(change.After))
		if len(change.Causes) > 0 {
			what += " (changed: " + strings.Join(change.Causes, ", ") + ")"
		} else if change.Before != nil && change.After != nil {
			what += " (the reports show no cause)"
		}
		groups = addName(groups, what, change.Contestant)
	}
	if len(c.Joined) > 0 {
		groups = append(groups, nameGroup{"New contestants", c.Joined})
	}
	if len(c.Left) > 0 {
		groups = append(groups, nameGroup{"No longer here", c.Left})
	}
	return groups
}

func changesLine(c *grade.Comparison) string {
	return fmt.Sprintf("%s changed, and %d did not.", text.Count(len(c.Changes), "result"), c.Unchanged)
}

func stressLine(s grade.Stress) string {
	exposed := map[string]bool{}
	for _, finding := range s.Findings {
		for _, e := range finding.Exposed {
			exposed[e.Contestant] = true
		}
	}
	field := fmt.Sprintf("%s (%s)",
		text.Count(s.Submissions, "accepted submission"), text.Count(s.Programs, "different program"))
	switch {
	case s.Inputs == 0:
		return field + ": not stressed."
	case len(exposed) == 0:
		return fmt.Sprintf("%s: none failed on any of %s.", field, text.Count(s.Inputs, "input"))
	case len(exposed) == s.Submissions:
		return field + ": all failed."
	}
	return fmt.Sprintf("%s: %d failed, and the rest passed %s each.",
		field, len(exposed), text.Count(s.Inputs, "input"))
}

// exposedNames lists who fails on a finding's input, by verdict.
func exposedNames(f grade.Finding) (groups []nameGroup) {
	for _, e := range f.Exposed {
		groups = addName(groups, e.Verdict.String(), e.Contestant)
	}
	return groups
}

const (
	unvalidated = "This input is unvalidated: its shape was inferred from other inputs, " +
		"so check it against the statement."
	noPlace     = "The problem has no place that is sure to suit a new test: add the input by hand."
	afterStress = "Scores have not changed. To count an input, save it as a test and grade again."
)
