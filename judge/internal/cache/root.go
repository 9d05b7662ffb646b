package cache

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// rootName changes whenever the layout does.
const rootName = "cairn-v1"

// A root is the real path of the cache's own subfolder.
type root string

func (r root) path(elem ...string) string {
	return filepath.Join(string(r), filepath.Join(elem...))
}

func (r root) entry(name string) string { return r.path("entries", name) }

func createRoot(dir string) (root, error) {
	if dir == "" {
		return "", errors.New("the path is empty")
	}
	if err := os.MkdirAll(filepath.Join(dir, rootName), 0o700); err != nil {
		return "", err
	}
	return findRoot(dir)
}

// findRoot insists on a private folder, as the judge runs what it finds there.
func findRoot(dir string) (root, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return "", err
	}
	path := filepath.Join(dir, rootName)
	info, err := os.Lstat(path)
	switch {
	case err != nil:
	case !info.IsDir():
		err = fmt.Errorf("%s is a link or a file, not a folder", path)
	case int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid():
		err = fmt.Errorf("%s belongs to another user", path)
	case info.Mode().Perm() != 0o700:
		err = os.Chmod(path, 0o700)
	}
	return root(path), err
}

func (r root) explain(err error) error { return explain(filepath.Dir(string(r)), err) }

// explain adds the folder and the fix to an error of the cache's own.
func explain(dir string, err error) error {
	fix := "set JUDGE_CACHE to a folder of your own that you can write"
	switch {
	case err == nil, errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return err
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT), errors.Is(err, syscall.EFBIG):
		fix = "free some space, or set JUDGE_CACHE to a folder on another disk"
	case errors.Is(err, syscall.EMFILE), errors.Is(err, syscall.ENFILE):
		fix = "raise the limit on open files (ulimit -n), or run fewer jobs"
	case errors.Is(err, errLocked):
		fix = "resume or end that command, or set JUDGE_CACHE to another folder"
	case errors.Is(err, syscall.ENOLCK), errors.Is(err, errors.ErrUnsupported):
		fix = "set JUDGE_CACHE to a folder on a local disk"
	}
	return fmt.Errorf("cache folder %s: %w; %s", dir, err, fix)
}

// readDir is os.ReadDir, but takes a missing folder for an empty one.
func readDir(dir string) ([]fs.DirEntry, error) {
	list, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return list, err
}

// removeAll is os.RemoveAll, but copes with the read-only folders that some
// toolchains leave.
func removeAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	// Whatever goes wrong here shows in the second attempt.
	filepath.WalkDir(path, func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() {
			os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(path)
}
