package evaluate

import (
	"context"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/explain"
	"cairn/runner"
)

// Hints returns the lines that may be why a program got a verdict. printed says that
// it gave some output.
func (p Program) Hints(verdict runner.Verdict, printed bool) []explain.Hint {
	return p.Built.Hints(explain.Symptoms{
		Verdict: verdict, Silent: !printed && p.Job.OutputFile == "", StatusCounts: !p.Job.AnyExitStatus,
	})
}

// MayBeCrash reports whether a verdict is one that a crash gives. An overflow of the stack is an MLE.
func MayBeCrash(verdict runner.Verdict) bool { return verdict == runner.RE || verdict == runner.MLE }

// Fault runs a test that crashed with a verdict again, built with checks, and returns the
// fault at which they stop the program. It returns "" if they cannot be had, or find none.
func (p Program) Fault(ctx context.Context, test runner.Test, verdict runner.Verdict) string {
	source, err := p.builder.Debugged(p.Built.Source)
	if err != nil || source == p.Built.Source {
		return ""
	}
	built, err := p.builder.Build(ctx, source)
	if err != nil || built.Failure != "" {
		return ""
	}
	job := p.Job
	job.Program = built.Job(config.Limits{Memory: config.Size(job.Limits.Memory)}).Program
	job.Program.Files, job.Limits = p.Job.Program.Files, source.Toolchain.Widen(job.Limits)
	test.Output = nil
	result, err := job.Run(ctx, p.builder.Pool, test)
	// The checks enlarge every frame, so the overflow may be their own doing.
	if err != nil || verdict != runner.MLE && strings.HasPrefix(result.Fault, explain.StackOverflow) {
		return ""
	}
	return built.Rename(result.Fault)
}
