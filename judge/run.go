package main

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/report"
	"cairn/judge/internal/submission"
	"cairn/runner"
)

func newRunCommand(w *workspace) *cobra.Command {
	options := gradingOptions{}
	command := &cobra.Command{
		Use:   "run PROBLEM SOURCE",
		Short: "Run one submission on all of a problem's tests",
		Long: `Run one submission on all of a problem's tests, and print a row for each.
PROBLEM is an id, or the path of a problem's folder or zip. SOURCE is a file of
any name, whose extension gives its language, or a folder of such files.

The exit status is 0 for AC, 1 for another verdict, and 2 if it could not be judged.`,
		Example: `  judge run nim solutions/alice/nim.go
  judge run ../contest/problems/nim attempt.cpp --time-limit 2s`,
		Args: argsBetween(2, 2),
		ValidArgsFunction: func(command *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 && filepath.Base(prefix+"x") == prefix+"x" {
				return w.completeProblem(command, args, prefix)
			}
			return nil, cobra.ShellCompDirectiveDefault
		},
		RunE: func(command *cobra.Command, args []string) error {
			options.allTests = true
			return runRun(command.Context(), w, &options, args[0], args[1])
		},
	}
	options.register(command)
	command.Flags().BoolVar(&options.dialogue, "dialogue", false, "show what the solution and the interactor said to each other, or each pass's input and output")
	command.Flags().Bool("all-tests", true, "accepted as in grade; run always does")
	command.Flags().MarkHidden("all-tests")
	return command
}

func runRun(ctx context.Context, w *workspace, options *gradingOptions, problemName, source string) error {
	settings, err := w.config(problemName)
	if err != nil {
		return err
	}
	p, err := w.problem(problemName, settings)
	if err != nil {
		return err
	}
	if options.dialogue && !p.HasDialogue() && p.Broken == nil {
		return fmt.Errorf("--dialogue needs an interactive or multi-pass problem, and %s has no interactor", p.Dir)
	}
	path, language, err := w.source(source, settings.Languages)
	if err != nil {
		return err
	}
	owner := submission.Finder{Solutions: w.join("solutions")}.Contestant(filepath.Dir(path), path)
	only := submission.Submission{Contestant: cmp.Or(owner, "solutions"), Problem: p.ID, Path: path, Name: path, Language: language}
	if err := options.output.spare(w, []*problem.Problem{p}, path); err != nil {
		return err
	}

	e, err := options.engine.start(w, settings, append(privatePaths(p), path))
	if err != nil {
		return err
	}
	r, err := options.grade(ctx, w, e, []*problem.Problem{p}, submission.Batch{Submissions: []submission.Submission{only}})
	if err != nil {
		return err
	}
	if len(r.Skipped) > 0 {
		return fmt.Errorf("%s: %s", path, r.Skipped[0].Reason)
	}
	if err := options.output.write(r, func(style report.Style) []byte { return report.Single(r, style) }); err != nil {
		return err
	}
	if err := judgeErrors(r); err != nil || r.Results[0].Verdict == runner.AC {
		return err
	}
	return errFound
}

// source finds a source file from the command line, and its language.
func (w *workspace) source(name string, languages config.Languages) (string, *config.Language, error) {
	path, err := w.locate(name)
	if err != nil {
		return "", nil, err
	}
	if info, err := os.Stat(path); err != nil {
		return "", nil, err
	} else if info.IsDir() {
		if err := refuseLinks(path); err != nil {
			return "", nil, err
		}
	} else if !info.Mode().IsRegular() {
		return "", nil, fmt.Errorf("%s is not a file: give a source file, a folder of them or an executable", path)
	}
	language, err := lang.Code{Path: path, NoScripts: true}.Identify(languages)
	return path, language, err
}

// refuseLinks keeps a program of several files from taking in the reference.
func refuseLinks(dir string) error {
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", dir, err)
		case name != "." && entry.IsDir() && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case entry.Type()&fs.ModeSymlink != 0 && !strings.HasPrefix(entry.Name(), "."):
			return fmt.Errorf("%s is a link, and links in a program's folder are not followed: put a copy there", filepath.Join(dir, name))
		}
		return nil
	})
}
