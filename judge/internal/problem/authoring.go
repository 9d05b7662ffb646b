package problem

import (
	"time"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/inputspec"
	"cairn/judge/internal/lang"
	"cairn/runner"
)

// Authoring is what a problem's tests and limits are made from, what checks them,
// and what people read.
type Authoring struct {
	Title string
	// Aliases are other names that a submission's file may have, such as "A".
	Aliases []string
	// Statements are files by language code, such as "en".
	Statements map[string]string
	// Public has the parts that students may be given, of [PublicParts].
	Public []string
	// LoadedFrom lists other files that it was read from: settings, or a zip.
	LoadedFrom []string
	// Warnings are about files and settings that do not do what they seem to.
	Warnings []string

	Policy Policy
	Places Places
	Loose  *Loose // nil for a setter's problem

	// Timing, if set, derives the time limit when Limits has none.
	Timing *Timing

	Format     *inputspec.Spec // nil if the input format is not stated
	Validators []Validator

	// Generator takes a seed as its first argument. Reference gives the answers
	// that Tests lack. Any of the three may not exist.
	Generator, Reference, Brute lang.Code
	// FurtherGenerators take seeds too. Each is the Generator of some of the Tests.
	FurtherGenerators []Generator

	// Tests are in judging order, and there is at least one unless the problem is Loose.
	Tests []Test
	// SaveDir is the folder for new tests, or "" if they cannot be added.
	SaveDir string

	Solutions []Solution
	// Unlabelled lists what stands among the solutions with no label that is known.
	Unlabelled []string
}

// PublicParts are those that stay hidden from students unless the problem says otherwise.
var PublicParts = []string{"checker", "interactor", "include", "files"}

// A Policy is what a problem's format expects of the judge. The zero value is that
// of a problem which is still being written.
type Policy struct {
	// TrustsFiles says that odd characters and empty answers in the tests are meant.
	TrustsFiles bool
	// StoresAnswers says that a new test needs an answer file, even with a reference.
	StoresAnswers bool
	// ValidatesByGroup says that validators may need some group's arguments for any
	// input. Otherwise a group only narrows what is valid.
	ValidatesByGroup bool
	// ShowsOutFiles says that NAME.out beside a sample is an output to show.
	ShowsOutFiles bool
	// OnlyFormatRules holds the problem to its format's rules alone when it is verified.
	OnlyFormatRules bool
	// TakesAdvice says that lines in problem.toml would change how outputs are judged.
	TakesAdvice bool
}

// Published is the policy of a package that another tool has made and checked.
var Published = Policy{
	TrustsFiles: true, StoresAnswers: true, ValidatesByGroup: true, ShowsOutFiles: true, OnlyFormatRules: true,
}

// Places says where a problem's settings are written. The place of one that is not
// written is that of Settings.
type Places interface {
	// Settings is the main settings file, or else the problem's folder.
	Settings() fault.Place
	TimeLimit() fault.Place
	// InputSpec is a line of the input format, counted from 1.
	InputSpec(line int) fault.Place
	Group(name string) fault.Place
	// Tolerance is the file that states a test's "absolute" or "relative" tolerance,
	// or else the problem's folder.
	Tolerance(test, kind string) string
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

// A Validator reads an input and says whether it is valid: with status 0 under
// the testlib convention, and 42 under the ICPC one.
type Validator struct {
	Name string // for Bounds.Args
	lang.Code
	Convention runner.Convention
	// Narrows says that it is for some groups only: those whose Bounds.Args name it.
	Narrows bool
}

// A Test says where one input and its answer come from, and how it is judged.
type Test struct {
	TestRules

	Input         string    // a file, or "" if a generator makes it
	Generator     lang.Code // if it is not the problem's
	GeneratorArgs []string
	PlannedArgs   []string // those without the seed, if the generator takes one
	GeneratedFile string   // the file that the generator writes, if it does not print
	Answer        string   // a file, or "" if the reference gives it or none is needed
	Recorded      Hashes
	// Header and Footer are put around what the file has, or what the generator prints.
	Header, Footer string

	// NoInput says that the input is empty, and that Input only stands for the test in messages.
	NoInput bool
	// Extras are the file and the folder beside Input that gave the test its Args and its
	// own Files. A new test that is like it gets copies.
	Extras []string

	// Bounds has an entry for each way in which the input must be validated.
	// With none, it is held to the problem's format and validators as they are.
	Bounds []Bounds
}

// Hashes are the SHA-256 sums, in hexadecimal, that a test's data must have. With no
// File that records them, any data will do.
type Hashes struct{ File, Input, Answer string }

// Bounds are what makes an input valid in one group.
type Bounds struct {
	Group  string
	Format *inputspec.Spec     // narrower than the problem's, or nil
	Args   map[string][]string // by validator's name; "" serves the others
}
