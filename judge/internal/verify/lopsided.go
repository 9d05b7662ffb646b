package verify

import (
	"bufio"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cairn/judge/internal/inorder"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/testset"
	"cairn/judge/internal/text"
)

// This file looks for answers so alike that a constant would do.

const (
	rareShare     = 0.95 // is lopsided even if most tests have some other answer
	fewestAnswers = 3    // to call lopsided
)

// A tally counts the lines of one answer, each of which is taken for a case's.
type tally struct {
	lines map[string]int
	total int
}

var caseNumber = memo.Regexp(`^(?i:case|test|scenario) ?#?[0-9]+ ?: ?`)

func tallyOf(answer testset.Data) (tally, error) {
	const longest, mostKinds = 4 << 10, 1000
	t := tally{lines: map[string]int{}}
	file, err := answer.Open()
	if err != nil {
		return t, err
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, longest)
	for lines.Scan() && len(t.lines) < mostKinds {
		if line := strings.Join(strings.Fields(lines.Text()), " "); line != "" {
			t.lines[caseNumber().ReplaceAllString(line, "")]++
			t.total++
		}
	}
	switch {
	case lines.Err() != nil || len(t.lines) == mostKinds:
		return tally{total: 1}, nil // like no other
	case t.total == 0:
		return tally{lines: map[string]int{"": 1}, total: 1}, nil
	}
	return t, nil
}

func (v *verification) checkLopsided(ctx context.Context) {
	key := []string{"lopsided", fmt.Sprint(v.report.Groups)}
	v.addRemembered(ctx, v.p.Dir, key, func() (findings []Finding, err error) {
		tallies := make([]tally, len(v.set.Tests))
		for i, test := range v.set.Tests {
			if tallies[i], err = tallyOf(test.Answer); err != nil {
				return nil, err
			}
		}
		// The samples are public, and so cannot stop a constant.
		secret := slices.DeleteFunc(inorder.Indexes(len(tallies)), func(i int) bool { return v.p.Tests[i].Sample })
		if f := v.lopsided(ctx, tallies, secret, v.standard.lopsidedShare, "the"); f != nil {
			return []Finding{*f}, nil
		}
		for group := range v.p.Groups.All {
			if tests := group.Tests(); group.Name != "" && group.Points > 0 &&
				v.standard.advises && len(tests) < len(secret) {
				if f := v.lopsided(ctx, tallies, tests, 1, "in the group "+group.Name+", the"); f != nil {
					findings = append(findings, *f)
				}
			}
		}
		return findings, nil
	})
}

// lopsided returns a finding if one answer has at least a share of the tests.
// Each test weighs the same, however many cases it has.
func (v *verification) lopsided(ctx context.Context, tallies []tally, tests []int, least float64,
	lead string) *Finding {
	shares := map[string]float64{} // by line
	wholes := map[string][]int{}   // tests, by the hash of their answer
	answers := 0
	for _, i := range tests {
		for line, n := range tallies[i].lines {
			shares[line] += float64(n) / float64(tallies[i].total) / float64(len(tests))
		}
		wholes[v.set.Tests[i].Answer.Hash] = append(wholes[v.set.Tests[i].Answer.Hash], i)
		answers += tallies[i].total
	}
	const rounding = 1e-9
	var passed []int
	var what string
	var share float64
	for _, line := range slices.Sorted(maps.Keys(shares)) {
		if shares[line] >= least-rounding && answers >= fewestAnswers {
			passed = slices.DeleteFunc(slices.Clone(tests), func(i int) bool {
				return tallies[i].lines[line] < tallies[i].total
			})
			share = shares[line]
			what = fmt.Sprintf("%d%% of them are %.40q", int(100*shares[line]+rounding), line)
		}
	}
	for _, same := range wholes {
		if what == "" && float64(len(same)) >= least*float64(len(tests))-rounding && len(tests) >= fewestAnswers {
			passed = same
			what = fmt.Sprintf("%d are the same as that of %s", len(same), v.p.Tests[same[0]].Name)
		}
	}
	// A few odd cases in most tests do stop a constant, unless they are very few.
	if what == "" || 2*len(passed) < len(tests) && (share < rareShare || !v.kind.Compares()) {
		return nil
	}
	place := tests[len(tests)-1]
	result := "get nearly every case right"
	if len(passed) > 0 {
		place = passed[len(passed)-1]
		result = fmt.Sprintf("pass %d of %s", len(passed), text.Count(len(tests), "test"))
	}
	// A checker's answers may be mere placeholders.
	if test := v.set.Tests[place]; !v.kind.Compares() && !v.acceptsAnswer(ctx, test, test) {
		return nil
	}
	return &Finding{Level: Warning, Kind: lopsidedAnswers, File: v.sourceOf(place),
		Message: fmt.Sprintf("%s answers are lopsided: %s, so a constant would %s", lead, what, result),
		Hint:    "add tests or cases with other answers; random inputs seldom have the rare one, so construct them"}
}
