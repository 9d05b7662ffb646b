package grade

import (
	"bytes"
	"context"
	"io"

	"cairn/judge/internal/inorder"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/testset"
	"cairn/runner"
)

// LongestShown is the most of a sample's input, answer or output that is shown.
const LongestShown = 1 << 20

// CompleteSamples sets WholeOutput for the samples that the results of a problem
// failed, where the evidence is only an excerpt. It runs those samples again. A
// program that prints something else this time keeps its excerpt.
func (g *Grader) CompleteSamples(ctx context.Context, p *problem.Problem, results []*Result) {
	inorder.Do(ctx, g.Builder.Pool.Slots(), len(results), func(ctx context.Context, i int) error {
		for j, test := range results[i].Tests {
			if test.Evidence != nil && test.Evidence.Cut && (test.Verdict == runner.WA || test.Verdict == runner.RE) {
				results[i].Tests[j].WholeOutput = g.wholeOutput(ctx, p, results[i], test)
			}
		}
		return nil
	})
}

func (g *Grader) wholeOutput(ctx context.Context, p *problem.Problem, result *Result, failed TestResult) string {
	set, limits, err := g.Prepare(ctx, p)
	if err != nil {
		return ""
	}
	for _, test := range set.Tests {
		if test.Name != failed.Name || !test.Sample {
			continue
		}
		program, err := (&testset.Tool{Builder: g.Builder, Code: p.Solution(result.Code)}).Build(ctx)
		if err != nil {
			return ""
		}
		var output headOfOutput
		job, again := set.Solution(program, result.Source, limits).Job, test.ForRunner()
		job.Dialogue, again.Output = true, func() (io.Writer, error) {
			output.kept.Reset()
			return &output, nil
		}
		run, err := job.Run(ctx, g.Builder.Pool, again)
		if err != nil || run.Evidence == nil || run.Evidence.Digest != failed.Evidence.Digest {
			return ""
		} else if set.Kind.Transcript {
			return run.Dialogue
		}
		return output.kept.String()
	}
	return ""
}

// A headOfOutput keeps one byte more than is shown, as a sign that there was more.
type headOfOutput struct{ kept bytes.Buffer }

func (h *headOfOutput) Write(p []byte) (int, error) {
	h.kept.Write(p[:min(len(p), LongestShown+1-h.kept.Len())])
	return len(p), nil
}
