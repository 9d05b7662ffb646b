package stress

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/testset"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
	"cairn/runner"
)

// This file stresses a batch's accepted submissions.

// An entrants is a field, and the submissions that its solutions stand for.
type entrants struct {
	field    *Field
	accepted []*grade.Result
	solution []int // of each accepted submission
}

func newEntrants(ctx context.Context, grader *grade.Grader, p *problem.Problem, results []*grade.Result) (e entrants) {
	e.field = &Field{Hunt: Hunt{Plan: ForProblem(p), Builder: grader.Builder}}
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
func (e entrants) run(ctx context.Context) FieldReport {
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

// Accepted stresses the accepted submissions among results, and returns an entry for
// each problem that has any. The problems share the time equally.
func Accepted(ctx context.Context, grader *grade.Grader, problems []problem.Entry, results []grade.Result,
	budget time.Duration, show Progress) (reports []grade.Stress) {
	var fields []entrants
	var ids []string
	sharers := 0
	for _, p := range problems {
		if p.Err != nil {
			continue
		}
		var own []*grade.Result
		for i := range results {
			if results[i].Problem == p.ID {
				own = append(own, &results[i])
			}
		}
		if all := newEntrants(ctx, grader, p.Problem, own); len(all.accepted) > 0 {
			fields, ids = append(fields, all), append(ids, p.ID)
			if all.field.MakesInputs() {
				sharers++
			}
		}
	}
	if len(fields) == 0 {
		return nil
	}
	var current atomic.Int64
	defer show.start(func() string {
		field := fields[current.Load()].field
		return "stressing " + field.Problem.ID + ", " + field.Status()
	})()
	deadline := time.Now().Add(budget)
	for i, all := range fields {
		if current.Store(int64(i)); all.field.MakesInputs() {
			all.field.For = time.Until(deadline) / time.Duration(sharers)
			sharers--
		}
		reports = append(reports, all.describe(ids[i], all.run(ctx)))
	}
	return reports
}

// A Progress shows a status, which it may ask for at any time, until erase is called.
// A nil one shows nothing.
type Progress func(status func() string) (erase func())

func (show Progress) start(status func() string) (erase func()) {
	if show == nil {
		return func() {}
	}
	return show(status)
}

// Run carries out a plan.
func Run(ctx context.Context, builder *lang.Builder, plan Plan, show Progress) (*Report, error) {
	h := &Hunt{Plan: plan, Builder: builder}
	defer show.start(h.Status)()
	r, err := h.Run(ctx)
	if err != nil {
		return nil, err
	}
	r.LimitsAssumed = plan.LimitsAssumed
	if !r.Found || !plan.Save {
		return r, nil
	}
	path, existing, err := h.Save(r.Finding)
	switch {
	case err != nil:
		r.SaveError = fmt.Errorf("the input was not saved: %w", err)
		return r, nil
	case existing != "":
		r.Warnings = append(r.Warnings, "the input was not saved again: it is the test "+existing)
	case !r.Validated:
		r.Warnings = append(r.Warnings, path+" is unvalidated: check it against the statement before grading with it")
	}
	r.Saved = path
	return r, nil
}

func (e entrants) describe(id string, outcome FieldReport) grade.Stress {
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
func saveCommand(p *problem.Problem, found FieldFinding) string {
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
