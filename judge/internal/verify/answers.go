package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"cairn/judge/internal/testset"
	"cairn/runner"
)

// This file holds the reference and the stored answers against each other.

// reportUnsound adds what keeps other commands from using the problem. Where the
// checks have found the same, it adds only the fix.
func (a *audit) reportUnsound(context.Context) {
	u := a.unsound
	isSame := func(f Finding) bool { return f.Level == Error && f.File == a.Display(u.File) }
	at := slices.IndexFunc(a.report.Findings, isSame)
	if at >= 0 {
		a.report.Findings[at].Hint = u.Fix
		return
	}
	a.add(Finding{Level: Error, Kind: brokenProblem, File: u.File, Message: u.Fault, Hint: u.Fix})
}

// checkReference explains each test that the reference failed.
func (a *audit) checkReference(ctx context.Context) {
	r := a.referenceRow()
	if r == nil {
		a.checkStoredAnswers(ctx)
	}
	if r == nil || r.labelled || r.err != nil {
		return
	}
	if r.result.Verdict == runner.CE {
		a.add(Finding{Level: Error, Kind: brokenProblem, File: r.Path, Message: a.name(r.Path) + " does not build:\n" + r.result.Message, Hint: "correct it"})
	}
	var mismatches []Finding
	said := map[Kind]bool{}
	for _, i := range slices.Sorted(maps.Keys(r.runs)) {
		if r.runs[i].Verdict == runner.AC {
			continue
		}
		if f := a.referenceFailure(ctx, r, i); f.Kind == answerMismatch {
			mismatches = append(mismatches, f)
		} else if !said[f.Kind] {
			said[f.Kind] = true
			a.add(f)
		}
	}
	a.addFew(mismatches, "answers disagree with it")
}

func (a *audit) referenceFailure(ctx context.Context, r *row, i int) Finding {
	run, test, name := r.runs[i], a.set.Tests[i], a.name(r.Path)
	f := Finding{Level: Error, Kind: referenceFails, File: r.Path, Test: test.Name, Hint: "correct it, or the test",
		Message: fmt.Sprintf("%s got %s", name, outcome(run.Verdict, test.Name, run.Message))}
	switch stored := test.Origin.Answer; {
	case run.Verdict == runner.TLE || run.Verdict == runner.MLE || run.Verdict == runner.OLE:
		f.Message, f.Hint = "under the contestants' limits, "+f.Message, "raise the limit, or improve the reference"
		if a.isSolved() {
			f.Level = Warning
		}
	case run.Verdict != runner.WA:
	case a.p.Interactor != nil:
		f.Kind, f.File, f.Hint = rejectsReference, a.p.Interactor.Path, "correct one of the two; 'judge run --dialogue' shows what they said"
		f.Message = fmt.Sprintf("the interactor %s rejects %s on %s: %s", a.name(f.File), name, test.Name, run.Message)
	case a.p.Checker != nil && (stored == "" || !a.isSolved() && !a.acceptsAnswer(ctx, test, test)):
		f.Kind, f.File, f.Hint = rejectsReference, a.p.Checker.Path, "correct one of the two, and check the order of the checker's arguments"
		f.Message = fmt.Sprintf("the checker %s rejects the output of %s on %s: %s", a.name(f.File), name, test.Name, run.Message)
	case stored != "":
		f.Kind, f.File, f.Hint = answerMismatch, stored, "correct the answer or the reference"
		f.Message = fmt.Sprintf("the answer %s disagrees with %s: %s", a.name(stored), name, run.Message)
		if test.Sample {
			f.Message = "the sample" + f.Message[len("the"):]
		}
		if run.Evidence != nil && a.p.Checker == nil {
			f.Line = run.Evidence.Line
		}
	default:
		f.Message = fmt.Sprintf("%s gave two different answers to %s: %s", name, test.Name, run.Message)
		f.Hint = "make it deterministic, or add a checker if several answers are right"
	}
	return f
}

// checkSamples gives the checker each sample's answer as an output. One that
// works from the input alone passes the reference whatever that answer says.
func (a *audit) checkSamples(ctx context.Context) {
	if a.p.Checker == nil || a.p.Interactor != nil || a.p.Policy.SparesAdvice || !a.isSolved() {
		return
	}
	a.addRemembered(ctx, a.p.Checker.Path, []string{"samples", a.keyOf(ctx, a.p.Reference)}, func() (findings []Finding, err error) {
		areOutputs := false // the answers, and not just notes for the checker
		for _, test := range a.set.Tests {
			if !test.Sample && (areOutputs || len(findings) == 0) {
				continue
			}
			why, err := a.objection(ctx, test.ForRunner(), test.Answer.Open)
			if err != nil {
				return nil, err
			}
			if areOutputs = areOutputs || why == ""; why != "" && test.Sample && test.Origin.Answer != "" {
				findings = append(findings, Finding{Level: Error, Kind: answerMismatch, File: test.Origin.Answer, Test: test.Name,
					Message: fmt.Sprintf("the sample answer %s is not an output that the checker accepts: %s", a.name(test.Origin.Answer), why),
					Hint:    "correct it, as contestants will take it for one"})
			}
		}
		for i := range findings {
			if !areOutputs {
				findings[i].Level = Warning
			}
		}
		return findings, nil
	})
}

