package workspace

import (
	"io/fs"
	"os"
	"path/filepath"

	"cairn/judge/internal/atomicfile"
	"cairn/judge/internal/config"
	"cairn/judge/internal/userfile"
	"cairn/problems"
	"cairn/solutions"
)

// Written counts the folders that [Init] wrote, and the names that it left alone.
type Written struct{ Problems, Contestants, Kept int }

// Init writes the bundled problems, solutions and settings that a folder lacks.
func Init(dir string) (w Written, err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return w, err
	}
	if w.Problems, err = w.copyFolders(problems.Files, filepath.Join(dir, "problems")); err != nil {
		return w, err
	}
	if w.Contestants, err = w.copyFolders(solutions.Files, filepath.Join(dir, "solutions")); err != nil {
		return w, err
	}
	settings := filepath.Join(dir, "config.toml")
	if userfile.Exists(settings) {
		w.Kept++
		return w, nil
	}
	return w, atomicfile.Write(settings, []byte(config.Template))
}

// copyFolders writes each folder of bundle that dir lacks. A folder appears whole or
// not at all, and one that exists is not added to, as it may be the user's own.
func (w *Written) copyFolders(bundle fs.FS, dir string) (copied int, err error) {
	entries, err := fs.ReadDir(bundle, ".")
	if err != nil {
		return 0, err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return 0, err
	}
	staging, err := os.MkdirTemp(dir, ".init-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(staging)
	if err := os.CopyFS(staging, bundle); err != nil {
		return 0, err
	}
	for _, entry := range entries {
		switch target := filepath.Join(dir, entry.Name()); {
		case !entry.IsDir():
		case userfile.Exists(target):
			w.Kept++
		default:
			if err := os.Rename(filepath.Join(staging, entry.Name()), target); err != nil {
				return copied, err
			}
			copied++
		}
	}
	return copied, nil
}
