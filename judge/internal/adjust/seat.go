package adjust

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/intake/roster"
	"cairn/judge/internal/workspace"
)

// This file finds the contestants and problems that decisions are about.

// seat finds what is decided for each contestant and problem.
func (p *Plan) seat(t Terms, batch workspace.Batch) error {
	if len(t.Decisions) == 0 {
		return nil
	}
	handedIn, attempted := map[string][]string{}, map[string]bool{}
	for _, s := range batch.Submissions {
		handedIn[s.Contestant], attempted[s.Problem] = append(handedIn[s.Contestant], s.Problem), true
	}
	var columns, all []string
	for _, entry := range batch.Problems {
		all = append(all, entry.ID)
		if t.Picked || attempted[entry.ID] {
			columns = append(columns, entry.ID)
		}
	}
	known := slices.Compact(slices.Sorted(slices.Values(slices.Concat(all, t.Problems))))
	people, decided := indexPeople(batch), map[seat]Decision{}
	place := func(d Decision) (err error) {
		if d.Problem, err = findProblem(d.Problem, known); err != nil {
			return err
		}
		key, err := people.find(d.ID)
		switch {
		case d.Problem == "" && d.Score != nil && len(known) != 1:
			return fmt.Errorf("a score needs its problem: write one of %s", strings.Join(known, ", "))
		case d.Problem == "" && cmp.Or(d.ExtraDays, d.DaysLate) != nil && len(known) > len(columns):
			return fmt.Errorf("the days may be for another assignment: write their problems, such as %s",
				strings.Join(columns, " "))
		case d.Problem != "" && !slices.Contains(all, d.Problem):
			// No mark depends on it, and an id may be right for its own assignment only.
			if err != nil {
				p.Warnings = append(p.Warnings,
					fault.At(d.Place, "the row is for %s, which is not graded now, but %w", d.Problem, err).Error())
			}
			return nil
		case d.Problem != "" && !slices.Contains(columns, d.Problem):
			return fmt.Errorf("nobody submitted to %s: pick the problems to grade with -p", d.Problem)
		}
		if err == nil {
			at := seat{key, d.Problem}
			decided[at], err = merge(decided[at], d)
		}
		return err
	}
	var faults []error
	for _, d := range t.Decisions {
		for _, d.Problem = range problemsIn(d.Problem, known) {
			if err := place(d); err != nil {
				faults = append(faults, fault.At(d.Place, "%w", err))
				break
			}
		}
	}
	// A row with no problem is for all that was handed in, unless another row is for just that.
	for _, c := range batch.Contestants {
		general, ok := decided[seat{c.Key, ""}]
		if !ok {
			continue
		}
		problems := handedIn[c.Key]
		if problems == nil {
			problems = columns
		}
		for _, id := range problems {
			decided[seat{c.Key, id}] = decided[seat{c.Key, id}].over(general)
		}
	}
	p.decided = decided
	return errors.Join(faults...)
}

// problemsIn parts a cell that lists several problems.
func problemsIn(cell string, ids []string) []string {
	listed := strings.FieldsFunc(cell, func(r rune) bool { return strings.ContainsRune(" ,;", r) })
	if _, err := findProblem(cell, ids); err == nil || len(listed) == 0 {
		return []string{cell}
	}
	return listed
}

func findProblem(written string, ids []string) (string, error) {
	if written == "" || slices.Contains(ids, written) {
		return written, nil
	}
	differs := func(id string) bool { return roster.Exact(id) != roster.Exact(written) }
	if alike := slices.DeleteFunc(slices.Clone(ids), differs); len(alike) == 1 {
		return alike[0], nil
	}
	return "", fmt.Errorf("there is no problem %q: write one of %s", written, strings.Join(ids, ", "))
}

// over returns a decision that takes from another what it does not state.
func (d Decision) over(other Decision) Decision {
	d.Score = cmp.Or(d.Score, other.Score)
	d.ExtraDays, d.DaysLate = cmp.Or(d.ExtraDays, other.ExtraDays), cmp.Or(d.DaysLate, other.DaysLate)
	if d.Note != "" && other.Note != "" && d.Note != other.Note {
		d.Note = other.Note + "; " + d.Note
	}
	d.Note = cmp.Or(d.Note, other.Note)
	return d
}

// merge joins two rows about one thing, unless they disagree.
func merge(earlier, later Decision) (Decision, error) {
	differ := func(a, b *int) bool { return a != nil && b != nil && *a != *b }
	a, b := earlier.Score, later.Score
	if differ(earlier.ExtraDays, later.ExtraDays) || differ(earlier.DaysLate, later.DaysLate) ||
		a != nil && b != nil && (a.value != b.value || a.outOf != b.outOf) {
		return earlier, fmt.Errorf("it disagrees with line %d about %s: keep one of them", earlier.Line, later.ID)
	}
	return later.over(earlier), nil
}

// An index has contestants' keys by what the gradebook calls them, by their other ids and
// names, and by their names however spelled.
type index struct{ own, other, loose map[string][]string }

func indexPeople(batch workspace.Batch) index {
	x := index{map[string][]string{}, map[string][]string{}, map[string][]string{}}
	for i, c := range batch.Contestants {
		add := func(to map[string][]string, fold func(string) string, names ...string) {
			for _, name := range names {
				name = fold(name)
				if name != "" && !slices.Contains(to[name], c.Key) {
					to[name] = append(to[name], c.Key)
				}
			}
		}
		add(x.own, roster.Exact, c.ID, c.Key)
		add(x.other, roster.Exact, append([]string{c.Name}, batch.Aliases[c.Key]...)...)
		if batch.Roster != nil && i < len(batch.Roster.People) {
			add(x.other, roster.Exact, batch.Roster.People[i].IDs()...)
		}
		add(x.loose, roster.Loose, c.Name)
	}
	return x
}

func (x index) find(id string) (string, error) {
	const fix = "write the id or the name that the gradebook has"
	if id == "" {
		return "", errors.New("the id is empty: " + fix)
	}
	for _, keys := range [][]string{x.own[roster.Exact(id)], x.other[roster.Exact(id)], x.loose[roster.Loose(id)]} {
		if len(keys) > 1 {
			return "", fmt.Errorf("%q fits both %q and %q: write one of those, or an id", id, keys[0], keys[1])
		} else if len(keys) == 1 {
			return keys[0], nil
		}
	}
	return "", fmt.Errorf("%q fits nobody: %s", id, fix)
}
