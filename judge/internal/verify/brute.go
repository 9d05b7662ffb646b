package verify

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/inputspec"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/search"
	"cairn/judge/internal/text"
	"cairn/runner"
)

const (
	bruteInputs = 60 // from the spec, and half as many from the generator
	// bruteTime is how long a brute force gets for one input, and bruteTimeouts on
	// how many it may run out of that before larger ones are left alone.
	bruteTime     = 400 * time.Millisecond
	bruteTimeouts = 2
	// bruteBudget is the CPU time after which no more inputs are begun.
	bruteBudget = 3 * time.Second
	// enoughCompared is how many comparisons make inputs with large numbers needless.
	enoughCompared = 10
)

// A comparison is a search in which the brute force gives the answers. The one program
// under test is the reference, or else the stored answers stand in for it.
type comparison struct {
	*verification
	inputs       *search.Inputs
	brute, rival evaluate.Program // the rival is the reference, and has no path if there is none

	mu       sync.Mutex
	compared int
	timeouts int
	spent    time.Duration
	excuse   string // why the brute force first gave no answer
}

func (v *verification) checkBrute(ctx context.Context) {
	if r := v.reference; r != nil && (r.err != nil || r.result.Verdict == runner.CE) {
		return
	}
	defer v.Bar.Doing("comparing with " + v.Names.Path(v.p.Brute.Path))()
	type stored struct {
		Compared int
		Findings []Finding
	}
	key := []string{"brute force", v.testsKey(), v.keyOf(ctx, v.p.Brute), v.keyOf(ctx, v.p.Reference), v.inputsKey(ctx)}
	got, err := remember(ctx, v, key, func() (stored, error) {
		b := &comparison{verification: v}
		findings, err := b.run(ctx)
		return stored{b.compared, findings}, err
	})
	v.report.BruteInputs = got.Compared
	v.add(got.Findings...)
	v.addError(err, v.p.Brute.Path)
}

func (b *comparison) run(ctx context.Context) (_ []Finding, err error) {
	if b.brute, err = b.buildSolution(ctx, b.p.Brute); err != nil {
		return nil, err
	}
	if b.p.Reference.Exists() {
		if b.rival, err = b.buildSolution(ctx, b.p.Reference); err != nil {
			return nil, err
		}
	}
	b.inputs = b.newInputs(ctx)
	cases := b.smallCases(ctx)
	found, err := b.search(ctx, cases, bruteTime, func(c *search.Case) bool {
		b.mu.Lock()
		defer b.mu.Unlock()
		return b.timeouts < bruteTimeouts && b.spent < bruteBudget && (b.compared < enoughCompared || isSmall(c.Input))
	})
	if err == nil && b.compared == 0 && len(cases) > 0 {
		// It may be slow to start, as when it fills a table.
		found, err = b.search(ctx, cases[:1], 10*bruteTime, func(*search.Case) bool { return true })
	}
	switch {
	case err != nil:
		return nil, err
	case len(found) > 0:
		f := found[0].Shrunk
		return []Finding{{Level: Error, Kind: bruteMismatch, File: b.rivalFile(f.Case), Test: f.Origin.Test,
			Message: f.Result.Message, Input: string(f.Input),
			Hint: "work the answer out by hand, and correct the one that is wrong; " +
				"if the input is not valid, tighten the input format"}}, nil
	case b.compared == 0:
		return []Finding{{Level: Warning, Kind: bruteUnused, File: b.brute.Path,
			Message: fmt.Sprintf("the brute force %s was never compared: %s",
				b.name(b.brute.Path), cmp.Or(b.excuse, "there is no small input")),
			Hint: "give it small inputs: a sample, an input format, or small tests from the generator"}}, nil
	}
	return nil, nil
}

// search takes the cases in order while they are worth it, and gives the brute force a time for each.
func (b *comparison) search(ctx context.Context, cases []*search.Case, limit time.Duration,
	worthIt func(*search.Case) bool) ([]search.Finding, error) {
	b.brute.Job.Limits.Time = time.Duration(float64(limit) * b.brute.Built.Toolchain.TimeFactor)
	loop := &search.Loop{
		Programs: 1, Workers: b.workers(), Answer: b.answer, Try: b.try,
		More: func(turn int) bool { return turn < len(cases) && worthIt(cases[turn]) },
		Make: func(_ context.Context, turn int) (*search.Case, error) { return cases[turn], nil },
	}
	loop.Shrink = func(ctx context.Context, f *search.Failure) (*search.Failure, error) {
		if f.Origin.Test != "" {
			return f, nil
		}
		return shrink(ctx, loop, b.inputs, f, nil), nil
	}
	return loop.Run(ctx)
}

var largeNumber = memo.Regexp(`(?:^|[^0-9.])[0-9]{5}`)

func isSmall(input []byte) bool {
	return len(input) <= search.SmallBytes && !largeNumber().Match(input)
}

// effort guesses how hard an input is for a brute force: it adds up the numbers,
// and the lengths of other words.
func effort(input []byte) (sum float64) {
	for word := range bytes.FieldsSeq(input) {
		var value float64
		if _, err := fmt.Sscanf(string(word), "%f", &value); err != nil || math.IsNaN(value) {
			value = float64(len(word))
		}
		sum += 1 + max(value, -value)
	}
	return sum
}

// smallCases returns different inputs that are short, the easiest first.
func (b *comparison) smallCases(ctx context.Context) []*search.Case {
	var cases []*search.Case
	for _, test := range b.set.Tests {
		if test.Input.Size > search.SmallBytes || b.invalid[test.Name] {
			continue
		}
		if input, err := test.Input.Bytes(); err == nil {
			cases = append(cases, &search.Case{Input: input, Origin: search.Origin{Test: test.Name}, Like: test})
		}
	}
	if b.p.Reference.Exists() {
		origins := smallOrigins(b.inputs)
		made := make([]*search.Case, len(origins))
		each(ctx, b.workers(), len(made), func(i int) { made[i] = makeValid(ctx, b.inputs, origins[i]) })
		cases = append(cases, made...)
	}
	return easiestFirst(cases)
}

