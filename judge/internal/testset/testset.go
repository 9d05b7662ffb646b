// Package testset makes a problem ready to judge with: it takes copies of test files,
// runs the generator and the reference for the rest, and builds the
// checker.
//
// Inputs are keyed by what makes them, and answers by the reference and the
// input's content, so an edit redoes only what depends on it. Judging reads the
// copies, and is not disturbed by edits made meanwhile. Any error means that the
// problem is broken, and names the file at fault.
package testset

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"cairn/judge/internal/config"
	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/progress"
	"cairn/runner"
)

// A Set is a task with its tests and its built checker: all that judging takes. It is
// safe for concurrent use.
type Set struct {
	*evaluate.Evaluator
	Tests []Test // in judging order
	// Key covers what decides a result, besides the program, its limits and the test.
	Key string
	// Stated has the highest limits of the task and its tests, before any are [Overridden].
	// Those of the problem's own programs follow from it.
	Stated config.Limits

	builder *lang.Builder
	bar     *progress.Bar
	task    *problem.Task
	tools   memo.Map[string, *Tool]
}

// Open returns the set of a task whose tests were made elsewhere.
func Open(
	ctx context.Context, builder *lang.Builder, task *problem.Task, tests []Test, stated config.Limits,
) (*Set, error) {
	rules := make([]problem.TestRules, len(tests))
	for i, test := range tests {
		rules[i] = test.TestRules
	}
	s := &Set{Tests: tests, Stated: stated, builder: builder, task: task}
	return s, s.open(ctx, rules)
}

// open builds the checker and the interactor.
func (s *Set) open(ctx context.Context, tests []problem.TestRules) (err error) {
	t := s.task
	s.Key = fmt.Sprintf("%#v %q %q %v %d", t.Rule, t.InputFile, t.OutputFile, t.Conditions, t.Passes)
	var built evaluate.Judges
	if built.Checker, err = s.buildChecker(ctx, t.Checker); err != nil {
		return err
	}
	if built.Interactor, err = s.buildChecker(ctx, t.Interactor); err != nil {
		return err
	}
	s.Evaluator = evaluate.New(s.builder, t, tests, built)
	return nil
}

// A Test is ready to run.
type Test struct {
	problem.TestRules
	Input, Answer Data
	// Origin says what it was made from. It is nil if that was on another machine.
	Origin *problem.Test
	// Key covers all of the test that decides a result.
	Key string
	// ExtrasHash covers its arguments and data files. It is "" if it was made on another machine.
	ExtrasHash string
	// Doubt, if set, says why a program that fails it may be right: its text is in
	// a code page that is not known.
	Doubt string
}

// Confirm returns an error if a result may be the test's doing.
func (t Test) Confirm(result runner.Result) error {
	if t.Doubt != "" && !evaluate.HasFullMarks(result) {
		return errors.New(t.Doubt)
	}
	return nil
}

// ForRunner returns the test as the runner takes it.
func (t Test) ForRunner() runner.Test {
	test := t.Like(t.Input.Open, t.Answer.Open)
	if t.Unanswered {
		test.Answer, test.KeepEvidence = nil, true
	}
	return test
}

// Like returns another test that is judged as this one is. The zero Test will do
// where there is no problem.
func (t Test) Like(input, answer runner.Source) runner.Test {
	return runner.Test{Input: input, Answer: answer,
		Args: t.Args, Files: t.Files, Rule: t.Rule, CheckerArgs: t.CheckerArgs, OutOf: t.OutOf}
}

// buildChecker builds a checker or an interactor, and adds it to the key.
func (s *Set) buildChecker(ctx context.Context, spec *problem.Checker) (*runner.Checker, error) {
	s.Key += ";"
	if spec == nil {
		return nil, nil
	}
	tool := s.Tool(spec.Code)
	program, err := tool.Build(ctx)
	if err != nil {
		return nil, err
	}
	// A runtime that cannot start exits with 1, which would read as a rejection.
	if err := s.builder.Check(ctx, program.Toolchain); err != nil {
		return nil, err
	}
	job := program.Job(higher(tool.Limits, s.task.Conditions.Checking))
	s.Key += fmt.Sprintf("%s %s %q %q", spec.Convention, program.Key, job.Program.Args, job.Program.Env)
	s.Key += fmt.Sprint(spec.Hydro, program.Doubt != nil)
	next, err := s.buildChecker(ctx, spec.Next)
	return &runner.Checker{
		Name: spec.Path, Program: job.Program, Limits: job.Limits,
		Convention: spec.Convention, Hydro: spec.Hydro, Doubt: program.Doubt, Next: next,
	}, err
}

// Tool returns one of the problem's own programs.
func (s *Set) Tool(code lang.Code) *Tool {
	code.Encoding = cmp.Or(code.Encoding, s.task.Encoding)
	tool, _ := s.tools.Get(context.Background(), fmt.Sprint(code), func() (*Tool, error) {
		limits := SetterLimits(s.builder.Config, s.Stated)
		return &Tool{Builder: s.builder, Code: code, Limits: limits, Bar: s.bar}, nil
	})
	return tool
}

// SetterLimits returns the limits of a problem's own programs, which are never
// tighter than those that it sets for contestants.
func SetterLimits(c config.Config, contestants config.Limits) config.Limits {
	own := contestants.Over(c.Limits)
	own.Time *= 2
	return higher(c.Setter, own)
}

func higher(a, b config.Limits) config.Limits {
	return config.Limits{
		Time: max(a.Time, b.Time), Memory: max(a.Memory, b.Memory),
		Output: max(a.Output, b.Output), Threads: max(a.Threads, b.Threads),
	}
}
