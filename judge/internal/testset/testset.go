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
	"slices"
	"strings"
	"sync"

	"cairn/judge/internal/config"
	"cairn/judge/internal/inorder"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/progress"
	"cairn/runner"
)

// A Set is a problem that is ready to judge with. It is safe for concurrent use.
type Set struct {
	Problem *problem.Problem
	Tests   []Test // as in the problem
	// Key covers what decides a result, besides the program, its limits and the test.
	Key string

	builder             *lang.Builder
	bar                 *progress.Bar
	checker, interactor *runner.Checker
	tools               memo.Map[string, *Tool]
	derived             memo.Map[struct{}, config.Duration]
}

// A Test is ready to run.
type Test struct {
	Name          string
	Input, Answer Data
	Spec          *problem.Test
	// Key covers all of the test that decides a result.
	Key string
	// Doubt, if set, says why a program that fails it may be right: its text is in
	// a code page that is not known.
	Doubt string
}

// Confirm returns an error if a result may be the test's doing.
func (t Test) Confirm(result runner.Result) error {
	if t.Doubt != "" && !isFull(result) {
		return errors.New(t.Doubt)
	}
	return nil
}

// ForRunner returns the test as the runner takes it.
func (t Test) ForRunner() runner.Test {
	return t.Like(t.Input.Open, t.Answer.Open)
}

// Like returns another test that is judged as this one is. The zero Test will do
// where there is no problem.
func (t Test) Like(input, answer runner.Source) runner.Test {
	spec := cmp.Or(t.Spec, &problem.Test{})
	return runner.Test{Input: input, Answer: answer,
		Args: spec.Args, Files: spec.Files, Rule: spec.Rule, CheckerArgs: spec.CheckerArgs, OutOf: spec.OutOf}
}

