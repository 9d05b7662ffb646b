package evaluate

import (
	"cairn/judge/internal/problem"
	"cairn/runner"
)

// multiPass is the kind in which a solution is run again on an input that the
// checker or the interactor has made from the pass before.
func multiPass(task *problem.Task) Kind {
	pass := batch(task)
	if task.Interactor != nil {
		pass = interactive(task)
	}
	kind := pass
	kind.Name, kind.Dialogue, kind.FixedAnswers = "multi-pass", true, true
	kind.NeedsAnswers = pass.Transcript && pass.NeedsAnswers
	kind.wire = func(job *runner.Job, built Judges) {
		pass.wire(job, built)
		job.Passes = task.Passes
	}
	return kind
}
