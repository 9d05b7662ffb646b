package stress

import (
	"time"

	"cairn/judge/internal/config"
	"cairn/judge/internal/display"
	"cairn/judge/internal/inputspec"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
)

// A Plan says what to stress, with what, and for how long. [Options.Plan] makes one.
type Plan struct {
	Solution lang.Code
	// Problem gives the tests to try first, the way of judging, and
	// validators. Its generator and reference are used only if named below.
	Problem *problem.Problem
	// Limits lie over the problem's and the workspace's.
	Limits config.Limits

	Reference lang.Code // none leaves only the failures that need no answer
	// Inputs come from Generators, from Spec, or by turns from both.
	Generators []problem.Generator
	Spec       *inputspec.Spec
	MaxSize    int // of Spec's inputs
	// Rules must all accept every new input. The first that accepts a failing input shrinks it.
	Rules []*inputspec.Spec

	Seed uint64        // of the first input; the rest count up
	Runs int           // 0 is no limit
	For  time.Duration // 0 is no limit
	// Overtime is how much longer than For the search may go on, in order to
	// reach the spec's largest inputs once.
	Overtime  time.Duration
	ShrinkFor time.Duration // 0 leaves the input as it was found

	Save  bool // add the input that is found to the problem's tests
	Names display.Names
}

// forProblem returns a plan that uses all that a problem has.
func forProblem(p *problem.Problem) Plan {
	plan := Plan{Problem: p, Reference: p.Reference, Generators: p.SeededGenerators(), Spec: p.Format,
		MaxSize: inputspec.MaxSize}
	if !plan.Reference.Exists() {
		plan.Reference = p.Brute
	}
	if p.Format != nil {
		plan.Rules = []*inputspec.Spec{p.Format}
	}
	return plan
}

func (p *Plan) makesInputs() bool { return len(p.Generators) > 0 || p.Spec != nil }
