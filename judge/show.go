package main

import (
	"cmp"
	"context"
	"io"

	"github.com/spf13/cobra"

	"cairn/judge/internal/problem"
	"cairn/judge/internal/terminal"
	"cairn/judge/internal/testset"
	"cairn/judge/internal/workspace"
)

type showOptions struct {
	sandboxOptions
	answer bool
}

func newShowCommand() *cobra.Command {
	var options showOptions
	command := &cobra.Command{
		Use:   "show PROBLEM TEST",
		Short: "Print a test's input or answer",
		Long: `Print a test's whole input, as programs get it, or its answer. PROBLEM is an id
or a path, and TEST is a name as reports give it. A generated test is made first.`,
		Example: `  judge show nim generated/largest-1 > input.txt
  judge show nim generated/largest-1 --answer > answer.txt`,
		Args:              argsBetween(2, 2),
		ValidArgsFunction: completeProblem,
		RunE: func(command *cobra.Command, args []string) error {
			if err := options.check(command); err != nil {
				return err
			}
			return runShow(command.Context(), command.OutOrStdout(), workspaceOf(command), options, args[0], args[1])
		},
	}
	options.register(command)
	command.Flags().BoolVar(&options.answer, "answer", false, "print the answer instead")
	return command
}

func runShow(
	ctx context.Context, out io.Writer, where workspace.Options, options showOptions, name, testName string,
) (err error) {
	w, err := workspace.Open(where, name)
	if err != nil {
		return err
	}
	defer closeWorkspace(w, &err)
	entry, err := w.Problem(ctx, name)
	if err := cmp.Or(err, entry.Err); err != nil {
		return err
	}
	builder, err := w.Builder(options.SandboxOptions, []problem.Entry{entry})
	if err != nil {
		return err
	}
	bar := terminal.Bar(w.Names())
	set, err := testset.Prepare(ctx, builder, entry.Problem, bar)
	bar.Close()
	if err != nil {
		return err
	}
	test, err := set.Named(testName)
	if err != nil {
		return err
	}
	data := test.Input
	if options.answer {
		data = test.Answer
	}
	content, err := data.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	_, err = io.Copy(out, content)
	return err
}
