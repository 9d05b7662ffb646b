package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"cairn/judge/internal/config"
	"cairn/judge/internal/inputspec"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/output"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/report"
	"cairn/judge/internal/stress"
	"cairn/judge/internal/terminal"
	"cairn/judge/internal/text"
	"cairn/judge/internal/workspace"
)

type stressOptions struct {
	reportingOptions
	judging  judgingOptions
	build    buildOptions
	search   stress.Options
	problem  string
	noShrink bool
	flags    *pflag.FlagSet
}

func newStressCommand() *cobra.Command {
	options := stressOptions{search: stress.Options{ShrinkFor: 6 * time.Second}}
	command := &cobra.Command{
		Use:   "stress SOURCE",
		Short: "Search for an input on which a solution fails, and shrink it",
		Long: `Search for an input on which SOURCE gives a wrong answer, crashes or passes a
limit, and shrink it. Name a problem with -p, or give a --generator or an --input
format. Wrong answers need a --reference. Without one, a format's largest inputs
and worst shapes come early.

A format describes the input line by line, with ; between lines:

  n: 1..2e5, k: 0..n          two integers      s[n]: [a-z]       a string
  a[n]: -1e9..1e9             an array          g[n][m]: [.#]     a grid
  a[n]: distinct sorted 1..9                    p[n]: permutation
  e: tree on 1..n                               e[m]: simple graph on 1..n
  p[n-1]: 1..i                parents           [.#] with one S and one T
  t: 1..100; repeat t { ... }; sum of n <= 2e5  repeat until eof { ... }
  repeat q { 1 l: 1..n, r: l..n | add x: 1..9 } lines of several kinds

The exit status is 0 if nothing was found, and 1 if an input was.`,
		Example: `  judge stress fast.cpp --reference slow.py --input 'n: 1..2e5; a[n]: -1e9..1e9'
  judge stress fast.cpp --input 'n: 1..2e5; e: tree on 1..n'
  judge stress fast.cpp --reference slow.py --generator gen.py --for 1m
  judge stress -p wythoff solutions/bob/wythoff.go --save`,
		Args: argsBetween(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			if err := options.check(command); err != nil {
				return err
			}
			return runStress(command.Context(), workspaceOf(command), options, args[0])
		},
	}
	options.register(command, output.Common)
	options.judging.register(command)
	options.build.register(command)
	search := &options.search
	registerLimits(command, &search.Limits)
	flags := command.Flags()
	flags.StringVarP(&options.problem, "problem", "p", "", "use the tests, programs, format and limits of a `PROBLEM`")
	flags.StringVar(&search.Reference, "reference", "", "a `FILE` that gives the right answers; it may be slow")
	flags.StringVar(&search.Generator, "generator", "",
		"a `FILE` that prints one input; its first argument is the seed")
	flags.StringVar(&search.Input, "input", "", "the input's `FORMAT`, or a file that holds it")
	flags.IntVar(&search.MaxSize, "size", inputspec.MaxSize, "keep a format's inputs to size `N`, from 0 to 100")
	flags.Uint64Var(&search.Seed, "seed", 1, "begin with seed `N`")
	flags.IntVar(&search.Runs, "runs", 0, "stop after `N` generated inputs")
	flags.Var((*config.Duration)(&search.For), "for", "stop after this long (default 10s, unless --runs is given)")
	flags.Var((*config.Duration)(&search.ShrinkFor), "shrink-for", "spend at most this long shrinking")
	flags.BoolVar(&options.noShrink, "no-shrink", false, "report the input as it was found")
	flags.BoolVar(&search.Save, "save", false, "add the input to the problem's tests")
	flags.Bool("rerun", true, "accepted as in grade; stress stores no results")
	flags.MarkHidden("rerun")
	options.flags = flags
	command.RegisterFlagCompletionFunc("problem", completeProblem)
	return command
}

func (o *stressOptions) check(command *cobra.Command) error {
	given, search := o.flags.Changed, o.search
	switch {
	case o.problem == "" && search.Generator == "" && search.Input == "":
		return usageError(command, "inputs must come from somewhere: give -p PROBLEM, or "+
			"add --generator FILE, or a format such as --input 'n: 1..100; a[n]: 1..1e9'")
	case search.Save && o.problem == "":
		return errors.New("--save adds the input to a problem's tests, so it needs -p PROBLEM")
	case given("runs") && search.Runs < 1:
		return fmt.Errorf("--runs %d: give a number from 1 up", search.Runs)
	case search.MaxSize < 0 || search.MaxSize > inputspec.MaxSize:
		return fmt.Errorf("--size %d: give a number from 0 to %d", search.MaxSize, inputspec.MaxSize)
	}
	return cmp.Or(o.judging.check(command), o.sandboxOptions.check(command))
}

