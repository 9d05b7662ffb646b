package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"cairn/judge/internal/config"
	"cairn/judge/internal/intake"
	"cairn/judge/internal/intake/roster"
	"cairn/judge/internal/layout"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/userfile"
)

// This file finds what grade is to judge.

// intakeOptions are the flags that choose problems and submissions.
type intakeOptions struct {
	problems []string
	roster   string
}

func (o *intakeOptions) register(command *cobra.Command, w *workspace) {
	command.Flags().StringSliceVarP(&o.problems, "problem", "p", nil, "grade only the problem `ID`, or the one at a path; may be repeated. One alone takes files of any name")
	command.Flags().StringVar(&o.roster, "roster", "", "give a row to everyone in the CSV `FILE`, with their ids")
	command.MarkFlagFilename("roster", "csv", "tsv", "txt")
	command.RegisterFlagCompletionFunc("problem", w.completeProblem)
}

// findings are a batch with its problems.
type findings struct {
	intake.Batch
	problems []problem.Entry
	paths    []string // where the submissions were looked for
	read     []string // the user's files that a report must not replace
	private  []string // what programs must not see
}

func (o *intakeOptions) find(ctx context.Context, w *workspace, settings config.Config, args []string) (found findings, err error) {
	ids, err := w.problemIDs()
	if err != nil && len(o.problems) == 0 {
		return found, fmt.Errorf("%w; or give -p a problem's folder or zip", err)
	}
	if found.problems, err = o.pick(w, settings, ids); err != nil {
		return found, err
	}
	finder := w.finder(settings, found.problems)
	finder.Picked = len(o.problems) > 0
	found.paths = slices.Clone(args)
	for i, arg := range args {
		if found.paths[i], err = w.locate(arg); err != nil && slices.Contains(ids, arg) {
			return found, fmt.Errorf("%w; to pick that problem, write -p %s", err, arg)
		} else if err != nil {
			return found, err
		}
	}
	if len(args) == 0 {
		if found.paths = []string{finder.Solutions}; !userfile.Exists(finder.Solutions) {
			return found, fmt.Errorf("%s does not exist: put submissions in solutions/<contestant>/<id>.<ext>, or name their folder or zip", finder.Solutions)
		}
	}
	found.private = slices.Concat(found.paths, privatePaths(found.problems...))
	for _, name := range o.problems {
		for _, zip := range []string{name, w.join(name)} {
			if isFile(zip) {
				found.read, found.private = append(found.read, zip), append(found.private, zip)
			}
		}
	}
	for _, id := range ids {
		if slices.Contains(finder.Selected, id) {
			found.private = append(found.private, w.join("problems", id))
			continue
		}
		// The names of the others keep their files from being taken for a picked one's.
		path := w.entryOf(id)
		aliases, err := aliasesOf(ctx, w, path, settings)
		if err != nil {
			return found, err
		}
		found.private, finder.Problems = append(found.private, path), append(finder.Problems, intake.Problem{ID: id, Aliases: aliases})
	}
	if o.roster != "" {
		path, err := w.locate(o.roster)
		if err != nil {
			return found, fmt.Errorf("--roster: %w", err)
		}
		if finder.Roster, err = roster.Load(path, settings.Encoding); err != nil {
			return found, err
		}
		found.read, found.private = append(found.read, path), append(found.private, path)
	}
	if found.Batch, err = finder.Find(ctx, found.paths); err != nil {
		return found, err
	}
	for _, warning := range found.Warnings {
		warn("%s", warning)
	}
	found.read = slices.Concat(found.read, found.paths, found.Read)
	return found, nil
}

// aliasesOf reads a problem that is not graded, so its faults go unmentioned.
func aliasesOf(ctx context.Context, w *workspace, path string, settings config.Config) ([]string, error) {
	if !isFile(path) {
		return aliasesIn(layout.Folder(path, settings)), nil
	}
	store, err := w.cache(settings)
	if err != nil {
		return nil, err
	}
	return aliasesIn(layout.Zip(ctx, path, store, settings)), nil
}

func aliasesIn(entry problem.Entry) []string {
	if entry.Err != nil {
		return nil
	}
	return entry.Problem.Aliases
}

// pick loads the problems to grade: the workspace's in its order, then those given by path.
func (o *intakeOptions) pick(w *workspace, settings config.Config, ids []string) (problems []problem.Entry, err error) {
	names := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return len(o.problems) > 0 && !slices.Contains(o.problems, id) })
	for _, name := range o.problems {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for i, name := range names {
		p, err := w.problem(name, settings)
		if err != nil {
			return nil, err
		}
		if twin := slices.IndexFunc(problems[:i], func(other problem.Entry) bool { return other.ID == p.ID }); twin >= 0 {
			return nil, fmt.Errorf("-p %s and -p %s are both called %s: pick one, or rename one", names[twin], name, p.ID)
		}
		problems = append(problems, p)
	}
	return problems, nil
}
