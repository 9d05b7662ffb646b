package evaluate

import (
	"cmp"

	"cairn/judge/internal/problem"
	"cairn/runner"
)

// interactive is the kind in which a solution talks with the interactor. That
// decides alone, unless it is testlib's and leaves an output for a checker.
func interactive(task *problem.Task) Kind {
	return Kind{
		Name: "interactive", Dialogue: true, Transcript: true,
		Reader: task.Interactor, Decider: cmp.Or(task.Checker, task.Interactor), ReaderRole: "interactor",
		NeedsAnswers: task.Checker != nil && task.Interactor.Convention == runner.Testlib,
		wire: func(job *runner.Job, built Judges) {
			job.Checker, job.Interactor = built.Checker, built.Interactor
		},
	}
}
