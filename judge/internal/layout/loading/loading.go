// Package loading is what a layout's package is written with: the [Layout] that
// describes it, and the [Draft] of a problem that its loader fills.
package loading

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

// A Layout is one way in which a problem's files lie.
type Layout struct {
	// Marks reports whether a folder has what only this layout has, and Resembles
	// whether it looks like one. Either may be nil. The problem need not be sound.
	Marks, Resembles func(dir string) bool
	// Load reads a folder whose links have been vetted. Every error is a fault.
	Load func(dir string, settings config.Config) (*problem.Problem, error)

	// Native says that a setter works in the folder. It may then link to the rest of
	// its workspace's problems, and hold pipes and folders that tools have made.
	Native bool
	// InContest says that the package is the contest two folders above, and that the
	// problem's files lie anywhere in the folder between.
	InContest bool
	// Libraries, if set, returns the files outside a problem that it may use. None is a link.
	Libraries func(dir string) []string
	// TestsSuffice says that a folder of nothing but tests resembles it.
	TestsSuffice bool

	// Reads names what the loader itself uses, refuses or knows to be idle, at the top
	// of the problem. Any other settings or judging program that it leaves is refused.
	Reads []string
	// DeclinesPrograms, if set, reports whether a problem says that it uses no checker.
	DeclinesPrograms func(dir string) bool
	// These complete the messages about what is not used. AddChecker is "" if the
	// settings must have named one already.
	Settings, AddChecker, AddInteractor string
}

// BuildTime lets a compiler get through testlib.h on a slow machine.
const BuildTime = config.Duration(time.Minute)

// A Draft is a problem that is being loaded.
type Draft struct {
	*problem.Problem
	// Noted are the problem's Places, unless its loader gives it others.
	Noted *Places
}

// NewDraft returns a problem in dir with nothing set but its names.
func NewDraft(dir string, encoding text.Encoding) Draft {
	d := Draft{problem.New(dir, encoding), &Places{Dir: dir, Tolerances: map[Tolerance]string{}}}
	d.Statements = map[string]string{}
	d.Places = d.Noted
	return d
}

// Complete takes a loader's steps as far as the first error, and returns the problem.
func (d Draft) Complete(steps ...func() error) (*problem.Problem, error) {
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
	}
	d.Title = cmp.Or(d.Title, d.ID)
	return d.Problem, nil
}

// Incomplete returns the fault of a problem that lacks something, which file shows.
func (d Draft) Incomplete(file, format string, args ...any) error {
	return fault.About(file, "%s is incomplete: %s", d.Dir, fmt.Sprintf(format, args...))
}

// MostWarnings is more than anyone reads.
const MostWarnings = 20

// Warnf adds a warning, unless the problem has it or has enough.
func (d Draft) Warnf(format string, args ...any) {
	warning := fmt.Sprintf(format, args...)
	if len(d.Warnings) < MostWarnings && !slices.Contains(d.Warnings, warning) {
		d.Warnings = append(d.Warnings, warning)
	}
}

// WarnUnused warns of a file that plays no part.
func (d Draft) WarnUnused(path, hint string) { d.Warnf("%s is not used: %s", path, hint) }

// SetTitle gives a problem that has no title the one from a file. A title decides
// no result, so one that cannot be read gets only a warning.
func (d Draft) SetTitle(title, path string) {
	switch {
	case d.Title != "":
	case text.HasStrayBytes(title):
		d.Warnf("%s: the title %v", path, text.EncodingError{Stated: d.Encoding})
	default:
		d.Title = title
	}
}

// StatementStart returns as much of a statement as is searched for a title.
func (d Draft) StatementStart(path string) string {
	data, _ := userfile.ReadStart(path, int64(config.LargestSettings))
	if len(data) == int(config.LargestSettings) {
		data = data[:bytes.LastIndexByte(data, '\n')+1] // half a character would not be UTF-8
	}
	start, _ := d.Encoding.Decode(data)
	return string(start)
}

// RefuseTestsIn returns a fault if there is a [listing.StrayTest] in one of dir's
// folders that is not read. It says to move the test to the place given.
func (d Draft) RefuseTestsIn(dir string, folders, read []string, place string, hasOthers bool) error {
	for _, name := range folders {
		if slices.Contains(read, name) {
			continue
		}
		input, sure := listing.StrayTest(filepath.Join(dir, name), hasOthers)
		if sure {
			return fault.Of(input, "looks like a test, and %s/ is not read", name).
				WithFix("move its tests into %s, or start the folder's name with a dot", place)
		}
		if input != "" {
			d.WarnUnused(input, "tests belong in "+place)
		}
	}
	return nil
}

// RefusePointer returns a fault if a test's file starts as Git LFS's stand-ins do.
func (d Draft) RefusePointer(file string, start []byte) error {
	if bytes.HasPrefix(start, []byte("version https://git-lfs.github.com/spec/")) {
		return d.Incomplete(file, "%s is a Git LFS pointer, not the data; run 'git lfs pull'", file)
	}
	return nil
}
