package web

import (
	"testing"

	"cairn/judge/internal/grade"
	"cairn/runner"
)

func TestTheBestOfSeveralIsNoted(t *testing.T) {
	p := newProblem("sum", 1, "1 2\n", "3\n")
	r := newResult("ann", p, 0, runner.WA, "3\n4")
	r.Source = "class/ann/sum.py"
	r.Rivals = []grade.Rival{{Source: "class/ann/old/sum.py", Mark: grade.Mark{Verdict: "CE"}}}
	browse(t, &grade.Report{Problems: []grade.Problem{p}, Results: []grade.Result{r}}, "", func(b *tab) {
		b.click("#matrix tbody td a")
		b.shows(".remark", "Note: the best of 2 programs counts, sum.py (old/sum.py: CE)")
	})
}
