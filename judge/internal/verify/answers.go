package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"cairn/judge/internal/testset"
	"cairn/runner"
)

// This file holds the reference and the stored answers against each other.

// reportUnsound adds what keeps other commands from using the problem. Where the
// checks have found the same, it adds only the fix.
func (v *verification) reportUnsound(context.Context) {
	u := v.unsound
	isSame := func(f Finding) bool { return f.Level == Error && f.File == v.Names.Path(u.File) }
	at := slices.IndexFunc(v.report.Findings, isSame)
	if at >= 0 {
		v.report.Findings[at].Hint = u.Fix
		return
	}
	v.add(Finding{Level: Error, Kind: brokenProblem, File: u.File, Message: u.Fault, Hint: u.Fix})
}

// checkReference explains each test that the reference failed.
func (v *verification) checkReference(ctx context.Context) {
	r := v.reference
	if r == nil || r.labelled || r.err != nil {
		return
	}
	if r.result.Verdict == runner.CE {
		v.add(Finding{Level: Error, Kind: brokenProblem, File: r.Path, Hint: "correct it",
			Message: v.name(r.Path) + " does not build:\n" + r.result.Message})
	}
	var mismatches []Finding
	said := map[Kind]bool{}
	for _, i := range slices.Sorted(maps.Keys(r.runs)) {
		if r.runs[i].Verdict == runner.AC {
			continue
		}
		if f := v.referenceFailure(ctx, r, i); f.Kind == answerMismatch {
			mismatches = append(mismatches, f)
		} else if !said[f.Kind] {
			said[f.Kind] = true
			v.add(f)
		}
	}
	v.addFew(mismatches, "answers disagree with it")
}

