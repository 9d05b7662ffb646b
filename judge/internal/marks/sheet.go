package marks

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"cairn/judge/internal/memo"
	"cairn/judge/internal/sheet"
)

// This file reads a gradebook, as the judge wrote it or as a spreadsheet saved it again.

const notListed = "not on the roster"

var (
	missingNote = memo.Regexp(`(?:^|\| )nothing (?:submitted|could be graded|for ([^|]*))`)
	// ownNotes matches what [grade.Gradebook.Notes] gives. A file's name or a reason may hold anything.
	ownNotes = memo.Regexp(`^(?:(?:` + notListed + `|late|nothing (?:submitted|could be graded|for [^|]*)|` +
		`[^|]*` + accountForm + `(?: \(.*\))?)(?: \| |$))*` +
		`(?:$|total .* so far|skipped .*(?:\)|more skipped)$|[^|]*: (?:the best of \d|a built executable))`)
)

// fromSheet takes a number in any column but the total for a mark, as the teacher may
// have added one. A 0 is none where the notes say that nothing was handed in.
func fromSheet(table []sheet.Row) (rows []Row, ok bool) {
	var header []string
	id, name, total, notes := -1, -1, -1, -1
	for len(table) > 0 && (name < 0 || total < 0 && notes < 0) {
		header, table = table[0].Raw, table[1:]
		id, name, total, notes = -1, -1, -1, -1
		// A problem may have one of these names too, and stands between them.
		for i, title := range header {
			switch title = strings.ToLower(strings.TrimSpace(title)); {
			case title == "id" && id < 0:
				id = i
			case title == "name" && name < 0:
				name = i
			case title == "total":
				total = i
			case title == "notes":
				notes = i
			}
		}
	}
	if name < 0 || total < 0 && notes < 0 {
		return nil, false
	}
	for _, line := range table {
		cells, cell := line.Raw, line.At
		if cell(id)+cell(name) == "" || slices.Equal(cells, header) {
			continue
		}
		row := Row{ID: cell(id), Name: cell(name), Unlisted: strings.Contains(cell(notes), notListed)}
		row.readAccounts(cell(notes))
		missing := missingNote().FindStringSubmatch(cell(notes))
		if !ownNotes().MatchString(cell(notes)) {
			row.typed(cell(notes))
		}
		sum, rounding := 0.0, lastPlace
		for i := range cells {
			if cell(i) == "" || slices.Contains([]int{id, name, total, notes}, i) {
				continue
			}
			score, err := parseNumber(cell(i))
			if err != nil || i >= len(header) || header[i] == "" {
				row.typed(cell(i))
				continue
			}
			title := strings.TrimSpace(header[i])
			problem, factor := problemIn(title), 1.0
			if problem != title {
				factor, _ = parseNumber(strings.Trim(title[len(problem):], " (x)"))
			}
			sum, rounding = sum+score*factor, rounding+lastPlace*factor
			if score != 0 || missing == nil || missing[1] != "" && !lists(missing[1], problem) {
				row.mark(problem)
			}
			row.mend(problem, score, cell(notes))
		}
		stated, err := parseNumber(cell(total))
		if cell(total) != "" && (err != nil || math.Abs(stated-sum) > rounding) {
			row.Edits = append(row.Edits, "the total is not the sum of the scores")
		}
		rows = append(rows, row)
	}
	return rows, true
}

func (r *Row) typed(cell string) { r.Edits = append(r.Edits, fmt.Sprintf("%.60q was typed in", cell)) }

// lastPlace is how exactly a gradebook gives its figures.
const lastPlace = 0.01

func parseNumber(cell string) (float64, error) {
	return strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
}

func lists(problems, problem string) bool {
	ids := strings.Split(problems, ", ")
	return slices.ContainsFunc(ids, func(id string) bool { return plain(id) == plain(problem) })
}
