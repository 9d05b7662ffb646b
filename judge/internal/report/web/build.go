package web

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/report"
	"cairn/judge/internal/text"
	"cairn/runner"
)

// A builder turns a report into the page's data.
type builder struct {
	summary
	store    store
	room     int64             // how many more bytes of whole tests the page may hold
	students map[string]int    // by key
	results  map[[2]string]int // by contestant and problem
}

func newBuilder(r *grade.Report) *builder {
	book := r.Gradebook()
	b := &builder{
		store: store{refs: map[string]ref{}}, room: wholesBytes,
		students: map[string]int{}, results: map[[2]string]int{},
	}
	b.summary = summary{
		Students: []student{}, Problems: []problem{}, Results: []result{},
		Skipped: []omission{}, Errors: []omission{}, Unmatched: []omission{}, Total: book.Total,
		Isolation: strings.Join(append([]string{"Isolation: " + string(r.Isolation) + "."}, r.Gaps...), " "),
	}
	for i, name := range report.DistinctNames(book) {
		b.addStudent(book.Rows[i], name)
	}
	var sets []*testSet
	for i := range book.Problems {
		sets = append(sets, b.addProblem(book, i))
	}
	for _, group := range r.FailureGroups() {
		var members []int
		for _, member := range group.Results {
			members = append(members, b.resultOf(member.Contestant, member.Problem))
		}
		if members[0] >= 0 {
			p := &b.Problems[b.Results[members[0]].Problem]
			p.Failures = append(p.Failures, members)
		}
	}
	b.addOmissions(r)
	b.addChanges(r.Since)
	for _, s := range r.Stress {
		b.addStress(s)
	}
	b.addAdvice(r.Advice)
	b.addGiven(sets)
	return b
}

// indexIn returns -1 for a key that is missing.
func indexIn[K comparable](indexes map[K]int, key K) int {
	if i, ok := indexes[key]; ok {
		return i
	}
	return -1
}

func (b *builder) resultOf(contestant, problem string) int {
	return indexIn(b.results, [2]string{contestant, problem})
}

func (b *builder) addStudent(row grade.Row, name string) {
	s := student{
		Key: lossless(row.Key), Name: text.Safe(name), ID: text.Safe(row.ID), Total: row.Total,
		Pending: row.Pending > 0, Late: row.Late, Unlisted: row.Unlisted, Skipped: len(row.Skipped),
	}
	if s.Name == "" {
		s.Name = "(no name)"
	}
	index := len(b.Students)
	if row.Doubt != "" {
		b.Unmatched = append(b.Unmatched, omission{"", index, message(row.Doubt)})
	}
	for i, cell := range row.Cells {
		if u := cell.Unjudged; u != nil {
			s.Unjudged = append(s.Unjudged, i)
			if u.Unmatched {
				b.Unmatched = append(b.Unmatched, omission{text.Safe(u.Source), index, message(u.Reason)})
			}
		}
		if a := cell.Adjustment; a != nil {
			s.Late = s.Late || a.DaysLate > 0
			b.Adjustments = append(b.Adjustments, adjustment{*a, index, i, strings.Join(a.Changes(), ", ")})
		}
	}
	b.students[row.Key], b.Students = index, append(b.Students, s)
}

func (b *builder) addProblem(book grade.Gradebook, column int) *testSet {
	terms := book.Problems[column]
	tests := newTestSet(terms, &b.store)
	for i, row := range book.Rows {
		r := row.Cells[column].Result
		if r == nil {
			continue
		}
		detail := b.store.add(b.detailOf(r, tests))
		time, limit := nearest(r, r.Time, r.TimeLimit, func(t grade.TestResult) (float64, float64) {
			return t.Time, t.TimeLimit
		})
		b.results[[2]string{r.Contestant, r.Problem}] = len(b.Results)
		b.Results = append(b.Results, result{
			Student: i, Problem: column, Verdict: r.Verdict, Score: row.Cells[column].Score(), Time: time, Limit: limit,
			Language: text.Safe(r.Language), Detail: detail, Failed: indexIn(tests.indexes, r.FailedTest),
		})
	}
	b.Problems = append(b.Problems, problem{
		ID: text.Safe(terms.ID), Title: text.Safe(terms.Title), Total: terms.Total, Weight: terms.Weight,
		Time: terms.TimeLimit, Memory: terms.Memory, Tests: tests.tests, Failures: [][]int{},
		OutputOnly: terms.OutputOnly,
	})
	return tests
}

