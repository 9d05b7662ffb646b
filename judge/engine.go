package main

import (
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

var isolationLevels = []string{string(sandbox.Auto), string(sandbox.Namespaces), string(sandbox.Landlock), string(sandbox.None)}

func (o *engineOptions) register(command *cobra.Command) {
	command.Flags().IntVarP(&o.jobs, "jobs", "j", 0, "run `N` programs at once (default: the usable cores)")
	command.Flags().StringVar(&o.isolation, "isolation", string(sandbox.Auto), "confinement `level`: auto, namespaces, landlock or none")
	command.RegisterFlagCompletionFunc("isolation", cobra.FixedCompletions(isolationLevels, cobra.ShellCompDirectiveNoFileComp))
}

func (o *engineOptions) check(command *cobra.Command) error {
	if command.Flags().Changed("jobs") && (o.jobs < 1 || o.jobs > maxJobs) {
		return fmt.Errorf("-j %d: give a number from 1 to %d", o.jobs, maxJobs)
	}
	if !slices.Contains(isolationLevels, o.isolation) {
		return fmt.Errorf("unknown --isolation %q: use auto, namespaces, landlock or none", o.isolation)
	}
	return nil
}

func registerLimits(command *cobra.Command, limits *config.Limits) {
	command.Flags().Var(&limits.Time, "time-limit", "CPU time for one test, like 2s, in place of each problem's")
	command.Flags().Var(&limits.Memory, "memory-limit", "memory for one test, like 64MB, in place of each problem's")
}

// What to do where no confinement works and the user has not said --isolation none.
type whenUnconfined bool

const (
	refuseUnconfined whenUnconfined = false
	warnUnconfined   whenUnconfined = true
)

// An engine is the cache, the sandboxes and the progress bar of one command.
type engine struct {
	*lang.Builder
	bar *progress.Bar
}

// start opens an engine whose programs cannot read the private paths, the
// workspace or the cache.
func (o *engineOptions) start(w *workspace, settings config.Config, private []string, fallback whenUnconfined) (*engine, error) {
	judge, err := ownIdentity()
	if err != nil {
		return nil, fmt.Errorf("read the judge's own executable: %w", err)
	}
	store, err := w.cache(settings)
	if err != nil {
		return nil, err
	}
	options := sandbox.Options{
		Isolation: sandbox.Isolation(o.isolation), Slots: o.jobs,
		Hidden: append(private, w.dir, w.join("problems"), w.join("solutions"), store.Root()),
	}
	pool, err := sandbox.Open(options)
	if errors.Is(err, sandbox.ErrUnavailable) && options.Isolation == sandbox.Auto {
		if fallback == refuseUnconfined {
			err = fmt.Errorf("%w\nprograms cannot be confined here; if you trust them, add --isolation none", err)
		} else {
			warn("programs cannot be confined here, so they run with your rights; 'judge doctor' says why")
			options.Isolation = sandbox.None
			pool, err = sandbox.Open(options)
		}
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
func privatePaths(problems ...*problem.Problem) (paths []string) {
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
