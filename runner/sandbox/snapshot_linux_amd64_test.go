package sandbox

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func atConfinedLevels(t *testing.T, test func(t *testing.T, pool *Pool)) {
	for _, level := range []Isolation{Namespaces, Landlock} {
		t.Run(string(level), func(t *testing.T) { test(t, openPool(t, Options{Isolation: level})) })
	}
}

// resumed runs the probe from a snapshot, and insists that it was.
func resumed(t *testing.T, pool *Pool, startUp string, command Command) (Result, string) {
	t.Helper()
	command.Snapshot = snapshotOfProbe(startUp)
	result, output := run(t, pool, command)
	if result.StartUp.CPU <= 0 {
		t.Errorf("%v did not start from a snapshot", command.Args)
	}
	return result, output
}

// atEntry runs the probe until it has its snapshot, if it is to get one, and returns the command.
func atEntry(t *testing.T, pool *Pool, args ...string) Command {
	command := probe(args...)
	command.Snapshot = &Snapshot{Args: probe().Args, MoreArgs: true, Program: probeDir, AtEntry: true}
	if args[0] == "early" || args[0] == "unset" { // those depend on the loader's seeing them
		command.Snapshot.Args = command.Args
	}
	for range runsToPayBack + 1 {
		command.Stdin = strings.NewReader("exit 0")
		if r, _ := run(t, pool, command); r.StartUp.CPU > 0 {
			break
		}
	}
	return command
}

func TestSnapshotsAtTheEntryAreExact(t *testing.T) {
	atConfinedLevels(t, func(t *testing.T, pool *Pool) {
		actions := []string{"addresses", "touch 4"}
		if pool.Isolation() == Namespaces { // elsewhere, the process ID is among them
			actions = append(actions, "unset")
		}
		for _, action := range actions {
			command := atEntry(t, pool, strings.Fields(strings.Replace(action, "4", "1", 1))...)
			command.Args = probe(strings.Fields(action)...).Args
			r, got := run(t, pool, command)
			command.Snapshot = nil
			usual, want := run(t, pool, command)
			if got != want || r.StartUp.CPU <= 0 || max(r.Memory-usual.Memory, usual.Memory-r.Memory) > mib/2 {
				t.Errorf("%s: got %q and %+v, want %q and %+v", action, got, r, want, usual)
			}
		}
	})
}

func TestSnapshotsAreNotTakenOfAProgramThatActsBeforeItsEntry(t *testing.T) {
	atConfinedLevels(t, func(t *testing.T, pool *Pool) {
		for _, action := range []string{"nothing", "write", "input", "timer", "hoard", "squat"} {
			r, _ := run(t, pool, atEntry(t, pool, "early", action))
			if !r.Succeeded() || (r.StartUp.CPU > 0) != (action == "nothing") || prints(t, pool, "note", "list", "..") {
				t.Errorf("%s: got %+v", action, r)
			}
		}
	})
}

func TestTheSnapshotsThatAreSlowToTakeAreKeptLongest(t *testing.T) {
	var all snapshots
	slow := all.find(snapshotKey{program: "slow"})
	slow.credit = 10 * time.Second
	for i := range 100 {
		if isKept := slices.Contains(all, slow); i <= 40 && !isKept || i >= 70 && isKept || len(all) > keptSnapshots {
			t.Fatalf("after %d others, kept: %v, among %d", i, isKept, len(all))
		}
		all.find(snapshotKey{threads: i}).credit = time.Second
	}
}

func TestSnapshotsKeepTheGuards(t *testing.T) {
	fromSnapshots = true
	defer func() { fromSnapshots = false }()
	atConfinedLevels(t, func(t *testing.T, pool *Pool) {
		resumed(t, pool, "plain", probe("exit", "0"))
		for name, try := range attempts {
			if try(t, pool) {
				t.Errorf("a program could %s", name)
			}
		}
		// The keeper is the only other process of its user, and cannot be seen.
		if prints(t, pool, "START_UP", "system", "cat /proc/[0-9]/environ /proc/[0-9][0-9]/environ") {
			t.Error("a program could read the keeper")
		}
	})
}

