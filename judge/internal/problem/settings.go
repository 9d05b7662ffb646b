package problem

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/inputspec"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

// settings is problem.toml.
type settings struct {
	Title      string            `toml:"title"`
	Encoding   text.Encoding     `toml:"encoding"`
	Aliases    []string          `toml:"aliases"`
	Input      string            `toml:"input"`
	Limits     config.Limits     `toml:"limits"`
	Scoring    config.Scoring    `toml:"scoring"`
	Checker    checkerSettings   `toml:"checker"`
	Interactor judgeSettings     `toml:"interactor"`
	Validator  validatorSettings `toml:"validator"`
	Files      fileSettings      `toml:"files"`
	Groups     []groupSettings   `toml:"groups"`
	Tests      []planStep        `toml:"tests"`
}

// A planStep is some tests for the generator to make.
type planStep struct {
	Name  string       `toml:"name"`
	Args  []any        `toml:"args"`
	Count config.Count `toml:"count"`
	Seed  *int64       `toml:"seed"`
}

// defaultPlan serves a problem that has a generator and says nothing more.
var defaultPlan = []planStep{{Count: 10}}

func (p *Problem) applySettings(file *config.File, s settings) (err error) {
	p.Aliases, p.Limits, p.Scoring = s.Aliases, s.Limits, s.Scoring
	p.Encoding = cmp.Or(s.Encoding, p.Encoding)
	p.SetTitle(s.Title, filepath.Join(p.Dir, "problem.toml"))
	if file.Has("input") {
		var wrong *inputspec.Error
		if p.Format, err = inputspec.Parse(s.Input); errors.As(err, &wrong) {
			// A format is ASCII but for its comments, so one with stray bytes elsewhere does not parse.
			if lines := strings.Split(s.Input, "\n"); wrong.Line <= len(lines) {
				if err := file.CheckText("input", lines[wrong.Line-1]); err != nil {
					return err
				}
			}
			return fault.At(file.PlaceInText("input", wrong.Line), "input, column %d: %s", wrong.Column, wrong.Message)
		} else if err != nil {
			return file.Errorf("input", "%v", err)
		}
	}
	if len(s.Tests) > 0 && !p.Generator.Exists() {
		return file.Errorf("tests", "a test plan needs a generator: add %s", filepath.Join(p.Dir, "generator.go"))
	}
	if !file.Has("tests") && p.Generator.Exists() {
		s.Tests = defaultPlan
	}
	if err := p.addPlan(file, s.Tests); err != nil {
		return err
	}
	if err := p.settleJudging(file, s); err != nil || len(p.Tests) == 0 {
		return err
	}
	return p.addGroups(file, s.Groups)
}

const wordsHint = `an argument is text in quotes or a whole number, like args = ["large", 1000]`

// words returns a list of arguments as text.
func words(list []any) (args []string, ok bool) {
	for _, arg := range list {
		switch arg.(type) {
		case string, int64:
			args = append(args, fmt.Sprint(arg))
		default:
			return nil, false
		}
	}
	return args, true
}

var planName = memo.Regexp(`^[\pL\pN][\pL\pN_.-]*$`)

// The bounds on a whole plan.
const (
	mostPlanned  = 100_000
	mostArgBytes = config.Size(16 << 20)
)

func (p *Problem) addPlan(file *config.File, plan []planStep) error {
	taken := map[string]bool{}
	calls := map[string]string{} // the first test to have some arguments
	unnamed, argBytes := 0, 0
	for i, step := range plan {
		fault := func(format string, args ...any) error {
			return file.Errorf("tests", "entry %d: %s", i+1, fmt.Sprintf(format, args...))
		}
		seed, count := int64(1), int(cmp.Or(step.Count, 1))
		if step.Seed != nil {
			seed = *step.Seed
		}
		if seed < 0 {
			return fault("the seed must not be negative")
		}
		if step.Name != "" && !planName().MatchString(step.Name) {
			return fault("the name %q may hold only letters, digits, _, . and -", step.Name)
		}
		args, ok := words(step.Args)
		if !ok {
			return fault(wordsHint)
		}
		argBytes += count * len(fmt.Sprintf("%q%s", args, step.Name))
		if len(taken)+count > mostPlanned || argBytes > int(mostArgBytes) {
			return fault("a plan may have %d tests, with %v of names and arguments in all: lower the counts",
				mostPlanned, mostArgBytes)
		}
		repeats := ""
		for n := range count {
			name := step.Name
			if name == "" {
				unnamed++
				name = strconv.Itoa(unnamed)
			} else if count > 1 {
				name += "-" + strconv.Itoa(n+1)
			}
			if taken[name] {
				return fault("an earlier test is named %q too: change one name", name)
			}
			taken[name] = true
			test := Test{
				TestRules:     TestRules{Name: "generated/" + name},
				GeneratorArgs: append([]string{strconv.FormatUint(uint64(seed)+uint64(n), 10)}, args...),
			}
			call := fmt.Sprintf("%q", test.GeneratorArgs)
			repeats, calls[call] = cmp.Or(repeats, calls[call]), cmp.Or(calls[call], test.Name)
			p.Tests = append(p.Tests, test)
		}
		if repeats != "" && len(p.Warnings) < mostWarnings { // finding the line takes a pass over the file
			p.Warnf("%v", fault("it makes %s again: give it another seed or other arguments", repeats))
		}
	}
	return nil
}
