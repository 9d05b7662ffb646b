// Judge grades programs against problems, in parallel, confined and under time
// and memory limits. Run "judge help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"cairn/judge/internal/text"
	"cairn/judge/internal/workspace"
)

// errFound ends a command that did its job, and has reported a fault.
var errFound = errors.New("the command found a fault")

func main() { os.Exit(execute()) }

func execute() int {
	interrupts := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		interrupts = append(interrupts, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), interrupts...)
	defer stop()
	// A second interrupt ends the process at once; the workers clean up.
	context.AfterFunc(ctx, stop)

	err := newRootCommand().ExecuteContext(ctx)
	switch {
	case errors.Is(err, errDrained):
		return 0
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "judge: interrupted")
		return 130
	case err == nil:
		return 0
	case errors.Is(err, errFound):
		return 1
	default:
		fmt.Fprintln(os.Stderr, "judge:", text.SafeLines(err.Error()))
		return 2
	}
}

func warn(message string) { fmt.Fprintln(os.Stderr, "judge: warning:", text.SafeLines(message)) }

// closeWorkspace closes a command's workspace, and gives the paths in its error
// the names that users know.
func closeWorkspace(w *workspace.Workspace, err *error) {
	w.Close()
	if *err == nil {
		return
	}
	if named := w.Names().Text((*err).Error()); named != (*err).Error() {
		*err = errors.New(named)
	}
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "judge",
		Short: "Grade programs against problems, confined and under limits",
		Long: `Cairn grades contestants' programs against problems, in parallel, confined and
under time and memory limits. A workspace is a folder with problems/<id>/ and
solutions/<contestant>/<id>.<ext>.`,
		Example: `  judge init contest && cd contest
  judge grade
  judge run nim solutions/alice/nim.go`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	registerWorkspace(root)
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error { return usageError(command, err.Error()) })
	root.AddCommand(newGradeCommand(), newRunCommand(), newStressCommand(), newVerifyCommand(), newWorkerCommand(),
		newSimilarCommand(), newInitCommand(), newNewCommand(), newExportCommand(), newShowCommand(),
		newDoctorCommand(), newCacheCommand(), newReceiveCommand(),
		newStatementsCommand())
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.Example = "  source <(judge completion bash)"
		completion.Args = cobra.ArbitraryArgs
		completion.RunE = func(command *cobra.Command, _ []string) error {
			return usageError(command, "name a shell: bash, zsh, fish or powershell")
		}
	}
	root.InitDefaultHelpCmd()
	if help, _, err := root.Find([]string{"help"}); err == nil {
		help.Example = "  judge help grade"
		help.Args = func(_ *cobra.Command, args []string) error {
			_, _, err := root.Find(args)
			return err
		}
	}
	return root
}

const release = "0.1.0"

// commit is set by the linker where Go does not record it, as in a git worktree.
var commit string

func version() string {
	if commit != "" {
		return fmt.Sprintf("%s (%s)", release, commit)
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return fmt.Sprintf("%s (%.12s)", release, setting.Value)
			}
		}
	}
	return release
}
