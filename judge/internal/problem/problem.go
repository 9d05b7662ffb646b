// Package problem holds the one model of a problem, and loads it from a folder.
//
// Loading reads names and settings and runs nothing. It finds every fault that
// can be seen that way, and each error names the file and the fix.
package problem

import (
	"slices"

	"cairn/judge/internal/config"
	"cairn/judge/internal/format"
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
	// Broken is why the problem could not be loaded. Only ID and Dir are set then.
	Broken error
	// Warnings are about files and settings that do not do what they seem to.
	Warnings []string

	Limits  config.Limits  // its own, to lay over the workspace's
	Scoring config.Scoring // likewise
	Rule    compare.Rule
	Format  *format.Format // nil if the input format is not stated

	// The problem's programs; "" for one that it does not have.
	Generator, Reference, Brute string

	// Tests are in judging order, and there is at least one.
	Tests []Test
}

// A Test says where one input and its answer come from.
type Test struct {
	Name string // "samples/1", "tests/big" or "generated/small-2"

	Input         string   // a file, or "" if the generator makes it
	GeneratorArgs []string // the seed first
	Answer        string   // a file, or "" if the reference gives it
}

// Files returns the problem's programs and test files.
func (p *Problem) Files() []string {
	files := []string{p.Generator, p.Reference, p.Brute}
	for _, test := range p.Tests {
		files = append(files, test.Input, test.Answer)
	}
	return slices.DeleteFunc(files, func(path string) bool { return path == "" })
}
