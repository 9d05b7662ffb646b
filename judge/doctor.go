package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"cairn/judge/internal/doctor"
	"cairn/judge/internal/output"
	"cairn/judge/internal/report"
	"cairn/judge/internal/terminal"
	"cairn/judge/internal/workspace"
	"cairn/runner/sandbox"
)

func newDoctorCommand() *cobra.Command {
	var options reportingOptions
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Show what this machine can enforce and which languages work",
		Long: `Try each guard at each isolation level, and each language's A+B, and say how to
fix what does not work.

The exit status is 1 if nothing confines programs, a guard fails or an installed
language does not work.`,
		Example: `  judge doctor
  judge doctor --isolation landlock --format json`,
		Args: argsBetween(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			if err := options.check(command); err != nil {
				return err
			}
			return runDoctor(command.Context(), workspaceOf(command), options)
		},
	}
	options.register(command, output.Common)
	return command
}

func runDoctor(ctx context.Context, where workspace.Options, options reportingOptions) (err error) {
	reports, err := options.plan(output.Common)
	if err != nil {
		return err
	}
	w, err := workspace.Open(where)
	if err != nil {
		return err
	}
	defer closeWorkspace(w, &err)
	builder, err := w.Builder(options.SandboxOptions, nil)
	if errors.Is(err, sandbox.ErrUnavailable) && w.Isolation(options.SandboxOptions) == sandbox.Auto {
		// Nobody has agreed to run the workspace's commands unconfined.
		warn("programs cannot be confined here, so languages are tried without the workspace's config.toml")
		if w, err = workspace.OpenWithoutConfig(where); err != nil {
			return err
		}
		defer w.Close()
		builder, err = w.Builder(workspace.SandboxOptions{Isolation: sandbox.None, Slots: options.Slots}, nil)
	}
	if err != nil {
		return err
	}
	bar := terminal.Bar(w.Names())
	r, err := doctor.Examine(ctx, builder, bar)
	bar.Close()
	if err != nil {
		return err
	}
	if err := output.Write(reports, r, report.Doctor); err != nil || r.OK {
		return err
	}
	return errFound
}
