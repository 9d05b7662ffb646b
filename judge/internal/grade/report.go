package grade

import (
	"slices"

	"cairn/judge/internal/intake"
	"cairn/runner"
	"cairn/runner/sandbox"
)

// A Report is the outcome of a batch. Its JSON form is a contract: fields may be
// added, but never renamed or removed.
type Report struct {
	Format int `json:"format"`
	// Judge is the version of the program that graded.
	Judge       string              `json:"judge_version"`
	Isolation   sandbox.Isolation   `json:"isolation"`
	Gaps        []string            `json:"isolation_gaps"`
	Problems    []Problem           `json:"problems"`
	Contestants []intake.Contestant `json:"contestants"`
	Results     []Result            `json:"results"`
	Skipped     []intake.Skipped    `json:"skipped"`
	Errors      []ProblemError      `json:"errors"`
	// Unjudged lists again those of Skipped for want of which a problem has no score.
	Unjudged []Unjudged `json:"unjudged"`
	Advice   []Advice   `json:"advice,omitempty"`
	// The rest is computed on request, and is set in a copy. LatePenalty is the percentage
	// of a score that a day costs. Results keep the judged scores.
	LatePenalty *float64     `json:"late_penalty_percent,omitempty"`
	Adjustments []Adjustment `json:"adjustments,omitempty"`
	Since       *Comparison  `json:"since,omitempty"`
	Stress      []Stress     `json:"stress,omitempty"`
}

// Unjudged is work that this machine has no way to read, place, build or run.
type Unjudged struct {
	Contestant string `json:"contestant"`
	Problem    string `json:"problem"`
	Source     string `json:"source"`
	Reason     string `json:"reason"`
	// Unread reports that the cause is in the contestant's files, not in the machine.
	Unread bool `json:"unread,omitempty"`
	// Unmatched reports that the work is matched to nobody, and may be the contestant's.
	Unmatched bool `json:"unmatched,omitempty"`
	Work
}

// A ProblemError says why a problem could not be graded.
type ProblemError struct {
	Problem string `json:"problem"`
	Message string `json:"message"`
}

// Faults returns, once each, the reasons why something could not be judged.
func (r *Report) Faults() (messages []string) {
	for _, broken := range r.Errors {
		messages = append(messages, broken.Message)
	}
	for _, result := range r.Results {
		if result.Verdict == runner.JE && !slices.Contains(messages, result.Message) {
			messages = append(messages, result.Message)
		}
	}
	return messages
}

// A Stress is what fresh inputs showed about one problem's accepted submissions.
// It has no effect on scores.
type Stress struct {
	Problem string `json:"problem"`
	// Submissions were stressed. Programs counts those with one source once.
	Submissions int `json:"submissions"`
	Programs    int `json:"programs"`
	// Inputs is how many each program passed, unless a finding exposes it.
	Inputs   int       `json:"inputs"`
	Findings []Finding `json:"findings"` // the one that exposes most first
	Warnings []string  `json:"warnings"`
}

// A Finding is a shrunk input on which accepted submissions fail.
type Finding struct {
	Input    string `json:"input"`
	Expected string `json:"expected"`
	// Answered reports that Expected is known.
	Answered bool `json:"answered"`
	// Validated is false for an input that only an inferred shape vouches for.
	Validated bool   `json:"validated"`
	InputFile string `json:"input_file"`
	// Save is the shell command that makes it a test, if the problem has a place.
	Save    string    `json:"save"`
	Exposed []Exposed `json:"exposed"`
}

// Exposed is an accepted submission on a finding's input.
type Exposed struct {
	Contestant string         `json:"contestant"`
	Source     string         `json:"source"`
	Verdict    runner.Verdict `json:"verdict"`
	Message    string         `json:"message"`
}
