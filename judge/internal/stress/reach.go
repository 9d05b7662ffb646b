package stress

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"cairn/runner"
)

// reach learns how large an input a slow reference can answer. Larger inputs
// are still given to the solution, which can crash or overrun without an answer.
type reach struct {
	hunt *Hunt
	// trusted is the problem's own reference, which must answer everything.
	trusted bool
	// budget is the reference's time on the format's inputs: what a contestant
	// would get, so that no acceptable solution is cut short.
	budget time.Duration

	mu            sync.Mutex
	overran, slow []extent // where it passed a limit, and where it took long
	underWay      map[*finding]context.CancelFunc
	fastest       time.Duration
	longestRead   int      // of the generator's inputs that it answered
	firstOverrun  *finding // the shortest input on which it passed a limit
	answered      int
	skipped       int
}

// An extent is how large an input is. Some brute forces are slow in the number
// of values and some in their size, so the two are kept apart. Of a generator's
// input only the length is known.
type extent struct {
	fromFormat      bool
	lengths, values int
}

func extentOf(f *finding) extent {
	if f.origin.fromFormat {
		return extent{true, f.origin.size.Lengths, f.origin.size.Values}
	}
	return extent{lengths: len(f.input)}
}

func (e extent) reachesAny(others []extent) bool {
	return slices.ContainsFunc(others, func(other extent) bool {
		return e.fromFormat == other.fromFormat && e.lengths >= other.lengths && e.values >= other.values
	})
}

// tiny reports whether slowness here is a fault, even in a brute force.
func (e extent) tiny() bool { return e.fromFormat && max(e.lengths, e.values) <= 2 }

func newReach(h *Hunt) *reach {
	r := &reach{hunt: h, underWay: map[*finding]context.CancelFunc{}, fastest: math.MaxInt64}
	if h.Reference != "" {
		r.trusted = h.Problem != nil && h.Reference == h.Problem.Reference
		r.budget = h.reference.program.Toolchain.Scale(h.Limits).Time
	}
	return r
}

// excludes reports whether the reference is no longer asked about e. Once it has
// proved to be a brute force, the extents that merely took long go too.
func (r *reach) excludes(e extent) bool {
	return e.reachesAny(r.overran) || (len(r.overran) > 0 && e.reachesAny(r.slow))
}

// answer gives f its answer if that is within reach.
func (r *reach) answer(ctx context.Context, f *finding) error {
	e, limit := extentOf(f), time.Duration(0)
	if e.fromFormat && !r.trusted && !e.tiny() {
		limit = r.budget
	}
	own, cancel := context.WithCancel(ctx)
	defer cancel()
	r.mu.Lock()
	if r.underWay[f] = cancel; r.excludes(e) {
		cancel()
	}
	r.mu.Unlock()

	result, err := runner.Result{}, own.Err()
	if err == nil {
		result, err = r.hunt.runReference(own, f, limit)
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.underWay, f)
	switch {
	case errors.Is(err, context.Canceled) && ctx.Err() == nil:
	case err != nil:
		return err
	case result.Verdict == runner.AC:
		r.noteAnswer(e, result.Time)
		return nil
	default:
		if advice := r.fault(e, result.Verdict); advice != "" {
			return r.hunt.blameReference(ctx, f, result, advice)
		}
		r.noteOverrun(f)
	}
	r.skipped++
	return nil
}

// fault says what to do about a reference that failed, or returns "" if the
// input was only too large for it.
func (r *reach) fault(e extent, verdict runner.Verdict) string {
	const modest = 20
	switch {
	case r.trusted:
		return "fix it"
	case verdict == runner.RE && e.fromFormat && max(e.lengths, e.values) > modest:
		return fmt.Sprintf("fix it, or if it is meant for small inputs, narrow the format or add --size %d", modest)
	case verdict == runner.RE:
		return "fix it"
	case e.tiny():
		return "fix it, or let the format make smaller inputs"
	case !e.fromFormat && (r.longestRead == 0 || e.lengths <= r.longestRead):
		return "fix it, or let the generator make smaller inputs"
	}
	return ""
}

func (r *reach) noteAnswer(e extent, took time.Duration) {
	r.answered++
	r.fastest = min(r.fastest, took)
	if !e.fromFormat {
		r.longestRead = max(r.longestRead, e.lengths)
	} else if took > r.fastest+r.budget/10 && !e.tiny() && !e.reachesAny(r.slow) {
		r.slow = append(r.slow, e)
	}
}

func (r *reach) noteOverrun(f *finding) {
	r.overran = append(r.overran, extentOf(f))
	if r.firstOverrun == nil || len(f.input) < len(r.firstOverrun.input) {
		r.firstOverrun = f
	}
	for other, cancel := range r.underWay {
		if r.excludes(extentOf(other)) {
			cancel()
		}
	}
}

// disowns reports whether f, which rests on what the reference did, turned out to
// be as large as an input that the reference could not finish. Run by run, the
// reference would never have been asked; and out there a brute force may crash
// or answer wrongly.
func (r *reach) disowns(f *finding) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !f.origin.fromFormat || !extentOf(f).reachesAny(r.overran) {
		return false
	}
	r.skipped++
	return true
}

// account reports, after a search that found nothing, on the inputs that had no answer.
func (r *reach) account(ctx context.Context) error {
	h := r.hunt
	if h.report.Unanswered = r.skipped; r.skipped == 0 {
		return nil
	}
	path, err := h.keep(ctx, r.firstOverrun.input)
	if err != nil {
		return err
	}
	if r.answered == 0 {
		return fmt.Errorf("the reference %s was too slow for every input that was tried, such as %s: fix it, or begin with --seed 1, where inputs are smallest", h.Reference, path)
	}
	h.warn("the reference %s is too slow for the larger inputs, so %d of %d were checked for crashes and overruns but not for wrong answers; the smallest that it did not finish has %d bytes: %s",
		h.Reference, r.skipped, h.report.Runs, len(r.firstOverrun.input), path)
	return nil
}
