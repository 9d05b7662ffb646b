package search

import (
	"context"
	"sort"
	"time"
)

// A Method offers ever smaller inputs, and goes on from each one that fails. It is an
// input spec, or a shape inferred from examples.
type Method interface {
	Shrink(ctx context.Context, input []byte, fails func(candidate []byte) bool) ([]byte, error)
}

// A Shrinker looks for a smaller input that shows the same failure.
type Shrinker struct {
	Method Method
	Time   time.Duration
	// Fails returns nil unless a candidate is valid and fails as the original does.
	Fails func(ctx context.Context, candidate *Case) *Failure
	// Hangs, if set, is a quick guess at Fails for a program that may never end, as a
	// fraction of its time limit shows that as well as the whole.
	Hangs func(ctx context.Context, candidate *Case) bool
}

// Shrink returns the smallest failure that Fails has given, or else the original. It
// reports whether it stopped for lack of time.
func (s Shrinker) Shrink(ctx context.Context, original *Failure) (best *Failure, cutShort bool) {
	limited, cancel := context.WithTimeout(ctx, s.Time)
	defer cancel()
	best = original
	adopt := func(ctx context.Context, input []byte) bool {
		failure := s.Fails(ctx, original.smaller(input))
		if failure != nil {
			best = failure
		}
		return failure != nil
	}
	if s.Hangs != nil {
		steps, converged := s.guess(limited, original)
		// This one check may overrun the time, as it is what makes the guesses count.
		if len(steps) > 0 && !adopt(ctx, steps[len(steps)-1]) {
			// Go on from the last step that the real limit bears out.
			sort.Search(len(steps)-1, func(i int) bool { return limited.Err() != nil || !adopt(limited, steps[i]) })
		} else if converged {
			return best, limited.Err() != nil
		}
	}
	s.Method.Shrink(limited, best.Input, func(input []byte) bool { return adopt(limited, input) })
	return best, limited.Err() != nil
}

// guess shrinks by Hangs for half of the time, and returns each input that it went on from.
func (s Shrinker) guess(ctx context.Context, original *Failure) (steps [][]byte, converged bool) {
	ctx, cancel := context.WithTimeout(ctx, s.Time/2)
	defer cancel()
	s.Method.Shrink(ctx, original.Input, func(input []byte) bool {
		hangs := s.Hangs(ctx, original.smaller(input))
		if hangs {
			steps = append(steps, input)
		}
		return hangs
	})
	return steps, ctx.Err() == nil
}

func (c *Case) smaller(input []byte) *Case { return &Case{Input: input, Like: c.Like, Shrunk: true} }
