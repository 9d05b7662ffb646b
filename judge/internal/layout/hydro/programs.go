package hydro

import (
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/runner"
)

// addPrograms adds the checker, the interactor and the validator.
func (l *loader) addPrograms() (err error) {
	s := l.settings
	for _, name := range s.JudgeFiles {
		if !isHeader(name) {
			return l.errorf("judge_extra_files are not supported, apart from headers: %s is not one", name)
		}
	}
	switch checker := string(s.Checker); {
	case s.Type == "interactive":
		l.Interactor, err = l.named("interactor", string(s.Interactor))
	case s.CheckerType != "testlib":
	case checker == "" || strings.Contains(checker, "."):
		l.Checker, err = l.named("checker", checker)
	case !l.UseStandardChecker(checker):
		err = l.errorf("the standard checker %q is not supported: add its source, and name that file", checker)
	}
	if err != nil {
		return err
	}
	if s.Validator != "" {
		if validator, err := l.named("validator", string(s.Validator)); err != nil {
			l.Warnf("the validator is not run: %v", err)
		} else {
			l.Validators = []problem.Validator{{Name: "validator", Code: validator.Code, Convention: runner.Testlib}}
		}
	}
	if err := l.addUnnamed(); err != nil {
		return err
	}
	for _, c := range []*problem.Checker{l.Checker, l.Interactor} {
		if c != nil && loading.Mentions(c.Path, `\bquit\w*\s*\([^;]*("|\\n) *(score|status)\([%"\d]`) {
			return fault.Of(c.Path, "sets its result with Hydro's score(n) or status(n), which are not supported").
				WithFix("use quitp")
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
	code := lang.Code{Path: path, Beside: loading.WithTestlib(headers, l.Dir), BuildTime: loading.BuildTime}
	if loading.LacksTestlib(code) {
		return nil, l.Incomplete(path, "%s needs testlib.h; get it from github.com/MikeMirzayanov/testlib, "+
			"and put it beside that file or in /usr/local/include", path)
	}
	checker := &problem.Checker{Code: code, Convention: runner.Testlib, Hydro: true}
	// Hydro would reject whatever such a program accepts, so it was written for another judge.
	if !loading.Mentions(path, `\btestlib\b|\bok\b`) {
		checker.HowToState = `start its message with "ok" when it accepts ` +
			`and "wrong answer" when it rejects, as Hydro requires`
	}
	return checker, nil
}

var judgingName = memo.Regexp(`(?i)^(checker|check|chk|spj|interactor|interact|interactive_lib|grader)([-_.]|$)`)

// addUnnamed deals with programs that look as if they judge, though no setting
// names them. Where there are no settings, one that uses testlib is used.
func (l *loader) addUnnamed() error {
	for _, path := range l.nearby() {
		name := filepath.Base(path)
		isSource := filepath.Ext(name) != "" && l.languages.ForFile(name) != nil
		testlib := isSource && loading.Mentions(path, `\bregister(TestlibCmd|Interaction)\s*\(`)
		mayJudge := testlib || isSource && judgingName().MatchString(name) || name == string(l.settings.Checker)
		if !mayJudge || slices.Contains(l.Files(), path) {
			continue
		}
		role := &l.Checker
		if loading.Mentions(path, `\bregisterInteraction\s*\(`) {
			role = &l.Interactor
		}
		var err error
		switch {
		case l.file != "" && l.Checker == nil && l.Interactor == nil:
			return fault.Of(path, "looks like the problem's checker or interactor, and is not used").WithFix(
				"name it in %s, with checker_type: testlib or type: interactive, or else remove it",
				filepath.Base(l.file))
		case l.file != "":
			l.WarnUnused(path, filepath.Base(l.file)+" names another program")
		case !testlib:
			return fault.Of(path, "looks like a checker, but does not use testlib").
				WithFix("remove it, or if it is called as testlib's are, "+
					"add config.yaml with the lines checker_type: testlib and checker: %s", name)
		case *role != nil:
			return fault.Of((*role).Path, "and %s could each do the judging", path).WithFix("remove one")
		default:
			if *role, err = l.program(path); err != nil {
				return err
			}
			(*role).HowToState = "name it in config.yaml, with checker_type: testlib or type: interactive"
		}
	}
	return nil
}
