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
	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/inorder"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/mutate"
	"cairn/judge/internal/search"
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
	program evaluate.Program
	killer  *search.Failure // what the search found, if anything
}

// A fate is what is stored about a mutant.
type fate struct {
	Dropped  bool            // it does not build, or builds to the reference's program
	KilledBy string          // a test's key
	Passed   map[string]bool // by test's key; true if it came near the time limit
}

// A mutation is the work on one reference's mutants.
type mutation struct {
	*verification
	original evaluate.Program // the reference, under the contestants' limits
	binary   string
	times    []time.Duration // the reference's, by test

	mu    sync.Mutex
	kills []int     // by test
	noted []Finding // about the checker and the reference
}

func (v *verification) checkMutants(ctx context.Context) {
	mutants, reason := v.mutants()
	if reason != "" {
		v.add(Finding{Level: Warning, Kind: noMutants, File: cmp.Or(v.p.Reference.Path, v.p.Dir),
			Message: "no mutants were tried: " + reason,
			Hint: "--mutants needs a reference that is one file of Go, C, C++ or Python, " +
				"and that passes every test"})
		return
	}
	t := &mutation{verification: v, kills: make([]int, len(v.p.Tests))}
	v.addError(t.run(ctx, mutants), v.p.Reference.Path)
	v.add(t.noted...)
}

// mutants returns the reference's, or the reason why there are none.
func (v *verification) mutants() (mutants []*mutant, reason string) {
	r := v.reference
	if v.kind.TakesOutputs {
		return nil, "contestants hand in outputs, and no program"
	}
	if r == nil {
		return nil, "the problem has no reference"
	}
	language, err := r.Identify(v.Builder.Config.Languages)
	if err != nil || language.Kind != config.GoKind && mutate.Most[language.ID] == 0 {
		return nil, v.name(r.Path) + " is not written in Go, C, C++ or Python"
	}
	if !r.passedAll() {
		return nil, v.name(r.Path) + " does not pass every test"
	}
	source, err := os.ReadFile(r.Path)
	if err != nil {
		return nil, v.name(r.Path) + " is not one file"
	}
	var made []mutate.Mutant
	if language.Kind != config.GoKind {
		made = mutate.Tokens(language, string(text.Decode(source)))
		v.Builder.Expect(slices.Repeat([]lang.Code{{Path: r.Path, Language: language.ID}}, len(made)))
	} else if made, err = mutate.Go(text.Decode(source)); err != nil {
		return nil, err.Error()
	}
	for _, m := range made {
		mutants = append(mutants, &mutant{Mutant: m})
	}
	return mutants, ""
}

