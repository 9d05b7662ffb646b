package testset

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"cairn/judge/internal/memo"
	"cairn/runner/compare"
)

// This file looks for wrong outputs that a comparison which skips text would pass.

// Head returns the start of an answer or an input, which is all of it in a beginner's problem.
func (d Data) Head() []byte {
	head, _ := d.Start(headSize)
	return head
}

const headSize = 64 << 10

// Accepts reports whether a rule passes an output.
func Accepts(rule compare.Rule, output, answer []byte) bool {
	mismatch, err := rule.Compare(bytes.NewReader(output), bytes.NewReader(answer))
	return mismatch == nil && err == nil
}

// TellsNothing reports whether a rule has nothing to look for in an answer, and so would pass
// wrong outputs. A blank answer does tell that there must be no number.
func TellsNothing(rule compare.Rule, answer []byte) bool {
	if rule.Mode == compare.Numbers && len(bytes.TrimSpace(answer)) == 0 {
		return false
	}
	return rule.Mode.SkipsText() && Accepts(rule, nil, answer)
}

// checkLenience refuses answers that "numbers" or "contains" cannot tell from wrong outputs.
func (s *Prepared) checkLenience() error {
	p := s.Problem
	if !s.Kind.Compares() || !p.Rule.Mode.SkipsText() {
		return nil
	}
	const another = "or choose another compare under [checker] in problem.toml"
	for _, test := range s.Tests {
		if test.Answer.Size > headSize || !TellsNothing(p.Rule, test.Answer.Head()) {
			continue
		}
		file := cmp.Or(test.Origin.Answer, p.Reference.Path)
		if p.Rule.Mode == compare.Numbers {
			return s.unsound(file, "remove the test, "+another,
				`%s: the answer to %s has no number, so "numbers" would pass any words`, file, test.Name)
		}
		return s.unsound(file, "remove the test, "+another,
			`%s: the answer to %s is empty, so "contains" would pass any output`, file, test.Name)
	}
	if p.Rule.Mode == compare.Numbers {
		return s.checkZeros()
	}
	longest := slices.MaxFunc(s.Tests, func(a, b Test) int { return cmp.Compare(a.Answer.Size, b.Answer.Size) })
	constant := longest.Answer.Head()
	stops := func(t Test) bool { return !Accepts(p.Rule, constant, t.Answer.Head()) }
	differs := func(t Test) bool { return !Accepts(p.Rule, t.Answer.Head(), constant) }
	if longest.Answer.Size > headSize || slices.ContainsFunc(s.Tests, stops) || !slices.ContainsFunc(s.Tests, differs) {
		return nil
	}
	file := cmp.Or(longest.Origin.Answer, p.Reference.Path)
	return s.unsound(file, `word the answers so that none is part of another, as "prime" is of "not prime", `+another,
		"%s: the answer to %s contains every other, so a program that always printed it would pass", file, longest.Name)
}

var digit = memo.Regexp(`[0-9]`)

// checkZeros is checkTolerances for numbers that may lie inside words.
func (s *Prepared) checkZeros() error {
	rule := s.Problem.Rule
	stopsZeros := func(rule compare.Rule) bool {
		return slices.ContainsFunc(s.Tests, func(t Test) bool {
			answer := t.Answer.Head()
			return t.Answer.Size > headSize || !Accepts(rule, digit().ReplaceAll(answer, []byte("0")), answer)
		})
	}
	if stopsZeros(rule) || max(rule.Absolute, rule.Relative) < 1 && !stopsZeros(compare.Rule{Mode: compare.Numbers}) {
		return nil
	}
	return s.tooTolerant(s.Tests[0], rule)
}

var letters = memo.Regexp(`\pL{2,}|[^\P{L}eE]`) // but for the e of 1e5

// Words returns the runs of letters in a text.
func Words(text []byte) map[string]bool {
	words := map[string]bool{}
	for _, word := range letters().FindAll(text, -1) {
		words[string(word)] = true
	}
	return words
}

// OtherWords returns the first of some tests whose answer has other words than an earlier one,
// and that one. Their words may then be part of what makes them right.
func (s *Set) OtherWords() (first, other Test, found bool) {
	var usual map[string]bool
	for _, test := range s.Tests {
		switch words := Words(test.Answer.Head()); {
		case test.Answer.IsBlank():
		case usual == nil:
			first, usual = test, words
		case !maps.Equal(words, usual):
			return first, test, true
		}
	}
	return first, other, false
}
