package report

import (
	"cmp"
	"slices"
	"strconv"

	"cairn/judge/internal/grade"
	"cairn/runner"
)

// A standing is one contestant's line in the ranking.
type standing struct {
	name                        string
	score                       float64
	solved, submitted, unjudged int
}

func (p *page) ranking(r *grade.Report) {
	results, names := contestants(r)
	if len(r.Results) == 0 {
		return
	}
	standings := make([]standing, len(names))
	anyUnjudged := false
	for i, name := range names {
		s := standing{name: name, submitted: len(results[name])}
		for _, problem := range r.Problems {
			switch result, ok := results[name][problem.ID]; {
			case !ok:
			case result.Verdict == runner.JE:
				s.unjudged++
				anyUnjudged = true
			case result.Verdict == runner.AC:
				s.solved++
				fallthrough
			default:
				s.score += result.Score
			}
		}
		// Equal scores must tie, however their parts were rounded.
		s.score, _ = strconv.ParseFloat(number(s.score), 64)
		standings[i] = s
	}
	slices.SortStableFunc(standings, func(a, b standing) int { return cmp.Compare(b.score, a.score) })

	header := []string{"Rank", "Contestant", "Score", "Solved", "Submitted"}
	if anyUnjudged {
		header = append(header, "Not judged")
	}
	var rows [][]string
	rank := 0
	for i, s := range standings {
		if i == 0 || s.score != standings[i-1].score {
			rank = i + 1
		}
		row := []string{strconv.Itoa(rank), "", number(s.score), strconv.Itoa(s.solved), strconv.Itoa(s.submitted), strconv.Itoa(s.unjudged)}
		rows = append(rows, row[:len(header)])
	}
	room := p.Width - usedWidth(header, rows) + widest(header[1])
	for i, s := range standings {
		rows[i][1] = fit(s.name, room)
	}
	p.gap()
	p.table("rlr", header, rows)
	if anyUnjudged {
		p.paragraph("", 0, "The ranking is provisional: a JE has no score until it is fixed and graded again.")
	}
}
