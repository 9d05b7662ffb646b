package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"cairn/judge/internal/text"
	"cairn/judge/internal/verify"
	"cairn/runner"
)

// This file draws solutions against tests, a character for each.

// marks are what the grids have used, for the legend.
type marks struct {
	cells  string
	missed bool
}

// A section is tests that stand together in the grid.
type section struct {
	name  string
	tests []int
}

// sectionsOf splits the tests by group, or else by folder.
func sectionsOf(problem verify.Problem) (sections []section) {
	placed := map[int]bool{}
	for _, group := range problem.Groups {
		for _, test := range group.Tests {
			placed[test] = true
		}
	}
	for i, name := range problem.Tests {
		if placed[i] {
			continue
		}
		folder, _, _ := strings.Cut(path.Dir(name), "/")
		if last := len(sections) - 1; last < 0 || sections[last].name != folder {
			sections = append(sections, section{name: folder})
		}
		last := &sections[len(sections)-1]
		last.tests = append(last.tests, i)
	}
	for _, group := range problem.Groups {
		sections = append(sections, section{group.Name, group.Tests})
	}
	return sections
}

func (p *page) grid(problem verify.Problem, shown *marks) {
	solutions := problem.Solutions
	if problem.Reference != nil {
		solutions = append([]verify.Solution{*problem.Reference}, solutions...)
	}
	if len(solutions) == 0 {
		return
	}
	scored := len(problem.Groups) > 0 && slices.ContainsFunc(solutions, func(s verify.Solution) bool {
		return s.Score != solutions[0].Score
	}) ||
		slices.ContainsFunc(solutions, func(s verify.Solution) bool {
			return s.Verdict != runner.AC && s.Score != 0 ||
				s.Verdict == runner.AC && solutions[0].Verdict == runner.AC && s.Score != solutions[0].Score
		})
	header, align := []string{"Solution", "Label", "Got", "Time"}, "lllrl"
	if scored {
		header, align = slices.Insert(header, 3, "Score"), "lllrrl"
	}
	var rows [][]string
	for i, name := range shortNames(solutions) {
		s := solutions[i]
		row := []string{fit(name, p.Width*3/10), fit(s.Expected, 9), p.verdict(s.Verdict), duration(s.Time)}
		if !s.OK {
			row[2], shown.missed = row[2]+p.paint(red, "!"), true
		}
		if scored {
			score := number(s.Score)
			if s.ScoreAtLeast {
				score += "+"
			}
			row = slices.Insert(row, 3, score)
		}
		rows = append(rows, row)
	}

	sections := sectionsOf(problem)
	if whole := bandsOf(sections, p.Width-usedWidth(header, rows)-columnGap, true); len(whole) == 1 {
		for i, s := range solutions {
			rows[i] = append(rows[i], p.cells(whole[0], s, shown))
		}
		p.table(align, append(header, bandTitle(whole[0])), rows)
		return
	}
	// Too many to stand beside the results, so they follow in bands.
	p.table(align, header, rows)
	room := p.Width - usedWidth(header[:1], [][]string{{strings.Repeat(" ", columnWidth(rows, 0))}}) - columnGap
	for _, band := range bandsOf(sections, room, false) {
		var lines [][]string
		for i, s := range solutions {
			if cells := p.cells(band, s, shown); cells != "" {
				lines = append(lines,
					[]string{rows[i][0] + strings.Repeat(" ", columnWidth(rows, 0)-twwidth.Width(rows[i][0])), cells})
			}
		}
		if len(lines) > 0 {
			p.gap()
			p.table("ll", []string{header[0], bandTitle(band)}, lines)
		}
	}
}

func columnWidth(rows [][]string, column int) (width int) {
	for _, row := range rows {
		width = max(width, widest(row[column]))
	}
	return width
}

// shortNames returns each solution's file name, with its folder where two are alike.
func shortNames(solutions []verify.Solution) (names []string) {
	uses := map[string]int{}
	for _, s := range solutions {
		uses[path.Base(s.Source)]++
	}
	for _, s := range solutions {
		name := path.Base(s.Source)
		if uses[name] > 1 {
			name = path.Join(path.Base(path.Dir(s.Source)), name)
		}
		names = append(names, name)
	}
	return names
}

// width is the room that a section takes, with some of its name.
func (s section) width() int {
	const leastOfName = 10
	return max(len(s.tests), min(twwidth.Width(text.Safe(s.name)), leastOfName))
}

// bandsOf lays sections side by side, in as many bands as the room needs. One
// that is too long for a band is split, unless it must stay whole.
func bandsOf(sections []section, room int, whole bool) (bands [][]section) {
	used := room
	for _, s := range sections {
		if whole && s.width() > room {
			return nil
		}
		step := max(room/10*10, 10)
		if len(s.tests) <= room {
			step = len(s.tests)
		}
		for from := 0; from < len(s.tests); from += step {
			part := section{s.name, s.tests[from:min(from+step, len(s.tests))]}
			if from > 0 {
				part.name += fmt.Sprint(" from ", from+1)
			}
			if used+1+part.width() > room {
				bands, used = append(bands, nil), -1
			}
			bands[len(bands)-1], used = append(bands[len(bands)-1], part), used+1+part.width()
		}
	}
	return bands
}

func bandTitle(band []section) string {
	var names []string
	for _, s := range band {
		name := s.name
		if name == "." {
			name = ""
		} else if twwidth.Width(name) > s.width() {
			name = path.Base(name)
		}
		name = fit(name, s.width())
		names = append(names, name+strings.Repeat(" ", s.width()-twwidth.Width(name)))
	}
	return cmp.Or(strings.TrimRight(strings.Join(names, " "), " "), "Tests")
}

// cells draws a solution's part of a band, or "" if it ran none of those tests.
func (p *page) cells(band []section, s verify.Solution, shown *marks) string {
	verdicts := map[int]runner.Verdict{}
	for _, run := range s.Tests {
		verdicts[run.Index] = run.Verdict
	}
	var line strings.Builder
	for _, part := range band {
		for _, test := range part.tests {
			verdict, ran := verdicts[test]
			mark := markOf(verdict)
			switch {
			case !ran:
				line.WriteByte(' ')
				continue
			case verdict == runner.AC:
				line.WriteString(mark)
			default:
				line.WriteString(strings.Replace(p.verdict(verdict), verdict.String(), mark, 1))
			}
			if !strings.Contains(shown.cells, mark) {
				shown.cells += mark
			}
		}
		line.WriteString(strings.Repeat(" ", part.width()-len(part.tests)+1))
	}
	return strings.TrimRight(line.String(), " ")
}

func markOf(v runner.Verdict) string {
	if v == runner.AC {
		return "."
	}
	return v.String()[:1]
}

func (p *page) gridLegend(shown marks) {
	var keys []string
	for _, v := range []runner.Verdict{runner.AC, runner.WA, runner.TLE, runner.MLE, runner.OLE, runner.RE} {
		if strings.Contains(shown.cells, markOf(v)) {
			keys = append(keys, markOf(v)+" "+v.String())
		}
	}
	if len(keys) > 0 {
		keys = append(keys, "blank not run")
	}
	if shown.missed {
		keys = append(keys, "! not as labelled")
	}
	if len(keys) > 0 {
		p.paragraph("Key: ", 5, strings.Join(keys, "   "))
	}
}
