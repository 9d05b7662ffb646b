package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"cairn/judge/internal/config"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/report"
	"cairn/judge/internal/submission"
)

// gradingOptions are the flags that grade and run share.
type gradingOptions struct {
	engine   engineOptions
	output   outputOptions
	limits   config.Limits
	scoring  config.Scoring
	allTests bool
	rerun    bool
	dialogue bool
}

func (o *gradingOptions) register(command *cobra.Command) {
	o.engine.register(command)
	o.output.register(command, reportFormats...)
	registerLimits(command, &o.limits)
	command.Flags().Var(&o.scoring.Mode, "scoring", "all (or nothing) or share (of tests passed), in place of each problem's")
	command.Flags().BoolVar(&o.rerun, "rerun", false, "ignore stored results, but keep builds and tests")
	command.PreRunE = func(command *cobra.Command, _ []string) error {
		if err := o.engine.check(command); err != nil {
			return err
		}
		return o.output.check()
	}
}

// grade judges a batch and closes the engine.
func (o *gradingOptions) grade(ctx context.Context, w *workspace, e *engine, problems []*problem.Problem, batch submission.Batch) (*grade.Report, error) {
	defer e.close()
	grader := &grade.Grader{Builder: e.Builder, Limits: o.limits, Scoring: o.scoring, AllTests: o.allTests, Rerun: o.rerun, Dialogue: o.dialogue, Bar: e.bar}
	r, err := grader.Grade(ctx, problems, batch)
	if err != nil {
		return nil, err
	}
	r.Judge = version()
	r.ShowNames(w.display)
	return r, nil
}

type gradeOptions struct {
	gradingOptions
	intake intakeOptions
}

func newGradeCommand(w *workspace) *cobra.Command {
	var options gradeOptions
	command := &cobra.Command{
		Use:   "grade [PATH...]",
		Short: "Grade every submission under the paths (default solutions/)",
		Long: `Grade every submission under the paths (default solutions/), and print the
verdicts, the failures and a ranking. A submission is <contestant>/<id>.<ext>.

The exit status is 0 whatever the verdicts, and 2 if anything could not be judged.`,
		Example: `  judge grade
  judge grade -p nim -p wythoff solutions/bob
  judge grade --all-tests -o results.json`,
		RunE: func(command *cobra.Command, args []string) error {
			return runGrade(command.Context(), w, &options, args)
		},
	}
	options.register(command)
	options.intake.register(command, w)
	command.Flags().BoolVar(&options.allTests, "all-tests", false, "go on past a submission's first failing test")
	return command
}

func runGrade(ctx context.Context, w *workspace, options *gradeOptions, args []string) error {
	settings, err := w.config()
	if err != nil {
		return err
	}
	found, err := options.intake.find(ctx, w, settings, args)
	if err != nil {
		return err
	}
	if err := options.output.spare(w, found.problems, found.read...); err != nil {
		return err
	}

	e, err := options.engine.start(w, settings, found.private, refuseUnconfined)
	if err != nil {
		return err
	}
	r, err := options.grade(ctx, w, e, found.problems, found.Batch)
	if err != nil {
		return err
	}
	if err := options.output.write(r, func(style report.Style) []byte { return report.Batch(r, style) }); err != nil {
		return err
	}
	if len(r.Results) == 0 {
		warn("nothing was graded in %s; a submission is <contestant>/<id>.<ext>", strings.Join(found.paths, ", "))
	}
	return judgeErrors(r)
}

// judgeErrors returns what kept a report from being complete. It is repeated on
// standard error, as the report itself may have gone to a file or a script.
func judgeErrors(r *grade.Report) error {
	if faults := r.Faults(); len(faults) > 0 {
		return errors.New(strings.Join(faults, "\njudge: "))
	}
	return nil
}
