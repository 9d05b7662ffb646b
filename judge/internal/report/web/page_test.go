package web

import (
	"bytes"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/intake"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/score"
	"cairn/judge/internal/text"
	"cairn/runner"
)

const (
	names   = "#matrix tbody .who bdi"
	title   = "#drawer[open] h2"
	focused = "document.activeElement.closest('tr')?.querySelector('bdi')?.textContent + ': ' + document.activeElement.firstChild?.textContent"
)

func TestMatrix(t *testing.T) {
	browse(t, smallClass(t), "", func(b *tab) {
		b.shows("#notice strong", "For the teacher only.")
		b.shows("#matrix tbody th", "Ann 101|Bo 102late|Cynot on roster|Di 105nothing|Ed 1061 skipped|Zoë 103")
		b.shows("#matrix tbody .total", "50|100|≥ 0|0|0|≥ 0")
		b.shows("#matrix tbody td:last-child", "AC 5ms c|CE  c: sort.c:1:1: error: no|not judged|||JE  c: the checker crashed")
		b.shows("#matrix tfoot td", "25|1 / 4|1 / 4")
		b.shows(".chip", "AC 2|WA 2|TLE 1|CE 1|JE 1|Not judged 1|Missing 4")

		b.click("[data-column=total] button")
		b.shows(names, "Bo|Ann|Cy|Di|Ed|Zoë")
		b.shows("[aria-sort=descending] .label", "Total")
		b.click("[data-column='0'] button")
		b.shows(names, "Bo|Ann|Zoë|Cy|Di|Ed")
		b.click("[data-column=name] button")
		b.click("[data-column=name] button")
		b.shows(names, "Zoë|Ed|Di|Cy|Bo|Ann")

		b.click(".chip.WA")
		b.shows(names, "Zoë|Ann")
		b.shows("#shown", "2 of 6 students")
		b.choose("#problem", "sor")
		b.shows("#matrix thead .label", "Student|Total|sort")
		b.shows(names, "")
		b.click(".empty button")
		b.press("ZOE")
		b.shows(names, "Zoë")
		b.press(escape + "102")
		b.shows(names, "Bo")
		b.press(escape)
		for _, want := range []string{"Di", "Bo", "Cy", "Ed", "Zoë|Cy"} { // nothing, late, unlisted, skipped, provisional
			b.choose("#who", arrowDown)
			b.shows(names, want)
		}
	})
}

func TestKeyboardAndHistory(t *testing.T) {
	browse(t, smallClass(t), "", func(b *tab) {
		b.press("/" + enter)
		b.want(focused, "Ann: WA")
		b.press(arrowDown + arrowRight + arrowRight)
		b.want(focused, "Bo: CE")
		b.shows("#matrix [tabindex='0'] b", "CE")
		b.press(enter)
		b.shows(title, "Bo 102 on sortlate")
		b.shows("#drawer pre", "sort.c:1:1: error: no")
		b.press("j")
		b.shows(title, "Zoë 103 on sort")
		b.shows("#drawer button:disabled", "NextJ")
		b.press(escape)
		b.shows(title, "")
		b.want(focused, "Zoë: JE")
		b.want("location.hash", "")

		b.eval("history.forward()")
		b.shows(title, "Zoë 103 on sort")
		b.eval("history.back()")
		b.shows(title, "")
		b.press(pageUp + home + arrowRight + enter)
		b.shows(names, "Bo|Ann|Cy|Di|Ed|Zoë")

		b.visit("#view=problems")
		b.press("/cy")
		b.shows(names, "Cy")
	})
}

func TestSubmission(t *testing.T) {
	browse(t, smallClass(t), "#view=results&student=ann&on=sum", func(b *tab) {
		b.shows(".outcome strong", "Wrong answer on tests/2")
		b.shows(".sides figcaption", "Input|Expected|Got")
		b.shows(".sides .line", "1 2|3 4|3|7|3|8")
		b.shows(".expected [data-line='2'] mark, .got [data-line='2'] mark", "7|8")
		b.shows("#drawer pre", "debug\n")
		b.shows("#drawer .list td", "small|WA|0 / 30|large|not run: it needs small|0 / 70")
		b.shows(".runs .badge, .runs .name", "AC|tests/1|WA|tests/2")
		b.shows(".source figcaption, .source [data-line='1']", "sum.c|// ann|lib/add.h|int add();")
		b.click(".runs summary")
		b.shows(".runs .line", "1 2|3 4")

		// There is nothing to go back to, so closing stays on the page.
		b.click("[data-key=Escape]")
		b.want("location.hash", "#view=results")
		b.want(focused, "Ann: WA")
		b.visit("#view=nothing&student=%ff&on=sum")
		b.shows(title+", #tabs [aria-current=page]", "Results")
	})
}

func TestOtherViews(t *testing.T) {
	browse(t, smallClass(t), "", func(b *tab) {
		b.click("#matrix tfoot a")
		b.shows(".rates td:nth-child(4)", "4 of 4|2 of 4|1 of 2")
		b.shows(".plot small", "limit 1000ms|limit 2000ms")
		b.want("document.querySelector('.plot .TLE text').x.baseVal[0].value > document.querySelectorAll('.limit')[1].x1.baseVal.value", "true")
		b.shows(".failures .size, .failures .name", "2 students|tests/2|1 student|tests/3")
		b.want("document.querySelector('.failures').innerText.match(/Ann 101|Zoë 103|Cy/g)", "Ann 101,Zoë 103")
		b.click(".members a")
		b.shows(title, "Ann 101 on sum")
		b.press("j")
		b.shows(title, "Zoë 103 on sum")
		b.press(escape)
		b.shows(".members :focus", "Zoë 103")

		b.visit("#view=changes")
		b.shows("main td", "Ann 101|sum|AC 100|WA 0|tests|flo|sum|not judged|no submission|")
		b.visit("#view=stress")
		b.shows("main .line, main pre, main td", "-1 0|-1|cp a b|Bo 102|WA|lost the sign")
		b.visit("#view=skipped")
		b.shows(".reason", "the checker crashed|no kotlinc|the zip is damaged")
		b.visit("#view=results")
		b.click("a.flag")
		b.shows(".reason", "the zip is damaged")
	})
}

