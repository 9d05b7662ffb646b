package export

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"cairn/judge/internal/layout/icpc"
	"cairn/judge/internal/testset"
	"cairn/judge/internal/userfile"
)

// This file writes data/.

// testSettings are those of a test, or of all in a folder.
type testSettings struct {
	Args       []string            `yaml:"args,omitempty,flow"`
	InputArgs  map[string][]string `yaml:"input_validator_args,omitempty,flow"`
	OutputArgs []string            `yaml:"output_validator_args,omitempty,flow"`
}

type groupSettings struct {
	Score        *int64   `yaml:"max_score,omitempty"`
	Aggregation  string   `yaml:"score_aggregation,omitempty"`
	Needs        []string `yaml:"require_pass,omitempty,flow"`
	testSettings `yaml:",inline"`
}

func (w *icpcWriter) addTests() {
	if w.Groups > 0 {
		whole := groupSettings{Score: new(int64(w.plan.total)), Aggregation: icpc.Summed}
		w.addYAML("data/secret/test_group.yaml", whole)
	}
	for _, p := range w.plan.folders() {
		if len(p.tests) == 0 {
			continue
		}
		var group groupSettings
		if p.aggregation != "" {
			group.Score, group.Aggregation = new(int64(p.score)), p.aggregation
		}
		for _, needed := range p.needs {
			dir := needed.dir
			if w.isSamples(needed) {
				dir = w.plan.sample.dir
			}
			if !slices.Contains(group.Needs, dir) {
				group.Needs = append(group.Needs, dir)
			}
		}
		own := make([]testSettings, len(p.tests))
		for i, index := range p.tests {
			test := w.set.Tests[index]
			own[i] = testSettings{test.Args, w.inputArgs(p, test.Origin), w.outputArgs(p, test.Origin)}
			w.addTest("data/"+p.paths[i], test, p == w.plan.sample)
		}
		if slices.ContainsFunc(own, func(s testSettings) bool { return !reflect.DeepEqual(s, own[0]) }) {
			for i, settings := range own {
				w.addYAML("data/"+p.paths[i]+".yaml", settings)
			}
		} else {
			group.testSettings = own[0]
		}
		w.addYAML("data/"+p.dir+"/test_group.yaml", group)
	}
}

func (w *icpcWriter) addTest(name string, test testset.Test, shown bool) {
	w.addData(name, test)
	// The format wants a newline at the end, and one is added where it cannot matter.
	if lacksNewline(test.Answer) && w.judges.none() && !mindsSpace(w.ruleOf(test.Origin)) {
		answer, err := test.Answer.Bytes()
		w.fail(err)
		w.add(name+".ans", append(answer, '\n'))
	} else if (lacksNewline(test.Answer) || lacksNewline(test.Input)) && !w.warnedOfNewline {
		w.warnedOfNewline = true
		w.warnf("%s has a file that does not end with a newline; it is exported as it is, "+
			"since adding one could change a verdict, but the format's tools may object", test.Name)
	}
	for _, inside := range slices.Sorted(maps.Keys(test.Files)) {
		w.addCopy(name+".files/"+inside, test.Files[inside])
	}
	if shown {
		w.addDisplay(name, test)
	}
}

func lacksNewline(data testset.Data) bool {
	last, err := data.Last()
	return err == nil && last != '\n'
}

var shownEndings = []string{".interaction", ".in.statement", ".ans.statement", ".in.download", ".ans.download", ".out"}

// addDisplay adds the files beside a sample that are shown in its place.
func (w *icpcWriter) addDisplay(name string, test testset.Test) {
	stem := strings.TrimSuffix(test.Origin.Input, filepath.Ext(test.Origin.Input))
	has := func(extension string) bool { _, ok := w.files[name+extension]; return ok }
	for _, extension := range shownEndings {
		// In Cairn's own folders, NAME.out is an answer.
		isAnswer := extension == ".out" && (!w.problem.Policy.ShowsOutFiles || stem+extension == test.Origin.Answer)
		isUnknown := w.Target == Legacy && extension != ".interaction"
		if stem == "" || isAnswer || isUnknown || userfile.Check(stem+extension) != nil {
			continue
		}
		data, err := os.ReadFile(stem + extension)
		w.fail(err)
		w.add(name+extension, endLine(w.decode(stem+extension, data)))
	}
	// What is shown differently must be downloaded differently too.
	for _, side := range []string{".in", ".ans"} {
		switch {
		case has(side + ".download"), w.Target == Legacy:
		case has(side + ".statement"):
			w.put(name+side+".download", w.files[name+side+".statement"])
		case has(".interaction"):
			w.put(name+side+".download", w.files[name+side])
		}
	}
	if w.kind.Transcript && !has(".interaction") && !has(".in.statement") && stem != "" {
		w.warnf("contestants will see the interactor's input %s as the sample; "+
			"to show a dialogue, put one in %s.interaction ('judge run --dialogue' prints it)", test.Origin.Input, stem)
	}
}
