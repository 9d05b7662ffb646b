package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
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
	"cairn/judge/internal/userfile"
	"cairn/judge/internal/workspace"
)

type exportOptions struct {
	sandboxOptions
	limits       config.Limits
	target, kind string
	to           string
	// These are for other tools' problems, which may lack them.
	statement, input, reference string
}

var (
	exportTargets = []string{string(export.ICPC), string(export.Legacy), string(export.Samples)}
	// otherFile matches a name that is hardly meant for a folder.
	otherFile = memo.Regexp(
		`(?i)\.(pdf|html?|md|tex|txt|docx?|json|ya?ml|toml|xml|csv|xlsx|tar|t?gz|bz2|xz|zst|rar|7z)$`)
)

func newExportCommand() *cobra.Command {
	var options exportOptions
	command := &cobra.Command{
		Use:   "export PROBLEM... -o FILE",
		Short: "Write problems as packages for other judges, or for students",
		Long: `Write a problem to a zip if FILE ends in .zip or .kpp, and otherwise to a folder.
PROBLEM is an id or a path. Several make a contest, lettered in the order given.

  --to icpc      an ICPC package of version 2025-09, for BAPCtools and DOMjudge
  --to legacy    the older ICPC package, for Kattis, problemtools and DOMjudge
  --to samples   a copy for students: statement, samples, limits and public parts

What the format cannot express is an error. Nothing is overwritten but an earlier
export that has not been changed.`,
		Example: `  judge export nim -o nim.zip
  judge export nim wythoff stone-ring --to legacy -o finals --type pass-fail
  judge export nim --to samples -o handout/nim --time-limit 2s`,
		Args:              argsBetween(1, math.MaxInt),
		ValidArgsFunction: completeProblem,
		RunE: func(command *cobra.Command, args []string) error {
			switch kind := export.Type(options.kind); {
			case options.target == "" || options.target == "-":
				return usageError(command, "give -o the package's name, like -o problem.zip")
			case kind != "" && kind != export.PassFail && kind != export.Scoring:
				return fmt.Errorf("unknown --type %q: use pass-fail or scoring", kind)
			case !slices.Contains(exportTargets, options.to):
				return fmt.Errorf("unknown --to %q: use icpc, legacy or samples", options.to)
			case kind != "" && export.Target(options.to) == export.Samples:
				return errors.New("--type is for packages, and not for --to samples: drop it")
			case otherFile().MatchString(options.target) && !userfile.Exists(options.target):
				return fmt.Errorf("-o %s: export writes only a .zip or a folder; "+
					"'judge statements' writes a .pdf or .html booklet", options.target)
			}
			if err := options.check(command); err != nil {
				return err
			}
			return runExport(command.Context(), command.OutOrStdout(), workspaceOf(command), options, args)
		},
	}
	options.register(command)
	registerLimits(command, &options.limits)
	flags := command.Flags()
	flags.StringVarP(&options.target, "output", "o", "", "write the package to `FILE`, a zip or a folder")
	flags.StringVar(&options.to, "to", string(export.ICPC), "the `target`: icpc, legacy or samples")
	flags.StringVar(&options.kind, "type", "",
		"the package's `type`: pass-fail or scoring (default: whichever keeps the scores)")
	flags.StringVar(&options.statement, "statement", "", "use this Markdown or PDF `FILE` as the only statement")
	flags.StringVar(&options.input, "input", "",
		"make an input validator from this `FORMAT`, for a problem that states none")
	flags.StringVar(&options.reference, "reference", "",
		"add this `FILE` as the right solution, for a problem that has none")
	completeWith(command, "to", exportTargets...)
	completeWith(command, "type", string(export.PassFail), string(export.Scoring))
	return command
}

