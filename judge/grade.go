package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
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
}

func (o *gradingOptions) register(command *cobra.Command) {
	o.engine.register(command)
	o.output.register(command)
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
func (o *gradingOptions) grade(ctx context.Context, w *workspace, e *engine, problems []*problem.Problem, submissions []submission.Submission, skipped []submission.Skipped) (*grade.Report, error) {
	defer e.close()
	grader := &grade.Grader{Builder: e.Builder, Limits: o.limits, Scoring: o.scoring, AllTests: o.allTests, Rerun: o.rerun, Bar: e.bar}
	r, err := grader.Grade(ctx, problems, submissions, skipped)
	if err != nil {
		return nil, err
	}
	r.ShowNames(w.display)
	return r, nil
}

type gradeOptions struct {
	gradingOptions
	problems []string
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
	command.Flags().StringSliceVarP(&options.problems, "problem", "p", nil, "grade only the problem `ID`; may be repeated")
	command.Flags().BoolVar(&options.allTests, "all-tests", false, "go on past a submission's first failing test")
	command.RegisterFlagCompletionFunc("problem", w.completeProblem)
	return command
}

func runGrade(ctx context.Context, w *workspace, options *gradeOptions, args []string) error {
	settings, err := w.config()
	if err != nil {
		return err
	}
	finder := submission.Finder{Solutions: w.join("solutions"), Languages: settings.Languages}
	if finder.Problems, err = w.problemIDs(); err != nil {
		return err
	}
	for _, id := range options.problems {
		if !slices.Contains(finder.Problems, id) {
			return unknownProblem(id, finder.Problems)
		}
	}
	paths := slices.Clone(args)
	for i, arg := range args {
		if paths[i], err = w.locate(arg); err != nil && slices.Contains(finder.Problems, arg) {
			return fmt.Errorf("%w; to pick that problem, write -p %s", err, arg)
		} else if err != nil {
			return err
		}
	}
	if len(paths) == 0 {
		if paths = []string{finder.Solutions}; !exists(finder.Solutions) {
			return fmt.Errorf("%s does not exist: put submissions in solutions/<contestant>/<id>.<ext>, or name their folder", finder.Solutions)
		}
	}
	var problems []*problem.Problem
	private := slices.Clone(paths)
	for _, id := range finder.Problems {
		if private = append(private, w.join("problems", id)); len(options.problems) == 0 || slices.Contains(options.problems, id) {
			finder.Selected = append(finder.Selected, id)
			problems = append(problems, loadProblem(w.join("problems", id), settings.Languages))
		}
	}
	submissions, skipped, err := finder.Find(paths)
	if err != nil {
		return err
	}
	var sources []string
	for _, s := range submissions {
		sources = append(sources, s.Path)
	}
	if err := options.output.spare(w, problems, sources...); err != nil {
		return err
	}

	e, err := options.engine.start(w, settings, append(private, privatePaths(problems...)...), refuseUnconfined)
	if err != nil {
		return err
	}
	r, err := options.grade(ctx, w, e, problems, submissions, skipped)
	if err != nil {
		return err
	}
	if err := options.output.write(r, func(style report.Style) []byte { return report.Batch(r, style) }); err != nil {
		return err
	}
	if len(r.Results) == 0 {
		warn("nothing was graded in %s; a submission is <contestant>/<id>.<ext>", strings.Join(paths, ", "))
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