func (t *mutation) run(ctx context.Context, mutants []*mutant) error {
	reference, err := t.buildSolution(ctx, t.p.Reference)
	if err != nil {
		return err
	}
	t.original = t.set.Solution(reference.Built, reference.Path, t.limits)
	if t.binary, err = binaryOf(t.original, reference.Built); err != nil {
		return err
	}
	for i := range t.p.Tests {
		t.times = append(t.times, time.Duration(milliseconds(t.reference.runs[i].Time)))
	}
	t.Bar.Expect(len(mutants))
	failures := make([]error, len(mutants))
	each(ctx, t.workers(), len(mutants), func(i int) {
		defer t.Bar.Advance(1)
		defer t.Bar.Doing(fmt.Sprintf("%s: mutant %d of %d", t.p.ID, i+1, len(mutants)))()
		failures[i] = t.tryTests(ctx, mutants[i])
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
	t.report.Mutants = report
	report.Searched = t.search(ctx, survivors)
	t.reportSurvivors(ctx, survivors)
	return nil
}

// noteOnce records a finding unless one of its kind is known. It is safe for concurrent use.
func (t *mutation) noteOnce(kind Kind, describe func() Finding) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !slices.ContainsFunc(t.noted, func(f Finding) bool { return f.Kind == kind }) {
		f := describe()
		f.Kind = kind
		t.noted = append(t.noted, f)
	}
}

// binaryOf returns a hash of a built program.
func binaryOf(p evaluate.Program, built lang.Program) (string, error) {
	if built.Toolchain.Kind == config.PythonKind {
		return built.Key.String(), nil
	}
	entries, err := os.ReadDir(p.Job.Program.Dir)
	var hashes []string
	for _, entry := range entries {
		if entry.IsDir() || filepath.Ext(entry.Name()) != "" {
			continue // the sources are kept beside it
		}
		hash, err := cache.HashFile(filepath.Join(p.Job.Program.Dir, entry.Name()))
		if err != nil {
			return "", err
		}
		hashes = append(hashes, hash)
	}
	return cache.KeyOf(hashes...).String(), err
}

// build gives a mutant its program, or drops it.
func (t *mutation) build(ctx context.Context, m *mutant, source *lang.Source) error {
	program, err := t.Builder.Build(ctx, source)
	m.Dropped = program.Failure != ""
	if err != nil || m.Dropped {
		return err
	}
	m.program = t.set.Solution(program, t.original.Path, t.limits)
	binary, err := binaryOf(m.program, program)
	m.Dropped = binary == t.binary
	return err
}

// tryTests runs a mutant until a test kills it. One that a stored result has
// killed is not even built.
func (t *mutation) tryTests(ctx context.Context, m *mutant) error {
	source, err := t.readText(ctx, filepath.Base(t.p.Reference.Path), string(m.Source), t.p.Solution(t.p.Reference))
	if err != nil {
		return err
	}
	key := []string{"mutant", source.Key.String(), t.binary, t.set.Key,
		fmt.Sprint(t.original.Job.Limits, t.timing().Margin), testset.Processor()}
	t.load(key, &m.fate)
	if m.Dropped || slices.ContainsFunc(t.set.Tests, func(test testset.Test) bool { return test.Key == m.KilledBy }) {
		return nil
	}
	if err := t.build(ctx, m, source); err != nil {
		return err
	}
	earlier := m.Passed
	m.fate = fate{Dropped: m.Dropped, Passed: map[string]bool{}}
	for _, i := range t.order() {
		test := t.set.Tests[i]
		if near, passed := earlier[test.Key]; m.Dropped || passed {
			m.Passed[test.Key] = near
			continue
		}
		result, killed, err := t.judgeMutant(ctx, m, test, test.ForRunner(), t.times[i], test.Name)
		if err != nil {
			return err
		}
		if result.Verdict == runner.JE {
			m.KilledBy = test.Key
			return nil // it is not stored, so that the checker's fault shows again
		}
		if killed {
			t.mu.Lock()
			t.kills[i]++
			t.mu.Unlock()
			m.KilledBy = test.Key
			break
		}
		m.Passed[test.Key] = result.Verdict == runner.TLE || result.Time > t.original.On(test.TestRules).Job.Limits.Time
	}
	t.store(key, m.fate)
	return nil
}

// order returns the tests by what a kill has cost on each so far.
func (t *mutation) order() []int {
	const start = 2 * time.Millisecond
	t.mu.Lock()
	defer t.mu.Unlock()
	cost := func(i int) float64 { return float64(t.times[i]+start) / float64(1+t.kills[i]) }
	tests := inorder.Indexes(len(t.times))
	slices.SortStableFunc(tests, func(i, j int) int { return cmp.Compare(cost(i), cost(j)) })
	return tests
}

// hangTime is how long a mutant may take on an input before it is taken to hang,
// if the problem's limit is longer still.
func hangTime(reference time.Duration) time.Duration { return 3*time.Second + 50*reference }

// judgeMutant reports whether a test kills a mutant. Slowness does only if it is
// beyond the limit by the margin, as a faster machine would let it pass otherwise.
func (t *mutation) judgeMutant(ctx context.Context, m *mutant, like testset.Test, test runner.Test,
	reference time.Duration, name string) (result runner.Result, killed bool, err error) {
	program := m.program.On(like.TestRules)
	enough := min(time.Duration(float64(program.Job.Limits.Time)*t.timing().Margin), hangTime(reference))
	// The runner lets a program go on for a quarter past its limit.
	result, err = search.WithTime(program, enough*4/5).Run(ctx, test)
	switch {
	case ctx.Err() != nil:
		return result, false, ctx.Err()
	case errors.Is(err, runner.ErrChecker):
		t.noteOnce(checkerFails, func() Finding {
			return Finding{Level: Error, File: t.kind.Reader.Path,
				Message: fmt.Sprintf("a mutant with %s on line %d got a JE on %s: %v",
					m.Description, m.Line, name, err),
				Hint: "make the checker reject whatever it cannot read or use"}
		})
		return result, true, nil
	case err != nil:
		return result, false, err
	}
	result = t.strictly(result)
	ended := result.Verdict == runner.TLE && result.ExitCode >= 0
	return result, result.Verdict != runner.AC && !ended, nil
}
