package workspace

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/intake"
	"cairn/judge/internal/intake/roster"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/userfile"
)

// A Selection says what to grade, in the user's words. Any part may be empty.
type Selection struct {
	Problems []string // IDs or paths; the default is all of the workspace's
	Paths    []string // of submissions; the default is solutions/
	Roster   string
	// NeedsNoProblem takes all work to be for one problem, if there are none.
	NeedsNoProblem bool
}

// A Batch is submissions with their problems.
type Batch struct {
	intake.Batch
	Problems []problem.Entry
	// Roster may be nil. Its people are the first of Contestants.
	Roster *roster.Roster
	// Searched is where the submissions were looked for.
	Searched []string
	// Inputs are the files and programs' folders that a report must not replace.
	Inputs []string
	// Private is what programs must not see, besides Problems.
	Private []string
}

// Batch finds the submissions that a selection names, and loads their problems.
func (w *Workspace) Batch(ctx context.Context, s Selection) (b Batch, err error) {
	ids, err := w.ProblemIDs()
	undefined := s.NeedsNoProblem && len(s.Problems) == 0 && errors.Is(err, errNoProblems)
	if err != nil && len(s.Problems) == 0 && !undefined {
		return b, fmt.Errorf("%w; or give -p a problem's folder or zip", err)
	}
	if b.Problems, err = w.pick(ctx, s.Problems, ids); err != nil {
		return b, err
	}
	if undefined {
		b.Problems = append(b.Problems, w.anyProblem())
	}
	if b.Searched, err = w.locateSubmissions(s.Paths, ids); err != nil {
		return b, err
	}
	named := slices.Clone(b.Searched)
	for _, name := range s.Problems {
		for _, zip := range []string{name, w.Join(name)} {
			if isFile(zip) {
				named = append(named, zip)
			}
		}
	}
	finder := w.finder(b.Problems, len(s.Problems) > 0 || undefined)
	for _, id := range ids {
		if slices.Contains(finder.Selected, id) {
			b.Private = append(b.Private, filepath.Join(w.problemsDir(), id))
			continue
		}
		// The names of the others keep their files from being taken for a picked one's.
		// They are not graded, so their faults go unmentioned.
		path := w.pathOf(id)
		other, err := w.load(ctx, path)
		if err != nil {
			return b, err
		}
		b.Private = append(b.Private, path)
		finder.Problems = append(finder.Problems, intake.Problem{ID: id, Aliases: aliasesOf(other)})
	}
	if s.Roster != "" {
		path, err := w.Locate(s.Roster)
		if err != nil {
			return b, fmt.Errorf("--roster: %w", err)
		}
		if finder.Roster, err = roster.Load(path, w.Config.Encoding); err != nil {
			return b, err
		}
		b.Roster, named = finder.Roster, append(named, path)
	}
	if b.Batch, err = finder.Find(ctx, b.Searched); err != nil {
		return b, err
	}
	for _, warning := range b.Warnings {
		w.Warn("%s", warning)
	}
	b.Private = append(b.Private, named...)
	// A report may be kept in a folder that is searched, but not in a program's.
	b.Inputs = slices.DeleteFunc(append(named, b.Read...), func(path string) bool {
		return slices.Contains(b.Searched, path) && userfile.IsFolder(path)
	})
	return b, nil
}

// pick loads the problems to grade: the workspace's in its order, then those given by path.
func (w *Workspace) pick(ctx context.Context, picked, ids []string) (problems []problem.Entry, err error) {
	names := slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
		return len(picked) > 0 && !slices.Contains(picked, id)
	})
	for _, name := range picked {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if names, err = w.withContests(names); err != nil {
		return nil, err
	}
	for _, name := range names {
		entry, err := w.Problem(ctx, name)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(problems, func(other problem.Entry) bool { return other.ID == entry.ID }); i >= 0 {
			return nil, fmt.Errorf("-p %s and -p %s are both called %s: pick one, or rename one",
				names[i], name, entry.ID)
		}
		problems = append(problems, entry)
	}
	return problems, nil
}

func (w *Workspace) locateSubmissions(names, problemIDs []string) (paths []string, err error) {
	if len(names) == 0 {
		solutions := w.SolutionsDir()
		if !userfile.Exists(solutions) {
			return nil, fault.Of(solutions, "does not exist: "+
				"put submissions in solutions/<contestant>/<id>.<ext>, or name their folder or zip")
		}
		return []string{solutions}, nil
	}
	for _, name := range names {
		path, err := w.Locate(name)
		if err != nil && slices.Contains(problemIDs, name) {
			return nil, fmt.Errorf("%w; to pick that problem, write -p %s", err, name)
		} else if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// finder returns what finds the submissions to some problems.
func (w *Workspace) finder(problems []problem.Entry, picked bool) intake.Finder {
	finder := intake.Finder{
		Solutions: w.SolutionsDir(), Languages: w.Config.Languages, Encoding: w.Config.Encoding, Picked: picked,
	}
	if c := w.contest(); c != nil {
		finder.Placement = c.Placement(w.Config.Languages)
	}
	finder.TempDir = func() (string, error) {
		store, err := w.Cache()
		if err != nil {
			return "", err
		}
		return store.TempDir()
	}
	for _, entry := range problems {
		finder.Selected = append(finder.Selected, entry.ID)
		finder.Problems = append(finder.Problems, intake.Problem{
			ID: entry.ID, Aliases: aliasesOf(entry), Starter: filepath.Join(entry.Dir, "starter"),
			Outputs: intake.OutputsOf(entry.Problem), Broken: entry.Err != nil,
			Included: entry.Err == nil && len(entry.Problem.Included) > 0,
		})
	}
	return finder
}

func aliasesOf(entry problem.Entry) []string {
	if entry.Err != nil {
		return nil
	}
	return entry.Problem.Aliases
}
