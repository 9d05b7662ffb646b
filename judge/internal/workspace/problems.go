package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/archive"
	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

var errNoProblems = errors.New("there are no problems")

// ProblemIDs lists the workspace's problems. Having none is an error.
func (o Options) ProblemIDs() ([]string, error) {
	if c := o.contest(); c != nil {
		return c.IDs()
	}
	dir := o.Join("problems")
	ids, err := layout.IDs(dir)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(ids) == 0 {
		return nil, fault.About(dir, "%w in %s/: "+
			"run the judge in a workspace, name one with -C, or make one with 'judge init'", errNoProblems, dir)
	}
	return ids, err
}

// Problem loads the problem with an ID, or in a folder or a zip. The error is for a
// name that leads to none: a problem that is broken says so in its entry.
func (w *Workspace) Problem(ctx context.Context, name string) (problem.Entry, error) {
	path, err := w.findProblem(name)
	if err != nil {
		return problem.Entry{}, err
	}
	entry, err := w.load(ctx, path)
	if err != nil {
		return entry, err
	}
	entry.Args = []string{name}
	if w.Dir != "." {
		entry.Args = []string{"-C", w.Dir, name}
	}
	if entry.Zip != "" && entry.Dir != entry.Zip {
		w.names = w.names.WithZip(entry.Zip, entry.Dir)
	}
	if entry.Err == nil {
		for _, warning := range entry.Problem.Warnings {
			w.Warn("%s", warning)
		}
	}
	return entry, nil
}

// Problems loads each problem that is named, once. With no names, it loads the workspace's.
func (w *Workspace) Problems(ctx context.Context, names []string) (problems []problem.Entry, err error) {
	if len(names) == 0 {
		if names, err = w.ProblemIDs(); err != nil {
			return nil, err
		}
	}
	if names, err = w.withContests(names); err != nil {
		return nil, err
	}
	for _, name := range names {
		entry, err := w.Problem(ctx, name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(problems, func(other problem.Entry) bool { return other.Dir == entry.Dir }) {
			problems = append(problems, entry)
		}
	}
	return problems, nil
}

// withContests puts a contest's problems in the place of its folder.
func (w *Workspace) withContests(names []string) (all []string, err error) {
	for _, name := range names {
		var inside []string
		if path, unknown := w.findProblem(name); unknown == nil {
			if inside, err = layout.InContest(path); err != nil {
				return nil, err
			}
		}
		if inside == nil {
			inside = []string{name}
		}
		all = append(all, inside...)
	}
	return all, nil
}

func (w *Workspace) findProblem(name string) (string, error) {
	ids, noIDs := w.ProblemIDs()
	if slices.Contains(ids, name) {
		return w.pathOf(name), nil
	}
	path, err := w.Locate(name)
	switch {
	case err == nil && isFile(path) && layout.ZipID(path) == path && !archive.IsZip(path):
		return "", fault.Of(path, "is a file, not a problem: give a problem's id, folder or zip")
	case err == nil, name == "", strings.Contains(name, "/"):
		return path, err
	case noIDs != nil:
		return "", fmt.Errorf("unknown problem %q, and %w", name, noIDs)
	}
	return "", unknownProblem(name, ids)
}

// pathOf returns the folder in problems/ that has an ID, or else the zip.
func (w *Workspace) pathOf(id string) string {
	folder := filepath.Join(w.problemsDir(), id)
	var paths []string
	if userfile.Exists(folder) && !isFile(folder) {
		paths = append(paths, folder)
	}
	entries, _ := os.ReadDir(w.problemsDir())
	for _, entry := range entries {
		if name := entry.Name(); name != id && layout.ZipID(name) == id && !entry.IsDir() {
			paths = append(paths, filepath.Join(w.problemsDir(), name))
		}
	}
	if len(paths) == 0 {
		return folder
	}
	if len(paths) > 1 {
		w.Warn("%s is not read, as %s has the same id: remove or rename one", paths[1], paths[0])
	}
	return paths[0]
}

func (w *Workspace) load(ctx context.Context, path string) (problem.Entry, error) {
	if !isFile(path) {
		entry := layout.Folder(path, w.Config)
		if c := w.contest(); c != nil && entry.Err == nil {
			c.Complete(entry.Problem, w.Config.Languages)
		}
		return entry, nil
	}
	store, err := w.Cache()
	if err != nil {
		return problem.Entry{}, err
	}
	return layout.Zip(ctx, path, store, w.Config), nil
}

func unknownProblem(name string, ids []string) error {
	if guess := text.Closest(name, ids); guess != "" {
		return fmt.Errorf("unknown problem %q: did you mean %s?", name, guess)
	}
	return fmt.Errorf("unknown problem %q: the problems are %s", name, strings.Join(ids, ", "))
}

// CheckWeights refuses a weight for no problem, in those of --weight or of the settings.
// It would leave a total wrong unseen. The picked problems may lie outside the workspace.
func (w *Workspace) CheckWeights(given map[string]config.Weight, picked []problem.Entry) error {
	ids, _ := w.ProblemIDs()
	for _, entry := range picked {
		if !slices.Contains(ids, entry.ID) {
			ids = append(ids, entry.ID)
		}
	}
	check := func(weights map[string]config.Weight) error {
		for _, id := range slices.Sorted(maps.Keys(weights)) {
			if !slices.Contains(ids, id) {
				return unknownProblem(id, ids)
			}
		}
		return nil
	}
	if err := check(given); err != nil {
		return fmt.Errorf("--weight: %w", err)
	}
	if err := check(w.Config.Weights); err != nil {
		return fault.In(w.Join("config.toml"), "weights: %w", err)
	}
	return nil
}
