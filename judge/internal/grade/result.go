package grade

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"cairn/judge/internal/intake"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/score"
	"cairn/judge/internal/testset"
	"cairn/judge/internal/text"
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
	// These two are set only if they were asked for.
	Since  *Comparison `json:"since,omitempty"`
	Stress []Stress    `json:"stress,omitempty"`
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
}

// A Problem is the terms that a problem was graded on, before any language's
// factors.
type Problem struct {
	ID        string  `json:"id"`
	Title     string  `json:"title"`
	Tests     int     `json:"tests"`
	Total     float64 `json:"total"` // 0 if there is no bound
	TimeLimit float64 `json:"time_limit_ms"`
	Memory    int64   `json:"memory_limit_kib"`
	Output    int64   `json:"output_limit_kib"`
	Threads   int     `json:"thread_limit"`
	// Weight multiplies the score in a contestant's total.
	Weight float64 `json:"weight"`
	// Picked gives it a place in the gradebook even if nobody submitted to it.
	Picked bool `json:"-"`

	// The rest is set only if a submission was judged on it.

	// Compare is how outputs are compared where no program does it.
	Compare        string `json:"compare,omitempty"`
	CheckerHash    string `json:"checker_sha256,omitempty"`
	InteractorHash string `json:"interactor_sha256,omitempty"`
	// ScoringHash changes when the way from tests' results to a score does.
	ScoringHash string `json:"scoring_sha256,omitempty"`
	TestList    []Test `json:"test_list,omitempty"` // in judging order
	// Secrets reads the code that it includes, if any, until the command ends.
	Secrets func() (*lang.Secrets, error) `json:"-"`

	outlineHash string
}

// A Test is one of a problem's tests, as programs were given it.
type Test struct {
	Name       string `json:"name"`
	Sample     bool   `json:"sample"`
	InputHash  string `json:"input_sha256"`
	AnswerHash string `json:"answer_sha256"`
	// Input and Answer can be read until the command ends.
	Input  testset.Data `json:"-"`
	Answer testset.Data `json:"-"`
}

// A ProblemError says why a problem could not be graded.
type ProblemError struct {
	Problem string `json:"problem"`
	Message string `json:"message"`
}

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
	// The limits that applied, after the language's factors.
	TimeLimit   float64 `json:"time_limit_ms"`
	MemoryLimit int64   `json:"memory_limit_kib"`
	// Cached reports that every test's result was a stored one.
	Cached bool `json:"cached"`
	// Toolchain is the version line of the compiler or interpreter.
	Toolchain  string `json:"toolchain,omitempty"`
	SourceHash string `json:"source_sha256,omitempty"`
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
	// CutShort reports that an [Inquiry] gave up, so that the score may be too low.
	CutShort bool `json:"-" cbor:"cut_short"`
}

// A TestResult is the judgement on one test.
type TestResult struct {
	Name string `json:"name"`
	Outcome
	// Points are what a checker gave, if it gave any. They are a share of the
	// test's worth if OutOf is set.
	Points   *float64  `json:"points,omitempty"`
	OutOf    float64   `json:"out_of,omitempty"`
	Dialogue string    `json:"dialogue,omitempty"`
	Evidence *Evidence `json:"evidence,omitempty"`
	Remarks  string    `json:"-" cbor:"remarks"`
	// WholeOutput is set only by [Grader.CompleteSamples].
	WholeOutput string `json:"-" cbor:"whole_output"`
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

func newTestResult(name string, r runner.Result, source *lang.Source) TestResult {
	test := TestResult{Name: name, Dialogue: r.Dialogue, Remarks: r.Remarks, Evidence: (*Evidence)(r.Evidence), Outcome: Outcome{
		Verdict: r.Verdict, Time: milliseconds(r.Time), Memory: kibibytes(r.Memory),
		Message: source.Rename(r.Message), Retimed: r.Retimed, NearLimit: r.NearLimit,
	}}
	if r.Credit != nil {
		test.Points, test.OutOf = &r.Credit.Points, r.Credit.OutOf
	}
	return test
}

// add lists one more test, which may count towards the verdict.
func (r *Result) add(test TestResult, counts bool) {
	if counts && r.FailedTest == "" && test.Verdict != runner.AC {
		r.Verdict, r.Message, r.FailedTest = test.Verdict, test.Message, test.Name
	} else if counts && r.Verdict == runner.AC {
		r.Message = cmp.Or(r.Message, test.Message) // why it lost marks
	}
	r.Time, r.Memory = max(r.Time, test.Time), max(r.Memory, test.Memory)
	r.Retimed, r.NearLimit = r.Retimed || test.Retimed, r.NearLimit || test.NearLimit
	r.Tests = append(r.Tests, test)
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

// ShowNames rewrites each path as display gives it. It escapes the names that
// are not UTF-8, which JSON could not tell apart.
func (r *Report) ShowNames(display func(path string) string) {
	paths := map[string][]string{} // by contestant, for the reasons that name them
	for _, result := range r.Results {
		paths[result.Contestant] = append(paths[result.Contestant], result.Source)
	}
	for _, file := range r.Skipped {
		paths[file.Contestant] = append(paths[file.Contestant], file.Path)
	}
	for _, u := range r.Unjudged {
		paths[u.Contestant] = append(paths[u.Contestant], u.Source)
	}
	renamers := map[string]*strings.Replacer{}
	for contestant, own := range paths {
		renamers[contestant] = renamer(own, display)
	}

	var names []*string
	for i := range r.Results {
		result := &r.Results[i]
		result.Source = display(result.Source)
		names = append(names, &result.Contestant, &result.Problem, &result.Source, &result.FailedTest)
		for i, path := range result.Sources {
			result.Sources[i] = display(path)
			names = append(names, &result.Sources[i])
		}
		for i, rival := range result.Rivals {
			result.Rivals[i].Source = display(rival.Source)
			names = append(names, &result.Rivals[i].Source)
		}
		for i := range result.Tests {
			names = append(names, &result.Tests[i].Name)
		}
	}
	for i := range r.Skipped {
		file := &r.Skipped[i]
		file.Path, file.Reason = display(file.Path), renamers[file.Contestant].Replace(file.Reason)
		names = append(names, &file.Path, &file.Reason, &file.Contestant)
	}
	for i := range r.Problems {
		names = append(names, &r.Problems[i].ID)
		for j := range r.Problems[i].TestList {
			names = append(names, &r.Problems[i].TestList[j].Name)
		}
	}
	for i := range r.Contestants {
		names = append(names, &r.Contestants[i].Key, &r.Contestants[i].Name, &r.Contestants[i].ID)
	}
	for i := range r.Unjudged {
		u := &r.Unjudged[i]
		u.Source, u.Reason = display(u.Source), renamers[u.Contestant].Replace(u.Reason)
		names = append(names, &u.Contestant, &u.Problem, &u.Source, &u.Reason)
	}
	for i := range r.Errors {
		names = append(names, &r.Errors[i].Problem)
	}
	for _, name := range names {
		if !utf8.ValidString(*name) {
			*name = text.Safe(*name)
		}
	}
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
