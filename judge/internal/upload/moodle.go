package upload

import (
	"slices"
	"strings"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/intake/roster"
)

// moodle reads a grading worksheet. Moodle finds its columns by their titles in the
// teacher's language, and passes over a grade that is empty, locked or out of range.
func moodle(list *roster.Roster) (columns []column, ok bool) {
	w := list.Worksheet()
	if w == nil || list.Header.Cells == nil {
		return nil, false
	}
	has := func(title string) bool { return slices.Contains(list.Header.Cells, title) }
	for _, places := range w.Grades() {
		c := column{
			place: places[0], name: list.Header.Cells[places[0]], maximum: list.Row(list.People[0]).At(places[1]),
			rewrite: !strings.ContainsRune(",;\t", list.Sheet.Separator),
		}
		c.keeps = func(p roster.Person, cell string, marks grade.Row) string {
			received, known := w.Received(p)
			switch {
			case w.Locked(p, c.place):
				return "the grade is locked, or overridden in Moodle's gradebook"
			case received && known && marks.IsEmpty():
				return "Moodle has work from them that is not in the download"
			case cell == "" && !marks.HasWork() && w.HasTimeLeft(p):
				return "their extension in Moodle may not be over"
			}
			return ""
		}
		if has("Identifier") && !has("Last modified (grade)") {
			c.refusal = `is not imported without the column "Last modified (grade)": download the worksheet again`
		}
		columns = append(columns, c)
	}
	if columns == nil {
		columns = []column{{name: "Grade", refusal: "has no maximum beside it, so columns were moved, or it is on a " +
			"scale, which is not supported: make sure that its type is Point, and download the worksheet again"}}
	}
	return columns, true
}
