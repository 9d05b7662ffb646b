package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"cairn/judge/internal/adjust"
	"cairn/judge/internal/cluster"
	"cairn/judge/internal/config"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/output"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/stress"
	"cairn/judge/internal/terminal"
	"cairn/judge/internal/workspace"
)

// gradingOptions are the flags that grade and run share.
type gradingOptions struct {
	reportingOptions
	limits  config.Limits
	scoring config.Scoring
	rerun   bool
}

func (o *gradingOptions) register(command *cobra.Command) {
	o.reportingOptions.register(command, output.Graded)
	registerLimits(command, &o.limits)
	flags := command.Flags()
	flags.Var(&o.scoring.Mode, "scoring", "all (or nothing) or share (of tests passed), in place of each problem's")
	flags.BoolVar(&o.rerun, "rerun", false, "ignore stored results, but keep builds and tests")
}

// newGrader starts the sandboxes and the progress bar, which the caller must close.
func (o *gradingOptions) newGrader(
	w *workspace.Workspace, problems []problem.Entry, private ...string,
) (*grade.Grader, error) {
	builder, err := w.Builder(o.SandboxOptions, problems, private...)
	if err != nil {
		return nil, err
	}
	grader := o.graderOn(w, builder)
	grader.Bar = terminal.Bar(w.Names())
	return grader, nil
}

func (o *gradingOptions) graderOn(w *workspace.Workspace, builder *lang.Builder) *grade.Grader {
	return &grade.Grader{
		Builder: builder, Names: w.Names(), Version: version(),
		Limits: o.limits, Scoring: o.scoring, Rerun: o.rerun, Encoding: w.Encoding,
	}
}

type gradeOptions struct {
	gradingOptions
	selection workspace.Selection
	cluster   clusterOptions
	weights   weights
	allTests  bool
	feedback  string
	upload    string
	column    string
	adjust    string
	terms     adjust.Terms
	since     string
	stress    config.Duration
}

func newGradeCommand() *cobra.Command {
	var options gradeOptions
	command := &cobra.Command{
		Use:   "grade [PATH...]",
		Short: "Grade every submission under the paths (default solutions/)",
		Long: `Grade every submission under the paths (default solutions/), and print the
verdicts, the failures and a ranking. A path is a folder of <contestant>/<id>.<ext>,
a file, an archive, or a course site's download. Where someone has work for a problem
under two paths, the later path's is graded.

Give -o once for each report: a gradebook (.csv or .xlsx), a page (.html), and so
on. None is written if one would lose marks that its file has. An interrupted
batch goes on from where it stopped.

To send marks back, give the site's own list as --roster, and import what --upload
writes. Late penalties and the decisions in --adjust come after the judged scores.

The exit status is 0 whatever the verdicts, and 2 after a JE, a broken problem or
a report that was not written. Other work that is not judged has an empty score.`,
		Example: `  judge grade
  judge grade -p nim -p wythoff solutions/bob
  judge grade moodle.zip --roster class.csv -o grades.csv -o report.html -o results.json --feedback feedback
  judge grade moodle.zip --roster worksheet.csv --late-penalty 10% --adjust adjust.csv --upload upload.csv
  judge grade moodle.zip --since results.json --stress 1m
  judge grade --nats nats://queue.example:4222`,
		RunE: func(command *cobra.Command, args []string) error {
			err := cmp.Or(options.check(command), options.cluster.check(command), options.checkUpload())
			if err != nil {
				return err
			}
			options.selection.Paths = args
			return runGrade(command.Context(), workspaceOf(command), options)
		},
	}
	options.register(command)
	options.cluster.register(command)
	flags := command.Flags()
	flags.StringSliceVarP(&options.selection.Problems, "problem", "p", nil,
		"grade only the problem `ID`, or the one at a path; may be repeated. One alone takes files of any name")
	flags.StringVar(&options.selection.Roster, "roster", "", "give a row to everyone in the CSV or XLSX `FILE`")
	flags.BoolVar(&options.allTests, "all-tests", false, "go on past a submission's first failing test")
	flags.Var(&options.weights, "weight", "multiply a problem's score in the total, as `ID=N`; may be repeated")
	flags.StringVar(&options.feedback, "feedback", "",
		"write a file for each contestant in `DIR`, or in FILE.zip for Moodle or Canvas")
	flags.StringVar(&options.upload, "upload", "", "write the roster with its marks to `FILE`, for the site to import")
	flags.StringVar(&options.column, "column", "", "the `NAME` or number of the assignment that --upload fills in")
	flags.StringVar(&options.adjust, "adjust", "",
		"apply the decisions in `FILE`, with the columns id, problem, score, extra_days, days_late and note")
	flags.Var(&options.terms.Penalty, "late-penalty", "take a `share` of the score, like 10%, for each day begun")
	flags.Var(&options.terms.Due, "due", "the deadline, for a download that gives times, like '2026-10-01 23:59'")
	flags.StringVar(&options.since, "since", "", "list what has changed since the JSON report in `FILE`")
	flags.Var(&options.stress, "stress",
		"then search for inputs on which accepted submissions fail; the `time` is for the whole class")
	command.RegisterFlagCompletionFunc("problem", completeProblem)
	command.MarkFlagFilename("roster", "csv", "tsv", "txt", "xlsx", "xls")
	command.MarkFlagFilename("adjust", "csv", "tsv", "txt", "xlsx")
	command.MarkFlagFilename("since", "json")
	return command
}

