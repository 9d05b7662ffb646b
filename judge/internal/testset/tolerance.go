package testset

import (
	"bufio"
	"cmp"
	"math"
	"strconv"

	"cairn/runner/compare"
)

// checkTolerances refuses one under which 0 would pass for every number of every
// answer, unless it is below 1 and those numbers are all 0.
func (s *Prepared) checkTolerances() error {
	p := s.Problem
	if !s.Kind.Compares() {
		return nil
	}
	ruleOf := func(test Test) compare.Rule { return *cmp.Or(test.Rule, &p.Rule) }
	tells, hasNonzero := map[compare.Rule]bool{}, map[compare.Rule]bool{}
	for _, test := range s.Tests {
		if rule := ruleOf(test); rule.Mode == compare.Floats && !tells[rule] {
			tells[rule] = rule.Relative < 1 && hasNumberBeyond(test.Answer, rule.Absolute)
			hasNonzero[rule] = hasNonzero[rule] || hasNumberBeyond(test.Answer, 0)
		}
	}
	for _, test := range s.Tests {
		rule := ruleOf(test)
		if rule.Mode != compare.Floats || tells[rule] || max(rule.Relative, rule.Absolute) < 1 && !hasNonzero[rule] {
			continue
		}
		return s.tooTolerant(test, rule)
	}
	return nil
}

func (s *Prepared) tooTolerant(test Test, rule compare.Rule) error {
	kind, tolerance := "absolute", rule.Absolute
	if rule.Relative >= 1 {
		kind, tolerance = "relative", rule.Relative
	}
	file := s.Problem.Places.Tolerance(test.Name, kind)
	return s.unsound(file, "give the error that is allowed, like 1e-6",
		"%s: the %s tolerance is %g, so 0 would pass for every number in the answers", file, kind, tolerance)
}

func hasNumberBeyond(answer Data, bound float64) bool {
	content, err := answer.Open()
	if err != nil {
		return true // judging reports it
	}
	defer content.Close()
	words := bufio.NewScanner(content)
	words.Split(bufio.ScanWords)
	for words.Scan() {
		// A number too large to hold comes back as infinity.
		if number, _ := strconv.ParseFloat(words.Text(), 64); math.Abs(number) > bound {
			return true
		}
	}
	return words.Err() != nil
}
