package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"cairn/judge/internal/cluster"
	"cairn/judge/internal/config"
	"cairn/judge/internal/text"
	"cairn/judge/internal/workspace"
)

// errDrained ends a worker that was told to stop, and has finished its jobs.
var errDrained = errors.New("the worker has stopped")

type workerOptions struct {
	sandboxOptions
	server    serverOptions
	name      string
	languages []string
	lease     config.Duration
}

func newWorkerCommand() *cobra.Command {
	options := workerOptions{lease: config.Duration(15 * time.Second)}
	command := &cobra.Command{
		Use:   "worker --nats URL",
		Short: "Grade jobs for another machine",
		Long: `Grade the jobs that 'judge grade --nats URL' sends through a NATS server with
JetStream. Sources and tests come with the jobs. Of the workspace, only the
languages and the cache's size in config.toml are used.

SIGTERM or Ctrl-C ends the worker once its jobs are done, with exit status 0.

` + credentialsHelp,
		Example: `  judge worker --nats nats://queue.example:4222
  judge worker --nats tls://queue.example --creds judge.creds -j 8 --language c,cpp`,
		Args: argsBetween(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			if !command.Flags().Changed("nats") {
				return usageError(command, "name the server with --nats; to start one, "+cluster.ServerAdvice)
			}
			if err := options.check(command); err != nil {
				return err
			}
			return runWorker(command.Context(), workspaceOf(command), options)
		},
	}
	options.register(command)
	options.server.register(command, "take jobs from the NATS server at `URL`")
	flags := command.Flags()
	flags.StringVar(&options.name, "name", "",
		"the worker's `NAME` in reports (default: the host and the process id)")
	flags.StringSliceVar(&options.languages, "language", nil,
		"offer only the languages with these `IDs` (default: all that are installed)")
	flags.Var(&options.lease, "lease", "how long the worker may be silent before its jobs go to another")
	return command
}

func runWorker(ctx context.Context, where workspace.Options, options workerOptions) (err error) {
	w, err := workspace.Open(where)
	if err != nil {
		return err
	}
	defer closeWorkspace(w, &err)
	work := cluster.WorkerOptions{
		Server: options.server.withEnvironment(), Name: options.name, Judge: version(),
		Lease: time.Duration(options.lease), OpenCache: w.OpenCache,
	}
	if work.Lease < cluster.ShortestLease {
		return fmt.Errorf("--lease %s: give at least %s", work.Lease, cluster.ShortestLease)
	}
	if work.Name == "" {
		host, _ := os.Hostname()
		work.Name = fmt.Sprintf("%s-%d", host, os.Getpid())
	}
	if text.Safe(work.Name) != work.Name || len(work.Name) > 80 {
		return fmt.Errorf("--name %q: give up to 80 bytes of plain text", work.Name)
	}
	for _, id := range options.languages {
		if w.Config.Languages[id] == nil {
			known := slices.Sorted(maps.Keys(w.Config.Languages))
			return fmt.Errorf("unknown --language %q: the languages are %s", id, strings.Join(known, ", "))
		}
		work.Languages = append(work.Languages, w.Config.Languages[id])
	}
	if work.Builder, err = w.Builder(options.SandboxOptions, nil, work.Server.Files()...); err != nil {
		return err
	}
	work.Log = func(format string, args ...any) {
		fmt.Fprintln(os.Stderr, time.Now().Format(time.DateTime), text.Safe(fmt.Sprintf(format, args...)))
	}
	if err := cluster.Work(ctx, work); err != nil {
		return err
	}
	return errDrained
}
