package polygon

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/lang"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/runner"
)

// findResources lists the files that programs may include.
func (l *loader) findResources() error {
	for _, resource := range l.xml.Resources {
		file, err := l.find(resource.Path)
		if err != nil {
			return err
		}
		if file != "" && !slices.Contains([]string{".sty", ".tex", ".ftl"}, filepath.Ext(file)) {
			l.resources = append(l.resources, file)
		}
	}
	// It is not always listed.
	for _, name := range []string{"files/testlib.h", "testlib.h"} {
		if file, _ := l.find(name); file != "" && !slices.Contains(l.resources, file) {
			l.resources = append(l.resources, file)
		}
	}
	l.resources = loading.WithTestlib(l.resources, l.Dir)
	return nil
}

// code returns a program, or else the name of the file that it lacks.
func (l *loader) code(s source) (code lang.Code, lacks string, err error) {
	file, err := l.find(s.Path)
	code = lang.Code{
		Path: file, Language: l.languageOf(s), Standard: standardOf(s.Type),
		Beside: l.resources, ForWindows: true, BuildTime: loading.BuildTime,
	}
	switch {
	case err != nil:
		return lang.Code{}, "", err
	case s.Path == "":
		return lang.Code{}, "a source", nil
	case file == "":
		return lang.Code{}, s.Path, nil
	case loading.LacksTestlib(code):
		return lang.Code{}, "files/testlib.h", nil
	}
	return code, "", nil
}

// sourceTypes has the start of each of Polygon's source types, in the order to try.
var sourceTypes = [][2]string{
	{"cpp", "cpp"}, {"c.", "c"}, {"csharp", "csharp"}, {"go", "go"}, {"rust", "rust"}, {"kotlin", "kotlin"},
	{"javascript", "javascript"}, {"js", "javascript"}, {"nodejs", "javascript"}, {"java", "java"},
	{"pas", "pascal"}, {"delphi", "pascal"},
	{"python.2", "python2"}, {"python.pypy2", "python2"}, {"python.pypy", "pypy"}, {"python", "python"},
}

func languageOfType(sourceType string) string {
	for _, known := range sourceTypes {
		if strings.HasPrefix(sourceType, known[0]) {
			return known[1]
		}
	}
	return ""
}

func (l *loader) languageOf(s source) string {
	if id := languageOfType(s.Type); id != "" || l.languages.ForFile(s.Path) != nil {
		return id
	}
	family, _, _ := strings.Cut(s.Type, ".")
	return family
}

var statedStandard = memo.Regexp(`^cpp\..*\+\+(\d\d)\b|^cpp\.ms20(17)$|^c\.gcc(11)$|^java\.?(\d+)$`)

// standardOf returns the version of its language that a source type states, or "".
func standardOf(sourceType string) string {
	if match := statedStandard().FindStringSubmatch(sourceType); match != nil {
		return cmp.Or(match[1:]...)
	}
	return ""
}

// addChecker adds the checker and the interactor.
func (l *loader) addChecker() error {
	if interactor := l.xml.Assets.Interactor; interactor != nil {
		code, lacks, err := l.code(interactor.Source)
		if err != nil {
			return err
		} else if lacks != "" {
			return l.incomplete("%s, for the interactor", lacks)
		}
		l.Interactor = &problem.Checker{Code: code, Convention: runner.Testlib}
	}
	c := l.xml.Assets.Checker
	switch {
	case c == nil && l.Interactor != nil:
		return nil
	case c == nil:
		return l.errorf("there is no <checker>: choose one in Polygon")
	case c.Type != "" && c.Type != "testlib":
		return l.errorf("checkers of the type %q are not supported", c.Type)
	}
	code, lacks, err := l.code(c.Source)
	if lacks != "" && c.Copy.Path != "" {
		code, _, err = l.code(source{c.Copy.Path, c.Source.Type})
	}
	standard, isStandard := strings.CutPrefix(strings.TrimSuffix(c.Name, ".cpp"), "std::")
	switch {
	case err != nil:
		return err
	case loading.Mentions(code.Path, `\bimport\s+(static\s+)?ru\.ifmo\.testlib\b`):
		return l.errorf("%s is a testlib4j checker, and those are not supported", c.Source.Path)
	case code.Exists():
		l.Checker = &problem.Checker{Code: code, Convention: runner.Testlib}
	case !isStandard || l.Interactor != nil || !l.UseStandardChecker(standard):
		return l.incomplete("%s, for the checker", strings.TrimSpace(lacks))
	}
	return nil
}

func (l *loader) addValidators() error {
	for _, validator := range slices.Concat(l.xml.Assets.Validator, l.xml.Assets.Validators) {
		code, lacks, err := l.code(validator.Source)
		switch {
		case err != nil:
			return err
		case lacks != "":
			l.Warnf("%s lacks %s, so a validator is not run", l.Dir, lacks)
		default:
			l.Validators = append(l.Validators,
				problem.Validator{Name: filepath.Base(code.Path), Code: code, Convention: runner.Testlib})
		}
	}
	return nil
}

// generator returns the source that a command's first word means. Case does not
// count where it need not, as on Windows.
func (l *loader) generator(word string) (source, bool) {
	word = strings.TrimSuffix(word, ".exe")
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		for _, executable := range l.xml.Executables {
			name := path.Base(strings.ReplaceAll(executable.Source.Path, `\`, "/"))
			if same(name, word) || same(strings.TrimSuffix(name, path.Ext(name)), word) {
				return executable.Source, true
			}
		}
	}
	return source{}, false
}

var commandWord = memo.Regexp(`(?:"[^"]*"?|[^\s"])+`)

// words splits a command as Windows does: only double quotes group.
func words(command string) []string {
	found := commandWord().FindAllString(command, -1)
	for i, word := range found {
		found[i] = strings.ReplaceAll(word, `"`, "")
	}
	return found
}
