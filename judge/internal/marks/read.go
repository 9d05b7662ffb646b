package marks

import (
	"encoding/json"
	"encoding/xml"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/sheet"
	"cairn/judge/internal/text"
)

// Read returns the people in a report or a feedback file, and whether the data is one.
// It goes by the content, as --format can give any file any format. The encoding is for
// a file that another program has saved again.
func Read(data []byte, encoding text.Encoding) (rows []Row, isReport bool) {
	if sheet.IsWorkbook(data) {
		tabs, _ := sheet.Workbook(data) // a damaged one has no marks
		return fromSheet(append(tabs, sheet.Tab{})[0].Rows)
	}
	decoded, _ := encoding.Decode(data) // ids serve where names cannot be read
	content := string(decoded)
	switch start := strings.TrimSpace(content); {
	case strings.HasPrefix(start, "{"):
		return fromJSON(decoded)
	case strings.HasPrefix(start, "<!doctype html>"):
		return fromPage(content)
	case strings.HasPrefix(start, "<"):
		return fromJUnit(decoded)
	case strings.HasPrefix(start, "Feedback for "):
		return fromFeedback(start), true
	case strings.Contains(content, "\n## Gradebook\n"), strings.HasPrefix(start, "# Results\n"):
		rows = fromMarkdown(content)
		return rows, len(rows) > 0 || strings.Contains(content, "\nIsolation: ")
	}
	for _, separator := range ",;\t" {
		if rows, ok := fromSheet(sheet.Split(content, separator)); ok {
			return rows, true
		}
	}
	return fromTable(content), strings.Contains(content, "\nIsolation: ")
}

// A list collects rows by their names, in the order met.
type list struct {
	rows   []Row
	places map[string]int
}

func (l *list) row(name string) *Row {
	if l.places == nil {
		l.places = map[string]int{}
	}
	if _, known := l.places[name]; !known {
		l.places[name], l.rows = len(l.rows), append(l.rows, Row{Name: name})
	}
	return &l.rows[l.places[name]]
}

func (r *Row) mark(problem string) { r.Marked = append(r.Marked, problem) }

func fromJSON(data []byte) (rows []Row, ok bool) {
	report, err := grade.ParseReport(data)
	if err != nil {
		return nil, false
	}
	return Of(report), true
}

// Of returns the people in a report.
func Of(report *grade.Report) (rows []Row) {
	book := report.Gradebook()
	for _, person := range book.Rows {
		row := Row{ID: person.ID, Name: person.Key, Unlisted: person.Unlisted, Mended: map[string]float64{}}
		for i, cell := range person.Cells {
			id := book.Problems[i].ID
			if cell.Judged() || cell.SetByHand() {
				row.mark(id)
			}
			if cell.Judged() && isMended(person, id) {
				row.Mended[id] = cell.Score()
			}
		}
		rows = append(rows, row)
	}
	return withAccounts(rows, accountsOf(report.Adjustments))
}

func fromPage(page string) (rows []Row, ok bool) {
	var summary struct {
		Students []struct {
			Key, ID  string
			Unlisted bool
		}
		Problems []struct{ ID string }
		Results  []struct {
			Student, Problem uint
			Verdict          string
			Score            float64
		}
		Skipped []struct {
			Student int
			Reason  string
		}
		Adjustments []grade.Adjustment
	}
	_, rest, _ := strings.Cut(page, `<script type="application/json" id="summary">`)
	if json.NewDecoder(strings.NewReader(rest)).Decode(&summary) != nil {
		return nil, false
	}
	for _, student := range summary.Students {
		rows = append(rows, Row{ID: student.ID, Name: pageBytes(student.Key), Unlisted: student.Unlisted})
	}
	reasons := map[int][]string{}
	for _, file := range summary.Skipped {
		reasons[file.Student] = append(reasons[file.Student], file.Reason)
	}
	for _, r := range summary.Results {
		if r.Verdict != "JE" && r.Student < uint(len(rows)) && r.Problem < uint(len(summary.Problems)) {
			row, id := &rows[r.Student], summary.Problems[r.Problem].ID
			row.mark(id)
			row.mend(id, r.Score, strings.Join(reasons[int(r.Student)], "\n"))
		}
	}
	return withAccounts(rows, accountsOf(summary.Adjustments)), true
}

