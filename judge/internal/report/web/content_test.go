package web

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"cairn/judge/internal/explain"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/inputspec"
	"cairn/judge/internal/intake"
	"cairn/judge/internal/testset"
	"cairn/runner"
)

// lines joins what a format makes of the numbers from 1 to n.
func lines(n int, format string) string {
	var all strings.Builder
	for i := range n {
		fmt.Fprintf(&all, format, i+1)
	}
	return all.String()
}

func saved(content string) string {
	return "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString([]byte(content))
}

func TestAStressFindingIsWholeAndOnItsStudentsPage(t *testing.T) {
	r, input := smallClass(t), lines(40, "%d "+strings.Repeat("0 ", 150)+"end\n")
	r.Stress[0].Findings[0].Input = input
	const shown = ".sides figure:first-child .line"
	browse(t, r, "#view=stress", func(b *tab) {
		b.shows("main "+shown, strings.ReplaceAll(strings.TrimSpace(input), "\n", "|"))
		b.visit("#view=results&student=bo&on=sum")
		b.shows("td.AC .flag", "stress")
		b.shows(".outcome strong", "Accepted, but it fails on an input that stress found")
		b.shows("#drawer .message", "WA lost the sign")
		b.want(all("#drawer "+shown)+".length", "40")
		b.want(all("#drawer [download]")+"[0].href", saved(input))
	})
}

func TestTheFailingCaseAndTheWholeTest(t *testing.T) {
	input, answer := "1000\n"+lines(1000, "1\n%d\n"), lines(1000, "%d\n")
	p := newProblem("sum", 2, input, answer)
	p.Args = []string{"-C", "my class", "sum"}
	p.TestList[1].Input = testset.DataOf(strings.Repeat(" ", wholeBytes) + input)
	var err error
	if p.Format, err = inputspec.Parse("t: 1..1000; repeat t { n: 1..9; a[n]: 1..1000 }"); err != nil {
		t.Fatal(err)
	}
	r := &grade.Report{Problems: []grade.Problem{p}}
	fail := func(who string, passed, line int) {
		result := newResult(who, p, passed, runner.WA, "3\n8\n")
		result.Tests[passed].Evidence = &grade.Evidence{
			Output: "0\n", FirstLine: line, Cut: true, Line: line, Column: 1, AnswerLine: 934, AnswerColumn: 1,
		}
		r.Results = append(r.Results, result)
	}
	fail("plain", 0, 934)
	fail("shifted", 0, 935)
	fail("large", 1, 934)
	const first = ".sides figure:first-child "
	browse(t, r, "#student=plain&on=sum", func(b *tab) {
		b.shows(first+":is(figcaption, .line)", "Input: case 934 from line 1868|1|934")
		b.want(all("[download]")+".map(a => [a.download, a.href])", "1.in,"+saved(input)+",1.ans,"+saved(answer))
		b.visit("#student=shifted&on=sum")
		b.shows(first+":is(figcaption, [data-line='1'])", "Input the start|1000")
		b.visit("#student=large&on=sum")
		b.shows(".wholes pre", "judge show -C 'my class' sum tests/2 > 2.in")
	})
}

func TestWholeTestsShareTheRoomSmallestFirst(t *testing.T) {
	p := newProblem("sum", 10, "", "")
	result := newResult("ann", p, 0, runner.RE, "")
	result.Tests = nil
	for i := range p.TestList {
		p.TestList[i].Input = testset.DataOf(strings.Repeat("7", wholeBytes-i))
		result.Tests = append(result.Tests, grade.TestResult{Name: p.TestList[i].Name, Outcome: result.Outcome})
	}
	page, err := Page(&grade.Report{Problems: []grade.Problem{p}, Results: []grade.Result{result}})
	if err != nil || len(page) > 6<<20 {
		t.Fatalf("%d bytes, %v", len(page), err)
	}
	for i, test := range p.TestList {
		if has := bytes.Contains(page, []byte("judge show sum "+test.Name+" >")); has != (i < 6) {
			t.Errorf("has a command for %s: %v", test.Name, has)
		}
	}
}

func TestBothBoxesAreCentredOnTheDifference(t *testing.T) {
	before, last := strings.Repeat(lines(200, "%d ")+"\n", 5), lines(4998, "%d ")
	p := newProblem("count", 1, "5000\n", before+last+"4999\n")
	result := newResult("ann", p, 0, runner.WA, "3\n8\n")
	last = strings.TrimSpace(last)
	result.Tests[0].Evidence = &grade.Evidence{
		Output: before + "..." + last[len(last)-lineBytes:], FirstLine: 1, Cut: true, Omitted: len(last) - lineBytes,
		Line: 6, Column: len(last) + 1, AnswerLine: 6, AnswerColumn: len(last) + 2,
	}
	r := &grade.Report{Problems: []grade.Problem{p}, Results: []grade.Result{result}}
	browse(t, r, "#student=ann&on=count", func(b *tab) {
		b.shows("mark", "4999|ends here")
		b.want(all("mark")+`.map(mark => {
			const box = mark.closest('.code').getBoundingClientRect(), {top, bottom} = mark.getBoundingClientRect();
			return top > box.top && bottom < box.bottom;
		})`, "true,true")
	})
}

