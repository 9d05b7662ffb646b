package evaluate

import (
	"context"
	"errors"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/runner"
	"cairn/runner/sandbox"
)

// A Program is built and ready to run. A copy's Job may be changed, as for other
// arguments or a shorter limit.
type Program struct {
	// Path names its source in messages.
	Path  string
	Built lang.Program
	Job   runner.Job

	builder *lang.Builder
	// under is set for a solution. It gives the program's job with a test's own limits.
	under func(built lang.Program, own config.Limits) runner.Job
}

// On returns a solution as a contestant's runs on one test, which may have its own limits.
func (p Program) On(test problem.TestRules) Program {
	if p.under != nil && test.Limits != (config.Limits{}) {
		job := p.under(p.Built, test.Limits)
		// A runtime's command line may hold the memory limit.
		p.Job.Program.Args, p.Job.Program.Env = job.Program.Args, job.Program.Env
		p.Job.Program.Snapshot = job.Program.Snapshot
		p.Job.Limits.Time, p.Job.Limits.Memory = job.Limits.Time, job.Limits.Memory
	}
	return p
}

// Rebuilt returns a solution that was only recalled, with the build that lets it run.
func (p Program) Rebuilt(built lang.Program) Program {
	program := p.under(built, config.Limits{}).Program
	p.Built, p.Job.Program.Dir, p.Job.Program.Snapshot = built, program.Dir, program.Snapshot
	return p
}

// Alone returns a program that no task judges, such as a generator. Where a test
// has an answer, the output is compared with it by tokens.
func Alone(builder *lang.Builder, built lang.Program, path string, limits config.Limits, args ...string) Program {
	return Program{Path: path, Built: built, Job: built.Job(limits, args...), builder: builder}
}

// Run runs the program on one test, and words the result and the error for the
// author of its source.
func (p Program) Run(ctx context.Context, test runner.Test) (runner.Result, error) {
	result, err := p.Job.Run(ctx, p.builder.Pool, test)
	if errors.Is(err, sandbox.ErrNotExecutable) && p.Built.Toolchain.Kind == config.ExecutableKind {
		return result, fault.Of(p.Path, "cannot be started").
			WithFix("name one of this machine's system programs on its #! line, or supply its source")
	} else if err != nil {
		return result, fault.About(p.Path, "run %s: %w", p.Path, err)
	}
	err = p.Confirm(ctx, test, result)
	result.Message, result.Fault = p.Built.Rename(result.Message), p.Built.Rename(result.Fault)
	return result, err
}

// Confirm returns an error if a result cannot be laid to the program: a runtime
// that does not start here fails just as a program would, and so does a source
// whose text was misread, or whose driver is wrong.
func (p Program) Confirm(ctx context.Context, test runner.Test, result runner.Result) error {
	if p.Built.Doubt != nil && !HasFullMarks(result) {
		return p.Built.Doubt
	}
	if err := confirmUnderCPython(ctx, p.builder, p.Built.Source, p.Job, test, result); err != nil {
		return err
	}
	if err := p.Built.BlameDriver(result.Message); err != nil {
		return err
	}
	if result.Verdict != runner.RE && result.ExitCode <= 0 {
		return nil
	}
	return p.builder.Check(ctx, p.Built.Toolchain)
}

// HasFullMarks reports whether a result is known to have lost no marks.
func HasFullMarks(result runner.Result) bool {
	credit := result.Credit
	return result.Verdict == runner.AC && (credit == nil || credit.OutOf > 0 && credit.Points >= credit.OutOf)
}
