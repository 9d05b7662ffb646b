package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/text"
	"cairn/judge/internal/workspace"
)

func newCacheCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "cache",
		Short: "Show the cache of builds, tests and results, or clear it",
		Long: `Show where builds, tests and results are kept, and how much room they take.
$JUDGE_CACHE moves the cache; cache.size in config.toml bounds it.`,
		Example: `  judge cache
  judge cache clear`,
		Args: argsBetween(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			return runCache(command.OutOrStdout(), workspaceOf(command))
		},
	}
	command.AddCommand(&cobra.Command{
		Use:     "clear",
		Aliases: []string{"clean"},
		Short:   "Remove everything that no running command is using",
		Example: "  judge cache clear",
		Args:    argsBetween(0, 0),
		RunE:    func(command *cobra.Command, _ []string) error { return runCacheClear(command.OutOrStdout()) },
	})
	return command
}

func runCache(out io.Writer, where workspace.Options) (err error) {
	w, err := workspace.Open(where)
	if err != nil {
		return err
	}
	defer closeWorkspace(w, &err)
	store, err := w.Cache()
	if err != nil {
		return err
	}
	bytes, entries, err := store.Usage()
	if err == nil {
		_, err = fmt.Fprintf(out, "%s\n%d entries, %.1fMB of at most %s\n",
			text.Safe(store.Root()), entries, float64(bytes)/(1<<20), w.Config.CacheSize)
	}
	return err
}

func runCacheClear(out io.Writer) error {
	dir, err := cache.DefaultDir()
	if err == nil {
		err = cache.Clear(dir)
	}
	if err == nil {
		_, err = fmt.Fprintf(out, "Cleared the cache in %s.\n", text.Safe(dir))
	}
	return err
}
