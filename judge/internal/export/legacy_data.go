package export

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"cairn/judge/internal/layout/icpc"
	"cairn/judge/internal/problem"
)

// This file writes data/ in a legacy package, where only folders have settings.

// folderSettings are a testdata.yaml. What it leaves out is inherited.
type folderSettings struct {
	OnReject    string   `yaml:"on_reject,omitempty"`
	GraderFlags string   `yaml:"grader_flags,omitempty"`
	Score       *float64 `yaml:"accept_score,omitempty"`
	Range       string   `yaml:"range,omitempty"`
	InputFlags  string   `yaml:"input_validator_flags,omitempty"`
	OutputFlags string   `yaml:"output_validator_flags,omitempty"`
}

// addUp keeps a sum despite failures: the score of a folder counts only if it is accepted.
const addUp = "sum first_error accept_if_any_accepted"

func scoredBy(onReject, flags string, most float64) folderSettings {
	return folderSettings{OnReject: onReject, GraderFlags: flags, Range: "0 " + number(most)}
}

func (p *part) worthOfTest() float64 {
	if p.aggregation == icpc.Summed {
		return p.score / float64(len(p.tests))
	}
	return p.score
}

// addLegacyTests returns the output validator's flags, if they are the same in every folder.
func (w *icpcWriter) addLegacyTests() (sharedFlags string) {
	if w.Package.Type == Scoring {
		w.addYAML("data/testdata.yaml", scoredBy("continue", "ignore_sample", w.plan.total))
		w.addYAML("data/secret/testdata.yaml", scoredBy("continue", addUp, w.plan.total))
	}
	folders := []*part{w.plan.sample}
	for _, p := range w.plan.secret {
		folders = append(folders, w.withNeeded(p)...)
	}
	folders = slices.DeleteFunc(folders, func(p *part) bool { return len(p.tests) == 0 })
	var flags []string
	for _, p := range folders {
		flags = append(flags, w.outputFlags(p))
	}
	if !slices.ContainsFunc(flags, func(own string) bool { return own != flags[0] }) {
		sharedFlags = flags[0]
		clear(flags)
	}
	for i, p := range folders {
		var settings folderSettings
		if w.Package.Type == Scoring {
			settings = scoredBy("break", "min", p.score)
			if p.aggregation == icpc.Summed {
				settings = scoredBy("continue", addUp, p.score)
			}
			settings.Score = new(p.worthOfTest())
		}
		settings.InputFlags, settings.OutputFlags = p.inputFlag, flags[i]
		w.addYAML("data/"+p.dir+"/testdata.yaml", settings)
		for i, index := range p.tests {
			test := w.set.Tests[index]
			if len(test.Args) > 0 || len(test.Files) > 0 {
				w.lacks("a test has arguments or data files")
			}
			w.addTest("data/"+p.paths[i], test, p == w.plan.sample)
		}
	}
	return sharedFlags
}

// neededBy returns the parts that one needs, directly or not, each after its own needs.
func neededBy(p *part) (all []*part) {
	var visit func(*part)
	visit = func(p *part) {
		for _, needed := range p.needs {
			if !slices.Contains(all, needed) {
				visit(needed)
				all = append(all, needed)
			}
		}
	}
	visit(p)
	return all
}

// withNeeded returns the folders that stand for a part. The format has no dependencies,
// so the part's folder starts with copies of those that it needs, worth nothing, and
// is given up if one fails.
func (w *icpcWriter) withNeeded(p *part) (folders []*part) {
	all := append(neededBy(p), p)
	if len(all) == 1 {
		return all
	}
	w.addYAML("data/"+p.dir+"/testdata.yaml", scoredBy("break", "sum", p.score))
	for i, original := range all {
		folder := *original
		folder.dir, folder.paths = p.dir+"/"+numbered(i+1, len(all), path.Base(original.name)), nil
		if original != p {
			folder.score, folder.aggregation = 0, icpc.AllOrNothing
		}
		for n, test := range folder.tests {
			name := numbered(n+1, len(folder.tests), path.Base(w.problem.Tests[test].Name))
			folder.paths = append(folder.paths, folder.dir+"/"+name)
		}
		folders = append(folders, &folder)
	}
	return folders
}

func (w *icpcWriter) outputFlags(p *part) string {
	args := w.outputArgs(p, &w.problem.Tests[p.tests[0]])
	for _, test := range p.tests {
		if !slices.Equal(w.outputArgs(p, &w.problem.Tests[test]), args) {
			w.lacks("the tests of one folder are judged with different arguments")
		}
	}
	flags := strings.Join(args, " ")
	if !slices.Equal(strings.Fields(flags), args) {
		w.lacks("an argument of the checker is empty or has a space")
	}
	return flags
}

// chooseInputFlags gives a word to each folder that has bounds of its own, and returns
// the bounds by that word. problemtools gives all validators the same flags, so each
// looks the word up.
func (w *icpcWriter) chooseInputFlags() map[string]problem.Bounds {
	flags := map[string]problem.Bounds{}
	for _, p := range w.plan.folders() {
		if len(p.tests) == 0 {
			continue
		}
		bounds := boundsIn(p, &w.problem.Tests[p.tests[0]])
		for _, test := range p.tests {
			own := boundsIn(p, &w.problem.Tests[test])
			if own.Format != bounds.Format {
				bounds.Format = nil
			}
			if !reflect.DeepEqual(own.Args, bounds.Args) {
				if w.problem.Policy.ValidatesByGroup {
					w.lacks("the tests of one folder are validated with different arguments")
				}
				bounds.Args = nil
			}
		}
		if bounds.Format != nil || len(bounds.Args) > 0 {
			p.inputFlag = path.Base(p.dir)
			flags[p.inputFlag] = bounds
		}
	}
	for _, p := range w.plan.secret { // the samples' own part is not among the folders
		for _, needed := range p.needs {
			if w.isSamples(needed) {
				needed.inputFlag = cmp.Or(needed.inputFlag, w.plan.sample.inputFlag)
			}
		}
	}
	return flags
}

// chooseArgs returns the lines of a script that turn a folder's flag into a validator's arguments.
func chooseArgs(validator string, flags map[string]problem.Bounds) string {
	if len(flags) == 0 {
		return ""
	}
	script := "case $1 in\n"
	for _, flag := range slices.Sorted(maps.Keys(flags)) {
		script += fmt.Sprintf("%s) set -- %s;;\n", flag, quoteAll(argsOf(validator, flags[flag])))
	}
	return script + "esac\n"
}
