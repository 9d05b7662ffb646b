package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/self"
	"cairn/runner/sandbox"
)

// SandboxOptions say how programs are run. Either may be left to its default.
type SandboxOptions struct {
	Isolation sandbox.Isolation
	Slots     int
}

// Isolation returns the level that the options ask for, or else the settings.
func (w *Workspace) Isolation(o SandboxOptions) sandbox.Isolation {
	return cmp.Or(o.Isolation, w.Config.Isolation, sandbox.Auto)
}

// Builder starts sandboxes, which last until the workspace is closed. Their programs
// cannot read the workspace, the cache, the problems or the private paths.
func (w *Workspace) Builder(o SandboxOptions, problems []problem.Entry, private ...string) (*lang.Builder, error) {
	judge, err := self.Identity()
	if err != nil {
		return nil, fmt.Errorf("read the judge's own executable: %w", err)
	}
	store, err := w.Cache()
	if err != nil {
		return nil, err
	}
	// Either folder may be a link out of the workspace.
	own := []string{w.Dir, w.problemsDir(), w.SolutionsDir(), store.Root()}
	hidden := slices.Concat(private, realPaths(problems), own)
	pool, err := sandbox.Open(sandbox.Options{Isolation: w.Isolation(o), Slots: o.Slots, Hidden: hidden})
	if errors.Is(err, sandbox.ErrUnavailable) && w.Isolation(o) == sandbox.Auto {
		err = fmt.Errorf("%w\nprograms cannot be confined here; if you trust them, add --isolation none, "+
			`or write isolation = "none" at the top of %s`, err, config.UserFile())
	}
	if err != nil {
		return nil, fmt.Errorf("%w\n'judge doctor' shows what this machine can do", err)
	}
	w.pools = append(w.pools, pool)
	return &lang.Builder{Config: w.Config, Pool: pool, Cache: store, Judge: judge}, nil
}

// realPaths returns the problems' folders, and those of their files that lie elsewhere
// once links are followed.
func realPaths(problems []problem.Entry) (paths []string) {
	folders := map[string]string{} // resolving each once saves most of the work
	resolve := func(file string) (real string, err error) {
		if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
			return filepath.EvalSymlinks(file)
		}
		folder := filepath.Dir(file)
		if folders[folder] == "" {
			folders[folder], err = filepath.EvalSymlinks(folder)
		}
		return filepath.Join(folders[folder], filepath.Base(file)), err
	}
	for _, entry := range problems {
		paths = append(paths, entry.Dir)
		dir, _ := filepath.EvalSymlinks(entry.Dir)
		for _, file := range entry.Files() {
			below, _ := filepath.Rel(entry.Dir, file)
			real, err := resolve(file)
			if err == nil && (real != filepath.Join(dir, below) || !filepath.IsLocal(below)) {
				paths = append(paths, real)
			}
		}
	}
	return paths
}