func TestSnapshotsChangeNoResult(t *testing.T) {
	actions := []string{
		"exit 3", "abort", "drain", "map-input", "reopen-output", "list .", "write note", "copy note", "one-file 8",
		"print 2", "spike 40", "recurse 64", "allocate-too-much", "threads-forever", "hoard-pipes", "daemon",
		"fork-forever", "exec-from-thread", "kill-self", "signal-parent 15", "identity", "surroundings",
		"make-the-tracer's-calls",
	}
	outcome := func(r Result, output string) string {
		if r.Memory > probe().Limits.Memory {
			return string(MemoryLimit)
		} else if r.Stopped != "" {
			return string(r.Stopped)
		}
		return fmt.Sprintf("%d %v %v %v %d %d %.99q",
			r.ExitCode, r.Signal, r.AllocationRefused, r.StackOverflow, r.Stdout, r.Stderr, output)
	}
	atConfinedLevels(t, func(t *testing.T, pool *Pool) {
		for i, action := range actions {
			told := atEntry(t, pool, "as-told")
			told.Stdin = strings.NewReader(action)
			copied, output := run(t, pool, told)
			told.Stdin, told.Snapshot = strings.NewReader(action), nil
			if got, want := outcome(copied, output), outcome(run(t, pool, told)); got != want || copied.StartUp.CPU <= 0 {
				t.Errorf("%s, from the entry: got %s after %v, want %s", action, got, copied.StartUp, want)
			}

			command := probe(strings.Fields(action)...)
			command.Limits.Scratch += int64(i)
			command.Stdin = strings.NewReader(action)
			want := outcome(run(t, pool, command))
			for _, startUp := range []string{"plain", "thread"} {
				command.Stdin = strings.NewReader(action)
				if got := outcome(resumed(t, pool, startUp, command)); got != want {
					t.Errorf("%s, after %s: got %s, want %s", action, startUp, got, want)
				}
			}
		}
	})
}

func TestSnapshotsGiveEachRunTheSameStart(t *testing.T) {
	atConfinedLevels(t, func(t *testing.T, pool *Pool) {
		for range 3 {
			if _, output := resumed(t, pool, "open", probe("use-what-was-kept")); output != "0 ELF 0" {
				t.Errorf("got %q", output)
			}
			if _, output := resumed(t, pool, "thread", probe("join-helper")); output != "4" {
				t.Errorf("the start-up's thread gave %q", output)
			}
		}
	})
}

func TestSnapshotsCountTheStartUp(t *testing.T) {
	atConfinedLevels(t, func(t *testing.T, pool *Pool) {
		usual, _ := run(t, pool, probe("touch", "12"))
		for range 2 {
			r, _ := resumed(t, pool, "burn touch", probe("touch", "4"))
			if r.StartUp.CPU < 100*time.Millisecond || r.CPU <= r.StartUp.CPU || r.Wall < r.StartUp.CPU ||
				r.Memory < usual.Memory-mib || r.Memory > usual.Memory+mib {
				t.Errorf("got %+v; a usual start has %d bytes", r, usual.Memory)
			}
		}
	})
}

func TestSnapshotsThatWouldShareSomethingAreNotTaken(t *testing.T) {
	atConfinedLevels(t, func(t *testing.T, pool *Pool) {
		for _, startUp := range []string{"print", "pipe", "socket", "file", "share", "child", "fail"} {
			for range 2 {
				command := probe("exit", "7")
				command.Snapshot = snapshotOfProbe(startUp)
				if r, _ := run(t, pool, command); r.StartUp != (StartUp{}) || r.ExitCode != 7 || r.Stderr != 0 {
					t.Errorf("%s: got %+v", startUp, r)
				}
			}
		}
		other := probe("exit", "7")
		other.Snapshot = snapshotOfProbe("plain")
		other.Snapshot.MoreArgs = false
		if r, _ := run(t, pool, other); r.StartUp != (StartUp{}) {
			t.Errorf("another command line: got %+v", r)
		}
	})
}

func TestSnapshotsAreFewAndCanBeLost(t *testing.T) {
	atConfinedLevels(t, func(t *testing.T, pool *Pool) {
		marker := t.TempDir()
		with := func(startUp string) Command {
			command := probe(marker)
			command.Snapshot = snapshotOfProbe(startUp)
			command.Snapshot.Options = []string{marker}
			return command
		}
		for i := range keptSnapshots + 2 {
			run(t, pool, with(fmt.Sprint(i)))
		}
		keepers := processesWith(marker)
		if len(keepers) != keptSnapshots {
			t.Errorf("the keepers are %v", keepers)
		}
		for _, keeper := range keepers {
			unix.Kill(keeper, unix.SIGKILL)
		}
		// The first run finds its keeper gone, and the second takes another.
		for _, wantCopy := range []bool{false, true} {
			if r, _ := run(t, pool, with(fmt.Sprint(keptSnapshots+1))); !r.Succeeded() || (r.StartUp.CPU > 0) != wantCopy {
				t.Errorf("got %+v", r)
			}
		}
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		defer cancel()
		if _, err := pool.Run(ctx, with("burn burn")); err != nil && err != ctx.Err() {
			t.Error(err)
		}
		if r, _ := run(t, pool, with("burn burn")); r.StartUp.CPU == 0 {
			t.Error("a start-up that was cancelled was not tried again")
		}
		pool.Close()
		if left := processesWith(marker); len(left) > 0 {
			t.Errorf("processes %v were left behind", left)
		}
	})
}

func TestSnapshotsServeAPipe(t *testing.T) {
	atConfinedLevels(t, func(t *testing.T, pool *Pool) {
		reading, writing, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		defer reading.Close()
		io.WriteString(writing, "four")
		writing.Close()
		command := probe("drain")
		command.Pipe = reading
		if _, output := resumed(t, pool, "plain", command); output != "4\n" {
			t.Errorf("got %q", output)
		}
	})
}
