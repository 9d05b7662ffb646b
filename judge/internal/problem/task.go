package problem

import (
	"cmp"
	"path/filepath"

	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/text"
	"cairn/runner"
	"cairn/runner/compare"
)

// A Task is the rules by which submissions are judged. With its tests, it is all
// that a worker is sent.
type Task struct {
	ID string
	// Dir names the problem in messages.
	Dir string
	// Encoding is the code page of its files that are not UTF-8, and of solutions
	// unless they are given another.
	Encoding text.Encoding

	Limits     config.Limits // its own, to lay over the workspace's
	Conditions Conditions
	// Unscaled gives every language the limits as written.
	Unscaled bool
	// PyPy runs Python solutions under PyPy where that can be done.
	PyPy bool
	// Macro is [lang.Code.Macro] for every solution.
	Macro string
	// InputFile and OutputFile replace standard input and output, if set.
	InputFile, OutputFile string
	// Included and OnlyOverlay are as in [lang.Code], for every solution.
	Included    lang.Included
	OnlyOverlay bool

	// OutputOnly says that a submission is the tests' outputs, and no program.
	OutputOnly bool

	Rule                compare.Rule
	Checker, Interactor *Checker // nil if it has none
	// Passes is as in [runner.Job].
	Passes int
	// PassFail ignores the scores that they give.
	PassFail bool

	Scoring config.Scoring // to lay over the workspace's
	Groups  *Group         // if set, gives the score in place of Scoring
}

// DefaultTolerance is the absolute and relative error that "floats" allows unless told otherwise.
const DefaultTolerance = 1e-6

// A Checker is a checker or an interactor.
type Checker struct {
	lang.Code
	Convention runner.Convention
	// HowToState is set if the convention is a guess, and tells the user how to state it.
	HowToState string
	// These are as in [runner.Checker].
	Hydro bool
	Next  *Checker
}

// TestRules are what judging knows of one test, besides its input and answer.
type TestRules struct {
	Name   string // "samples/1", "tests/big" or "generated/small-2"
	Sample bool   // contestants may see it
	// Unanswered says that its output is shown, and not judged. Only a [Loose] problem has such tests.
	Unanswered bool
	// Limits has the test's own time and memory, if any. They lie over the task's, and
	// under those of the command line.
	Limits config.Limits
	// OutputNames are the names that the test's file may have in a submission to an
	// output-only task, the usual one first.
	OutputNames []string

	// These are as in [runner.Test].
	Args        []string
	Files       map[string]string
	Rule        *compare.Rule
	CheckerArgs []string
	OutOf       float64
}

// Solution returns code as the task builds a solution: in its dialect, with what it
// includes, under the limits that it promises, and by its language's commands alone.
func (t *Task) Solution(code lang.Code) lang.Code {
	code = t.Dialect(code)
	code.Included, code.OnlyOverlay, code.NoScripts = t.Included, t.OnlyOverlay, true
	code.Encoding = cmp.Or(code.Encoding, t.Encoding)
	code.BuildTime = max(code.BuildTime, t.Conditions.Build.Time)
	code.BuildMemory = t.Conditions.Build.Memory
	return code
}

// Dialect returns a solution in the variety of its language that the task wants.
func (t *Task) Dialect(code lang.Code) lang.Code {
	code.PreferPyPy, code.Macro = t.PyPy, t.Macro
	// Where a problem has named files, this macro guards the lines that open them.
	code.Offline = t.InputFile != "" || t.OutputFile != ""
	// A .C may be in either language.
	onlyCpp := !t.Conditions.Admits("c") || t.Included["cpp"] != nil && t.Included["c"] == nil
	if onlyCpp && cmp.Or(code.Language, "c") == "c" && filepath.Ext(code.Path) == ".C" {
		code.Language = "cpp"
	}
	// So may a header.
	if t.Included["c"] != nil && t.Included["cpp"] == nil && lang.IsHeader(cmp.Or(code.Entry, code.Path)) {
		code.Language = "c"
	}
	return code
}
