package problem

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"cairn/judge/internal/config"
	"cairn/judge/internal/format"
	"cairn/runner/compare"
)

// settings is problem.toml.
type settings struct {
	Title   string         `toml:"title"`
	Aliases []string       `toml:"aliases"`
	Input   string         `toml:"input"`
	Limits  config.Limits  `toml:"limits"`
	Scoring config.Scoring `toml:"scoring"`
	Checker checker        `toml:"checker"`
	Tests   []planStep     `toml:"tests"`
}

type checker struct {
	Compare  compare.Mode `toml:"compare"`
	Absolute float64      `toml:"absolute"`
	Relative float64      `toml:"relative"`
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

// DefaultTolerance is the absolute and relative error that "floats" allows unless told otherwise.
const DefaultTolerance = 1e-6

func (p *Problem) readSettings() error {
	var s settings
	path := filepath.Join(p.Dir, "problem.toml")
	file, err := config.ReadFile(path, &s)
	if err != nil {
		return err
	}
	p.Title, p.Aliases, p.Limits, p.Scoring = s.Title, s.Aliases, s.Limits, s.Scoring
	if p.Rule, err = s.Checker.rule(file); err != nil {
		return err
	}
	if file.Has("input") {
		var fault *format.Error
		if p.Format, err = format.Parse(s.Input); errors.As(err, &fault) {
			return fmt.Errorf("%s: input, column %d: %s", file.PlaceInText("input", fault.Line), fault.Column, fault.Message)
		} else if err != nil {
			return file.Errorf("input", "%v", err)
		}
	}
	if len(s.Tests) > 0 && p.Generator == "" {
		return file.Errorf("tests", "a test plan needs a generator: add %s", filepath.Join(p.Dir, "generator.go"))
	}
	if !file.Has("tests") && p.Generator != "" {
		s.Tests = defaultPlan
	}
	return p.addPlan(file, s.Tests)
}

func (c checker) rule(file *config.File) (compare.Rule, error) {
	rule := compare.Rule{Mode: c.Compare, Absolute: c.Absolute, Relative: c.Relative}
	tolerant := file.Has("checker", "absolute") || file.Has("checker", "relative")
	if rule.Mode == "" && tolerant {
		rule.Mode = compare.Floats
	}
	rule.Mode = cmp.Or(rule.Mode, compare.Tokens)
	switch {
	case !slices.Contains([]compare.Mode{compare.Tokens, compare.Lines, compare.Exact, compare.Floats}, rule.Mode):
		return rule, file.Errorf("checker.compare", `unknown comparison %q: use "tokens", "lines", "exact" or "floats"`, rule.Mode)
	case tolerant && rule.Mode != compare.Floats:
		return rule, file.Errorf("checker.compare", `a tolerance has no effect on %q: use "floats", or remove the tolerance`, rule.Mode)
	case !(rule.Absolute >= 0) || math.IsInf(rule.Absolute, 0):
		return rule, file.Errorf("checker.absolute", "must be zero or more, like 1e-6")
	case !(rule.Relative >= 0) || math.IsInf(rule.Relative, 0):
		return rule, file.Errorf("checker.relative", "must be zero or more, like 1e-6")
	case !tolerant && rule.Mode == compare.Floats:
		rule.Absolute, rule.Relative = DefaultTolerance, DefaultTolerance
	}
	return rule, nil
}

var planName = regexp.MustCompile(`^[\pL\pN][\pL\pN_.-]*$`)

func (p *Problem) addPlan(file *config.File, plan []planStep) error {
	taken := map[string]bool{}
	calls := map[string]string{} // the first test to have some arguments
	unnamed := 0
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
		if step.Name != "" && !planName.MatchString(step.Name) {
			return fault("the name %q may hold only letters, digits, _, . and -", step.Name)
		}
		var args []string
		for _, arg := range step.Args {
			switch arg.(type) {
			case string, int64:
				args = append(args, fmt.Sprint(arg))
			default:
				return fault(`an argument is text in quotes or a whole number, like args = ["large", 1000]`)
			}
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
				Name:          "generated/" + name,
				GeneratorArgs: append([]string{strconv.FormatUint(uint64(seed)+uint64(n), 10)}, args...),
			}
			call := fmt.Sprintf("%q", test.GeneratorArgs)
			repeats, calls[call] = cmp.Or(repeats, calls[call]), cmp.Or(calls[call], test.Name)
			p.Tests = append(p.Tests, test)
		}
		if repeats != "" {
			p.Warnings = append(p.Warnings, fault("it makes %s again: give it another seed or other arguments", repeats).Error())
		}
	}
	return nil
}