func (v *verification) referenceFailure(ctx context.Context, r *judged, i int) Finding {
	run, test, name := r.runs[i], v.set.Tests[i], v.name(r.Path)
	f := Finding{Level: Error, Kind: referenceFails, File: r.Path, Test: test.Name, Hint: "correct it, or the test",
		Message: fmt.Sprintf("%s got %s", name, outcome(run.Verdict, test.Name, run.Message))}
	switch stored := test.Origin.Answer; {
	case run.Verdict == runner.TLE || run.Verdict == runner.MLE || run.Verdict == runner.OLE:
		f.Message = "under the contestants' limits, " + f.Message
		f.Hint = "raise the limit, or improve the reference"
		if v.isSolved() {
			f.Level = Warning
		}
	case run.Verdict != runner.WA:
	case v.kind.Transcript:
		f.Kind, f.File = rejectsReference, v.kind.Reader.Path
		f.Message = fmt.Sprintf("the interactor %s rejects %s on %s: %s", v.name(f.File), name, test.Name, run.Message)
		f.Hint = "correct one of the two; 'judge run --dialogue' shows what they said"
	case !v.kind.Compares() && (stored == "" || !v.isSolved() && !v.acceptsAnswer(ctx, test, test)):
		f.Kind, f.File = rejectsReference, v.kind.Decider.Path
		f.Message = fmt.Sprintf("the checker %s rejects the output of %s on %s: %s",
			v.name(f.File), name, test.Name, run.Message)
		f.Hint = "correct one of the two, and check the order of the checker's arguments"
	case stored != "":
		what := "answer"
		if test.Sample {
			what = "sample answer"
		}
		f.Kind, f.File = answerMismatch, stored
		f.Message = fmt.Sprintf("the %s %s disagrees with %s: %s", what, v.name(stored), name, run.Message)
		f.Hint = "correct the answer or the reference"
		if run.Evidence != nil && v.kind.Compares() && !v.p.Rule.Mode.SkipsText() {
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
func (v *verification) checkSamples(ctx context.Context) {
	if !v.isSolved() {
		return
	}
	key := []string{"samples", v.keyOf(ctx, v.p.Reference)}
	v.addRemembered(ctx, v.kind.Decider.Path, key, func() (findings []Finding, err error) {
		areOutputs := false // the answers, and not just notes for the checker
		for _, test := range v.set.Tests {
			if !test.Sample && (areOutputs || len(findings) == 0) {
				continue
			}
			why, err := v.objection(ctx, test.ForRunner(), test.Answer.Open)
			if err != nil {
				return nil, err
			}
			if why == "" {
				areOutputs = true
			} else if file := test.Origin.Answer; test.Sample && file != "" {
				findings = append(findings, Finding{Level: Error, Kind: answerMismatch, File: file, Test: test.Name,
					Message: fmt.Sprintf("the sample answer %s is not an output that the checker accepts: %s",
						v.name(file), why),
					Hint: "correct it, as contestants will take it for one"})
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
func (v *verification) checkFullScore(context.Context) {
	var best *judged
	for _, r := range v.solutions {
		if r.passedAll() && (best == nil || r.result.Score > best.result.Score) {
			best = r
		}
	}
	if best == nil || best.result.Score >= best.result.Overall.Total {
		return
	}
	decider := v.kind.Decider.Path
	v.add(Finding{Level: Warning, Kind: scoreUnreached, File: decider,
		Message: fmt.Sprintf("no solution gets the full score: %s passes every test, and %s gives it %g of %g",
			v.name(best.Path), v.name(decider), best.result.Score, best.result.Overall.Total),
		Hint: "unless full marks are meant to be out of reach, correct the points that it gives, " +
			"or set out_of to the most that it gives for a test"})
}

// isSolved reports whether some solution passed every test.
func (v *verification) isSolved() bool { return slices.ContainsFunc(v.solutions, (*judged).passedAll) }

// acceptsAnswer reports whether one test's answer is a right output for another.
// If the machine cannot say, that is a finding of its own.
func (v *verification) acceptsAnswer(ctx context.Context, test, answered testset.Test) bool {
	why, err := v.objection(ctx, test.ForRunner(), answered.Answer.Open)
	v.addError(err, v.p.Dir)
	return why == ""
}

// objection returns why an output is not right, or "". A checker's fault is an
// objection too; the error is the machine's.
func (v *verification) objection(ctx context.Context, test runner.Test, output runner.Source) (string, error) {
	content, err := output()
	if err != nil {
		return "", err
	}
	defer content.Close()
	result, err := v.set.Judging().Check(ctx, v.Builder.Pool, test, content)
	switch {
	case errors.Is(err, runner.ErrChecker):
		return err.Error(), nil
	case err != nil || v.strictly(result).Verdict == runner.AC:
		return "", err
	}
	return cmp.Or(result.Message, result.Verdict.String()), nil
}

// strictly makes a WA of an output that is accepted with less than full marks,
// where the reference shows that a right one gets them.
func (v *verification) strictly(result runner.Result) runner.Result {
	r, credit := v.reference, result.Credit
	if result.Verdict == runner.AC && credit != nil && credit.Points < credit.OutOf &&
		!v.p.PassFail && r != nil && r.result.Score == r.result.Overall.Total {
		result.Verdict = runner.WA
	}
	return result
}

// checkStoredAnswers does what it can for a problem with no reference, where no
// solution has shown that the tests can be passed.
func (v *verification) checkStoredAnswers(ctx context.Context) {
	if v.reference != nil || v.isSolved() {
		return
	}
	first := map[string]testset.Test{}
	for _, test := range v.set.Tests {
		if !v.kind.Compares() && !v.acceptsAnswer(ctx, test, test) {
			checker := v.kind.Decider.Path
			v.add(Finding{Level: Warning, Kind: rejectsReference, File: checker, Test: test.Name,
				Message: fmt.Sprintf("the checker %s does not accept %s as an output for its own test",
					v.name(checker), v.name(test.Origin.Answer)),
				Hint: "correct one of the two; if answers are only notes for the checker, add a solution labelled AC"})
			return
		}
		question := questionOf(test.Origin, test.Input)
		if earlier, seen := first[question]; !seen {
			first[question] = test
		} else if v.kind.Compares() && !v.acceptsAnswer(ctx, test, earlier) {
			v.add(Finding{Level: Error, Kind: answerMismatch, File: test.Origin.Answer, Test: test.Name,
				Message: fmt.Sprintf("%s and %s have the same input, but different answers", earlier.Name, test.Name),
				Hint:    "correct one of the two"})
		}
	}
}
