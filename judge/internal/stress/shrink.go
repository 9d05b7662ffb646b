package stress

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"cairn/judge/internal/inputspec/infer"
	"cairn/judge/internal/search"
	"cairn/runner"
)

// A reduction is the search for a smaller input with the same verdict.
type reduction struct {
	*tester
	original *search.Failure
	solution *solution
	rules    *search.Inputs // those rules and validators that accept the original
	// tooLong is the length from which the reference is not worth waiting for.
	tooLong int

	tries, length atomic.Int64 // for the status
}

// shrink returns the smallest failure that it finds in the time allowed. It cannot
// fail: a candidate that cannot be judged is passed over.
func (t *tester) shrink(ctx context.Context, f *search.Failure, allowed time.Duration) (*search.Failure, Shrinking) {
	r := &reduction{tester: t, original: f, solution: &t.solutions[f.Program], rules: t.rulesFor(ctx, f.Case)}
	how := Shrinking{Validated: true}
	if allowed == 0 || ctx.Err() != nil {
		return f, how
	}
	if !t.findsWrongAnswers() && f.Result.Verdict == runner.WA {
		t.warn("the input was not shrunk, as the problem has no reference to answer smaller ones; give --reference")
		return f, how
	}
	r.tooLong = len(f.Input) / 2
	if f.Answered {
		r.tooLong = 2*len(f.Input) + 1<<10
	}
	r.length.Store(int64(len(f.Input)))
	defer t.activity.Store(t.activity.Load())
	t.show(func() string {
		return fmt.Sprintf("shrinking a %s: %d tries, %d bytes left", f.Result.Verdict, r.tries.Load(), r.length.Load())
	})

	deadline := time.Now().Add(allowed)
	validated := len(r.rules.Rules) > 0 || len(r.rules.Validators) > 0
	shrinker := search.Shrinker{Fails: r.fails, Hangs: r.hangTest()}
	if len(r.rules.Rules) > 0 {
		shrinker.Method = r.rules.Rules[0]
		r.rules = r.rules.Without(r.rules.Rules[0])
	} else {
		shape := infer.From(r.examples(ctx, allowed/3))
		shrinker.Method, how.InferredFormat = shape, shape.String()
	}
	shrinker.Time = time.Until(deadline)
	best, cutShort := shrinker.Shrink(ctx, f)
	how.Tries = int(r.tries.Load())
	how.CutShort = cutShort
	how.Validated = validated || best == f
	return best, how
}

// rulesFor leaves out what refuses a case, as a test of the problem's may not be valid.
func (t *tester) rulesFor(ctx context.Context, c *search.Case) *search.Inputs {
	rules := t.inputs.Without(nil)
	for _, rule := range t.Rules {
		if err := rule.Validate(bytes.NewReader(c.Input)); err != nil {
			rules = rules.Without(rule)
			if rule == t.Problem.Format {
				t.warn("the problem's test %s does not fit its input format: %v", c.Origin.Test, err)
			}
		}
	}
	if len(rules.Validators) == 0 {
		return rules
	}
	if err := rules.Validate(ctx, c); err != nil {
		rules.Validators = nil
		if ctx.Err() == nil {
			t.warn("the problem's test %s is not valid: %v", c.Origin.Test, err)
		}
	}
	return rules
}

// examples returns inputs to infer a shape from, the failing one first.
func (r *reduction) examples(ctx context.Context, allowed time.Duration) [][]byte {
	const wanted, room = 30, 8 << 20
	ctx, cancel := context.WithTimeout(ctx, allowed)
	defer cancel()
	examples := [][]byte{r.original.Input}
	used := len(r.original.Input)
	add := func(input []byte, err error) (more bool) {
		if err == nil && used+len(input) <= room {
			examples = append(examples, input)
			used += len(input)
		}
		return err == nil && used < room/2
	}
	for _, test := range r.tests {
		add(test.Input.Bytes())
	}
	// The seeds follow from the failure, so a replay sees the same examples.
	next := search.Origin{Seed: r.original.Origin.Seed, Mode: r.original.Origin.Mode}
	if next.Mode.Generator == nil && r.inputs.HasGenerator() {
		next.Mode = r.inputs.UsualModes()[0]
	}
	for range wanted {
		next.Seed++
		if !r.inputs.HasGenerator() || !add(r.inputs.Generate(ctx, next)) {
			break
		}
	}
	return examples
}

