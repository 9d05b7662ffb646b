package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"cairn/judge/internal/config"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/submission"
)

// This file finds what grade is to judge.

// intakeOptions are the flags that choose problems and submissions.
type intakeOptions struct {
	problems []string
}

func (o *intakeOptions) register(command *cobra.Command, w *workspace) {
	command.Flags().StringSliceVarP(&o.problems, "problem", "p", nil, "grade only the problem `ID`; may be repeated")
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

func (o *intakeOptions) find(_ context.Context, w *workspace, settings config.Config, args []string) (found intake, err error) {
	finder := submission.Finder{Solutions: w.join("solutions"), Languages: settings.Languages}
	if finder.Problems, err = w.problemIDs(); err != nil {
		return found, err
	}
	for _, id := range o.problems {
		if !slices.Contains(finder.Problems, id) {
			return found, unknownProblem(id, finder.Problems)
		}
	}
	found.paths = slices.Clone(args)
	for i, arg := range args {
		if found.paths[i], err = w.locate(arg); err != nil && slices.Contains(finder.Problems, arg) {
			return found, fmt.Errorf("%w; to pick that problem, write -p %s", err, arg)
		} else if err != nil {
			return found, err
		}
	}
	if len(args) == 0 {
		if found.paths = []string{finder.Solutions}; !exists(finder.Solutions) {
			return found, fmt.Errorf("%s does not exist: put submissions in solutions/<contestant>/<id>.<ext>, or name their folder", finder.Solutions)
		}
	}
	found.private = slices.Clone(found.paths)
	for _, id := range finder.Problems {
		if found.private = append(found.private, w.join("problems", id)); len(o.problems) == 0 || slices.Contains(o.problems, id) {
			p, err := w.problem(id, settings)
			if err != nil {
				return found, err
			}
			finder.Selected, found.problems = append(finder.Selected, id), append(found.problems, p)
		}
	}
	found.private = append(found.private, privatePaths(found.problems...)...)
	found.Submissions, found.Skipped, err = finder.Find(found.paths)
	for _, s := range found.Submissions {
		found.read = append(found.read, s.Path)
	}
	return found, err
}
