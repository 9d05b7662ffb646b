package export

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"cairn/judge/internal/layout/icpc"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/statement"
)

// addForDOMjudge adds what DOMjudge's importer needs, under names that mean
// nothing in the format, and warns of what it would get wrong.
func (w *icpcWriter) addForDOMjudge() {
	if limit := time.Duration(w.Package.Limits.Time); limit > 0 {
		w.files[".timelimit"] = file{data: []byte(number(limit.Seconds()) + "\n")}
	} else {
		w.warnf("the package states no time limit, to be derived from its submissions; " +
			"for DOMjudge, which derives none, give --time-limit")
	}

	// It shows one statement, does not look in statement/, and knows no Markdown.
	if paths := slices.Sorted(maps.Values(w.problem.Statements)); len(paths) > 0 {
		switch path := cmp.Or(w.problem.Statements["en"], paths[0]); filepath.Ext(path) {
		case ".pdf":
			w.addCopy("problem.pdf", path)
		case ".md":
			if document, err := statement.Read(w.problem, path); err == nil { // addStatements reports an error
				w.add("problem.txt", document.Source())
			}
		default:
			w.warnf("DOMjudge cannot show %s: upload a PDF of it there", path)
		}
	}

	// It takes the default validator's arguments only from legacy keys, which 2025-09
	// does not have. But any folder whose name starts like this is its validator.
	rule := w.ruleOf(&w.problem.Tests[0])
	if w.Target != Legacy && w.judges.none() && !lacksFlags(w.problem.Rule) && len(icpc.Flags(rule)) > 0 {
		w.add("output_validator_domjudge/compare.c", comparer(rule))
	}

	differs := func(t problem.Test) bool { return w.ruleOf(&t) != rule || len(t.Args) > 0 || len(t.Files) > 0 }
	if !w.judges.sameArgs || slices.ContainsFunc(w.problem.Tests, differs) || len(w.problem.Included) > 0 {
		w.warnf("DOMjudge would misjudge this package, " +
			"as it reads neither settings and files for single tests nor include/")
	}
	interactive := typeWords[w.kind.Name] != ""
	switch {
	case w.Target == Legacy && interactive && w.validatorScores(): // it knows no "custom interactive score"
		w.warnf("DOMjudge cannot import an interactor that may give scores; for DOMjudge, export with --type pass-fail")
	case w.Target != Legacy && w.Package.Type == Scoring:
		what := "score a 2025-09 package"
		if interactive { // it takes no list as a type
			what = "import a package that is both scoring and interactive"
		}
		w.warnf("DOMjudge cannot %s, and BAPCtools refuses any with scores; "+
			"for them, export with --type pass-fail, and for scores on Kattis, with --to legacy", what)
	}
}
