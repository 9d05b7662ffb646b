package verify

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"cairn/judge/internal/text"
)

// This file finds where in a problem's files a finding belongs.

// name returns a path as messages show it: from the problem's folder.
func (a *audit) name(path string) string {
	if below, err := filepath.Rel(a.p.Dir, path); err == nil && filepath.IsLocal(below) {
		return below
	}
	return a.Display(path)
}

// settingsFile returns the file that has the problem's settings, or else its folder.
func (a *audit) settingsFile() string {
	for _, name := range []string{"problem.toml", "problem.yaml", "problem.xml", "config.yaml"} {
		if _, err := os.Stat(filepath.Join(a.p.Dir, name)); err == nil {
			return filepath.Join(a.p.Dir, name)
		}
	}
	return a.p.Dir
}

// settingsLine returns the line of that file on which the first match of a pattern
// ends, or 0. The match must begin a line, but for its indent.
func (a *audit) settingsLine(pattern string) int {
	data, _ := os.ReadFile(a.settingsFile())
	settings := string(text.Decode(data))
	at := regexp.MustCompile(`(?m)^[ \t]*(?:` + pattern + `)`).FindStringIndex(settings)
	if at == nil {
		return 0
	}
	return 1 + strings.Count(settings[:at[1]], "\n")
}

// formatLine turns a line of the input format into one of the settings.
func (a *audit) formatLine(line int) int {
	if first := a.settingsLine(`input\s*=\s*(?:"""|''')\n?`); first > 0 {
		return first + line - 1
	}
	return a.settingsLine(`input\s*=`)
}

func (a *audit) groupLine(name string) int {
	return a.settingsLine(`\[\[groups\]\][^\[]*?name\s*=\s*["']` + regexp.QuoteMeta(name) + `["']`)
}

// sourceOf returns the file that a test's input comes from.
func (a *audit) sourceOf(test int) string {
	spec := a.p.Tests[test]
	return cmp.Or(spec.Input, spec.Generator.Path, a.p.Generator.Path)
}

// testName names a test, and says how to make it if it is not a file.
func (a *audit) testName(test int) string {
	spec := a.p.Tests[test]
	if spec.Input != "" {
		return a.name(spec.Input)
	}
	return spec.Name + ", from '" + a.command(a.sourceOf(test), spec.GeneratorArgs) + "',"
}

func (a *audit) command(program string, args []string) string {
	return strings.Join(append([]string{a.name(program)}, args...), " ")
}