func (o *gradeOptions) checkUpload() error {
	switch {
	case o.upload != "" && o.selection.Roster == "":
		return errors.New("--upload fills in the course site's own list: give that as --roster")
	case o.upload == "" && o.column != "":
		return errors.New("--column has no effect without --upload")
	}
	return nil
}

// planAdjustments reads the teacher's terms, and keeps reports from replacing their file.
func (o *gradeOptions) planAdjustments(w *workspace.Workspace, batch *workspace.Batch) (adjust.Plan, error) {
	terms := o.terms
	if o.adjust != "" {
		path, err := w.Locate(o.adjust)
		if err != nil {
			return adjust.Plan{}, fmt.Errorf("--adjust: %w", err)
		}
		if terms.Decisions, err = adjust.Load(path, w.Config.Encoding); err != nil {
			return adjust.Plan{}, err
		}
		batch.Inputs, batch.Private = append(batch.Inputs, path), append(batch.Private, path)
	}
	terms.Picked = len(o.selection.Problems) > 0
	terms.Problems, _ = w.ProblemIDs() // there need be none beside those picked
	plan, err := terms.Plan(*batch)
	for _, warning := range plan.Warnings {
		w.Warn("%s", warning)
	}
	return plan, err
}

// weights is the value of --weight.
type weights map[string]config.Weight

func (w *weights) Set(list string) error {
	if *w == nil {
		*w = weights{}
	}
	for pair := range strings.SplitSeq(list, ",") {
		at := strings.LastIndexByte(pair, '=')
		if at < 1 {
			return errors.New("write a problem's id and its weight, like nim=2")
		}
		var weight config.Weight
		if err := weight.Set(pair[at+1:]); err != nil {
			return err
		}
		(*w)[pair[:at]] = weight
	}
	return nil
}

func (*weights) Type() string   { return "weights" }
func (*weights) String() string { return "" }

