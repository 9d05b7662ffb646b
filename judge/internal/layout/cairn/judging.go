package cairn

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/problem"
	"cairn/runner"
	"cairn/runner/compare"
)

// This file reads what problem.toml says about judging an output.

type checkerSettings struct {
	Compare  compare.Mode `toml:"compare"`
	Absolute float64      `toml:"absolute"`
	Relative float64      `toml:"relative"`

	IgnoreCase    bool `toml:"ignore_case"`
	AnyExitStatus bool `toml:"any_exit_status"`

	Convention runner.Convention `toml:"convention"`
	Args       []any             `toml:"args"`
	OutOf      config.Points     `toml:"out_of"`
}

// judgeSettings serve a checker and an interactor alike.
type judgeSettings struct {
	Convention runner.Convention `toml:"convention"`
	Args       []any             `toml:"args"`
	OutOf      config.Points     `toml:"out_of"`
}

type validatorSettings struct {
	Convention runner.Convention `toml:"convention"`
}

// fileSettings name the files that replace standard input and output.
type fileSettings struct {
	Input  string `toml:"input"`
	Output string `toml:"output"`
}

func (l *loader) setRule() error {
	file, written := l.file, l.settings.Checker
	rule := compare.Rule{Mode: written.Compare, Absolute: written.Absolute, Relative: written.Relative}
	rule.IgnoreCase = written.IgnoreCase
	for _, kind := range []string{"absolute", "relative"} {
		if file.Has("checker", kind) {
			l.Noted.Tolerances[loading.Tolerance{Kind: kind}] = l.Noted.SettingsFile
		}
	}
	tolerant := len(l.Noted.Tolerances) > 0
	if rule.Mode == "" && tolerant {
		rule.Mode = compare.Floats
	}
	rule.Mode = cmp.Or(rule.Mode, compare.Tokens)
	switch {
	case !slices.Contains(compare.Modes(), rule.Mode):
		return file.Errorf("checker.compare",
			`unknown comparison %q: use "tokens", "lines", "exact", "floats", "numbers" or "contains"`, rule.Mode)
	case tolerant && !rule.Mode.Tolerates():
		return file.Errorf("checker.compare",
			`a tolerance has no effect on %q: use "floats" or "numbers", or remove the tolerance`, rule.Mode)
	case rule.IgnoreCase && rule.Mode == compare.Numbers:
		return file.Errorf("checker.ignore_case", `has no effect, as "numbers" ignores all words: remove it`)
	case written.AnyExitStatus && l.OutputOnly:
		return file.Errorf("checker.any_exit_status", "has no effect, as no program is submitted: remove it")
	case !(rule.Absolute >= 0) || math.IsInf(rule.Absolute, 0):
		return file.Errorf("checker.absolute", "must be zero or more, like 1e-6")
	case !(rule.Relative >= 0) || math.IsInf(rule.Relative, 0):
		return file.Errorf("checker.relative", "must be zero or more, like 1e-6")
	case !tolerant && rule.Mode == compare.Floats:
		rule.Absolute, rule.Relative = problem.DefaultTolerance, problem.DefaultTolerance
	}
	l.Rule, l.Conditions.AnyExitStatus = rule, written.AnyExitStatus
	l.Policy.TakesAdvice = true
	decider := evaluate.KindOf(&l.Task).Decider
	for _, key := range []string{"compare", "absolute", "relative", "ignore_case"} {
		if decider != nil && file.Has("checker", key) {
			return file.Errorf("checker."+key,
				"has no effect, as %s judges the output: remove one of the two", decider.Path)
		}
	}
	return nil
}

// setJudges applies the settings of the interactor and the checker. The tests must be known.
func (l *loader) setJudges() (err error) {
	checker := l.settings.Checker
	var args []string
	var outOf float64
	for _, role := range []struct {
		name    string
		program *problem.Checker
		judgeSettings
	}{
		{"interactor", l.Interactor, l.settings.Interactor},
		{"checker", l.Checker, judgeSettings{checker.Convention, checker.Args, checker.OutOf}},
	} {
		if role.program == nil {
			for _, key := range []string{"convention", "args", "out_of"} {
				if l.file.Has(role.name, key) {
					return l.file.Errorf(role.name+"."+key,
						"there is no %s: add %s", role.name, l.path(role.name+".go"))
				}
			}
			continue
		}
		if role.program.Convention, err = l.convention(role.name, role.Convention, role.program.Code); err != nil {
			return err
		}
		if role.Convention == "" {
			role.program.HowToState = howToState[role.name]
		}
		own, ok := words(role.Args)
		if !ok {
			return l.file.Errorf(role.name+".args", wordsHint)
		}
		if len(own) > 0 && role.program.Convention == runner.Testlib {
			return l.file.Errorf(role.name+".args", "the testlib convention has no place for arguments: remove them")
		}
		args = append(args, own...)
		outOf = cmp.Or(float64(role.OutOf), outOf)
		if outOf == 0 && role.program.Convention != runner.ICPC {
			outOf = 1
		}
	}
	for i := range l.Tests {
		l.Tests[i].CheckerArgs, l.Tests[i].OutOf = args, outOf
	}
	// A checker that runs is given the answers.
	if l.Checker != nil && !evaluate.KindOf(&l.Task).NeedsAnswers {
		return fault.Of(l.Checker.Path, "would never run, as an interactor in the ICPC convention decides alone").
			WithFix("remove it")
	}
	return nil
}

func (l *loader) setValidator() (err error) {
	if len(l.Validators) > 0 {
		validator := &l.Validators[0]
		validator.Convention, err = l.convention("validator", l.settings.Validator.Convention, validator.Code)
	} else if l.file.Has("validator") {
		err = l.file.Errorf("validator", "there is no validator: add %s", l.path("validator.go"))
	}
	return err
}

var howToState = map[string]string{
	"checker": `state convention under [checker] in problem.toml: "cms" if it takes input, answer and output ` +
		`and prints a score, "testlib" if it takes input, output and answer and rejects with exit status 1, or "icpc"`,
	"interactor": `state convention under [interactor] in problem.toml: ` +
		`"testlib" if it rejects with exit status 1, or "icpc"`,
}

func (l *loader) convention(role string, stated runner.Convention, code lang.Code) (runner.Convention, error) {
	switch lower := runner.Convention(strings.ToLower(string(stated))); lower {
	case "":
		return ConventionOf(code), nil
	case runner.Testlib, runner.ICPC:
		return lower, nil
	case runner.CMS:
		if role == "checker" {
			return lower, nil
		}
	}
	return "", l.file.Errorf(role+".convention",
		`unknown convention %q: use "testlib" or "icpc", or for a checker, "cms"`, stated)
}

func (l *loader) setFiles() error {
	s := l.settings.Files
	l.InputFile, l.OutputFile = s.Input, s.Output
	for _, named := range [][2]string{{"input", s.Input}, {"output", s.Output}} {
		switch key, name := "files."+named[0], named[1]; {
		case name == "":
		case evaluate.KindOf(&l.Task).Dialogue:
			return l.file.Errorf(key, "an interactive problem uses standard input and output: remove [files]")
		case !listing.IsFileName(name):
			return l.file.Errorf(key, `%q is not a plain file name, like "%s.txt"`, name, named[0])
		case s.Input == s.Output:
			return l.file.Errorf(key, "the input and the output need different names")
		}
	}
	return nil
}
