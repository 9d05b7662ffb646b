package marks

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"strings"
	"testing"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/intake"
	"cairn/judge/internal/report"
	"cairn/judge/internal/report/web"
	"cairn/runner"
)

// class gives everyone a WA on each problem, but for the last person's last one.
func class(people []intake.Contestant, problems ...string) *grade.Report {
	r := &grade.Report{Format: 1, Contestants: people, Results: []grade.Result{}}
	for i, id := range problems {
		r.Problems = append(r.Problems, grade.Problem{ID: id, Total: 100, Weight: float64(1 + i%2), Picked: true})
		for j, person := range people {
			if i+1 < len(problems) || j+1 < len(people) {
				outcome := grade.Outcome{Verdict: runner.WA, NearLimit: true, Retimed: true}
				r.Results = append(r.Results, grade.Result{Contestant: person.Key, Problem: id, Outcome: outcome})
			}
		}
	}
	return r
}

var formats = map[string]func(*grade.Report) ([]byte, error){
	"csv": report.CSV, "xlsx": report.XLSX, "markdown": report.Markdown, "junit": report.JUnit, "html": web.Page,
	"table": func(r *grade.Report) ([]byte, error) { return report.Batch(r, report.Style{Width: 80}), nil },
	"json": func(r *grade.Report) ([]byte, error) {
		var b bytes.Buffer
		err := report.JSON(&b, r)
		return b.Bytes(), err
	},
}

func TestEveryFormatIsReadBack(t *testing.T) {
	problems := []string{"total", "01", "a_b", "巴什", strings.Repeat("long-", 9), "name", "nim", "z"}
	for _, size := range []int{0, 50} {
		var people []intake.Contestant
		for i, name := range []string{"=1+1", "张三", "a | *b*", "1. x;-y", "ann", "Ann", "\x1b[1m", "x\\", strings.Repeat("Long ", 20) + "Name"} {
			people = append(people, intake.Contestant{Key: name, Name: name, ID: strings.Repeat(fmt.Sprint("0", i), i%2)})
		}
		for i := range size {
			people = append(people, intake.Contestant{Key: fmt.Sprint("Bo (", i+100, ")"), Name: "Bo", ID: fmt.Sprint(i + 100)})
		}
		for name, render := range formats {
			whole := class(people, problems...)
			data, err := render(whole)
			rows, isReport := Read(data, "")
			if lost := Lost(rows, whole.Gradebook(), nil); err != nil || !isReport || len(rows) != len(people) || lost != nil {
				t.Fatalf("%s: %d rows of %d, lost %q; %v", name, len(rows), len(people), lost, err)
			}
			for i := 0; i < len(whole.Results); i += 3 + size {
				less := class(people, problems...)
				less.Results = append(less.Results[:i], less.Results[i+1:]...)
				if lost := Lost(rows, less.Gradebook(), nil); len(lost) != 1 || !strings.Contains(lost[0], "nothing submitted") {
					t.Fatalf("%s without result %d: lost %q", name, i, lost)
				}
			}
		}
	}
}

func TestEveryFormatTellsItsFlags(t *testing.T) {
	const name = "Ann with a name so long that her account is wrapped"
	for _, test := range []struct {
		grade.Adjustment
		want string
	}{
		{grade.Adjustment{DaysLate: 2}, ""},
		{grade.Adjustment{DaysLate: 2, Penalty: 0.5}, "--late-penalty"},
		{grade.Adjustment{DaysLate: 2, DaysStated: true, Penalty: 1}, "--adjust --late-penalty"},
		{grade.Adjustment{DaysStated: true}, "--adjust"},
		{grade.Adjustment{ExtraDays: 1}, "--adjust"},
		{grade.Adjustment{Note: "see (the | mail)"}, "--adjust"},
		{grade.Adjustment{Problem: "z", Set: new(7.5), Score: new(7.5)}, "--adjust"},
	} {
		r, a := class([]intake.Contestant{{Key: name, Name: name}}, "nim", "z"), test.Adjustment
		a.Contestant, a.Problem, a.Judged, a.Score = name, cmp.Or(a.Problem, "nim"), new(0.0), cmp.Or(a.Score, new(0.0))
		r.Adjustments = []grade.Adjustment{a}
		for format, render := range formats {
			data, _ := render(r)
			rows, _ := Read(data, "")
			got, lost := strings.Join(Flags(rows), " "), Lost(rows, r.Gradebook(), nil)
			if got != test.want && format != "junit" || lost != nil {
				t.Errorf("%s of %s: got %q, and lost %q", format, a, got, lost)
			}
		}
	}
}

