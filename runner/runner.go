// Package runner runs a built program on tests and decides each test's verdict.
//
// A verdict is a value; an error means that the judge or the test data failed,
// and says nothing about the program. A result does not depend on what else the
// pool is running: where load could have caused a TLE, the test is run again
// with the pool to itself, and that run is the one judged.
package runner

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"cairn/runner/compare"
	"cairn/runner/sandbox"
)

// Errors that callers may want to tell apart, with [errors.Is].
var (
	// ErrChecker is any fault of a checker or an interactor.
	ErrChecker = errors.New("the checker or interactor failed")
	// ErrBusy means that other processes kept a program from running.
	ErrBusy = errors.New("the machine is too busy to time programs")
)

// A Job is a program together with the terms that it is judged on.
type Job struct {
	Program Program
	Limits  Limits
	Rule    compare.Rule

	// Checker, if set, judges the output in place of Rule.
	Checker *Checker
	// Interactor, if set, talks with the program and judges it. Under the
	// Testlib convention, the file that it writes then goes to any Checker.
	Interactor *Checker
	// Passes, if more than 1, is how often the program may be run for one test. Its
	// one ICPC checker or interactor asks for another pass by leaving the next input
	// in nextpass.in, and finds its other feedback files as it left them. The limits
	// apply to each pass, and the result has the highest figures.
	Passes int
	// Dialogue asks for [Result.Dialogue].
	Dialogue bool
	// InputFile and OutputFile, if set, are the files in its working folder
	// that the program uses in place of standard input and output.
	InputFile, OutputFile string
	// RefuseThreads and ReadOnly mean what they do in [sandbox.Command]. ReadOnly
	// is ignored if there is an OutputFile.
	RefuseThreads, ReadOnly bool
	// AnyExitStatus judges the output of a program whatever status it exits with. A signal
	// is still an RE, and so is an uncaught exception unless the output is known to be right.
	AnyExitStatus bool
}

// A Program is something built. Its first fields mean what they do in
// [sandbox.Command], where Dir is called Program.
type Program struct {
	Dir      string
	Args     []string
	Env      []string
	Readable []string
	// Snapshot speeds up its runs. One that it may have swayed is done again without.
	Snapshot *sandbox.Snapshot
	// Files names those in Dir to copy to the working folder of a test, whose own
	// files replace them. If the test has any, a script among them runs from there.
	Files []string
	// Diagnose is for a program that is built to report its own faults. Given the end of standard
	// error after a run that failed, it returns any [Result.Fault], and the rest of the text.
	Diagnose func(stderr string) (fault, rest string)
}

// Limits apply to each test. All but Scratch must be positive.
type Limits struct {
	Time    time.Duration // CPU time
	Memory  int64         // peak resident bytes
	Output  int64         // bytes on standard output
	Threads int           // threads and processes alive at once
	Scratch int64         // bytes of files that it may write, if more than 16MB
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
	Answer Source // nil accepts any output; an Interactor, or the checker of Passes, finds it empty
	// Output, if set, returns where to copy the output. It is called again if
	// the test is retimed or has another pass, and must then discard the earlier copy.
	Output func() (io.Writer, error)

	// Args follow the program's own arguments.
	Args []string
	// Files maps names in the program's working folder to the files to copy there.
	Files map[string]string
	// Rule, if set, replaces the job's.
	Rule *compare.Rule
	// CheckerArgs follow the files in a checker's or interactor's arguments.
	CheckerArgs []string
	// OutOf is how many of a checker's points are full marks. If it is 0, any
	// number of them is accepted.
	OutOf float64
	// KeepEvidence asks for [Result.Evidence] even if the test is passed.
	KeepEvidence bool

	trail *trail // nil unless the job has passes
}

// A Result is the judgement on one test.
type Result struct {
	Verdict Verdict
	Time    time.Duration // CPU time
	Memory  int64         // peak resident bytes
	// Message says in one line why the test failed, or lost marks. Text from the program is
	// in it only with its control characters escaped.
	Message string
	// Fault is what [Program.Diagnose] found. It is the Message of an RE or an MLE.
	Fault string
	// ExitCode is the program's exit status, or -1 if it did not end by itself.
	ExitCode int
	// Retimed reports that the test was run a second time, alone.
	Retimed bool
	// NearLimit reports that time or memory came within a tenth of its limit,
	// so another machine might judge otherwise.
	NearLimit bool

	// Credit is the score that a checker gave, if it gave one. Under the Testlib
	// convention, less than full marks is a WA.
	Credit *Credit
	// Remarks is the start of what a checker said, unescaped.
	Remarks string
	// Dialogue has the lines that the program ("> ") and the interactor ("< ")
	// wrote, unescaped. The middle of a long one is left out. Passes are parted by
	// "---", and with no interactor each has its input and its output.
	Dialogue string
	// Evidence is set if the test failed.
	Evidence *Evidence
}

const (
	minScratchLimit = 16 << 20
	minStderrLimit  = 64 << 20
)

func (l Limits) sandbox() sandbox.Limits {
	return sandbox.Limits{
		// Running on past the limit tells a narrow miss from a clear one.
		CPU:     l.Time + l.Time/4,
		Wall:    2*l.Time + time.Second,
		Memory:  l.Memory,
		Stdout:  l.Output,
		Stderr:  max(l.Output, minStderrLimit),
		Scratch: max(l.Scratch, minScratchLimit),
		Threads: l.Threads,
	}
}

