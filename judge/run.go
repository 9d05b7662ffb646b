package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/output"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/report"
	"cairn/judge/internal/workspace"
	"cairn/runner"
)

type runOptions struct {
	gradingOptions
	dialogue bool
}

func newRunCommand() *cobra.Command {
	var options runOptions
	command := &cobra.Command{
		Use:   "run PROBLEM SOURCE",
		Short: "Run one submission on all of a problem's tests",
		Long: `Run one submission on all of a problem's tests, and print a row for each.
PROBLEM is an id, or the path of a problem's folder or zip. SOURCE is a file of
any name, whose extension gives its language, or a folder, which is read as
grade reads a student's. For an output-only problem, it is a folder or zip of
outputs.

The exit status is 0 for AC, 1 for another verdict, and 2 if it could not be judged.`,
		Example: `  judge run nim solutions/alice/nim.go
  judge run ../contest/problems/nim attempt.cpp --time-limit 2s`,
		Args: argsBetween(2, 2),
		ValidArgsFunction: func(c *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 && !strings.Contains(prefix, "/") {
				return completeProblem(c, args, prefix)
			}
			return nil, cobra.ShellCompDirectiveDefault
		},
		RunE: func(command *cobra.Command, args []string) error {
			if err := options.check(command); err != nil {
				return err
			}
			return runRun(command.Context(), workspaceOf(command), options, args[0], args[1])
		},
	}
	options.register(command)
	command.Flags().BoolVar(&options.dialogue, "dialogue", false,
		"show what the solution and the interactor said to each other, or each pass's input and output")
	return command
}

func runRun(ctx context.Context, where workspace.Options, options runOptions, name, source string) (err error) {
	reports, err := options.plan(output.Graded)
	if err != nil {
		return err
	}
	w, err := workspace.Open(where, name)
	if err != nil {
		return err
	}
	defer closeWorkspace(w, &err)
	entry, err := w.Problem(ctx, name)
	if err != nil {
		return err
	}
	if options.dialogue && entry.Err == nil && !evaluate.KindOf(&entry.Problem.Task).Dialogue {
		return fmt.Errorf("--dialogue needs an interactive or multi-pass problem, and %s has no interactor", entry.Dir)
	}
	path, err := w.Locate(source)
	if err != nil {
		return err
	}
	batch, err := w.SubmissionAt(ctx, path, entry)
	if err != nil {
		return err
	}
	problems := []problem.Entry{entry}
	if err := reports.ProtectInputs(w, problems, path); err != nil {
		return err
	}

	grader, err := options.newGrader(w, problems, path)
	if err != nil {
		return err
	}
	grader.AllTests = true
	grader.Dialogue = options.dialogue
	r, err := grader.Grade(ctx, problems, batch)
	grader.Bar.Close()
	if err != nil {
		return err
	}
	if len(r.Unjudged) > 0 {
		return fmt.Errorf("%s: %s", r.Unjudged[0].Source, r.Unjudged[0].Reason)
	}
	if err := output.Write(reports, r, report.Single); err != nil {
		return err
	}
	if err := judgeErrors(r); err != nil || r.Results[0].Verdict == runner.AC {
		return err
	}
	return errFound
}
