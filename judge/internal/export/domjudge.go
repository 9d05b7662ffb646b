package export

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"cairn/judge/internal/problem"
)

// addForDOMjudge adds what DOMjudge's importer needs, under names that mean
// nothing in 2025-09, and warns of what it would get wrong.
func (j *job) addForDOMjudge() {
	if limit := time.Duration(j.Package.Limits.Time); limit > 0 {
		j.files[".timelimit"] = file{data: []byte(number(limit.Seconds()) + "\n")}
	} else {
		j.warnf("the package states no time limit, to be derived from its submissions; for DOMjudge, which derives none, give --time-limit")
	}

	// It shows one statement, does not look in statement/, and knows no Markdown.
	if paths := slices.Sorted(maps.Values(j.p.Statements)); len(paths) > 0 {
		switch path := cmp.Or(j.p.Statements["en"], paths[0]); filepath.Ext(path) {
		case ".pdf":
			j.addCopy("problem.pdf", path)
		case ".md":
			data, _ := os.ReadFile(path)
			j.add("problem.txt", endLine(j.decode(path, data)))
		default:
			j.warnf("DOMjudge cannot show %s: upload a PDF of it there", path)
		}
	}

	// It takes the default validator's arguments only from legacy keys, which 2025-09
	// does not have. But any folder whose name starts like this is its validator.
	rule := j.ruleOf(&j.p.Tests[0])
	if j.judges.none() && !byLines(j.p.Rule) && len(defaultArgs(rule)) > 0 {
		j.add("output_validator_domjudge/compare.c", comparer(rule))
	}

	differs := func(t problem.Test) bool { return j.ruleOf(&t) != rule || len(t.Args) > 0 || len(t.Files) > 0 }
	if !j.judges.sameArgs || slices.ContainsFunc(j.p.Tests, differs) || len(j.p.Included) > 0 {
		j.warnf("DOMjudge would misjudge this package, as it reads neither settings and files for single tests nor include/")
	}
	if j.Package.Type == Scoring {
		fault := "score a 2025-09 package"
		if j.p.Interactor != nil { // it takes no list as a type
			fault = "import a package that is both scoring and interactive"
		}
		j.warnf("DOMjudge cannot %s; for DOMjudge, export with --type pass-fail", fault)
	}
}
