package lang

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"cairn/judge/internal/cache"
)

// libraryFolders are where installing a library adds an entry, in a home.
var libraryFolders = []string{"include", "lib/py*/*-packages"}

// libraryState changes when a library is installed or removed, or a file that
// config.toml exposes is edited, as either can change a verdict.
func libraryState(homes, exposed []string) string {
	const mostFiles = 20000
	var state []string
	note := func(path string) {
		if info, err := os.Stat(path); err == nil {
			state = append(state, fmt.Sprint(path, info.Size(), info.ModTime().UnixNano()))
		}
	}
	for _, folder := range inEach(append(homes, "/usr", "/usr/local"), libraryFolders) {
		note(folder)
	}
	for _, root := range exposed {
		if strings.HasPrefix(root, "/usr/share/") { // large, and only the system changes it
			note(root)
			continue
		}
		if real, err := filepath.EvalSymlinks(root); err == nil {
			root = real
		}
		filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case len(state) >= mostFiles:
				return fs.SkipAll
			case err != nil:
			case !entry.IsDir():
				note(path)
			case path != root && (entry.Name() == "__pycache__" || entry.Name() == ".git"):
				return fs.SkipDir
			}
			return nil
		})
	}
	return cache.KeyOf(state...).String()
}