func runGrade(ctx context.Context, where workspace.Options, options gradeOptions) (err error) {
	reports, err := options.output.Plan(output.Graded)
	if err != nil {
		return err
	}
	w, err := workspace.Open(where, options.selection.Problems...)
	if err != nil {
		return err
	}
	defer closeWorkspace(w, &err)
	class := output.Class{Plan: reports, Feedback: options.feedback, Upload: options.upload, Column: options.column}
	if options.adjust != "" {
		class.Adjusting = append(class.Adjusting, "--adjust")
	}
	if options.terms.Penalty.Stated {
		class.Adjusting = append(class.Adjusting, "--late-penalty")
	}
	if options.since != "" {
		if class.Earlier, err = output.ReadEarlier(w, options.since); err != nil {
			return err
		}
	}
	batch, err := w.Batch(ctx, options.selection)
	if err != nil {
		return err
	}
	adjustments, err := options.planAdjustments(w, &batch)
	if err != nil {
		return err
	}
	if err := cmp.Or(class.Prepare(w, batch), w.CheckWeights(options.weights, batch.Problems)); err != nil {
		return err
	}

	r, incomplete, err := options.grade(ctx, w, batch)
	if stopped, ok := errors.AsType[grade.Interrupted](err); ok {
		again := "run the same command again"
		if options.rerun {
			again += ", without --rerun,"
		}
		fmt.Fprintf(os.Stderr, "judge: %v, and their results are stored; %s to go on from there\n", stopped, again)
	}
	if err != nil {
		return err
	}
	if r, err = adjustments.Apply(r); err != nil {
		return errors.Join(incomplete, err)
	}
	if err := class.ProtectMarks(w, batch, r); err != nil {
		return errors.Join(incomplete, err)
	}
	unwritten := class.Write(w, r)
	if len(r.Results) == 0 && len(r.Unjudged) == 0 {
		w.Warn("nothing was graded in %s; a submission is <contestant>/<id>.<ext>, "+
			"or has any name if -p picks one problem", strings.Join(batch.Searched, ", "))
	}
	return errors.Join(unwritten, incomplete)
}

// grade judges a batch, here or on workers, and stresses it. With the report comes
// whatever kept that from being complete.
func (o *gradeOptions) grade(
	ctx context.Context, w *workspace.Workspace, batch workspace.Batch,
) (_ *grade.Report, incomplete, err error) {
	private := slices.Concat(batch.Private, o.cluster.server.withEnvironment().Files())
	grader, err := o.newGrader(w, batch.Problems, private...)
	if err != nil {
		return nil, nil, err
	}
	defer grader.Bar.Close()
	grader.AllTests = o.allTests
	grader.Weights = o.weights
	grader.Picked = len(o.selection.Problems) > 0
	grader.WholeSamples = o.feedback != ""
	var workers *cluster.Batch
	if o.cluster.used {
		if workers, err = o.cluster.open(ctx, w, grader, w.Isolation(o.SandboxOptions)); err != nil {
			return nil, nil, err
		}
		defer func() {
			if err := workers.Close(ctx); err != nil {
				w.Warn("%v", err) // by now the results are safe
			}
		}()
		grader.Remote = workers
	}
	// A large class's results fill most of the heap, which the collector would let double.
	const largeClass = 2000
	if len(batch.Submissions) > largeClass {
		debug.SetGCPercent(30)
	}
	graded, err := grader.Grade(ctx, batch.Problems, batch.Batch)
	grader.Bar.Close()
	if err != nil {
		return nil, nil, err
	}

	r := *graded
	if o.stress > 0 {
		r.Stress = stress.Accepted(ctx, grader, batch.Problems, r.Results, time.Duration(o.stress), terminal.Status)
		if len(r.Stress) == 0 {
			w.Warn("nothing was stressed, as no submission was accepted")
		}
		for _, s := range r.Stress {
			for _, warning := range s.Warnings {
				w.Warn("%s: %s", s.Problem, warning)
			}
		}
	}
	if workers == nil {
		return &r, judgeErrors(graded), nil
	}
	summary := workers.Summarize(graded)
	r.Isolation, r.Gaps = summary.Isolation, summary.Gaps
	for _, warning := range summary.Warnings {
		w.Warn("%s", warning)
	}
	return &r, errors.Join(judgeErrors(graded), workers.Err()), nil
}

// judgeErrors returns what kept a report from being complete. It is repeated on
// standard error, as the report itself may have gone to a file or a script.
func judgeErrors(r *grade.Report) error {
	if faults := r.Faults(); len(faults) > 0 {
		return errors.New(strings.Join(faults, "\njudge: "))
	}
	return nil
}