func TestPeopleAndFailuresAreToldApart(t *testing.T) {
	p := newProblem("sum", 2, "1\n", "3\n7\n")
	p.TestList[0].Name, p.TestList[1].Name = "1", "2"
	const doubt = "Bo may be line 2 or line 3 of roster.csv"
	r := &grade.Report{
		Problems: []grade.Problem{p},
		Contestants: []intake.Contestant{
			{Key: "monday/ann", Name: "ann"}, {Key: "tuesday/ann", Name: "ann"},
			{Key: "Bo (1)", Name: "Bo", ID: "1"}, {Key: "Bo", Name: "Bo", Unlisted: true, Doubt: doubt},
		},
		Results: []grade.Result{
			newResult("monday/ann", p, 1, runner.WA, "3\n8\n"), newResult("Bo", p, 2, runner.AC, ""),
			newResult("tuesday/ann", p, 0, runner.CE, "a.c: In function 'on_error':\na.c:2:1: error: no x"),
		},
		Unjudged: []grade.Unjudged{
			{Contestant: "Bo (1)", Problem: "sum", Source: "Bo/a.c", Reason: doubt, Unmatched: true},
		},
	}
	browse(t, r, "", func(b *tab) {
		b.shows("#matrix .who", "Bo 1|Bo|monday/ann|tuesday/ann")
		b.shows("td.WA, td.CE", "WA test 2 c: line 2, column 1: expected \"7\", got \"8\"|CE  c: a.c:2:1: error: no x")
		b.shows("#matrix tfoot a", "1 / 4")
		for _, link := range []string{"td.unjudged a", "th a.flag"} {
			b.click(link)
			b.shows(".reason", doubt)
			b.visit("#view=results")
		}
		b.visit("#view=problems&student=Bo&on=sum")
		b.shows("main .facts :last-child, .remark", "submitted by 4 of 4 students|Note: "+doubt)
	})
}

func TestAdjustmentsAndAdvice(t *testing.T) {
	r := smallClass(t)
	r.Adjustments = []grade.Adjustment{
		{Contestant: "ann", Problem: "sort", Judged: new(100.0), DaysLate: 2, Penalty: 20, Score: new(80.0), Note: "!"},
		{Contestant: "zoe", Problem: "sort", Set: new(70.0), Score: new(70.0)},
		{Contestant: "di", Problem: "sum", Judged: new(0.0), Set: new(50.0), Score: new(50.0)},
	}
	r.Advice = []grade.Advice{{
		Problem: "sum", Causes: []string{"case"}, Lines: []string{"ignore_case = true"}, File: "problem.toml",
		Contestants: []string{"ann", "zoe"},
	}}
	browse(t, r, "", func(b *tab) {
		b.shows("#matrix tbody th", "Ann 101late|Bo 102late|Cynot on roster|Di 105|Ed 1061 skipped|Zoë 103")
		b.shows("#matrix tbody .total", "40|100|≥ 0|50|0|35")
		b.shows("#matrix td b + b", "100 →\u00a080|→\u00a050|→\u00a070")
		b.click("td.none a")
		b.shows("main td", "Ann 101|sort|100|2 days late, penalty 20|80|!|"+
			"Zoë 103|sort|not judged|set by hand|70||Di 105|sum|0|set by hand|50|")
		b.click("main td a")
		b.shows(".account", "Adjusted: judged 100, 2 days late, penalty 20, result 80 (!)")
		b.press("j")
		b.shows(".outcome .facts :first-child", "Score 70 / 100")
		b.visit("#view=advice")
		b.shows("main pre, main a", "ignore_case = true|Ann 101|Zoë 103")
	})
}

func TestOtherKindsOfTest(t *testing.T) {
	p, maze := newProblem("sum", 2, "1\n", "3\n7\n"), newProblem("maze", 1, "1\n", "")
	p.TestList[1].Args, p.TestList[1].Files, maze.OutputOnly = []string{"-n", "a b"}, []string{"data.csv"}, true
	slow, outputs := newResult("ann", p, 1, runner.WA, "3\n8\n"), newResult("ann", maze, 0, runner.RE, "")
	slow.Time, slow.Tests[0].Time, slow.Tests[1].Time = 3000, 3000, 500
	slow.Tests[0].OwnLimits = grade.OwnLimits{TimeLimit: 4000, MemoryLimit: 64 << 10}
	slow.Hints, slow.Tests[1].Fault = []explain.Hint{{File: "sum.c", Line: 3, Message: "no return"}}, "overflow"
	outputs.Language, outputs.Files, outputs.Tests[0].Missing = "outputs", nil, true
	r := &grade.Report{Problems: []grade.Problem{p, maze}, Results: []grade.Result{slow, outputs}}
	browse(t, r, "#student=ann&on=sum", func(b *tab) {
		b.shows(".outcome .facts span", "Score 0 / 100|3000ms of 4000ms|2MB of 32MB|c")
		b.shows(".runs .aside", "own limits: 4000ms, 64MB|")
		b.shows(".hint", "With --debug: overflow|sum.c:3: no return")
		b.shows("#drawer pre", "-n 'a b'|data.csv")
		b.visit("#view=problems&problem=maze&student=ann&on=maze")
		b.shows(".outcome .facts span, .runs .aside, .runs .figure, .plot", "Score 0 / 100|outputs|not handed in")
	})
}