// Prepare makes the problem's tests. It advances bar once for each.
func Prepare(ctx context.Context, builder *lang.Builder, p *problem.Problem, bar *progress.Bar) (*Set, error) {
	if p.Broken != nil {
		return nil, p.Broken
	}
	s := newSet(builder, p, bar)
	defer s.buildAhead(ctx)()
	if err := s.buildCheckers(ctx); err != nil {
		return nil, err
	}
	s.Tests = make([]Test, len(p.Tests))
	err := inorder.Do(ctx, builder.Pool.Slots()+1, len(s.Tests), func(ctx context.Context, i int) (err error) {
		defer bar.Advance(1)
		defer bar.Doing("making " + p.ID + "/" + p.Tests[i].Name)()
		if s.Tests[i], err = s.Make(ctx, &p.Tests[i]); err != nil {
			return err
		}
		return checkTest(builder, p, s.Tests[i])
	})
	if err != nil {
		return nil, err
	}
	// Otherwise a program that prints nothing would be accepted.
	if comparesText(p) && !slices.ContainsFunc(s.Tests, func(t Test) bool { return !t.Answer.IsBlank() }) {
		if file := p.Tests[0].Answer; file != "" {
			return nil, fmt.Errorf("%s is empty, like every other answer of the problem: fill them in, or remove them and add a reference", file)
		}
		return nil, fmt.Errorf("%s prints nothing for any test: it must write each answer to %s", p.Reference.Path, cmp.Or(p.OutputFile, "standard output"))
	}
	if err := s.prove(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

// Open returns a set with its checker and interactor built, and no tests yet.
func Open(ctx context.Context, builder *lang.Builder, p *problem.Problem, bar *progress.Bar) (*Set, error) {
	if p.Broken != nil {
		return nil, p.Broken
	}
	s := newSet(builder, p, bar)
	if err := s.buildCheckers(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

func newSet(builder *lang.Builder, p *problem.Problem, bar *progress.Bar) *Set {
	return &Set{Problem: p, builder: builder, bar: bar, Key: fmt.Sprintf("%#v %q %q %v %d", p.Rule, p.InputFile, p.OutputFile, p.Conditions, p.Passes)}
}

// buildAhead starts building the programs that make the tests, which would
// otherwise be built one after another. A failure shows where the program is used.
func (s *Set) buildAhead(ctx context.Context) (stop func()) {
	p := s.Problem
	tools := map[*Tool]bool{}
	for i, test := range p.Tests {
		if test.Input == "" {
			tools[s.Generator(&p.Tests[i])] = true
		}
	}
	if p.NeedsAnswers() && slices.ContainsFunc(p.Tests, func(test problem.Test) bool { return test.Answer == "" }) {
		tools[s.Tool(Solution(p, p.Reference))] = true
	}
	ctx, cancel := context.WithCancel(ctx)
	var building sync.WaitGroup
	for tool := range tools {
		building.Go(func() { tool.Build(ctx) })
	}
	return func() {
		cancel()
		building.Wait()
	}
}

func (s *Set) buildCheckers(ctx context.Context) (err error) {
	if s.checker, err = s.buildChecker(ctx, s.Problem.Checker); err == nil {
		s.interactor, err = s.buildChecker(ctx, s.Problem.Interactor)
	}
	return err
}

// buildChecker builds a checker or an interactor, and adds it to the key.
func (s *Set) buildChecker(ctx context.Context, spec *problem.Checker) (*runner.Checker, error) {
	if s.Key += ";"; spec == nil {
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
	job := program.Job(higher(tool.Limits, s.Problem.Conditions.Checking))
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
	code.Encoding = cmp.Or(code.Encoding, s.Problem.Encoding)
	tool, _ := s.tools.Get(context.Background(), fmt.Sprint(code), func() (*Tool, error) {
		return &Tool{Builder: s.builder, Code: code, Limits: SetterLimits(s.builder.Config, s.Problem.Limits), Bar: s.bar}, nil
	})
	return tool
}

// Solution returns code as the problem builds a solution: in its dialect, with what it
// includes, under the limits that it promises, and by its language's commands alone.
func Solution(p *problem.Problem, code lang.Code) lang.Code {
	code = p.Dialect(code)
	code.Included, code.NoScripts = p.Included, true
	code.Encoding = cmp.Or(code.Encoding, p.Encoding)
	code.BuildTime, code.BuildMemory = max(code.BuildTime, p.Conditions.Build.Time), p.Conditions.Build.Memory
	return code
}

// Job returns the terms on which a solution is judged under limits.
func (s *Set) Job(solution lang.Program, limits config.Limits) runner.Job {
	if s.Problem.Unscaled {
		solution = solution.Unscaled()
	}
	job, judging := solution.Job(limits), s.Judging()
	judging.Program, judging.Limits = job.Program, job.Limits
	judging.Program.Files = s.ownFiles(solution)
	conditions := s.Problem.Conditions
	judging.RefuseThreads, judging.ReadOnly = conditions.RefuseThreads, conditions.Writing == problem.NoWriting
	if conditions.Writing == problem.WritingLikeOutput {
		judging.Limits.Scratch = judging.Limits.Output
	}
	return judging
}

// ownFiles returns those of a program's files that belong in its working folder.
func (s *Set) ownFiles(program lang.Program) []string {
	if p := s.Problem; !p.Conditions.OwnFiles {
		return slices.DeleteFunc(program.DataNames(), func(name string) bool {
			top, _, _ := strings.Cut(name, "/")
			return top == p.InputFile || top == p.OutputFile
		})
	}
	names := program.FileNames()
	if len(names) != 1 {
		return names
	}
	// A lone source is needed there only to import a test's files. Its name is not
	// its author's, so a test's file of that name is not meant to replace it.
	hasFiles := func(test problem.Test) bool { return len(test.Files) > 0 }
	takesName := func(test problem.Test) bool { return test.Files[names[0]] != "" }
	if !slices.ContainsFunc(s.Problem.Tests, hasFiles) || slices.ContainsFunc(s.Problem.Tests, takesName) {
		return nil
	}
	return names
}

// Judging returns the terms without a program, for [runner.Job.Check].
func (s *Set) Judging() runner.Job {
	p := s.Problem
	return runner.Job{Rule: p.Rule, Checker: s.checker, Interactor: s.interactor, Passes: p.Passes, InputFile: p.InputFile, OutputFile: p.OutputFile}
}

// SetterLimits returns the limits of a problem's own programs, which are never
// tighter than those that it sets for contestants.
func SetterLimits(c config.Config, contestants config.Limits) config.Limits {
	own := contestants.Over(c.Limits)
	own.Time *= 2
	return higher(c.Setter, own)
}

func higher(a, b config.Limits) config.Limits {
	return config.Limits{Time: max(a.Time, b.Time), Memory: max(a.Memory, b.Memory), Output: max(a.Output, b.Output), Threads: max(a.Threads, b.Threads)}
}
