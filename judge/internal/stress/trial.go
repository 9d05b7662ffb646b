package stress

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/testset"
	"cairn/runner"
)

// A finding is an input and what the programs made of it.
type finding struct {
	test   string // the problem's test that it is, if any
	origin origin // otherwise
	input  []byte
	like   testset.Test // it is judged as this one is

	answered      bool // expected is known
	expected      []byte
	referenceTime time.Duration

	got    []byte
	result runner.Result
}

// A capture keeps the start of a program's output.
type capture struct {
	data []byte
	room int64
}

func (c *capture) Write(p []byte) (int, error) {
	c.data = append(c.data, p[:min(int64(len(p)), c.room-int64(len(c.data)))]...)
	return len(p), nil
}

func (c *capture) restart() (io.Writer, error) {
	c.data = nil
	return c, nil
}

// run runs a party and returns at most room bytes of its output. A time limit
// other than 0 replaces the party's own, if it is shorter.
func (h *Hunt) run(ctx context.Context, p *party, test runner.Test, limit time.Duration, room int64, args ...string) ([]byte, runner.Result, error) {
	job, output := p.job, &capture{room: room}
	job.Program.Args = slices.Concat(job.Program.Args, args)
	if limit > 0 {
		job.Limits.Time = min(job.Limits.Time, limit)
	}
	test.Output = output.restart
	result, err := p.with(h.Builder, job).Run(ctx, test)
	return output.data, result, err
}

// runSolution judges the solution on f's input, and on its answer if it has one.
func (h *Hunt) runSolution(ctx context.Context, f *finding, limit time.Duration) error {
	return h.runParty(ctx, &h.solution, f, limit)
}

func (h *Hunt) runParty(ctx context.Context, solution *party, f *finding, limit time.Duration) (err error) {
	const beyondAnswer = 64 << 10 // how much more than the answer is worth showing
	test := f.like.Like(runner.Bytes(f.input), nil)
	if f.answered {
		test.Answer = runner.Bytes(f.expected)
	}
	f.got, f.result, err = h.run(ctx, solution, test, limit, 2*int64(len(f.expected))+beyondAnswer)
	if h.hasDialogue() {
		f.got = []byte(f.result.Dialogue)
	}
	h.notePass(f.result)
	return err
}

func (h *Hunt) notePass(result runner.Result) {
	// A lost update leaves a time that is nearly as good.
	if fastest := h.fastestPass.Load(); result.Verdict == runner.AC && (fastest == 0 || int64(result.Time) < fastest) {
		h.fastestPass.Store(int64(result.Time))
	}
}

// runReference gives f its answer, if the reference ends well.
func (h *Hunt) runReference(ctx context.Context, f *finding, limit time.Duration) (runner.Result, error) {
	output, result, err := h.run(ctx, &h.reference, f.like.Like(runner.Bytes(f.input), nil), limit, h.reference.job.Limits.Output)
	if err == nil && result.Verdict == runner.AC {
		f.answered, f.expected, f.referenceTime = true, output, result.Time
		if h.selfJudging() {
			f.expected = nil
		}
	}
	return result, err
}

// blameReference returns the error for a reference that failed on f's input.
func (h *Hunt) blameReference(ctx context.Context, f *finding, result runner.Result, advice string) error {
	message := fmt.Sprintf("the reference %s failed on the input of seed %d: %s; %s", h.Reference.Path, f.origin.seed, result.Message, advice)
	return h.withInput(ctx, message, f.input)
}

func (h *Hunt) blameGenerator(o origin, result runner.Result) error {
	return fmt.Errorf("the generator %w", &testset.Failure{Path: h.Generator.Path, Call: "given " + o.arguments(), Result: result})
}

// withInput returns an error that shows an input, or says where it is.
func (h *Hunt) withInput(ctx context.Context, message string, input []byte) error {
	const longestShown = 400
	if len(input) <= longestShown {
		return fmt.Errorf("%s\nthe input:\n%s", message, trimEnd(input))
	}
	path, err := h.keep(ctx, input)
	if err != nil {
		return err
	}
	return fmt.Errorf("%s\nthe input is in %s", message, path)
}

// keep stores an input in the cache and returns its path.
func (h *Hunt) keep(ctx context.Context, input []byte) (string, error) {
	const name = "input.txt"
	dir, err := h.Builder.Cache.Dir(ctx, "findings", cache.KeyOf(string(input)), func(dir string) error {
		return os.WriteFile(filepath.Join(dir, name), input, 0o644)
	})
	return filepath.Join(dir, name), err
}

func trimEnd(data []byte) []byte { return bytes.TrimRight(data, " \t\r\n") }
