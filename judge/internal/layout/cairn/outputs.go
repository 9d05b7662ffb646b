package cairn

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/problem"
)

// This file sets up an output-only problem.

// setKind comes when the tests are known, and before they are put in groups.
func (l *loader) setKind() error {
	if !l.file.Has("kind") {
		return nil
	}
	l.OutputOnly = true
	switch word := strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(l.settings.Kind)); {
	case word != "outputonly":
		return l.file.Errorf("kind", `unknown kind %q: use "output-only", or remove it, `+
			"as a problem's files tell the other kinds", l.settings.Kind)
	case l.Interactor != nil:
		return l.file.Errorf("kind", "outputs cannot talk with %s: remove one of the two", l.Interactor.Path)
	case l.file.Has("languages"):
		return l.file.Errorf("languages", "has no effect, as contestants hand in outputs: remove it")
	}
	if l.hasHiddenTests() { // the samples' answers are public
		l.Tests = slices.DeleteFunc(l.Tests, func(test problem.Test) bool { return test.Sample })
	}
	if l.Scoring.Mode == "" {
		l.Scoring.Mode = config.Share
	}
	l.nameOutputs()
	return nil
}

// nameOutputs calls each after its test, with as few of its folders as tell it from the others.
func (l *loader) nameOutputs() {
	names, uses := make([][]string, len(l.Tests)), map[string]int{}
	for i, test := range l.Tests {
		base := path.Base(test.Name)
		own := []string{base + ".out"}
		// Under the test's name, input1.txt would be taken for its own output.
		if test.Answer != "" && !strings.HasPrefix(filepath.Base(test.Answer), base) {
			own = []string{filepath.Base(test.Answer)}
		}
		for _, folder := range slices.Backward(strings.Split(path.Dir(test.Name), "/")) {
			if folder != "." && !slices.Contains([]string{"in", "input", "inputs"}, strings.ToLower(folder)) {
				own = append(own, folder+"/"+own[len(own)-1])
			}
		}
		for _, name := range own {
			uses[name]++
		}
		names[i] = own
	}
	for i, own := range names {
		for len(own) > 1 && uses[own[0]] > 1 {
			own = own[1:]
		}
		l.Tests[i].OutputNames = own
	}
}
