package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"cairn/judge/internal/config"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/intake"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/report"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
	"cairn/runner/sandbox"
)

// gradingOptions are the flags that grade and run share.
type gradingOptions struct {
	engine   engineOptions
	output   outputOptions
	limits   config.Limits
	scoring  config.Scoring
	weights  weights
	allTests bool
	rerun    bool
	dialogue bool
	remote   grade.Remote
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

// grade judges a batch, does any further work on its report, and closes the engine.
func (o *gradingOptions) grade(ctx context.Context, w *workspace, e *engine, problems []problem.Entry, batch intake.Batch, further ...func(*grade.Grader, *grade.Report)) (*grade.Report, error) {
	defer e.close()
	grader := &grade.Grader{
		Builder: e.Builder, Limits: o.limits, Scoring: o.scoring, Weights: o.weights, Encoding: w.encoding,
		AllTests: o.allTests, Rerun: o.rerun, Dialogue: o.dialogue, Bar: e.bar, Remote: o.remote,
	}
	r, err := grader.Grade(ctx, problems, batch)
	if err != nil {
		return nil, err
	}
	r.Judge = version()
	r.ShowNames(w.display)
	for _, work := range further {
		work(grader, r)
	}
	return r, nil
}

type gradeOptions struct {
	gradingOptions
	intake   intakeOptions
	cluster  clusterOptions
	feedback string
	since    string
	stress   config.Duration
}

func newGradeCommand(w *workspace) *cobra.Command {
	var options gradeOptions
	options.output.gradesClass = true
	command := &cobra.Command{
		Use:   "grade [PATH...]",
		Short: "Grade every submission under the paths (default solutions/)",
		Long: `Grade every submission under the paths (default solutions/), and print the
verdicts, the failures and a ranking. A path is a folder of <contestant>/<id>.<ext>,
a file, a zip, or a Moodle or Canvas download. Where someone has work for a problem
under two paths, the later path's is graded.

Give -o once for each report: a gradebook (.csv or .xlsx), a page (.html), and so
on. None is written if one would lose marks that its file has. An interrupted
batch goes on from where it stopped.

The exit status is 0 whatever the verdicts, and 2 after a JE, a broken problem or
a report that was not written. Other work that is not judged has an empty score.`,
		Example: `  judge grade
  judge grade -p nim -p wythoff solutions/bob
  judge grade moodle.zip --roster class.csv -o grades.csv -o report.html -o results.json --feedback feedback
  judge grade moodle.zip --since results.json --stress 1m
  judge grade --nats nats://queue.example:4222`,
		RunE: func(command *cobra.Command, args []string) error {
			return runGrade(command.Context(), w, &options, args)
		},
	}
	options.register(command)
	options.intake.register(command, w)
	options.cluster.register(command)
	command.Flags().BoolVar(&options.allTests, "all-tests", false, "go on past a submission's first failing test")
	command.Flags().Var(&options.weights, "weight", "multiply a problem's score in the total, as `ID=N`; may be repeated")
	command.Flags().StringVar(&options.feedback, "feedback", "", "write a file for each contestant in `DIR`, with nothing of hidden tests")
	command.Flags().StringVar(&options.since, "since", "", "list what has changed since the JSON report in `FILE`")
	command.Flags().Var(&options.stress, "stress", "then search for inputs on which accepted submissions fail; the `time` is for the whole class")
	command.MarkFlagDirname("feedback")
	command.MarkFlagFilename("since", "json")
	return command
}

func runGrade(ctx context.Context, w *workspace, options *gradeOptions, args []string) error {
	settings, err := w.config(options.intake.problems...)
	if err != nil {
		return err
	}
	earlier, err := options.readEarlier(w)
	if err != nil {
		return err
	}
	found, err := options.intake.find(ctx, w, settings, args)
	if err != nil {
		return err
	}
	if err := options.check(w, settings, found); err != nil {
		return err
	}

	e, err := options.engine.start(w, settings, append(found.private, options.cluster.private()...))
	if err != nil {
		return err
	}
	if options.remote, err = options.cluster.open(ctx, w, e, options.engine.isolation); err != nil {
		return err
	}
	r, err := options.grade(ctx, w, e, found.problems, found.Batch, func(grader *grade.Grader, r *grade.Report) {
		for i, p := range found.problems {
			if r.Problems[i].Picked = len(options.intake.problems) > 0; options.feedback != "" {
				grader.CompleteSamples(ctx, p.Problem, resultsOf(r, i))
			}
		}
		if options.stress > 0 {
			stressAccepted(ctx, e, grader, found.problems, r, time.Duration(options.stress))
		}
	})
	options.cluster.close(ctx, r)
	if stopped := new(grade.Interrupted); errors.As(err, stopped) {
		again := "run the same command again"
		if options.rerun {
			again += ", without --rerun,"
		}
		fmt.Fprintf(os.Stderr, "judge: %v, and their results are stored; %s to go on from there\n", stopped, again)
	}
	if err != nil {
		return err
	}
	if err := options.spareMarks(r, found.Aliases, settings.Encoding); err != nil {
		return errors.Join(judgeErrors(r), options.cluster.err(), err)
	}
	if earlier != nil {
		r.Since = r.Compare(earlier, options.since)
	}
	unwritten := options.write(r)
	if len(r.Results) == 0 && len(r.Unjudged) == 0 {
		warn("nothing was graded in %s; a submission is <contestant>/<id>.<ext>, or has any name if -p picks one problem", strings.Join(found.paths, ", "))
	}
	return errors.Join(unwritten, judgeErrors(r), options.cluster.err())
}

// resultsOf returns the results of the report's nth problem.
func resultsOf(r *grade.Report, n int) (results []*grade.Result) {
	for i, result := range r.Results {
		if result.Problem == r.Problems[n].ID {
			results = append(results, &r.Results[i])
		}
	}
	return results
}

// readEarlier returns the report that --since names, if any. Like -o, which wrote
// it, that is from the current folder first.
func (o *gradeOptions) readEarlier(w *workspace) (_ *grade.Report, err error) {
	if o.since == "" {
		return nil, nil
	}
	if !userfile.Exists(o.since) {
		if o.since, err = w.locate(o.since); err != nil {
			return nil, fmt.Errorf("--since: %w; give the file that an earlier 'judge grade -o FILE.json' wrote", err)
		}
	}
	data, err := os.ReadFile(o.since)
	if err != nil {
		return nil, fmt.Errorf("--since: %w", err)
	}
	earlier, err := grade.ParseReport(data)
	if err != nil {
		return nil, fmt.Errorf("--since %s is not a report (%w): give the file that an earlier 'judge grade -o FILE.json' wrote", o.since, err)
	}
	return earlier, nil
}

// check finds before the work what would otherwise fail after it, or do harm.
func (o *gradeOptions) check(w *workspace, settings config.Config, found findings) error {
	for _, out := range o.output.outputs {
		if out.name != "json" && out.file != "" && o.since != "" && samePlace(out.file, o.since) {
			return fmt.Errorf("-o %s would replace the report that --since reads with one that is not JSON: choose another name", out.file)
		}
	}
	// A report may be kept in a folder that is searched, but not in a program's.
	read := slices.DeleteFunc(slices.Clone(found.read), func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.IsDir() && slices.Contains(found.paths, path)
	})
	err := cmp.Or(
		o.output.spare(w, found.problems, read...),
		o.output.spareSubmissions(w, found.paths...),
		o.weights.check("--weight", w, found.problems),
		weights(settings.Weights).check(w.join("config.toml")+": weights", w, found.problems))
	if err == nil && o.feedback != "" {
		err = feedbackFolder(o.feedback).check(found)
	}
	return err
}

