package stress

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"cairn/judge/internal/inorder"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/testset"
	"cairn/runner"
)

// A Field stresses many solutions to a plan's problem together. Each input is
// made and answered once, and given to every solution that has not yet failed.
//
// Plan.For covers shrinking too. An input that is begun goes to all solutions,
// and one that fails is always shrunk a little, so the time can be overrun.
type Field struct {
	Hunt      // its Solution, Runs and ShrinkFor are not read
	Solutions []lang.Code

	parties  []party
	exposed  []bool
	deadline time.Time
	tried    atomic.Int64
	findings []FieldFinding
}

// A FieldReport is the outcome of a Field.
type FieldReport struct {
	// Inputs is how many different ones were passed by each solution that no
	// finding exposes.
	Inputs   int
	Findings []FieldFinding
	Warnings []string
}

// A FieldFinding is an input that was tried on every solution.
type FieldFinding struct {
	*Finding
	// AnswerFile holds Expected, if a test of this problem needs its answer stored.
	AnswerFile string
	// Results has the solutions that fail, by their place in Solutions.
	Results map[int]runner.Result
}

// Run returns what it found until the time ran out, ctx ended, or one of the
// problem's own programs failed, which is a warning. There must be a solution.
func (f *Field) Run(ctx context.Context) FieldReport {
	f.deadline = time.Now().Add(f.For)
	if err := f.search(ctx); ctx.Err() != nil {
		f.warn("stressing was interrupted")
	} else if err != nil {
		f.warn("stressing stopped: %v", err)
	}
	if n := len(f.Solutions); n > 2 && slices.ContainsFunc(f.findings, func(found FieldFinding) bool { return len(found.Results) == n }) {
		f.warn("every program fails on one input: check the reference, and that the statement allows the input")
	}
	return FieldReport{int(f.tried.Load()), f.findings, slices.Compact(f.report.Warnings)}
}

func (f *Field) search(ctx context.Context) error {
	if !f.MakesInputs() {
		f.warn("nothing was stressed, as there is no way to make inputs: give the problem a generator or an input format")
		return nil
	}
	if err := f.build(ctx); err != nil {
		return err
	}
	if !f.findsWrongAnswers() {
		f.warn("the problem has no reference, so fresh inputs can show crashes and overruns but no wrong answer")
	}
	seen := map[string]bool{}
	for _, test := range f.tests {
		seen[test.Input.Hash] = true
	}
	// A whole cycle of sizes with nothing new means that there is little more.
	for next, stale := 0, 0; stale < 2*sizeCycle && (f.tried.Load() == 0 || time.Now().Before(f.deadline)); {
		f.show(func() string { return fmt.Sprintf("%d programs, %d inputs each", len(f.parties), f.tried.Load()) })
		live := f.unexposed()
		if len(live) == 0 {
			return nil
		}
		// A few solutions need several inputs at once to keep the cores busy.
		batch := max(1, 2*f.workers()/len(live))
		inputs, err := f.fresh(ctx, next, batch, seen)
		if next, stale = next+batch, stale+batch; err != nil {
			return err
		} else if len(inputs) > 0 {
			stale = 0
		}
		failures, err := f.try(ctx, inputs, live)
		if err != nil {
			return err
		}
		f.tried.Add(int64(len(inputs)))
		for _, failed := range failures {
			if err := f.pursue(ctx, failed); err != nil {
				return err
			}
		}
	}
	if f.tried.Load() == 0 {
		f.warn("nothing was stressed, as no valid input was made that is not already a test")
	} else if f.reach.skipped > 0 {
		f.warn("the reference %s is too slow for %d of the inputs, which could show crashes and overruns but no wrong answer", f.Reference.Path, f.reach.skipped)
	}
	return nil
}

func (f *Field) build(ctx context.Context) error {
	f.Solution = f.Solutions[0]
	if err := f.prepare(ctx); err != nil {
		return err
	}
	f.parties, f.exposed = make([]party, len(f.Solutions)), make([]bool, len(f.Solutions))
	return inorder.Do(ctx, f.workers(), len(f.parties), func(ctx context.Context, i int) error {
		program, err := (&testset.Tool{Builder: f.Builder, Code: f.Problem.Solution(f.Solutions[i])}).Build(ctx)
		if err == nil {
			f.parties[i] = party{f.Solutions[i].Path, program, f.Set.Solution(program, "", f.Limits).Job}
		}
		return err
	})
}

func (f *Field) unexposed() (solutions []int) {
	for i, exposed := range f.exposed {
		if !exposed {
			solutions = append(solutions, i)
		}
	}
	return solutions
}

