package problem

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/runner"
	"cairn/runner/compare"
)

// This file reads what problem.toml says about judging an output.

type checkerSettings struct {
	Compare  compare.Mode `toml:"compare"`
	Absolute float64      `toml:"absolute"`
	Relative float64      `toml:"relative"`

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

// DefaultTolerance is the absolute and relative error that "floats" allows unless told otherwise.
const DefaultTolerance = 1e-6

func (c checkerSettings) rule(file *config.File) (compare.Rule, error) {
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

// settleJudging applies the settings of the checker, the interactor, the
// validator and the named files. The tests must be known.
func (p *Problem) settleJudging(file *config.File, s settings) (err error) {
	if p.Rule, err = s.Checker.rule(file); err != nil {
		return err
	}
	for _, key := range []string{"compare", "absolute", "relative"} {
		if own := cmp.Or(p.Checker, p.Interactor); own != nil && file.Has("checker", key) {
			return file.Errorf("checker."+key, "has no effect, as %s judges the output: remove one of the two", own.Path)
		}
	}
	var args []string
	var outOf float64
	for _, role := range []struct {
		name    string
		program *Checker
		judgeSettings
	}{{"interactor", p.Interactor, s.Interactor}, {"checker", p.Checker, judgeSettings{s.Checker.Convention, s.Checker.Args, s.Checker.OutOf}}} {
		if role.program == nil {
			for _, key := range []string{"convention", "args", "out_of"} {
				if file.Has(role.name, key) {
					return file.Errorf(role.name+"."+key, "there is no %s: add %s", role.name, filepath.Join(p.Dir, role.name+".go"))
				}
			}
			continue
		}
		if role.program.Convention, err = convention(file, role.name, role.Convention, role.program.Code); err != nil {
			return err
		}
		if role.Convention == "" {
			role.program.HowToState = howToState[role.name]
		}
		own, ok := words(role.Args)
		if !ok {
			return file.Errorf(role.name+".args", wordsHint)
		}
		if len(own) > 0 && role.program.Convention == runner.Testlib {
			return file.Errorf(role.name+".args", "the testlib convention has no place for arguments: remove them")
		}
		args = append(args, own...)
		if outOf = cmp.Or(float64(role.OutOf), outOf); outOf == 0 && role.program.Convention != runner.ICPC {
			outOf = 1
		}
	}
	for i := range p.Tests {
		p.Tests[i].CheckerArgs, p.Tests[i].OutOf = args, outOf
	}
	if p.Checker != nil && !p.needsAnswers() {
		return fmt.Errorf("%s would never run, as an interactor in the ICPC convention decides alone: remove it", p.Checker.Path)
	}
	if len(p.Validators) > 0 {
		p.Validators[0].Convention, err = convention(file, "validator", s.Validator.Convention, p.Validators[0].Code)
	} else if file.Has("validator") {
		err = file.Errorf("validator", "there is no validator: add %s", filepath.Join(p.Dir, "validator.go"))
	}
	return cmp.Or(err, p.settleFiles(file, s.Files))
}

var howToState = map[string]string{
	"checker": `state convention under [checker] in problem.toml: "cms" if it takes input, answer and output ` +
		`and prints a score, "testlib" if it takes input, output and answer and rejects with exit status 1, or "icpc"`,
	"interactor": `state convention under [interactor] in problem.toml: ` +
		`"testlib" if it rejects with exit status 1, or "icpc"`,
}

func convention(file *config.File, role string, stated runner.Convention, code lang.Code) (runner.Convention, error) {
	switch lower := runner.Convention(strings.ToLower(string(stated))); lower {
	case "":
		return conventionOf(code), nil
	case runner.Testlib, runner.ICPC:
		return lower, nil
	case runner.CMS:
		if role == "checker" {
			return lower, nil
		}
	}
	return "", file.Errorf(role+".convention",
		`unknown convention %q: use "testlib" or "icpc", or for a checker, "cms"`, stated)
}

func (p *Problem) settleFiles(file *config.File, s fileSettings) error {
	p.InputFile, p.OutputFile = s.Input, s.Output
	for _, named := range [][2]string{{"input", s.Input}, {"output", s.Output}} {
		switch key, name := "files."+named[0], named[1]; {
		case name == "":
		case p.Interactor != nil:
			return file.Errorf(key, "an interactive problem uses standard input and output: remove [files]")
		case !IsFileName(name):
			return file.Errorf(key, `%q is not a plain file name, like "%s.txt"`, name, named[0])
		case s.Input == s.Output:
			return file.Errorf(key, "the input and the output need different names")
		}
	}
	return nil
}

// IsFileName reports whether name names a file in a folder, and no path.
func IsFileName(name string) bool {
	return filepath.IsLocal(name) && name != "." && len(name) < 256 && !strings.ContainsAny(name, "/\\\x00")
}
