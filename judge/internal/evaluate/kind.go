package evaluate

import (
	"cairn/judge/internal/problem"
	"cairn/runner"
)

// A Kind is one kind of task, as it applies to one task. Other packages ask it what
// they need to know, and never which kind it is. The zero value has no meaning.
type Kind struct {
	// Name is the manual's word for it, such as "interactive".
	Name string

	// Reader is the first of the task's programs to read what a solution prints, and
	// Decider the last. Both are nil if a rule compares the output with the answer.
	Reader, Decider *problem.Checker
	// ReaderRole is what messages call the Reader.
	ReaderRole string

	// NeedsAnswers says that every test must have one. Otherwise the task's programs
	// get those that there are.
	NeedsAnswers bool
	// Dialogue says that what a solution reads depends on what it has printed, so
	// that its output cannot be judged apart from its run.
	Dialogue bool
	// Transcript says that the Reader takes the output while the solution runs. What
	// is shown is then their dialogue, and an answer need not be like an output.
	Transcript bool
	// FixedAnswers says that no program can make the answer to a new input, where
	// the tests have answers.
	FixedAnswers bool
	// TakesOutputs says that contestants hand in [Outputs], so that no limit on time or
	// memory applies, and no new input can be put to them.
	TakesOutputs bool

	// wire gives a job the task's built programs, and whatever else the kind needs.
	wire func(job *runner.Job, built Judges)
}

// KindOf is the one place that tells the kinds apart.
func KindOf(task *problem.Task) Kind {
	switch {
	case task.OutputOnly:
		return outputOnly(task)
	case task.Passes > 1:
		return multiPass(task)
	case task.Interactor != nil:
		return interactive(task)
	}
	return batch(task)
}

// Compares reports whether a rule judges the output, and no program does.
func (k Kind) Compares() bool { return k.Decider == nil }
