package evaluate

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strconv"

	"cairn/judge/internal/config"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/text"
	"cairn/runner"
)

// Outputs is the language of a submission that is the tests' outputs. Its path is a
// folder with an [OutputFile] for each that was handed in.
const Outputs = "outputs"

// OutputFile returns the path of a test's output, by the test's index.
func OutputFile(folder string, test int) string { return filepath.Join(folder, strconv.Itoa(test)) }

// outputOnly is the kind in which contestants have the inputs, and hand in outputs. The
// setter's solutions may still be programs, which run as in a batch task.
func outputOnly(task *problem.Task) Kind {
	kind := batch(task)
	kind.Name, kind.TakesOutputs = "output-only", true
	return kind
}

// MissingOutput is the result of a test for which nothing was handed in.
func MissingOutput(test problem.TestRules) runner.Result {
	message := "no output was handed in"
	if len(test.OutputNames) > 0 {
		message += ": its file is " + text.Safe(test.OutputNames[0])
	}
	return runner.Result{Verdict: runner.WA, Message: message}
}

// CheckOutput judges an output that was handed in, and has so many bytes.
func (e *Evaluator) CheckOutput(
	ctx context.Context, test runner.Test, output io.Reader, size int64, limit config.Size,
) (runner.Result, error) {
	if size > int64(limit) {
		return runner.Result{Verdict: runner.OLE, Message: fmt.Sprintf("the output is larger than %s", limit)}, nil
	}
	return e.Judging().Check(ctx, e.builder.Pool, test, output)
}
