package cairn

import (
	"cmp"
	"fmt"
	"strconv"

	"cairn/judge/internal/config"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
)

// This file reads [[tests]], the plan of what the generators make.

// A planStep is some tests for a generator to make.
type planStep struct {
	Name      string       `toml:"name"`
	Generator string       `toml:"generator"`
	Args      []any        `toml:"args"`
	Count     config.Count `toml:"count"`
	Seed      *int64       `toml:"seed"`

	Time   config.Duration `toml:"time"`
	Memory config.Size     `toml:"memory"`
}

// defaultPlan serves a problem that has a generator and says nothing more.
var defaultPlan = []planStep{{Count: 10}}

var planName = memo.Regexp(`^[\pL\pN][\pL\pN_.-]*$`)

// The bounds on a whole plan.
const (
	mostPlanned  = 100_000
	mostArgBytes = config.Size(16 << 20)
)

func (l *loader) addPlan() error {
	plan := l.settings.Tests
	if !l.file.Has("tests") && l.Generator.Exists() {
		plan = defaultPlan
	}
	generators, err := l.findGenerators(plan)
	if err != nil {
		return err
	}
	l.checkSeedPlace(plan)
	taken := map[string]bool{}
	calls := map[string]string{} // the first test to have some arguments
	unnamed, argBytes := 0, 0
	for i, step := range plan {
		errorf := func(format string, args ...any) error {
			return l.file.Errorf("tests", "entry %d: %s", i+1, fmt.Sprintf(format, args...))
		}
		seed, count := int64(1), int(cmp.Or(step.Count, 1))
		if step.Seed != nil {
			seed = *step.Seed
		}
		if seed < 0 {
			return errorf("the seed must not be negative")
		}
		if step.Name != "" && !planName().MatchString(step.Name) {
			return errorf("the name %q may hold only letters, digits, _, . and -", step.Name)
		}
		args, ok := words(step.Args)
		if !ok {
			return errorf(wordsHint)
		}
		argBytes += count * len(fmt.Sprintf("%q%s", args, step.Name))
		if len(taken)+count > mostPlanned || argBytes > int(mostArgBytes) {
			return errorf("a plan may have %d tests, with %v of names and arguments in all: lower the counts",
				mostPlanned, mostArgBytes)
		}
		repeats := "" // an earlier test that this step makes again
		for n := range count {
			name := step.Name
			if name == "" {
				unnamed++
				name = strconv.Itoa(unnamed)
			} else if count > 1 {
				name += "-" + strconv.Itoa(n+1)
			}
			if taken[name] {
				return errorf("an earlier test is named %q too: change one name", name)
			}
			taken[name] = true
			test := problem.Test{
				TestRules:     problem.TestRules{Name: "generated/" + name},
				GeneratorArgs: generators[step.Generator].Args(uint64(seed)+uint64(n), args),
				PlannedArgs:   args,
			}
			if step.Generator != "" {
				test.Generator = generators[step.Generator].Code
			}
			test.Limits = config.Limits{Time: step.Time, Memory: step.Memory}
			call := fmt.Sprintf("%q %q", test.Generator.Path, test.GeneratorArgs)
			repeats = cmp.Or(repeats, calls[call])
			calls[call] = cmp.Or(calls[call], test.Name)
			l.Tests = append(l.Tests, test)
		}
		if repeats != "" && len(l.Warnings) < loading.MostWarnings { // finding the line takes a pass over the file
			l.Warnf("%v", errorf("it makes %s again: give it another seed or other arguments", repeats))
		}
	}
	return nil
}
