package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"cairn/judge/internal/atomicfile"
	"cairn/judge/internal/config"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/samefile"
	"cairn/judge/internal/statement"
	"cairn/judge/internal/terminal"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
	"cairn/judge/internal/workspace"
)

type statementsOptions struct {
	sandboxOptions
	limits                  config.Limits
	target, language, title string
}

func newStatementsCommand() *cobra.Command {
	var options statementsOptions
	command := &cobra.Command{
		Use:   "statements [PROBLEM...] -o FILE",
		Short: "Make a booklet of the statements",
		Long: `Make one booklet of the problems' statements, lettered in the order given, or of
all the workspace's. Limits, subtasks and samples come from the problems.

FILE ends in .html, which works offline, or in .pdf, which needs Chromium or
Chrome.`,
		Example: `  judge statements -o booklet.html
  judge statements nim wythoff --title "Spring Round" -o round.pdf
  judge statements --language zh -o zh.pdf`,
		ValidArgsFunction: completeProblem,
		RunE: func(command *cobra.Command, args []string) error {
			if ending := strings.ToLower(filepath.Ext(options.target)); ending != ".html" && ending != ".pdf" {
				return usageError(command, "give -o a name that ends in .html or .pdf")
			}
			if err := options.check(command); err != nil {
				return err
			}
			return runStatements(command.Context(), command.OutOrStdout(), workspaceOf(command), options, args)
		},
	}
	options.register(command)
	registerLimits(command, &options.limits)
	flags := command.Flags()
	flags.StringVarP(&options.target, "output", "o", "", "write the booklet to `FILE`, .html or .pdf")
	flags.StringVar(&options.language, "language", "",
		"use the statements in the language with this `CODE`, such as zh")
	flags.StringVar(&options.title, "title", "", "put this `TEXT` on the cover")
	return command
}

func runStatements(
	ctx context.Context, out io.Writer, where workspace.Options, options statementsOptions, names []string,
) (err error) {
	if folder := filepath.Dir(options.target); !userfile.IsFolder(folder) {
		return fmt.Errorf("-o %s: there is no folder %s: make it first", options.target, folder)
	}
	var browser statement.Browser
	if strings.EqualFold(filepath.Ext(options.target), ".pdf") {
		if browser, err = statement.FindBrowser(); err != nil {
			return err
		}
	}
	w, err := workspace.Open(where, names...)
	if err != nil {
		return err
	}
	defer closeWorkspace(w, &err)
	entries, err := w.Problems(ctx, names)
	if err != nil {
		return err
	}
	var problems []*problem.Problem
	for _, entry := range entries {
		if entry.Err != nil {
			return entry.Err
		}
		if samefile.Enclosing(options.target, append(entry.Files(), w.SolutionsDir())) != "" {
			return fmt.Errorf("-o %s is a problem's file, or among the submissions: choose another name",
				options.target)
		}
		problems = append(problems, entry.Problem)
	}
	builder, err := w.Builder(options.SandboxOptions, entries)
	if err != nil {
		return err
	}
	var warnings []string
	booklet := &statement.Booklet{
		Builder: builder, Bar: terminal.Bar(w.Names()), Limits: options.limits,
		Language: options.language, Title: options.title,
		Warn: func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) },
	}
	data, err := booklet.HTML(ctx, problems)
	booklet.Bar.Close()
	for _, warning := range warnings {
		w.Warn("%s", warning)
	}
	if err == nil && browser != "" {
		data, err = browser.PDF(ctx, data)
	}
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	if err := atomicfile.Write(options.target, data); err != nil {
		return fmt.Errorf("cannot write %s: %w", options.target, err)
	}
	_, err = fmt.Fprintf(out, "Wrote %s, with %s.\n", text.Safe(options.target), text.Count(len(problems), "problem"))
	return err
}
