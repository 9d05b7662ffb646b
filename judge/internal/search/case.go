package search

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"time"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/testset"
	"cairn/runner"
)

// A Case is an input, and its answer once the reference has given one.
type Case struct {
	Input []byte
	// Origin is empty if the input was Shrunk from another.
	Origin Origin
	Shrunk bool
	// Like is the test whose arguments, files and rule the case has.
	Like testset.Test

	Answered   bool
	Answer     []byte
	AnswerTime time.Duration
}

// Test returns the case as the runner takes it. Without an answer, an output is not compared.
func (c *Case) Test() runner.Test {
	test := c.Like.Like(runner.Bytes(c.Input), nil)
	if c.Answered {
		test.Answer = runner.Bytes(c.Answer)
	}
	return test
}

// Ask runs a reference on the input. If that ends well, what it printed is the answer.
func (c *Case) Ask(ctx context.Context, reference evaluate.Program) (runner.Result, error) {
	if doubt := reference.Built.Doubt; doubt != nil {
		return runner.Result{}, fault.In(reference.Path, "%w", doubt)
	}
	test := c.Like.Like(runner.Bytes(c.Input), nil)
	output, result, err := Output(ctx, reference, test, reference.Job.Limits.Output)
	if err == nil && result.Verdict == runner.AC {
		c.Answered, c.Answer, c.AnswerTime = true, output, result.Time
	}
	return result, err
}

// WithTime returns the program under another time limit.
func WithTime(program evaluate.Program, limit time.Duration) evaluate.Program {
	program.Job.Limits.Time = limit
	return program
}

// Output runs a program, and returns the first bytes that it prints.
func Output(ctx context.Context, p evaluate.Program, test runner.Test, most int64) ([]byte, runner.Result, error) {
	output := &prefix{most: most}
	test.Output = func() (io.Writer, error) {
		output.data = nil
		return output, nil
	}
	result, err := p.Run(ctx, test)
	return output.data, result, err
}

// A prefix keeps the start of what is written to it.
type prefix struct {
	data []byte
	most int64
}

func (p *prefix) Write(data []byte) (int, error) {
	room := p.most - int64(len(p.data))
	p.data = append(p.data, data[:min(int64(len(data)), room)]...)
	return len(data), nil
}

// Keep stores an input or an answer in the cache, and returns its path.
func Keep(ctx context.Context, c *cache.Cache, data []byte) (string, error) {
	const name = "input.txt"
	dir, err := c.Dir(ctx, "findings", cache.KeyOf(string(data)), func(dir string) error {
		return os.WriteFile(filepath.Join(dir, name), data, 0o644)
	})
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, name), nil
}
