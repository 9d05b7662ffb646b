package problem

import (
	"cairn/judge/internal/lang"
	"cairn/runner"
)

// A Solution is one of the setter's, with what its label promises.
type Solution struct {
	lang.Code
	// Label is what reports show as expected: a verdict's abbreviation where one
	// fits, or else a word such as "partial" or "rejected".
	Label string
	// Expect must all hold. With none, any result will do.
	Expect []Expectation
	// SetsPace says that its times count towards a derived time limit.
	SetsPace bool
	// PaceTests, if not nil, are the only tests whose times do.
	PaceTests []int
	// TimeBeforeOutput says that the label is from a judge which looks at the size
	// of the output only once the program has ended in time.
	TimeBeforeOutput bool
}

// An Expectation is one promise about a solution's result. Empty fields promise
// nothing.
type Expectation struct {
	// Verdict has the submission's verdict, which is its first failing test's.
	Verdict []runner.Verdict

	// Tests, if not nil, are the only ones that the next three look at.
	Tests     []int
	Permitted []runner.Verdict // has every test's verdict
	Required  []runner.Verdict // has some test's verdict
	Remark    string           // is in what the checker said about some test

	// Group is the one that the next two look at; nil is the whole problem.
	Group        *Group
	GroupVerdict []runner.Verdict // has the verdict that the group's own rules give
	Score        *Range
}

// A Range of scores includes its ends, but for those marked open. A High of +Inf
// stands for the most that can be scored.
type Range struct {
	Low, High         float64
	LowOpen, HighOpen bool
}
