package upload

import (
	"cmp"
	"fmt"
	"slices"

	"cairn/judge/internal/intake/roster"
)

// Compare describes the marks of an earlier upload that this one lacks, and those that it
// changes. It returns false if the earlier list is not of the same assignment.
func (f *Filled) Compare(earlier *roster.Roster) (lost, changed []string, ok bool) {
	list := f.form.list
	place := slices.Index(earlier.Header.Cells, list.Header.Cells[f.form.place])
	if place < 0 {
		return nil, nil, false
	}
	// Moodle's numbers tell one assignment from another.
	identify := func(p roster.Person) string { return cmp.Or(p.Participant(), p.ID, p.Name) }
	places := map[string]int{}
	for i, p := range list.People {
		places[identify(p)] = i
	}
	for _, p := range earlier.People {
		was := earlier.Row(p).At(place)
		value, marked := parseNumber(was)
		i, listed := places[identify(p)]
		if !listed && value != 0 {
			lost = append(lost, cmp.Or(p.Name, p.ID)+" would have no row")
		}
		if !listed || !marked {
			continue
		}
		row, marks := list.Row(list.People[i]), f.rows[i]
		now, filled := f.values[row.Line]
		_, onSite := parseNumber(row.At(f.form.place))
		switch {
		case filled && sameMark(was, now):
		case filled && !marks.HasWork():
			lost = append(lost, marks.Key+`: the mark would become "nothing submitted"`)
		case filled:
			changed = append(changed, fmt.Sprintf("%s from %s to %s", marks.Key, was, now))
		case marks.Pending > 0 && !(onSite && sameMark(was, row.At(f.form.place))):
			lost = append(lost, marks.Key+`: the mark would become "not judged"`)
		case !onSite && value != 0 && !marks.HasWork():
			lost = append(lost, marks.Key+": the mark would become empty")
		}
	}
	return lost, changed, true
}
