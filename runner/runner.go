// Package runner runs a built program on tests and decides each test's verdict.
//
// A verdict is a value; an error means that the judge or the test data failed,
// and says nothing about the program. A result does not depend on what else the
// pool is running: where load could have caused a TLE, the test is run again
// with the pool to itself, and that run is the one judged.
package runner

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"cairn/runner/compare"
	"cairn/runner/sandbox"
)

// A Job is a program together with the terms that it is judged on.
type Job struct {
	Program Program
	Limits  Limits
	Rule    compare.Rule
}

// A Program is something built. Its fields mean what they do in
// [sandbox.Command], where Dir is called Program.
type Program struct {
	Dir      string
	Args     []string
	Env      []string
	Readable []string
}

// Limits apply to each test. All must be positive.
type Limits struct {
	Time    time.Duration // CPU time
	Memory  int64         // peak resident bytes
	Output  int64         // bytes on standard output
	Threads int           // threads and processes alive at once
}

// A Source opens test data, as often as it is needed.
type Source func() (io.ReadCloser, error)

// File returns the Source that reads a file.
func File(path string) Source {
	return func() (io.ReadCloser, error) { return os.Open(path) }
}

// Bytes returns the Source that reads data.
func Bytes(data []byte) Source {
	return func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }
}

// A Test is one input and what to do with the output.
type Test struct {
	Input  Source // nil is empty
	Answer Source // nil accepts any output
	// Output, if set, returns where to copy the output. It is called again if
	// the test is retimed, and must then discard the earlier copy.
	Output func() (io.Writer, error)
}

// A Result is the judgement on one test.
type Result struct {
	Verdict Verdict
	Time    time.Duration // CPU time
	Memory  int64         // peak resident bytes
	// Message says in one line why the test failed. Text from the program is
	// in it only with its control characters escaped.
	Message string
	// Retimed reports that the test was run a second time, alone.
	Retimed bool
	// NearLimit reports that time or memory came within a tenth of its limit,
	// so another machine might judge otherwise.
	NearLimit bool
}

const (
	scratchLimit   = 16 << 20
	minStderrLimit = 64 << 20
)

// Run judges one test.
func (j Job) Run(ctx context.Context, pool *sandbox.Pool, test Test) (Result, error) {
	limits := sandbox.Limits{
		// Running on past the limit tells a narrow miss from a clear one.
		CPU:     j.Limits.Time + j.Limits.Time/4,
		Wall:    2*j.Limits.Time + time.Second,
		Memory:  j.Limits.Memory,
		Stdout:  j.Limits.Output,
		Stderr:  max(j.Limits.Output, minStderrLimit),
		Scratch: scratchLimit,
		Threads: j.Limits.Threads,
	}
	first, err := j.attempt(ctx, pool, test, limits, false)
	if err != nil {
		return Result{}, err
	}
	result := j.decide(first)
	if result.Verdict != TLE || !loadMayExplain(first, pool) {
		return result, nil
	}

	// Other processes on the machine can still be in the way, so waiting for
	// a CPU no longer counts.
	limits.Grace = 10 * limits.Wall
	second, err := j.attempt(ctx, pool, test, limits, true)
	if err != nil {
		return Result{}, err
	}
	if second.Stopped == sandbox.WallLimit && second.Waited >= limits.Grace && second.CPU <= j.Limits.Time {
		return Result{}, fmt.Errorf("the machine is too busy to time programs: this one waited %s for a CPU", second.Waited.Round(time.Second))
	}
	result = j.decide(second)
	result.Retimed = true
	return result, nil
}

var usableCores = sync.OnceValue(sandbox.UsableCores)

// loadMayExplain reports whether a run that was too slow might have passed on a
// quiet machine.
func loadMayExplain(run outcome, pool *sandbox.Pool) bool {
	switch run.Stopped {
	case sandbox.CPULimit:
		// Sharing a core can slow a program by more than the margin.
		return pool.Slots() > usableCores()
	case sandbox.WallLimit:
		// It idled, unless it wanted a CPU or wrote enough to have been held up
		// by a full pipe.
		const smallestPipe = 4096
		return run.Waited+run.CPU > run.limits.Wall/20 || run.Stdout+run.Stderr >= smallestPipe
	}
	return true
}

// An outcome is everything known about one run.
type outcome struct {
	sandbox.Result
	limits   sandbox.Limits
	stderr   string // its end
	mismatch *compare.Mismatch
}

func (j Job) attempt(ctx context.Context, pool *sandbox.Pool, test Test, limits sandbox.Limits, alone bool) (outcome, error) {
	var stderr tail
	command := sandbox.Command{
		Program: j.Program.Dir, Args: j.Program.Args, Env: j.Program.Env, Readable: j.Program.Readable,
		Stderr: &stderr, Limits: limits, Alone: alone,
	}
	if test.Input != nil {
		input, err := test.Input()
		if err != nil {
			return outcome{}, fmt.Errorf("read the input: %w", err)
		}
		defer input.Close()
		command.Stdin = input
	}
	var writers []io.Writer
	if test.Output != nil {
		output, err := test.Output()
		if err != nil {
			return outcome{}, fmt.Errorf("save the output: %w", err)
		}
		writers = append(writers, output)
	}
	var checking *comparison
	if test.Answer != nil {
		answer, err := test.Answer()
		if err != nil {
			return outcome{}, fmt.Errorf("read the answer: %w", err)
		}
		defer answer.Close()
		checking = &comparison{rule: j.Rule, answer: answer}
		writers = append(writers, checking)
	}
	command.Stdout = io.MultiWriter(writers...)

	result, err := pool.Run(ctx, command)
	run := outcome{Result: result, limits: limits, stderr: stderr.String()}
	if checking != nil {
		var failure error
		if run.mismatch, failure = checking.finish(); err == nil && failure != nil {
			err = fmt.Errorf("compare the output: %w", failure)
		}
	}
	return run, err
}
