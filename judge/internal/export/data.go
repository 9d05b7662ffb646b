package export

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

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

func (j *job) addTests() {
	if j.Groups > 0 {
		j.addYAML("data/secret/test_group.yaml", groupSettings{Score: new(int64(j.plan.total)), Aggregation: summed})
	}
	for _, p := range j.plan.folders() {
		if len(p.tests) == 0 {
			continue
		}
		var group groupSettings
		if p.aggregation != "" {
			group.Score, group.Aggregation = new(int64(p.score)), p.aggregation
		}
		for _, needed := range p.needs {
			dir := needed.dir
			if j.isSamples(needed) {
				dir = j.plan.sample.dir
			}
			if !slices.Contains(group.Needs, dir) {
				group.Needs = append(group.Needs, dir)
			}
		}
		own := make([]testSettings, len(p.tests))
		for i, index := range p.tests {
			test := j.set.Tests[index]
			own[i] = testSettings{test.Args, j.inputArgs(p, test.Origin), j.outputArgs(p, test.Origin)}
			j.addTest("data/"+p.paths[i], test, p == j.plan.sample)
		}
		if slices.ContainsFunc(own, func(s testSettings) bool { return !reflect.DeepEqual(s, own[0]) }) {
			for i, settings := range own {
				j.addYAML("data/"+p.paths[i]+".yaml", settings)
			}
		} else {
			group.testSettings = own[0]
		}
		j.addYAML("data/"+p.dir+"/test_group.yaml", group)
	}
}

func (j *job) addTest(name string, test testset.Test, shown bool) {
	for extension, data := range map[string]testset.Data{".in": test.Input, ".ans": test.Answer} {
		if data.File != "" {
			j.put(name+extension, file{path: data.File, hash: data.Hash})
			continue
		}
		content, err := data.Bytes()
		j.fault(err)
		j.add(name+extension, content)
	}
	// The format wants a newline at the end, and one is added where it cannot matter.
	if rule := j.ruleOf(test.Origin); lacksNewline(test.Answer) && j.judges.none() && !minds(rule) {
		answer, err := test.Answer.Bytes()
		j.fault(err)
		j.add(name+".ans", append(answer, '\n'))
	} else if (lacksNewline(test.Answer) || lacksNewline(test.Input)) && !slices.ContainsFunc(j.Warnings, func(w string) bool { return strings.Contains(w, unended) }) {
		j.warnf("%s %s; it is exported as it is, since adding one could change a verdict, but the format's tools may object", test.Name, unended)
	}
	for _, inside := range slices.Sorted(maps.Keys(test.Files)) {
		j.addCopy(name+".files/"+inside, test.Files[inside])
	}
	if shown {
		j.addDisplay(name, test)
	}
}

const unended = "has a file that does not end with a newline"

func lacksNewline(data testset.Data) bool {
	last, err := data.Last()
	return err == nil && last != '\n'
}

// addDisplay adds the files beside a sample that are shown in its place.
func (j *job) addDisplay(name string, test testset.Test) {
	stem := strings.TrimSuffix(test.Origin.Input, filepath.Ext(test.Origin.Input))
	has := func(extension string) bool { _, ok := j.files[name+extension]; return ok }
	for _, extension := range []string{".interaction", ".in.statement", ".ans.statement", ".in.download", ".ans.download", ".out"} {
		// In Cairn's own folders, NAME.out is an answer.
		if stem == "" || userfile.Check(stem+extension) != nil || extension == ".out" && (!j.p.Policy.ShowsOutFiles || stem+extension == test.Origin.Answer) {
			continue
		}
		data, err := os.ReadFile(stem + extension)
		j.fault(err)
		j.add(name+extension, endLine(j.decode(stem+extension, data)))
	}
	// What is shown differently must be downloaded differently too.
	for _, side := range []string{".in", ".ans"} {
		switch {
		case has(side + ".download"):
		case has(side + ".statement"):
			j.put(name+side+".download", j.files[name+side+".statement"])
		case has(".interaction"):
			j.put(name+side+".download", j.files[name+side])
		}
	}
	if j.p.Interactor != nil && !has(".interaction") && !has(".in.statement") && stem != "" {
		j.warnf("contestants will see the interactor's input %s as the sample; to show a dialogue, put one in %s.interaction ('judge run --dialogue' prints it)", test.Origin.Input, stem)
	}
}

// endLine returns text that ends with a newline, unless it is empty or binary.
func endLine(data []byte) []byte {
	if len(data) == 0 || data[len(data)-1] == '\n' || slices.Contains(data, 0) {
		return data
	}
	return append(slices.Clip(data), '\n')
}
