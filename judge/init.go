package main

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"cairn/judge/internal/config"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
	"cairn/problems"
	"cairn/solutions"
)

func newInitCommand(w *workspace) *cobra.Command {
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
			dir := w.dir
			if len(args) == 1 {
				if dir = args[0]; !filepath.IsAbs(dir) {
					dir = w.join(dir)
				}
			}
			if err := runInit(command.OutOrStdout(), dir); err != nil {
				return fmt.Errorf("cannot write a workspace in %s: %w", dir, err)
			}
			return nil
		},
	}
}

func runInit(out io.Writer, dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	newProblems, oldProblems, err := unpack(problems.Files, filepath.Join(dir, "problems"))
	if err != nil {
		return err
	}
	newContestants, oldContestants, err := unpack(solutions.Files, filepath.Join(dir, "solutions"))
	if err != nil {
		return err
	}
	kept := oldProblems + oldContestants
	if path := filepath.Join(dir, "config.toml"); userfile.Exists(path) {
		kept++
	} else if err := replaceFile(path, []byte(config.Template)); err != nil {
		return err
	}

	place := text.Safe(dir)
	if dir == "." {
		place = "this folder"
	}
	fmt.Fprintf(out, "Wrote %d problems and %d contestants to %s.\n", newProblems, newContestants, place)
	if kept > 0 {
		fmt.Fprintf(out, "Left alone what was already there (%d of the bundled names).\n", kept)
	}
	if dir == "." {
		_, err = fmt.Fprintln(out, "Next: judge grade")
	} else {
		_, err = fmt.Fprintf(out, "Next: judge -C %s grade\n", text.ShellWord(dir))
	}
	return err
}

// unpack writes each folder of bundle that dir lacks. A folder appears whole or
// not at all, and one that exists is not added to, as it may be the user's own.
func unpack(bundle fs.FS, dir string) (written, kept int, err error) {
	entries, err := fs.ReadDir(bundle, ".")
	if err == nil {
		err = os.MkdirAll(dir, 0o777)
	}
	if err != nil {
		return 0, 0, err
	}
	staging, err := os.MkdirTemp(dir, ".init-")
	if err != nil {
		return 0, 0, err
	}
	defer os.RemoveAll(staging)
	if err := os.CopyFS(staging, bundle); err != nil {
		return 0, 0, err
	}
	for _, entry := range entries {
		switch target := filepath.Join(dir, entry.Name()); {
		case !entry.IsDir():
		case userfile.Exists(target):
			kept++
		default:
			if err := os.Rename(filepath.Join(staging, entry.Name()), target); err != nil {
				return written, kept, err
			}
			written++
		}
	}
	return written, kept, nil
}
