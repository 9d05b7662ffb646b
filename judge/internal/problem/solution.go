package problem

import (
	"cmp"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"cairn/judge/internal/lang"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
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

// Other tools' words for the verdicts, which serve as labels too.
var verdictWords = map[string]string{
	"OK": "AC", "ACCEPTED": "AC", "WRONG_ANSWER": "WA", "TIME_LIMIT_EXCEEDED": "TLE", "MEMORY_LIMIT_EXCEEDED": "MLE",
	"OUTPUT_LIMIT_EXCEEDED": "OLE", "RTE": "RE", "RUN_TIME_ERROR": "RE", "RUNTIME_ERROR": "RE", "COMPILE_ERROR": "CE",
}

// labelled reads the name of a folder in solutions/.
func labelled(folder string) (s Solution, ok bool) {
	word := strings.ReplaceAll(strings.ToUpper(folder), "-", "_")
	var verdict runner.Verdict
	if verdict.UnmarshalText([]byte(cmp.Or(verdictWords[word], word))) == nil && verdict != runner.JE {
		return Solution{Label: verdict.String(), Expect: []Expectation{{Verdict: []runner.Verdict{verdict}}}, SetsPace: verdict == runner.AC}, true
	}
	if score, err := strconv.ParseFloat(folder, 64); err == nil && score >= 0 && !math.IsInf(score, 0) {
		return Solution{Label: folder, Expect: []Expectation{{Score: &Range{Low: score, High: score}}}}, true
	}
	if word == "PARTIAL" {
		return Solution{Label: "partial", Expect: []Expectation{{Score: &Range{High: math.Inf(1), LowOpen: true, HighOpen: true}}}}, true
	}
	return s, false
}

// addSolutions reads solutions/<label>/.
func (p *Problem) addSolutions() error {
	dir := filepath.Join(p.Dir, "solutions")
	if !userfile.IsFolder(dir) {
		return nil
	}
	labels, err := listFolder(dir)
	for _, label := range labels {
		folder := filepath.Join(dir, label)
		solution, ok := labelled(label)
		if !ok || !userfile.IsFolder(folder) {
			p.Unlabelled = append(p.Unlabelled, folder)
			continue
		}
		names, err := listFolder(folder)
		if err != nil {
			return err
		}
		for _, name := range names {
			solution.Code = lang.Code{Path: filepath.Join(folder, name)}
			p.Solutions = append(p.Solutions, solution)
		}
	}
	return err
}

// listFolder returns the names in a folder in natural order, without clutter and notes.
func listFolder(dir string) (names []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, userfile.Unreadable(dir, err)
	}
	for _, entry := range entries {
		if !IsClutter(entry.Name()) && !strings.EqualFold(filepath.Ext(entry.Name()), ".md") {
			names = append(names, entry.Name())
		}
	}
	slices.SortFunc(names, text.NaturalCompare)
	return names, nil
}
