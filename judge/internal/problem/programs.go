package problem

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
	"cairn/runner"
)

// This file finds the programs in a problem's folder.

// SetterBuildTime lets a compiler get through testlib.h on a slow machine.
const SetterBuildTime = config.Duration(time.Minute)

func (p *Problem) findPrograms(entries []fs.DirEntry, languages config.Languages) error {
	var checker, interactor, validator lang.Code
	roles := []struct {
		name string
		code *lang.Code
	}{
		{"generator", &p.Generator}, {"reference", &p.Reference}, {"brute", &p.Brute},
		{"checker", &checker}, {"interactor", &interactor}, {"validator", &validator},
	}
	var headers []string
	for _, entry := range entries {
		if extension := filepath.Ext(entry.Name()); (extension == ".h" || extension == ".hpp") && !IsClutter(entry.Name()) {
			headers = append(headers, filepath.Join(p.Dir, entry.Name()))
		}
	}
	for _, role := range roles {
		path, err := p.findProgram(entries, role.name, languages)
		if err != nil {
			return err
		}
		if path != "" {
			*role.code = lang.Code{Path: path, Beside: headers, BuildTime: SetterBuildTime}
		}
	}
	if checker.Exists() {
		p.Checker = &Checker{Code: checker}
	}
	if interactor.Exists() {
		p.Interactor = &Checker{Code: interactor}
	}
	if validator.Exists() {
		p.Validators = []Validator{{Name: "validator", Code: validator}}
	}
	return nil
}

// findProgram returns the file or folder that plays a role, such as
// generator.py. A source is preferred to an executable that was built beside it.
func (p *Problem) findProgram(entries []fs.DirEntry, role string, languages config.Languages) (string, error) {
	var sources []string
	var executable, unknown string
	for _, entry := range entries {
		name := entry.Name()
		stem, _, _ := strings.Cut(name, ".")
		if !strings.EqualFold(stem, role) || IsClutter(name) {
			continue
		}
		switch path := filepath.Join(p.Dir, name); {
		case userfile.IsFolder(path):
			if name == stem {
				sources = append(sources, path)
			}
		case name == stem:
			executable = path
		case languages.ForFile(name) != nil && name == stem+filepath.Ext(name):
			sources = append(sources, path)
		case !strings.EqualFold(filepath.Ext(name), ".md"):
			unknown = path
		}
	}
	switch {
	case len(sources) > 1:
		return "", fmt.Errorf("%s and %s are both the %s: remove or rename one", sources[0], sources[1], role)
	case len(sources) == 1 && userfile.IsFolder(sources[0]):
		return sources[0], nil
	case len(sources) == 1:
		return sources[0], userfile.Check(sources[0])
	case executable != "":
		return executable, userfile.Check(executable)
	case unknown == "" || role == "brute":
		return "", nil
	case languages.ForFile(unknown) != nil:
		return "", fmt.Errorf("%s is not read as the %s: rename it to %s%s", unknown, role, role, filepath.Ext(unknown))
	}
	return "", fmt.Errorf("%s: %s", unknown, languages.Unknown(unknown))
}

// conventionOf guesses a program's convention from its source. That of a checker
// or an interactor is proved when the tests are made.
func conventionOf(code lang.Code) runner.Convention {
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
	testlib := regexp.MustCompile(`include\s*["<]testlib\.h`)
	icpc := regexp.MustCompile(`include\s*["<]validat(e|ion)\.h|(?i:exit|return|halt)\b[^\n;]*\b42\b|\b42\b(?s:.*)\b43\b|\b43\b(?s:.*)\b42\b`)
	if !testlib.Match(source) && !bytes.Contains(source, []byte{0}) && icpc.Match(source) {
		return runner.ICPC
	}
	return runner.Testlib
}
