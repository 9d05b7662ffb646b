package report

import (
	"fmt"
	"strings"
	"testing"

	"cairn/judge/internal/verify"
	"cairn/runner"
)

func TestVerifyGridFitsHundredsOfTests(t *testing.T) {
	problem := verify.Problem{ID: "wide", TimeLimit: 1000, MemoryLimit: 1024, Groups: []verify.Group{{Name: "tiny"}, {Name: "小数据"}, {Name: "secret/a-very-long-name-for-a-group"}}}
	right := verify.Solution{Source: "solutions/AC/" + strings.Repeat("long", 20) + ".cpp", Expected: "AC", Verdict: runner.AC, Score: 100, OK: true}
	for i := range 300 {
		group := &problem.Groups[min(i/4, 2)]
		problem.Tests, group.Tests = append(problem.Tests, fmt.Sprint("tests/", i)), append(group.Tests, i)
		right.Tests = append(right.Tests, verify.Run{Index: i, Verdict: runner.AC})
	}
	problem.Solutions = []verify.Solution{right, {Source: "solutions/WA/\x1b[2J", Expected: "WA", Verdict: runner.TLE, Tests: []verify.Run{{Index: 299, Verdict: runner.TLE}}}}
	problem.Findings = []verify.Finding{{Level: verify.Error, File: "a\x1b", Message: "b\x1b", Input: strings.Repeat("\x1b 1", 99), Hint: "c\x1b"}}
	for _, width := range []int{60, 80, 200} {
		page := string(Verify(&verify.Report{Problems: []verify.Problem{problem}}, Style{Width: width}))
		dots := 0
		for line := range strings.Lines(page) {
			if widest(line) > width || strings.Contains(line, "\x1b") {
				t.Errorf("at %d columns: %q", width, line)
			}
			if _, cells, ok := strings.Cut(line, ".cpp"); ok {
				dots += strings.Count(cells, ".")
			}
		}
		if dots != 300 || !strings.Contains(page, "TLE!") || !strings.Contains(page, " T\n") || !strings.Contains(page, "小数据") {
			t.Errorf("at %d columns, %d cells:\n%s", width, dots, page)
		}
		if width == 80 {
			t.Log(page)
		}
	}
}
