//go:build linux

package sandbox

import (
	"io"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

type zeros struct{}

func (zeros) Read(p []byte) (int, error) { clear(p); return len(p), nil }

func TestMemoryIsTheProgramsOwn(t *testing.T) {
	ballast := make([]byte, 100*mib)
	for i := range ballast {
		ballast[i] = 1
	}
	defer runtime.KeepAlive(ballast)
	atEachLevelInCI(t, func(t *testing.T, pool *Pool) {
		for _, test := range []struct {
			action      string
			least, most int64 // MiB
		}{
			{"exit 0", 0, 3},
			{"touch 1", 1, 4},
			{"touch 10", 10, 13},
			{"touch 28", 28, 31},
			{"spike 4", 4, 7},
			{"spike-then-exec 25", 25, 28},
			{"recurse 20", 20, 24},
			{"touch-then-fork 20", 20, 23},
			{"touch-then-system 20", 20, 24},
			{"touch-in-children 5", 20, 24},
			{"hoard-shared 20", 20, 23},
			{"print 100", 0, 3},
			{"drain", 0, 3},
		} {
			command := probe(strings.Fields(test.action)...)
			command.Stdout = io.Discard
			if test.action == "drain" {
				command.Stdin = io.LimitReader(zeros{}, 100*mib)
			}
			result, _ := run(t, pool, command)
			if !result.Succeeded() || result.Memory <= test.least*mib || result.Memory >= test.most*mib {
				t.Errorf("%s: want %d to %d MiB, got %+v", test.action, test.least, test.most, result)
			}
		}
	})
}

func TestCPUTimeCoversEveryThreadAndChild(t *testing.T) {
	atEachLevelInCI(t, func(t *testing.T, pool *Pool) {
		for action, burned := range map[string]time.Duration{
			"burn 60":          60 * time.Millisecond,
			"burn-threads 40":  80 * time.Millisecond,
			"burn-unwaited 60": 60 * time.Millisecond,
			"sleep 150":        0,
		} {
			// The probe burns by the same clock, so this does not depend on speed.
			result, _ := run(t, pool, probe(strings.Fields(action)...))
			if result.CPU < burned*9/10 || result.CPU > burned+50*time.Millisecond {
				t.Errorf("%s: CPU time %v", action, result.CPU)
			}
		}
	})
}

func TestLimitsStopThePrograms(t *testing.T) {
	atEachLevelInCI(t, func(t *testing.T, pool *Pool) {
		for action, want := range map[string]Limit{
			"burn 20000":           CPULimit,
			"burn-unwaited 20000":  CPULimit,
			"sleep 20000":          WallLimit,
			"touch 800":            MemoryLimit,
			"touch-after-main 100": MemoryLimit,
			"touch-in-children 12": MemoryLimit,
			"print 100000":         StdoutLimit,
			"complain":             StderrLimit,
			"fork-forever":         ThreadLimit,
			"zombies":              ThreadLimit,
			"threads-forever":      ThreadLimit,
			"files-forever":        ScratchLimit,
			"one-file 64":          ScratchLimit,
			"many-files 64":        ScratchLimit,
			"removed-files 64":     ScratchLimit,
		} {
			command := probe(strings.Fields(action)...)
			command.Stdout = io.Discard
			switch want {
			case CPULimit:
				command.Limits.CPU = 100 * time.Millisecond
			case WallLimit:
				command.Limits.Wall = 100 * time.Millisecond
			}
			result, _ := run(t, pool, command)
			if result.Stopped != want || (want == CPULimit && result.CPU <= command.Limits.CPU) {
				t.Errorf("%s: want %s, got %+v", action, want, result)
			}
			if result, _ := run(t, pool, probe("exit", "0")); !result.Succeeded() {
				t.Errorf("the run after %s: %+v", action, result)
			}
		}
	})
}

func TestHowProgramsEnd(t *testing.T) {
	atEachLevel(t, func(t *testing.T, pool *Pool) {
		for action, want := range map[string]Result{
			"exit 0":            {},
			"exit 137":          {ExitCode: 137},
			"abort":             {Signal: syscall.SIGABRT},
			"kill-self":         {Signal: syscall.SIGKILL},
			"stop-self":         {},
			"exec-from-thread":  {ExitCode: 7},
			"null":              {Signal: syscall.SIGSEGV},
			"huge-local 20":     {},
			"huge-local 80":     {Signal: syscall.SIGSEGV, StackOverflow: true},
			"huge-local 4000":   {Signal: syscall.SIGSEGV, StackOverflow: true},
			"tangle":            {},
			"one-file 3":        {},
			"allocate-too-much": {Signal: syscall.SIGSEGV, AllocationRefused: true},
			"hoard-shared 100":  {Signal: syscall.SIGSEGV, AllocationRefused: true},
		} {
			got, _ := run(t, pool, probe(strings.Fields(action)...))
			if action == "hoard-shared 100" && got.Stopped == MemoryLimit {
				continue // the sampler saw it first
			}
			got.Waited, got.LongestWait, got.CPU, got.Wall, got.Memory = 0, 0, 0, 0, 0
			if got != want {
				t.Errorf("%s: got %+v, want %+v", action, got, want)
			}
		}
	})
}

func TestPortableBackEnd(t *testing.T) {
	pool := openPool(t, Options{Isolation: None, portable: true})
	command := probe("copy", "/dev/stdin")
	command.Stdin = strings.NewReader("through")
	if result, output := run(t, pool, command); !result.Succeeded() || output != "through" {
		t.Errorf("copy: %q, %+v", output, result)
	}
	spike := probe("spike", "40")
	spike.Limits.Memory = 64 * mib // or the sampler may stop it short of its peak
	if result, _ := run(t, pool, spike); result.Memory < 40*mib {
		t.Errorf("spike: %+v", result)
	}
	if result, _ := run(t, pool, probe("burn", "60")); result.CPU < 50*time.Millisecond {
		t.Errorf("burn: %+v", result)
	}
	command = probe("fork-forever", t.TempDir())
	command.Limits.Wall, command.Limits.Grace = 100*time.Millisecond, 0
	command.Limits.Threads, command.Limits.Memory = 1000, 1000*mib
	if result, _ := run(t, pool, command); result.Stopped != WallLimit {
		t.Errorf("sleepers: %+v", result)
	}
	eventually(t, "the children are gone", func() bool { return len(processesWith(command.Args[2])) == 0 })
	if len(pool.Gaps()) < 2 {
		t.Errorf("gaps: %q", pool.Gaps())
	}
}
