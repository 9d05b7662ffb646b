package workspace

import (
	"context"
	"path/filepath"
	"slices"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout"
	"cairn/judge/internal/layout/beside"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/samefile"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

// This file finds the problem of a source that is named alone.

// Beside returns the problem that is made of what lies beside a source. It may have no tests.
func (w *Workspace) Beside(ctx context.Context, source string) (*problem.Problem, error) {
	store, err := w.Cache()
	if err != nil {
		return nil, err
	}
	return beside.Load(ctx, source, w.Config, store)
}

// ProblemOrReceived is [Workspace.Problem], but also takes a folder that receive wrote.
func (w *Workspace) ProblemOrReceived(ctx context.Context, name string) (problem.Entry, error) {
	dir, err := w.findProblem(name)
	if err != nil || !userfile.Exists(filepath.Join(dir, beside.ReceivedName)) || layout.IsProblem(dir) {
		return w.Problem(ctx, name)
	}
	p, err := w.Beside(ctx, dir)
	if err != nil {
		return problem.Entry{}, err
	}
	return w.warnedOf(p), nil
}

// ProblemFor returns [Workspace.Beside], unless the source is in a problem's folder or
// is named for a problem. The tests of those must be judged by their own rules.
func (w *Workspace) ProblemFor(ctx context.Context, source string) (problem.Entry, error) {
	dir, name := beside.Place(source)
	if dir == source && layout.IsProblem(dir) {
		return problem.Entry{}, fault.Of(source, "is a problem").WithFix("name the source after it")
	}
	for _, folder := range []string{dir, filepath.Join(dir, name), beside.OwnFolder(source)} {
		if layout.IsProblem(folder) {
			full, _ := filepath.Abs(folder) // which no ID can be mistaken for
			return w.Problem(ctx, full)
		}
	}
	p, err := w.Beside(ctx, source)
	if err != nil {
		return problem.Entry{}, err
	}
	if ids, _ := w.ProblemIDs(); len(p.Tests) == 0 && slices.Contains(ids, name) {
		// The source problems/123/a.cpp is not for problems/a.
		isIn := func(folder string) bool { return samefile.Enclosing(source, []string{folder}) != "" }
		if !isIn(w.problemsDir()) || isIn(w.pathOf(name)) {
			return w.Problem(ctx, name)
		}
	}
	return w.warnedOf(p), nil
}

func (w *Workspace) warnedOf(p *problem.Problem) problem.Entry {
	for _, warning := range p.Warnings {
		w.Warn("%s", warning)
	}
	return p.Entry()
}

// NoTests is the error of a source that has none beside it.
func NoTests(source string) error {
	return fault.Of(source, "has no tests").WithFix("write one as %[1]s1.in and %[1]s1.ans, get them with "+
		"'judge receive', or name a problem: judge run PROBLEM %[2]s",
		beside.OwnFolder(source)+"/", text.ShellWord(source))
}
