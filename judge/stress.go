package main

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"cairn/judge/internal/config"
	"cairn/judge/internal/inputspec"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/progress"
	"cairn/judge/internal/report"
	"cairn/judge/internal/stress"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

type stressOptions struct {
	engine engineOptions
	output outputOptions
	limits config.Limits

	problem, reference, generator, input string
	compare                              string
	tolerance                            float64
	size                                 int

	seed      uint64
	runs      int
	searchFor config.Duration
	shrinkFor config.Duration
	noShrink  bool
	save      bool

	flags *pflag.FlagSet
}

func newStressCommand(w *workspace) *cobra.Command {
	options := stressOptions{shrinkFor: config.Duration(6 * time.Second)}
	command := &cobra.Command{
		Use:   "stress SOURCE",
		Short: "Search for an input on which a solution fails, and shrink it",
		Long: `Search for an input on which SOURCE gives a wrong answer, crashes or passes a
limit, and shrink it. Name a problem with -p, or give a --reference together
with a --generator or an --input format.

A format describes the input line by line, with ; between lines:

  n: 1..2e5, k: 0..n          two integers      s[n]: [a-z]       a string
  a[n]: -1e9..1e9             an array          g[n][m]: [.#]     a grid
  a[n]: distinct sorted 1..9                    p[n]: permutation
  e: tree on 1..n                               e[m]: simple graph on 1..n
  t: 1..100; repeat t { ... }; sum of n <= 2e5  repeat until eof { ... }

The exit status is 0 if nothing was found, and 1 if an input was.`,
		Example: `  judge stress fast.cpp --reference slow.py --input 'n: 1..2e5; a[n]: -1e9..1e9'
  judge stress fast.cpp --reference slow.py --generator gen.py --for 1m
  judge stress -p wythoff solutions/bob/wythoff.go --save`,
		Args: argsBetween(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			if err := options.check(command); err != nil {
				return err
			}
			return runStress(command.Context(), w, &options, args[0])
		},
	}
	options.engine.register(command)
	options.output.register(command)
	registerLimits(command, &options.limits)
	flags := command.Flags()
	flags.StringVarP(&options.problem, "problem", "p", "", "use the tests, programs, format and limits of a `PROBLEM`")
	flags.StringVar(&options.reference, "reference", "", "a `FILE` that gives the right answers; it may be slow")
	flags.StringVar(&options.generator, "generator", "", "a `FILE` that prints one input; its first argument is the seed")
	flags.StringVar(&options.input, "input", "", "the input's `FORMAT`, or a file that holds it")
	flags.IntVar(&options.size, "size", inputspec.MaxSize, "keep a format's inputs to size `N`, from 0 to 100")
	flags.StringVar(&options.compare, "compare", "", "compare outputs by `mode`: tokens (the default), lines, exact or floats")
	flags.Float64Var(&options.tolerance, "tolerance", 0, "accept numbers within this absolute or relative `error`")
	flags.Uint64Var(&options.seed, "seed", 1, "begin with seed `N`")
	flags.IntVar(&options.runs, "runs", 0, "stop after `N` generated inputs")
	flags.Var(&options.searchFor, "for", "stop after this long (default 10s, unless --runs is given)")
	flags.Var(&options.shrinkFor, "shrink-for", "spend at most this long shrinking")
	flags.BoolVar(&options.noShrink, "no-shrink", false, "report the input as it was found")
	flags.BoolVar(&options.save, "save", false, "add the input to the problem's tests")
	flags.Bool("rerun", true, "accepted as in grade; stress stores no results")
	flags.MarkHidden("rerun")
	options.flags = flags
	command.RegisterFlagCompletionFunc("problem", w.completeProblem)
	command.RegisterFlagCompletionFunc("compare", cobra.FixedCompletions(comparisons, cobra.ShellCompDirectiveNoFileComp))
	return command
}

func runStress(ctx context.Context, w *workspace, options *stressOptions, source string) error {
	settings, err := w.config(options.problem)
	if err != nil && options.problem == "" && !options.flags.Changed("workspace") && !userfile.Exists(w.join("problems")) {
		// Among loose files, a config.toml may belong to something else.
		foreign := err
		if settings, err = w.userConfig(); err == nil {
			warn("%v; the file is ignored, as this folder is no workspace", foreign)
		}
	}
	if err != nil {
		return err
	}
	plan, err := options.plan(w, settings, source)
	if err != nil {
		return err
	}
	var problems []problem.Entry
	if plan.Problem != nil {
		problems = append(problems, plan.Problem.Entry())
	}
	if err := options.output.spare(w, problems, plan.Solution.Path, plan.Reference.Path, plan.Generator.Path, options.input); err != nil {
		return err
	}
	e, err := options.engine.start(w, settings, append(privatePaths(problems...), plan.Solution.Path, plan.Reference.Path, plan.Generator.Path))
	if err != nil {
		return err
	}
	defer e.close()
	hunt := &stress.Hunt{Plan: plan, Builder: e.Builder}
	erase := func() {}
	if e.bar != nil {
		e.bar.Close()
		erase = progress.Line(os.Stderr, terminalWidth(os.Stderr), hunt.Status)
	}
	r, err := hunt.Run(ctx)
	erase()
	if err != nil {
		return err
	}

	r.LimitsAssumed = options.assumesLimits(settings)
	var unsaved error
	if r.Found {
		if r.Replay = options.replay(source, r); options.save {
			unsaved = saveFinding(hunt, r)
		}
	}
	for _, warning := range r.Warnings {
		warn("%s", warning)
	}
	if err := options.output.write(r, func(style report.Style) []byte { return report.Stress(r, style) }); err != nil {
		return err
	}
	if unsaved != nil || !r.Found {
		return unsaved
	}
	return errFound
}

func saveFinding(hunt *stress.Hunt, r *stress.Report) error {
	path, existing, err := hunt.Save(r.Finding)
	switch {
	case err != nil:
		return fmt.Errorf("the input was not saved: %w", err)
	case existing != "":
		r.Warnings = append(r.Warnings, "the input was not saved again: it is the test "+existing)
	case !r.Validated:
		r.Warnings = append(r.Warnings, path+" is unvalidated: check it against the statement before grading with it")
	}
	r.Saved = path
	return nil
}

// replay returns the command that finds the same input at once.
func (o *stressOptions) replay(source string, r *stress.Report) string {
	if strings.HasPrefix(source, "-") {
		source = "./" + source
	}
	words := []string{"judge", "stress", text.ShellWord(source)}
	for _, name := range []string{
		"workspace", "problem", "reference", "generator", "input", "size", "compare", "tolerance",
		"time-limit", "memory-limit", "isolation", "shrink-for", "encoding",
	} {
		flag := o.flags.Lookup(name)
		if !flag.Changed {
			continue
		}
		if words = append(words, "--"+name); flag.Shorthand != "" {
			words[len(words)-1] = "-" + flag.Shorthand
		}
		words = append(words, text.ShellWord(flag.Value.String()))
	}
	if o.noShrink {
		words = append(words, "--no-shrink")
	}
	if r.Test == "" {
		words = append(words, "--seed", strconv.FormatUint(r.Seed, 10), "--runs", "1")
	}
	return strings.Join(words, " ")
}