func runStress(ctx context.Context, where workspace.Options, options stressOptions, source string) (err error) {
	reports, err := options.plan(output.Common)
	if err != nil {
		return err
	}
	var w *workspace.Workspace
	if options.problem == "" {
		w, err = workspace.Open(where)
	} else {
		w, err = workspace.Open(where, options.problem)
	}
	if err != nil {
		return err
	}
	defer closeWorkspace(w, &err)
	plan, err := options.planSearch(ctx, w, source)
	if err != nil {
		return err
	}
	problems := []problem.Entry{plan.Problem.Entry()}
	programs := []string{plan.Solution.Path, plan.Reference.Path}
	for _, generator := range plan.Generators {
		programs = append(programs, generator.Path)
	}
	if err := reports.ProtectInputs(w, problems, append(programs, options.search.Input)...); err != nil {
		return err
	}
	builder, err := w.Builder(options.SandboxOptions, problems, programs...)
	if err != nil {
		return err
	}
	r, err := stress.Run(ctx, builder, plan, terminal.Status)
	if err != nil {
		return err
	}
	if r.Found {
		r.Replay = options.replay(source, r)
	}
	for _, warning := range r.Warnings {
		w.Warn("%s", warning)
	}
	if err := cmp.Or(output.Write(reports, r, report.Stress), r.SaveError); err != nil || !r.Found {
		return err
	}
	return errFound
}

func (o *stressOptions) planSearch(ctx context.Context, w *workspace.Workspace, source string) (stress.Plan, error) {
	search := o.search
	p, err := o.findProblem(ctx, w, source)
	if err != nil {
		return stress.Plan{}, err
	}
	if search.Problem, err = w.Judged(p, o.judging.Judging); err != nil {
		return stress.Plan{}, err
	}
	search.Solution = source
	search.Encoding = w.Encoding
	if o.noShrink {
		search.ShrinkFor = 0
	}
	programIn := func(folder lang.Code, p *problem.Problem) (lang.Code, error) { return w.ProgramIn(ctx, folder, p) }
	own := func(source string, isSolution bool) (lang.Own, error) {
		build := o.build
		build.asked.Debug = build.asked.Debug && isSolution
		return build.own(w, []problem.Entry{search.Problem.Entry()}, source)
	}
	return search.Plan(stress.Finder{File: w.Locate, Source: w.Source, ProgramIn: programIn, Own: own})
}

func (o *stressOptions) findProblem(
	ctx context.Context, w *workspace.Workspace, name string,
) (*problem.Problem, error) {
	if o.problem != "" {
		entry, err := w.ProblemOrReceived(ctx, o.problem)
		if p := entry.Problem; p != nil && p.Loose != nil {
			return nil, fmt.Errorf("-p %s has only samples, which are for run: leave out -p, "+
				"and a source named %s gets its limits", o.problem, p.ID)
		}
		return entry.Problem, cmp.Or(err, entry.Err)
	}
	source, err := w.Source(name)
	if err != nil {
		return nil, err
	}
	p, err := w.Beside(ctx, source)
	if err != nil {
		return nil, err
	}
	p.Tests = nil // they are for run, and may be another source's
	return p, nil
}

// replay returns the command that finds the same input at once.
func (o *stressOptions) replay(source string, r *stress.Report) string {
	if strings.HasPrefix(source, "-") {
		source = "./" + source
	}
	words := []string{"judge", "stress", text.ShellWord(source)}
	for _, name := range []string{
		"workspace", "problem", "reference", "generator", "input", "size", "compare", "tolerance",
		"time-limit", "memory-limit", "isolation", "shrink-for", "encoding", "checker", "interactor",
	} {
		flag := o.flags.Lookup(name)
		if !flag.Changed {
			continue
		}
		option := "--" + name
		if flag.Shorthand != "" {
			option = "-" + flag.Shorthand
		}
		words = append(words, option, text.ShellWord(flag.Value.String()))
	}
	words = append(words, o.build.words()...)
	if o.judging.IgnoreCase {
		words = append(words, "--ignore-case")
	}
	if o.noShrink {
		words = append(words, "--no-shrink")
	}
	if r.Test == "" {
		words = append(words, "--seed", strconv.FormatUint(r.Seed, 10), "--runs", "1")
	}
	return strings.Join(words, " ")
}
