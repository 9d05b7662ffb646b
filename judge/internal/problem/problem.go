// Package problem holds the one model of a problem, and loads it from a folder
// in Cairn's own layout. Its subpackages load other tools' formats into the same
// model; nothing after a loader asks where a problem came from.
//
// Loading reads names and settings and runs nothing. It finds every fault that
// can be seen that way, and each error names the file and the fix.
package problem

import (
	"maps"
	"slices"
	"time"

	"cairn/judge/internal/config"
	"cairn/judge/internal/format"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/text"
	"cairn/runner"
	"cairn/runner/compare"
)

// A Problem is what submissions are judged against. Paths are as usable as the
// one that it was loaded from.
type Problem struct {
	ID    string
	Title string
	Dir   string
	// Aliases are other names that a submission's file may have, such as "A".
	Aliases []string
	// Statements are files by language code, such as "en".
	Statements map[string]string
	// LoadedFrom lists other files that it was read from: settings, or a zip.
	LoadedFrom []string
	// Broken is why the problem could not be loaded. Only ID and Dir are set then.
	Broken error
	// Warnings are about files and settings that do not do what they seem to.
	Warnings []string

	// Encoding is the code page of its files that are not UTF-8, and of solutions
	// unless they are given another.
	Encoding text.Encoding

	Limits     config.Limits // its own, to lay over the workspace's
	Conditions Conditions
	// Timing, if set, derives the time limit when Limits has none.
	Timing *Timing
	// Unscaled gives every language the limits as written.
	Unscaled bool
	// PyPy runs Python solutions under PyPy where that can be done.
	PyPy bool
	// InputFile and OutputFile replace standard input and output, if set.
	InputFile, OutputFile string
	// Included is [lang.Code.Included] for every solution.
	Included map[string]string

	Rule                compare.Rule
	Checker, Interactor *Checker // nil if it has none
	// Passes is as in [runner.Job].
	Passes int
	// PassFail ignores the scores that they give.
	PassFail bool
	// Reviewed says that the test files were proved elsewhere, so that odd
	// characters and empty answers in them are meant.
	Reviewed bool

	Scoring config.Scoring // to lay over the workspace's
	Groups  *Group         // if set, gives the score in place of Scoring

	Format     *format.Format // nil if the input format is not stated
	Validators []Validator

	// Generator takes a seed as its first argument. Reference gives the answers
	// that Tests lack. Any of the three may not exist.
	Generator, Reference, Brute lang.Code

	// Tests are in judging order, and there is at least one.
	Tests []Test
	// SaveDir is the folder for new tests, or "" if they cannot be added.
	SaveDir string

	Solutions []Solution
	// Unlabelled lists what stands among the solutions with no label that is known.
	Unlabelled []string
}

// Timing says how far the time limit must be from the labelled solutions' times.
type Timing struct {
	// A derived limit is Multiplier times the longest run of the solutions that
	// set the pace, rounded up to a multiple of Resolution.
	Multiplier float64
	Resolution time.Duration
	// Margin is how many times the limit a solution that is too slow should need.
	Margin float64
}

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

// A Validator reads an input and says whether it is valid: with status 0 under
// the testlib convention, and 42 under the ICPC one.
type Validator struct {
	Name string // for Bounds.Args
	lang.Code
	Convention runner.Convention
}

// A Test says where one input and its answer come from, and what is special
// about it.
type Test struct {
	Name   string // "samples/1", "tests/big" or "generated/small-2"
	Sample bool   // contestants may see it

	Input         string    // a file, or "" if a generator makes it
	Generator     lang.Code // if it is not the problem's
	GeneratorArgs []string
	GeneratedFile string // the file that the generator writes, if it does not print
	Answer        string // a file, or "" if the reference gives it or none is needed

	// These are as in [runner.Test].
	Args        []string
	Files       map[string]string
	Rule        *compare.Rule
	CheckerArgs []string
	OutOf       float64

	// Bounds has an entry for each way in which the input must be validated.
	// With none, it is held to the problem's format and validators as they are.
	Bounds []Bounds
}

// Bounds are what makes an input valid in one group.
type Bounds struct {
	Group  string
	Format *format.Format      // narrower than the problem's, or nil
	Args   map[string][]string // by validator's name; "" serves the others
	Files  map[string]string   // for a validator's working folder
}

// HasDialogue reports whether what a solution reads depends on what it has printed.
// Its output then cannot be judged apart from its run.
func (p *Problem) HasDialogue() bool { return p.Interactor != nil || p.Passes > 1 }

// NeedsAnswers reports whether judging reads the tests' answers. A program that
// holds a dialogue and decides alone gets any that there are, but needs none.
func (p *Problem) NeedsAnswers() bool {
	return !p.HasDialogue() || p.Checker != nil && p.Interactor != nil && p.Interactor.Convention == runner.Testlib
}

// Files returns every file that the problem names, once each. A program
// may be a folder.
func (p *Problem) Files() []string {
	files := slices.Concat(p.LoadedFrom, slices.Collect(maps.Values(p.Statements)), slices.Collect(maps.Values(p.Included)))
	programs := []lang.Code{p.Generator, p.Reference, p.Brute}
	for _, checker := range []*Checker{p.Checker, p.Interactor} {
		for ; checker != nil; checker = checker.Next {
			programs = append(programs, checker.Code)
		}
	}
	for _, validator := range p.Validators {
		programs = append(programs, validator.Code)
	}
	for _, solution := range p.Solutions {
		programs = append(programs, solution.Code)
	}
	for group := range p.Groups.All {
		programs = append(programs, group.Grader)
	}
	for _, test := range p.Tests {
		files, programs = slices.AppendSeq(append(files, test.Input, test.Answer), maps.Values(test.Files)), append(programs, test.Generator)
	}
	seen := map[string]bool{}
	for _, code := range programs {
		if seen[code.Path] { // many tests share a generator
			continue
		}
		seen[code.Path] = true
		files = slices.AppendSeq(append(append(files, code.Path), code.Beside...), maps.Values(code.Included))
	}
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(path string) bool { return path == "" })
}
