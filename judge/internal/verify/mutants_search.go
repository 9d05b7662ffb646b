package verify

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"time"

	"cairn/judge/internal/memo"
	"cairn/judge/internal/search"
	"cairn/judge/internal/testset"
	"cairn/judge/internal/text"
	"cairn/runner"
)

// This file looks for inputs that kill the mutants that the tests did not.

// search gives survivors their killers, and returns how many inputs it tried.
func (t *mutation) search(ctx context.Context, survivors []*mutant) int {
	if len(survivors) == 0 || t.p.Format == nil && len(t.p.SeededGenerators()) == 0 && len(t.p.Validators) == 0 {
		return 0
	}
	defer t.Bar.Doing(fmt.Sprintf("%s: searching for inputs that kill %s",
		t.p.ID, text.Count(len(survivors), "mutant")))()
	inputs, began := t.newInputs(ctx), time.Now()
	loop := &search.Loop{Programs: len(survivors), Workers: t.workers(), Answer: t.answer}
	loop.More = func(int) bool { return time.Since(began)-loop.Shrinking() < t.Mutants.For }
	loop.Make = func(ctx context.Context, turn int) (*search.Case, error) {
		random := rand.New(rand.NewPCG(t.Mutants.Seed+uint64(turn), 0))
		target := survivors[loop.Passing()[random.IntN(len(loop.Passing()))]]
		return t.makeFor(ctx, inputs, turn, random, target), nil
	}
	loop.Try = func(ctx context.Context, program int, c *search.Case) (*search.Failure, error) {
		return t.kill(ctx, survivors[program], c), nil
	}
	loop.Shrink = func(ctx context.Context, f *search.Failure) (*search.Failure, error) {
		defer t.Bar.Doing(t.p.ID + ": shrinking the inputs that kill mutants")()
		if f.Result.Verdict == runner.TLE {
			return shrink(ctx, loop, inputs, f, survivors[f.Program].hangs), nil
		}
		return shrink(ctx, loop, inputs, f, nil), nil
	}
	findings, _ := loop.Run(ctx) // its only error is that ctx ended
	for _, found := range findings {
		for _, f := range found.Failures() {
			survivors[f.Program].killer = f
		}
	}
	return loop.Tried()
}

// makeFor returns a valid input, which may be aimed at one mutant, or nil.
func (t *mutation) makeFor(ctx context.Context, inputs *search.Inputs, turn int, random *rand.Rand,
	target *mutant) *search.Case {
	if inputs.Spec == nil && !inputs.HasGenerator() {
		test := t.set.Tests[random.IntN(len(t.set.Tests))]
		input, err := test.Input.Start(search.SmallBytes + 1)
		if err != nil {
			return nil
		}
		return withConstant(ctx, inputs, inputs.Case(input, search.Origin{Test: test.Name}), random, target)
	}
	const testSeeds = 10 * search.SizeCycle // the tests have the low ones
	c := makeValid(ctx, inputs, inputs.Origin(testSeeds+t.Mutants.Seed+uint64(search.Spread(turn))))
	if c == nil || random.IntN(2) == 0 {
		return c
	}
	return cmp.Or(withConstant(ctx, inputs, c, random, target), c)
}

var constant = memo.Regexp(`\b(?:0[xX][0-9a-fA-F_]+|[0-9][0-9_]*(?:e[0-9]{1,2})?)\b`)

// withConstant puts a number from a mutant's changed line into a small input, as chance
// would never hit it. It returns nil if the result is not known to be valid.
func withConstant(
	ctx context.Context, inputs *search.Inputs, c *search.Case, random *rand.Rand, m *mutant,
) *search.Case {
	if len(c.Input) > search.SmallBytes || inputs.Spec == nil && len(inputs.Validators) == 0 {
		return nil
	}
	places := integer().FindAllIndex(c.Input, -1)
	words := constant().FindAllString(m.Before+" "+m.After, -1)
	if len(words) == 0 || random.IntN(4) == 0 {
		words = constant().FindAllString(string(m.Source), -1) // it may have a name
	}
	if len(places) == 0 || len(words) == 0 {
		return nil
	}
	const attempts = 8
	for range attempts {
		value, ok := new(big.Rat).SetString(words[random.IntN(len(words))])
		if !ok {
			continue
		}
		number := new(big.Int).Add(value.Num(), big.NewInt(int64(random.IntN(3)-1)))
		at := places[random.IntN(len(places))]
		edited := inputs.Case(slices.Concat(c.Input[:at[0]], []byte(number.String()), c.Input[at[1]:]), c.Origin)
		if !bytes.Equal(edited.Input, c.Input) && inputs.Validate(ctx, edited) == nil {
			return edited
		}
	}
	return nil
}