// seed strides through each cycle of sizes, as a large field gets few inputs. A
// brute force must meet them in rising order, to show how far it can follow.
func (f *Field) seed(turn int) uint64 {
	const stride = 37
	if f.reach.trusted || !f.Reference.Exists() {
		turn = turn - turn%sizeCycle + turn*stride%sizeCycle
	}
	return f.Seed + uint64(turn)
}

// origin calls a generator once in each of its test plan's ways before favouring
// the small ones. It starts from the last, which is usually the largest.
func (f *Field) origin(turn int) origin {
	o := f.inputs.origin(f.seed(turn))
	if f.Format != nil {
		turn /= 2
	}
	if modes := f.inputs.modes; !o.fromFormat && f.reach.trusted && turn < len(modes) {
		o.mode = modes[len(modes)-1-turn]
	}
	return o
}

// fresh returns, answered, those of n turns' inputs that were not seen before.
func (f *Field) fresh(ctx context.Context, first, n int, seen map[string]bool) ([]*finding, error) {
	inputs := make([]*finding, n)
	err := inorder.Do(ctx, f.workers(), n, func(ctx context.Context, i int) (err error) {
		made := &finding{origin: f.origin(first + i), like: f.model}
		if made.input, err = f.inputs.make(ctx, made.origin); err == errPassedOver {
			return nil
		}
		inputs[i] = made
		return err
	})
	inputs = slices.DeleteFunc(inputs, func(made *finding) bool {
		if made == nil {
			return true
		}
		hash := fmt.Sprintf("%x", sha256.Sum256(made.input))
		old := seen[hash]
		seen[hash] = true
		return old
	})
	if err != nil || !f.Reference.Exists() {
		return inputs, err
	}
	return inputs, inorder.Do(ctx, f.workers(), len(inputs), func(ctx context.Context, i int) error { return f.reach.answer(ctx, inputs[i]) })
}

// A failure is a finding against one of the field.
type failure struct {
	*finding
	solution int
}

// try gives each input to each of the solutions.
func (f *Field) try(ctx context.Context, inputs []*finding, solutions []int) ([]failure, error) {
	runs := make([]failure, len(inputs)*len(solutions))
	err := inorder.Do(ctx, f.workers(), len(runs), func(ctx context.Context, i int) error {
		run, solution := *inputs[i/len(solutions)], solutions[i%len(solutions)]
		err := f.runParty(ctx, &f.parties[solution], &run, 0)
		if err == nil && run.result.Verdict != runner.AC {
			runs[i] = failure{&run, solution}
		}
		return err
	})
	return slices.DeleteFunc(runs, func(run failure) bool { return run.finding == nil }), err
}

// pursue shrinks a failure that no finding accounts for, and tries the result on
// all the other solutions.
func (f *Field) pursue(ctx context.Context, failed failure) error {
	const leastShrink, mostShrink, overtime = time.Second, 6 * time.Second, 10 * time.Second
	if f.exposed[failed.solution] || failed.result.Verdict == runner.WA && f.reach.disowns(failed.finding) {
		return nil
	}
	f.solution = f.parties[failed.solution]
	f.fastestPass.Store(0)
	if err := cmp.Or(f.checkReferenceSpeaks(ctx, failed.finding), f.checkReferencePasses(ctx, failed.finding)); err != nil {
		return err
	}
	left := time.Until(f.deadline)
	if f.ShrinkFor = min(max(left/3, leastShrink), mostShrink); left < -overtime {
		f.ShrinkFor = 0
	}
	best, how := f.shrink(ctx, failed.finding)
	if f.ShrinkFor == 0 {
		f.warn("time ran out before every input was shrunk")
	}

	var others []int
	for i := range f.parties {
		if i != failed.solution {
			others = append(others, i)
		}
	}
	// What was found is reported even if trying it on the others fails.
	failures, tryErr := f.try(ctx, []*finding{best}, others)
	ctx = context.WithoutCancel(ctx)
	err := f.describe(ctx, failed.finding, best, how)
	found := FieldFinding{Finding: f.report.Finding, Results: map[int]runner.Result{}}
	if err == nil && testset.StoresAnswers(f.Problem) {
		found.AnswerFile, err = f.keep(ctx, best.expected)
	}
	if err != nil {
		return err
	}
	for _, failed := range append(failures, failure{best, failed.solution}) {
		found.Results[failed.solution], f.exposed[failed.solution] = failed.result, true
	}
	f.findings = append(f.findings, found)
	return tryErr
}
