package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"cairn/judge/internal/config"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/roster"
	"cairn/judge/internal/submission"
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

// An intake is a batch with its problems.
type intake struct {
	submission.Batch
	problems []*problem.Problem
	paths    []string // where the submissions were looked for
	read     []string // the user's files that a report must not replace
	private  []string // what programs must not see
}

func (o *intakeOptions) find(ctx context.Context, w *workspace, settings config.Config, args []string) (found intake, err error) {
	ids, err := w.problemIDs()
	if err != nil && len(o.problems) == 0 {
		return found, fmt.Errorf("%w; or give -p a problem's folder", err)
	}
	if found.problems, err = o.pick(w, settings, ids); err != nil {
		return found, err
	}
	finder := submission.Finder{Solutions: w.join("solutions"), Picked: len(o.problems) > 0, Languages: settings.Languages}
	finder.TempDir = func() (string, error) {
		store, err := w.cache(settings)
		if err != nil {
			return "", err
		}
		return store.TempDir()
	}
	found.paths = slices.Clone(args)
	for i, arg := range args {
		if found.paths[i], err = w.locate(arg); err != nil && slices.Contains(ids, arg) {
			return found, fmt.Errorf("%w; to pick that problem, write -p %s", err, arg)
		} else if err != nil {
			return found, err
		}
	}
	if len(args) == 0 {
		if found.paths = []string{finder.Solutions}; !exists(finder.Solutions) {
			return found, fmt.Errorf("%s does not exist: put submissions in solutions/<contestant>/<id>.<ext>, or name their folder or zip", finder.Solutions)
		}
	}
	found.private = slices.Concat(found.paths, privatePaths(found.problems...))
	for _, p := range found.problems {
		finder.Selected, finder.Problems = append(finder.Selected, p.ID), append(finder.Problems, submission.Problem{ID: p.ID, Aliases: p.Aliases})
	}
	for _, id := range ids {
		dir := w.join("problems", id)
		// The names of the others keep their files from being taken for a picked one's.
		if found.private = append(found.private, dir); !slices.Contains(finder.Selected, id) {
			finder.Problems = append(finder.Problems, submission.Problem{ID: id, Aliases: problem.Load(dir, settings.Languages).Aliases})
		}
	}
	if o.roster != "" {
		path, err := w.locate(o.roster)
		if err != nil {
			return found, fmt.Errorf("--roster: %w", err)
		}
		if finder.Roster, err = roster.Load(path); err != nil {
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

// pick loads the problems to grade: the workspace's in its order, then those given by path.
func (o *intakeOptions) pick(w *workspace, settings config.Config, ids []string) (problems []*problem.Problem, err error) {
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
		if twin := slices.IndexFunc(problems[:i], func(other *problem.Problem) bool { return other.ID == p.ID }); twin >= 0 {
			return nil, fmt.Errorf("-p %s and -p %s are both called %s: pick one, or rename one", names[twin], name, p.ID)
		}
		problems = append(problems, p)
	}
	return problems, nil
}
