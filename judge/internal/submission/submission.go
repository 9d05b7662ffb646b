// Package submission works out who submitted what, from files and folders.
//
// Every file under the given paths ends up either as a submission or as
// skipped, with the reason.
package submission

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/text"
)

// A Batch is everything that was found.
type Batch struct {
	Contestants []Contestant
	Submissions []Submission
	Skipped     []Skipped
}

// A Contestant is someone who submitted, or was expected to.
type Contestant struct {
	// Key is what results call the contestant. No two in a batch share one.
	Key string `json:"contestant"`
	// Name and ID are as the roster gives them, or else the course download.
	Name string `json:"name"`
	ID   string `json:"id,omitempty"`
	// Unlisted reports that there is a roster, and the contestant is not on it.
	Unlisted bool `json:"not_on_roster,omitempty"`
	// Late reports that the course download marks a submission as late.
	Late bool `json:"late,omitempty"`
}

// A Submission is one contestant's program for one problem.
type Submission struct {
	Contestant string // a Contestant's Key
	Problem    string
	Path       string // a file, or a folder of files that make one program
	Name       string // Path as the user knows it, which may lead into a zip
	Language   *config.Language
}

// Skipped is a file that is not graded.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
	// Contestant is whose it is, if anyone's.
	Contestant string `json:"contestant,omitempty"`
}

// NotPicked is the reason given for a file of a problem that is not selected.
const NotPicked = "its problem was not picked with -p"

// A Finder matches files to contestants and problems.
type Finder struct {
	// Solutions is the workspace's folder of contestants. However a file in it
	// is reached, it belongs to the contestant whose folder it is under.
	Solutions string
	Problems  []string // the IDs that exist
	Selected  []string // the IDs to grade
	Languages config.Languages
}

type search struct {
	Finder
	seen    map[string]bool
	found   []Submission
	skipped []Skipped
}

// Find returns the submissions under the paths, in order of contestant and
// problem, with at most one for each pair.
func (f Finder) Find(paths []string) ([]Submission, []Skipped, error) {
	s := &search{Finder: f, seen: map[string]bool{}}
	// What is named comes first, so that it is not skipped as a link or as
	// hidden when the folder that holds it is named too.
	var folders []string
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, nil, err
		}
		if info.IsDir() {
			folders = append(folders, path)
			s.visit(path)
		} else if s.visit(path) {
			s.file(filepath.Dir(path), path, info.Mode().Type())
		}
	}
	for _, path := range folders {
		s.folder(path, path)
	}
	s.nameContestants()
	slices.SortFunc(s.found, func(a, b Submission) int {
		return cmp.Or(text.NaturalCompare(a.Contestant, b.Contestant), text.NaturalCompare(a.Problem, b.Problem), preference(a, b))
	})
	var chosen []Submission
	for _, next := range s.found {
		if last := len(chosen) - 1; last >= 0 && chosen[last].Contestant == next.Contestant && chosen[last].Problem == next.Problem {
			s.skip(next.Contestant, next.Path, fmt.Sprintf("%s is graded instead: a contestant has one file for each problem", chosen[last].Path))
		} else {
			chosen = append(chosen, next)
		}
	}
	return chosen, s.skipped, nil
}

// preference orders files that compete: a source before an executable, then
// the least deeply nested, then by name.
func preference(a, b Submission) int {
	rank := func(s Submission) int {
		if s.Language.Kind == config.ExecutableKind {
			return 1
		}
		return 0
	}
	return cmp.Or(
		cmp.Compare(rank(a), rank(b)),
		cmp.Compare(strings.Count(a.Path, "/"), strings.Count(b.Path, "/")),
		text.NaturalCompare(a.Path, b.Path))
}

func (s *search) skip(contestant, path, reason string) {
	s.skipped = append(s.skipped, Skipped{path, reason, contestant})
}

// visit reports whether a path is met for the first time.
func (s *search) visit(path string) bool {
	absolute, _ := filepath.Abs(path)
	first := !s.seen[absolute]
	s.seen[absolute] = true
	return first
}

func (s *search) folder(root, dir string) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		s.skip(s.owner(root, filepath.Join(dir, "any")), dir, "the folder cannot be read: "+cause(err))
	}
	if len(entries) == 0 && err == nil && dir != root {
		s.skip(s.owner(root, filepath.Join(dir, "any")), dir, "the folder is empty")
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch {
		case !s.visit(path):
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__MACOSX":
			s.skip("", path, "hidden files and folders are not graded")
		case entry.IsDir():
			s.folder(root, path)
		default:
			s.file(root, path, entry.Type())
		}
	}
}

func (s *search) file(root, path string, kind fs.FileMode) {
	name := filepath.Base(path)
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	contestant, id, language := s.owner(root, path), s.match(stem), s.Languages.ForFile(name)
	if exact := s.match(name); exact != "" && (id == "" || language == nil) { // an executable for an ID with a dot
		id, language = exact, s.Languages.ForFile("")
	}
	switch {
	case kind&fs.ModeSymlink != 0:
		// It could lead to the reference, or to someone else's work.
		s.skip(contestant, path, "links are not followed; put a copy here, or give the link itself as a path")
	case !kind.IsRegular():
		s.skip(contestant, path, "it is not a regular file")
	case contestant == "":
		s.skip(contestant, path, "it is not in a contestant's folder")
	case language == nil:
		s.skip(contestant, path, s.Languages.Unknown(name))
	case id == "":
		reason := fmt.Sprintf("unknown problem %q; name the file after a problem", stem)
		if guess := text.Closest(stem, s.Problems); guess != "" {
			reason = fmt.Sprintf("unknown problem %q; did you mean %s?", stem, guess+filepath.Ext(name))
		}
		s.skip(contestant, path, reason)
	case !slices.Contains(s.Selected, id):
		s.skip(contestant, path, NotPicked)
	default:
		s.found = append(s.found, Submission{contestant, id, path, path, language})
	}
}

// match returns the problem that a name stands for, or "".
func (s *search) match(name string) string {
	if slices.Contains(s.Problems, name) {
		return name
	}
	if i := slices.IndexFunc(s.Problems, func(id string) bool { return strings.EqualFold(id, name) }); i >= 0 {
		return s.Problems[i]
	}
	return ""
}

func cause(err error) string { return cmp.Or(errors.Unwrap(err), err).Error() }
