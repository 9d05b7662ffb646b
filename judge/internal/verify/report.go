package verify

import (
	"cairn/runner"
	"cairn/runner/sandbox"
)

// A Report is the outcome of verifying problems. Its JSON form is a contract:
// fields may be added, but never renamed or removed.
type Report struct {
	Format    int               `json:"format"`
	Isolation sandbox.Isolation `json:"isolation"`
	Gaps      []string          `json:"isolation_gaps"`
	Problems  []Problem         `json:"problems"`
}

// A Problem is what was learnt about one problem.
type Problem struct {
	ID       string    `json:"id"`
	OK       bool      `json:"ok"` // no finding is an error
	Findings []Finding `json:"findings"`
	// Solutions has the labelled solutions that could be judged, and Skipped the
	// others. Reference is nil if there is none, or if it is one of them.
	Solutions []Solution `json:"solutions"`
	Skipped   []Skipped  `json:"skipped"`
	Reference *Solution  `json:"reference,omitempty"`

	// The limits before any language's factors, or 0 if they are not known.
	TimeLimit   float64  `json:"time_limit_ms"`
	MemoryLimit int64    `json:"memory_limit_kib"`
	Tests       []string `json:"tests"`
	Groups      []Group  `json:"groups,omitempty"`

	// SuggestedLimit is set if the time limit is too close, and another would suit.
	SuggestedLimit float64 `json:"suggested_time_limit_ms,omitempty"`
	// BruteInputs is on how many inputs the brute force was compared.
	BruteInputs int      `json:"brute_inputs,omitempty"`
	Mutants     *Mutants `json:"mutants,omitempty"`
}

// Mutants measures the tests by the mistakes in the reference that they catch.
type Mutants struct {
	Made int `json:"made"`
	// Dropped do not build, or build to the same program as the reference.
	Dropped int `json:"dropped"`
	Killed  int `json:"killed"`
	// KillRate is the share, from 0 to 1, that is killed of those not dropped.
	KillRate  float64    `json:"kill_rate"`
	Survivors []Survivor `json:"survivors"`
	// Searched is how many inputs the search for killers tried.
	Searched int `json:"searched_inputs"`
}

// A Survivor is a mutant that no test kills.
type Survivor struct {
	Line   int    `json:"line"`
	Change string `json:"change"`
	Before string `json:"before"`
	After  string `json:"after"`
	Status Status `json:"status"`
	// The rest are for one that is killable. Input and InputFile are as in a [Finding].
	Verdict   runner.Verdict `json:"verdict,omitempty"`
	Input     string         `json:"input,omitempty"`
	InputFile string         `json:"input_file,omitempty"`
	Saved     string         `json:"saved,omitempty"`
}

// A Status is what the search made of a survivor.
type Status string

// The statuses.
const (
	Killable           Status = "killable"
	PossiblyEquivalent Status = "possibly-equivalent"
	// NearTimeLimit is right but passes the time limit, by too little to rely on.
	NearTimeLimit Status = "near-time-limit"
)

// A Group is a named group that has tests of its own.
type Group struct {
	Name  string `json:"name"`
	Tests []int  `json:"tests"` // indexes into the problem's
}

// A Solution is what one of the problem's solutions got.
type Solution struct {
	Source   string         `json:"source"`
	Language string         `json:"language"`
	Expected string         `json:"expected"`
	Verdict  runner.Verdict `json:"verdict"`
	Score    float64        `json:"score"`
	OK       bool           `json:"ok"`
	// ScoreAtLeast reports that tests which could raise the score were not run.
	ScoreAtLeast bool    `json:"score_at_least,omitempty"`
	FailedTest   string  `json:"failed_test,omitempty"`
	Message      string  `json:"message"`
	Time         float64 `json:"time_ms"`
	Memory       int64   `json:"memory_kib"`
	TimeLimit    float64 `json:"time_limit_ms"` // after the language's factor
	// Tests has those that were run, in the problem's order.
	Tests []Run `json:"tests"`
}

// A Run is a solution's result on one test.
type Run struct {
	Name    string         `json:"name"`
	Verdict runner.Verdict `json:"verdict"`
	Time    float64        `json:"time_ms"`
	Memory  int64          `json:"memory_kib"`
	Index   int            `json:"-"` // into the problem's tests
}

// Skipped is a labelled solution that was not judged.
type Skipped struct {
	Path     string `json:"path"`
	Expected string `json:"expected"`
	Reason   string `json:"reason"`
}

// A Finding is one thing that is wrong with a problem, or may be.
type Finding struct {
	Level Level `json:"level"`
	Kind  Kind  `json:"kind"`
	// Message makes sense alone. It may have several lines, and is not escaped.
	Message string `json:"message"`
	File    string `json:"file"`
	Line    int    `json:"line,omitempty"`
	Test    string `json:"test,omitempty"`
	// Input shows the fault. If it is long or generated, InputFile has it instead.
	Input     string `json:"input,omitempty"`
	InputFile string `json:"input_file,omitempty"`
	Hint      string `json:"hint"`
}

// A Level says whether a finding fails its problem.
type Level string

// The levels.
const (
	Error   Level = "error"
	Warning Level = "warning"
)

// A Kind names a sort of finding for scripts. docs/verify.md lists them.
type Kind string

// JudgeError is the one kind that is the machine's fault and not the problem's.
const JudgeError Kind = "judge-error"

// Unavailable is for a program whose language cannot run here.
const Unavailable Kind = "unavailable"

const (
	brokenProblem     Kind = "broken-problem"
	invalidInput      Kind = "invalid-input"
	labelMissed       Kind = "label-missed"
	unstableGenerator Kind = "generator-unstable"
	answerMismatch    Kind = "answer-mismatch"
	referenceFails    Kind = "reference-fails"
	bruteMismatch     Kind = "brute-mismatch"
	rejectsReference  Kind = "checker-rejects-reference"
	acceptsEmpty      Kind = "checker-accepts-empty"
	acceptsJunk       Kind = "checker-accepts-junk"
	checkerFails      Kind = "checker-fails"

	boundUnreached    Kind = "bound-unreached"
	looseSpacing      Kind = "white-space"
	duplicateTests    Kind = "duplicate-tests"
	lopsidedAnswers   Kind = "lopsided-answers"
	lenientComparison Kind = "lenient-comparison"
	tightTimeLimit    Kind = "time-limit-close"
	floodsOutput      Kind = "floods-output"
	scoreUnreached    Kind = "score-unreached"
	bruteUnused       Kind = "brute-unused"
	mutantSurvives    Kind = "mutant-survives"
	noMutants         Kind = "no-mutants"
	unlabelled        Kind = "unlabelled"
)

// Count returns how many findings have a level.
func (p Problem) Count(level Level) (n int) {
	for _, finding := range p.Findings {
		if finding.Level == level {
			n++
		}
	}
	return n
}
