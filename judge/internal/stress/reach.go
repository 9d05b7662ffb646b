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
	underWay      map[*extent]context.CancelFunc
	fastest       time.Duration
	most          extent   // the greatest length and the most bits that it answered
	firstOverrun  *finding // the shortest input on which it passed a limit
	answered      int
	skipped       int
}

func newReach(h *Hunt) *reach {
	r := &reach{hunt: h, underWay: map[*extent]context.CancelFunc{}, fastest: math.MaxInt64}
	if h.Reference.Exists() {
		r.trusted = h.Problem != nil && h.Reference.Path == h.Problem.Reference.Path
		r.budget = h.reference.program.Toolchain.Scale(h.Limits).Time
	}
	return r
}

// excludes reports whether the reference is no longer asked about e. Once it has
// proved to be a brute force, the extents that merely took long go too.
func (r *reach) excludes(e extent) bool {
	return r.reachesAny(e, r.overran) || (len(r.overran) > 0 && r.reachesAny(e, r.slow))
}

// reachesAny reports whether e is as hard as any of the marks. A mark's bits
// play no part if the reference has answered larger numbers than it has.
func (r *reach) reachesAny(e extent, marks []extent) bool {
	return slices.ContainsFunc(marks, func(mark extent) bool {
		return e.length >= mark.length && (e.bits >= mark.bits || mark.bits < r.most.bits)
	})
}

// covers reports whether an input is smaller than those that the reference
// could not finish.
func (r *reach) covers(input []byte) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.overran) == 0 || !r.reachesAny(extentOf(input), r.overran)
}

// answer gives f its answer if that is within reach.
func (r *reach) answer(ctx context.Context, f *finding) error {
	if r.trusted {
		result, err := r.hunt.runReference(ctx, f, 0)
		if err == nil && result.Verdict != runner.AC {
			err = r.hunt.blameReference(ctx, f, result, "fix it")
		}
		return err
	}
	e, limit := extentOf(f.input), time.Duration(0)
	if f.origin.fromFormat {
		limit = r.budget
	}
	own, cancel := context.WithCancel(ctx)
	defer cancel()
	r.mu.Lock()
	if r.underWay[&e] = cancel; r.excludes(e) {
		cancel()
	}
	r.mu.Unlock()

	result, err := runner.Result{}, own.Err()
	if err == nil {
		result, err = r.hunt.runReference(own, f, limit)
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.underWay, &e)
	switch {
	case errors.Is(err, context.Canceled) && ctx.Err() == nil:
	case err != nil:
		return err
	case result.Verdict == runner.AC:
		r.noteAnswer(f.origin, e, result.Time)
		return nil
	default:
		if advice := r.fault(f.origin, e, result.Verdict); advice != "" {
			return r.hunt.blameReference(ctx, f, result, advice)
		}
		r.noteOverrun(f, e)
	}
	r.skipped++
	return nil
}

// fault says what to do about a reference that failed, or returns "" if the
// input was only too large for it.
func (r *reach) fault(o origin, e extent, verdict runner.Verdict) string {
	const modest = 20
	switch {
	case verdict == runner.RE && o.fromFormat && max(o.size.Lengths, o.size.Values) > modest:
		return fmt.Sprintf("fix it, or if it is meant for small inputs, narrow the format or add --size %d", modest)
	case verdict == runner.RE, verdict == runner.WA:
		return "fix it"
	case o.tiny():
		return "fix it, raise --time-limit, or let the format make smaller inputs"
	case !o.fromFormat && (r.answered == 0 || e.length <= r.most.length && e.bits <= r.most.bits):
		return "fix it, or let the generator make smaller inputs"
	}
	return ""
}

func (r *reach) noteAnswer(o origin, e extent, took time.Duration) {
	r.answered++
	r.fastest = min(r.fastest, took)
	r.most = extent{max(r.most.length, e.length), max(r.most.bits, e.bits)}
	if o.fromFormat && !o.tiny() && took > r.fastest+r.budget/10 && !r.reachesAny(e, r.slow) {
		r.slow = append(r.slow, e)
	}
}

func (r *reach) noteOverrun(f *finding, e extent) {
	r.overran = append(r.overran, e)
	if r.firstOverrun == nil || len(f.input) < len(r.firstOverrun.input) {
		r.firstOverrun = f
	}
	for other, cancel := range r.underWay {
		if r.excludes(*other) {
			cancel()
		}
	}
}

// disowns reports whether f, which rests on what the reference did, turned out to
// be as large as an input that the reference could not finish. Run by run, the
// reference would never have been asked; and out there a brute force may crash
// or answer wrongly.
func (r *reach) disowns(f *finding) bool {
	if !f.origin.fromFormat || r.covers(f.input) {
		return false
	}
	r.skipped++ // nothing else is running by now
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
		return fmt.Errorf("the reference %s was too slow for every input that was tried, such as %s: fix it, or begin with --seed 1, where inputs are smallest", h.Reference.Path, path)
	}
	h.warn("the reference %s is too slow for the larger inputs, so %d of %d were checked for crashes and overruns but not for wrong answers; the smallest that it did not finish has %d bytes: %s",
		h.Reference.Path, r.skipped, h.report.Runs, len(r.firstOverrun.input), path)
	return nil
}
