package grade

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

// A Comparison is how a report differs from an earlier one.
type Comparison struct {
	File string `json:"file"`
	// Joined and Left list the contestants who are in only one of the two.
	Joined  []string `json:"joined"`
	Left    []string `json:"left"`
	Changes []Change `json:"changes"`
	// Terms says what is different about the problems, whether or not it mattered.
	Terms []string `json:"terms"`
	// Unchanged counts the submissions with the same verdict and score.
	Unchanged int `json:"unchanged"`
}

// A Change is a submission that is new or gone, or has another verdict or score.
type Change struct {
	Contestant string `json:"contestant"`
	Problem    string `json:"problem"`
	// Before or After is nil where there is no submission.
	Before *Mark `json:"before"`
	After  *Mark `json:"after"`
	// Causes lists what else differs: source, tests, checker, limits, scoring,
	// toolchain or adjustment; or failing those, judge.
	Causes []string `json:"causes"`
}

// A Mark is a verdict, "not judged" or "no submission", with the adjusted score that a
// pending one lacks.
type Mark struct {
	Verdict string   `json:"verdict"`
	Score   *float64 `json:"score"`
}

const notJudged = "not judged"

// ParseReport reads the JSON of an earlier report, however it was saved.
func ParseReport(data []byte) (*Report, error) {
	var r Report
	switch err := json.Unmarshal(text.Decode(data), &r); {
	case err != nil:
		return nil, err
	case r.Format > 1:
		return nil, fmt.Errorf("its format is %d, and this judge reads 1", r.Format)
	case r.Format != 1 || r.Results == nil:
		return nil, errors.New(`it has no "format" and "results"`)
	}
	for _, result := range r.Results {
		if result.Problem == "" {
			return nil, errors.New("a result names no problem")
		}
		// A script may have kept only the results.
		if !slices.ContainsFunc(r.Problems, func(p Problem) bool { return p.ID == result.Problem }) {
			r.Problems = append(r.Problems, Problem{ID: result.Problem})
		}
	}
	return &r, nil
}

// Compare finds what has changed since old, on the problems that r has.
func (r *Report) Compare(old *Report, file string) *Comparison {
	c := &Comparison{File: file, Joined: []string{}, Left: []string{}, Changes: []Change{}, Terms: []string{}}
	oldProblems := map[string]Problem{}
	for _, p := range old.Problems {
		oldProblems[p.ID] = p
	}
	causes := map[string][]string{} // by problem
	for _, p := range r.Problems {
		for _, d := range differences(oldProblems[p.ID], p) {
			c.Terms = append(c.Terms, p.ID+": "+d.detail)
			if d.cause != "" {
				causes[p.ID] = append(causes[p.ID], d.cause)
			}
		}
	}
	before, after := old.Gradebook(), r.Gradebook()
	for _, pair := range pairRows(before.Rows, after.Rows) {
		name := cmp.Or(pair.after, pair.before).Key
		if pair.before == nil {
			c.Joined = append(c.Joined, name)
		} else if pair.after == nil {
			c.Left = append(c.Left, name)
		}
		for _, p := range r.Problems {
			was, is := before.cell(pair.before, p.ID), after.cell(pair.after, p.ID)
			change := Change{Contestant: name, Problem: p.ID, Before: was.mark(), After: is.mark(), Causes: []string{}}
			switch {
			case change.Before == nil && change.After == nil:
				continue
			case change.Before.equal(change.After):
				c.Unchanged++
				continue
			case was.Submitted() && is.Submitted():
				change.Causes = causesOf(was, is, causes[p.ID])
			}
			if was.terms(before) != is.terms(after) {
				change.Causes = append(change.Causes, "adjustment")
			}
			if len(change.Causes) == 0 && was.Submitted() && is.Submitted() && differ(old.Judge, r.Judge) {
				change.Causes = []string{"judge"}
			}
			c.Changes = append(c.Changes, change)
		}
	}
	return c
}

// A rowPair is one person in two gradebooks. Either row may be nil.
type rowPair struct{ before, after *Row }