// pageBytes gives back the bytes that the page holds as private characters.
func pageBytes(key string) string {
	const byteBase = 0x10ff00
	var b strings.Builder
	for _, r := range key {
		if r >= byteBase {
			b.WriteByte(byte(r - byteBase))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func fromJUnit(data []byte) ([]Row, bool) {
	var root struct {
		Name   string `xml:"name,attr"`
		Suites []struct {
			Name  string `xml:"name,attr"`
			Cases []struct {
				Name    string    `xml:"name,attr"`
				Error   *struct{} `xml:"error"`
				Skipped *struct{} `xml:"skipped"`
			} `xml:"testcase"`
		} `xml:"testsuite"`
	}
	if xml.Unmarshal(data, &root) != nil || root.Name != "judge" {
		return nil, false
	}
	var people list
	for _, suite := range root.Suites {
		if suite.Name == "broken problems" || suite.Name == "files not graded" {
			continue
		}
		for _, c := range suite.Cases {
			row := people.row(c.Name)
			if c.Error == nil && c.Skipped == nil {
				row.mark(suite.Name)
			}
		}
	}
	return people.rows, true
}

var (
	verdict         = memo.Regexp(`^(AC|WA|TLE|MLE|OLE|RE|CE)\b`)
	weight          = memo.Regexp(` \(x[\d.]+\)$`)
	markdownCell    = memo.Regexp(`\| ((?:\\.|[^\\|])*) `)
	markdownEscape  = memo.Regexp(`\\(.)`)
	rule            = memo.Regexp(`-+`)
	feedbackProblem = memo.Regexp(`(?m)^(\S.*?)(?:: .*)?\n=+\nGraded: (?s:.*?)^Score: (\S*\d)`)
)

// problemIn returns the problem that a column's title names.
func problemIn(title string) string { return weight().ReplaceAllString(title, "") }

func fromMarkdown(content string) (rows []Row) {
	_, table, _ := strings.Cut(content, "\n## Gradebook\n\n")
	table, _, _ = strings.Cut(table, "\n\n")
	var header []string
	for line := range strings.Lines(table) {
		var cells []string
		for _, cell := range markdownCell().FindAllStringSubmatch(line, -1) {
			cells = append(cells, markdownEscape().ReplaceAllString(strings.TrimSpace(cell[1]), "$1"))
		}
		if header == nil {
			header = cells
			continue
		}
		if len(cells) != len(header) || len(cells) < 3 || strings.HasPrefix(cells[0], "--") {
			continue
		}
		row, first := Row{Name: cells[0], Unlisted: strings.Contains(cells[len(cells)-1], notListed)}, 1
		row.readAccounts(cells[len(cells)-1])
		if header[0] == "ID" {
			row.ID, row.Name, first = cells[0], cells[1], 2
		}
		for i := first; i < len(cells)-2; i++ {
			if verdict().MatchString(cells[i]) {
				_, figure, _ := strings.Cut(cells[i], " ")
				score, _ := parseNumber(figure)
				row.mark(problemIn(header[i]))
				row.mend(problemIn(header[i]), score, cells[len(cells)-1])
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// fromTable reads the tables of verdicts, whose columns the dashes under a header mark out.
func fromTable(content string) []Row {
	var people list
	var accounts string
	for block := range strings.SplitSeq(content, "\n\n") {
		if strings.HasPrefix(block, "Adjustments\n") {
			accounts = block
		}
		lines := strings.Split(strings.TrimLeft(block, "\n"), "\n")
		if len(lines) < 3 || !strings.HasPrefix(lines[0], "Contestant  ") || !strings.HasPrefix(lines[1], "---") {
			continue
		}
		spans := rule().FindAllStringIndex(lines[1], -1)
		header := cellsAt(lines[0], spans)
		for _, line := range lines[2:] {
			// The legend follows the table, and has no cells.
			cells := cellsAt(line, spans)
			if cells[0] == "" || strings.HasPrefix(line, "* timed") || strings.HasPrefix(line, "! within") {
				continue
			}
			row := people.row(cells[0])
			for i := 1; i < len(cells); i++ {
				if verdict().MatchString(cells[i]) {
					row.mark(problemIn(header[i]))
				}
			}
		}
	}
	return withAccounts(people.rows, accounts)
}

func cellsAt(line string, spans [][]int) []string {
	cells := make([]string, len(spans))
	column, start := 0, 0
	for i := range line {
		if column+1 < len(spans) && line[max(0, i-1)] == ' ' && twwidth.Width(line[:i]) >= spans[column+1][0] {
			cells[column], column, start = strings.TrimSpace(line[start:i]), column+1, i
		}
	}
	cells[column] = strings.TrimSpace(line[start:])
	return cells
}

func fromFeedback(content string) []Row {
	title, _, _ := strings.Cut(content, "\n")
	row := Row{Name: strings.TrimPrefix(title, "Feedback for ")}
	_, skipped, _ := strings.Cut(content, "\nFiles that were not graded\n=")
	for _, section := range feedbackProblem().FindAllStringSubmatch(content, -1) {
		score, _ := parseNumber(section[2])
		row.mark(section[1])
		row.mend(section[1], score, skipped)
	}
	for line := range strings.Lines(content) {
		if strings.HasPrefix(line, "Adjusted: ") {
			row.readAccounts(line)
		}
	}
	return []Row{row}
}
