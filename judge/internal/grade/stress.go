package grade

import "cairn/runner"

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