// answer asks the reference, and reports whether the case would make a fair test.
func (t *mutation) answer(ctx context.Context, c *search.Case) (usable bool, _ error) {
	original := t.original.On(c.Like.TestRules)
	result, err := c.Ask(ctx, original)
	if err == nil && !c.Answered && result.Verdict != runner.TLE && !c.Shrunk {
		t.noteOnce(referenceFails, func() Finding {
			f := Finding{Level: Warning, File: t.original.Path,
				Message: t.name(t.original.Path) +
					" got " + outcome(result.Verdict, t.describeOrigin(c), result.Message),
				Hint: "correct it; if the input is not valid, tighten the input format or the validator"}
			f.Input, f.InputFile = t.show(ctx, c.Input)
			return f
		})
	}
	if !t.kind.NeedsAnswers {
		c.Answer = nil
	}
	return c.Answered && float64(result.Time)*t.timing().Multiplier <= float64(original.Job.Limits.Time), nil
}

// kill returns nil unless the case kills the mutant.
func (t *mutation) kill(ctx context.Context, m *mutant, c *search.Case) *search.Failure {
	result, killed, err := t.judgeMutant(ctx, m, c.Like, c.Test(), c.AnswerTime, "an input of the search")
	if err != nil || !killed || result.Verdict == runner.JE {
		return nil
	}
	// It may be the reference that cannot give the same answer twice.
	if result.Verdict == runner.WA {
		again, err := t.original.On(c.Like.TestRules).Run(ctx, c.Test())
		if err != nil || t.strictly(again).Verdict != runner.AC {
			return nil
		}
	}
	return &search.Failure{Case: c, Result: result}
}

func (m *mutant) hangs(ctx context.Context, c *search.Case) bool {
	program := m.program.On(c.Like.TestRules)
	result, err := search.WithTime(program, 30*time.Millisecond+10*c.AnswerTime).Run(ctx, c.Test())
	return err == nil && result.Verdict == runner.TLE
}

// show returns a short input as it is, and a long one as a file in the cache.
func (v *verification) show(ctx context.Context, input []byte) (short, file string) {
	if len(input) <= search.SmallBytes {
		return string(input), ""
	}
	file, _ = search.Keep(ctx, v.Builder.Cache, input) // the finding stands without it
	return "", file
}

// reportSurvivors also saves their killers, if asked to.
func (t *mutation) reportSurvivors(ctx context.Context, survivors []*mutant) {
	saved := map[*search.Case]string{}
	for _, m := range survivors {
		s := Survivor{Line: m.Line, Change: m.Description, Before: m.Before, After: m.After, Status: PossiblyEquivalent}
		for _, near := range m.Passed {
			if near {
				s.Status = NearTimeLimit
			}
		}
		if m.killer != nil {
			if _, done := saved[m.killer.Case]; t.Mutants.Save && !done && ctx.Err() == nil {
				saved[m.killer.Case] = t.save(m.killer.Case)
			}
			s.Status, s.Verdict, s.Saved = Killable, m.killer.Result.Verdict, saved[m.killer.Case]
			s.Input, s.InputFile = t.show(ctx, m.killer.Input)
			f := Finding{Level: Warning, Kind: mutantSurvives, File: t.original.Path, Line: m.Line,
				Message: fmt.Sprintf("a mutant passes every test, but gets %s on another input: %s\n- %s\n+ %s",
					s.Verdict, m.Description, m.Before, m.After),
				Input: s.Input, InputFile: s.InputFile, Hint: "add the input to the tests; --save does that"}
			if s.Saved != "" {
				f.Hint = "the input is now the test " + s.Saved
			}
			t.add(f)
		}
		t.report.Mutants.Survivors = append(t.report.Mutants.Survivors, s)
	}
}

// save returns the new test's path as the report shows it, or "".
func (t *mutation) save(c *search.Case) string {
	path, err := testset.Save(t.p, "mutant", string(c.Input), string(c.Answer), c.Like)
	if err != nil {
		t.add(Finding{Level: Error, Kind: JudgeError, File: t.p.Dir, Message: "--save: " + err.Error(),
			Hint: "--format json gives each input in full"})
		return ""
	}
	return t.Names.Path(path)
}
