// Package load is the way in for a problem of any format, as a folder or a zip.
// It recognises the format by content.
//
// Other tools' packages are untrusted. Before a loader reads one, its tree is held
// to limits and its links to the link rule (see vet.go); afterwards, so is every
// path that the loader returns, as settings files name some. Cairn's own folders
// are the user's work, and their links may lead anywhere.
package load

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"cairn/judge/internal/config"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/problem/icpc"
	"cairn/judge/internal/problem/plain"
	"cairn/judge/internal/problem/polygon"
)

// A format is another tool's layout.
type format struct {
	detect func(dir string) bool
	load   func(dir string, settings config.Config) *problem.Problem
}

// formats are tried in order.
var formats = []format{
	{icpc.Detect, icpc.Load},
	{polygon.Detect, polygon.Load},
	{plain.Detect, plain.Load},
}

// formatOf returns nil for Cairn's own layout, and for a folder that has none.
func formatOf(dir string) *format {
	if _, err := os.Lstat(filepath.Join(dir, "problem.toml")); err == nil {
		return nil
	}
	for i := range formats {
		if formats[i].detect(dir) {
			return &formats[i]
		}
	}
	return nil
}

// Folder loads the problem in dir. A fault is reported in its Broken field.
func Folder(dir string, settings config.Config) *problem.Problem {
	f := formatOf(dir)
	if f == nil {
		return problem.Load(dir, settings)
	}
	return f.loadWithin(dir, dir, settings)
}

// loadWithin loads the package in dir, whose files must all be below boundary.
func (f *format) loadWithin(dir, boundary string, settings config.Config) *problem.Problem {
	v, err := vet(dir, boundary)
	if err != nil {
		return broken(dir, err)
	}
	p := f.load(dir, settings)
	if p.Broken == nil {
		if err := v.checkLoaded(p); err != nil {
			return broken(dir, err)
		}
		for _, test := range p.Tests {
			for _, file := range []string{test.Input, test.Answer} {
				if isLFSPointer(file) {
					return broken(dir, fmt.Errorf("%s is incomplete: %s is a Git LFS pointer, not the data; run 'git lfs pull'", dir, file))
				}
			}
		}
	}
	return p
}

func isLFSPointer(file string) bool {
	const shortest, longest = 100, 512
	if info, err := os.Stat(file); err != nil || info.Size() < shortest || info.Size() > longest {
		return false
	}
	data, _ := os.ReadFile(file)
	return bytes.HasPrefix(data, []byte("version https://git-lfs.github.com/spec/"))
}

func broken(dir string, err error) *problem.Problem {
	absolute, _ := filepath.Abs(dir)
	return &problem.Problem{ID: filepath.Base(absolute), Dir: dir, Broken: err}
}
