//go:build linux

package sandbox

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

const oneRunVariable = "CAIRN_TEST_ONE_RUN"

// runOnce is a process of its own, since a hard limit cannot be put back.
func runOnce(level Isolation, program string, args []string) {
	pool, err := Open(Options{Isolation: level})
	var result Result
	if err == nil {
		command := probe(args...)
		command.Program, command.Stdout = program, os.Stdout
		result, err = pool.Run(context.Background(), command)
		pool.Close()
	}
	switch {
	case err != nil:
		fmt.Print("error: ", err)
	case result.Hindrance != "":
		fmt.Print("hindered: ", result.Hindrance)
	default:
		fmt.Printf("status %d, signal %d", result.ExitCode, result.Signal)
	}
	os.Exit(0)
}

// after returns a command that runs the probe in a pool that a shell has started.
func after(t *testing.T, setUp string, level Isolation, action string) *exec.Cmd {
	args := append([]string{"-c", setUp + ` && exec "$0" "$@"`, os.Args[0], probeDir}, strings.Fields(action)...)
	shell := exec.CommandContext(t.Context(), "bash", args...)
	shell.Env = append(os.Environ(), oneRunVariable+"="+string(level))
	return shell
}

func expectOutput(t *testing.T, shell *exec.Cmd, start, part string) {
	t.Helper()
	output, err := shell.CombinedOutput()
	if err != nil || !strings.HasPrefix(string(output), start) || !strings.Contains(string(output), part) {
		t.Errorf("%v: got %q (%v), want %q with %q", shell.Args[2:], output, err, start, part)
	}
}

const unharmed = "status 0, signal 0"

func TestWhatTheShellLeavesIsNotTheProgramsFault(t *testing.T) {
	atEachLevelInCI(t, func(t *testing.T, pool *Pool) {
		for _, c := range []struct{ setUp, action, start, part string }{
			{"ulimit -s 8192", "recurse 20", "error", "8192KB (ulimit -s)"},
			{"ulimit -s 8192", "huge-local 20", "error", "ulimit -s"},
			{"ulimit -s 8192", "recurse 6", "hindered", "ulimit -s"},
			{"ulimit -s 8192", "exit 3", "status 3", ""},
			{"ulimit -s 8192", "null", "status 0, signal 11", ""},
			{"ulimit -s 65536", "huge-local 80", "status 0, signal 11", ""},
			{"ulimit -s 65536", "enlarge-stack", "error", "ulimit -s"},
			{"ulimit -S -s 1024", "recurse 20", unharmed, ""},
			{"ulimit -d 400000", "reserve 500", "error", "ulimit -d"},
			{"ulimit -d 400000", "exit 3", "status 3", ""},
			{"ulimit -S -d 400000", "reserve 500", unharmed, ""},
			{"ulimit -v 4000000", "reserve 4000", "error", "ulimit -v"},
			{"ulimit -f 1024", "one-file 2", "error", "ulimit -f"},
			{"ulimit -f 1024", "write-quietly 2", "hindered", "ulimit -f"},
			{"ulimit -f 1", "exit 0", "error", "ulimit -f"},
			{"ulimit -S -f 1", "one-file 2", unharmed, ""},
			{"ulimit -n 64", "open-files 100", "error", "ulimit -n"},
			{"ulimit -S -n 64", "open-files 100", unharmed, ""},
			{"trap '' INT", "raise 2", "status 0, signal 2", ""},
			{"trap '' PIPE", "raise 13", "status 0, signal 13", ""},
			{"umask 777", "system umask", "0022", unharmed},
		} {
			expectOutput(t, after(t, c.setUp, pool.Isolation(), c.action), c.start, c.part)
		}
	})
}

func TestTheShellsLimitOnCPUTimeIsNamed(t *testing.T) {
	if testing.Short() {
		t.Skip("it computes for a second")
	}
	pool := openPool(t, Options{})
	expectOutput(t, after(t, "ulimit -t 1", pool.Isolation(), "burn 3000"), "error", "ulimit -t")
}

