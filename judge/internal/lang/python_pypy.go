package lang

import (
	"context"
	_ "embed"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/memo"
	"cairn/runner/sandbox"
)

// This file has the rule for [Code.PreferPyPy]. A Python program runs under PyPy, unless
// its #! line says cpython, PyPy cannot compile it, or it names something that the
// installed CPython has and the installed PyPy lacks. The program is not run to find out.

// lacksScript writes to out/lacks what the Python that runs it lacks of some sources' needs.
//
//go:embed lacks.py
var lacksScript string

var asksForCPython = memo.Regexp(`\A#!.*\bcpython`)

// PyPyCanRun reports whether the code is in Python, leaves the choice of one open,
// and PyPy is installed.
func (c Code) PyPyCanRun(languages config.Languages) bool {
	c.PreferPyPy = true
	found, err := c.survey(languages)
	pypy := found.alternative
	return err == nil && pypy != nil && pypy.ID == "pypy" && lookPath(pypy.Tool) != ""
}

func (r pythonRules) dialect(code Code, languages config.Languages, found *survey) {
	r.plain.dialect(code, languages, found)
	isPinned := func(f file) bool { return asksForCPython().MatchString(firstLine(f)) }
	if code.PreferPyPy && found.language.ID == "python" && !slices.ContainsFunc(found.files, isPinned) {
		found.alternative = languages["pypy"]
	}
}

func (r pythonRules) read(ctx context.Context, b *Builder, code Code, found survey) (*Source, error) {
	cpython, cpythonErr := r.plain.read(ctx, b, code, found)
	if found.alternative == nil {
		return cpython, cpythonErr
	}
	pypy, err := r.plain.read(ctx, b, code, found.asAlternative())
	switch {
	case isMissing(err):
		return cpython, cpythonErr
	case err != nil || isMissing(cpythonErr) || pypy.refusal != "":
		return pypy, err
	case cpythonErr != nil:
		return nil, cpythonErr
	}
	lacking, err := b.lacks(ctx, pypy)
	if err != nil {
		return nil, err
	}
	if slices.Contains(lacking, "syntax") {
		return cpython, nil
	}
	if len(lacking) > 0 {
		both, err := b.lacks(ctx, cpython)
		if err != nil || slices.ContainsFunc(lacking, func(name string) bool { return !slices.Contains(both, name) }) {
			return cpython, err
		}
	}
	pypy.CPython = cpython
	return b.withKey(pypy), nil
}

// lacks returns what a source names and its Python does not have.
func (b *Builder) lacks(ctx context.Context, s *Source) ([]string, error) {
	const script = ".lacks.py" // no source has a hidden name
	key := cache.KeyOf(s.Key.String(), lacksScript)
	entry, err := b.Cache.Dir(ctx, "python-lacks", key, func(entry string) error {
		sources, err := b.Cache.TempDir()
		if err != nil {
			return err
		}
		defer os.RemoveAll(sources)
		t := s.Toolchain
		command := sandbox.Command{Keep: entry, Env: t.expand(t.Env, s.values(int64(b.limitsOf(s).Memory)))}
		command.Files = map[string]string{script: filepath.Join(sources, script)}
		for _, name := range s.units {
			command.Files[name] = filepath.Join(sources, name)
		}
		scriptErr := os.WriteFile(command.Files[script], []byte(lacksScript), 0o644)
		if err := errors.Join(scriptErr, writeFiles(sources, s.files)); err != nil {
			return err
		}
		failure, _, err := b.step(ctx, s, []string{"{tool}", "-s", "-B", script, "{source}"}, command)
		if err != nil || failure == "" {
			return err
		}
		if err := b.Check(ctx, t); err != nil {
			return err
		}
		return fault.About(s.code.Path, "cannot tell whether %s has what the program uses; "+
			"start it with #!/usr/bin/env cpython or #!/usr/bin/env pypy3 to choose:\n%s", t.Name, failure)
	})
	if err != nil {
		return nil, err
	}
	names, err := os.ReadFile(filepath.Join(entry, "lacks"))
	return strings.Fields(string(names)), err
}
