package testset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"cairn/judge/internal/problem"
	"cairn/judge/internal/text"
	"cairn/runner"
	"cairn/runner/sandbox"
)

// An Invalid is a reason why an input is not valid.
type Invalid struct {
	By      string // the validator's path, or "" for the input format
	Group   string // whose bounds it breaks, if any
	Message string
}

func (e *Invalid) Error() string {
	by := cmp.Or(e.By, "the input format")
	if e.Group != "" {
		by += ", for the group " + e.Group + ","
	}
	return by + " refuses it: " + e.Message
}

// BoundsOf returns each way in which a test must be valid.
func BoundsOf(spec *problem.Test) []problem.Bounds {
	if spec == nil || len(spec.Bounds) == 0 {
		return []problem.Bounds{{}}
	}
	return spec.Bounds
}

// icpcValid is the status for a valid input in the ICPC convention. testlib's is 0.
const icpcValid = 42

// A shell's statuses for a command that it cannot start.
const cannotExecute, notFound = 126, 127

// Validate runs one of the problem's validators on a test's input and data files. If it
// refuses them, the error is an [Invalid]; if it cannot be built, or passes a limit, it is not.
func (s *Prepared) Validate(
	ctx context.Context, validator problem.Validator, bounds problem.Bounds,
	input runner.Source, files map[string]string,
) error {
	args, named := bounds.Args[validator.Name]
	if !named && validator.Narrows {
		return nil
	} else if !named {
		args = bounds.Args[""]
	}
	tool := s.Tool(validator.Code)
	program, err := tool.Build(ctx)
	if err != nil {
		return err
	}
	run := tool.alone(program, args...)
	run.Job.Program.Files = s.OwnFiles(program)
	test := runner.Test{Input: input, Files: files}
	result, err := run.Run(ctx, test)
	if err == nil && program.IsScripted() && (result.ExitCode == cannotExecute || result.ExitCode == notFound) {
		// Its script may start a program as ./check, and nothing in a working folder can be executed.
		script := "cd " + sandbox.ProgramDir + ` && exec ./run "$@"`
		run.Job.Program.Args = append([]string{"/bin/sh", "-c", script, "sh"}, args...)
		result, err = run.Run(ctx, test)
	}
	valid := 0
	if validator.Convention == runner.ICPC {
		valid = icpcValid
	}
	switch {
	case program.Doubt != nil && result.ExitCode == valid && (err == nil || errors.Is(err, program.Doubt)):
		return nil
	case err != nil:
		return err
	case result.Verdict != runner.AC && result.Verdict != runner.RE:
		return &Failure{Path: validator.Path, Call: "validating", Result: result}
	case result.ExitCode == valid:
		return nil
	}
	invalid := &Invalid{By: validator.Path, Message: result.Message}
	if len(args) > 0 || validator.Narrows {
		invalid.Group = bounds.Group
	}
	if result.ExitCode == 0 || result.ExitCode == icpcValid {
		invalid.Message = fmt.Sprintf("exit status %d, where the %s convention has %d for a valid input",
			result.ExitCode, validator.Convention, valid)
	} else if e := result.Evidence; strings.TrimSpace(e.Stderr) == "" && strings.TrimSpace(e.Output) != "" {
		first, _, _ := strings.Cut(strings.TrimSpace(e.Output), "\n")
		invalid.Message += ": " + text.Safe(first)
	}
	return invalid
}
