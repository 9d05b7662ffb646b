// Package samefile compares paths by the files that they lead to, so that neither a
// link nor a file system that ignores case can hide that two are one.
package samefile

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"cairn/judge/internal/userfile"
)

// Differ reports whether two paths both exist, and are different files.
func Differ(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && !os.SameFile(first, second)
}

// Same reports whether two paths name one file, which need not exist.
func Same(a, b string) bool {
	if userfile.Exists(a) && userfile.Exists(b) {
		return !Differ(a, b)
	}
	return filepath.Base(a) == filepath.Base(b) && !Differ(filepath.Dir(a), filepath.Dir(b))
}

// Enclosing returns the first of the places that is the path or a folder above it, or "".
func Enclosing(path string, places []string) string {
	var chain []fs.FileInfo
	path, _ = filepath.Abs(path)
	for below := ""; path != below; below, path = path, filepath.Dir(path) {
		if real, err := filepath.EvalSymlinks(path); err == nil {
			path = real
		}
		if info, err := os.Stat(path); err == nil {
			chain = append(chain, info)
		}
	}
	for _, place := range places {
		info, err := os.Stat(place)
		if err == nil && slices.ContainsFunc(chain, func(link fs.FileInfo) bool { return os.SameFile(link, info) }) {
			return place
		}
	}
	return ""
}
