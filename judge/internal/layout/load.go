// Package layout is the way in for a problem of any format, as a folder or a zip.
// It recognises the format by content.
//
// Every problem is untrusted. Before a loader reads one, its tree is held to limits
// and its links to the link rule (see vet.go); afterwards, so is every path that
// the loader returns, as settings files name some.
package layout

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"cairn/judge/internal/config"
	"cairn/judge/internal/layout/icpc"
	"cairn/judge/internal/layout/plain"
	"cairn/judge/internal/layout/polygon"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/userfile"
)

// A format is a layout of a problem's files.
type format struct {
	detect func(dir string) bool
	load   func(dir string, settings config.Config) (*problem.Problem, error)
	// reads names what the loader itself uses, refuses or knows to be idle, at the top of the problem.
	reads []string
	// These complete messages about what is not used. With no way to add a checker,
	// the settings have named one already.
	settings, addChecker, addInteractor string
}

var own = &format{
	load: problem.Load, settings: "problem.toml", reads: []string{"problem.toml"},
	addChecker:    "name it checker, as in checker.cpp, at the top of the problem",
	addInteractor: "name it interactor, as in interactor.cpp, at the top of the problem",
}

// formats are other tools', and are tried in order.
var formats = []*format{
	{
		detect: icpc.Detect, load: icpc.Load, settings: "problem.yaml",
		reads: []string{
			"domjudge-problem.ini", ".timelimit", "testdata.yaml", "output_validator", "output_validators", "graders",
		},
		addChecker:    "make it the output validator, with validation: custom",
		addInteractor: "make it the output validator of a problem whose type is interactive",
	},
	{
		detect: polygon.Detect, load: polygon.Load, settings: "problem.xml",
		reads:         []string{"problem.xml"},
		addInteractor: "choose it as the interactor in Polygon",
	},
	{
		detect: plain.Detect, load: plain.Load, settings: "problem.toml or Hydro's config.yaml",
		addChecker:    "name its source in config.yaml, under checker, with checker_type: testlib",
		addInteractor: "name its source in config.yaml, under interactor, with type: interactive",
	},
}

// formatOf returns own for a folder that has no other format.
func formatOf(dir string) *format {
	if userfile.Exists(filepath.Join(dir, "problem.toml")) {
		return own
	}
	for _, f := range formats {
		if f.detect(dir) {
			return f
		}
	}
	return own
}

// Folder loads the problem in dir.
func Folder(dir string, settings config.Config) problem.Entry {
	if err := checkEntry(dir); err != nil {
		return broken(dir, err)
	}
	f, boundary := formatOf(dir), dir
	if f == own {
		boundary = cmp.Or(problemsFolderOf(dir), dir)
	}
	return f.loadWithin(dir, boundary, settings)
}

// loadWithin loads the problem in dir, whose files must all be below boundary.
func (f *format) loadWithin(dir, boundary string, settings config.Config) problem.Entry {
	v, err := vet(dir, boundary, f == own)
	if err == nil {
		err = f.refuseForeignSettings(dir)
	}
	if err != nil {
		return broken(dir, err)
	}
	p, err := f.load(dir, settings)
	if err != nil {
		return broken(dir, err)
	}
	p.Places = searchedPlaces(dir)
	if err := cmp.Or(v.checkLoaded(p), f.refuseUnused(p, settings)); err != nil {
		return broken(dir, err)
	}
	for _, test := range p.Tests {
		for _, file := range []string{test.Input, test.Answer} {
			if isLFSPointer(file) {
				return broken(dir, fmt.Errorf("%s is incomplete: %s is a Git LFS pointer, not the data; "+
					"run 'git lfs pull'", dir, file))
			}
		}
	}
	return p.Entry()
}

func isLFSPointer(file string) bool {
	const shortest, longest = 100, 512
	if info, err := os.Stat(file); err != nil || info.Size() < shortest || info.Size() > longest {
		return false
	}
	data, _ := os.ReadFile(file)
	return bytes.HasPrefix(data, []byte("version https://git-lfs.github.com/spec/"))
}

func broken(dir string, err error) problem.Entry {
	return problem.Entry{ID: problem.IDOf(dir), Dir: dir, Err: err}
}
