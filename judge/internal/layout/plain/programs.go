package plain

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/lang"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/runner"
)

// addPrograms adds the checker, the interactor and the validator.
func (l *loader) addPrograms() (err error) {
	p, s := l.p, l.settings
	for _, name := range s.JudgeFiles {
		if !isHeader(name) {
			return l.errorf("judge_extra_files are not supported, apart from headers: %s is not one", name)
		}
	}
	switch checker := string(s.Checker); {
	case s.Type == "interactive":
		p.Interactor, err = l.named("interactor", string(s.Interactor))
	case s.CheckerType != "testlib":
	case checker == "" || strings.Contains(checker, "."):
		p.Checker, err = l.named("checker", checker)
	case !p.UseStandardChecker(checker):
		err = l.errorf("the standard checker %q is not supported: add its source, and name that file", checker)
	}
	if err != nil {
		return err
	}
	if s.Validator != "" {
		if validator, err := l.named("validator", string(s.Validator)); err != nil {
			l.p.Warnf("the validator is not run: %v", err)
		} else {
			p.Validators = []problem.Validator{{Name: "validator", Code: validator.Code, Convention: runner.Testlib}}
		}
	}
	if err := l.addUnnamed(); err != nil {
		return err
	}
	for _, c := range []*problem.Checker{p.Checker, p.Interactor} {
		if c != nil && problem.Mentions(c.Path, `\bquit\w*\s*\([^;]*("|\\n) *(score|status)\([%"\d]`) {
			return fmt.Errorf("%s sets its result with Hydro's score(n) or status(n), which are not supported: use quitp", c.Path)
		}
	}
	return nil
}

func isHeader(name string) bool { return slices.Contains([]string{".h", ".hpp"}, filepath.Ext(name)) }

// named returns the program that the settings give a role.
func (l *loader) named(role, name string) (*problem.Checker, error) {
	if name == "" {
		return nil, l.errorf("the %s is not named: add a line like %[1]s: %[1]s.cpp", role)
	}
	path, err := l.need(name)
	if err != nil {
		return nil, err
	}
	return l.program(path)
}

func (l *loader) program(path string) (*problem.Checker, error) {
	headers := slices.DeleteFunc(l.nearby(), func(path string) bool { return !isHeader(path) })
	code := lang.Code{Path: path, Beside: headers, BuildTime: problem.SetterBuildTime}
	if problem.LacksTestlib(code) {
		return nil, l.incomplete("%s needs testlib.h; get it from github.com/MikeMirzayanov/testlib, and put it beside that file or in /usr/local/include", path)
	}
	checker := &problem.Checker{Code: code, Convention: runner.Testlib, Hydro: true}
	// Hydro would reject whatever such a program accepts, so it was written for another judge.
	if !problem.Mentions(path, `\btestlib\b|\bok\b`) {
		checker.HowToState = `start its message with "ok" when it accepts and "wrong answer" when it rejects, as Hydro requires`
	}
	return checker, nil
}

var judgingName = memo.Regexp(`(?i)^(checker|check|chk|spj|interactor|interact|interactive_lib|grader)([-_.]|$)`)

// addUnnamed deals with programs that look as if they judge, though no setting
// names them. Where there are no settings, one that uses testlib is used.
func (l *loader) addUnnamed() error {
	p := l.p
	for _, path := range l.nearby() {
		name := filepath.Base(path)
		isSource := filepath.Ext(name) != "" && l.languages.ForFile(name) != nil
		testlib := isSource && problem.Mentions(path, `\bregister(TestlibCmd|Interaction)\s*\(`)
		if !testlib && !(isSource && judgingName().MatchString(name)) && name != string(l.settings.Checker) || slices.Contains(p.Files(), path) {
			continue
		}
		role := &p.Checker
		if problem.Mentions(path, `\bregisterInteraction\s*\(`) {
			role = &p.Interactor
		}
		var err error
		switch {
		case l.file != "" && p.Checker == nil && p.Interactor == nil:
			return fmt.Errorf("%s looks like the problem's checker or interactor, and is not used: name it in %s, "+
				"with checker_type: testlib or type: interactive, or else remove it", path, filepath.Base(l.file))
		case l.file != "":
			l.p.Warnf("%s is not used: %s names another program", path, filepath.Base(l.file))
		case !testlib:
			return fmt.Errorf("%s looks like a checker, but does not use testlib: remove it, or if it is called as testlib's are, "+
				"add config.yaml with the lines checker_type: testlib and checker: %s", path, name)
		case *role != nil:
			return fmt.Errorf("%s and %s could each do the judging: remove one", (*role).Path, path)
		default:
			if *role, err = l.program(path); err != nil {
				return err
			}
			(*role).HowToState = "name it in config.yaml, with checker_type: testlib or type: interactive"
		}
	}
	return nil
}
