// Package evaluate runs one submission on one test, by a task's rules. Each kind
// of task has a file here, and a case in [KindOf].
//
// A verdict is a value. An error means that the result cannot be laid to the
// submission: the judge, the problem or the machine is at fault.
package evaluate

import (
	"path"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/runner"
	"cairn/runner/sandbox"
)

// Judges are a task's checker and interactor, built. Either may be nil.
type Judges struct{ Checker, Interactor *runner.Checker }

// An Evaluator judges by one task's rules. It is safe for concurrent use.
type Evaluator struct {
	Task   *problem.Task
	Kind   Kind
	Judges Judges

	builder   *lang.Builder
	testFiles map[string]bool // the names that any test puts in the working folder
}

// New returns the evaluator of a task that has the tests given.
func New(builder *lang.Builder, task *problem.Task, tests []problem.TestRules, built Judges) *Evaluator {
	e := &Evaluator{Task: task, Kind: KindOf(task), Judges: built, builder: builder, testFiles: map[string]bool{}}
	for _, test := range tests {
		for name := range test.Files {
			e.testFiles[name] = true
		}
	}
	return e
}

// Judging returns the task's rules as a job with no program, for [runner.Job.Check].
func (e *Evaluator) Judging() runner.Job {
	job := runner.Job{Rule: e.Task.Rule, InputFile: e.Task.InputFile, OutputFile: e.Task.OutputFile}
	e.Kind.wire(&job, e.Judges)
	return job
}

// Solution returns a built solution, to be judged by the task's rules under limits.
// Messages call it path. For a test's own limits, see [Program.On].
func (e *Evaluator) Solution(built lang.Program, path string, limits config.Limits) Program {
	under := func(built lang.Program, own config.Limits) runner.Job {
		if e.Task.Unscaled {
			built = built.Unscaled()
		}
		return built.Job(own.Over(limits))
	}
	alone, job := under(built, config.Limits{}), e.Judging()
	job.Program, job.Limits = alone.Program, alone.Limits
	job.Program.Files = e.OwnFiles(built)
	conditions := e.Task.Conditions
	job.RefuseThreads, job.ReadOnly = conditions.RefuseThreads, conditions.Writing == problem.NoWriting
	job.AnyExitStatus = conditions.AnyExitStatus
	if conditions.Writing == problem.WritingLikeOutput {
		job.Limits.Scratch = job.Limits.Output
	}
	return Program{Path: path, Built: built, Job: job, builder: e.builder, under: under}
}

// OwnFiles returns those of a program's files that belong in its working folder.
func (e *Evaluator) OwnFiles(program lang.Program) []string {
	if !e.Task.Conditions.OwnFiles {
		names := program.DataNames()
		if e.startsAmongTestFiles(program) {
			names = slices.DeleteFunc(program.FileNames(), lang.IsTrialFile)
		}
		return slices.DeleteFunc(names, func(name string) bool {
			top, _, _ := strings.Cut(name, "/")
			return top == e.Task.InputFile || top == e.Task.OutputFile
		})
	}
	names := program.FileNames()
	// A lone source is needed there only to import a test's files. Its name is not
	// its author's, so a test's file of that name is not meant to replace it.
	if len(names) == 1 && (len(e.testFiles) == 0 || e.testFiles[names[0]]) {
		return nil
	}
	return names
}

// startsAmongTestFiles reports whether a program is a script that can run from the working
// folder. It then finds a test's files beside itself too, and not its author's copies.
func (e *Evaluator) startsAmongTestFiles(program lang.Program) bool {
	if len(e.testFiles) == 0 {
		return false
	}
	names := program.FileNames()
	return slices.ContainsFunc(program.Job(config.Limits{}).Program.Args[1:], func(arg string) bool {
		name, own := strings.CutPrefix(path.Clean(arg), sandbox.ProgramDir+"/")
		return own && slices.Contains(names, name) && !e.testFiles[name]
	})
}
