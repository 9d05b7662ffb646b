package stress

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/search"
	"cairn/judge/internal/testset"
	"cairn/judge/internal/text"
	"cairn/runner"
	"cairn/runner/compare"
)

// This file looks for signs that the fault lies with another program than the solution.

// checkReference returns an error if a WA on a new input rests on a useless answer.
func (t *tester) checkReference(ctx context.Context, f *search.Failure) error {
	return cmp.Or(t.checkReferencePrints(ctx, f), t.checkReferencePasses(ctx, f))
}

// checkReferencePrints returns an error if the empty answer behind a WA is all
// that the reference ever gives.
func (t *tester) checkReferencePrints(ctx context.Context, f *search.Failure) error {
	const others = 20
	if f.Result.Verdict != runner.WA || !t.kind.Compares() || !f.Answered || len(search.TrimEnd(f.Answer)) > 0 {
		return nil
	}
	for i := range uint64(others) {
		other, err := t.inputs.Make(ctx, t.inputs.Origin(f.Origin.Seed+1+2*i))
		if err != nil {
			return nil
		}
		t.reference.ask(ctx, other, patience(f.AnswerTime))
		if !other.Answered || len(search.TrimEnd(other.Answer)) > 0 {
			return nil
		}
	}
	return fault.About(t.Reference.Path, "the reference %s printed nothing for any of %d inputs: "+
		"it must write each answer to standard output", t.Reference.Path, others+1)
}

// checkReferencePasses returns an error if the checker behind a WA would not
// accept the reference either.
func (t *tester) checkReferencePasses(ctx context.Context, f *search.Failure) error {
	if f.Result.Verdict != runner.WA || t.kind.Compares() || !t.kind.NeedsAnswers || !f.Answered {
		return nil
	}
	result, err := t.set.Judging().Check(ctx, t.builder.Pool, f.Test(), bytes.NewReader(f.Answer))
	if err != nil || result.Verdict == runner.AC {
		return err
	}
	checker := t.kind.Decider.Path
	return t.withInput(ctx, f.Case, fault.About(checker, "the checker %s rejects the output of the reference %s: %s",
		checker, t.Reference.Path, result.Message).WithFix("correct one of the two"))
}

// checkChecker returns an error if a checker that no test has tried accepts senseless
// outputs, as one in another convention would.
func (t *tester) checkChecker(ctx context.Context) error {
	const tries = 3
	if len(t.tests) > 0 || t.kind.Compares() || t.kind.Dialogue {
		return nil
	}
	for i := range uint64(tries) {
		c, err := t.inputs.Make(ctx, t.inputs.Origin(t.Seed+i))
		if err != nil {
			return nil // the search meets it in its turn
		}
		if t.Reference.Exists() {
			t.reference.ask(ctx, c, t.reference.budget)
		}
		result, err := t.set.Judging().Check(ctx, t.builder.Pool, c.Test(), strings.NewReader(testset.Junk))
		if err != nil || !c.Answered || result.Verdict != runner.AC {
			return nil
		}
	}
	checker := t.kind.Decider
	return fault.Of(checker.Path, "accepts a senseless output").WithFix("%s", checker.HowToState)
}

// checkSeeding warns about a generator whose output does not follow from its seed.
func (t *tester) checkSeeding(ctx context.Context) error {
	for _, generator := range t.Generators {
		modes := slices.DeleteFunc(slices.Concat(t.inputs.UsualModes(), t.inputs.Modes),
			func(mode search.Mode) bool { return mode.Generator.Path != generator.Path })
		if err := t.checkSeedingOf(ctx, generator.Path, modes); err != nil {
			return err
		}
	}
	return nil
}

func (t *tester) checkSeedingOf(ctx context.Context, path string, modes []search.Mode) error {
	const seedsToDiffer = 12
	t.show(func() string { return "checking the generator" })
	const warning = "the generator %s ignores its seed: %s; seed its random numbers with its first argument"
	name := text.Safe(path)
	for _, mode := range modes {
		var first []byte
		for i := range uint64(seedsToDiffer + 1) {
			// The first seed comes twice.
			input, err := t.inputs.Generate(ctx, search.Origin{Seed: t.Seed + max(i, 1) - 1, Mode: mode})
			switch {
			case err != nil:
				// The search meets it in its turn, unless a failure comes first.
				return ctx.Err()
			case i == 0:
				first = input
			case bytes.Equal(input, first):
			case i == 1:
				t.warn(warning, name, "it gave two different inputs for one, so a failure cannot be replayed")
				return nil
			default:
				return nil
			}
		}
	}
	t.warn(warning, name, text.Count(seedsToDiffer, "seed")+" gave the same input")
	return nil
}

// advise warns about a failure that the user may not count as one.
func (t *tester) advise(f *search.Failure) {
	verdict := f.Result.Verdict
	if f.Result.NearLimit && verdict != runner.WA && verdict != runner.RE {
		t.warn("the solution is within a tenth of the limit on this input, so it may pass another time")
	}
	rule := cmp.Or(f.Like.Rule, &t.solutions[f.Program].Job.Rule)
	hasFractions := slices.Contains(f.Answer, '.') || slices.Contains(f.Output, '.')
	if verdict != runner.WA || !t.kind.Compares() || rule.Mode == compare.Floats || !hasFractions ||
		rule.Mode == compare.Contains {
		return
	}
	tolerant := compare.Rule{Mode: compare.Floats, Absolute: 1e-6, Relative: 1e-6}
	if rule.Mode == compare.Numbers {
		tolerant.Mode = rule.Mode
	}
	mismatch, err := tolerant.Compare(bytes.NewReader(f.Output), bytes.NewReader(f.Answer))
	if mismatch == nil && err == nil {
		t.warn("the two outputs agree to within 1e-6; if that is close enough, add --tolerance 1e-6")
	}
}
