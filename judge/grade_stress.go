package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/progress"
	"cairn/judge/internal/stress"
	"cairn/judge/internal/testset"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
	"cairn/runner"
)

// This file stresses a batch's accepted submissions.

// An entrants is a field, and the submissions that its solutions stand for.
type entrants struct {
	field    *stress.Field
	accepted []*grade.Result
	solution []int // of each accepted submission
}

func newEntrants(ctx context.Context, grader *grade.Grader, p *problem.Problem, results []*grade.Result) (e entrants) {
	e.field = &stress.Field{Hunt: stress.Hunt{Plan: stress.ForProblem(p), Builder: grader.Builder}}
	places := map[[2]string]int{}
	for _, result := range results {
		if result.Verdict != runner.AC {
			continue
		}
		key := [2]string{result.Language, result.SourceHash}
		if _, seen := places[key]; !seen {
			places[key], e.field.Solutions = len(places), append(e.field.Solutions, result.Code)
		}
		e.accepted, e.solution = append(e.accepted, result), append(e.solution, places[key])
	}
	if len(e.accepted) > 0 {
		// This has already succeeded, or nothing would be accepted.
		e.field.Set, e.field.Limits, _ = grader.Prepare(ctx, p)
	}
	e.field.Seed = 1
	return e
}

// run searches, and warns if the time was too short to trust a clean result.
func (e entrants) run(ctx context.Context) stress.FieldReport {
	const everySize = 100 // inputs
	began := time.Now()
	outcome := e.field.Run(ctx)
	exposed := map[int]bool{}
	for _, found := range outcome.Findings {
		for solution := range found.Results {
			exposed[solution] = true
		}
	}
	if n, took := outcome.Inputs, time.Since(began); n > 0 && n < everySize && took >= e.field.For && len(exposed) < len(e.field.Solutions) {
		outcome.Warnings = append(outcome.Warnings, fmt.Sprintf(
			"the search was thin, so wrong programs may remain: time ran out after %d of the %d inputs that cover every size; this problem alone needs about --stress %v",
			n, everySize, (took*everySize/time.Duration(n)).Truncate(time.Second)+time.Second))
	}
	return outcome
}

// stressAccepted shares the time equally among the problems. What one leaves goes
// to those after it.
func stressAccepted(ctx context.Context, e *engine, grader *grade.Grader, problems []problem.Entry, r *grade.Report, budget time.Duration) {
	var fields []entrants
	sharers := 0
	for i, p := range problems {
		if p.Err != nil {
			continue
		}
		if all := newEntrants(ctx, grader, p.Problem, resultsOf(r, i)); len(all.accepted) > 0 {
			fields, r.Stress = append(fields, all), append(r.Stress, grade.Stress{Problem: r.Problems[i].ID})
			if all.field.MakesInputs() {
				sharers++
			}
		}
	}
	if len(fields) == 0 {
		warn("nothing was stressed, as no submission was accepted")
		return
	}
	var current atomic.Int64
	erase := func() {}
	if e.bar != nil {
		e.bar.Close()
		erase = progress.Line(os.Stderr, terminalWidth(os.Stderr), func() string {
			field := fields[current.Load()].field
			return "stressing " + field.Problem.ID + ", " + field.Status()
		})
	}
	deadline := time.Now().Add(budget)
	for i, all := range fields {
		if current.Store(int64(i)); all.field.MakesInputs() {
			all.field.For = time.Until(deadline) / time.Duration(sharers)
			sharers--
		}
		r.Stress[i] = all.describe(r.Stress[i].Problem, all.run(ctx))
	}
	erase()
	for _, s := range r.Stress {
		for _, warning := range s.Warnings {
			warn("%s: %s", s.Problem, warning)
		}
	}
}

func (e entrants) describe(id string, outcome stress.FieldReport) grade.Stress {
	s := grade.Stress{
		Problem: id, Submissions: len(e.accepted), Programs: len(e.field.Solutions), Inputs: outcome.Inputs,
		Findings: []grade.Finding{}, Warnings: append([]string{}, outcome.Warnings...),
	}
	for _, found := range outcome.Findings {
		finding := grade.Finding{
			Input: found.Input, Expected: found.Expected, Answered: found.Answered, Validated: found.Validated,
			InputFile: found.InputFile, Save: saveCommand(e.field.Problem, found),
		}
		for i, result := range e.accepted {
			if run, fails := found.Results[e.solution[i]]; fails {
				finding.Exposed = append(finding.Exposed, grade.Exposed{Contestant: result.Contestant, Source: result.Source, Verdict: run.Verdict, Message: run.Message})
			}
		}
		s.Findings = append(s.Findings, finding)
	}
	slices.SortStableFunc(s.Findings, func(a, b grade.Finding) int { return len(b.Exposed) - len(a.Exposed) })
	return s
}

// saveCommand names the test after its content, so that it replaces no other, and
// running the command twice does no harm.
func saveCommand(p *problem.Problem, found stress.FieldFinding) string {
	if p.SaveDir == "" || testset.StoresAnswers(p) && evaluate.KindOf(&p.Task).NeedsAnswers && !found.Answered {
		return ""
	}
	stem := filepath.Join(p.SaveDir, fmt.Sprintf("stress-%.4x", sha256.Sum256([]byte(found.Input))))
	word := func(path string) string {
		if path[0] == '-' {
			path = "./" + path
		}
		return text.ShellWord(path)
	}
	command := "cp " + word(found.InputFile) + " " + word(stem+".in")
	if found.AnswerFile != "" {
		command += " && cp " + word(found.AnswerFile) + " " + word(stem+".ans")
	}
	if !userfile.Exists(p.SaveDir) {
		command = "mkdir -p " + word(p.SaveDir) + " && " + command
	}
	return command
}
