package verify

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/inorder"
	"cairn/judge/internal/inputspec"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/testset"
	"cairn/judge/internal/text"
	"cairn/runner"
)

// This file looks for inputs that kill the mutants that the tests did not. Each
// input is made and answered once, and tried on all that are still alive.

const shrinkTime = 3 * time.Second // for one input

// search returns how many inputs it tried.
func (c *cull) search(ctx context.Context, survivors []*mutant) int {
	modes := c.modes(math.MaxInt64)
	if len(survivors) == 0 || c.p.Format == nil && len(modes) == 0 && len(c.p.Validators) == 0 {
		return 0
	}
	defer c.Bar.Doing(fmt.Sprintf("%s: searching for inputs that kill %s", c.p.ID, text.Count(len(survivors), "mutant")))()
	alive := func() []*mutant {
		c.mu.Lock()
		defer c.mu.Unlock()
		return slices.DeleteFunc(slices.Clone(survivors), func(m *mutant) bool { return m.killer != nil })
	}
	var tried atomic.Int64
	deadline := time.Now().Add(c.Mutants.For)
	more := func(int) bool { return time.Now().Before(deadline) && len(alive()) > 0 }
	inorder.First(ctx, c.workers(), 0, more, func(ctx context.Context, i int) (*struct{}, error) {
		targets := alive()
		s := c.candidate(ctx, c.Mutants.Seed+uint64(i), modes, targets)
		if s == nil || !c.answer(ctx, s) {
			return nil, nil
		}
		tried.Add(1)
		for _, m := range targets {
			if result, killed := c.killedBy(ctx, m, s); killed {
				c.mu.Lock()
				if m.killer == nil || len(s.input) < len(m.killer.input) {
					m.killer, m.how = s, result
				}
				c.mu.Unlock()
			}
		}
		return nil, nil
	})
	return int(tried.Load())
}

// candidate returns a valid input, or nil.
func (c *cull) candidate(ctx context.Context, seed uint64, modes [][]string, targets []*mutant) (s *sample) {
	random := rand.New(rand.NewPCG(seed, 0))
	switch {
	case c.p.Format != nil && (len(modes) == 0 || seed%4 != 0):
		// Starting a program costs as much as a few hundred values do, so few
		// inputs are tiny, and few are so long as to take up the search's time.
		lengths := []int{0, 3, 6, 10, 15, 20, 25, 30, 35, 40, 45, 50, 60, inputspec.MaxSize}
		size := inputspec.Size{Lengths: lengths[random.IntN(len(lengths))], Values: min(random.IntN(150), inputspec.MaxSize)}
		if random.IntN(3) == 0 {
			size.Values = random.IntN(25)
		}
		s = c.fromFormat(ctx, seed, size)
	case len(modes) > 0:
		// The tests have the low seeds.
		const unused = 1000
		s = c.fromGenerator(ctx, seed+unused, modes[random.IntN(len(modes))])
	default:
		if test := c.set.Tests[random.IntN(len(c.set.Tests))]; test.Input.Size <= smallBytes {
			return c.withConstants(ctx, random, c.freshSample([]byte(readStart(test.Input, smallBytes)), test.Name), targets)
		}
	}
	if s != nil && len(targets) > 0 && len(s.input) <= smallBytes && random.IntN(2) == 0 {
		if edited := c.withConstants(ctx, random, s, targets); edited != nil {
			return edited
		}
	}
	return s
}

var constant = memo.Regexp(`\b(?:0[xX][0-9a-fA-F_]+|[0-9][0-9_]*(?:e[0-9]{1,2})?)\b`)

// withConstants puts numbers from a mutant's changed line into an input, as
// chance would never hit them. It returns nil if the result is not known to be valid.
func (c *cull) withConstants(ctx context.Context, random *rand.Rand, s *sample, targets []*mutant) *sample {
	places := integer().FindAllIndex(s.input, -1)
	if len(targets) == 0 || len(places) == 0 || c.p.Format == nil && len(c.p.Validators) == 0 {
		return nil
	}
	m := targets[random.IntN(len(targets))]
	words := constant().FindAllString(m.Before+" "+m.After, -1)
	if len(words) == 0 || random.IntN(4) == 0 {
		words = constant().FindAllString(string(m.Source), -1) // it may have a name
	}
	const attempts = 8
	for range min(attempts, attempts*len(words)) {
		value, ok := new(big.Rat).SetString(words[random.IntN(len(words))])
		if !ok {
			continue
		}
		number := new(big.Int).Add(value.Num(), big.NewInt(int64(random.IntN(3)-1)))
		at := places[random.IntN(len(places))]
		input := slices.Concat(s.input[:at[0]], []byte(number.String()), s.input[at[1]:])
		if !bytes.Equal(input, s.input) && c.isValid(ctx, input) {
			return c.freshSample(input, s.origin)
		}
	}
	return nil
}

