package main

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"cairn/judge/internal/config"
	"cairn/judge/internal/output"
	"cairn/judge/internal/report"
	"cairn/judge/internal/terminal"
	"cairn/judge/internal/verify"
	"cairn/judge/internal/workspace"
)

type verifyOptions struct {
	reportingOptions
	limits   config.Limits
	allTests bool
	rerun    bool

	mutants, save bool
	seed          uint64
	searchFor     config.Duration
}

func newVerifyCommand() *cobra.Command {
	options := verifyOptions{searchFor: config.Duration(10 * time.Second)}
	command := &cobra.Command{
		Use:   "verify [PROBLEM...]",
		Short: "Check that problems are sound, and that solutions get their labels",
		Long: `Check that problems are sound, and that their labelled solutions get their
labels. PROBLEM is an id or a path; the default is every problem in the
workspace. For each it prints solutions against tests, then what it found.

--mutants makes small mistakes in the reference, lists those that the tests
miss, and searches for an input that shows each.

The exit status is 0 if it found no error, 1 if it found one, and 2 if it could
not do its job. Warnings do not change it.`,
		Example: `  judge verify
  judge verify nim --all-tests
  judge verify nim --mutants --save
  judge verify ../packages/* -o verified.json`,
		ValidArgsFunction: completeProblem,
		RunE: func(command *cobra.Command, args []string) error {
			for _, name := range []string{"save", "seed", "for"} {
				if command.Flags().Changed(name) && !options.mutants {
					return usageError(command, "--"+name+" is for the search that --mutants makes: add --mutants")
				}
			}
			if err := options.check(command); err != nil {
				return err
			}
			return runVerify(command.Context(), workspaceOf(command), options, args)
		},
	}
	options.register(command, output.Common)
	registerLimits(command, &options.limits)
	flags := command.Flags()
	flags.BoolVar(&options.allTests, "all-tests", false,
		"run every solution on every test, not just those that its label needs")
	flags.BoolVar(&options.rerun, "rerun", false, "ignore stored results, but keep builds and tests")
	flags.BoolVar(&options.mutants, "mutants", false, "measure the tests' strength with mutants of the reference")
	flags.BoolVar(&options.save, "save", false, "add the inputs that kill surviving mutants to the tests")
	flags.Var(&options.searchFor, "for", "search for such inputs this long, for each problem")
	flags.Uint64Var(&options.seed, "seed", 1, "begin that search with seed `N`")
	return command
}

func runVerify(ctx context.Context, where workspace.Options, options verifyOptions, names []string) (err error) {
	reports, err := options.plan(output.Common)
	if err != nil {
		return err
	}
	w, err := workspace.Open(where, names...)
	if err != nil {
		return err
	}
	defer closeWorkspace(w, &err)
	problems, err := w.Problems(ctx, names)
	if err != nil {
		return err
	}
	if err := reports.ProtectInputs(w, problems); err != nil {
		return err
	}
	builder, err := w.Builder(options.SandboxOptions, problems)
	if err != nil {
		return err
	}
	verifier := &verify.Verifier{
		Builder: builder, Bar: terminal.Bar(w.Names()), Names: w.Names(),
		Limits: options.limits, AllTests: options.allTests, Rerun: options.rerun,
	}
	if options.mutants {
		searchFor := time.Duration(options.searchFor)
		verifier.Mutants = &verify.MutantPlan{Seed: options.seed, For: searchFor, Save: options.save}
	}
	r, err := verifier.Verify(ctx, problems)
	verifier.Bar.Close()
	if err != nil {
		return err
	}
	if err := output.Write(reports, r, report.Verify); err != nil {
		return err
	}
	for _, p := range r.Problems {
		for _, finding := range p.Findings {
			if finding.Kind == verify.JudgeError {
				return errors.New(finding.Message)
			}
		}
		if !p.OK {
			err = errFound
		}
	}
	return err
}
