package cairn

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"cairn/judge/internal/lang"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
	"cairn/runner"
)

// Other tools' words for the verdicts, which serve as labels too.
var verdictWords = map[string]string{
	"OK": "AC", "ACCEPTED": "AC", "WRONG_ANSWER": "WA", "TIME_LIMIT_EXCEEDED": "TLE", "MEMORY_LIMIT_EXCEEDED": "MLE",
	"OUTPUT_LIMIT_EXCEEDED": "OLE", "RTE": "RE", "RUN_TIME_ERROR": "RE", "RUNTIME_ERROR": "RE", "COMPILE_ERROR": "CE",
}

// labelled reads the name of a folder in solutions/.
func labelled(folder string) (s problem.Solution, ok bool) {
	word := strings.ReplaceAll(strings.ToUpper(folder), "-", "_")
	var verdict runner.Verdict
	var promise problem.Expectation
	switch score, err := strconv.ParseFloat(folder, 64); {
	case verdict.UnmarshalText([]byte(cmp.Or(verdictWords[word], word))) == nil && verdict != runner.JE:
		s.Label, promise.Verdict = verdict.String(), []runner.Verdict{verdict}
		s.SetsPace = verdict == runner.AC
	case err == nil && score >= 0 && !math.IsInf(score, 0):
		s.Label, promise.Score = folder, &problem.Range{Low: score, High: score}
	case word == "PARTIAL":
		s.Label, promise.Score = "partial", &problem.Range{High: math.Inf(1), LowOpen: true, HighOpen: true}
	default:
		return s, false
	}
	s.Expect = []problem.Expectation{promise}
	return s, true
}

// addSolutions reads solutions/<label>/.
func (l *loader) addSolutions() error {
	dir := l.path("solutions")
	labels, err := listFolder(dir)
	for _, label := range labels {
		folder := filepath.Join(dir, label)
		solution, ok := labelled(label)
		if !ok || !userfile.IsFolder(folder) {
			l.Unlabelled = append(l.Unlabelled, folder)
			continue
		}
		names, err := listFolder(folder)
		if err != nil {
			return err
		}
		for _, name := range names {
			solution.Code = lang.Code{Path: filepath.Join(folder, name)}
			l.Solutions = append(l.Solutions, solution)
		}
	}
	return err
}

// listFolder returns the names in a folder in natural order, without clutter and notes.
func listFolder(dir string) ([]string, error) {
	names, err := listing.Names(dir)
	slices.SortFunc(names, text.NaturalCompare)
	return slices.DeleteFunc(names, func(name string) bool { return strings.EqualFold(filepath.Ext(name), ".md") }), err
}
