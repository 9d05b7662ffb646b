package verify

import (
	"math"

	"cairn/judge/internal/problem"
)

// A standard says how much a problem is held to, beyond the rules of its own layout.
type standard struct {
	// advises runs the checks that only advise: on stored answers, the full score,
	// each group's answers, a generator that makes no test, and exotic outputs.
	advises bool
	// lopsidedShare is the share of the tests from which one answer is too common.
	lopsidedShare float64
	// copiesAreUsual says that repeated samples, linked tests, and equal inputs for an
	// interactor that plays at random are no duplicates. The others make one finding.
	copiesAreUsual bool
	// rerunsPerGenerator is how many of its inputs a generator makes again.
	rerunsPerGenerator int
	// oneRejectionSuffices clears a checker that rejects a senseless output on any test.
	// Where an answer need not be an output, it cannot show on which tests that is right.
	oneRejectionSuffices bool
}

// standardOf is lenient with a problem that another tool has already checked.
func standardOf(policy problem.Policy) standard {
	if policy.OnlyFormatRules {
		return standard{lopsidedShare: 1, copiesAreUsual: true, rerunsPerGenerator: 2, oneRejectionSuffices: true}
	}
	return standard{advises: true, lopsidedShare: 0.9, rerunsPerGenerator: math.MaxInt}
}
