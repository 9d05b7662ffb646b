package stress

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"sort"
	"sync/atomic"
	"time"

	"cairn/judge/internal/inputspec"
	"cairn/runner"
)

// A shrinker offers smaller inputs: a format, or a shape inferred from samples.
type shrinker interface {
	Shrink(ctx context.Context, input []byte, fails func(candidate []byte) bool) ([]byte, error)
}

// A shrinking is the search for a smaller input with the same verdict.
type shrinking struct {
	*Hunt
	original *finding
	best     atomic.Pointer[finding] // always judged on the real terms
	formats  []*inputspec.Spec       // those that accept the original
	programs bool                    // the problem's validator programs accept it too
	tries    atomic.Int64
	// tooLong is the length from which the reference is not worth waiting for.
	tooLong int
}

// shrink returns the smallest input that it finds. It cannot fail: a candidate
// that cannot be judged is passed over.
func (h *Hunt) shrink(ctx context.Context, original *finding) (*finding, Shrinking) {
	s := &shrinking{Hunt: h, original: original, tooLong: len(original.input) / 2}
	s.best.Store(original)
	if original.answered {
		s.tooLong = 2*len(original.input) + 1<<10
	}
	for _, validator := range h.Validators {
		if err := validator.Validate(bytes.NewReader(original.input)); err == nil {
			s.formats = append(s.formats, validator)
		} else if h.Problem != nil && validator == h.Problem.Format {
			h.warn("the problem's test %s does not fit its input format: %v", original.test, err)
		}
	}
	if err := h.validate(ctx, original.input, original.like); err == nil {
		s.programs = len(h.validators) > 0
	} else if ctx.Err() == nil {
		h.warn("the problem's test %s is not valid: %v", original.test, err)
	}
	how := Shrinking{Validated: true}
	if h.ShrinkFor == 0 || ctx.Err() != nil {
		return original, how
	}
	if !h.findsWrongAnswers() && original.result.Verdict == runner.WA {
		h.warn("the input was not shrunk, as the problem has no reference to answer smaller ones; give --reference")
		return original, how
	}
	h.show(func() string {
		best := s.best.Load()
		return fmt.Sprintf("shrinking a %s: %d tries, %d bytes left", best.result.Verdict, s.tries.Load(), len(best.input))
	})

	limited, cancel := context.WithTimeout(ctx, h.ShrinkFor)
	defer cancel()
	var method shrinker
	if len(s.formats) > 0 {
		method = s.formats[0]
	} else {
		shape := inputspec.Infer(s.samples(limited))
		method, how.InferredFormat = shape, shape.String()
	}
	finished := original.result.Verdict == runner.TLE && s.shrinkHang(ctx, limited, method)
	if !finished {
		method.Shrink(limited, s.best.Load().input, func(candidate []byte) bool { return s.adopt(limited, candidate) })
	}

	best := s.best.Load()
	how.Tries, how.CutShort = int(s.tries.Load()), limited.Err() != nil
	how.Validated = len(s.formats) > 0 || s.programs || best == original
	return best, how
}

// samples returns inputs to infer a shape from, the failing one first.
func (s *shrinking) samples(ctx context.Context) [][]byte {
	const wanted, room = 30, 8 << 20
	ctx, cancel := context.WithTimeout(ctx, s.ShrinkFor/3)
	defer cancel()
	samples, used := [][]byte{s.original.input}, len(s.original.input)
	add := func(input []byte, err error) bool {
		if err == nil && used+len(input) <= room {
			samples, used = append(samples, input), used+len(input)
		}
		return err == nil && used < room/2
	}
	for _, test := range s.tests {
		add(test.Input.Bytes())
	}
	// The seeds follow from the finding, so a replay sees the same samples.
	next := s.original.origin
	if s.original.test != "" {
		next.mode = s.inputs.smallModes[0]
	}
	for range wanted {
		if next.seed++; !s.Generator.Exists() || !add(s.inputs.generate(ctx, next)) {
			break
		}
	}
	return samples
}