func TestTheShellsLimitOnProcessesIsNamed(t *testing.T) {
	atEachLevel(t, func(t *testing.T, pool *Pool) {
		if os.Geteuid() == 0 && (pool.Isolation() == None || !canDropRoot()) {
			t.Skip("the limit does not bind root")
		}
		// The limit counts all of the user's threads, so it may stop the pool or the
		// program. Where it stops the test's own runtime, there is nothing to see.
		output, err := after(t, "ulimit -u 40", pool.Isolation(), "count-threads").CombinedOutput()
		if err != nil {
			t.Skip("this user has too many threads already")
		}
		if !strings.Contains(string(output), "ulimit -u") {
			t.Errorf("got %q", output)
		}
	})
}

func TestAFullDiskIsNotTheProgramsFault(t *testing.T) {
	openPool(t, Options{Isolation: Namespaces}) // the small disk is in a namespace of its own
	temp := t.TempDir()
	for _, level := range []Isolation{Landlock, None} {
		openPool(t, Options{Isolation: level})
		for _, c := range []struct{ disk, action, start, part string }{
			{"size=1m", "write-quietly 2", "hindered", "set TMPDIR"},
			{"size=1m", "system false>file", "refused\nhindered", "set TMPDIR"},
			{"size=1m", "exit 3", "status 3", ""},
			{"size=4k", "exit 0", "error", "set TMPDIR"},
			{"nr_inodes=20", "files-forever", "hindered", "set TMPDIR"},
			{"size=64m", "one-file 2", unharmed, ""},
		} {
			shell := after(t, "mount -t tmpfs -o "+c.disk+" tmpfs $TMPDIR", level, c.action)
			shell.Env = append(shell.Env, "TMPDIR="+temp)
			shell.SysProcAttr = &syscall.SysProcAttr{
				Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
				UidMappings: []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}},
				GidMappings: []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}},
			}
			expectOutput(t, shell, c.start, c.part)
		}
	}
}

func TestAPauseIsNotIdling(t *testing.T) {
	pool := openPool(t, Options{})
	worker := pool.idle[0].process.Process
	command := probe()
	command.Args, command.Limits.Wall = []string{"/bin/sh", "-c", "echo; sleep 0.1; sleep 0.1"}, 700*time.Millisecond
	command.Stdout = writerFunc(func(p []byte) (int, error) {
		worker.Signal(syscall.SIGSTOP)
		time.Sleep(command.Limits.Wall)
		return len(p), worker.Signal(syscall.SIGCONT)
	})
	if result, _ := run(t, pool, command); !result.Succeeded() {
		t.Errorf("%+v", result)
	}
}

func TestOnlyItsOwnSignalsAreTheProgramsFault(t *testing.T) {
	signalled := func(t *testing.T, pool *Pool, signal syscall.Signal, script string) (Result, error) {
		marker := filepath.Join(t.TempDir(), "marker")
		command := probe()
		command.Args = []string{"/bin/sh", "-c", script, marker}
		command.Stdout = writerFunc(func(p []byte) (int, error) {
			for _, pid := range processesWith(marker) {
				syscall.Kill(pid, signal)
			}
			return len(p), nil
		})
		return pool.Run(t.Context(), command)
	}
	const lingers = "echo; sleep 5; :"
	atEachLevel(t, func(t *testing.T, pool *Pool) {
		for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGABRT} {
			// The JVM, like the second of these, turns the signal into a status.
			for _, script := range []string{lingers, "trap 'exit 1' TERM INT HUP ABRT; " + lingers} {
				result, err := signalled(t, pool, signal, script)
				if err == nil || !strings.Contains(err.Error(), "outside") {
					t.Errorf("%v from outside: %+v, %v", signal, result, err)
				}
			}
			for _, action := range []string{"raise", "signal-parent"} {
				if result, _ := run(t, pool, probe(action, strconv.Itoa(int(signal)))); result.Signal != signal {
					t.Errorf("%s %v: %+v", action, signal, result)
				}
			}
		}
		if result, err := signalled(t, pool, syscall.SIGCONT, "echo; sleep 0.1; :"); err != nil || !result.Succeeded() {
			t.Errorf("a harmless signal: %+v, %v", result, err)
		}
	})
	untraced := openPool(t, Options{Isolation: None, portable: true})
	if result, err := signalled(t, untraced, syscall.SIGTERM, lingers); err == nil {
		t.Errorf("without tracing: %+v", result)
	}
}
