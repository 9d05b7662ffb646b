package verify

import (
	"context"
	"fmt"
	"slices"

	"cairn/judge/internal/testset"
	"cairn/runner/compare"
)

// checkLenience looks for likely wrong outputs that "numbers" or "contains" would pass.
func (v *verification) checkLenience(context.Context) {
	const fewAnswers = 4
	rule, tests := v.p.Rule, v.set.Tests
	warn := func(format string, args ...any) {
		v.add(Finding{Level: Warning, Kind: lenientComparison, File: v.p.Places.Settings().File,
			Message: fmt.Sprintf(format, args...), Hint: "choose another compare under [checker], or add a checker"})
	}
	if rule.Mode == compare.Numbers {
		if first, other, found := v.set.OtherWords(); found {
			warn(`the answers to %s and %s have different words, which "numbers" does not check`,
				first.Name, other.Name)
		}
		return
	}
	stopsEcho := func(t testset.Test) bool { return !testset.Accepts(rule, t.Input.Head(), t.Answer.Head()) }
	if !slices.ContainsFunc(tests, stopsEcho) {
		warn(`under "contains", a program that prints its input passes every test`)
	}
	answers := map[string]bool{}
	for _, test := range tests {
		answers[test.Answer.Hash] = true
	}
	if n := len(answers); n > 1 && n <= fewAnswers && n < len(tests) {
		warn(`there are only %d different answers, so under "contains" a program that prints them all passes`, n)
	}
}