func (s *shrinking) valid(ctx context.Context, candidate []byte) bool {
	// The first one made the candidate.
	for _, f := range s.formats[min(1, len(s.formats)):] {
		if f.Validate(bytes.NewReader(candidate)) != nil {
			return false
		}
	}
	return !s.programs || s.validate(ctx, candidate, s.original.like) == nil
}

// patience is how long a program may take on a candidate, given its time on the
// original. Waiting for the real limit would use up the budget.
func patience(original time.Duration) time.Duration { return 4*original + 200*time.Millisecond }

// adopt makes candidate the best input if it gets the original's verdict.
func (s *shrinking) adopt(ctx context.Context, candidate []byte) bool {
	want, f := s.original.result.Verdict, &finding{input: candidate, like: s.original.like}
	answerable := s.Reference.Exists() && s.reach.covers(candidate)
	if (want == runner.WA && !answerable && !s.selfJudging()) || !s.valid(ctx, candidate) {
		return false
	}
	s.tries.Add(1)
	referenceLimit := patience(cmp.Or(s.original.referenceTime, s.reach.budget/4))
	if want == runner.WA && answerable {
		if s.runReference(ctx, f, referenceLimit); !f.answered {
			return false
		}
	}
	if want == runner.MLE && !s.clearlyNeedsMoreMemory(ctx, candidate) {
		return false
	}
	limit := patience(s.original.result.Time)
	if want == runner.TLE {
		limit = 0
	}
	if s.runSolution(ctx, f, limit) != nil || f.result.Verdict != want {
		return false
	}
	if want == runner.TLE && s.narrowlyTooSlow(f.result) || s.checkReferencePasses(ctx, f) != nil {
		return false
	}
	if want != runner.WA && answerable && len(candidate) < s.tooLong {
		// If the reference crashes too, the input probably breaks an unstated rule.
		result, err := s.runReference(ctx, f, referenceLimit)
		if err != nil || result.Verdict == runner.RE || result.Verdict == runner.WA {
			return false
		}
		if !f.answered {
			s.tooLong = len(candidate) / 2
		}
	}
	s.best.Store(f)
	return true
}

// Shrinking heads for the very edge of a limit, where an input fails only now and
// then. These two keep it some way off.

func (s *shrinking) narrowlyTooSlow(result runner.Result) bool {
	limit := s.solution.job.Limits.Time
	return result.Time > limit && result.Time < limit+limit/5
}

func (s *shrinking) clearlyNeedsMoreMemory(ctx context.Context, candidate []byte) bool {
	roomier := s.solution
	roomier.job.Limits.Memory += roomier.job.Limits.Memory / 10
	_, result, err := s.run(ctx, &roomier, s.original.like.Like(runner.Bytes(candidate), nil), patience(s.original.result.Time), 0)
	return err == nil && result.Verdict == runner.MLE
}

// shrinkHang shrinks a TLE on the guess that the solution never ends, which a
// fraction of the time limit shows as well as the whole. It reports whether the
// real limit bears the result out; if not, it keeps the last step that it does.
func (s *shrinking) shrinkHang(ctx, limited context.Context, method shrinker) bool {
	limit := s.solution.job.Limits.Time
	short := max(limit/20, 4*time.Duration(s.fastestPass.Load()))
	if s.fastestPass.Load() == 0 {
		short = limit / 5
	}
	if short > limit/2 {
		return false
	}
	guessing, cancel := context.WithTimeout(limited, s.ShrinkFor/2)
	defer cancel()
	var steps [][]byte
	method.Shrink(guessing, s.original.input, func(candidate []byte) bool {
		f := &finding{input: candidate, like: s.original.like}
		s.tries.Add(1)
		if !s.valid(guessing, candidate) || s.runSolution(guessing, f, short) != nil || f.result.Verdict != runner.TLE {
			return false
		}
		steps = append(steps, candidate)
		return true
	})
	converged := guessing.Err() == nil
	// This one check may overrun the budget, as it is what makes the rest count.
	if len(steps) == 0 || s.adopt(ctx, steps[len(steps)-1]) {
		return converged
	}
	sort.Search(len(steps)-1, func(i int) bool { return limited.Err() != nil || !s.adopt(limited, steps[i]) })
	return false
}
