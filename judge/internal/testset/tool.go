package testset

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/progress"
	"cairn/runner"
	"cairn/runner/sandbox"
)

// A Tool is one of a problem's own programs. It runs confined like any other,
// and is built when first needed. It is safe for concurrent use.
type Tool struct {
	Builder *lang.Builder
	Code    lang.Code
	Limits  config.Limits
	Bar     *progress.Bar

	read  memo.Map[struct{}, *lang.Source]
	built memo.Map[struct{}, lang.Program]
}

// A Failure is a run of a Tool that did not end well.
type Failure struct {
	Path   string
	Call   string // what it was doing, such as "answering samples/1"
	Result runner.Result
}

func (f *Failure) Error() string {
	hint := "fix the program"
	if key := map[runner.Verdict]string{runner.TLE: "time", runner.MLE: "memory", runner.OLE: "output"}[f.Result.Verdict]; key != "" {
		hint += ", or raise setter." + key + " in config.toml"
	}
	return fmt.Sprintf("%s failed when %s: %s; %s", f.Path, f.Call, f.Result.Message, hint)
}

// An Unavailable is one of a problem's programs, in a language that cannot run here.
type Unavailable struct{ Path, Reason string }

func (u *Unavailable) Error() string { return u.Path + ": " + u.Reason }

func (t *Tool) source(ctx context.Context) (*lang.Source, error) {
	return t.read.Get(ctx, struct{}{}, func() (*lang.Source, error) {
		source, err := t.Builder.Read(ctx, t.Code)
		if missing := new(lang.MissingError); errors.As(err, &missing) {
			err = &Unavailable{t.Code.Path, strings.TrimPrefix(missing.Error(), t.Code.Path+": ")}
		}
		return source, err
	})
}

// Build returns the built program. Here a compile error is an error.
func (t *Tool) Build(ctx context.Context) (lang.Program, error) {
	return t.built.Get(ctx, struct{}{}, func() (lang.Program, error) {
		source, err := t.source(ctx)
		if err != nil {
			return lang.Program{}, err
		}
		defer t.Bar.Doing("building " + t.Code.Path)()
		program, err := t.Builder.Build(ctx, source)
		if err == nil && program.Failure != "" {
			err = fmt.Errorf("%s does not build; fix it:\n%s", t.Code.Path, program.Failure)
		}
		return program, err
	})
}

// Run runs the tool. If it crashes or passes a limit, the error is a [Failure].
func (t *Tool) Run(ctx context.Context, call string, test runner.Test, args ...string) error {
	program, err := t.Build(ctx)
	if err != nil {
		return err
	}
	return t.must(ctx, call, program.Job(t.Limits, args...), test)
}

// must runs a job of the tool's, once it is built.
func (t *Tool) must(ctx context.Context, call string, job runner.Job, test runner.Test) error {
	program, _ := t.Build(ctx)
	result, err := Run(ctx, t.Builder, program, t.Code.Path, job, test)
	if err != nil || result.Verdict == runner.AC {
		return err
	}
	return &Failure{Path: t.Code.Path, Call: call, Result: result}
}

// Run runs a job of the program that was built from path, and words its result
// and its error for that file's author.
func Run(ctx context.Context, b *lang.Builder, program lang.Program, path string, job runner.Job, test runner.Test) (runner.Result, error) {
	result, err := job.Run(ctx, b.Pool, test)
	if errors.Is(err, sandbox.ErrNotExecutable) && program.Toolchain.Kind == config.ExecutableKind {
		return result, fmt.Errorf("%s cannot be started: name one of this machine's system programs on its #! line, or supply its source", path)
	} else if err != nil {
		return result, fmt.Errorf("run %s: %w", path, err)
	}
	result.Message = program.Rename(result.Message)
	return result, Confirm(ctx, b, program, job, test, result)
}

// Confirm returns an error if a result cannot be laid to the program: a runtime
// that does not start here fails just as a program would, and so does a source
// whose text was misread.
func Confirm(ctx context.Context, b *lang.Builder, program lang.Program, job runner.Job, test runner.Test, result runner.Result) error {
	if program.Doubt != nil && !isFull(result) {
		return program.Doubt
	}
	if err := confirmUnderCPython(ctx, b, program.Source, job, test, result); err != nil {
		return err
	}
	if result.Verdict != runner.RE {
		return nil
	}
	return b.Check(ctx, program.Toolchain)
}

// isFull reports whether a result is known to have lost no marks.
func isFull(result runner.Result) bool {
	credit := result.Credit
	return result.Verdict == runner.AC && (credit == nil || credit.OutOf > 0 && credit.Points >= credit.OutOf)
}
