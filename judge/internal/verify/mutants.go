package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/mutate"
	"cairn/judge/internal/testset"
	"cairn/judge/internal/text"
	"cairn/runner"
)

// This file runs mutants of the reference on the tests.

// A MutantPlan says how to measure the tests' strength.
type MutantPlan struct {
	Seed uint64        // of the first input in the search; the rest count up
	For  time.Duration // the search's length, for each problem
	Save bool          // add the inputs that it finds to the tests
}

// A mutant is one on its way through the tests and the search.
type mutant struct {
	mutate.Mutant
	fate
	party party

	// What the search found, if anything.
	killer *sample
	how    runner.Result
}

// A fate is what is stored about a mutant.
type fate struct {
	Dropped  bool            // it does not build, or builds to the reference's program
	KilledBy string          // a test's key
	Passed   map[string]bool // by test's key; true if it came near the time limit
}

// A cull is the work on one reference's mutants.
type cull struct {
	*audit
	reference party // under the contestants' limits
	binary    string
	times     []time.Duration // the reference's, by test

	mu     sync.Mutex
	kills  []int // by test
	faults []Finding
}

func (a *audit) checkMutants(ctx context.Context) {
	mutants, reason := a.mutants()
	if reason != "" {
		a.add(Finding{Level: Warning, Kind: noMutants, File: cmp.Or(a.p.Reference.Path, a.p.Dir), Message: "no mutants were tried: " + reason,
			Hint: "--mutants needs a reference that is one Go file, such as reference.go, and that passes every test"})
		return
	}
	c := &cull{audit: a, kills: make([]int, len(a.p.Tests))}
	if err := c.run(ctx, mutants); err != nil {
		a.add(a.fault(err, a.p.Reference.Path))
	}
	a.add(c.faults...)
}

// mutants returns the reference's, or the reason why there are none.
func (a *audit) mutants() (mutants []*mutant, reason string) {
	r := a.referenceRow()
	if r == nil {
		return nil, "the problem has no reference"
	}
	if language, err := r.Identify(a.Builder.Config.Languages); err != nil || language.Kind != config.GoKind {
		return nil, a.name(r.Path) + " is not written in Go"
	}
	if !a.passedAll(r) {
		return nil, a.name(r.Path) + " does not pass every test"
	}
	source, err := os.ReadFile(r.Path)
	if err != nil {
		return nil, a.name(r.Path) + " is not one file"
	}
	made, err := mutate.Go(text.Decode(source))
	if err != nil {
		return nil, err.Error()
	}
	for _, m := range made {
		mutants = append(mutants, &mutant{Mutant: m})
	}
	return mutants, ""
}

func (c *cull) run(ctx context.Context, mutants []*mutant) (err error) {
	if c.reference, err = c.party(ctx, c.p.Reference); err != nil {
		return err
	}
	c.reference.job = c.set.Solution(c.reference.program, "", c.limits).Job
	if c.binary, err = binaryOf(c.reference); err != nil {
		return err
	}
	for i := range c.p.Tests {
		c.times = append(c.times, time.Duration(milliseconds(c.referenceRow().runs[i].Time)))
	}
	c.Bar.Expect(len(mutants))
	failures := make([]error, len(mutants))
	each(ctx, c.workers(), len(mutants), func(i int) {
		defer c.Bar.Advance(1)
		defer c.Bar.Doing(fmt.Sprintf("%s: mutant %d of %d", c.p.ID, i+1, len(mutants)))()
		failures[i] = c.tryTests(ctx, mutants[i])
	})
	if err := cmp.Or(ctx.Err(), cmp.Or(failures...)); err != nil {
		return err
	}

	report := &Mutants{Made: len(mutants), Survivors: []Survivor{}}
	var survivors []*mutant
	for _, m := range mutants {
		switch {
		case m.Dropped:
			report.Dropped++
		case m.KilledBy != "":
			report.Killed++
		default:
			survivors = append(survivors, m)
		}
	}
	if tried := report.Killed + len(survivors); tried > 0 {
		report.KillRate = float64(report.Killed) / float64(tried)
	}
	c.report.Mutants = report
	report.Searched = c.search(ctx, survivors)
	c.shrinkKillers(ctx, survivors)
	c.account(ctx, survivors)
	return nil
}

// has reports whether a fault of some kind is known. The caller holds the lock.
func (c *cull) has(kind Kind) bool {
	return slices.ContainsFunc(c.faults, func(f Finding) bool { return f.Kind == kind })
}

