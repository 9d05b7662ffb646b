package stress

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"cairn/runner"
)

// reach learns how large an input a slow reference can answer. Larger inputs
// are still given to the solution, which can crash or overrun without an answer.
//
// An input's measure is its size if the format made it, and its length if the
// generator did.
type reach struct {
	hunt *Hunt
	// trusted is the problem's own reference, which must answer everything.
	trusted bool
	// budget is the reference's time on the format's inputs: what a contestant
	// would get, so that no acceptable solution is cut short.
	budget time.Duration

	mu                sync.Mutex
	sizes, lengths    frontier
	fastest           time.Duration
	answered, skipped atomic.Int64
}

// A frontier is what is known about one measure.
type frontier struct {
	beyond   int // the least that the reference is no longer asked about
	overran  int // the least on which it passed a limit
	slow     int // the least that it answered, but slowly
	answered int // the greatest that it answered, or -1
	underWay map[*finding]pending
}

type pending struct {
	measure int
	cancel  context.CancelFunc
}

// tinySize is the format size up to which slowness is a fault in the reference.
const tinySize = 2

func newReach(h *Hunt) *reach {
	unknown := func() frontier {
		return frontier{beyond: math.MaxInt, overran: math.MaxInt, slow: math.MaxInt, answered: -1, underWay: map[*finding]pending{}}
	}
	r := &reach{hunt: h, sizes: unknown(), lengths: unknown(), fastest: math.MaxInt64}
	if h.Reference != "" {
		r.trusted = h.Problem != nil && h.Reference == h.Problem.Reference
		r.budget = h.reference.program.Toolchain.Scale(h.Limits).Time
	}
	return r
}

// answer gives f its answer if that is within reach.
func (r *reach) answer(ctx context.Context, f *finding) error {
	front, measure, limit := &r.lengths, len(f.input), time.Duration(0)
	if f.origin.fromFormat {
		front, measure = &r.sizes, f.origin.size
		if !r.trusted && measure > tinySize {
			limit = r.budget
		}
	}
	own, cancel := context.WithCancel(ctx)
	defer cancel()
	r.mu.Lock()
	front.underWay[f] = pending{measure, cancel}
	if measure >= front.beyond {
		cancel()
	}
	r.mu.Unlock()

	result, err := runner.Result{}, own.Err()
	if err == nil {
		result, err = r.hunt.runReference(own, f, limit)
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	delete(front.underWay, f)
	switch {
	case errors.Is(err, context.Canceled) && ctx.Err() == nil:
	case err != nil:
		return err
	case result.Verdict == runner.AC:
		r.answered.Add(1)
		r.fastest, front.answered = min(r.fastest, result.Time), max(front.answered, measure)
		if f.origin.fromFormat && result.Time > r.fastest+r.budget/10 {
			front.slow = min(front.slow, measure)
		}
		return nil
	case result.Verdict == runner.RE && f.origin.fromFormat && measure > 4*tinySize:
		return r.hunt.blameReference(ctx, f, result, fmt.Sprintf("fix it, or if it is meant for small inputs, narrow the format or add --size %d", measure*2/3))
	case result.Verdict == runner.RE || r.trusted:
		return r.hunt.blameReference(ctx, f, result, "fix it")
	case f.origin.fromFormat && measure <= tinySize:
		return r.hunt.blameReference(ctx, f, result, "fix it, or let the format make smaller inputs")
	case !f.origin.fromFormat && (front.answered < 0 || measure <= front.answered):
		return r.hunt.blameReference(ctx, f, result, "fix it, or let the generator make smaller inputs")
	default:
		// It is a brute force, so the sizes that merely took long go too.
		front.overran = min(front.overran, measure)
		front.beyond = min(front.overran, max(front.slow, tinySize+1))
		for _, other := range front.underWay {
			if other.measure >= front.beyond {
				other.cancel()
			}
		}
	}
	r.skipped.Add(1)
	return nil
}

// disowns reports whether f, which rests on what the reference did, turned out to
// be larger than an input that the reference could not finish. Run by run, the
// reference would never have been asked; and out there a brute force may crash
// or answer wrongly.
func (r *reach) disowns(f *finding) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !f.origin.fromFormat || f.origin.size < r.sizes.overran {
		return false
	}
	r.skipped.Add(1)
	return true
}

// account reports, after a search that found nothing, on the inputs that had no answer.
func (r *reach) account() error {
	h := r.hunt
	switch h.report.Unanswered = int(r.skipped.Load()); {
	case h.report.Unanswered == 0:
	case r.answered.Load() == 0:
		return fmt.Errorf("the reference %s was too slow for every input that was tried: give more --runs, or begin with --seed 1, where inputs are smallest", h.Reference)
	default:
		h.warn("the reference is too slow for the larger inputs: %d of %d were checked for crashes and overruns, but not for wrong answers", h.report.Unanswered, h.report.Runs)
	}
	return nil
}
