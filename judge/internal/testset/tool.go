package testset

import (
	"context"
	"errors"
	"fmt"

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
	Path    string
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

func (t *Tool) source(ctx context.Context) (*lang.Source, error) {
	return t.read.Get(ctx, struct{}{}, func() (*lang.Source, error) {
		source, err := t.Builder.Read(ctx, lang.Code{Path: t.Path})
		if missing, ok := err.(*lang.MissingError); ok {
			err = fmt.Errorf("%s: %v", t.Path, missing)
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
		defer t.Bar.Doing("building " + t.Path)()
		program, err := t.Builder.Build(ctx, source)
		if err == nil && program.Failure != "" {
			err = fmt.Errorf("%s does not build; fix it, keeping it to one file:\n%s", t.Path, program.Failure)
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
	result, err := program.Job(t.Limits, args...).Run(ctx, t.Builder.Pool, test)
	if err != nil {
		return RunError(t.Path, program, err)
	}
	if result.Verdict == runner.AC {
		return nil
	}
	if result.Verdict == runner.RE {
		if err := t.Builder.Check(ctx, program.Toolchain); err != nil {
			return err
		}
	}
	result.Message = program.Rename(result.Message)
	return &Failure{Path: t.Path, Call: call, Result: result}
}

// RunError explains an error from running the program that was built from path.
func RunError(path string, program lang.Program, err error) error {
	if errors.Is(err, sandbox.ErrNotExecutable) && program.Toolchain.Kind == config.ExecutableKind {
		return fmt.Errorf("%s cannot be started: name one of this machine's system programs on its #! line, or supply its source", path)
	}
	return fmt.Errorf("run %s: %w", path, err)
}
