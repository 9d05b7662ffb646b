package web

import (
	"fmt"
	"strings"
	"testing"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/intake"
	"cairn/runner"
)

func TestSearchFindsNamesAsTheyAreTyped(t *testing.T) {
	r := &grade.Report{}
	for i, name := range []string{"Søren", "Łukasz", "Strauß", "Đức", "O’Brien", "Ann Lee", "张三"} {
		r.Contestants = append(r.Contestants, intake.Contestant{Key: fmt.Sprint(i), Name: name})
	}
	browse(t, r, "", func(b *tab) {
		for typed, want := range map[string]string{
			"soren": "Søren", "SØREN": "Søren", "lukasz": "Łukasz", "strauss": "Strauß", "duc": "Đức",
			"o'brien": "O’Brien", "obrien": "O’Brien", "Lee, Ann": "Ann Lee", "张": "张三",
		} {
			b.eval(fmt.Sprintf("(search.value = %q, search.dispatchEvent(new Event('input')))", typed))
			b.shows(names, want)
		}
	})
}

func TestSteppingKeepsToTheFilterAndTheGroup(t *testing.T) {
	r := smallClass(t)
	// The larger group is open, and the one to step through is closed.
	for _, who := range []string{"di", "ed"} {
		r.Results = append(r.Results, newResult(who, r.Problems[0], 2, runner.TLE, ""))
	}
	browse(t, r, "", func(b *tab) {
		b.click(".chip.WA")
		b.click("td.WA a")
		b.shows(title, "Ann 101 on sum")
		b.reload()
		b.press("j")
		b.shows(title, "Zoë 103 on sum")
		b.shows(names, "Ann|Zoë")

		// Bo has a CE, and Zoë's row is kept for her other cell.
		b.visit("#view=results")
		b.click(".chip.AC")
		b.click("td.AC a")
		b.shows(title, "Ann 101 on sort")
		b.shows("#drawer button:disabled", "PreviousK|NextJ")

		b.visit("#view=problems&problem=sum")
		b.click(".failure + .failure summary")
		b.click(".failure + .failure .members a")
		b.shows(title, "Ann 101 on sum")
		b.reload()
		b.press("j")
		b.shows(title, "Zoë 103 on sum")
		b.press(escape)
		b.shows(".members :focus", "Zoë 103")
	})
}

func TestBackKeepsTheScrollPosition(t *testing.T) {
	// Rows are taller than is guessed of those that were never in sight.
	r := largeClass(t, 80, 2)
	for i := range r.Contestants {
		r.Contestants[i].Name += strings.Repeat(" of a long name", 4)
	}
	const settled = "new Promise(done => setTimeout(() => requestAnimationFrame(done), 50)).then(() => "
	const inSight = settled + "document.elementFromPoint(100, 300).closest('tr')?.querySelector('.id').textContent)"
	browse(t, r, "", func(b *tab) {
		for range 3 {
			b.eval(settled + "document.querySelector('.scroller').scrollTop += 700)")
		}
		before := b.eval(inSight)
		if before < " 26020" {
			b.Fatalf("scrolled only to %q", before)
		}
		b.click("#tabs a + a")
		b.shows("main h2", "a")
		b.eval("history.back()")
		b.want(inSight, before)
		b.reload()
		b.want(inSight, before)
	})
}

// cut lists the names, flags and scores that do not fit their cells, or are broken inside a number.
const cut = `[...document.querySelectorAll('#matrix tbody :is(.who, .id, .flag, b, .total)')].filter(e => {
	const range = document.createRange(), cell = e.closest('td, th').getBoundingClientRect();
	range.selectNodeContents(e);
	const box = range.getBoundingClientRect();
	const isBroken = e.matches('b, .total') && range.getClientRects().length > e.textContent.split(' ').length;
	return isBroken || !box.width || box.left < cell.left || box.right > cell.right || box.bottom > cell.bottom;
}).map(e => e.textContent)`

// crowdedClass has 12 problems, and the most that a row can hold.
func crowdedClass(t testing.TB) *grade.Report {
	r := largeClass(t, 12, 12)
	first := &r.Contestants[0]
	first.Name, first.Late, first.Unlisted = "Łukasz Wojciechowski-Kowalczyk", true, true
	r.Skipped = []intake.Skipped{{Path: "a.pdf", Reason: "no program", Contestant: first.Key}}
	for i := range r.Results {
		if r.Results[i].Verdict != runner.AC {
			r.Results[i].Score = 66.67
		}
	}
	r.Adjustments = []grade.Adjustment{{Contestant: first.Key, Problem: "b", Judged: new(66.67), Score: new(53.34)}}
	return r
}

func TestNothingIsCutOnAPhoneOrOnPaper(t *testing.T) {
	const smallest = `Math.min(...[...document.querySelectorAll('main *')].filter(e => e.checkVisibility())
		.map(e => parseFloat(getComputedStyle(e).fontSize) * 0.75))`
	browse(t, crowdedClass(t), "", func(b *tab) {
		b.want(cut, "")
		b.resize(360, 700)
		b.want(cut, "")

		b.click(".chip.AC")
		b.press("/łuk")
		b.onPaper()
		b.want("document.querySelector('.filters').innerText.replace(/\\n+/g, '|')",
			"Only: search “łuk”; accepted|1 of 12 students")
		b.want(cut, "")
		b.want(smallest, "9")
		b.want("document.documentElement.scrollWidth <= innerWidth", "true")

		b.visit("#view=problems")
		b.want(all(".failure details:not([open]) + .members a")+"[0].checkVisibility()", "true")
		b.want(smallest, "9")
	})
}
