package problem

import (
	"slices"
	"strconv"

	"cairn/judge/internal/lang"
	"cairn/judge/internal/memo"
)

// A Generator prints an input for any seed.
type Generator struct {
	lang.Code
	// SeedLast is for one that uses testlib, which draws its seed from all of its
	// arguments and expects the real ones first.
	SeedLast bool
}

var testlibOption = memo.Regexp(`^--?[A-Za-z]`)

// Args returns what the generator is called with.
func (g Generator) Args(seed uint64, args []string) []string {
	at := 0
	if g.SeedLast {
		// After an option such as -sorted, testlib would take the seed for its value.
		for at = len(args); at > 0 && testlibOption().MatchString(args[at-1]); {
			at--
		}
	}
	return slices.Concat(args[:at], []string{strconv.FormatUint(seed, 10)}, args[at:])
}

// SeededGenerators returns Generator, if it exists, and FurtherGenerators.
func (a *Authoring) SeededGenerators() []Generator {
	if !a.Generator.Exists() {
		return a.FurtherGenerators
	}
	return append([]Generator{{Code: a.Generator}}, a.FurtherGenerators...)
}