// checkFullScore looks for a checker that accepts right solutions with less than
// full marks, as when its points are on another scale than the problem's.
func (a *audit) checkFullScore(context.Context) {
	var best *row
	for _, r := range a.rows {
		if a.passedAll(r) && (best == nil || r.result.Score > best.result.Score) {
			best = r
		}
	}
	judge := cmp.Or(a.p.Checker, a.p.Interactor)
	if best == nil || judge == nil || a.p.Policy.SparesAdvice || best.result.Score >= best.result.Overall.Total {
		return
	}
	a.add(Finding{Level: Warning, Kind: scoreUnreached, File: judge.Path,
		Message: fmt.Sprintf("no solution gets the full score: %s passes every test, and %s gives it %g of %g", a.name(best.Path), a.name(judge.Path), best.result.Score, best.result.Overall.Total),
		Hint:    "unless full marks are meant to be out of reach, correct the points that it gives, or set out_of to the most that it gives for a test"})
}

// isSolved reports whether some solution passed every test.
func (a *audit) isSolved() bool { return slices.ContainsFunc(a.rows, a.passedAll) }

func (a *audit) passedAll(r *row) bool {
	for _, run := range r.runs {
		if run.Verdict != runner.AC {
			return false
		}
	}
	return r.err == nil && len(r.runs) == len(a.p.Tests)
}

// acceptsAnswer reports whether one test's answer is a right output for another.
// If the machine cannot say, that is a finding of its own.
func (a *audit) acceptsAnswer(ctx context.Context, test, answered testset.Test) bool {
	why, err := a.objection(ctx, test.ForRunner(), answered.Answer.Open)
	if err != nil {
		a.add(a.fault(err, a.p.Dir))
	}
	return why == ""
}

// objection returns why an output is not right, or "". A checker's fault is an
// objection too; the error is the machine's.
func (a *audit) objection(ctx context.Context, test runner.Test, output runner.Source) (string, error) {
	content, err := output()
	if err != nil {
		return "", err
	}
	defer content.Close()
	result, err := a.check(ctx, test, content)
	switch {
	case errors.Is(err, runner.ErrChecker):
		return err.Error(), nil
	case err != nil || a.strictly(result).Verdict == runner.AC:
		return "", err
	}
	return cmp.Or(result.Message, result.Verdict.String()), nil
}

// strictly makes a WA of an output that is accepted with less than full marks,
// where the reference shows that a right one gets them.
func (a *audit) strictly(result runner.Result) runner.Result {
	r, credit := a.referenceRow(), result.Credit
	if result.Verdict == runner.AC && credit != nil && credit.Points < credit.OutOf &&
		!a.p.PassFail && r != nil && r.result.Score == r.result.Overall.Total {
		result.Verdict = runner.WA
	}
	return result
}

func (a *audit) check(ctx context.Context, test runner.Test, output io.Reader) (runner.Result, error) {
	return a.set.Judging().Check(ctx, a.Builder.Pool, test, output)
}

// checkStoredAnswers does what it can for a problem with no reference, where no
// solution has shown that the tests can be passed.
func (a *audit) checkStoredAnswers(ctx context.Context) {
	if a.isSolved() || a.p.Interactor != nil || a.p.Policy.SparesAdvice {
		return
	}
	first := map[string]testset.Test{}
	for _, test := range a.set.Tests {
		f := Finding{Level: Error, Kind: answerMismatch, File: test.Origin.Answer, Test: test.Name, Hint: "correct one of the two"}
		if earlier, seen := first[questionOf(test.Origin, test.Input)]; !seen {
			first[questionOf(test.Origin, test.Input)] = test
		} else if a.p.Checker == nil && !a.acceptsAnswer(ctx, test, earlier) {
			f.Message = fmt.Sprintf("%s and %s have the same input, but different answers", earlier.Name, test.Name)
			a.add(f)
		}
		if a.p.Checker != nil && !a.acceptsAnswer(ctx, test, test) {
			f.Level, f.Kind, f.File = Warning, rejectsReference, a.p.Checker.Path
			f.Message = fmt.Sprintf("the checker %s does not accept %s as an output for its own test", a.name(f.File), a.name(test.Origin.Answer))
			f.Hint = "correct one of the two; if answers are only notes for the checker, add a solution labelled AC"
			a.add(f)
			return
		}
	}
}
