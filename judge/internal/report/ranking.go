package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"cairn/judge/internal/grade"
)

// ranking shows the first so many contestants.
func (p *page) ranking(book grade.Gradebook, most int) {
	if !slices.ContainsFunc(book.Rows, func(row grade.Row) bool { return row.Submitted > 0 }) {
		return
	}
	standings := slices.Clone(book.Rows)
	for i := range standings {
		// Equal scores must tie, however their parts were rounded.
		standings[i].Total, _ = strconv.ParseFloat(number(standings[i].Total), 64)
	}
	slices.SortStableFunc(standings, func(a, b grade.Row) int { return cmp.Compare(b.Total, a.Total) })

	header := []string{"Rank", "Contestant", "Score", "Solved", "Submitted"}
	anyPending := slices.ContainsFunc(standings, func(row grade.Row) bool { return row.Pending > 0 })
	if anyPending {
		header = append(header, "Not judged")
	}
	var rows [][]string
	rank := 0
	for i, s := range standings[:most] {
		if i == 0 || s.Total != standings[i-1].Total {
			rank = i + 1
		}
		row := []string{strconv.Itoa(rank),
			"", number(s.Total), strconv.Itoa(s.Solved), strconv.Itoa(s.Submitted), strconv.Itoa(s.Pending)}
		rows = append(rows, row[:len(header)])
	}
	room := p.Width - usedWidth(header, rows) + widest(header[1])
	for i := range rows {
		rows[i][1] = fit(standings[i].Key, room)
	}
	p.gap()
	p.table("rlr", header, rows)
	if rest := standings[most:]; len(rest) > 0 {
		p.paragraph("", 0, fmt.Sprintf("The ranking goes on for %d more, from %s down to %s. The median is %s.",
			len(rest), number(rest[0].Total), number(rest[len(rest)-1].Total), number((standings[len(standings)/2].Total+standings[(len(standings)-1)/2].Total)/2)))
	}
	if slices.ContainsFunc(book.Problems, func(p grade.Problem) bool { return p.Weight != 1 }) {
		p.paragraph("", 0, "The ranking weighs each score as the problem's column says.")
	}
	if anyPending {
		p.paragraph("", 0, "The ranking is provisional: a JE, or work that is not judged, "+
			"has no score until it is fixed and graded again.")
	}
}