// pairRows matches people by ID, and the rest by key: a namesake or a roster can
// change a key. Where the two disagree, it matches nobody.
func pairRows(before, after []Row) (pairs []rowPair) {
	partner := make([]*Row, len(after))
	taken := make([]bool, len(before))
	for _, same := range []func(a, b *Row) bool{
		func(a, b *Row) bool { return a.Key == b.Key && a.ID == b.ID },
		func(a, b *Row) bool { return a.ID != "" && a.ID == b.ID && b.MayBeCalled(a.Name) },
		func(a, b *Row) bool { return a.Key == b.Key && !b.HasOtherID(a.ID) },
	} {
		for i := range after {
			for j := 0; j < len(before) && partner[i] == nil; j++ {
				if !taken[j] && same(&before[j], &after[i]) {
					partner[i] = &before[j]
					taken[j] = true
				}
			}
		}
	}
	for i := range after {
		pairs = append(pairs, rowPair{partner[i], &after[i]})
	}
	for j := range before {
		if !taken[j] {
			pairs = append(pairs, rowPair{&before[j], nil})
		}
	}
	return pairs
}

// MayBeCalled reports whether an earlier row with the same ID may be this person's, by its
// name. Another class may count from 1 too, but a name may be corrected, or spoilt in saving.
func (row Row) MayBeCalled(name string) bool {
	words := func(name string) []string {
		return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	}
	before, after := words(name), words(row.Name)
	return len(before) == 0 || len(after) == 0 || name == row.ID || row.Name == row.ID ||
		strings.ContainsAny(name, "?\ufffd") || text.Closest(name, []string{row.Name}) != "" ||
		slices.ContainsFunc(before, func(word string) bool { return slices.Contains(after, word) })
}

var digitRun = memo.Regexp(`\d+`)

// HasOtherID reports whether the row's ID is of the same kind as another, and differs.
func (row Row) HasOtherID(id string) bool {
	kind := func(id string) string { return digitRun().ReplaceAllString(id, "0") }
	return strings.TrimLeft(id, "0") != strings.TrimLeft(row.ID, "0") && kind(id) == kind(row.ID)
}

func (b Gradebook) cell(row *Row, problem string) Cell {
	if i := slices.IndexFunc(b.Problems, func(p Problem) bool { return p.ID == problem }); i >= 0 && row != nil {
		return row.Cells[i]
	}
	return Cell{}
}

func (c Cell) mark() *Mark {
	m := &Mark{Verdict: "no submission"}
	switch {
	case c.Unjudged != nil:
		m.Verdict = notJudged
	case c.Result != nil:
		m.Verdict = c.Result.Verdict.String()
	case !c.SetByHand():
		return nil
	}
	if !c.Pending() {
		m.Score = new(c.Score())
	}
	return m
}

// terms words what leads from a cell's judged score to its result.
func (c Cell) terms(book Gradebook) string {
	a := c.Adjustment
	switch {
	case c.SetByHand():
		return fmt.Sprint("set to ", *a.Set)
	case a == nil || book.LatePenalty == nil || *book.LatePenalty == 0 || a.DaysLate <= a.ExtraDays:
		return ""
	}
	return fmt.Sprint(a.DaysLate-a.ExtraDays, " days at ", *book.LatePenalty)
}

func (m *Mark) equal(other *Mark) bool {
	if m == nil || other == nil || m.Verdict != other.Verdict {
		return false
	}
	return m.Score == other.Score || m.Score != nil && other.Score != nil && *m.Score == *other.Score
}

// differ reports whether two values are both known, and not the same.
func differ[T comparable](a, b T) bool {
	var unknown T
	return a != unknown && b != unknown && a != b
}

// causesOf adds a submission's own causes to its problem's.
func causesOf(before, after Cell, shared []string) []string {
	if before.Unread() != after.Unread() {
		if isSameWork(before, after) {
			return append([]string{}, shared...)
		}
		return []string{"source"}
	}
	was, is := before.Result, after.Result
	if was == nil && is == nil {
		return []string{}
	} else if was == nil || is == nil {
		return []string{"toolchain"}
	}
	otherProgram := differ(was.SourceHash, is.SourceHash)
	// The hashes of outputs go by the tests that they are for.
	otherOutputs := is.Language == evaluate.Outputs && slices.Contains(shared, "tests")
	causes := []string{}
	if otherProgram && !otherOutputs && !isSameWork(before, after) {
		causes = append(causes, "source")
	}
	causes = append(causes, shared...)
	if otherProgram && was.Language != is.Language {
		return causes // another language has other limits and another toolchain
	}
	otherLimits := differ(was.TimeLimit, is.TimeLimit) || differ(was.MemoryLimit, is.MemoryLimit)
	if otherLimits && !slices.Contains(causes, "limits") {
		causes = append(causes, "limits")
	}
	if differ(was.Toolchain, is.Toolchain) {
		causes = append(causes, "toolchain")
	}
	return causes
}

