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
	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/intake"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/report"
	"cairn/judge/internal/userfile"
	"cairn/runner"
)

func newRunCommand(w *workspace) *cobra.Command {
	options := gradingOptions{}
	command := &cobra.Command{
		Use:   "run PROBLEM SOURCE",
		Short: "Run one submission on all of a problem's tests",
		Long: `Run one submission on all of a problem's tests, and print a row for each.
PROBLEM is an id, or the path of a problem's folder or zip. SOURCE is a file of
any name, whose extension gives its language, or a folder, which is read as
grade reads a student's.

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
	if options.dialogue && p.Err == nil && !evaluate.KindOf(&p.Problem.Task).Dialogue {
		return fmt.Errorf("--dialogue needs an interactive or multi-pass problem, and %s has no interactor", p.Dir)
	}
	path, err := w.locate(source)
	if err != nil {
		return err
	}
	batch, err := w.programsIn(ctx, path, p, settings)
	if err != nil {
		return err
	}
	if err := options.output.spare(w, []problem.Entry{p}, path); err != nil {
		return err
	}

	e, err := options.engine.start(w, settings, append(privatePaths(p), path))
	if err != nil {
		return err
	}
	r, err := options.grade(ctx, w, e, []problem.Entry{p}, batch)
	if err != nil {
		return err
	}
	if len(r.Unjudged) > 0 {
		return fmt.Errorf("%s: %s", r.Unjudged[0].Source, r.Unjudged[0].Reason)
	}
	if err := options.output.write(r, func(style report.Style) []byte { return report.Single(r, style) }); err != nil {
		return err
	}
	if err := judgeErrors(r); err != nil || r.Results[0].Verdict == runner.AC {
		return err
	}
	return errFound
}

// programsIn returns the one submission at a path. In a folder it is what grade
// would find or, if that is no program, the whole folder.
func (w *workspace) programsIn(
	ctx context.Context, path string, p problem.Entry, settings config.Config,
) (intake.Batch, error) {
	finder := w.finder(settings, []problem.Entry{p})
	finder.Picked = true
	owner := cmp.Or(finder.Contestant(filepath.Dir(path), path), "solutions")
	if userfile.IsFolder(path) {
		if err := refuseLinks(path); err != nil {
			return intake.Batch{}, err
		}
		ids, _ := w.problemIDs() // there need be no workspace
		for _, id := range ids {
			if id != p.ID {
				finder.Problems = append(finder.Problems, intake.Problem{ID: id})
			}
		}
		batch, err := finder.FindInFolder(ctx, path, owner)
		if err != nil {
			return batch, err
		}
		if found := batch.Submissions; len(found) > 0 && found[0].Path != "" {
			if len(found[0].Rivals) == 0 {
				found[0].Name = path
			}
			return batch, nil
		}
	}
	language, err := languageAt(path, settings.Languages)
	only := intake.Submission{Contestant: owner, Problem: p.ID, Path: path, Name: path, Language: language}
	return intake.Batch{Submissions: []intake.Submission{only}}, err
}

// finder returns what finds the submissions to some problems.
func (w *workspace) finder(settings config.Config, problems []problem.Entry) intake.Finder {
	finder := intake.Finder{
		Solutions: w.join("solutions"), Languages: settings.Languages, Encoding: settings.Encoding,
	}
	finder.TempDir = func() (string, error) {
		store, err := w.cache(settings)
		if err != nil {
			return "", err
		}
		return store.TempDir()
	}
	for _, p := range problems {
		finder.Selected = append(finder.Selected, p.ID)
		finder.Problems = append(finder.Problems, intake.Problem{
			ID: p.ID, Aliases: aliasesIn(p), Starter: filepath.Join(p.Dir, "starter"), Included: p.Err == nil && len(p.Problem.Included) > 0,
		})
	}
	return finder
}

// source finds a source file from the command line, and its language.
func (w *workspace) source(name string, languages config.Languages) (string, *config.Language, error) {
	path, err := w.locate(name)
	if err != nil {
		return "", nil, err
	}
	language, err := languageAt(path, languages)
	return path, language, err
}

func languageAt(path string, languages config.Languages) (*config.Language, error) {
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if info.IsDir() {
		if err := refuseLinks(path); err != nil {
			return nil, err
		}
	} else if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a file: give a source file, a folder of them or an executable", path)
	}
	return lang.Code{Path: path, NoScripts: true}.Identify(languages)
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
