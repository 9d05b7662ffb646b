// Package display gives paths the names that users know them by.
//
// A file in the workspace is known from the workspace's folder. A problem in a zip
// is read from the cache, but its files are known by the zip's name, as in
// pkg.zip/data/secret/1.in.
package display

import (
	"path/filepath"
	"slices"
	"strings"
)

// Names translates paths. It never changes, and its zero value leaves every path as it is.
type Names struct {
	current, workspace string // absolute
	zips               []zip
}

type zip struct{ name, unpacked string }

// From returns the names of the workspace in dir.
func From(dir string) Names {
	var n Names
	n.current, _ = filepath.Abs(".")
	n.workspace = n.absolute(dir)
	return n
}

// absolute is [filepath.Abs] without its system calls, as a batch names many files.
func (n Names) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(n.current, path)
}

// WithZip returns names by which the files under unpacked are those of the zip at path.
func (n Names) WithZip(path, unpacked string) Names {
	n.zips = append(slices.Clip(n.zips), zip{n.Path(path), unpacked})
	return n
}

// Path returns a path as reports show it. The result is not to be given to Path again.
func (n Names) Path(path string) string {
	if named := n.Text(path); named != path || n.workspace == "" {
		return named
	}
	if below, err := filepath.Rel(n.workspace, n.absolute(path)); err == nil && filepath.IsLocal(below) {
		return below
	}
	return path
}

// Text replaces the paths into unpacked zips in a message. It leaves other paths as
// the user gave them.
func (n Names) Text(message string) string {
	// Two copies of a zip share one folder, which has the later one's name.
	for _, z := range slices.Backward(n.zips) {
		message = strings.ReplaceAll(message, z.unpacked, z.name)
	}
	return message
}

// Unpacked returns where a file would lie whose name leads into a zip, or else "".
func (n Names) Unpacked(name string) string {
	for _, z := range n.zips {
		if below, ok := strings.CutPrefix(filepath.Clean(name), z.name+"/"); ok {
			return filepath.Join(z.unpacked, below)
		}
	}
	return ""
}
