package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cairn/judge/internal/scaffold"
	"cairn/judge/internal/text"
	"cairn/judge/internal/workspace"
	"cairn/runner"
)

func newNewCommand() *cobra.Command {
	var options scaffold.Options
	command := &cobra.Command{
		Use:   "new ID",
		Short: "Add a small working problem to edit",
		Long: `Write problems/ID/ in the workspace: a small problem with a statement, an input
format, a test plan, a generator, a reference, a brute force and labelled
solutions. It passes 'judge verify' as it is. Nothing is ever overwritten.

The options combine, except that an interactive problem has no --files, an
interactor in the ICPC convention has no checker, and --function goes only with
--groups and --validator.`,
		Example: `  judge new stretch
  judge new stretch --language cpp --checker --groups
  judge new guess --interactor --convention icpc`,
		Args:              argsBetween(1, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, args []string) error {
			return runNew(command.OutOrStdout(), workspaceOf(command), args[0], options)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&options.Checker, "checker", false,
		"judge outputs with a checker; with --groups it gives partial scores")
	flags.BoolVar(&options.Interactor, "interactor", false, "make the problem interactive")
	flags.BoolVar(&options.Validator, "validator", false, "check inputs with a program too")
	flags.StringVar((*string)(&options.Convention), "convention", "",
		"the `name` of those programs' convention: testlib (the default) or icpc")
	flags.BoolVar(&options.Groups, "groups", false, "score the tests in groups (subtasks)")
	flags.BoolVar(&options.Files, "files", false, "use named files in place of standard input and output")
	flags.BoolVar(&options.Function, "function", false, "ask for a function, which a driver calls")
	flags.StringVar(&options.Language, "language", "", "the programs' language `ID`: go (the default), cpp or python")
	completeWith(command, "language", scaffold.Languages...)
	completeWith(command, "convention", string(runner.Testlib), string(runner.ICPC))
	return command
}

// purposes are in the order in which a setter would edit the files.
var purposes = [][2]string{
	{"statement.md", "the task"},
	{"problem.toml", "the input format, the limits and the test plan"},
	{"samples/", "the tests that contestants see"},
	{"generator.", "prints one input"},
	{"validator.", "checks an input"},
	{"interactor.", "talks with a solution"},
	{"checker.", "judges an output"},
	{"reference.", "the right solution"},
	{"brute.", "a plain solution to check it against"},
	{"include/", "the driver, which calls a solution's function"},
	{"solutions/", "others, in folders named for what they must get"},
}

func runNew(out io.Writer, where workspace.Options, id string, options scaffold.Options) error {
	names, err := scaffold.Write(where.Join("problems"), id, options)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "Wrote %s, a working problem to edit:\n", text.Safe(where.Join("problems", id)))
	for _, purpose := range purposes {
		at := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, purpose[0]) })
		if at >= 0 {
			fmt.Fprintf(out, "  %-14s %s\n", strings.SplitAfter(names[at], "/")[0], purpose[1])
		}
	}
	_, err = fmt.Fprintf(out, "Next, and after each edit: %s verify %s\n", judgeIn(where.Dir), text.ShellWord(id))
	return err
}
