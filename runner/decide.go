package runner

import (
	"cmp"
	"fmt"
	"strconv"
	"syscall"
	"time"

	"cairn/runner/sandbox"
)

// decide turns the facts of a run into its result.
func (j Job) decide(run outcome) Result {
	result := Result{Time: run.CPU, Memory: run.Memory, ExitCode: run.ExitCode}
	if run.Signal != 0 || run.Stopped != "" {
		result.ExitCode = -1
	}
	result.Verdict, result.Message = j.verdict(run)
	if result.Verdict == RE || result.Verdict == MLE {
		result.Fault, result.Message = run.fault, cmp.Or(run.fault, result.Message)
	}
	if result.Verdict == WA && j.AnyExitStatus && result.ExitCode > 0 {
		result.Message += "; it ended with " + describeCrash(run)
	}
	if result.Verdict != AC {
		result.Message += j.describeRefusals(run)
	}
	result.Remarks = run.ruling.remarks
	if result.Verdict == AC || result.Verdict == WA {
		result.Credit = run.ruling.credit
	}
	// A program that was stopped, or ran out of stack, would have gone further.
	result.NearLimit = run.Stopped == "" && (run.Succeeded() || !run.StackOverflow) &&
		(near(int64(run.CPU), int64(j.Limits.Time)) || near(run.Memory, j.Limits.Memory))
	return result
}

func near(used, limit int64) bool { return used >= limit-limit/10 && used <= limit+limit/10 }

// verdict applies the order of precedence: the limit that ended the run, then
// TLE, MLE, OLE, RE, WA.
func (j Job) verdict(run outcome) (Verdict, string) {
	passed := run.Stopped
	switch {
	case run.talk != nil && run.talk.rejectedFirst:
		return WA, run.ruling.message
	case passed == sandbox.WallLimit && run.CPU > j.Limits.Time:
		passed = sandbox.CPULimit
	case passed != "":
	case run.CPU > j.Limits.Time:
		return TLE, fmt.Sprintf("used %s of CPU time; the limit is %s", seconds(run.CPU), j.Limits.Time)
	case !run.Succeeded() && run.StackOverflow:
		return MLE, fmt.Sprintf("the stack outgrew the memory limit of %s: "+
			"is a recursion endless, or a local array too large?", size(j.Limits.Memory))
	case run.Memory > j.Limits.Memory:
		passed = sandbox.MemoryLimit
	case !run.Succeeded() && run.AllocationRefused && run.Memory == 0 && run.Signal == syscall.SIGKILL:
		return MLE, "its global variables are too large for it to start"
	// Java reports a refused thread as a lack of memory.
	case !run.Succeeded() && (run.AllocationRefused || ranOutOfMemory(run.stderr) && !run.ThreadRefused):
		return MLE, "an allocation was refused: " + describeCrash(run)
	case run.outputFileSize > run.limits.Stdout:
		return OLE, fmt.Sprintf("wrote more than %s to %s", size(run.limits.Stdout), printable(j.OutputFile))
	case run.Stdout > run.limits.Stdout:
		passed = sandbox.StdoutLimit
	case run.Stderr > run.limits.Stderr:
		passed = sandbox.StderrLimit
	case !run.Succeeded() && !j.excusesStatus(run):
		return RE, describeCrash(run) + j.inputFileHint()
	case run.noOutputFile && run.Stdout > 0:
		return WA, "it printed to standard output, but the answer must go in the file " + printable(j.OutputFile)
	case run.noOutputFile:
		return WA, fmt.Sprintf("it left no file named %s", printable(j.OutputFile)) + describeLostThread(run.stderr)
	case run.ruling.rejected:
		return WA, run.ruling.message + describeLostThread(run.stderr)
	case run.mismatch != nil:
		return WA, run.mismatch.String() + describeLostThread(run.stderr)
	default:
		return AC, run.ruling.message
	}

	switch passed {
	case sandbox.CPULimit:
		return TLE, fmt.Sprintf("stopped after %s of CPU time; the limit is %s", seconds(run.CPU), j.Limits.Time)
	case sandbox.WallLimit:
		if run.talk != nil {
			return TLE, run.talk.describeStall(run)
		}
		return TLE, fmt.Sprintf("stopped after %s, of which it computed for %s; is it sleeping or deadlocked?",
			seconds(run.Wall), seconds(run.CPU))
	case sandbox.MemoryLimit:
		return MLE, fmt.Sprintf("reached %s of memory; the limit is %s", size(run.Memory), size(j.Limits.Memory))
	case sandbox.StdoutLimit:
		return OLE, fmt.Sprintf("printed more than %s", size(run.limits.Stdout))
	case sandbox.StderrLimit:
		return OLE, fmt.Sprintf("printed more than %s on standard error", size(run.limits.Stderr))
	case sandbox.ScratchLimit:
		return OLE, fmt.Sprintf("wrote too many files, or more than %s of them", size(run.limits.Scratch))
	case sandbox.ThreadLimit:
		return RE, fmt.Sprintf("started too many threads or processes; the limit is %d at once", j.Limits.Threads)
	}
	return JE, fmt.Sprintf("stopped for the unknown limit %q", passed)
}

// excusesStatus reports whether the output decides the verdict of a run that did not exit with 0.
func (j Job) excusesStatus(run outcome) bool {
	right := !run.unjudged && !run.noOutputFile && run.mismatch == nil && run.ruling.isFull()
	return j.AnyExitStatus && run.Signal == 0 && run.fault == "" && (right || lastCrashReport(run.stderr) == "")
}

// describeRefusals names the failed calls that may be behind a failed test.
func (j Job) describeRefusals(run outcome) (notes string) {
	if run.ThreadRefused {
		notes += fmt.Sprintf(" (it was refused a thread or a process; the limit is %d at once)", j.Limits.Threads)
	}
	if run.WriteRefused {
		notes += " (it tried to write a file, which this problem does not allow)"
	}
	return notes
}

func (j Job) inputFileHint() string {
	if j.InputFile == "" {
		return ""
	}
	return " (the input is in the file " + printable(j.InputFile) + ")"
}

// seconds and size round up, so that a figure over a limit never prints as the
// limit itself.
func seconds(d time.Duration) string {
	return (d + time.Millisecond - 1).Truncate(time.Millisecond).String()
}

func size(bytes int64) string {
	unit, name := int64(1<<20), "MB"
	if bytes < unit {
		unit, name = 1<<10, "KB"
	}
	if bytes < unit {
		return strconv.FormatInt(bytes, 10) + "B"
	}
	tenths := (bytes*10 + unit - 1) / unit
	return strconv.FormatFloat(float64(tenths)/10, 'f', -1, 64) + name
}
