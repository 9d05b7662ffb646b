package workspace

import (
	"fmt"
	"path/filepath"
	"slices"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/samefile"
	"cairn/judge/internal/userfile"
)

// Own completes what a user asks of the build of a source, with where its headers may lie.
// A submission in solutions/ is someone else's, and is kept to its own folder. No source
// may take in a problem or a submission that it is not part of.
func (w *Workspace) Own(own lang.Own, problems []problem.Entry, source string) (lang.Own, error) {
	own.Libraries = slices.Clone(own.Libraries)
	for i, name := range own.Libraries {
		folder, err := w.Locate(name)
		if err == nil && !userfile.IsFolder(folder) {
			err = fault.Of(folder, "is not a folder").WithFix("give the folder that holds it")
		}
		if err != nil {
			return own, fmt.Errorf("-I: %w", err)
		}
		own.Libraries[i] = folder
	}
	holdsSource := func(folder string) bool { return samefile.Enclosing(source, []string{folder}) != "" }
	closed := realPaths(problems)
	own.Within = "/"
	// Without problems/, solutions/ is any contestant's folder.
	if userfile.IsFolder(w.problemsDir()) {
		closed = append(closed, w.problemsDir(), w.SolutionsDir())
		if holdsSource(w.SolutionsDir()) {
			own.Within = w.submitterOf(source)
		}
	}
	own.Closed = slices.DeleteFunc(closed, holdsSource)
	return own, nil
}

// submitterOf returns the entry of solutions/ that holds a source.
func (w *Workspace) submitterOf(source string) string {
	entry, _ := filepath.Abs(source)
	entry, _ = filepath.EvalSymlinks(entry)
	for ; entry != filepath.Dir(entry); entry = filepath.Dir(entry) {
		if samefile.Same(filepath.Dir(entry), w.SolutionsDir()) {
			return entry
		}
	}
	return ""
}