// A difference is one in how a problem was graded. It has no cause if it changes no score.
type difference struct{ cause, detail string }

func differences(was, is Problem) (found []difference) {
	var limits []string
	for _, limit := range []struct {
		name, unit string
		was, is    float64
	}{
		{"time", "ms", was.TimeLimit, is.TimeLimit},
		{"memory", "KB", float64(was.Memory), float64(is.Memory)},
		{"output", "KB", float64(was.Output), float64(is.Output)},
		{"thread", "", float64(was.Threads), float64(is.Threads)},
	} {
		if differ(limit.was, limit.is) {
			limits = append(limits, fmt.Sprintf("the %s limit went from %.12g%s to %.12g%[3]s",
				limit.name, limit.was, limit.unit, limit.is))
		}
	}
	if names := withOtherLimits(was, is); len(names) > 0 {
		limits = append(limits, "changed the limits of "+nameTests(names))
	}
	// Only a problem that something was judged on is recorded in full.
	full := was.TestList != nil && is.TestList != nil
	if detail := testDifferences(was.TestList, is.TestList); full && detail != "" {
		found = append(found, difference{"tests", detail})
	} else if differ(was.Tests, is.Tests) {
		detail := fmt.Sprintf("the number of tests went from %d to %d", was.Tests, is.Tests)
		found = append(found, difference{"tests", detail})
	}
	otherPrograms := was.CheckerHash != is.CheckerHash || was.InteractorHash != is.InteractorHash
	if full && (was.Compare != is.Compare || otherPrograms) {
		found = append(found, difference{"checker", "the way of checking outputs changed"})
	}
	if full && len(limits) > 0 {
		found = append(found, difference{"limits", strings.Join(limits, "; ")})
	}
	if differ(was.ScoringHash, is.ScoringHash) && was.ScoringHash != is.outlineHash || differ(was.Total, is.Total) {
		found = append(found, difference{"scoring", "the scoring changed"})
	}
	if full && was.Weight != is.Weight {
		found = append(found, difference{"", fmt.Sprintf("the weight went from %g to %g", was.Weight, is.Weight)})
	}
	return found
}

func testDifferences(was, is []Test) string {
	old := map[string]Test{}
	for _, test := range was {
		old[test.Name] = test
	}
	var added, changed, removed, parts []string
	for _, test := range is {
		if earlier, ok := old[test.Name]; !ok {
			added = append(added, test.Name)
		} else if earlier.InputHash != test.InputHash || earlier.AnswerHash != test.AnswerHash ||
			differ(earlier.ExtrasHash, test.ExtrasHash) {
			changed = append(changed, test.Name)
		}
		delete(old, test.Name)
	}
	for _, test := range was {
		if _, left := old[test.Name]; left {
			removed = append(removed, test.Name)
		}
	}
	for i, names := range [][]string{added, changed, removed} {
		verb := []string{"added ", "changed ", "removed "}[i]
		if len(names) > 0 {
			parts = append(parts, verb+nameTests(names))
		}
	}
	return strings.Join(parts, "; ")
}

// withOtherLimits names the tests whose limits changed, and not merely with the problem's.
func withOtherLimits(was, is Problem) (names []string) {
	old := map[string]OwnLimits{}
	for _, test := range was.TestList {
		old[test.Name] = test.OwnLimits
	}
	for _, test := range is.TestList {
		earlier, ok := old[test.Name]
		before := cmp.Or(earlier, OwnLimits{was.TimeLimit, was.Memory})
		if ok && earlier != test.OwnLimits && before != cmp.Or(test.OwnLimits, OwnLimits{is.TimeLimit, is.Memory}) {
			names = append(names, test.Name)
		}
	}
	return names
}

func nameTests(names []string) string {
	const mostNamed = 4
	if len(names) > mostNamed {
		return text.Count(len(names), "test")
	}
	return strings.Join(names, ", ")
}
