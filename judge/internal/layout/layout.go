// Package layout is the way in for a problem in any layout, as a folder or a zip.
// It recognises the layout by content. Each is a package below this one, which
// describes itself in a [loading.Layout], and a line in layouts.
//
// Every problem is untrusted. Before a loader reads one, its tree is held to limits
// and its links to the link rule (see vet.go); afterwards, so is every path that
// the loader returns, as settings files name some.
package layout

import (
	"cmp"
	"os"
	"path/filepath"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout/cairn"
	"cairn/judge/internal/layout/cms"
	"cairn/judge/internal/layout/hydro"
	"cairn/judge/internal/layout/icpc"
	"cairn/judge/internal/layout/lemon"
	"cairn/judge/internal/layout/librarychecker"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/layout/polygon"
	"cairn/judge/internal/layout/tps"
	"cairn/judge/internal/problem"
)

// layouts are tried in order. The first is also that of a folder which is like none.
var layouts = []*loading.Layout{
	cairn.Layout,
	lemon.Layout,
	librarychecker.Layout,
	icpc.Layout,
	polygon.Layout,
	cms.Layout,
	tps.Layout,
	hydro.Layout,
}

// certainty is how sure the choice of a folder's layout is.
type certainty int

const (
	unknown certainty = iota
	resembled
	marked
)

func detect(dir string) (*loading.Layout, certainty) {
	for _, l := range layouts {
		if l.Marks != nil && l.Marks(dir) {
			return l, marked
		}
	}
	for _, l := range layouts {
		if l.Resembles != nil && l.Resembles(dir) {
			return l, resembled
		}
	}
	return layouts[0], unknown
}

// Folder loads the problem in dir.
func Folder(dir string, settings config.Config) problem.Entry {
	if err := checkEntry(dir); err != nil {
		return broken(dir, err)
	}
	l, sure := detect(dir)
	if tasks, _ := InContest(dir); tasks != nil && sure != marked {
		return broken(dir, fault.Of(dir, "is a contest").WithFix("give one of its problems, such as %s", tasks[0]))
	}
	boundary := dir
	if l.Native {
		boundary = cmp.Or(problemsFolderOf(dir), dir)
	} else if l.InContest {
		boundary = filepath.Join(dir, "..", "..")
	}
	p, err := load(l, dir, boundary, settings)
	if err != nil {
		return broken(dir, err)
	}
	return p.Entry()
}

func broken(dir string, err error) problem.Entry {
	return problem.Entry{ID: problem.IDOf(dir), Dir: dir, Err: err}
}

// load loads the problem in dir, whose files must all be below boundary.
func load(l *loading.Layout, dir, boundary string, settings config.Config) (*problem.Problem, error) {
	tree := dir
	if l.InContest {
		tree = filepath.Join(dir, "..")
	}
	v, err := vet(tree, boundary, l.Native)
	if err != nil {
		return nil, err
	}
	if l.Libraries != nil {
		v.granted = l.Libraries(dir)
	}
	if err := refuseForeignSettings(l, dir); err != nil {
		return nil, err
	}
	p, err := l.Load(dir, settings)
	if err != nil {
		return nil, err
	}
	if err := v.checkLoaded(p); err != nil {
		return nil, err
	}
	return p, cmp.Or(refuseUnused(l, p, settings), refusePointers(p))
}

// refusePointers finds a test that Git LFS has not fetched.
func refusePointers(p *problem.Problem) error {
	const shortest, longest = 100, 512
	for _, test := range p.Tests {
		for _, file := range []string{test.Input, test.Answer} {
			if info, err := os.Stat(file); err != nil || info.Size() < shortest || info.Size() > longest {
				continue
			}
			data, _ := os.ReadFile(file)
			if err := (loading.Draft{Problem: p}).RefusePointer(file, data); err != nil {
				return err
			}
		}
	}
	return nil
}
