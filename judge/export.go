package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"cairn/judge/internal/config"
	"cairn/judge/internal/export"
	"cairn/judge/internal/inputspec"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/samefile"
	"cairn/judge/internal/terminal"
	"cairn/judge/internal/text"
	"cairn/judge/internal/workspace"
)

type exportOptions struct {
	sandboxOptions
	limits       config.Limits
	target, kind string
	// These are for other tools' problems, which may lack them.
	statement, input, reference string
}

func newExportCommand() *cobra.Command {
	var options exportOptions
	command := &cobra.Command{
		Use:   "export PROBLEM -o FILE",
		Short: "Write a problem as an ICPC package",
		Long: `Write a problem as an ICPC package of version 2025-09, which DOMjudge can also
import: a zip if FILE ends in .zip or .kpp, and otherwise a folder. PROBLEM is an
id or a path. The same problem always gives the same bytes.

What the format cannot express is an error. Nothing is overwritten but an earlier
export that has not been changed.`,
		Example: `  judge export nim -o nim.zip
  judge export nim -o packages/nim --time-limit 2s --memory-limit 256MB
  judge export stretch -o stretch.zip --type pass-fail`,
		Args:              argsBetween(1, 1),
		ValidArgsFunction: completeProblem,
		RunE: func(command *cobra.Command, args []string) error {
			switch kind := export.Type(options.kind); {
			case options.target == "" || options.target == "-":
				return usageError(command, "give -o the package's name, like -o problem.zip")
			case kind != "" && kind != export.PassFail && kind != export.Scoring:
				return fmt.Errorf("unknown --type %q: use pass-fail or scoring", kind)
			}
			if err := options.check(command); err != nil {
				return err
			}
			return runExport(command.Context(), command.OutOrStdout(), workspaceOf(command), options, args[0])
		},
	}
	options.register(command)
	registerLimits(command, &options.limits)
	flags := command.Flags()
	flags.StringVarP(&options.target, "output", "o", "", "write the package to `FILE`, a zip or a folder")
	flags.StringVar(&options.kind, "type", "",
		"the package's `type`: pass-fail or scoring (default: whichever keeps the scores)")
	flags.StringVar(&options.statement, "statement", "", "use this Markdown or PDF `FILE` as the only statement")
	flags.StringVar(&options.input, "input", "",
		"make an input validator from this `FORMAT`, for a problem that states none")
	flags.StringVar(&options.reference, "reference", "",
		"add this `FILE` as the right solution, for a problem that has none")
	completeWith(command, "type", string(export.PassFail), string(export.Scoring))
	return command
}

func runExport(
	ctx context.Context, out io.Writer, where workspace.Options, options exportOptions, name string,
) (err error) {
	w, err := workspace.Open(where, name)
	if err != nil {
		return err
	}
	defer closeWorkspace(w, &err)
	entry, err := w.Problem(ctx, name)
	if err := cmp.Or(err, entry.Err); err != nil {
		return err
	}
	p := entry.Problem
	if err := options.complete(w, p); err != nil {
		return err
	}
	target := filepath.Clean(options.target)
	if samefile.Enclosing(target, append(p.Files(), p.Dir)) != "" {
		return fmt.Errorf("-o %s is the problem itself, or inside it: choose a place outside", target)
	} else if samefile.Enclosing(".", []string{target}) != "" {
		return fmt.Errorf("-o %s would replace the current folder: give the package a name of its own", target)
	}
	if err := export.CheckTarget(target); err != nil {
		return err
	}

	builder, err := w.Builder(options.SandboxOptions, []problem.Entry{entry})
	if err != nil {
		return err
	}
	bar := terminal.Bar(w.Names())
	exporter := &export.Exporter{Builder: builder, Bar: bar, Limits: options.limits, Type: export.Type(options.kind)}
	made, err := exporter.Export(ctx, p)
	bar.Close()
	if err != nil {
		return err
	}
	if err := made.Write(ctx, target); err != nil {
		return fmt.Errorf("cannot write %s: %w", target, err)
	}
	for _, warning := range made.Warnings {
		w.Warn("%s", warning)
	}
	return describeExport(out, w.Dir, made, target)
}

var statementLanguage = memo.Regexp(`\.([a-z]{2,3}(?:-[A-Za-z]+)?)\.(?:md|pdf)$`)

// complete gives a problem the parts that the command line has for it.
func (o *exportOptions) complete(w *workspace.Workspace, p *problem.Problem) (err error) {
	if o.statement != "" {
		path, err := w.Locate(o.statement)
		if err != nil {
			return err
		}
		language := "en"
		if match := statementLanguage().FindStringSubmatch(path); match != nil {
			language = match[1]
		}
		p.Statements = map[string]string{language: path}
	}
	if o.reference != "" && p.Reference.Exists() {
		return fmt.Errorf("%s has a reference already: drop --reference", p.ID)
	} else if o.reference != "" {
		if p.Reference.Path, err = w.Locate(o.reference); err != nil {
			return err
		}
	}
	if o.input != "" && p.Format != nil {
		return fmt.Errorf("%s states its input format already: drop --input", p.ID)
	} else if o.input != "" {
		if p.Format, err = inputspec.Parse(o.input); err != nil {
			return fmt.Errorf("--input: %w", err)
		}
	}
	return nil
}

var packageName = memo.Regexp(`^[a-z0-9]+$`)

func describeExport(out io.Writer, dir string, p *export.Package, target string) error {
	tests := text.Count(p.Secret, "secret test")
	if p.Groups > 0 {
		tests += " in " + text.Count(p.Groups, "group")
	}
	fmt.Fprintf(out, "Wrote %s, a %s package: %s, %s, %s.\n", text.Safe(target), p.Type,
		text.Count(p.Samples, "sample"), tests, text.Count(p.Submissions, "submission"))
	if p.Limits.Time > 0 && p.Favours {
		fmt.Fprintf(out, "Its limits are %s and %s in every language; "+
			"in Cairn some, such as Java and Python, get more.\n", p.Limits.Time, p.Limits.Memory)
	}
	name := filepath.Base(target)
	if export.IsZip(name) {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	if !packageName().MatchString(name) {
		fmt.Fprintln(out, "Strict tools want a package's name to have only a-z and 0-9.")
	}
	// A bare name could be taken for a problem's id, and others for paths in the workspace.
	if dir != "." {
		target, _ = filepath.Abs(target)
	} else if !strings.Contains(target, "/") && !export.IsZip(target) {
		target = "./" + target
	}
	_, err := fmt.Fprintf(out, "Next: %s verify %s\n", judgeIn(dir), text.ShellWord(target))
	return err
}