// write makes every report that it can, and says on standard error what standard
// output does not.
func (o *gradeOptions) write(r *grade.Report) error {
	err := o.output.write(r, func(style report.Style) []byte { return report.Batch(r, style) })
	var files []string
	printed := false
	for _, out := range o.output.outputs {
		if out.file == "" || out.file == "/dev/stdout" {
			printed = r.Since == nil && r.Stress == nil || !slices.Contains([]string{"csv", "xlsx", "junit"}, out.name)
		} else if err == nil {
			files = append(files, out.file)
		}
		if id := report.FragileID(r); out.name == "csv" && id != "" {
			warn("a spreadsheet that opens the CSV will read ids like %s as numbers, and change them: import that column as text, or open a gradebook from -o FILE.xlsx", id)
		}
	}
	if o.feedback != "" {
		written, failure := feedbackFolder(o.feedback).write(r)
		files, err = append(files, fmt.Sprintf("feedback for %d in %s", written, o.feedback)), errors.Join(err, failure)
		if r.Isolation == sandbox.None {
			warn("programs ran unconfined, so they could read hidden tests and print them where feedback shows it")
		}
	}
	if !printed {
		os.Stderr.Write(report.Summary(r, styleOf(os.Stderr)))
	}
	if len(files) > 0 {
		fmt.Fprintf(os.Stderr, "Wrote %s.\n", text.Safe(strings.Join(files, ", ")))
	}
	return err
}

// judgeErrors returns what kept a report from being complete. It is repeated on
// standard error, as the report itself may have gone to a file or a script.
func judgeErrors(r *grade.Report) error {
	if faults := r.Faults(); len(faults) > 0 {
		return errors.New(strings.Join(faults, "\njudge: "))
	}
	return nil
}
