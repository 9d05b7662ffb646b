package upload

import (
	"slices"
	"strings"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/intake/roster"
	"cairn/judge/internal/memo"
)

var (
	// A calculated column, whose points are "up to" a number, takes no marks.
	blackboardTitle = memo.Regexp(`^(.*) \[Total Pts: (\d[\d.,]*) ?([^\]]*)\] ?\|(\d+)$`)
	thousands       = memo.Regexp(`,(\d{3})\b`)
)

// blackboard reads a gradebook in English. Blackboard finds a student by the username, and
// a column by the number that ends a title like Nim [Total Pts: 20 Score] |123.
func blackboard(list *roster.Roster) (columns []column, ok bool) {
	for i, title := range list.Header.Cells {
		m := blackboardTitle().FindStringSubmatch(title)
		if m == nil {
			continue
		}
		c := column{
			place: i, name: m[1], id: m[4], maximum: thousands().ReplaceAllString(m[2], "$1"), keeps: blackboardKeeps,
			rewrite: !strings.ContainsRune(",\t", list.Sheet.Separator),
		}
		if m[3] != "Score" && m[3] != "" {
			c.refusal = "is shown as " + m[3] + ": make its primary display Score, and download the gradebook again"
		}
		columns = append(columns, c)
	}
	return columns, columns != nil && slices.Contains(list.Header.Cells, "Username")
}

func blackboardKeeps(_ roster.Person, cell string, marks grade.Row) string {
	_, isNumber := parseNumber(cell)
	waits := strings.HasPrefix(cell, "Needs ") || strings.HasPrefix(cell, "In Progress")
	switch {
	case waits && marks.IsEmpty():
		return "Blackboard has work from them that is not in the download"
	case cell != "" && !isNumber && !waits:
		return "Blackboard has " + cell + " for them"
	}
	return ""
}