func TestAFixIsMissedOnlyIfItsScoreFalls(t *testing.T) {
	long := strings.Repeat("long-", 12) + "id" // the reason is wrapped
	graded := func(score float64, fixed bool) *grade.Report {
		r := class([]intake.Contestant{{Key: "ann", Name: "ann"}}, "nim", long, "z")
		r.Results[0].Score, r.Results[1].Score = score, score
		if fixed {
			r.Skipped = []intake.Skipped{{Path: "a_b.c", Reason: intake.Replaced(long), Contestant: "ann"}}
		}
		return r
	}
	all := maps.Clone(formats)
	delete(all, "table")
	delete(all, "junit")
	all["feedback"] = func(r *grade.Report) ([]byte, error) {
		return report.Feedback(r.Gradebook(), r.Gradebook().Rows[0])
	}
	for name, render := range all {
		data, _ := render(graded(200.0/3, true))
		rows, _ := Read(data, "")
		lost := Lost(rows, graded(66, false).Gradebook(), nil)
		if want := "[ann: " + long + " would lose the later work that it was graded on]"; fmt.Sprint(lost) != want {
			t.Errorf("%s: lost %q", name, lost)
		}
		for _, now := range []*grade.Report{graded(200.0/3, false), graded(10, true)} {
			if lost := Lost(rows, now.Gradebook(), nil); lost != nil {
				t.Errorf("%s: lost %q", name, lost)
			}
		}
	}
}

func TestPairing(t *testing.T) {
	for _, test := range []struct {
		was, now string // as id=name
		same     bool
	}{
		{"7=Ann Lee", "007=Ann Lee", true},
		{"2.02E+15=Ann Lee", "2020000000000001=Ann Lee", true},
		{"7=Ann Le", "7=Ann Lee-Ray", true},
		{"7=??", "7=张三", true},
		{"=Ann Lee", "7=Ann Lee", true},
		{"Participant 3=Ann Lee", "7=Ann Lee", true},
		{"7=Ann Lee", "8=Ann Lee", false},
		{"1=Ann Lee", "1=Bob Ray", false},
	} {
		id, name, _ := strings.Cut(test.was, "=")
		was := []Row{{ID: id, Name: name, Marked: []string{"nim"}}}
		id, name, _ = strings.Cut(test.now, "=")
		book := class([]intake.Contestant{{Key: name, Name: name, ID: id}}, "nim", "z").Gradebook()
		if lost := Lost(was, book, nil); (lost == nil) != test.same {
			t.Errorf("%v: lost %q", test, lost)
		}
	}
}

func TestEditsByHand(t *testing.T) {
	book := class([]intake.Contestant{{Key: "ann", Name: "ann"}}, "a", "b", "z").Gradebook()
	for row, want := range map[string]string{
		"ann,33.33,33.33,100,":                             "",
		"ann,1,0,1,late | nothing for b | skipped x (y|z)": "",
		"ann,1,0,1,a: the best of 2 programs counts":       "",
		"ann,1,,,total 1 so far | b not judged: JE":        "",
		"ann,1,0,1,a: judged 1 | regraded":                 `ann: "a: judged 1 | regraded" was typed in`,
		"gone,0,0,0,nothing submitted":                     "",
		"gone,0,0,0,nothing submitted,Ill":                 `gone: "Ill" was typed in`,
		"ann,1,0,1,,,5":                                    `ann: "5" was typed in`,
		"ann,1,0,1,late | appeal upheld":                   `ann: "late | appeal upheld" was typed in`,
		"ann,excused,0,0,":                                 `ann: "excused" was typed in`,
		"ann,70,0,0,":                                      "ann: the total is not the sum of the scores",
	} {
		rows, _ := Read([]byte("name,a,b (x2),total,notes,Comment\n"+row), "")
		if got := strings.Join(Lost(rows, book, nil), "; "); len(rows) != 1 || got != want {
			t.Errorf("%s: lost %q, want %q", row, got, want)
		}
	}
}
