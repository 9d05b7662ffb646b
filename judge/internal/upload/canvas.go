package upload

import (
	"slices"
	"strings"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/intake/roster"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/sheet"
)

var canvasTitle = memo.Regexp(`^(.*) \((\d+)\)$`)

// canvas reads a gradebook's export. Canvas imports one in UTF-8, with commas or semicolons,
// that begins with the student and the ID, and has Section before the assignments.
func canvas(list *roster.Roster) (columns []column, ok bool) {
	header := list.Header
	section := slices.Index(header.Cells, "Section")
	named := header.At(0) == "Student" && header.At(1) == "ID" || header.At(0) == "LastName" && header.At(2) == "ID"
	if !named || section < 0 {
		return nil, false
	}
	var points sheet.Row
	if i := slices.IndexFunc(list.Sheet.Rows, func(r sheet.Row) bool { return r.At(0) == "Points Possible" }); i >= 0 {
		points = list.Sheet.Rows[i]
	}
	for i := section + 1; i < len(header.Cells); i++ {
		m := canvasTitle().FindStringSubmatch(header.Cells[i])
		// A total's title may end in a grading period, such as (2026), and its maximum is (read only).
		if m == nil || strings.HasPrefix(points.At(i), "(") {
			continue
		}
		columns = append(columns, column{
			place: i, name: m[1], id: m[2], maximum: points.At(i), keeps: canvasKeeps,
			rewrite: !list.Sheet.IsUTF8() || !strings.ContainsRune(",;", list.Sheet.Separator),
		})
	}
	return columns, columns != nil
}

func canvasKeeps(_ roster.Person, cell string, _ grade.Row) string {
	switch strings.ToUpper(cell) {
	case "EX":
		return "Canvas has excused them"
	case "N/A":
		return "Canvas has not given them the assignment, or hides its grades until they are posted"
	}
	if _, isNumber := parseNumber(cell); cell != "" && !isNumber {
		return "Canvas has a grade for them that is not in points"
	}
	return ""
}