// smallOrigins stays far below the sizes of other searches, as a brute force may take exponential time.
func smallOrigins(inputs *search.Inputs) (origins []search.Origin) {
	modes := inputs.SmallModes
	for i := range bruteInputs * 3 / 2 {
		if i < bruteInputs && inputs.Spec != nil {
			size := inputspec.Size{Lengths: i / 6, Values: i%6*2 + i/4}
			origins = append(origins, search.Origin{Seed: uint64(i), FromSpec: true, Size: size})
		} else if inputs.HasGenerator() && len(modes) > 0 && (i >= bruteInputs || i%2 == 0) {
			origins = append(origins, search.Origin{Seed: uint64(i + 1), Mode: modes[i/2%len(modes)]})
		}
	}
	return origins
}

// easiestFirst drops the cases that are nil, long or repeated, and puts those with large numbers last.
func easiestFirst(cases []*search.Case) []*search.Case {
	var small, large []*search.Case
	efforts := map[string]float64{}
	for _, c := range cases {
		if c == nil || len(c.Input) > search.SmallBytes {
			continue
		}
		if _, seen := efforts[string(c.Input)]; seen {
			continue
		}
		efforts[string(c.Input)] = effort(c.Input)
		if isSmall(c.Input) {
			small = append(small, c)
		} else {
			large = append(large, c)
		}
	}
	byEffort := func(x, y *search.Case) int { return cmp.Compare(efforts[string(x.Input)], efforts[string(y.Input)]) }
	slices.SortStableFunc(small, byEffort)
	slices.SortStableFunc(large, byEffort)
	return append(small, large...)
}

// answer runs the brute force. That it crashes or is slow is no finding.
func (b *comparison) answer(ctx context.Context, c *search.Case) (usable bool, err error) {
	result, err := c.Ask(ctx, b.brute)
	if err != nil || c.Shrunk {
		return c.Answered, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.spent += result.Time
	if result.Verdict == runner.TLE {
		b.timeouts++
	}
	if !c.Answered {
		b.excuse = cmp.Or(b.excuse, "it got "+outcome(result.Verdict, b.describeOrigin(c), result.Message))
		return false, nil
	}
	b.compared++
	// With an interactor, all that can be learnt is whether the reference passes a new input.
	return !b.kind.Transcript || c.Origin.Test == "", nil
}

func (b *comparison) rivalFile(c *search.Case) string {
	return cmp.Or(b.rival.Path, c.Like.Origin.Answer)
}

// try returns a failure whose message is that of the finding.
func (b *comparison) try(ctx context.Context, _ int, c *search.Case) (_ *search.Failure, err error) {
	failure := func(format string, args ...any) *search.Failure {
		return &search.Failure{Case: c,
			Result: runner.Result{Verdict: runner.WA, Message: fmt.Sprintf(format, args...)}}
	}
	who, brute, origin := b.name(b.rivalFile(c)), b.name(b.brute.Path), b.describeOrigin(c)
	rival := &search.Case{Input: c.Input, Like: c.Like, Answered: true}
	if b.rival.Path == "" {
		who = "the answer " + who
		rival.Answer, err = c.Like.Answer.Bytes()
	} else {
		var result runner.Result
		result, err = rival.Ask(ctx, b.rival)
		if err == nil && result.Verdict != runner.AC {
			got := outcome(result.Verdict, origin, result.Message)
			return failure("%s got %s, where the brute force %s ends well", who, got, brute), nil
		}
	}
	if err != nil || !b.kind.NeedsAnswers {
		return nil, err
	}
	why, err := b.disagreement(ctx, rival, c)
	if why == "" {
		return nil, err
	}
	f := failure("%s disagrees with the brute force %s on %s: it has %s, and the brute force %s",
		who, brute, origin, firstDifference(rival.Answer, c.Answer), firstDifference(c.Answer, rival.Answer))
	if !b.kind.Compares() {
		f.Result.Message += "; the checker says: " + why
	} else if b.p.Rule.Mode.SkipsText() { // the first lines that differ may not be those that count
		f.Result.Message = fmt.Sprintf("%s disagrees with the brute force %s on %s: in the brute force's output, %s",
			who, brute, origin, why)
	}
	return f, nil
}

// disagreement returns why two answers to one input cannot both be right, or "".
func (b *comparison) disagreement(ctx context.Context, rival, brute *search.Case) (string, error) {
	why, err := b.objection(ctx, rival.Test(), runner.Bytes(brute.Answer))
	if err != nil || b.kind.Compares() {
		return why, err
	}
	// A checker may accept an output that is better than the answer, so each of
	// the two is judged by the other.
	if why == "" && b.rival.Path != "" && !b.kind.Transcript {
		why, err = b.objection(ctx, brute.Test(), runner.Bytes(rival.Answer))
	}
	// A checker that rejects the reference on its own answer is reported as such.
	if why != "" && brute.Origin.Test != "" {
		if own, err := b.objection(ctx, rival.Test(), runner.Bytes(rival.Answer)); own != "" || err != nil {
			return "", err
		}
	}
	return why, err
}

// firstDifference quotes the first line of an output that the other does not have there.
func firstDifference(output, other []byte) string {
	lines := bytes.Split(bytes.TrimSpace(output), []byte("\n"))
	others := bytes.Split(bytes.TrimSpace(other), []byte("\n"))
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
