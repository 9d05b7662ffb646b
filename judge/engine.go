package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/progress"
	"cairn/runner/sandbox"
)

// engineOptions are the flags of every command that runs programs.
type engineOptions struct {
	jobs      int
	isolation string
}

const maxJobs = 512

func (o *engineOptions) register(command *cobra.Command) {
	command.Flags().IntVarP(&o.jobs, "jobs", "j", 0, "run `N` programs at once (default: the usable cores)")
	command.Flags().StringVar(&o.isolation, "isolation", "", "confinement `level`: auto (the default), namespaces, landlock or none")
	command.RegisterFlagCompletionFunc("isolation", cobra.FixedCompletions(config.IsolationLevels, cobra.ShellCompDirectiveNoFileComp))
}

func (o *engineOptions) check(command *cobra.Command) error {
	if command.Flags().Changed("jobs") && (o.jobs < 1 || o.jobs > maxJobs) {
		return fmt.Errorf("-j %d: give a number from 1 to %d", o.jobs, maxJobs)
	}
	if command.Flags().Changed("isolation") && !slices.Contains(config.IsolationLevels, o.isolation) {
		return fmt.Errorf("unknown --isolation %q: use auto, namespaces, landlock or none", o.isolation)
	}
	return nil
}

func registerLimits(command *cobra.Command, limits *config.Limits) {
	command.Flags().Var(&limits.Time, "time-limit", "CPU time for one test, like 2s, in place of each problem's")
	command.Flags().Var(&limits.Memory, "memory-limit", "memory for one test, like 64MB, in place of each problem's")
}

// An engine is the cache, the sandboxes and the progress bar of one command.
type engine struct {
	*lang.Builder
	bar *progress.Bar
}

// start opens an engine whose programs cannot read the private paths, the
// workspace or the cache.
func (o *engineOptions) start(w *workspace, settings config.Config, private []string) (*engine, error) {
	judge, err := ownIdentity()
	if err != nil {
		return nil, fmt.Errorf("read the judge's own executable: %w", err)
	}
	store, err := w.cache(settings)
	if err != nil {
		return nil, err
	}
	o.isolation = cmp.Or(o.isolation, string(settings.Isolation), string(sandbox.Auto))
	options := sandbox.Options{
		Isolation: sandbox.Isolation(o.isolation), Slots: o.jobs,
		Hidden: append(private, w.dir, w.join("problems"), w.join("solutions"), store.Root()),
	}
	pool, err := sandbox.Open(options)
	if errors.Is(err, sandbox.ErrUnavailable) && options.Isolation == sandbox.Auto {
		err = fmt.Errorf("%w\nprograms cannot be confined here; if you trust them, add --isolation none, "+
			`or write isolation = "none" at the top of %s`, err, config.UserFile())
	}
	if err != nil {
		return nil, fmt.Errorf("%w\n'judge doctor' shows what this machine can do", err)
	}
	return &engine{Builder: &lang.Builder{Config: settings, Pool: pool, Cache: store, Judge: judge}, bar: newProgressBar()}, nil
}

// close never fails a command: by now its results are safe.
func (e *engine) close() {
	e.bar.Close()
	if err := e.Pool.Close(); err != nil {
		warn("%v", err)
	}
}

// privatePaths returns where the problems' files really are, links followed.
func privatePaths(problems ...problem.Entry) (paths []string) {
	folders := map[string]string{} // resolving each once saves most of the work
	resolve := func(file string) (real string, err error) {
		folder := filepath.Dir(file)
		if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
			return filepath.EvalSymlinks(file)
		} else if folders[folder] == "" {
			if folders[folder], err = filepath.EvalSymlinks(folder); err != nil {
				return "", err
			}
		}
		return filepath.Join(folders[folder], filepath.Base(file)), nil
	}
	for _, p := range problems {
		dir, _ := filepath.EvalSymlinks(p.Dir)
		paths = append(paths, p.Dir)
		for _, file := range p.Files() {
			below, _ := filepath.Rel(p.Dir, file)
			if real, err := resolve(file); err == nil && (real != filepath.Join(dir, below) || !filepath.IsLocal(below)) {
				paths = append(paths, real)
			}
		}
	}
	return paths
}
