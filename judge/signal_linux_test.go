package main

import (
	"bytes"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// countProcesses counts the processes whose command line has the mark.
func countProcesses(mark string) (n int) {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		if args, _ := os.ReadFile(path); bytes.Contains(args, []byte(mark)) {
			n++
		}
	}
	return n
}

func waitUntil(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(40 * time.Second); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until", what)
		}
	}
}

func TestSignalEndsEveryProgramAndSpoilsNothing(t *testing.T) {
	t.Parallel()
	for _, level := range []string{"namespaces", "landlock", "none"} {
		for signal, status := range map[syscall.Signal]int{
			syscall.SIGINT:  130,
			syscall.SIGTERM: 130,
			syscall.SIGKILL: -1,
		} {
			t.Run(level+"/"+signal.String(), func(t *testing.T) {
				if level != "namespaces" && signal != syscall.SIGKILL {
					onlyInCI(t)
				}
				t.Parallel()
				if level != "none" {
					need(t, level)
				}
				mark := rand.Text()
				// Left alone, these outlast the wait for their end, but not by much.
				lingers := "sh -c 'sleep 60; :' " + mark
				dir := sumWorkspace(t, files{"solutions/bob/sum": shell + lingers + " &\n" + lingers})
				env := []string{"JUDGE_CACHE=" + t.TempDir(), "TMPDIR=" + publicDir(t)}
				grade := func(args ...string) *exec.Cmd {
					command := judgeCommand(t, dir,
						append([]string{"grade", "--isolation", level, "--format", "json", "--time-limit", "1m"},
							args...)...)
					command.Env = append(command.Env, env...)
					return command
				}
				finish(t, grade("solutions/alice")).report(t, 0)

				var stdout, stderr strings.Builder
				command := grade()
				command.Stdout, command.Stderr = &stdout, &stderr
				if err := command.Start(); err != nil {
					t.Fatal(err)
				}
				waitUntil(t, "the program and its child run", func() bool { return countProcesses(mark) >= 2 })
				command.Process.Signal(signal)
				command.Wait()
				if got := command.ProcessState.ExitCode(); got != status || stdout.Len() > 0 {
					t.Errorf("exit status %d, want %d and no report:\n%s%s", got, status, &stdout, &stderr)
				}
				if n := countProcesses(mark); n > 0 && signal != syscall.SIGKILL {
					t.Errorf("%d processes outlived the judge", n)
				}
				waitUntil(t, "no program is left", func() bool { return countProcesses(mark) == 0 })

				r := finish(t, grade("solutions/alice")).report(t, 0)
				if verdictsOf(r) != "AC" || !r.Results[0].Cached {
					t.Errorf("the next run did not use the cache: %+v", r.Results)
				}
				// The run that was cut short left no verdict: it starts again.
				command = grade()
				if err := command.Start(); err != nil {
					t.Fatal(err)
				}
				defer command.Wait()
				defer command.Process.Signal(syscall.SIGINT)
				waitUntil(t, "the program runs again", func() bool { return countProcesses(mark) > 0 })
			})
		}
	}
}

func TestAHangUpIsIgnoredUnderNohup(t *testing.T) {
	t.Parallel()
	need(t, "auto", "nohup")
	mark := rand.Text()
	dir := sumWorkspace(t, files{"solutions/alice/sum": shell + "sh -c 'sleep 1; :' " + mark + "; echo 3"})
	command := exec.CommandContext(t.Context(), "nohup", "judge", "-C", dir, "run", "sum", "solutions/alice/sum",
		"--time-limit", "10s")
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	waitUntil(t, "the program runs", func() bool { return countProcesses(mark) > 0 })
	command.Process.Signal(syscall.SIGHUP)
	if err := command.Wait(); err != nil {
		t.Error(err)
	}
}
