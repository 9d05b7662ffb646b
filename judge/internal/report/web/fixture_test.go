package web

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/intake"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/score"
	"cairn/judge/internal/testset"
	"cairn/runner"
)

// newProblem has n tests, each with the same input and answer.
func newProblem(id string, n int, input, answer string) grade.Problem {
	in, ans := testset.DataOf(input), testset.DataOf(answer)
	p := grade.Problem{ID: id, Title: id, Tests: n, Total: 100, Weight: 1, TimeLimit: 1000, Memory: 32 << 10, Picked: true}
	p.Args = []string{id}
	for i := range n {
		p.TestList = append(p.TestList, grade.Test{Name: fmt.Sprint("tests/", i+1), Input: in, Answer: ans})
	}
	return p
}

// newResult passes some tests, and then gets the verdict on the next by printing output.
func newResult(who string, p grade.Problem, passed int, verdict runner.Verdict, output string) grade.Result {
	r := grade.Result{
		Contestant: who, Problem: p.ID, Source: who + "/" + p.ID + ".c", Language: "c", TimeLimit: p.TimeLimit, MemoryLimit: p.Memory,
		Outcome: grade.Outcome{Verdict: verdict, Time: 5, Memory: 2048}, Files: []lang.Listing{{Name: p.ID + ".c", Text: "// " + who + "\nint main() {}\n"}},
	}
	for _, test := range p.TestList[:passed] {
		r.Tests = append(r.Tests, grade.TestResult{Name: test.Name, Outcome: grade.Outcome{Verdict: runner.AC, Time: 5, Memory: 2048}})
	}
	switch verdict {
	case runner.AC:
		r.Score = p.Total
	case runner.CE, runner.JE:
		r.Message = output
	default:
		evidence := &grade.Evidence{Output: output, FirstLine: 1, Digest: output}
		if verdict == runner.WA {
			evidence.Line, evidence.Column, evidence.AnswerLine, evidence.AnswerColumn = 2, 1, 2, 1
			r.Message = fmt.Sprintf("line 2, column 1: expected \"7\", got %q", strings.Fields(output)[1])
		}
		r.FailedTest = p.TestList[passed].Name
		r.Tests = append(r.Tests, grade.TestResult{Name: r.FailedTest, Outcome: r.Outcome, Evidence: evidence})
	}
	return r
}

// smallClass has one of everything.
func smallClass(t testing.TB) *grade.Report {
	sum, sort := newProblem("sum", 3, "1 2\n3 4\n", "3\n7\n"), newProblem("sort", 2, "2 1\n", "1 2\n")
	sort.Weight = 0.5
	r := &grade.Report{
		Isolation: "none", Problems: []grade.Problem{sum, sort},
		Contestants: []intake.Contestant{
			{Key: "ann", Name: "Ann", ID: "101"}, {Key: "bo", Name: "Bo", ID: "102", Late: true}, {Key: "zoe", Name: "Zoë", ID: "103"},
			{Key: "cy", Name: "Cy", Unlisted: true}, {Key: "di", Name: "Di", ID: "105"}, {Key: "ed", Name: "Ed", ID: "106"},
		},
		Results: []grade.Result{
			newResult("ann", sum, 1, runner.WA, "3\n8\n"), newResult("ann", sort, 2, runner.AC, ""),
			newResult("bo", sum, 3, runner.AC, ""), newResult("bo", sort, 0, runner.CE, "sort.c:1:1: error: no"),
			newResult("zoe", sum, 1, runner.WA, "3\n8\n"), newResult("zoe", sort, 0, runner.JE, "the checker crashed"),
			newResult("cy", sum, 2, runner.TLE, ""),
		},
		Skipped:  []intake.Skipped{{Path: "ed/work.zip", Reason: "the zip is damaged", Contestant: "ed"}, {Path: "cy/sort.kt", Reason: "no kotlinc", Contestant: "cy"}},
		Unjudged: []grade.Unjudged{{Contestant: "cy", Problem: "sort", Source: "cy/sort.kt", Reason: "no kotlinc"}},
		Since: &grade.Comparison{File: "old.json", Unchanged: 5, Terms: []string{"sum has 1 new test"}, Left: []string{"flo"}, Changes: []grade.Change{
			{Contestant: "ann", Problem: "sum", Before: &grade.Mark{Verdict: "AC", Score: new(100.0)}, After: &grade.Mark{Verdict: "WA", Score: new(0.0)}, Causes: []string{"tests"}},
			{Contestant: "flo", Problem: "sum", Before: &grade.Mark{Verdict: "not judged"}},
		}},
		Stress: []grade.Stress{{Problem: "sum", Submissions: 1, Inputs: 50, Findings: []grade.Finding{{
			Input: "-1 0\n", Expected: "-1\n", Answered: true, Save: "cp a b", Exposed: []grade.Exposed{{Contestant: "bo", Verdict: runner.WA, Message: "lost the sign"}},
		}}}, {Problem: "sort", Submissions: 1, Inputs: 80}},
	}
	ann, cy := &r.Results[0], &r.Results[6]
	ann.Files = append(ann.Files, lang.Listing{Name: "lib/add.h", Text: "int add();\n"})
	ann.Groups = []score.Result{{Name: "small", Verdict: runner.WA, Total: 30}, {Name: "large", Verdict: runner.WA, Total: 70, Needs: "small"}}
	ann.Tests[1].Evidence.Stderr = "debug\n"
	cy.Language, cy.Time, cy.TimeLimit = "python", 2100, 2000
	return r
}

// largeClass has 20 tests a problem, and sources of 1KB that all differ.
func largeClass(t testing.TB, students, problems int) *grade.Report {
	random := rand.New(rand.NewPCG(1, 2))
	r := &grade.Report{Isolation: "none"}
	for i := range problems {
		r.Problems = append(r.Problems, newProblem(string(rune('a'+i)), 20, strings.Repeat("1 2\n", 100), "3\n7\n"))
	}
	for i := range students {
		who := fmt.Sprint("Student ", i+1)
		r.Contestants = append(r.Contestants, intake.Contestant{Key: who, Name: who, ID: fmt.Sprint(26000 + i)})
		for _, p := range r.Problems {
			result := newResult(who, p, 20, runner.AC, "")
			if verdict := runner.Verdict(random.IntN(14)); verdict >= runner.WA && verdict <= runner.RE {
				result = newResult(who, p, random.IntN(20), verdict, fmt.Sprintf("3\n%d\n", 8+random.IntN(5)))
			}
			result.Time = 1 + 900*random.Float64()*random.Float64()
			result.SourceHash = fmt.Sprintf("%064x", random.Uint64())
			result.Files[0].Text += strings.Repeat("\tsum += a[i]; // "+p.ID+"\n", 53)
			r.Results = append(r.Results, result)
		}
	}
	return r
}