func runExport(
	ctx context.Context, out io.Writer, where workspace.Options, options exportOptions, names []string,
) (err error) {
	w, err := workspace.Open(where, names...)
	if err != nil {
		return err
	}
	defer closeWorkspace(w, &err)
	entries, err := w.Problems(ctx, names)
	if err != nil {
		return err
	}
	if len(entries) > 1 && cmp.Or(options.statement, options.input, options.reference) != "" {
		return errors.New("--statement, --input and --reference are for one problem: export it alone")
	}
	target := filepath.Clean(options.target)
	for _, entry := range entries {
		if entry.Err != nil {
			return entry.Err
		}
		if err := options.complete(w, entry.Problem); err != nil {
			return err
		}
		if samefile.Enclosing(target, append(entry.Files(), entry.Dir)) != "" {
			return fmt.Errorf("-o %s is the problem itself, or inside it: choose a place outside", target)
		}
	}
	if samefile.Enclosing(".", []string{target}) != "" {
		return fmt.Errorf("-o %s would replace the current folder: give the package a name of its own", target)
	}
	if err := export.CheckTarget(target); err != nil {
		return err
	}

	builder, err := w.Builder(options.SandboxOptions, entries)
	if err != nil {
		return err
	}
	bar := terminal.Bar(w.Names())
	exporter := &export.Exporter{
		Builder: builder, Bar: bar, Target: export.Target(options.to),
		Limits: options.limits, Type: export.Type(options.kind),
	}
	packages, errs := make([]*export.Package, len(entries)), make([]error, len(entries))
	for i, entry := range entries {
		packages[i], errs[i] = exporter.Export(ctx, entry.Problem)
	}
	bar.Close()
	if err := cmp.Or(ctx.Err(), errors.Join(errs...)); err != nil {
		return err
	}
	whole, folders := packages[0], []string(nil)
	if len(packages) > 1 {
		if whole, folders, err = exporter.Contest(packageName(target), packages); err != nil {
			return err
		}
	}
	if err := whole.Write(ctx, target); err != nil {
		return fmt.Errorf("cannot write %s: %w", target, err)
	}
	for _, p := range packages {
		for _, warning := range p.Warnings {
			if len(packages) > 1 {
				warning = p.ID + ": " + warning
			}
			w.Warn("%s", warning)
		}
	}
	if len(packages) > 1 {
		describeContest(out, exporter.Target, packages, folders, target)
	} else {
		describePackage(out, w.Dir, exporter.Target, whole, target)
	}
	return nil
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

func packageName(target string) string {
	name := filepath.Base(target)
	if export.IsZip(name) {
		return strings.TrimSuffix(name, filepath.Ext(name))
	}
	return name
}

func contentsOf(to export.Target, p *export.Package) string {
	samples := text.Count(p.Samples, "sample")
	if to == export.Samples {
		return "a copy for students: " + samples
	}
	tests := text.Count(p.Secret, "secret test")
	if p.Groups > 0 {
		tests += " in " + text.Count(p.Groups, "group")
	}
	return fmt.Sprintf("a %s package: %s, %s, %s", p.Type, samples, tests, text.Count(p.Submissions, "submission"))
}

// targetNotes say what the usual tools cannot do with each target.
var targetNotes = map[export.Target]string{
	export.ICPC: "Kattis and problemtools do not read version 2025-09: for them, add --to legacy.\n",
	export.Legacy: "Kattis and problemtools derive the time limit from the accepted submissions; DOMjudge keeps it.\n" +
		"BAPCtools does not read legacy packages: for it, use --to icpc.\n",
}

func describeContest(out io.Writer, to export.Target, packages []*export.Package, folders []string, target string) {
	fmt.Fprintf(out, "Wrote %s, with %s:\n", text.Safe(target), text.Count(len(packages), "problem"))
	for i, p := range packages {
		fmt.Fprintf(out, "  %s  %s, %s\n", text.Letters(i), text.Safe(folders[i]), contentsOf(to, p))
	}
	if slices.ContainsFunc(packages, func(p *export.Package) bool { return p.Favours }) {
		fmt.Fprintln(out, "The limits are the same in every language. In Cairn, and on the cover of its booklet, "+
			"some get more, unless config.toml sets their factors to 1.")
	}
	fmt.Fprint(out, targetNotes[to])
	if to == export.Samples {
		fmt.Fprintln(out, "In that folder, students run: judge run PROBLEM SOURCE")
	} else {
		fmt.Fprintln(out, "Next: set the start and the duration, in contest.yaml or in the judging system.")
	}
}

func describePackage(out io.Writer, dir string, to export.Target, p *export.Package, target string) {
	fmt.Fprintf(out, "Wrote %s, %s.\n", text.Safe(target), contentsOf(to, p))
	if p.Limits.Time > 0 && p.Favours {
		fmt.Fprintf(out, "Its limits are %s and %s in every language; "+
			"in Cairn some, such as Java and Python, get more.\n", p.Limits.Time, p.Limits.Memory)
	}
	fmt.Fprint(out, targetNotes[to])
	if name := packageName(target); to != export.Samples && name != export.ShortName(name) {
		fmt.Fprintln(out, "Strict tools want a package's name to have only a-z and 0-9.")
	}
	// A bare name could be taken for a problem's id, and others for paths in the workspace.
	if dir != "." {
		target, _ = filepath.Abs(target)
	} else if !strings.Contains(target, "/") && !export.IsZip(target) {
		target = "./" + target
	}
	if to == export.Samples {
		fmt.Fprintf(out, "Next: %s run %s SOURCE\n", judgeIn(dir), text.ShellWord(target))
	} else {
		fmt.Fprintf(out, "Next: %s verify %s\n", judgeIn(dir), text.ShellWord(target))
	}
}
