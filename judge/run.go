package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/output"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/report"
	"cairn/judge/internal/terminal"
	"cairn/judge/internal/text"
	"cairn/judge/internal/watch"
	"cairn/judge/internal/workspace"
	"cairn/runner"
)

type runOptions struct {
	gradingOptions
	judging         judgingOptions
	build           buildOptions
	test            string
	dialogue, watch bool
}

func newRunCommand() *cobra.Command {
	var options runOptions
	command := &cobra.Command{
		Use:   "run [PROBLEM] SOURCE",
		Short: "Run one source on the tests beside it, or on a problem's",
		Long: `Run SOURCE on every test, print a row for each, and show what a failure printed.

With no PROBLEM, the tests lie beside the source, as 'judge receive', oj, CP Editor
and CPH keep them, or as 1.in and 1.ans. Unstated limits are 2s and 1GB.

PROBLEM is an id, or the path of a problem's folder or zip. SOURCE is a file of
any name, whose extension gives its language, or a folder, which is read as
grade reads a student's.

The exit status is 0 for AC, 1 for another verdict, and 2 if it could not be judged.`,
		Example: `  judge run a.cpp --watch
  judge run a.cpp --debug -I ~/ac-library -D LOCAL
  judge run b.py --test 2 --tolerance 1e-6
  judge run nim solutions/alice/nim.go
  judge run ../contest/problems/nim attempt.cpp --time-limit 2s`,
		Args: argsBetween(1, 2),
		ValidArgsFunction: func(c *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 && !strings.Contains(prefix, "/") {
				// Where no problem's ID fits, the shell offers files.
				ids, _ := completeProblem(c, args, prefix)
				return ids, cobra.ShellCompDirectiveDefault
			}
			return nil, cobra.ShellCompDirectiveDefault
		},
		RunE: func(command *cobra.Command, args []string) error {
			if err := cmp.Or(options.check(command), options.judging.check(command)); err != nil {
				return err
			}
			return runRun(command.Context(), workspaceOf(command), options, args)
		},
	}
	options.register(command)
	options.judging.register(command)
	options.build.register(command)
	command.Flags().StringVar(&options.test, "test", "", "run only the test with this `NAME`")
	command.Flags().BoolVar(&options.watch, "watch", false, "run again whenever the source or a test is saved")
	command.Flags().BoolVar(&options.dialogue, "dialogue", false,
		"show what the solution and the interactor said to each other, or each pass's input and output")
	return command
}

// A trial is one source, which may be run many times in the same sandboxes.
type trial struct {
	runOptions
	w       *workspace.Workspace
	reports output.Plan
	problem []string // its name, if the user gave one
	source  string

	builder *lang.Builder
	failed  string // the test that gave the last verdict
}

func runRun(ctx context.Context, where workspace.Options, options runOptions, args []string) (err error) {
	name, source := args[:len(args)-1], args[len(args)-1]
	t := &trial{runOptions: options, problem: name, source: source}
	formats := output.Graded
	if options.test != "" {
		formats = output.Common // the others are about scores
	}
	if t.reports, err = options.plan(formats); err != nil {
		return err
	}
	if t.w, err = workspace.Open(where, name...); err != nil {
		return err
	}
	defer closeWorkspace(t.w, &err)
	if options.watch {
		return t.runOnEachSave(ctx)
	}
	return t.run(ctx, func(...string) {})
}

// load returns the problem as the flags have it judged, and the source's path.
func (t *trial) load(ctx context.Context, note func(...string)) (entry problem.Entry, path string, err error) {
	// The problem comes first, as the source may be in its zip.
	if len(t.problem) > 0 {
		entry, err = t.w.ProblemOrReceived(ctx, t.problem[0])
	}
	path, missing := t.w.Locate(t.source)
	switch ids, _ := t.w.ProblemIDs(); {
	case len(t.problem) > 0:
	case missing != nil && slices.Contains(ids, t.source):
		err = fmt.Errorf("an argument is missing: %s is a problem, so name the source after it", t.source)
	case missing == nil:
		entry, err = t.w.ProblemFor(ctx, path)
	}
	note(cmp.Or(path, t.source), filepath.Dir(path))
	if err := cmp.Or(err, missing); err != nil {
		return entry, path, err
	}
	if entry.Err == nil {
		note(entry.Problem.Paths()...)
		if entry.Problem, err = t.w.Judged(entry.Problem, t.judging.Judging); err != nil {
			return entry, path, err
		}
	}
	switch p := entry.Problem; {
	case entry.Err != nil:
		place, _ := fault.PlaceOf(entry.Err)
		note(entry.Dir, place.File)
	case len(p.Tests) == 0 && len(t.problem) > 0:
		err = fault.Of(entry.Dir, "has no tests").WithFix("write one in it as 1.in and 1.ans")
	case len(p.Tests) == 0:
		err = workspace.NoTests(path)
	case t.dialogue && !evaluate.KindOf(&p.Task).Dialogue:
		err = fmt.Errorf("--dialogue needs an interactive or multi-pass problem, and %s has no interactor", entry.Dir)
	default:
		note(p.Files()...)
	}
	return entry, path, err
}

// run judges the source once. It gives note the files whose changes matter.
func (t *trial) run(ctx context.Context, note func(...string)) error {
	entry, path, err := t.load(ctx, note)
	if err != nil {
		return err
	}
	batch, err := t.w.SubmissionAt(ctx, path, entry)
	if err != nil {
		return err
	}
	problems := []problem.Entry{entry}
	if err := t.reports.ProtectInputs(t.w, problems, path); err != nil {
		return err
	}
	own, err := t.build.own(t.w, problems, path)
	if err != nil {
		return err
	}
	if t.watch {
		note(watch.Tree(path)...)
		note(lang.Code{Path: path, Own: own}.OwnFiles(t.w.Config.Languages)...)
	}
	layout, only := report.Single{OneTest: t.test != ""}, ""
	if p := entry.Problem; p != nil && p.Loose != nil {
		layout.Beside, layout.LimitsAssumed = path, p.AssumesLimits(t.limits)
	}
	if t.test != "" && entry.Err == nil {
		if only, err = entry.Problem.TestCalled(t.test); err != nil {
			return fmt.Errorf("--test: %w", err)
		}
	}
	if t.builder == nil {
		if t.builder, err = t.w.Builder(t.SandboxOptions, problems, path); err != nil {
			return err
		}
		t.builder.Postpones = t.watch
	}
	grader := t.graderOn(t.w, t.builder)
	if !t.watch {
		grader.Bar = terminal.Bar(t.w.Names())
	}
	grader.AllTests, grader.Dialogue, grader.Only, grader.First = true, t.dialogue, only, t.failed
	grader.Own, grader.ExplainCrash = own, true
	grader.OnFirst = func(test grade.TestResult) {
		fmt.Fprintf(os.Stderr, "%s failed last time, and is now %s.\n", text.Safe(test.Name), test.Verdict)
	}
	r, err := grader.Grade(ctx, problems, batch)
	grader.Bar.Close()
	if err != nil {
		return err
	}
	if len(r.Unjudged) > 0 {
		return fmt.Errorf("%s: %s", r.Unjudged[0].Source, r.Unjudged[0].Reason)
	}
	result := r.Results[0]
	if result.Verdict != runner.CE {
		t.failed = result.FailedTest
	}
	if err := output.Write(t.reports, r, layout.Table); err != nil {
		return err
	}
	if err := judgeErrors(r); err != nil || result.Verdict == runner.AC {
		return err
	}
	return errFound
}
