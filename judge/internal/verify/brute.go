package verify

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"cairn/judge/internal/inorder"
	"cairn/judge/internal/inputspec"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
	"cairn/runner"
)

// This file holds the reference against the brute force.

const (
	smallBytes  = 4 << 10
	smallInputs = 60 // from the format, and half as many from the generator
	// bruteTime is how long a brute force gets for one input, and bruteLapses on
	// how many it may run out of that before larger ones are left alone.
	bruteTime   = 400 * time.Millisecond
	bruteLapses = 2
	// bruteBudget is the CPU time after which no more inputs are begun.
	bruteBudget = 3 * time.Second
	// enoughCompared inputs of small numbers spare it those that are merely short.
	enoughCompared = 10
)

// A duel is the comparison of the two.
type duel struct {
	*audit
	brute, reference party // the latter has no path if there is none

	mu       sync.Mutex
	compared int
	lapses   int
	spent    time.Duration
	excuse   string // why it first gave no answer
}

func (a *audit) checkBrute(ctx context.Context) {
	if r := a.referenceRow(); !a.p.Brute.Exists() || r != nil && (r.err != nil || r.result.Verdict == runner.CE) {
		return
	}
	defer a.Bar.Doing("comparing with " + a.Display(a.p.Brute.Path))()
	type outcome struct {
		Compared int
		Finding  *Finding
	}
	got, err := remember(a, []string{"brute", a.testsKey(), a.keyOf(ctx, a.p.Brute), a.keyOf(ctx, a.p.Reference), a.freshKey(ctx)}, func() (outcome, error) {
		d := &duel{audit: a}
		f, err := d.run(ctx)
		return outcome{d.compared, f}, cmp.Or(ctx.Err(), err)
	})
	if a.report.BruteInputs = got.Compared; err != nil {
		a.add(a.fault(err, a.p.Brute.Path))
	} else if got.Finding != nil {
		a.add(*got.Finding)
	}
}

func (d *duel) run(ctx context.Context) (_ *Finding, err error) {
	if d.brute, err = d.party(ctx, d.p.Brute); err == nil && d.p.Reference.Exists() {
		d.reference, err = d.party(ctx, d.p.Reference)
	}
	if err != nil {
		return nil, err
	}
	samples := d.smallSamples(ctx)
	more := func(i int) bool {
		d.mu.Lock()
		defer d.mu.Unlock()
		return i < len(samples) && d.lapses < bruteLapses && d.spent < bruteBudget &&
			(d.compared < enoughCompared || isSmall(samples[i].input))
	}
	try := func(ctx context.Context, i int) (*Finding, error) { return d.try(ctx, samples[i], 1) }
	tried, found, err := inorder.First(ctx, d.workers(), 0, more, try)
	if found == nil && err == nil && d.compared == 0 && len(samples) > 0 {
		// It may be slow to start, as when it fills a table.
		const patient = 10
		tried = 1
		found, err = d.try(ctx, samples[0], patient)
	}
	switch {
	case err != nil:
		return nil, err
	case found != nil:
		shrinking, cancel := context.WithTimeout(ctx, shrinkTime)
		defer cancel()
		compared, original := d.compared, samples[tried-1]
		if !original.isTest {
			d.shrink(shrinking, original, func(s *sample) bool {
				s.origin = "an input from the format"
				f, _ := d.try(shrinking, s, 1)
				if f == nil || f.Kind != found.Kind || shrinking.Err() != nil {
					return false
				}
				found = f
				return true
			})
		}
		d.compared = compared
		return found, nil
	case d.compared == 0:
		return &Finding{Level: Warning, Kind: bruteUnused, File: d.brute.path,
			Message: fmt.Sprintf("the brute force %s was never compared: %s", d.name(d.brute.path), cmp.Or(d.excuse, "there is no small input")),
			Hint:    "give it small inputs: a sample, an input format, or small tests from the generator"}, nil
	}
	return nil, nil
}

var largeNumber = memo.Regexp(`(?:^|[^0-9.])[0-9]{5}`)

func isSmall(input []byte) bool { return len(input) <= smallBytes && !largeNumber().Match(input) }

// effort guesses how hard an input is for a brute force: it adds up the numbers,
// and the lengths of other words.
func effort(input []byte) (sum float64) {
	for word := range bytes.FieldsSeq(input) {
		var value float64
		if _, err := fmt.Sscanf(string(word), "%f", &value); err != nil || value != value {
			value = float64(len(word))
		}
		sum += 1 + max(value, -value)
	}
	return sum
}

