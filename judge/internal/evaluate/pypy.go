package evaluate

import (
	"context"
	"fmt"

	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/memo"
	"cairn/runner"
)

// wantOfFeature matches the exceptions that an older Python raises at a newer one's code.
var wantOfFeature = memo.Regexp(`\b(Type|Attribute|Name|Import|ModuleNotFound|Syntax|NotImplemented)Error\b`)

// confirmUnderCPython returns an error if a program that PyPy was chosen for has died
// of an exception which CPython does not raise. Its source did not show that need, so
// the failure is not its author's. It changes neither the Python nor a verdict.
func confirmUnderCPython(ctx context.Context, b *lang.Builder, source *lang.Source,
	job runner.Job, test runner.Test, result runner.Result) error {
	const slowness = 10 // CPython's, beside PyPy
	exception := wantOfFeature().FindString(result.Message)
	if source.CPython == nil || result.Verdict == runner.AC || exception == "" {
		return nil
	}
	program, err := b.Build(ctx, source.CPython)
	if err != nil || program.Failure != "" {
		return err
	}
	files := job.Program.Files
	job.Program = program.Job(config.Limits{Memory: config.Size(job.Limits.Memory)}).Program
	job.Program.Files, job.Limits.Time, test.Output = files, slowness*job.Limits.Time, nil
	other, err := job.Run(ctx, b.Pool, test)
	lostThread := other.Verdict == runner.WA && wantOfFeature().MatchString(other.Message)
	if err != nil || other.Verdict == runner.RE || lostThread {
		return err
	}
	return fmt.Errorf("the problem runs Python under PyPy, where the program fails with an exception that "+
		"CPython does not raise (%s): start its source with the line #!/usr/bin/env cpython, or install a newer PyPy",
		source.Rename(result.Message))
}
