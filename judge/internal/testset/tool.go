package testset

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/progress"
	"cairn/runner"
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

var limitKeys = map[runner.Verdict]string{runner.TLE: "time", runner.MLE: "memory", runner.OLE: "output"}

// Where makes it a fault of the program's.
func (f *Failure) Where() fault.Place { return fault.Place{File: f.Path} }

func (f *Failure) Error() string {
	hint := "fix the program"
	if key := limitKeys[f.Result.Verdict]; key != "" {
		hint += ", or raise setter." + key + " in config.toml"
	}
	return fmt.Sprintf("%s failed when %s: %s; %s", f.Path, f.Call, f.Result.Message, hint)
}

// An Unavailable is one of a problem's programs, in a language that cannot run here.
type Unavailable struct{ Path, Reason string }

// Where makes it a fault of the program's.
func (u *Unavailable) Where() fault.Place { return fault.Place{File: u.Path} }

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

var noTestlib = memo.Regexp(`[ ']testlib\.h(: No such file|' file not found)`)

// Build returns the built program. Here a compile error is an error.
func (t *Tool) Build(ctx context.Context) (lang.Program, error) {
	return t.built.Get(ctx, struct{}{}, func() (lang.Program, error) {
		source, err := t.source(ctx)
		if err != nil {
			return lang.Program{}, err
		}
		defer t.Bar.Doing("building " + t.Code.Path)()
		program, err := t.Builder.Build(ctx, source)
		if err == nil && noTestlib().MatchString(program.Failure) {
			err = fault.Of(t.Code.Path, "needs testlib.h, which is not here").
				WithFix("get it from github.com/MikeMirzayanov/testlib, and put it beside that file or, for all " +
					"problems, at the top of the workspace, beside problems/")
		} else if err == nil && program.Snag.File != "" {
			err = fault.Of(t.Code.Path, "does not build with %s; correct the one that is wrong:\n%s",
				t.Code.Included.PathOf(program.Snag), program.Failure)
		} else if err == nil && program.Failure != "" {
			err = fault.Of(t.Code.Path, "does not build; fix it:\n%s", program.Failure)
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
	return mustPass(ctx, call, t.alone(program, args...), test)
}

func (t *Tool) alone(built lang.Program, args ...string) evaluate.Program {
	return evaluate.Alone(t.Builder, built, t.Code.Path, t.Limits, args...)
}

// mustPass returns a [Failure] unless the program is accepted.
func mustPass(ctx context.Context, call string, program evaluate.Program, test runner.Test) error {
	result, err := program.Run(ctx, test)
	if err != nil || result.Verdict == runner.AC {
		return err
	}
	return &Failure{Path: program.Path, Call: call, Result: result}
}
