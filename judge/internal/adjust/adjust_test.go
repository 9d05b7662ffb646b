package adjust

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/intake"
	"cairn/judge/internal/intake/roster"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/workspace"
	"cairn/runner"
)

const deadline = "2026-10-01 23:59"

// class returns a batch and its report. Ann has 80 for nim, two days and a second late, and
// 50 for sum. Bo's nim is not judged, and the two Cys have submitted nothing.
func class() (batch workspace.Batch, r *grade.Report) {
	batch.Problems = []problem.Entry{{ID: "nim"}, {ID: "sum"}, {ID: "idle"}}
	batch.Contestants = []intake.Contestant{
		{Key: "Ann Lée", Name: "Ann Lée", ID: "007"}, {Key: "Bo", Name: "Bo", ID: "2"},
		{Key: "Cy (3)", Name: "Cy", ID: "3"}, {Key: "Cy (4)", Name: "Cy", ID: "4"},
	}
	at := func(day, second int) *intake.Receipt {
		return &intake.Receipt{Site: "Blackboard", Time: time.Date(2026, 10, day, 23, 59, second, 0, time.UTC)}
	}
	batch.Submissions = []intake.Submission{
		{Contestant: "Ann Lée", Problem: "nim", Path: "a", Receipt: at(3, 1)},
		{Contestant: "Ann Lée", Problem: "sum", Path: "b", Receipt: at(1, 0)},
		{Contestant: "Bo", Problem: "nim"},
	}
	wrong := grade.Outcome{Verdict: runner.WA}
	return batch, &grade.Report{
		Contestants: batch.Contestants,
		Problems:    []grade.Problem{{ID: "nim", Total: 100, Weight: 2}, {ID: "sum", Total: 5000, Weight: 1}},
		Results: []grade.Result{
			{Contestant: "Ann Lée", Problem: "nim", Score: 80, Outcome: wrong},
			{Contestant: "Ann Lée", Problem: "sum", Score: 50, Outcome: wrong},
		},
		Unjudged: []grade.Unjudged{{Contestant: "Bo", Problem: "nim"}},
	}
}

// adjusted returns the totals and the accounts, or the error.
func adjusted(t *testing.T, file, penalty string) string {
	batch, judged := class()
	terms := Terms{Problems: []string{"nim", "sum", "idle", "old"}}
	if penalty != "" {
		terms.Penalty.Set(penalty)
		terms.Due.Set(deadline)
	}
	var err error
	if terms.Decisions, err = parse("a.csv", []byte(file), ""); err != nil {
		return err.Error()
	}
	plan, err := terms.Plan(batch)
	if err != nil {
		return err.Error()
	}
	r, err := plan.Apply(judged)
	if err != nil {
		return err.Error()
	}
	if judged.Adjustments != nil || r.Results[0].Score != 80 {
		t.Error("the judged report has changed")
	}
	var parts []string
	for _, row := range r.Gradebook().Rows {
		parts = append(parts, fmt.Sprint(row.Total, strings.Repeat("?", row.Pending)))
	}
	for _, a := range r.Adjustments {
		parts = append(parts, fmt.Sprintf("| %s %s: %s", a.Contestant, a.Problem, a))
	}
	return strings.Join(parts, " ")
}

