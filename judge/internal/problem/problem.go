// Package problem is the one model of a problem, which the packages under layout
// fill from each format. Nothing after a loader asks where a problem came from.
//
// A problem has two halves. Its [Task] is all that judging a submission takes,
// once the tests are made. Its [Authoring] is what only the setter's commands and
// the making of tests need.
package problem

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"cairn/judge/internal/lang"
	"cairn/judge/internal/text"
)

// A Problem is a problem as it was loaded, and is always whole. Its paths are as
// usable as the one that it was loaded from.
type Problem struct {
	Task
	Authoring
}

// An Entry is what an ID or a path leads to: a problem, or else the reason that it
// could not be loaded. A batch reports that reason, and goes on with the others.
type Entry struct {
	ID, Dir string
	Problem *Problem // nil if Err is set
	Err     error
	// Zip is the file that was unpacked to Dir, if there is one.
	Zip string
	// Args name it to another command: any -C, and its ID or path.
	Args []string
}

// Entry returns the entry of a problem that was loaded.
func (p *Problem) Entry() Entry { return Entry{ID: p.ID, Dir: p.Dir, Problem: p} }

// Files returns the files that are known to belong to the entry.
func (e Entry) Files() []string {
	switch {
	case e.Problem != nil:
		return e.Problem.Files()
	case e.Zip != "":
		return []string{e.Zip}
	}
	return nil
}

// Files returns every file that the problem names, once each. A program
// may be a folder.
func (p *Problem) Files() []string {
	files := slices.AppendSeq(slices.Clone(p.LoadedFrom), maps.Values(p.Statements))
	files = append(files, p.Included.Paths()...)
	programs := []lang.Code{p.Generator, p.Reference, p.Brute}
	for _, checker := range []*Checker{p.Checker, p.Interactor} {
		for ; checker != nil; checker = checker.Next {
			programs = append(programs, checker.Code)
		}
	}
	for _, validator := range p.Validators {
		programs = append(programs, validator.Code)
	}
	for _, solution := range p.Solutions {
		programs = append(programs, solution.Code)
	}
	for group := range p.Groups.All {
		programs = append(programs, group.Grader)
	}
	for _, test := range p.Tests {
		files = slices.AppendSeq(append(files, test.Input, test.Answer), maps.Values(test.Files))
		programs = append(programs, test.Generator)
	}
	seen := map[string]bool{}
	for _, code := range programs {
		if seen[code.Path] { // many tests share a generator
			continue
		}
		seen[code.Path] = true
		files = append(append(append(files, code.Path), code.Beside...), code.Included.Paths()...)
	}
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(path string) bool { return path == "" })
}

// Paths returns its [Problem.Files], and the folders in which a new one would count.
func (p *Problem) Paths() []string {
	paths := append(p.Files(), p.Dir)
	for _, test := range p.Tests {
		if test.Input != "" {
			paths = append(paths, filepath.Dir(test.Input))
		}
	}
	if p.Loose != nil {
		paths = append(paths, p.Loose.Folders...)
	}
	return paths
}

// Solution is [Task.Solution] for code that may be one of the problem's own.
func (p *Problem) Solution(code lang.Code) lang.Code { return p.Task.Solution(p.asStated(code)) }

// Dialect is [Task.Dialect] for code that may be one of the problem's own.
func (p *Problem) Dialect(code lang.Code) lang.Code { return p.Task.Dialect(p.asStated(code)) }

// asStated gives one of the problem's own solutions what the problem says about it,
// by whichever command and path it was named.
func (p *Problem) asStated(code lang.Code) lang.Code {
	for _, own := range append(slices.Clip(p.Solutions), Solution{Code: p.Reference}, Solution{Code: p.Brute}) {
		if filepath.Base(own.Path) != filepath.Base(code.Path) {
			continue
		}
		a, _ := os.Stat(own.Path)
		b, _ := os.Stat(code.Path)
		if os.SameFile(a, b) {
			stated := own.Code
			stated.Path = code.Path
			stated.Language = cmp.Or(own.Language, code.Language)
			stated.Entry = cmp.Or(own.Entry, code.Entry)
			stated.Encoding = cmp.Or(own.Encoding, code.Encoding)
			return stated
		}
	}
	return code
}

// New returns a problem in dir with nothing set but its names, for a loader to fill.
func New(dir string, encoding text.Encoding) *Problem {
	return &Problem{Task: Task{ID: IDOf(dir), Dir: dir, Encoding: encoding}}
}

// IDOf returns the ID of the problem in a folder.
func IDOf(dir string) string {
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	return filepath.Base(dir)
}

// TestRules returns the judging side of each test.
func (p *Problem) TestRules() []TestRules {
	rules := make([]TestRules, len(p.Tests))
	for i, test := range p.Tests {
		rules[i] = test.TestRules
	}
	return rules
}
