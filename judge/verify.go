package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"cairn/judge/internal/config"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/report"
	"cairn/judge/internal/verify"
)

type verifyOptions struct {
	engine   engineOptions
	output   outputOptions
	limits   config.Limits
	allTests bool
	rerun    bool

	mutants, save bool
	seed          uint64
	searchFor     config.Duration
}

func newVerifyCommand(w *workspace) *cobra.Command {
	options := verifyOptions{searchFor: config.Duration(10 * time.Second)}
	command := &cobra.Command{
		Use:   "verify [PROBLEM...]",
		Short: "Check that problems are sound, and that solutions get their labels",
		Long: `Check that problems are sound, and that their labelled solutions get their
labels. PROBLEM is an id or a path; the default is every problem in the
workspace. For each it prints solutions against tests, then what it found.

--mutants makes small mistakes in a Go reference, lists those that the tests
miss, and searches for an input that shows each.

The exit status is 0 if it found no error, 1 if it found one, and 2 if it could
not do its job. Warnings do not change it.`,
		Example: `  judge verify
  judge verify nim --all-tests
  judge verify nim --mutants --save
  judge verify ../packages/* -o verified.json`,
		ValidArgsFunction: w.completeProblem,
		RunE: func(command *cobra.Command, args []string) error {
			for _, name := range []string{"save", "seed", "for"} {
				if command.Flags().Changed(name) && !options.mutants {
					return usageError(command, "--"+name+" is for the search that --mutants makes: add --mutants")
				}
			}
			if err := cmp.Or(options.engine.check(command), options.output.check()); err != nil {
				return err
			}
			return runVerify(command.Context(), w, &options, args)
		},
	}
	options.engine.register(command)
	options.output.register(command)
	registerLimits(command, &options.limits)
	flags := command.Flags()
	flags.BoolVar(&options.allTests, "all-tests", false, "run every solution on every test, not just those that its label needs")
	flags.BoolVar(&options.rerun, "rerun", false, "ignore stored results, but keep builds and tests")
	flags.BoolVar(&options.mutants, "mutants", false, "measure the tests' strength with mutants of the Go reference")
	flags.BoolVar(&options.save, "save", false, "add the inputs that kill surviving mutants to the tests")
	flags.Var(&options.searchFor, "for", "search for such inputs this long, for each problem")
	flags.Uint64Var(&options.seed, "seed", 1, "begin that search with seed `N`")
	return command
}

func runVerify(ctx context.Context, w *workspace, options *verifyOptions, names []string) error {
	settings, err := w.config(names...)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		if names, err = w.problemIDs(); err != nil {
			return err
		}
	}
	var problems []problem.Entry
	for _, name := range names {
		p, err := w.problem(name, settings)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(problems, func(other problem.Entry) bool { return other.Dir == p.Dir }) {
			problems = append(problems, p)
		}
	}
	if err := options.output.spare(w, problems); err != nil {
		return err
	}

	e, err := options.engine.start(w, settings, privatePaths(problems...))
	if err != nil {
		return err
	}
	verifier := &verify.Verifier{Builder: e.Builder, Bar: e.bar, Limits: options.limits, AllTests: options.allTests, Rerun: options.rerun, Display: w.display}
	if options.mutants {
		verifier.Mutants = &verify.MutantPlan{Seed: options.seed, For: time.Duration(options.searchFor), Save: options.save}
	}
	r, err := verifier.Verify(ctx, problems)
	e.close()
	if err != nil {
		return err
	}
	if err := options.output.write(r, func(style report.Style) []byte { return report.Verify(r, style) }); err != nil {
		return err
	}
	for _, p := range r.Problems {
		if i := slices.IndexFunc(p.Findings, func(f verify.Finding) bool { return f.Kind == verify.JudgeError }); i >= 0 {
			return errors.New(p.Findings[i].Message)
		} else if !p.OK {
			err = errFound
		}
	}
	return err
}
