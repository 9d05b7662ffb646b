package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"cairn/judge/internal/output"
	"cairn/judge/internal/similar"
	"cairn/judge/internal/workspace"
)

type similarOptions struct {
	selection workspace.Selection
	output    output.Options
}

func newSimilarCommand() *cobra.Command {
	options := similarOptions{selection: workspace.Selection{NeedsNoProblem: true}}
	command := &cobra.Command{
		Use:   "similar [PATH...]",
		Short: "List the pairs of submissions that are alike",
		Long: `List the pairs of submissions that are alike, whatever their names, comments,
layout and order of functions. Starter code and what most of the class shares
do not count. The paths are as for grade, but all their work is compared, so
earlier years' folders can be added. Without problems, all is one assignment.

Nothing is built or run. The result is evidence for a person to read, and changes
no mark: -o FILE.html shows the pairs side by side.`,
		Example: `  judge similar
  judge similar moodle.zip --roster class.csv -o similar.html
  judge similar -p nim this-year.zip last-year.zip`,
		RunE: func(command *cobra.Command, args []string) error {
			options.selection.Paths = args
			return runSimilar(command.Context(), workspaceOf(command), options)
		},
	}
	registerOutput(command, &options.output, output.Similar)
	flags := command.Flags()
	flags.StringSliceVarP(&options.selection.Problems, "problem", "p", nil,
		"compare only the problem `ID`, or the one at a path; may be repeated. One alone takes files of any name")
	flags.StringVar(&options.selection.Roster, "roster", "", "take people's names and groups from `FILE`")
	command.RegisterFlagCompletionFunc("problem", completeProblem)
	return command
}

func runSimilar(ctx context.Context, where workspace.Options, options similarOptions) (err error) {
	reports, err := options.output.Plan(output.Similar)
	if err != nil {
		return err
	}
	w, err := workspace.Open(where, options.selection.Problems...)
	if err != nil {
		return err
	}
	defer closeWorkspace(w, &err)
	batch, err := w.Batch(ctx, options.selection)
	if err != nil {
		return err
	}
	if err := reports.CheckSimilar(w, batch); err != nil {
		return err
	}
	problems, skipped, err := w.Works(ctx, batch)
	if err != nil {
		return err
	}
	r, err := similar.Compare(ctx, problems, skipped)
	if err != nil {
		return err
	}
	if len(r.Pairs) == 0 {
		w.Warn("no two people have work for one problem in %s; give each a folder, or name files after their authors",
			strings.Join(batch.Searched, ", "))
	}
	return reports.WriteSimilar(r)
}