// Run judges one test.
func (j Job) Run(ctx context.Context, pool *sandbox.Pool, test Test) (Result, error) {
	if j.Passes > 1 {
		return j.runPasses(ctx, pool, test)
	}
	return j.runOnce(ctx, pool, test)
}

// runOnce judges one run of the program, which may take two attempts to time.
func (j Job) runOnce(ctx context.Context, pool *sandbox.Pool, test Test) (Result, error) {
	limits := j.Limits.sandbox()
	first, err := j.attempt(ctx, pool, test, limits, false)
	if err != nil {
		return Result{}, err
	}
	verdict, _ := j.verdict(first)
	if j.snapshotMayExplain(first, verdict) {
		first.kept.Close()
		j.Program.Snapshot = nil
		return j.runOnce(ctx, pool, test)
	}
	if more := first.talk.moreTime(j, first); more > 0 {
		limits.Wall += more
	} else if !first.talk.loadMayExplain(pool) && (verdict != TLE || !loadMayExplain(first, pool)) {
		return j.conclude(ctx, pool, test, first)
	}
	first.kept.Close()

	// Other processes on the machine can still be in the way, so waiting for
	// a CPU no longer counts.
	limits.Grace = 10 * limits.Wall
	j.Program.Snapshot = nil
	second, err := j.attempt(ctx, pool, test, limits, true)
	if err != nil {
		return Result{}, err
	}
	if second.Stopped == sandbox.WallLimit && second.CPU <= j.Limits.Time && starved(second) {
		second.kept.Close()
		return Result{}, fmt.Errorf("%w: this one waited %s for a CPU", ErrBusy, second.Waited.Round(time.Second))
	}
	result, err := j.conclude(ctx, pool, test, second)
	result.Retimed = err == nil
	return result, err
}

// conclude judges the run that counts. The checker runs only now, so that it
// is never asked twice, nor about a program that failed anyway.
func (j Job) conclude(ctx context.Context, pool *sandbox.Pool, test Test, run outcome) (Result, error) {
	defer run.kept.Close()
	if run.talk != nil && run.talk.fault != nil {
		return Result{}, run.talk.fault
	}
	if verdict, _ := j.verdict(run); verdict == AC && run.kept != nil && run.ruling.credit == nil {
		var err error
		if run.ruling, err = j.Checker.check(ctx, pool, test, run.kept); err != nil {
			return Result{}, err
		}
	}
	result := j.decide(run)
	// Only an output that is known to be right shows that the hindrance did no harm.
	passed := result.Verdict == AC && result.Credit == nil && !run.unjudged
	if run.Hindrance != "" && !passed {
		return Result{}, errors.New(run.Hindrance)
	}
	if result.Verdict != AC || test.KeepEvidence {
		result.Evidence = run.evidence()
	}
	if j.Dialogue && run.talk != nil {
		result.Dialogue = run.talk.dialogue
	} else if j.Dialogue && test.trail != nil {
		result.Dialogue = exchange(test.Input, run.output)
	}
	return result, nil
}

// Check judges an output that is already there, as [Job.Run] would if a program
// had printed it. The job needs no program, and its interactor and passes play no part.
func (j Job) Check(ctx context.Context, pool *sandbox.Pool, test Test, output io.Reader) (Result, error) {
	var run outcome
	var opened openFiles
	defer opened.close()
	var err error
	if run.output, err = io.ReadAll(io.LimitReader(output, evidenceRoom)); err != nil {
		return Result{}, err
	}
	output = io.MultiReader(bytes.NewReader(run.output), output)
	if j.Checker != nil {
		run.kept = new(spool)
		if _, err := io.Copy(run.kept, output); err != nil {
			run.kept.Close()
			return Result{}, err
		}
	} else if answer, err := opened.open(test.Answer, "answer"); err != nil {
		return Result{}, err
	} else if run.mismatch, err = cmp.Or(test.Rule, &j.Rule).Compare(output, answer); err != nil {
		return Result{}, err
	}
	result, err := j.conclude(ctx, pool, test, run)
	result.NearLimit = false
	return result, err
}

var usableCores = sync.OnceValue(sandbox.UsableCores)

const smallestPipe = 4096

// starved reports whether a run that was excused its waits for a CPU may still
// have reached the wall limit through load: it used up that excuse, or the machine
// was so busy that the judge may have left its output unread.
func starved(run outcome) bool {
	if run.LongestWait <= 2*run.CPU {
		return false // its own threads were in each other's way
	}
	return run.Waited >= run.limits.Grace || run.Waited > run.limits.Wall && run.Stdout+run.Stderr >= smallestPipe
}

// snapshotMayExplain reports whether a run that started from a snapshot came so close to a limit
// that a usual start might end otherwise, or crashed or hung as a faulty copy would.
func (j Job) snapshotMayExplain(run outcome, verdict Verdict) bool {
	start := run.StartUp
	if start.CPU == 0 {
		return false
	}
	if max(run.Memory-j.Limits.Memory, j.Limits.Memory-run.Memory) < start.Memory/2 ||
		(run.CPU-j.Limits.Time).Abs() <= start.CPU {
		return true
	}
	// A compiled program's copy is exact, and a second try would hide a crash that comes by chance.
	return !j.Program.Snapshot.AtEntry &&
		(verdict == MLE || run.Stopped == sandbox.WallLimit || run.Stopped == "" && run.Signal != 0)
}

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
		return run.Waited+run.CPU > run.limits.Wall/20 || run.Stdout+run.Stderr >= smallestPipe
	}
	return true
}
