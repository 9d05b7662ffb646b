//go:build linux

package sandbox

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

type writerFunc func(p []byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestInputAndOutput(t *testing.T) {
	atEachLevel(t, func(t *testing.T, pool *Pool) {
		for action, want := range map[string]string{
			"drain":            "6\n",
			"map-input":        "1 2 3\n",
			"copy /dev/stdin":  "1 2 3\n",
			"copy given/notes": secret,
			"reopen-output":    "reopened\n",
			"dribble 50000":    strings.Repeat("x", 50000),
			"system pause":     "refused\n",
		} {
			command := probe(strings.Fields(action)...)
			command.Stdin = strings.NewReader("1 2 3\n")
			command.Files = map[string]string{"given/notes": canary(t)}
			result, got := run(t, pool, command)
			if got != want || !result.Succeeded() || result.Stdout != int64(len(want)) {
				t.Errorf("%s: printed %.40q, %+v", action, got, result)
			}
		}
	})
}

func TestFailuresAreErrors(t *testing.T) {
	temp, err := os.MkdirTemp("", "killed") // the killed workers leave their folders
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(temp)
	t.Setenv("TMPDIR", temp)
	atEachLevel(t, func(t *testing.T, pool *Pool) {
		command := probe()
		command.Args[0] = ProgramDir + "/absent"
		if _, err := pool.Run(t.Context(), command); !errors.Is(err, ErrNotExecutable) {
			t.Errorf("a missing program: %v", err)
		}
		command = probe("print", "100000")
		command.Stdout = writerFunc(func([]byte) (int, error) { return 0, syscall.ENOSPC })
		if _, err := pool.Run(t.Context(), command); !errors.Is(err, syscall.ENOSPC) {
			t.Errorf("a failing writer: %v", err)
		}

		marker := t.TempDir()
		command = probe("announce", marker)
		command.Stdout = writerFunc(func(p []byte) (int, error) {
			for _, pid := range processesWith(marker) {
				syscall.Kill(pid, syscall.SIGKILL)
			}
			return len(p), nil
		})
		if result, err := pool.Run(t.Context(), command); err == nil {
			t.Errorf("a program killed from outside: %+v", result)
		}

		// The same goes for a child, such as the compiler proper under its driver.
		command.Args = probe("system", "sh -c 'echo started; sleep 5; :' "+marker+"; exit 1").Args
		if result, err := pool.Run(t.Context(), command); err == nil {
			t.Errorf("a child killed from outside: %+v", result)
		}

		command.Args = probe("announce", marker).Args
		worker := pool.idle[0].process.Process
		command.Stdout = writerFunc(func(p []byte) (int, error) { return len(p), worker.Kill() })
		if result, err := pool.Run(t.Context(), command); err == nil {
			t.Errorf("a killed worker: %+v", result)
		}
		eventually(t, "the killed worker's program is gone", func() bool { return len(processesWith(marker)) == 0 })
		if result, _ := run(t, pool, probe("exit", "0")); !result.Succeeded() {
			t.Errorf("the next run: %+v", result)
		}
	})
}

func TestCancelStopsTheWholeTree(t *testing.T) {
	atEachLevelInCI(t, func(t *testing.T, pool *Pool) {
		for delay := range 30 {
			ctx, cancel := context.WithTimeout(t.Context(), time.Duration(delay)*100*time.Microsecond)
			marker := t.TempDir()
			_, err := pool.Run(ctx, probe("announce", marker))
			cancel()
			if left := processesWith(marker); !errors.Is(err, context.DeadlineExceeded) || len(left) > 0 {
				t.Fatalf("error %v, processes left %v", err, left)
			}
			if result, _ := run(t, pool, probe("exit", "3")); result.ExitCode != 3 {
				t.Fatalf("the next run: %+v", result)
			}
		}
	})
}

func TestAloneMeansAlone(t *testing.T) {
	pool := openPool(t, Options{Isolation: None, Slots: 3})
	var running, mostAtOnce atomic.Int32
	var group sync.WaitGroup
	for i := range 12 {
		command := probe("exit", "0")
		command.Alone = i%4 == 3
		// The input is read while the slot is held.
		command.Stdin = readerFunc(func([]byte) (int, error) {
			running.Add(1)
			defer running.Add(-1)
			time.Sleep(30 * time.Millisecond)
			if now := running.Load(); command.Alone && now != 1 {
				t.Errorf("%d were running beside one that should be alone", now-1)
			} else if now > mostAtOnce.Load() {
				mostAtOnce.Store(now)
			}
			return 0, io.EOF
		})
		group.Go(func() {
			if _, err := pool.Run(t.Context(), command); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if most := mostAtOnce.Load(); most > 3 {
		t.Errorf("%d ran at once in 3 slots", most)
	}
}

type readerFunc func(p []byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

const orphanVariable = "CAIRN_TEST_RUN_UNTIL_KILLED"

func runUntilKilled(level Isolation, program, marker string) {
	pool, err := Open(Options{Isolation: level})
	if err == nil {
		command := probe("announce", marker)
		command.Program, command.Stdout = program, os.Stdout
		_, err = pool.Run(context.Background(), command)
	}
	panic(err)
}

func TestKillingThePoolsProcessLeavesNothing(t *testing.T) {
	atEachLevel(t, func(t *testing.T, pool *Pool) {
		temp := t.TempDir()
		judge := exec.Command(os.Args[0], probeDir, temp)
		judge.Env = []string{orphanVariable + "=" + string(pool.Isolation()), "TMPDIR=" + temp}
		judge.Stderr = os.Stderr
		output, _ := judge.StdoutPipe()
		if err := judge.Start(); err != nil {
			t.Fatal(err)
		}
		line, _ := bufio.NewReader(output).ReadString('\n')
		judge.Process.Kill()
		judge.Wait()
		if line != "started\n" {
			t.Fatalf("the program printed %q", line)
		}
		eventually(t, "no process or file is left", func() bool {
			entries, _ := os.ReadDir(temp)
			return len(entries) == 0 && len(processesWith(temp)) == 0
		})
	})
}

func TestAbandonedFoldersAreSwept(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	live := openPool(t, Options{Isolation: None})
	os.MkdirAll(filepath.Join(temp, homePrefix+"1", "box"), 0o700)
	os.Mkdir(filepath.Join(temp, homePrefix+"notes"), 0o700)
	entries, _ := os.ReadDir(temp)
	for _, entry := range entries {
		os.Chtimes(filepath.Join(temp, entry.Name()), time.Time{}, time.Now().Add(-time.Hour))
	}
	openPool(t, Options{Isolation: None}).Close()
	if entries, _ = os.ReadDir(temp); len(entries) != 2 || entries[0].Name() == homePrefix+"1" {
		t.Errorf("left: %v", entries)
	}
	if result, _ := run(t, live, probe("exit", "0")); !result.Succeeded() {
		t.Errorf("the live pool: %+v", result)
	}
}

func TestManyRunsLeakNothing(t *testing.T) {
	runs := 300
	if inCI() && !testing.Short() {
		runs = 10000
	}
	for _, level := range []Isolation{Namespaces, Landlock} {
		t.Run(string(level), func(t *testing.T) {
			temp := t.TempDir()
			t.Setenv("TMPDIR", temp)
			pool := openPool(t, Options{Isolation: level})
			worker := "/proc/" + strconv.Itoa(pool.idle[0].process.Process.Pid)
			census := func() string {
				run(t, pool, probe("exit", "0"))
				eventually(t, "the worker has reaped every child", func() bool {
					children, _ := os.ReadFile(worker + "/task/" + filepath.Base(worker) + "/children")
					return len(children) == 0
				})
				own, _ := os.ReadDir("/proc/self/fd")
				mounts, _ := os.ReadFile(worker + "/mountinfo")
				files, _ := filepath.Glob(filepath.Join(temp, "*", "*", "*", "*"))
				// The worker's descriptors can be listed only by root, but not their number.
				var descriptors syscall.Stat_t
				syscall.Stat(worker+"/fd", &descriptors)
				return fmt.Sprintf("descriptors %d and %d, mounts %d, files %d, processes %v",
					len(own), descriptors.Size, strings.Count(string(mounts), "\n"), len(files), processesWith(temp))
			}
			before := census()
			for i := range runs {
				action := []string{"exit", "write", "abort", "daemon", "exit"}[i%5]
				run(t, pool, probe(action, "0", temp))
			}
			if after := census(); after != before {
				t.Errorf("before: %s\nafter:  %s", before, after)
			}
			pool.Close()
			if left, _ := os.ReadDir(temp); len(left) > 0 {
				t.Errorf("left after closing: %v", left)
			}
		})
	}
}

func TestCPUQuota(t *testing.T) {
	root := t.TempDir()
	for name, content := range map[string]string{
		"a/cpu.max": "250000 100000\n", "a/b/cpu.max": "max 100000\n",
		"cpu/c/cpu.cfs_quota_us": "300000\n", "cpu/c/cpu.cfs_period_us": "100000\n",
		"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n",
	} {
		os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755)
		os.WriteFile(filepath.Join(root, name), []byte(content), 0o644)
	}
	for membership, want := range map[string]int{
		"0::/a/b\n":                       2,
		"3:cpu,cpuacct:/c\n2:cpuset:/a\n": 3,
		"0::/\n":                          math.MaxInt,
	} {
		if got := cpuQuota(root, membership); got != want {
			t.Errorf("%q: %d CPUs, want %d", membership, got, want)
		}
	}
}

// BenchmarkRun reports a run's cost as a multiple of a bare spawn.
func BenchmarkRun(b *testing.B) {
	for _, level := range []Isolation{Namespaces, Landlock, None} {
		b.Run(string(level), func(b *testing.B) {
			pool := openPool(b, Options{Isolation: level})
			var bare, confined time.Duration
			for b.Loop() {
				began := time.Now()
				if _, err := exec.Command(filepath.Join(probeDir, "probe"), "exit", "0").Output(); err != nil {
					b.Fatal(err)
				}
				between := time.Now()
				run(b, pool, probe("exit", "0"))
				bare, confined = bare+between.Sub(began), confined+time.Since(between)
			}
			b.ReportMetric(float64(confined)/float64(bare), "x-bare")
			b.ReportMetric(confined.Seconds()*1000/float64(b.N), "ms/run")
		})
	}
}
