package cms

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/userfile"
)

// A plan is what gen/GEN says.
type plan struct {
	tests  []plannedTest
	points []float64 // of each subtask
}

type plannedTest struct {
	args    []string // for the generator
	copy    string   // or else a file
	subtask int      // from 1, or 0 if there are none
}

func (l *loader) readPlan() error {
	path := l.Path("gen/GEN")
	if !userfile.Exists(path) {
		return nil
	}
	source, err := l.ReadSettings(path)
	if err != nil {
		return err
	}
	p := &l.plan
	for i, line := range strings.Split(source, "\n") {
		place := fault.Place{File: path, Line: i + 1}
		command, comment, _ := strings.Cut(line, "#")
		comment = strings.TrimSpace(comment)
		file, copies := strings.CutPrefix(comment, "COPY:")
		score, starts := strings.CutPrefix(comment, "ST:")
		switch args := strings.Fields(command); {
		case len(args) > 0 && (copies || starts):
			return fault.At(place, "this line has both a test and #%s: split it", comment)
		case len(args) > 0:
			p.tests = append(p.tests, plannedTest{args: args, subtask: len(p.points)})
		case copies:
			p.tests = append(p.tests, plannedTest{copy: strings.TrimSpace(file), subtask: len(p.points)})
		case starts && len(p.points) == 0 && len(p.tests) > 0:
			return fault.At(place, "tests stand before this first subtask: move them into one")
		case starts:
			points, err := strconv.ParseFloat(strings.TrimSpace(score), 64)
			if err != nil {
				return fault.At(place, "the subtask's score is not a number: write it like #ST: 20")
			}
			p.points = append(p.points, points)
		case strings.HasPrefix(comment, "STDEP:") && l.settings.scoreType == "":
			return fault.At(place, "#STDEP is not supported: state score_type_parameters in %s", settingsName)
		}
	}
	return nil
}

// codename is what CMS calls a test.
func codename(test int) string { return fmt.Sprintf("%03d", test) }

func (l *loader) addTests() error {
	count, planned := len(l.plan.tests), l.plan.tests
	if stated := l.settings.count; stated != nil && *stated != count {
		if count > 0 && l.settings.scoreType == "" {
			return l.Errorf("n_input is %d, but gen/GEN has %d tests: correct one", *stated, count)
		}
		count, planned = *stated, nil
	}
	if count <= 0 {
		return l.Incomplete(l.File, "neither n_input nor gen/GEN gives it tests; state n_input, "+
			"or run task-maker if it has gen/cases.gen")
	} else if count > MostTests {
		return l.Errorf("there are more than %d tests: remove some", MostTests)
	}
	inputOf := func(i int) string { return l.Path(fmt.Sprintf("input/input%d.txt", i)) }
	for i := range count {
		var spec plannedTest
		if planned != nil {
			spec = planned[i]
		}
		answer := fmt.Sprintf("output%d.txt", i)
		test := problem.Test{Input: inputOf(i), Answer: l.Path("output/" + answer)}
		test.Name = codename(i)
		if l.OutputOnly {
			test.OutputNames = []string{"output_" + test.Name + ".txt", answer}
		}
		args := []string{"/dev/stdin"}
		if spec.subtask > 0 {
			args = append(args, strconv.Itoa(spec.subtask))
		}
		test.Bounds = []problem.Bounds{{Args: map[string][]string{"": args}}}
		lacks := test.Answer
		if !userfile.Exists(test.Input) {
			lacks, test.Answer = test.Input, "" // the input that is made here may be another
			if err := l.makeInput(&test, spec); err != nil {
				return l.Incomplete(l.Dir, "it lacks %s, and %v; add it, or run cmsMake there", lacks, err)
			}
		}
		if !userfile.Exists(test.Answer) {
			test.Answer = ""
			if !l.Reference.Exists() {
				return l.Incomplete(l.Dir, "it lacks %s, and sol/soluzione.cpp to give the answer; add one", lacks)
			}
		}
		l.Tests = append(l.Tests, test)
	}
	if userfile.Exists(inputOf(count)) {
		l.WarnUnused(inputOf(count), fmt.Sprintf("n_input or gen/GEN gives the task %d tests", count))
	}
	return nil
}

// makeInput says where an input that is absent comes from, or else why it cannot be had.
func (l *loader) makeInput(test *problem.Test, spec plannedTest) (err error) {
	test.Input = ""
	if spec.copy != "" {
		if test.Input, err = listing.Inside(l.Dir, spec.copy); err != nil || !userfile.Exists(test.Input) {
			return fmt.Errorf("has no %s to copy", spec.copy)
		}
		return nil
	}
	if spec.args == nil {
		return errors.New("gen/GEN does not say how to make it")
	}
	if l.generators == nil {
		l.generators = l.Sources("gen", "generatore", "generator")
	}
	if len(l.generators) != 1 {
		return errors.New("has not just one gen/generatore in a language that is known")
	}
	return l.Generate(test, l.generators[0], l.Dir, spec.args)
}
