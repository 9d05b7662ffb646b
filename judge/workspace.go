package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"cairn/judge/internal/archive"
	"cairn/judge/internal/cache"
	"cairn/judge/internal/config"
	"cairn/judge/internal/layout"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

// A workspace is the folder that -C names.
type workspace struct {
	ctx      context.Context // the command's
	dir      string
	named    func() bool // reports whether -C was given
	store    *cache.Cache
	encoding text.Encoding // of --encoding
}

// cache returns the command's cache, which stays open until the command ends.
func (w *workspace) cache(settings config.Config) (*cache.Cache, error) {
	if w.store != nil {
		return w.store, nil
	}
	dir, err := cache.DefaultDir()
	if err == nil {
		w.store, err = cache.Open(dir, int64(settings.CacheSize))
	}
	return w.store, err
}

// close never fails a command: by now its results are safe.
func (w *workspace) close() {
	if w.store == nil {
		return
	}
	if err := w.store.Close(); err != nil {
		warn("%v", err)
	}
}

func (w *workspace) join(names ...string) string {
	return filepath.Join(append([]string{w.dir}, names...)...)
}

// differ reports whether two paths exist and are different files.
func differ(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && !os.SameFile(first, second)
}

// locate finds a path from the command line: in the workspace, or else from the
// current folder.
func (w *workspace) locate(path string) (string, error) {
	if path == "" {
		return "", errors.New("an argument is empty where a path or a problem belongs")
	}
	if file := insideZip(path); file != "" {
		return file, nil
	}
	if !filepath.IsAbs(path) && userfile.Exists(w.join(path)) {
		if differ(w.join(path), path) {
			warn("%s is taken to be %s; for the one in the current folder, give its full path", path, w.join(path))
		}
		return w.join(path), nil
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%s does not exist", path)
	} else if err != nil {
		return "", err
	}
	return filepath.Clean(path), nil
}

// display returns a path as reports show it: from the workspace, if it is inside.
func (w *workspace) display(path string) string {
	if inZip := shown(path); inZip != path {
		return inZip
	}
	if below, err := filepath.Rel(absolute(w.dir), absolute(path)); err == nil && filepath.IsLocal(below) {
		return below
	}
	return path
}

var currentFolder = sync.OnceValues(os.Getwd)

// absolute is filepath.Abs without its system calls.
func absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	current, _ := currentFolder()
	return filepath.Join(current, path)
}

func (w *workspace) problemIDs() ([]string, error) {
	ids, err := problem.IDs(w.join("problems"))
	if errors.Is(err, fs.ErrNotExist) || (err == nil && len(ids) == 0) {
		return nil, fmt.Errorf("there are no problems in %s: run the judge in a workspace, name one with -C, or make one with 'judge init'", w.join("problems")+"/")
	}
	return ids, err
}

// problem loads the problem with an ID, or in a folder or a zip.
func (w *workspace) problem(name string, settings config.Config) (problem.Entry, error) {
	ids, err := w.problemIDs()
	var dir string
	if slices.Contains(ids, name) {
		dir = w.entryOf(name)
	} else {
		var missing error
		if dir, missing = w.locate(name); missing != nil {
			if name == "" || strings.Contains(name, "/") {
				return problem.Entry{}, missing
			} else if err != nil {
				return problem.Entry{}, fmt.Errorf("unknown problem %q, and %w", name, err)
			}
			return problem.Entry{}, unknownProblem(name, ids)
		}
		if isFile(dir) && problem.ZipID(dir) == dir && !archive.IsZip(dir) {
			return problem.Entry{}, fmt.Errorf("%s is a file, not a problem: give a problem's id, folder or zip", dir)
		}
	}
	return w.load(dir, settings)
}

// entryOf returns the folder in problems/ that has an ID, or else the zip.
func (w *workspace) entryOf(id string) string {
	paths := []string{w.join("problems", id)}
	if !userfile.Exists(paths[0]) || isFile(paths[0]) {
		paths = nil
	}
	entries, _ := os.ReadDir(w.join("problems"))
	for _, entry := range entries {
		if name := entry.Name(); name != id && problem.ZipID(name) == id && !entry.IsDir() {
			paths = append(paths, w.join("problems", name))
		}
	}
	if len(paths) > 1 {
		warn("%s is not read, as %s has the same id: remove or rename one", paths[1], paths[0])
	}
	return append(paths, w.join("problems", id))[0]
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func (w *workspace) load(path string, settings config.Config) (p problem.Entry, err error) {
	if isFile(path) {
		store, err := w.cache(settings)
		if err != nil {
			return p, err
		}
		if p = layout.Zip(w.ctx, path, store, settings); p.Dir != path {
			unpacked[p.Dir] = w.display(path)
		}
	} else {
		p = layout.Folder(path, settings)
	}
	if p.Err != nil {
		return p, nil
	}
	for _, warning := range p.Problem.Warnings {
		warn("%s", warning)
	}
	return p, nil
}

func unknownProblem(name string, ids []string) error {
	if guess := text.Closest(name, ids); guess != "" {
		return fmt.Errorf("unknown problem %q: did you mean %s?", name, guess)
	}
	return fmt.Errorf("unknown problem %q: the problems are %s", name, strings.Join(ids, ", "))
}

func (w *workspace) completeProblem(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	ids, err := w.problemIDs()
	if err != nil {
		return nil, cobra.ShellCompDirectiveFilterDirs
	}
	return slices.DeleteFunc(ids, func(id string) bool { return text.Safe(id) != id }), cobra.ShellCompDirectiveNoFileComp
}