// binaryOf returns a hash of a built program.
func binaryOf(p party) (string, error) {
	entries, err := os.ReadDir(p.job.Program.Dir)
	var hashes []string
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".go" {
			continue // the source is kept beside it
		}
		hash, err := cache.HashFile(filepath.Join(p.job.Program.Dir, entry.Name()))
		if err != nil {
			return "", err
		}
		hashes = append(hashes, hash)
	}
	return cache.KeyOf(hashes...).String(), err
}

// build gives a mutant its party, or drops it.
func (c *cull) build(ctx context.Context, m *mutant, source *lang.Source) error {
	program, err := c.Builder.Build(ctx, source)
	if m.Dropped = program.Failure != ""; err != nil || m.Dropped {
		return err
	}
	m.party = party{c.Builder, c.p.Reference.Path, program, c.set.Solution(program, "", c.limits).Job}
	binary, err := binaryOf(m.party)
	m.Dropped = binary == c.binary
	return err
}

// tryTests runs a mutant until a test kills it. One that a stored result has
// killed is not even built.
func (c *cull) tryTests(ctx context.Context, m *mutant) error {
	source, err := c.readText(ctx, filepath.Base(c.p.Reference.Path), string(m.Source), c.p.Solution(c.p.Reference))
	if err != nil {
		return err
	}
	key := []string{"mutant", source.Key.String(), c.binary, c.set.Key, fmt.Sprint(c.reference.job.Limits, c.timing().Margin), testset.Processor()}
	c.load(key, &m.fate)
	if m.Dropped || slices.ContainsFunc(c.set.Tests, func(test testset.Test) bool { return test.Key == m.KilledBy }) {
		return nil
	}
	if err := c.build(ctx, m, source); err != nil {
		return err
	}
	earlier := m.Passed
	m.KilledBy, m.Passed = "", map[string]bool{}
	for _, i := range c.order() {
		test := c.set.Tests[i]
		if near, passed := earlier[test.Key]; m.Dropped || passed {
			m.Passed[test.Key] = near
			continue
		}
		result, killed, err := c.judgeMutant(ctx, m, test.ForRunner(), c.times[i], test.Name)
		if err != nil {
			return err
		}
		if result.Verdict == runner.JE {
			m.KilledBy = test.Key
			return nil // it is not stored, so that the checker's fault shows again
		}
		if killed {
			c.mu.Lock()
			c.kills[i]++
			c.mu.Unlock()
			m.KilledBy = test.Key
			break
		}
		m.Passed[test.Key] = result.Verdict == runner.TLE || result.Time > c.reference.job.Limits.Time
	}
	c.store(key, m.fate)
	return nil
}

// order returns the tests by what a kill has cost on each so far.
func (c *cull) order() []int {
	const start = 2 * time.Millisecond
	c.mu.Lock()
	defer c.mu.Unlock()
	cost := func(i int) float64 { return float64(c.times[i]+start) / float64(1+c.kills[i]) }
	tests := upTo(len(c.times))
	slices.SortStableFunc(tests, func(i, j int) int { return cmp.Compare(cost(i), cost(j)) })
	return tests
}

// hangTime is how long a mutant may take on an input before it is taken to hang,
// if the problem's limit is longer still.
func hangTime(reference time.Duration) time.Duration { return 3*time.Second + 50*reference }

// judgeMutant reports whether a test kills a mutant. Slowness does only if it is
// beyond the limit by the margin, as a faster machine would let it pass otherwise.
func (c *cull) judgeMutant(ctx context.Context, m *mutant, test runner.Test, reference time.Duration, name string) (result runner.Result, killed bool, err error) {
	// The runner lets a program go on for a quarter past its limit.
	enough := min(time.Duration(float64(c.reference.job.Limits.Time)*c.timing().Margin), hangTime(reference))
	result, err = m.party.run(ctx, test, enough*4/5)
	switch {
	case ctx.Err() != nil:
		return result, false, ctx.Err()
	case errors.Is(err, runner.ErrChecker):
		c.mu.Lock()
		defer c.mu.Unlock()
		if !c.has(checkerFails) {
			c.faults = append(c.faults, Finding{Level: Error, Kind: checkerFails, File: cmp.Or(c.p.Interactor, c.p.Checker).Path,
				Message: fmt.Sprintf("a mutant with %s on line %d got a JE on %s: %v", m.Description, m.Line, name, err),
				Hint:    "make the checker reject whatever it cannot read or use"})
		}
		return result, true, nil
	case err != nil:
		return result, false, err
	}
	result = c.strictly(result)
	ended := result.Verdict == runner.TLE && result.ExitCode >= 0
	return result, result.Verdict != runner.AC && !ended, nil
}
