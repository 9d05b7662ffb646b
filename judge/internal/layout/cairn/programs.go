package cairn

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
	"cairn/runner"
)

// This file finds the programs in a problem's folder.

func (l *loader) findPrograms() error {
	var checker, interactor, validator lang.Code
	roles := []struct {
		name string
		code *lang.Code
	}{
		{"generator", &l.Generator}, {"reference", &l.Reference}, {"brute", &l.Brute},
		{"checker", &checker}, {"interactor", &interactor}, {"validator", &validator},
	}
	headers := l.headers()
	for _, role := range roles {
		path, err := l.findProgram(role.name)
		if err != nil {
			return err
		}
		if path != "" {
			*role.code = lang.Code{Path: path, Beside: headers, BuildTime: loading.BuildTime}
		}
	}
	if checker.Exists() {
		l.Checker = &problem.Checker{Code: checker}
	}
	if interactor.Exists() {
		l.Interactor = &problem.Checker{Code: interactor}
	}
	if validator.Exists() {
		l.Validators = []problem.Validator{{Name: "validator", Code: validator}}
	}
	return nil
}

// headers returns those that any of the problem's programs may include.
func (l *loader) headers() (paths []string) {
	for _, entry := range l.top {
		if extension := filepath.Ext(entry.Name()); extension == ".h" || extension == ".hpp" {
			paths = append(paths, l.path(entry.Name()))
		}
	}
	return loading.WithTestlib(paths, l.Dir)
}

// findProgram returns the file or folder that plays a role, such as
// generator.py. A source is preferred to an executable that was built beside it.
func (l *loader) findProgram(role string) (string, error) {
	var sources []string
	var executable, unknown string
	for _, entry := range l.top {
		name := entry.Name()
		stem, _, _ := strings.Cut(name, ".")
		if !strings.EqualFold(stem, role) {
			continue
		}
		switch path := l.path(name); {
		case userfile.IsFolder(path):
			if name == stem {
				sources = append(sources, path)
			}
		case name == stem:
			executable = path
		case l.languages.ForFile(name) != nil && name == stem+filepath.Ext(name):
			sources = append(sources, path)
		case !strings.EqualFold(filepath.Ext(name), ".md"):
			unknown = path
		}
	}
	switch {
	case len(sources) > 1:
		return "", fault.Of(sources[0], "and %s are both the %s", sources[1], role).WithFix("remove or rename one")
	case len(sources) == 1 && userfile.IsFolder(sources[0]):
		return sources[0], nil
	case len(sources) == 1:
		return sources[0], userfile.Check(sources[0])
	case executable != "":
		return executable, userfile.Check(executable)
	case unknown == "" || role == "brute":
		return "", nil
	case l.languages.ForFile(unknown) != nil:
		return "", fault.Of(unknown, "is not read as the %s", role).WithFix("rename it to %s",
			role+filepath.Ext(unknown))
	}
	return "", fault.In(unknown, "%s", l.languages.Unknown(unknown))
}

var (
	testlibSign = memo.Regexp(`include\s*["<]testlib\.h`)
	icpcSign    = memo.Regexp(`include\s*["<]validat(e|ion)\.h|(?i:exit|return|halt)\b[^\n;]*\b42\b|` +
		`\b42\b(?s:.*)\b43\b|\b43\b(?s:.*)\b42\b`)
)

// ConventionOf guesses a program's convention from its source. That of a checker
// or an interactor is proved when the tests are made.
func ConventionOf(code lang.Code) runner.Convention {
	paths := []string{code.Path}
	if userfile.IsFolder(code.Path) {
		names, _ := listFolder(code.Path)
		paths = nil
		for _, name := range names {
			paths = append(paths, filepath.Join(code.Path, name))
		}
	}
	var source []byte
	for _, path := range paths {
		if userfile.Check(path) == nil {
			data, _ := os.ReadFile(path)
			source = append(source, text.Decode(data)...)
		}
	}
	if !testlibSign().Match(source) && !bytes.Contains(source, []byte{0}) && icpcSign().Match(source) {
		return runner.ICPC
	}
	return runner.Testlib
}
