// Package marks reads the marks in a report that the judge wrote earlier, in any of
// its formats, and finds those that a new report lacks.
package marks

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/intake"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

// A Row is one person in an earlier report.
type Row struct {
	// Name is the person's name or key, whichever the format shows. Either may be empty.
	ID, Name string
	// Marked lists the problems on which the person has a score for work handed in.
	Marked []string
	// Mended has the scores of work that took the place of other work, by problem.
	Mended map[string]float64
	// Edits describes what the judge cannot have written.
	Edits []string
	// Unlisted: the work was matched to nobody on a roster, so it may yet be.
	Unlisted bool
	// Decided: the teacher's file has a part in the report. Penalised: lateness cost points.
	// It is enough that one row says so.
	Decided, Penalised bool
}

// Lost describes, a line for each person, what an earlier report has and the gradebook
// lacks: a mark, or what was typed in. A mark that has only changed is not lost. The aliases,
// by key, are the names and numbers that contestants' files came under.
func Lost(earlier []Row, book grade.Gradebook, aliases map[string][]string) (losses []string) {
	columns := map[string]int{}
	for i, p := range book.Problems {
		columns[plain(p.ID)] = i
	}
	for i, now := range pair(earlier, book.Rows, aliases) {
		was := earlier[i]
		who := cmp.Or(was.Name, was.ID)
		if was.ID != "" && was.ID != who {
			who += " (" + was.ID + ")"
		}
		for _, edit := range was.Edits {
			losses = append(losses, who+": "+edit)
		}
		if now == nil {
			if len(was.Marked) > 0 {
				losses = append(losses, who+" would have no row")
			}
			continue
		}
		var fates []string
		for _, id := range was.Marked {
			column, found := columns[plain(id)]
			if !found {
				column = slices.IndexFunc(book.Problems, func(p grade.Problem) bool { return isCut(id, p.ID) })
			}
			switch {
			case column < 0:
				fates = append(fates, id+" would have no column")
			case now.Cells[column].SetByHand():
			case !now.Cells[column].Submitted():
				fates = append(fates, id+` would become "nothing submitted"`)
			case now.Cells[column].Pending():
				fates = append(fates, id+` would become "not judged"`)
			case now.Cells[column].Score() < was.Mended[id]-lastPlace && was.Mended[id] > 0 && !isMended(*now, id):
				fates = append(fates, id+" would lose the later work that it was graded on")
			}
		}
		if len(fates) > 0 {
			losses = append(losses, who+": "+strings.Join(fates, ", "))
		}
	}
	return losses
}

func isMended(row grade.Row, problem string) bool {
	return slices.ContainsFunc(row.Skipped, func(s intake.Skipped) bool { return s.Reason == intake.Replaced(problem) })
}

// mend records a score if the reasons for skipping the person's files say that its work
// replaced other work. They may be wrapped anywhere.
func (r *Row) mend(problem string, score float64, reasons string) {
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	if strings.Contains(squeeze(reasons), squeeze(intake.Replaced(problem))) {
		if r.Mended == nil {
			r.Mended = map[string]float64{}
		}
		r.Mended[problem] = score
	}
}

// OnlyMended returns the rows with no marks but those of [Row.Mended].
func OnlyMended(rows []Row) []Row {
	rows = slices.Clone(rows)
	for i := range rows {
		rows[i].Marked = slices.Sorted(maps.Keys(rows[i].Mended))
	}
	return rows
}

// plain returns a name or an id without what a format or a spreadsheet may do to it.
func plain(s string) string {
	s = strings.Join(strings.Fields(strings.ReplaceAll(text.Safe(s), "'", "")), " ")
	if strings.Trim(s, "0123456789") == "" && s != "" {
		return "0" + strings.TrimLeft(s, "0")
	}
	return s
}

// isCut reports whether a table has shortened a name to fit, as in "Alexa~son".
func isCut(short, name string) bool {
	start, end, cut := strings.Cut(short, "~")
	name = text.Safe(name)
	return cut && strings.HasPrefix(name, start) && strings.HasSuffix(name, end)
}

// rounded matches an id that a spreadsheet has spoilt.
var rounded = memo.Regexp(`^\d([.,]\d+)?[eE]\+\d+$|^\d{15}0+$`)

// pair returns the new row of each earlier one, or nil. The surest ways go first, and
// two earlier rows share a new one only if it has the files of both.
func pair(earlier []Row, rows []grade.Row, aliases map[string][]string) []*grade.Row {
	byID, byName, byAlias := map[string][]int{}, map[string][]int{}, map[string][]int{}
	var all []int
	for i, row := range rows {
		all = append(all, i)
		if row.ID != "" {
			byID[plain(row.ID)] = append(byID[plain(row.ID)], i)
		}
		for _, name := range []string{row.Key, row.Name} {
			byName[plain(name)] = append(byName[plain(name)], i)
		}
		for _, alias := range aliases[row.Key] {
			byAlias[plain(alias)] = append(byAlias[plain(alias)], i)
		}
	}
	partners, taken := make([]*grade.Row, len(earlier)), make([]bool, len(rows))
	try := func(shared bool, candidates func(was Row) []int, fits func(was Row, now grade.Row) bool) {
		for i, was := range earlier {
			if partners[i] != nil {
				continue
			}
			found := candidates(was)
			at := slices.IndexFunc(found, func(j int) bool { return (shared || !taken[j]) && fits(was, rows[j]) })
			if at >= 0 {
				partners[i], taken[found[at]] = &rows[found[at]], true
			}
		}
	}
	withID := func(was Row) []int { return byID[plain(was.ID)] }
	withName := func(was Row) []int { return byName[plain(was.Name)] }
	hasID := func(was Row, now grade.Row) bool {
		return slices.ContainsFunc(aliases[now.Key], func(alias string) bool { return plain(alias) == plain(was.ID) })
	}
	try(false, withName, func(was Row, now grade.Row) bool {
		return plain(was.Name) == plain(now.Key) && (was.ID == "" || plain(was.ID) == plain(now.ID))
	})
	try(false, withID, func(was Row, now grade.Row) bool { return now.MayBeCalled(was.Name) })
	try(false, withName, func(was Row, now grade.Row) bool {
		return plain(was.ID) == plain(now.ID) || rounded().MatchString(was.ID) || !now.HasOtherID(was.ID)
	})
	try(true, func(was Row) []int { return byAlias[plain(was.Name)] }, func(was Row, now grade.Row) bool {
		return hasID(was, now) || was.ID == "" && (was.Unlisted || plain(was.Name) != plain(now.Key))
	})
	try(false, func(was Row) []int {
		if strings.Contains(was.Name, "~") {
			return all
		}
		return nil
	}, func(was Row, now grade.Row) bool { return isCut(was.Name, now.Key) })
	return partners
}