// patience is how long a program may take on a candidate, given its time on the
// original. Waiting for the real limit would use up the time for shrinking.
func patience(original time.Duration) time.Duration { return 4*original + 200*time.Millisecond }

// fails returns the candidate's failure, if it has the original's verdict.
func (r *reduction) fails(ctx context.Context, c *search.Case) *search.Failure {
	want := r.original.Result.Verdict
	answerable := r.reference.canAnswer(c.Input)
	if want == runner.WA && !answerable && r.kind.NeedsAnswers || r.rules.Validate(ctx, c) != nil {
		return nil
	}
	r.tries.Add(1)
	referenceLimit := patience(cmp.Or(r.original.AnswerTime, r.reference.budget/4))
	if want == runner.WA && answerable {
		r.reference.ask(ctx, c, referenceLimit)
		if !c.Answered {
			return nil
		}
	}
	f := r.failsClearly(ctx, c)
	if f == nil || r.checkReferencePasses(ctx, f) != nil {
		return nil
	}
	if want != runner.WA && answerable && len(c.Input) < r.tooLong {
		// If the reference crashes too, the input probably breaks an unstated rule.
		result, err := r.reference.ask(ctx, c, referenceLimit)
		if err != nil || result.Verdict == runner.RE || result.Verdict == runner.WA {
			return nil
		}
		if !c.Answered {
			r.tooLong = len(c.Input) / 2
		}
	}
	r.length.Store(int64(len(c.Input)))
	return f
}

// failsClearly runs the solution. Shrinking heads for the very edge of a limit, where an
// input fails only now and then, so a TLE or an MLE counts only with some margin.
func (r *reduction) failsClearly(ctx context.Context, c *search.Case) *search.Failure {
	program := r.solution.On(c.Like.TestRules)
	want, ownLimit := r.original.Result.Verdict, program.Job.Limits.Time
	limit := patience(r.original.Result.Time)
	switch want {
	case runner.TLE:
		limit = ownLimit
	case runner.MLE:
		roomier := within(program, limit)
		roomier.Job.Limits.Memory += roomier.Job.Limits.Memory / 10
		if result, err := roomier.Run(ctx, c.Test()); err != nil || result.Verdict != runner.MLE {
			return nil
		}
	}
	f, _ := r.tryWithin(ctx, r.solution, c, limit)
	if f == nil || f.Result.Verdict != want {
		return nil
	}
	if want == runner.TLE && f.Result.Time > ownLimit && f.Result.Time < ownLimit+ownLimit/5 {
		return nil
	}
	return f
}

// hangTest returns [search.Shrinker.Hangs] for a TLE, unless it would save little time.
func (r *reduction) hangTest() func(context.Context, *search.Case) bool {
	limit := r.solution.On(r.original.Like.TestRules).Job.Limits.Time
	short := limit / 5
	if fastest := time.Duration(r.solution.fastestPass.Load()); fastest > 0 {
		short = max(limit/20, 4*fastest)
	}
	if r.original.Result.Verdict != runner.TLE || short > limit/2 {
		return nil
	}
	return func(ctx context.Context, c *search.Case) bool {
		r.tries.Add(1)
		if r.rules.Validate(ctx, c) != nil {
			return false
		}
		f, _ := r.tryWithin(ctx, r.solution, c, short)
		return f != nil && f.Result.Verdict == runner.TLE
	}
}
