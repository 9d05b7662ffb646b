package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"cairn/judge/internal/doctor"
	"cairn/judge/internal/report"
	"cairn/runner/sandbox"
)

type doctorOptions struct {
	engine engineOptions
	output outputOptions
}

func newDoctorCommand(w *workspace) *cobra.Command {
	var options doctorOptions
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
			if err := options.engine.check(command); err != nil {
				return err
			}
			return runDoctor(command.Context(), w, &options)
		},
	}
	options.engine.register(command)
	options.output.register(command)
	return command
}

func runDoctor(ctx context.Context, w *workspace, options *doctorOptions) error {
	if err := options.output.check(); err != nil {
		return err
	}
	settings, err := w.config()
	if err != nil {
		return err
	}
	e, err := options.engine.start(w, settings, nil)
	if errors.Is(err, sandbox.ErrUnavailable) && options.engine.isolation == string(sandbox.Auto) {
		// Nobody has agreed to run the workspace's commands unconfined.
		warn("programs cannot be confined here, so languages are tried without the workspace's config.toml")
		options.engine.isolation = string(sandbox.None)
		if settings, err = w.userConfig(); err == nil {
			e, err = options.engine.start(w, settings, nil)
		}
	}
	if err != nil {
		return err
	}
	r, err := doctor.Examine(ctx, e.Builder, e.bar)
	e.close()
	if err != nil {
		return err
	}
	if err := options.output.write(r, func(style report.Style) []byte { return report.Doctor(r, style) }); err != nil || r.OK {
		return err
	}
	return errFound
}