func TestAdjustments(t *testing.T) {
	const ann = " 0? 0 0 | Ann Lée nim: judged 80, "
	for _, test := range []struct{ rows, penalty, want string }{
		{"", "", "210 0? 0 0"},
		{"2,,,,\nnobody,old,5,,", "", "210 0? 0 0"},
		{"", "10%", "162" + ann + "3 days late, penalty 24, result 56"},
		{"", "40%", "50" + ann + "3 days late, penalty 80, result 0"},
		{"", "0%", "210" + ann + "3 days late, result 80"},
		{"7,NIM,,2,", "2,5 %", "206" + ann + "3 days late, 2 extra days, penalty 2, result 78"},
		{"lee ann,nim,,9,", "10%", "210" + ann + "3 days late, 9 extra days, result 80"},
		{"007,nim,,,0", "10%", "210" + ann + "counted as on time, result 80"},
		{"007,nim,,,1", "10%", "194" + ann + "counted as 1 day late, penalty 8, result 72"},
		{"007,nim,90,,,appeal", "10%", "230" + ann + "3 days late, set by hand, result 90 (appeal)"},
		{"007,nim,0", "", "50" + ann + "set by hand, result 0"},
		{"007,nim,15/20\n7,nim,,,,a\n7,nim,,,,b", "", "200" + ann + "set by hand, result 75 (a; b)"},
		{"007,nim sum old,,3,", "10%",
			"210" + ann + "3 days late, 3 extra days, result 80 | Ann Lée sum: judged 50, 3 extra days, result 50"},
		{`Bo,nim,"7,5"`, "", "210 15 0 0 | Bo nim: not judged, set by hand, result 7.5"},
		{"Bo,nim,,,,ask", "", "210 0? 0 0 | Bo nim: not judged (ask)"},
		{"Cy (4),sum,1%", "10%", "162 0? 0 50 | Ann Lée nim: judged 80, 3 days late, penalty 24, result 56 " +
			"| Cy (4) sum: judged 0, set by hand, result 50"},
	} {
		got := adjusted(t, "id,problem,score,extra_days,days_late,note\n"+test.rows, test.penalty)
		if got != test.want {
			t.Errorf("%q at %s:\ngot  %s\nwant %s", test.rows, test.penalty, got, test.want)
		}
	}
}

func TestRowsAmongAssignments(t *testing.T) {
	batch, _ := class()
	batch.Problems = batch.Problems[:2]
	plan := func(rows string, problems ...string) (Plan, error) {
		decisions, _ := parse("a.csv", []byte("id,problem,score,extra_days\n"+rows), "")
		return Terms{Decisions: decisions, Problems: problems, Picked: true}.Plan(batch)
	}
	p, err := plan("007,,,1\n007,nim,,3")
	if err != nil || *p.decided[seat{"Ann Lée", "nim"}].ExtraDays != 3 ||
		*p.decided[seat{"Ann Lée", "sum"}].ExtraDays != 1 {
		t.Errorf("with one assignment: got %v, %v", p.decided, err)
	}
	p, err = plan("007,old,5\nnobody,old,5", "old")
	if err != nil || len(p.Warnings) != 1 || !strings.Contains(p.Warnings[0], `a.csv:3: the row is for old`) {
		t.Errorf("for another assignment: got %q, %v", p.Warnings, err)
	}
	batch.Problems = batch.Problems[:1]
	if p, err = plan("007,,50%", "old"); err == nil {
		t.Errorf("a score that may be for another assignment gave %v", p.decided)
	}
}

func TestRefusals(t *testing.T) {
	const header = "id,problem,score,extra_days,note\n"
	for file, want := range map[string]string{
		"2,nim,5\n":                              "a.csv has no header",
		header + "9,nim,5":                       `a.csv:2: "9" fits nobody`,
		header + "Cy,nim,5":                      `"Cy" fits both "Cy (3)" and "Cy (4)"`,
		header + ",nim,5":                        "the id is empty",
		header + "2,nmi,5":                       `there is no problem "nmi"`,
		header + "2,idle,5":                      "nobody submitted to idle",
		header + "2,,,1":                         "another assignment: write their problems, such as nim sum",
		header + "2,nim sun,,1":                  `there is no problem "sun"`,
		header + "2,,5":                          "a score needs its problem",
		header + "2,nim,5\n\nbo,nim,6":           "a.csv:4: it disagrees with line 2",
		header + "2,nim,101":                     "more than the problem's total of 100",
		header + "2,sum,1.000":                   "may be in thousands",
		header + "2,nim,+5":                      `the score is "+5"`,
		header + "2,nim,5/0":                     `the score is "5/0"`,
		header + "2,nim,,1.5":                    `extra_days is "1.5"`,
		header + "2,nim,,-1":                     `extra_days is "-1"`,
		header + "2,nim,7,5,,":                   "more cells than the header",
		header + "2,nim,,,\"a\n7,nim,1,,\n":      "line 2: a quotation mark",
		header + "2,nim,,,\"a\n7,nim,1,,\"b\"\n": "a.csv:2: a quotation mark",
		header + "Z\xf6e,nim,5":                  "not UTF-8",
		"id,problem,points\n2,nim,5":             `"5" is under "points"`,
		"id,problme,extra_days\n2,nim,5":         `"nim" is under "problme"`,
		"id,problem,score,score\n2,nim,,5":       "unknown or repeated",
	} {
		if got := adjusted(t, file, ""); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", file, got, want)
		}
	}
}

