package stress

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"sync"
	"time"

	"cairn/judge/internal/config"
	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/search"
	"cairn/runner"
)

// An extent is how large an input is. Some brute forces are slow in the number
// of values and some in their size, so the two are kept apart.
type extent struct {
	length int // numbers, and characters of other words
	bits   int // of the number furthest from zero
}

func extentOf(input []byte) (e extent) {
	for word := range bytes.FieldsSeq(input) {
		whole, _, _ := bytes.Cut(bytes.TrimPrefix(word, []byte("-")), []byte("."))
		if number, err := strconv.ParseUint(string(whole), 10, 64); err == nil {
			e.length++
			e.bits = max(e.bits, bits.Len64(number))
		} else {
			e.length += len(word)
		}
	}
	return e
}

// A reference answers inputs, and learns which are too large for it if it is a brute
// force. Those still go to the solutions, which can crash or overrun without an answer.
type reference struct {
	evaluate.Program // has no path if there is none
	tester           *tester
	// trusted says that it is the problem's own reference, which must answer everything.
	trusted bool
	// budget is its time on the spec's inputs: what a contestant would get, so that
	// no acceptable solution is cut short.
	budget time.Duration

	mu                sync.Mutex
	overran, slow     []extent // where it passed a limit, and where it took long
	most              extent   // the greatest length and the most bits that it answered
	fastest           time.Duration
	shortestOverrun   []byte
	answered, skipped int
	underWay          map[*extent]context.CancelFunc
}

func newReference(t *tester, program evaluate.Program, contestants config.Limits) *reference {
	r := &reference{Program: program, tester: t, underWay: map[*extent]context.CancelFunc{}, fastest: math.MaxInt64}
	if r.Path != "" {
		r.trusted = r.Path == t.Problem.Reference.Path
		r.budget = r.Built.Toolchain.Scale(contestants).Time
	}
	return r
}

// ask runs the reference for at most limit. Where the task's programs need no answer, they get an empty one.
func (r *reference) ask(ctx context.Context, c *search.Case, limit time.Duration) (runner.Result, error) {
	result, err := c.Ask(ctx, within(r.Program, limit))
	if !r.tester.kind.NeedsAnswers {
		c.Answer = nil
	}
	return result, err
}

// answer gives a case its answer, unless it is too large for a brute force.
func (r *reference) answer(ctx context.Context, c *search.Case) error {
	limit := r.Job.Limits.Time
	if r.trusted {
		result, err := r.ask(ctx, c, limit)
		if err == nil && result.Verdict != runner.AC {
			return r.blame(ctx, c, result, "fix it")
		}
		return err
	}
	if c.Origin.FromSpec {
		limit = r.budget
	}
	// Another run may show at any moment that this one is hopeless.
	e := extentOf(c.Input)
	own, cancel := context.WithCancel(ctx)
	defer cancel()
	r.mu.Lock()
	r.underWay[&e] = cancel
	r.cancelExcluded()
	r.mu.Unlock()

	var result runner.Result
	err := own.Err()
	if err == nil {
		result, err = r.ask(own, c, limit)
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.underWay, &e)
	switch {
	case errors.Is(err, context.Canceled) && ctx.Err() == nil:
	case err != nil:
		return err
	case result.Verdict == runner.AC:
		r.noteAnswer(c.Origin, e, result.Time)
		return nil
	default:
		if fix := r.fixFor(c.Origin, e, result.Verdict); fix != "" {
			return r.blame(ctx, c, result, fix)
		}
		r.noteOverrun(c.Input, e)
	}
	r.skipped++
	return nil
}

func (r *reference) blame(ctx context.Context, c *search.Case, result runner.Result, fix string) error {
	return r.tester.withInput(ctx, c, fault.About(r.Path,
		"the reference %s failed on the input of seed %d: "+
			"%s", r.Path, c.Origin.Seed, result.Message).WithFix("%s", fix))
}

// isTiny reports whether slowness on an input is a fault, even in a brute force.
func isTiny(o search.Origin) bool { return o.FromSpec && max(o.Size.Lengths, o.Size.Values) <= 2 }

// fixFor says what to do about a failure, or returns "" if the input was only too large.
func (r *reference) fixFor(o search.Origin, e extent, verdict runner.Verdict) string {
	const modest = 20
	switch {
	case verdict == runner.RE && o.FromSpec && max(o.Size.Lengths, o.Size.Values) > modest:
		return fmt.Sprintf("fix it, or if it is meant for small inputs, narrow the format or add --size %d", modest)
	case verdict == runner.RE, verdict == runner.WA:
		return "fix it"
	case isTiny(o):
		return "fix it, raise --time-limit, or let the format make smaller inputs"
	case !o.FromSpec && (r.answered == 0 || e.length <= r.most.length && e.bits <= r.most.bits):
		return "fix it, or let the generator make smaller inputs"
	}
	return ""
}

func (r *reference) noteAnswer(o search.Origin, e extent, took time.Duration) {
	r.answered++
	r.fastest = min(r.fastest, took)
	r.most = extent{max(r.most.length, e.length), max(r.most.bits, e.bits)}
	if o.FromSpec && !isTiny(o) && took > r.fastest+r.budget/10 && !r.asHardAsAny(e, r.slow) {
		r.slow = append(r.slow, e)
	}
}

func (r *reference) noteOverrun(input []byte, e extent) {
	if len(r.overran) == 0 || len(input) < len(r.shortestOverrun) {
		r.shortestOverrun = input
	}
	r.overran = append(r.overran, e)
	r.cancelExcluded()
}

func (r *reference) cancelExcluded() {
	for e, cancel := range r.underWay {
		if r.excludes(*e) {
			cancel()
		}
	}
}

// excludes reports whether the reference is no longer asked about e. Once it has
// proved to be a brute force, the extents that merely took long go too.
func (r *reference) excludes(e extent) bool {
	return r.asHardAsAny(e, r.overran) || len(r.overran) > 0 && r.asHardAsAny(e, r.slow)
}

// asHardAsAny ignores the bits of another extent if larger numbers have been answered.
func (r *reference) asHardAsAny(e extent, others []extent) bool {
	return slices.ContainsFunc(others, func(other extent) bool {
		return e.length >= other.length && (e.bits >= other.bits || other.bits < r.most.bits)
	})
}

// canAnswer reports whether an input is smaller than those that the reference could not finish.
func (r *reference) canAnswer(input []byte) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.Path != "" && (len(r.overran) == 0 || !r.asHardAsAny(extentOf(input), r.overran))
}

// distrusts reports whether a case has turned out to be as large as one that the
// reference could not finish. Had the runs not overlapped, it would never have been
// asked; and at that size a brute force may crash or answer wrongly.
func (r *reference) distrusts(c *search.Case) bool {
	if len(r.overran) == 0 || !c.Origin.FromSpec || r.canAnswer(c.Input) {
		return false
	}
	r.skipped++
	return true
}
