package grade

import (
	"bytes"
	"context"
	"io"
	"slices"

	"cairn/judge/internal/inorder"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/testset"
	"cairn/runner"
)

// LongestShown is the most of a sample's input, answer or output that is shown.
const LongestShown = 1 << 20

// withWholeSamples returns the results with [TestResult.WholeOutput] set.
func (g *Grader) withWholeSamples(ctx context.Context, problems []problem.Entry, results []Result) []Result {
	byID := map[string]*problem.Problem{}
	for _, entry := range problems {
		byID[entry.ID] = entry.Problem
	}
	whole := slices.Clone(results)
	inorder.Do(ctx, g.Builder.Pool.Slots(), len(results), func(ctx context.Context, i int) error {
		// Feedback shows no whole output where a problem includes code, which it might give away.
		if p := byID[results[i].Problem]; p != nil && len(p.Included) == 0 {
			whole[i].Tests = changed(results[i].Tests, func(test *TestResult) {
				test.WholeOutput = g.wholeOutput(ctx, p, results[i], *test)
			})
		}
		return nil
	})
	return whole
}

// wholeOutput runs a failed sample again if its evidence is only an excerpt. It
// returns "" for any other test, and if the program prints something else this time.
func (g *Grader) wholeOutput(ctx context.Context, p *problem.Problem, result Result, failed TestResult) string {
	if failed.Evidence == nil || !failed.Evidence.Cut || failed.Verdict != runner.WA && failed.Verdict != runner.RE {
		return ""
	}
	set, limits, err := g.Prepare(ctx, p)
	if err != nil {
		return ""
	}
	i := slices.IndexFunc(set.Tests, func(test testset.Test) bool { return test.Sample && test.Name == failed.Name })
	if i < 0 {
		return ""
	}
	program, err := (&testset.Tool{Builder: g.Builder, Code: p.Solution(result.Code)}).Build(ctx)
	if err != nil {
		return ""
	}
	job := set.Solution(program, result.Source, limits).On(set.Tests[i].TestRules).Job
	job.Dialogue = true
	var output headOfOutput
	sample := set.Tests[i].ForRunner()
	sample.Output = func() (io.Writer, error) {
		output.kept.Reset()
		return &output, nil
	}
	run, err := job.Run(ctx, g.Builder.Pool, sample)
	switch {
	case err != nil || run.Evidence == nil || run.Evidence.Digest != failed.Evidence.Digest:
		return ""
	case set.Kind.Transcript:
		return run.Dialogue
	}
	return output.kept.String()
}

// A headOfOutput keeps one byte more than is shown, as a sign that there was more.
type headOfOutput struct{ kept bytes.Buffer }

func (h *headOfOutput) Write(p []byte) (int, error) {
	h.kept.Write(p[:min(len(p), LongestShown+1-h.kept.Len())])
	return len(p), nil
}
