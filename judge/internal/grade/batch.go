package grade

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"cairn/judge/internal/intake"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/runner"
)

// Interrupted is the error of a batch whose context ended. What was done is stored.
type Interrupted struct{ Done, Total int }

func (i Interrupted) Error() string {
	return fmt.Sprintf("%d of %d submissions were graded", i.Done, i.Total)
}

// Grade judges the submissions, each of which names one of the problems, and
// reports on them in the order given. Its only error is [Interrupted].
func (g *Grader) Grade(ctx context.Context, problems []problem.Entry, batch intake.Batch) (*Report, error) {
	decisions, done := g.decideAll(ctx, problems, batch.Submissions)
	if ctx.Err() != nil {
		return nil, Interrupted{done, len(decisions)}
	}
	r := Report{
		Format: 1, Judge: g.Version, Problems: []Problem{}, Errors: []ProblemError{},
		Contestants: append([]intake.Contestant{}, batch.Contestants...),
		Isolation:   g.Builder.Pool.Isolation(), Gaps: append([]string{}, g.Builder.Pool.Gaps()...),
	}
	r.Results, r.Unjudged, r.Skipped = collect(decisions, batch.Skipped)
	for _, entry := range problems {
		judged := slices.ContainsFunc(r.Results, func(result Result) bool { return result.Problem == entry.ID })
		described, err := g.describe(ctx, entry, judged)
		if err != nil {
			r.Errors = append(r.Errors, ProblemError{entry.ID, g.explain(err)})
		}
		r.Problems = append(r.Problems, described)
	}
	if ctx.Err() != nil {
		return nil, Interrupted{done, len(decisions)}
	}
	if g.WholeSamples {
		r.Results = g.withWholeSamples(ctx, problems, r.Results)
	}
	report := named(r, g.Names)
	for _, entry := range problems {
		if entry.Err == nil {
			report.Advice = append(report.Advice, g.advise(ctx, entry.Problem, report.Results)...)
		}
	}
	if ctx.Err() != nil {
		return nil, Interrupted{done, len(decisions)}
	}
	return report, nil
}

// decideAll returns a decision for each submission, or else how many were judged before ctx ended.
func (g *Grader) decideAll(ctx context.Context, problems []problem.Entry, all []intake.Submission) ([]decision, int) {
	byProblem := map[string][]int{}
	var codes []lang.Code
	for i, s := range all {
		byProblem[s.Problem] = append(byProblem[s.Problem], i)
		if s.Path != "" {
			codes = append(codes, g.codeOf(s))
		}
	}
	for _, entry := range problems {
		if n := len(byProblem[entry.ID]); n > 0 {
			g.Bar.Expect((n + 1) * testCount(entry)) // the 1 is for making the tests
		}
	}
	var group errgroup.Group
	if g.Remote == nil {
		slots := g.Builder.Pool.Slots()
		g.Builder.Expect(codes)
		g.running = semaphore.NewWeighted(int64(slots))
		// Further jobs build meanwhile, so that no slot waits for a problem's tests.
		group.SetLimit(2*slots + 1)
	}
	attempts, works := make([][]attempt, len(all)), make([]Work, len(all))
	var done atomic.Int64
	for _, entry := range problems {
		tried := new(memo.Map[string, attempt])
		for _, i := range byProblem[entry.ID] {
			group.Go(func() error {
				work := bestOf{grader: g, entry: entry, tried: tried}
				attempts[i], works[i] = work.tryAll(ctx, all[i]), workOf(all[i])
				if ctx.Err() == nil {
					done.Add(1)
				}
				return nil
			})
		}
	}
	group.Wait()
	decisions := make([]decision, len(all))
	if ctx.Err() != nil {
		return decisions, int(done.Load())
	}
	for _, entry := range problems {
		var results []*Result
		for _, i := range byProblem[entry.ID] {
			for n := range attempts[i] {
				results = append(results, attempts[i][n].result)
			}
		}
		g.blameIncluded(ctx, entry.Problem, results)
		for _, i := range byProblem[entry.ID] {
			decisions[i] = choose(all[i], works[i], attempts[i])
			attempts[i] = nil // or a large batch would hold its results twice
		}
	}
	return decisions, int(done.Load())
}

func testCount(entry problem.Entry) int {
	if entry.Err != nil {
		return 0
	}
	return len(entry.Problem.Tests)
}

func (g *Grader) codeOf(s intake.Submission) lang.Code {
	return lang.Code{Path: s.Path, Language: s.Language.ID, Entry: s.Entry, Encoding: g.Encoding, Own: g.Own}
}

// A bestOf judges all the programs that one contestant has for one problem.
type bestOf struct {
	grader *Grader
	entry  problem.Entry
	tried  *memo.Map[string, attempt] // by path, for all of the problem's contestants
	begun  bool                       // the progress bar expects only the first attempt
}

func (b *bestOf) tryAll(ctx context.Context, s intake.Submission) (attempts []attempt) {
	if s.Path != "" {
		for _, program := range append([]intake.Submission{s}, s.Rivals...) {
			// The members of a team get one result, even of a program that is random.
			a, _ := b.tried.Get(ctx, program.Path, func() (attempt, error) { return b.try(ctx, program), nil })
			attempts = append(attempts, a)
		}
	}
	if !b.begun {
		b.grader.Bar.Advance(testCount(b.entry))
	}
	return attempts
}

// try judges a program, and then its fuller forms for as long as marks are missing.
func (b *bestOf) try(ctx context.Context, program intake.Submission) (best attempt) {
	for form := &program; form != nil && ctx.Err() == nil; form = form.Whole {
		a := attempt{name: program.Name, files: program.Files}
		result, skip := b.judge(ctx, b.grader.codeOf(*form), program.Name)
		a.result, a.skip = &result, skip
		a.result.Sources = form.Files
		a.result.NoSource = program.Built
		if a.isKnown() && a.result.Verdict == runner.AC {
			total := b.grader.root(&b.entry.Problem.Task, testCount(b.entry)).Points
			a.full = problem.Tidy(a.result.Score) >= problem.Tidy(total)
		}
		if form == &program || a.replaces(best) {
			best = a
		}
		if best.full || best.skip != nil {
			break
		}
	}
	return best
}

func (b *bestOf) judge(ctx context.Context, code lang.Code, name string) (Result, error) {
	g, p := b.grader, b.entry.Problem
	if b.begun {
		g.Bar.Expect(testCount(b.entry))
	}
	b.begun = true
	if b.entry.Err != nil {
		return g.judgeBroken(ctx, &problem.Task{ID: b.entry.ID}, code, name, b.entry.Err)
	}
	return g.judgeAnywhere(ctx, p, p.Dialect(code), name)
}

// judgeAnywhere is [Grader.Judge], on other machines if there are any.
func (g *Grader) judgeAnywhere(ctx context.Context, p *problem.Problem, code lang.Code, name string) (Result, error) {
	if g.Remote != nil {
		return g.Remote.Judge(ctx, g, p, code, name)
	}
	return g.Judge(ctx, p, code, name)
}
