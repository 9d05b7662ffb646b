package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"cairn/judge/internal/config"
	"cairn/judge/internal/output"
	"cairn/judge/internal/text"
	"cairn/judge/internal/workspace"
	"cairn/runner/compare"
)

// This file has the flags and the checks of arguments that commands share.

func registerWorkspace(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringP("workspace", "C", "", "use the workspace in `DIR` (default: the one that the current folder is in)")
	flags.Var(new(text.Encoding), "encoding", "the code page of files that are not UTF-8, like gbk or windows-1251")
	root.MarkPersistentFlagDirname("workspace")
}

// workspaceOf returns the workspace that a command's flags name.
func workspaceOf(command *cobra.Command) workspace.Options {
	dir := command.Flag("workspace")
	encoding := command.Flag("encoding").Value.(*text.Encoding)
	where := workspace.Options{Dir: dir.Value.String(), Chosen: dir.Changed, Encoding: *encoding, OnWarning: warn}
	if !where.Chosen {
		where.Dir = workspace.Find()
	}
	return where
}

// folderOf returns the folder that a command is to fill: its argument, from the folder that -C names.
func folderOf(command *cobra.Command, args []string) string {
	if len(args) == 1 && filepath.IsAbs(args[0]) {
		return args[0]
	}
	return filepath.Join(cmp.Or(command.Flag("workspace").Value.String(), "."), filepath.Join(args...))
}

// judgeIn returns the start of a command line for a workspace.
func judgeIn(dir string) string {
	if dir == "." {
		return "judge"
	}
	return "judge -C " + text.ShellWord(dir)
}

// sandboxOptions are the flags of every command that runs programs.
type sandboxOptions struct{ workspace.SandboxOptions }

func (o *sandboxOptions) register(command *cobra.Command) {
	command.Flags().IntVarP(&o.Slots, "jobs", "j", 0, "run `N` programs at once (default: the usable cores)")
	command.Flags().StringVar((*string)(&o.Isolation), "isolation", "",
		"confinement `level`: auto (the default), namespaces, landlock or none")
	completeWith(command, "isolation", config.IsolationLevels...)
}

func (o *sandboxOptions) check(command *cobra.Command) error {
	const mostSlots = 512
	if command.Flags().Changed("jobs") && (o.Slots < 1 || o.Slots > mostSlots) {
		return fmt.Errorf("-j %d: give a number from 1 to %d", o.Slots, mostSlots)
	}
	if command.Flags().Changed("isolation") && !slices.Contains(config.IsolationLevels, string(o.Isolation)) {
		return fmt.Errorf("unknown --isolation %q: use auto, namespaces, landlock or none", o.Isolation)
	}
	return nil
}

// reportingOptions are the flags of every command that runs programs and prints a report.
type reportingOptions struct {
	sandboxOptions
	output output.Options
}

func (o *reportingOptions) register(command *cobra.Command, formats output.Formats) {
	o.sandboxOptions.register(command)
	registerOutput(command, &o.output, formats)
}

func registerOutput(command *cobra.Command, o *output.Options, formats output.Formats) {
	names, extensions := formats.Choices()
	flags := command.Flags()
	flags.StringVar(&o.Format, "format", "", "the report's `format`: "+names+" (default table)")
	flags.StringArrayVarP(&o.Files, "output", "o", nil,
		"write the report to `FILE`, in the format that "+extensions+" implies; may be repeated")
	flags.BoolVar(&o.Force, "force", false,
		"replace a file although that loses marks, or it is among the submissions")
	completeWith(command, "format", formats.Names()...)
}

// plan returns the reports of a command that grades no class.
func (o *reportingOptions) plan(formats output.Formats) (output.Plan, error) {
	reports, err := o.output.Plan(formats)
	if err != nil {
		return reports, err
	}
	return reports, reports.ProtectGradebooks()
}

func registerLimits(command *cobra.Command, limits *config.Limits) {
	command.Flags().Var(&limits.Time, "time-limit", "CPU time for one test, like 2s, in place of each problem's")
	command.Flags().Var(&limits.Memory, "memory-limit", "memory for one test, like 64MB, in place of each problem's")
}

// judgingOptions are the flags with which run and stress judge an output.
type judgingOptions struct {
	workspace.Judging
	tolerance float64
}

func (o *judgingOptions) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar((*string)(&o.Compare), "compare", "",
		"compare outputs by `mode`: tokens (the default), lines, exact, floats, numbers or contains")
	flags.Float64Var(&o.tolerance, "tolerance", 0, "accept numbers within this absolute or relative `error`")
	flags.BoolVar(&o.IgnoreCase, "ignore-case", false, "compare A to Z as a to z")
	flags.StringVar(&o.Checker, "checker", "", "judge outputs with the testlib or ICPC checker in `FILE`")
	flags.StringVar(&o.Interactor, "interactor", "", "talk with the testlib or ICPC interactor in `FILE`")
	var modes []string
	for _, mode := range compare.Modes() {
		modes = append(modes, string(mode))
	}
	completeWith(command, "compare", modes...)
}

func (o *judgingOptions) check(command *cobra.Command) error {
	given := command.Flags().Changed
	if given("tolerance") {
		o.Tolerance = &o.tolerance
	}
	switch {
	case given("compare") && !slices.Contains(compare.Modes(), o.Compare):
		return fmt.Errorf("unknown --compare %q: use tokens, lines, exact, floats, numbers or contains", o.Compare)
	case !(o.tolerance >= 0) || math.IsInf(o.tolerance, 0):
		return errors.New("--tolerance must be zero or more, like 1e-6")
	case o.tolerance >= 1:
		return fmt.Errorf("--tolerance %g would let 0 pass for every number, as it is relative too: "+
			"give one like 1e-6", o.tolerance)
	case given("tolerance") && given("compare") && !o.Compare.Tolerates():
		return fmt.Errorf("--tolerance has no effect on --compare %s: leave one of them out", o.Compare)
	case o.Compares() && o.Checker+o.Interactor != "":
		return fmt.Errorf("--compare, --tolerance and --ignore-case have no effect, as %s judges the output: "+
			"leave them out", cmp.Or(o.Checker, o.Interactor))
	}
	return nil
}

func completeWith(command *cobra.Command, flag string, words ...string) {
	command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

func completeProblem(command *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	ids, err := workspaceOf(command).ProblemIDs()
	if err != nil {
		return nil, cobra.ShellCompDirectiveFilterDirs
	}
	isUnsafe := func(id string) bool { return text.Safe(id) != id }
	return slices.DeleteFunc(ids, isUnsafe), cobra.ShellCompDirectiveNoFileComp
}

func usageError(command *cobra.Command, problem string) error {
	return fmt.Errorf("%s\nusage: %s\n'%s --help' has examples", problem, command.UseLine(), command.CommandPath())
}

// argsBetween is cobra.RangeArgs with an error that shows the usage.
func argsBetween(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least {
			return usageError(command, "an argument is missing")
		}
		if len(args) > most {
			return usageError(command, fmt.Sprintf("unexpected argument %q", args[most]))
		}
		return nil
	}
}