// gives reports whether there are the days that are wanted, or an error with the words.
func gives(days int, err error, want string) bool {
	if wanted, notDays := strconv.Atoi(want); notDays == nil {
		return err == nil && days == wanted
	}
	return err != nil && strings.Contains(err.Error(), want)
}

func TestDaysUntil(t *testing.T) {
	for _, test := range []struct{ due, time, want string }{
		{deadline, "2026-10-01T23:59:00", "0"},
		{deadline, "2026-09-01T00:00:00", "0"},
		{deadline, "2026-10-01T23:59:01", "1"},
		{deadline, "2026-10-02T23:59:00", "1"},
		{deadline, "2026-10-02T23:59:01", "2"},
		{"2026-10-1", "2026-10-01T23:59:59", "0"},
		{"2026-10-01T09:00Z", "2026-10-01T02:00:01-07:00", "1"},
		{"2026-10-01 9:00:00 +0200", "2026-10-01T00:00:00-07:00", "0"},
		{"2026-10-24 12:00 Europe/Berlin", "2026-10-25T11:00:00Z", "1"}, // a day of 25 hours
		{deadline, "2026-10-01T00:00:00Z", "add yours to --due"},
		{deadline + " UTC", "2026-10-01T00:00:00", "have no zone"},
		{"01/10/2026", "", "write it like"},
		{"2026-02-30", "", "no such time"},
		{deadline + " CET", "", "not a known time zone"},
		{"2026-10-01 11:59 PM", "", "not a known time zone"},
	} {
		var due Deadline
		var r intake.Receipt
		var days int
		err := due.Set(test.due)
		if r.Zoned = len(test.time) > len("2026-10-01T23:59:00"); !r.Zoned {
			test.time += "+05:00"
		}
		if err == nil {
			r.Time, _ = time.Parse(time.RFC3339, test.time)
			days, err = due.daysUntil(r)
		}
		if !gives(days, err, test.want) {
			t.Errorf("%v: got %d, %v", test, days, err)
		}
	}
}

func TestWhatTellsLateness(t *testing.T) {
	path := filepath.Join(t.TempDir(), "worksheet.csv")
	const list = "Identifier,Full name,Status,Grade\nParticipant 5,Ann Lee,Submitted - 3 hours late,\n"
	os.WriteFile(path, []byte(list), 0o666)
	worksheet, err := roster.Load(path, "")
	if err != nil {
		t.Fatal(err)
	}
	moodle := intake.Receipt{Site: intake.Moodle, Entry: "Ann Lee_5_assignsubmission_file"}
	other := intake.Receipt{Site: intake.Moodle, Entry: "Ann Lee_55_assignsubmission_file"}
	for name, test := range map[string]struct {
		list    *roster.Roster
		receipt intake.Receipt
		want    string
	}{
		"Moodle":             {worksheet, moodle, "1"},
		"no worksheet":       {nil, moodle, "give it as --roster"},
		"another assignment": {worksheet, other, "same assignment"},
		"Canvas":             {nil, intake.Receipt{Site: intake.Canvas}, "0"},
		"Canvas, late":       {nil, intake.Receipt{Site: intake.Canvas, Late: true}, "SpeedGrader"},
		"no time":            {nil, intake.Receipt{Site: "Autolab"}, "gives no time"},
		"no deadline":        {nil, intake.Receipt{Site: "Blackboard", Time: time.Unix(1, 0)}, "give --due"},
		"only by mail":       {worksheet, intake.Receipt{}, "no course download"},
	} {
		// A fix that has no receipt of its own is as late as what it replaces.
		for _, own := range []*intake.Receipt{&test.receipt, nil} {
			batch := workspace.Batch{Roster: test.list}
			batch.Contestants = []intake.Contestant{{Key: "Ann Lee"}}
			batch.Submissions = []intake.Submission{{Contestant: "Ann Lee", Problem: "nim", Path: "a"}}
			if test.receipt.Site != "" {
				batch.Submissions[0].Receipt = own
				batch.Receipts = map[string][]intake.Receipt{"Ann Lee": {test.receipt}}
			}
			plan, err := Terms{Penalty: Penalty{10, true}}.Plan(batch)
			if !gives(plan.daysLate[seat{"Ann Lee", "nim"}], err, test.want) {
				t.Errorf("%s: got %v, %v", name, plan.daysLate, err)
			}
		}
	}
}