// nearest returns the use and the limit of the test that came nearest to its limit. Where
// no test has one of its own, those are the greatest use and the usual limit.
func nearest[N int64 | float64](r *grade.Result, greatest, usual N, of func(grade.TestResult) (N, N)) (use, limit N) {
	if !slices.ContainsFunc(r.Tests, func(t grade.TestResult) bool { return t.TimeLimit > 0 }) {
		return greatest, usual
	}
	share := func(t grade.TestResult) float64 {
		use, own := of(t)
		return float64(use) / float64(cmp.Or(own, usual))
	}
	use, own := of(slices.MaxFunc(r.Tests, func(x, y grade.TestResult) int { return cmp.Compare(share(x), share(y)) }))
	return use, cmp.Or(own, usual)
}

const (
	// mostOutputs is how many failures of a submission keep their output, besides
	// the one that gave the verdict.
	mostOutputs   = 5
	messageBytes  = 16 << 10
	headlineBytes = 300
)

func (b *builder) detailOf(r *grade.Result, tests *testSet) detail {
	groups := slices.Clone(r.Groups)
	for i, group := range groups {
		groups[i].Name, groups[i].Needs = text.Safe(group.Name), text.Safe(group.Needs)
	}
	d := detail{
		Source: text.Safe(r.Source), Hash: r.SourceHash, Toolchain: b.store.add(text.Safe(r.Toolchain)),
		Message: b.store.add(message(r.Message)), Headline: b.store.add(lossless(head(r.Headline(), headlineBytes))),
		Groups: b.store.add(groups), Remarks: each(r.Remarks(), text.Safe), TimeLimit: r.TimeLimit,
	}
	d.Memory, d.MemoryLimit = nearest(r, r.Memory, r.MemoryLimit, func(t grade.TestResult) (int64, int64) {
		return t.Memory, t.MemoryLimit
	})
	for _, hint := range r.Hints {
		d.Hints = append(d.Hints, text.Safe(hint.String()))
	}
	for _, file := range r.Files {
		d.Files = append(d.Files, listing{text.Safe(file.Name), b.store.add(lossless(file.Text)), file.Cut})
	}
	outputs := 0
	for _, run := range r.Tests {
		i := tests.count(run)
		n := notes{
			Message: message(run.Message), Retimed: run.Retimed, NearLimit: run.NearLimit, Missing: run.Missing,
			Limit: run.TimeLimit, MemoryLimit: run.MemoryLimit,
		}
		if run.Fault != run.Message {
			n.Fault = message(run.Fault)
		}
		if run.Points != nil {
			n.Points = fmt.Sprintf("%.6g", *run.Points)
			if run.OutOf > 0 {
				n.Points += fmt.Sprintf(" of %.6g", run.OutOf)
			}
		}
		if run.Evidence != nil && run.Name != r.FailedTest {
			outputs++
			n.Omitted = outputs > mostOutputs
		}
		if run.Evidence != nil && !n.Omitted {
			tests.addEvidence(&n, i, run)
		}
		row := []any{i, run.Verdict, math.Ceil(run.Time), run.Memory}
		if ref := b.store.add(n); ref != 0 {
			row = append(row, ref)
		}
		d.Runs = append(d.Runs, row)
	}
	return d
}

func message(s string) string {
	if len(s) > messageBytes {
		s = head(s, messageBytes) + "\n..."
	}
	return lossless(s)
}

func (b *builder) addOmissions(r *grade.Report) {
	for _, broken := range r.Errors {
		b.Errors = append(b.Errors, omission{text.Safe(broken.Problem), -1, message(broken.Message)})
	}
	for _, result := range r.Results {
		// A broken problem is listed once, not for each submission.
		broken := slices.Contains(r.Errors, grade.ProblemError{Problem: result.Problem, Message: result.Message})
		if result.Verdict == runner.JE && !broken {
			student := indexIn(b.students, result.Contestant)
			b.Errors = append(b.Errors, omission{text.Safe(result.Source), student, message(result.Message)})
		}
	}
	alike := map[string]int{}
	for _, file := range r.Skipped {
		o := omission{text.Safe(file.Path), -1, message(file.Reason)}
		if file.Contestant != "" {
			o.Student = indexIn(b.students, file.Contestant)
		}
		b.Skipped = append(b.Skipped, o)
		alike[o.Reason]++
	}
	// One damaged zip should not be lost among a hundred PDFs.
	slices.SortStableFunc(b.Skipped, func(x, y omission) int {
		return cmp.Or(alike[x.Reason]-alike[y.Reason], strings.Compare(x.Reason, y.Reason))
	})
}
