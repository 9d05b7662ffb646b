package grade

import (
	"cmp"
	"encoding/json"
	"time"
	"unicode/utf8"

	"cairn/judge/internal/explain"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/score"
	"cairn/runner"
	"cairn/runner/sandbox"
)

// A Result is the judgement on one submission.
type Result struct {
	Contestant string `json:"contestant"`
	Problem    string `json:"problem"`
	Source     string `json:"source"`
	// Code is the program that Source names, until the command ends.
	Code     lang.Code `json:"-"`
	Language string    `json:"language"`
	Score    float64   `json:"score"`
	// Outcome has the first failing test's verdict and message, the greatest
	// time and memory of any test, and the marks that any test has.
	Outcome
	FailedTest string `json:"failed_test,omitempty"`
	// Hints are the lines that may be why it fails.
	Hints []explain.Hint `json:"hints,omitempty"`
	// The limits that applied, after the language's factors, to tests with none of their own.
	TimeLimit   float64 `json:"time_limit_ms"`
	MemoryLimit int64   `json:"memory_limit_kib"`
	// Cached reports that every test's result was a stored one.
	Cached bool `json:"cached"`
	// Toolchain is the version line of the compiler or interpreter.
	Toolchain  string `json:"toolchain,omitempty"`
	SourceHash string `json:"source_sha256,omitempty"`
	Work
	// Worker and Isolation are set if another machine judged it.
	Worker    string            `json:"worker,omitempty"`
	Isolation sandbox.Isolation `json:"isolation,omitempty"`
	// Sources names every file of a program that has several.
	Sources []string `json:"sources,omitempty"`
	// Rivals are the contestant's other programs for the problem, which did no better.
	Rivals []Rival `json:"rivals,omitempty"`
	// NoSource reports a built executable that a student handed in.
	NoSource bool `json:"no_source,omitempty"`
	// Files has the text of the source that was judged.
	Files []lang.Listing `json:"-" cbor:"files"`
	// Groups has those that were reached, parents first. Overall is their root.
	Groups  []score.Result `json:"groups,omitempty"`
	Overall score.Result   `json:"-" cbor:"overall"`
	Tests   []TestResult   `json:"tests"`
	// Unchecked are the tests with no answer on which it ended well. They are not among Tests.
	Unchecked []Unchecked `json:"unchecked,omitempty"`
	// CutShort reports that an impatient [Job.Judge] gave up, so that the score may be too low.
	CutShort bool `json:"-" cbor:"cut_short"`
	// Snag is a CE's.
	Snag lang.Snag `json:"-" cbor:"snag,omitzero"`
}

// A TestResult is the judgement on one test.
type TestResult struct {
	Name string `json:"name"`
	Outcome
	OwnLimits // after the language's factors
	// Fault is what stopped the program's debug build on this test.
	Fault string `json:"fault,omitempty"`
	// Missing reports that no output was handed in, where the problem is output-only.
	Missing bool `json:"missing,omitempty"`
	// Points are what a checker gave, if it gave any. They are a share of the
	// test's worth if OutOf is set.
	Points   *float64  `json:"points,omitempty"`
	OutOf    float64   `json:"out_of,omitempty"`
	Dialogue string    `json:"dialogue,omitempty"`
	Evidence *Evidence `json:"evidence,omitempty"`
	Remarks  string    `json:"-" cbor:"remarks"`
	// WholeOutput is all of a failed sample's, under [Grader.WholeSamples], if Evidence is an excerpt.
	WholeOutput string `json:"-" cbor:"whole_output"`
	// Snag is set if it crashed in included code.
	Snag lang.Snag `json:"-" cbor:"snag,omitzero"`
}

// Unchecked is a run whose output nothing could judge.
type Unchecked struct {
	Name     string    `json:"name"`
	Time     float64   `json:"time_ms"`
	Memory   int64     `json:"memory_kib"`
	Evidence *Evidence `json:"evidence"`
}

const nothingChecked = "no output was checked, as there is no answer to compare it with"

// IsUnchecked reports whether it is a JE only because no test has an answer.
func (r Result) IsUnchecked() bool { return r.Verdict == runner.JE && r.Message == nothingChecked }

// OwnLimits are a test's. Both are set if either differs from the problem's.
type OwnLimits struct {
	TimeLimit   float64 `json:"time_limit_ms,omitempty"`
	MemoryLimit int64   `json:"memory_limit_kib,omitempty"`
}

// Evidence is [runner.Evidence]: what a failed run printed, unescaped.
type Evidence struct {
	Output    string `json:"output"`
	FirstLine int    `json:"first_line"`
	Cut       bool   `json:"cut,omitempty"`
	Line      int    `json:"line,omitempty"`
	Column    int    `json:"column,omitempty"`
	Omitted   int    `json:"omitted,omitempty"`
	Digest    string `json:"digest"`
	Stderr    string `json:"stderr,omitempty"`

	AnswerLine   int `json:"answer_line,omitempty"`
	AnswerColumn int `json:"answer_column,omitempty"`
}

// MarshalJSON adds the bytes of an output that is not UTF-8, which a JSON string cannot hold.
func (e Evidence) MarshalJSON() ([]byte, error) {
	type fields Evidence
	bytesOf := func(text string) []byte {
		if utf8.ValidString(text) {
			return nil
		}
		return []byte(text)
	}
	return json.Marshal(struct {
		fields
		OutputBytes []byte `json:"output_base64,omitempty"`
		StderrBytes []byte `json:"stderr_base64,omitempty"`
	}{fields(e), bytesOf(e.Output), bytesOf(e.Stderr)})
}

// An Outcome is what tests and submissions have in common.
type Outcome struct {
	Verdict   runner.Verdict `json:"verdict"`
	Time      float64        `json:"time_ms"`
	Memory    int64          `json:"memory_kib"`
	Message   string         `json:"message"`
	Retimed   bool           `json:"retimed,omitempty"`
	NearLimit bool           `json:"near_limit,omitempty"`
}

// Figures round up, so that one over its limit never reads as the limit.
func milliseconds(d time.Duration) float64 { return float64((d+999)/time.Microsecond) / 1000 }
func kibibytes(bytes int64) int64          { return (bytes + 1023) >> 10 }

// add lists one more test, which may count towards the verdict.
func (r *Result) add(test TestResult, counts bool) {
	if counts && r.FailedTest == "" && test.Verdict != runner.AC {
		r.Verdict, r.Message, r.FailedTest = test.Verdict, test.Message, test.Name
	} else if counts && r.Verdict == runner.AC {
		r.Message = cmp.Or(r.Message, test.Message) // why it lost marks
	}
	r.Time = max(r.Time, test.Time)
	r.Memory = max(r.Memory, test.Memory)
	r.Retimed = r.Retimed || test.Retimed
	r.NearLimit = r.NearLimit || test.NearLimit
	r.Tests = append(r.Tests, test)
}

// overrule gives a verdict for which no test is to blame.
func (r *Result) overrule(verdict runner.Verdict, message string) {
	r.Verdict, r.Message, r.FailedTest = verdict, message, ""
}

// Passed returns how many tests were accepted.
func (r Result) Passed() (passed int) {
	for _, test := range r.Tests {
		if test.Verdict == runner.AC {
			passed++
		}
	}
	return passed
}
