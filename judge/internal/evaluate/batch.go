package evaluate

import (
	"cairn/judge/internal/problem"
	"cairn/runner"
)

// batch is the kind in which a solution reads its input and ends, and then its
// output is compared with the answer or given to the checker.
func batch(task *problem.Task) Kind {
	return Kind{
		Name: "batch", Reader: task.Checker, Decider: task.Checker, ReaderRole: "checker", NeedsAnswers: true,
		wire: func(job *runner.Job, built Judges) { job.Checker = built.Checker },
	}
}
