package verify

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"time"

	"cairn/judge/internal/config"
	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/lang"
	"cairn/runner"
)

// A party is a built solution, for inputs that are not among the tests.
type party struct {
	builder *lang.Builder
	path    string
	program lang.Program
	job     runner.Job
}

// party builds one of the setter's solutions, to run under the setter's limits.
func (a *audit) party(ctx context.Context, code lang.Code) (party, error) {
	tool := a.set.Tool(a.p.Solution(code))
	program, err := tool.Build(ctx)
	if err != nil {
		return party{}, err
	}
	return party{a.Builder, code.Path, program, a.set.Solution(program, code.Path, tool.Limits).Job}, nil
}

// run judges the party on a test. A time limit other than 0 replaces its own.
func (p party) run(ctx context.Context, test runner.Test, limit time.Duration) (runner.Result, error) {
	if limit > 0 {
		p.job.Limits.Time = limit
	}
	program := evaluate.Alone(p.builder, p.program, p.path, config.Limits{})
	program.Job = p.job
	return program.Run(ctx, test)
}

// output runs the party and returns what it printed.
func (p party) output(ctx context.Context, test runner.Test, limit time.Duration) ([]byte, runner.Result, error) {
	if p.program.Doubt != nil {
		return nil, runner.Result{}, fmt.Errorf("%s: %w", p.path, p.program.Doubt)
	}
	var printed bytes.Buffer
	test.Output = func() (io.Writer, error) {
		printed.Reset()
		return &printed, nil
	}
	result, err := p.run(ctx, test, limit)
	return printed.Bytes(), result, err
}
