package verify

import (
	"cmp"
	"path/filepath"
	"strings"
)

// This file finds where in a problem's files a finding belongs.

// name returns a path as messages show it: from the problem's folder.
func (a *audit) name(path string) string {
	if below, err := filepath.Rel(a.p.Dir, path); err == nil && filepath.IsLocal(below) {
		return below
	}
	return a.Display(path)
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
