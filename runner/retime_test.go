//go:build linux

package runner

import (
	"bytes"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"cairn/runner/sandbox"
)

func TestRetiming(t *testing.T) {
	// A run that gets too little of a core meets the wall limit first, and is rightly
	// retimed. The wall limit is over a second, so a small limit needs little of a core.
	// The others need the wider margins of a large one.
	const small, large = 20 * time.Millisecond, 500 * time.Millisecond
	for _, c := range []struct {
		name          string
		limit         time.Duration
		runs          []string
		want          Verdict
		retimed, near bool
	}{
		{"well within", large, []string{"say 42"}, AC, false, false},
		{"just within", large, []string{"spin 455 say 42"}, AC, false, true},
		{"narrow miss, then quick", large, []string{"say 1 spin 510", "say 42"}, AC, true, false},
		{"narrow miss twice", large, []string{"spin 510 say 42"}, TLE, true, true},
		{"narrow miss and a crash", large, []string{"spin 510 exit 1"}, TLE, true, true},
		{"clear miss", small, []string{"say 42 spin 9000", "say 42"}, TLE, false, false},
		{"sleeper", large, []string{"say 42 sleep 60000", "say 42"}, TLE, false, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			var saved *bytes.Buffer
			test := Test{Input: inTurn(c.runs...), Answer: Bytes([]byte("42")), Output: func() (io.Writer, error) {
				saved = new(bytes.Buffer)
				return saved, nil
			}}
			result := judge(t, puppet(t, c.limit), pool, test, c.want, "")
			if result.Retimed != c.retimed || result.NearLimit != c.near {
				t.Errorf("got %+v, want Retimed %v and NearLimit %v", result, c.retimed, c.near)
			}
			if c.want == AC && (result.Time > c.limit || saved.String() != "42\n") {
				t.Errorf("the time %s and the output %q are not those of the run that was judged", result.Time, saved)
			}
		})
	}
}

func TestAClearMissIsRetimedWhenSlotsShareCores(t *testing.T) {
	job := puppet(t, 100*time.Millisecond)
	crowded := ownPool(t, sandbox.Options{Slots: usableCores() + 1})
	if result := judge(t, job, crowded, Test{Input: inTurn("spin 9000", "")}, AC, ""); !result.Retimed {
		t.Errorf("not marked: %+v", result)
	}
}

func firstCPU(t *testing.T) (cpu int) {
	var allowed unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		t.Fatal(err)
	}
	for !allowed.IsSet(cpu) {
		cpu++
	}
	return cpu
}

// A compiler's driver outlives the passes that were starved.
func TestWaitsOfChildrenThatEndedAreNotIdling(t *testing.T) {
	job := puppet(t, 5*time.Second)
	command := job.Program.command(job.Limits.sandbox(), nil)
	const driver = `for i in 1 2 3 4 5 6; do echo pin %d spin 100 | %s & done; wait; sleep 0.1`
	command.Args = []string{"/bin/sh", "-c", fmt.Sprintf(driver, firstCPU(t), command.Args[0])}
	command.Limits.Wall = 400 * time.Millisecond
	command.Limits.Grace = time.Minute
	command.Limits.Threads = 32
	result, err := ownPool(t, sandbox.Options{Isolation: sandbox.None}).Run(t.Context(), command)
	if err != nil || !result.Succeeded() || result.LongestWait < 100*time.Millisecond {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestAStarvedRunIsRetimed(t *testing.T) {
	job := puppet(t, 200*time.Millisecond)
	// Only an unconfined program may choose its CPU.
	unconfined := ownPool(t, sandbox.Options{Isolation: sandbox.None, Slots: 1})
	cpu := firstCPU(t)

	var rivals []*exec.Cmd
	endRivals := sync.OnceFunc(func() {
		for _, rival := range rivals {
			rival.Process.Kill()
		}
		for _, rival := range rivals {
			rival.Wait()
		}
	})
	defer endRivals()
	for range 24 {
		rival := exec.Command(filepath.Join(puppetDir, "puppet"))
		rival.Stdin = strings.NewReader(fmt.Sprintf("pin %d spin 1000", cpu))
		// The scheduler may share a CPU out by session.
		rival.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		if err := rival.Start(); err != nil {
			t.Fatal(err)
		}
		rivals = append(rivals, rival)
	}

	test, runs := script(fmt.Sprintf("pin %d spin 160 say 42", cpu), "42"), 0
	test.Output = func() (io.Writer, error) {
		if runs++; runs == 2 {
			endRivals()
		}
		return io.Discard, nil
	}
	if result := judge(t, job, unconfined, test, AC, ""); !result.Retimed {
		t.Errorf("not marked: %+v", result)
	}
}

func TestOwnThreadsAreNoExcuse(t *testing.T) {
	limits := Limits{Time: time.Second}.sandbox()
	limits.Grace = 10 * limits.Wall
	const cpu = 900 * time.Millisecond
	for name, c := range map[string]struct {
		result sandbox.Result
		want   bool
	}{
		"starved": {sandbox.Result{Waited: 32 * time.Second, LongestWait: 32 * time.Second},
			true},
		"held up at a pipe": {sandbox.Result{
			Waited:      4 * time.Second,
			LongestWait: 4 * time.Second,
			Stdout:      mib,
		}, true},
		"60 threads, then a deadlock": {sandbox.Result{Waited: 33 * time.Second, LongestWait: cpu}, false},
		"8 threads, output, a deadlock": {sandbox.Result{Waited: 6 * time.Second, LongestWait: cpu, Stdout: mib},
			false},
	} {
		c.result.CPU = cpu
		if starved(outcome{Result: c.result, limits: limits}) != c.want {
			t.Errorf("%s: want starved to be %v", name, c.want)
		}
	}
}
