package verify

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// This file finds where in a problem's files a finding belongs.

// settingsFile returns the file that has the problem's limits, or else its folder.
func (a *audit) settingsFile() string {
	for _, name := range []string{"problem.toml", "problem.yaml", "problem.xml", "config.yaml"} {
		if _, err := os.Stat(filepath.Join(a.p.Dir, name)); err == nil {
			return filepath.Join(a.p.Dir, name)
		}
	}
	return a.p.Dir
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
		return spec.Name
	}
	return spec.Name + " (" + strings.Join(append([]string{a.name(a.sourceOf(test))}, spec.GeneratorArgs...), " ") + ")"
}