// answer gives a sample the reference's answer, and reports whether it would
// make a fair test.
func (c *cull) answer(ctx context.Context, s *sample) bool {
	answer, result, err := c.reference.output(ctx, s.test(nil), 0)
	if err == nil && result.Verdict != runner.AC && result.Verdict != runner.TLE && s.origin != "" {
		c.mu.Lock()
		defer c.mu.Unlock()
		if !c.has(referenceFails) {
			f := Finding{Level: Warning, Kind: referenceFails, File: c.reference.path,
				Message: fmt.Sprintf("%s got %s", c.name(c.reference.path), outcome(result.Verdict, s.origin, result.Message)),
				Hint:    "correct it; if the input is not valid, tighten the input format or the validator"}
			f.Input, f.InputFile = c.show(ctx, s.input)
			c.faults = append(c.faults, f)
		}
	}
	if s.answer, s.took = answer, result.Time; !c.kind.NeedsAnswers {
		s.answer = nil
	}
	return err == nil && result.Verdict == runner.AC && float64(result.Time)*c.timing().Multiplier <= float64(c.reference.job.Limits.Time)
}

func (c *cull) killedBy(ctx context.Context, m *mutant, s *sample) (runner.Result, bool) {
	result, killed, err := c.judgeMutant(ctx, m, s.test(runner.Bytes(s.answer)), s.took, "an input of the search")
	if err != nil || !killed || result.Verdict == runner.JE {
		return result, false
	}
	// It may be the reference that cannot give the same answer twice.
	if result.Verdict == runner.WA {
		again, err := c.reference.run(ctx, s.test(runner.Bytes(s.answer)), 0)
		return result, err == nil && c.strictly(again).Verdict == runner.AC
	}
	return result, true
}

// shrinkKillers leaves few and small inputs: one is shrunk only for a mutant that
// none of the earlier ones kills.
func (c *cull) shrinkKillers(ctx context.Context, survivors []*mutant) {
	defer c.Bar.Doing(c.p.ID + ": shrinking the inputs that kill mutants")()
	var kept []*sample
	for _, m := range survivors {
		if m.killer == nil || ctx.Err() != nil {
			continue
		}
		if slices.ContainsFunc(kept, func(s *sample) bool { return c.adopt(ctx, m, s) }) {
			continue
		}
		var suspect *sample
		shrinking, cancel := context.WithTimeout(ctx, shrinkTime)
		c.shrink(shrinking, m.killer, func(s *sample) bool {
			// A hang shows as well under a short limit, and is confirmed afterwards.
			if !c.answer(shrinking, s) {
				return false
			} else if m.how.Verdict != runner.TLE {
				return c.adopt(shrinking, m, s)
			}
			result, err := m.party.run(shrinking, s.test(runner.Bytes(s.answer)), 30*time.Millisecond+10*s.took)
			if err == nil && result.Verdict == runner.TLE {
				suspect = s
			}
			return suspect == s
		})
		if cancel(); suspect != nil {
			c.adopt(ctx, m, suspect)
		}
		kept = append(kept, m.killer)
	}
	// Shrinking ends at boundaries, where other mistakes show too.
	for _, m := range survivors {
		for i := 0; i < len(kept) && m.killer == nil && ctx.Err() == nil; i++ {
			c.adopt(ctx, m, kept[i])
		}
	}
}

// adopt makes s the mutant's killer, if it kills it.
func (c *cull) adopt(ctx context.Context, m *mutant, s *sample) bool {
	result, killed := c.killedBy(ctx, m, s)
	if killed {
		m.killer, m.how = s, result
	}
	return killed
}

// show returns a short input as it is, and a long one as a file in the cache.
func (a *audit) show(ctx context.Context, input []byte) (short, file string) {
	if len(input) <= smallBytes {
		return string(input), ""
	}
	const name = "input.txt"
	dir, err := a.Builder.Cache.Dir(ctx, "findings", cache.KeyOf(string(input)), func(dir string) error {
		return os.WriteFile(filepath.Join(dir, name), input, 0o644)
	})
	if err != nil {
		return "", ""
	}
	return "", filepath.Join(dir, name)
}

// account reports on the survivors, and saves their killers if asked to.
func (c *cull) account(ctx context.Context, survivors []*mutant) {
	saved := map[*sample]string{}
	for _, m := range survivors {
		s := Survivor{Line: m.Line, Change: m.Description, Before: m.Before, After: m.After, Status: PossiblyEquivalent}
		for _, near := range m.Passed {
			if near {
				s.Status = NearTimeLimit
			}
		}
		if m.killer != nil {
			s.Status, s.Verdict = Killable, m.how.Verdict
			s.Input, s.InputFile = c.show(ctx, m.killer.input)
			if _, done := saved[m.killer]; c.Mutants.Save && !done && ctx.Err() == nil {
				path, err := testset.Save(c.p, "mutant", string(m.killer.input), string(m.killer.answer))
				if saved[m.killer] = ""; err == nil {
					saved[m.killer] = c.Display(path)
				} else {
					c.add(Finding{Level: Error, Kind: JudgeError, File: c.p.Dir, Message: "--save: " + err.Error(), Hint: "--format json gives each input in full"})
				}
			}
			s.Saved = saved[m.killer]
			f := Finding{Level: Warning, Kind: mutantSurvives, File: c.reference.path, Line: m.Line, Input: s.Input, InputFile: s.InputFile,
				Message: fmt.Sprintf("a mutant passes every test, but gets %s on another input: %s\n- %s\n+ %s", m.how.Verdict, m.Description, m.Before, m.After),
				Hint:    "add the input to the tests; --save does that"}
			if s.Saved != "" {
				f.Hint = "the input is now the test " + s.Saved
			}
			c.add(f)
		}
		c.report.Mutants.Survivors = append(c.report.Mutants.Survivors, s)
	}
}