// smallSamples returns different inputs that are short, the easiest first.
func (d *duel) smallSamples(ctx context.Context) (samples []*sample) {
	for _, test := range d.set.Tests {
		if test.Input.Size > smallBytes || d.invalid[test.Name] {
			continue
		}
		if input, err := test.Input.Bytes(); err == nil {
			samples = append(samples, &sample{input: input, origin: test.Name, like: test, isTest: true})
		}
	}
	if modes := d.modes(smallBytes); d.reference.path != "" {
		fresh := make([]*sample, smallInputs*3/2)
		each(ctx, d.workers(), len(fresh), func(i int) {
			if i < smallInputs && d.p.Format != nil {
				fresh[i] = d.fromFormat(ctx, uint64(i), inputspec.Size{Lengths: i / 6, Values: i%6*2 + i/4})
			} else if len(modes) > 0 && (i >= smallInputs || d.p.Format == nil && i%2 == 0) {
				fresh[i] = d.fromGenerator(ctx, uint64(i+1), modes[i/2%len(modes)])
			}
		})
		samples = append(samples, fresh...)
	}
	efforts := map[string]float64{}
	samples = slices.DeleteFunc(samples, func(s *sample) bool {
		if s == nil || len(s.input) > smallBytes {
			return true
		}
		_, seen := efforts[string(s.input)]
		efforts[string(s.input)] = effort(s.input)
		return seen
	})
	rank := func(s *sample) int { return map[bool]int{false: 1}[isSmall(s.input)] }
	slices.SortStableFunc(samples, func(x, y *sample) int {
		return cmp.Or(rank(x)-rank(y), cmp.Compare(efforts[string(x.input)], efforts[string(y.input)]))
	})
	return samples
}

// try compares the two on one input, giving the brute force a multiple of its usual time.
func (d *duel) try(ctx context.Context, s *sample, patience time.Duration) (*Finding, error) {
	// With an interactor there is no answer to compare, and it may hold a brute
	// force to a number of queries. But the reference must pass.
	interactive := d.p.Interactor != nil
	limit := time.Duration(float64(patience*bruteTime) * d.brute.program.Toolchain.TimeFactor)
	plain, result, err := d.brute.output(ctx, s.test(nil), limit)
	if err != nil {
		return nil, err
	}
	d.mu.Lock()
	if d.spent += result.Time; result.Verdict == runner.AC {
		d.compared++
	} else if d.excuse = cmp.Or(d.excuse, "it got "+outcome(result.Verdict, s.origin, result.Message)); result.Verdict == runner.TLE {
		d.lapses++
	}
	d.mu.Unlock()
	if result.Verdict != runner.AC || interactive && (s.isTest || d.reference.path == "") {
		return nil, nil
	}

	f := &Finding{Level: Error, Kind: bruteMismatch, File: d.reference.path, Input: string(s.input),
		Hint: "work the answer out by hand, and correct the one that is wrong; if the input is not valid, tighten the input format"}
	if s.isTest {
		f.Test = s.origin
	}
	var answer []byte
	who := d.name(d.reference.path)
	if d.reference.path == "" {
		f.File, who = s.like.Origin.Answer, "the answer "+d.name(s.like.Origin.Answer)
		answer, err = s.like.Answer.Bytes()
	} else if answer, result, err = d.reference.output(ctx, s.test(nil), 0); err == nil && result.Verdict != runner.AC {
		f.Message = fmt.Sprintf("%s got %s, where the brute force %s ends well", who, outcome(result.Verdict, s.origin, result.Message), d.name(d.brute.path))
		return f, nil
	}
	if err != nil || !d.kind.NeedsAnswers {
		return nil, err
	}
	// A checker may accept an output that is better than the answer, so each of
	// the two is judged by the other.
	objection := func(answer, output []byte) (string, error) {
		return d.objection(ctx, s.test(runner.Bytes(answer)), runner.Bytes(output))
	}
	why, err := objection(answer, plain)
	if why == "" && err == nil && d.p.Checker != nil && d.reference.path != "" && !interactive {
		why, err = objection(plain, answer)
	}
	if why == "" {
		return nil, err
	}
	// A checker that rejects the reference on its own answer is reported as such.
	if d.p.Checker != nil && s.isTest {
		if own, err := objection(answer, answer); own != "" || err != nil {
			return nil, err
		}
	}
	f.Message = fmt.Sprintf("%s disagrees with the brute force %s on %s: it has %s, and the brute force %s",
		who, d.name(d.brute.path), s.origin, firstDifference(answer, plain), firstDifference(plain, answer))
	if d.p.Checker != nil {
		f.Message += "; the checker says: " + why
	}
	return f, nil
}

// firstDifference quotes the first line of an output that the other does not have there.
func firstDifference(output, other []byte) string {
	lines, others := bytes.Split(bytes.TrimSpace(output), []byte("\n")), bytes.Split(bytes.TrimSpace(other), []byte("\n"))
	for i, line := range lines {
		if i < len(others) && slices.EqualFunc(bytes.Fields(line), bytes.Fields(others[i]), bytes.Equal) {
			continue
		}
		quoted := fmt.Sprintf("%.60q", bytes.TrimSpace(line))
		if len(lines) > 1 {
			quoted += fmt.Sprint(" on line ", i+1)
		}
		return quoted
	}
	return text.Count(len(lines), "line")
}