func TestUsersTextStaysText(t *testing.T) {
	const markup = `</script><!--<script></ScRiPt ><img/src=x.png/onerror="document.title=1">'&amp;{{store}}`
	const hostile, escaped = markup + "\u202e\x00\xff\U0010ff80\r", markup + `U+202E\x00\xFF\xF4\x8F\xBE\x80\r`
	p := newProblem(hostile, 1, hostile, "3\n"+hostile)
	p.TestList[0].Name, p.TestList[0].Args, p.TestList[0].Files = hostile, []string{hostile}, []string{hostile}
	r := newResult(hostile, p, 0, runner.WA, "3\n"+hostile)
	r.Language, r.Toolchain, r.Message, r.Tests[0].Message, r.Tests[0].Evidence.Stderr = hostile, hostile, hostile, hostile, hostile
	r.Files, r.Groups = []lang.Listing{{Name: hostile, Text: hostile}}, []score.Result{{Name: hostile, Needs: hostile}}
	browse(t, &grade.Report{
		Problems: []grade.Problem{p}, Results: []grade.Result{r}, Contestants: []intake.Contestant{{Key: hostile, Name: hostile, ID: hostile, Unlisted: true, Doubt: hostile}},
		Adjustments: []grade.Adjustment{{Contestant: hostile, Problem: hostile, Note: hostile}},
		Advice:      []grade.Advice{{Problem: hostile, File: hostile, Contestants: []string{hostile}}},
		Skipped:     []intake.Skipped{{Path: hostile, Reason: hostile}}, Errors: []grade.ProblemError{{Problem: hostile, Message: hostile}},
		Since: &grade.Comparison{File: hostile, Terms: []string{hostile}, Left: []string{hostile + "2"}, Changes: []grade.Change{{Contestant: hostile, Problem: hostile, Before: &grade.Mark{Verdict: hostile}}}},
		Stress: []grade.Stress{{Problem: hostile, Warnings: []string{hostile}, Findings: []grade.Finding{{
			Input: hostile, Save: hostile, Exposed: []grade.Exposed{{Contestant: hostile, Message: hostile}},
		}}}},
	}, "", func(b *tab) {
		inert := func() {
			t.Helper()
			b.want(`[document.title, document.scripts.length, document.images.length, /[\0\r\u202e]/.test(document.body.innerText)]`, "Grading report,3,0,false")
		}
		b.shows(names, text.Safe(hostile))
		b.click("#matrix tbody td a")
		b.shows(".source .line, [aria-label='Standard error'], section:first-of-type .message, .got [data-line='2']",
			strings.Repeat("|"+escaped, 4)[1:])
		inert()
		for _, view := range []string{"problems&problem=" + url.QueryEscape(text.Safe(hostile)), "changes", "stress", "adjustments", "advice", "skipped"} {
			b.visit("#view=" + view)
			b.want(fmt.Sprintf("document.querySelector('main').innerText.includes(%q)", markup), "true")
			inert()
		}
	})
}

func TestShapes(t *testing.T) {
	browse(t, &grade.Report{}, "", func(b *tab) { b.shows(".empty", "Nothing was submitted.") })

	// The header and the names stay in sight, and do not hide the focus.
	browse(t, largeClass(t, 40, 26), "", func(b *tab) {
		b.resize(400, 700)
		b.press("/" + enter + strings.Repeat(pageDown, 3) + end + pageUp + strings.Repeat(arrowLeft, 4))
		b.want(`[document.activeElement, document.activeElement.closest('tr').cells[0], document.querySelector('[data-column="21"]')].map(e => {
		const box = e.getBoundingClientRect();
		return e.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
	})`, "true,true,true")
		b.want("document.documentElement.scrollWidth", "400")

		b.onPaper()
		b.want("document.body.offsetHeight > document.querySelector('#matrix').offsetHeight", "true")
	})
}

func TestPageIsBounded(t *testing.T) {
	long := strings.Repeat("7 ", 1<<20)
	p := newProblem("sum", 50, long, long)
	r := &grade.Report{Problems: []grade.Problem{p}}
	for i := range 20 {
		result := newResult(strconv.Itoa(i), p, 0, runner.RE, "first")
		result.Files[0].Text = "the same source"
		for _, test := range p.TestList[1:] {
			result.Tests = append(result.Tests, grade.TestResult{Name: test.Name, Evidence: &grade.Evidence{FirstLine: 1, Output: fmt.Sprint("wrong", i, test.Name)}})
		}
		r.Results = append(r.Results, result)
	}
	page, err := Page(r)
	if err != nil {
		t.Fatal(err)
	}
	for part, want := range map[string]int{"the same source": 1, `"wrong`: 20 * mostOutputs} {
		if got := bytes.Count(page, []byte(part)); got != want {
			t.Errorf("the page has %q %d times, want %d", part, got, want)
		}
	}
	if len(page) > 200<<10 {
		t.Errorf("the page has %d bytes", len(page))
	}
}
