package stress

import (
	"cairn/judge/internal/explain"
	"cairn/runner"
	"cairn/runner/sandbox"
)

// A Report is the outcome of [Run]. Its JSON form is a contract, which
// docs/reports.md describes: fields may be added, but never renamed or removed.
type Report struct {
	Format  int     `json:"format"`
	Found   bool    `json:"found"`
	Runs    int     `json:"runs"`
	Seed    uint64  `json:"seed"`
	Tests   int     `json:"tests"`
	Seconds float64 `json:"seconds"`

	// The limits are before any language's factors. LimitsAssumed says that nobody
	// stated one of them.
	TimeLimit     int64 `json:"time_limit_ms"`
	MemoryLimit   int64 `json:"memory_limit_kib"`
	LimitsAssumed bool  `json:"limits_assumed,omitempty"`

	*Finding
	// SaveError says why a finding was not added to the problem's tests.
	SaveError error `json:"-"`

	// CrashesOnly says that new inputs had no answers, so that none could show a WA.
	CrashesOnly bool `json:"crashes_only,omitempty"`

	Unanswered  int               `json:"unanswered,omitempty"`
	Interrupted bool              `json:"interrupted,omitempty"`
	Warnings    []string          `json:"warnings"`
	Isolation   sandbox.Isolation `json:"isolation"`
	Gaps        []string          `json:"isolation_gaps"`
}

// A Finding is the failing input that a Report ends with.
type Finding struct {
	Verdict  runner.Verdict `json:"verdict"`
	Message  string         `json:"message"`
	Test     string         `json:"test,omitempty"`
	Input    string         `json:"input"`
	Expected string         `json:"expected"`
	Got      string         `json:"got"`
	// Fault is what stopped the solution's debug build on Input.
	Fault string         `json:"fault,omitempty"`
	Hints []explain.Hint `json:"hints,omitempty"`
	// Args and the names of the data Files are those of the test that the input is like.
	Args  []string `json:"args,omitempty"`
	Files []string `json:"files,omitempty"`
	// Answered reports that Expected is known.
	Answered bool `json:"answered"`
	// Interactive reports that Got is the dialogue.
	Interactive bool `json:"interactive,omitempty"`
	// Line and Column locate the first difference in Got, if a comparison found one.
	Line   int `json:"line,omitempty"`
	Column int `json:"column,omitempty"`

	Original     string `json:"original"`
	InputFile    string `json:"input_file"`
	OriginalFile string `json:"original_file"`
	Shrinking

	// Replay is left for the command to set.
	Replay string `json:"replay"`
	Saved  string `json:"saved,omitempty"`
}

// Shrinking is how an input came to be smaller.
type Shrinking struct {
	// Validated is false for an input that only an inferred shape vouches for.
	Validated      bool   `json:"validated"`
	InferredFormat string `json:"inferred_format,omitempty"`
	Tries          int    `json:"shrink_tries"`
	CutShort       bool   `json:"shrink_cut_short,omitempty"`
}
