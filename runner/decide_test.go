package runner

import (
	"syscall"
	"testing"
	"time"

	"cairn/runner/compare"
	"cairn/runner/sandbox"
)

var smallJob = Job{Limits: Limits{Time: time.Second, Memory: 1000, Output: 100, Threads: 1}}

func TestPrecedence(t *testing.T) {
	// A figure at its limit is within it. Each fault outranks those before it.
	run := outcome{
		Result: sandbox.Result{CPU: time.Second, Memory: 1000, Stdout: 100, Stderr: 200},
		limits: sandbox.Limits{Stdout: 100, Stderr: 200},
	}
	for i, step := range []struct {
		add  func()
		want Verdict
	}{
		{func() {}, AC},
		{func() { run.mismatch = &compare.Mismatch{Expected: "1"} }, WA},
		{func() { run.ExitCode = 1 }, RE},
		{func() { run.Stderr++ }, OLE},
		{func() { run.Stderr--; run.Stdout++ }, OLE},
		{func() { run.AllocationRefused = true }, MLE},
		{func() { run.AllocationRefused, run.StackOverflow = false, true }, MLE},
		{func() { run.StackOverflow = false; run.Memory++ }, MLE},
		{func() { run.CPU++ }, TLE},
		{func() { run.Stopped = sandbox.MemoryLimit }, MLE},
		{func() { run.Stopped = sandbox.StdoutLimit }, OLE},
		{func() { run.Stopped = sandbox.StderrLimit }, OLE},
		{func() { run.Stopped = sandbox.ScratchLimit }, OLE},
		{func() { run.Stopped = sandbox.ThreadLimit }, RE},
		{func() { run.Stopped = sandbox.CPULimit }, TLE},
		{func() { run.Stopped, run.CPU = sandbox.WallLimit, 0 }, TLE},
		{func() { run.Stopped = "unheard of" }, JE},
	} {
		step.add()
		if got := smallJob.decide(run); got.Verdict != step.want || (got.Message == "") != (step.want == AC) {
			t.Errorf("step %d: got %+v, want %s", i, got, step.want)
		}
	}
}

func TestNearLimit(t *testing.T) {
	for run, want := range map[sandbox.Result]bool{
		{CPU: 899 * time.Millisecond, Memory: 899}:   false,
		{CPU: 900 * time.Millisecond}:                true,
		{CPU: 1100 * time.Millisecond}:               true,
		{CPU: 1101 * time.Millisecond}:               false,
		{Memory: 900}:                                true,
		{Memory: 1100}:                               true,
		{Memory: 1101}:                               false,
		{Memory: 1001, Stopped: sandbox.MemoryLimit}: false,

		{Memory: 1001, ExitCode: 139, StackOverflow: true}: false,
	} {
		if got := smallJob.decide(outcome{Result: run}).NearLimit; got != want {
			t.Errorf("%+v: got %v", run, got)
		}
	}
}

func TestFiguresOverALimitNeverPrintAsIt(t *testing.T) {
	for _, c := range [][2]string{
		{seconds(time.Second), "1s"}, {seconds(time.Second + 1), "1.001s"},
		{size(32 << 20), "32MB"}, {size(32<<20 + 1), "32.1MB"}, {size(1025), "1.1KB"}, {size(1023), "1023B"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestAnyExitStatus(t *testing.T) {
	const exception = "Traceback (most recent call last):\n  File \"/program/main.py\", line 2, in <module>\nEOFError\n"
	job, failed, wrong := smallJob, sandbox.Result{ExitCode: 1}, &compare.Mismatch{Expected: "1"}
	job.AnyExitStatus = true
	for i, tt := range []struct {
		run  outcome
		want Verdict
	}{
		{outcome{Result: failed}, AC},
		{outcome{Result: failed, unjudged: true}, AC},
		{outcome{Result: failed, stderr: exception}, AC},
		{outcome{Result: failed, stderr: "bad input\n", mismatch: wrong}, WA},
		{outcome{Result: failed, stderr: exception, mismatch: wrong}, RE},
		{outcome{Result: failed, stderr: exception, ruling: ruling{rejected: true}}, RE},
		{outcome{Result: failed, stderr: exception, noOutputFile: true}, RE},
		{outcome{Result: failed, stderr: exception, unjudged: true}, RE},
		{outcome{Result: sandbox.Result{Signal: syscall.SIGSEGV}}, RE},
		{outcome{Result: sandbox.Result{ExitCode: 1, AllocationRefused: true}}, MLE},
	} {
		if got := job.decide(tt.run); got.Verdict != tt.want {
			t.Errorf("case %d: got %+v, want %s", i, got, tt.want)
		}
	}
}

func TestARunFromASnapshotIsRepeatedWhereThatMayHaveMattered(t *testing.T) {
	const ms, mb = time.Millisecond, 1 << 20
	job := Job{Limits: Limits{Time: time.Second, Memory: 100 * mb}, Program: Program{Snapshot: &sandbox.Snapshot{}}}
	for name, c := range map[string]struct {
		run  sandbox.Result
		want bool
	}{
		"well within the limits": {sandbox.Result{CPU: 890 * ms, Memory: 89 * mb}, false},
		"just in time":           {sandbox.Result{CPU: 910 * ms}, true},
		"just too slow":          {sandbox.Result{CPU: 1090 * ms}, true},
		"far too slow":           {sandbox.Result{CPU: 1250 * ms, Stopped: sandbox.CPULimit, Signal: syscall.SIGKILL}, false},
		"nearly full":            {sandbox.Result{Memory: 91 * mb}, true},
		"refused memory":         {sandbox.Result{ExitCode: 1, AllocationRefused: true}, true},
		"an exception":           {sandbox.Result{ExitCode: 1}, false},
		"a crash":                {sandbox.Result{Signal: syscall.SIGSEGV}, true},
		"hung":                   {sandbox.Result{Stopped: sandbox.WallLimit}, true},
	} {
		run := outcome{Result: c.run}
		verdict, _ := job.verdict(run)
		usual := job.snapshotMayExplain(run, verdict)
		run.StartUp = sandbox.StartUp{CPU: 100 * ms, Memory: 20 * mb}
		if got := job.snapshotMayExplain(run, verdict); got != c.want || usual {
			t.Errorf("%s: got %v, and after a usual start %v", name, got, usual)
		}
	}
}
