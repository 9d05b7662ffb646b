package upload

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/intake"
	"cairn/judge/internal/intake/roster"
)

func load(t *testing.T, content string) *roster.Roster {
	path := filepath.Join(t.TempDir(), "list.csv")
	os.WriteFile(path, []byte(content), 0o666)
	list, err := roster.Load(path, "")
	if err != nil {
		t.Fatal(err)
	}
	return list
}

// Totals that are not marks.
const (
	nothing = -100
	pending = -200
)

// fill gives a list's people totals out of 300.
func fill(t *testing.T, content, column string, totals ...float64) (*Filled, error) {
	list := load(t, content)
	form, err := NewForm(list, column)
	if err != nil {
		return nil, err
	}
	book := grade.Gradebook{Total: 300}
	for i, p := range list.People {
		row := grade.Row{Contestant: intake.Contestant{Key: p.Name}}
		switch totals[i] {
		case nothing:
		case pending:
			row.Submitted, row.Pending = 1, 1
		default:
			row.Submitted, row.Total = 1, totals[i]
		}
		book.Rows = append(book.Rows, row)
	}
	return form.Fill(book)
}

const (
	moodleHeader = "Identifier,Full name,Status,Grade,Maximum grade,Grade can be changed," +
		"Last modified (submission),Last modified (grade)\n"
	canvasHeader = "Student,ID,Section,Quiz (7),Nim (8),Final Score (2026)\n" +
		"  Points Possible,,,0.00,15.00,(read only)\n"
	blackboardHeader = "Last Name\tFirst Name\tUsername\tTotal [Total Pts: up to 9 Score] |1\t" +
		"Nim [Total Pts: 1,000 Score] |2\tEssay [Total Pts: 5 Letter] |3\n"
)

// In each list, a mark in angle brackets gives a cell before and after it is filled.
func TestFill(t *testing.T) {
	const when = "1 May 2026 9:00"
	for _, test := range []struct {
		list, column string
		totals       []float64
		warnings     int
	}{
		{moodleHeader +
			"Participant 1,Ann Lee,x,<3.000^6.67>,9.999,Yes," + when + ",-\n" +
			"Participant 2,Bo Ek,x,<^9.99>,9.999,Yes," + when + ",-\n" +
			"Participant 3,Cy Fu,x,,9.999,No," + when + ",-\n" +
			"Participant 4,Di Ng,x,,9.999,Yes," + when + ",-\n" +
			"Participant 5,Ed Oh,x,,9.999,Yes," + when + ",-\n" +
			"Participant 6,Fay Wu,y,<^0.00>,9.999,Yes,-,-\n" +
			"Participant 7,Gil Yu,y,4.000,9.999,Yes,-,-\n" +
			"Participant 8,Hal Po,y - until: " + when + ",,9.999,Yes,-,-\n" +
			"Participant 9,Ivy Qi,y - overdue by: 2 days - until: " + when + ",<^0.00>,9.999,Yes,-,-\n",
			"", []float64{200, 300, 300, pending, nothing, nothing, nothing, nothing, nothing}, 5},
		{canvasHeader + "Ann Lee,1,A,3,<^7.50>,9\nBo Ek,2,A,,EX,\nCy Fu,3,A,,N/A,\nDi Ng,4,A,,B+,\nEd Oh,5,A,,2.00,\n" +
			"Fay Wu,6,A,,,\n", "nim", []float64{150, 1, 1, 1, pending, -1}, 5},
		{"LastName;FirstName;ID;Section;Nim (8)\nPoints Possible;;;;1.000,00\nLee;Ann;1;A;<^333,33>\n",
			"", []float64{100}, 0},
		{blackboardHeader + "Lee\tAnn\tal\t\t<Needs Grading^500>\t\n" +
			"Ek\tBo\tbe\t\tNeeds Grading\t\nFu\tCy\tcf\t\tExempt\t\n",
			"2", []float64{150, nothing, 1}, 2},
	} {
		var before, want string
		for i, part := range strings.Split(strings.ReplaceAll(test.list, ">", "<"), "<") {
			old, filled := part, part
			if i%2 == 1 {
				old, filled, _ = strings.Cut(part, "^")
			}
			before, want = before+old, want+filled
		}
		got, err := fill(t, before, test.column, test.totals...)
		if err != nil {
			t.Fatal(err)
		}
		if string(got.Data) != want || len(got.Warnings) != test.warnings {
			t.Errorf("got %q and\n%s\nwant\n%s", got.Warnings, got.Data, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	const canvasList, blackboardList = canvasHeader + "Ann Lee,1,A,,,\n", blackboardHeader + "Lee\tAnn\tal\n"
	for _, test := range []struct{ list, column, want string }{
		{"id,name\n1,Ann Lee\n", "", "cannot fill in"},
		{canvasList, "", ":\n  Quiz (7)\n  Nim (8)"},
		{canvasList, "Final Score", "give --column"},
		{canvasList, "7", `"Quiz" is out of no points`},
		{canvasList, "Nim (8)", "all would get 0"},
		{blackboardList, "Total", "give --column"},
		{blackboardList, "Essay", "is shown as Letter"},
		{strings.Replace(moodleHeader, "Maximum grade", "Scale", 1) + "Participant 1,Ann Lee,x,,\"No\nYes\",Yes,-,-\n",
			"", "on a scale"},
		{"Identifier,Full name,Grade,Maximum grade\nParticipant 1,Ann Lee,,20\n", "", "Last modified (grade)"},
	} {
		if _, err := fill(t, test.list, test.column, nothing); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%v: got %v", test, err)
		}
	}
}

func TestCompare(t *testing.T) {
	const rows = "Ann,1,A,,%,\nBo,2,A,,%,\nCy,3,A,,%,\nDi,4,A,,%,\n"
	filled, err := fill(t, canvasHeader+strings.ReplaceAll(rows, "%", ""), "nim", 300, 150, pending, nothing)
	if err != nil {
		t.Fatal(err)
	}
	lost, changed, ok := filled.Compare(load(t, canvasHeader+strings.ReplaceAll(rows+"Ed,5,A,,%,\n", "%", "15")))
	const want = `Cy: the mark would become "not judged"; ` +
		`Di: the mark would become "nothing submitted"; Ed would have no row`
	if !ok || strings.Join(lost, "; ") != want || strings.Join(changed, "; ") != "Bo from 15 to 7.50" {
		t.Errorf("lost %q, changed %q", lost, changed)
	}
}
