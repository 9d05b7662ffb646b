package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"cairn/judge/internal/text"
	"cairn/judge/internal/workspace"
)

func newInitCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write a workspace with the bundled problems and solutions",
		Long: `Write a workspace in DIR (default: here) with a config.toml, the twelve bundled
problems and sample contestants. Whatever is already there is left as it is.`,
		Example: `  judge init contest
  judge -C contest grade`,
		Args:              argsBetween(0, 1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(command *cobra.Command, args []string) error {
			return runInit(command.OutOrStdout(), folderOf(command, args))
		},
	}
}

func runInit(out io.Writer, dir string) error {
	written, err := workspace.Init(dir)
	if err != nil {
		return fmt.Errorf("cannot write a workspace in %s: %w", dir, err)
	}
	place := text.Safe(dir)
	if dir == "." {
		place = "this folder"
	}
	fmt.Fprintf(out, "Wrote %d problems and %d contestants to %s.\n", written.Problems, written.Contestants, place)
	if written.Kept > 0 {
		fmt.Fprintf(out, "Left alone what was already there (%d of the bundled names).\n", written.Kept)
	}
	_, err = fmt.Fprintf(out, "Next: %s grade\n", judgeIn(dir))
	return err
}
