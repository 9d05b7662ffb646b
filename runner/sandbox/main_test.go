//go:build linux

package sandbox

import (
	"bytes"
	_ "embed"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

//go:embed testdata/probe.c
var probeSource string

var probeDir string

func TestMain(m *testing.M) {
	if level := os.Getenv(orphanVariable); level != "" {
		runUntilKilled(Isolation(level), os.Args[1], os.Args[2])
	}
	if level := os.Getenv(oneRunVariable); level != "" {
		runOnce(Isolation(level), os.Args[1], os.Args[2:])
	}
	var err error
	if probeDir, err = os.MkdirTemp("", "probe"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(probeDir)
	m.Run()
}

var buildProbe = sync.OnceValues(func() ([]byte, error) {
	gcc := exec.Command("gcc", "-w", "-O0", "-pthread", "-x", "c", "-o", filepath.Join(probeDir, "probe"), "-")
	gcc.Stdin = strings.NewReader(probeSource)
	return gcc.CombinedOutput()
})

// inCI reports whether to run what only repeats a test: at another level, as
// another user, or for longer.
func inCI() bool { return os.Getenv("CI") != "" }

// lacking skips a test that this machine cannot run, except in CI.
func lacking(t testing.TB, what error) {
	t.Helper()
	if inCI() {
		t.Fatal(what)
	}
	t.Skip(what)
}

func openPool(t testing.TB, options Options) *Pool {
	t.Helper()
	if output, err := buildProbe(); errors.Is(err, exec.ErrNotFound) {
		lacking(t, err)
	} else if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	options.Slots = max(options.Slots, 1)
	pool, err := Open(options)
	if errors.Is(err, ErrUnavailable) {
		// A kernel feature cannot be installed, but CI must confine somehow.
		if any, autoErr := Open(Options{}); autoErr == nil {
			any.Close()
			t.Skip(err)
		}
		lacking(t, err)
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := pool.Close(); err != nil {
			t.Error(err)
		}
	})
	return pool
}

func atEachLevel(t *testing.T, test func(t *testing.T, pool *Pool)) {
	for _, level := range []Isolation{Namespaces, Landlock, None} {
		t.Run(string(level), func(t *testing.T) { test(t, openPool(t, Options{Isolation: level})) })
	}
}

// atEachLevelInCI is for slow tests, which otherwise run at the best level only.
func atEachLevelInCI(t *testing.T, test func(t *testing.T, pool *Pool)) {
	if inCI() {
		atEachLevel(t, test)
	} else {
		test(t, openPool(t, Options{}))
	}
}

const mib = 1 << 20

// fromSnapshots, if set, has run start the probe from a snapshot.
var fromSnapshots bool

func probe(args ...string) Command {
	return Command{
		Args:    append([]string{ProgramDir + "/probe"}, args...),
		Program: probeDir,
		Limits: Limits{
			CPU: 5 * time.Second, Wall: 15 * time.Second, Grace: time.Minute,
			Memory: 32 * mib, Stdout: 128 * mib, Stderr: mib, Scratch: 4 * mib, Threads: 64,
		},
	}
}

func snapshotOfProbe(startUp string) *Snapshot {
	return &Snapshot{Args: probe().Args, MoreArgs: true, Program: probeDir, Env: []string{"START_UP=" + startUp}}
}

func run(t testing.TB, pool *Pool, command Command) (Result, string) {
	t.Helper()
	if fromSnapshots && command.Snapshot == nil {
		command.Snapshot = snapshotOfProbe("plain")
	}
	var output bytes.Buffer
	if command.Stdout == nil {
		command.Stdout = &output
	}
	result, err := pool.Run(t.Context(), command)
	if err != nil {
		t.Fatalf("%v: %v", command.Args, err)
	}
	return result, output.String()
}

// processesWith returns the live processes that have marker as an argument.
func processesWith(marker string) (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		args, _ := os.ReadFile("/proc/" + entry.Name() + "/cmdline")
		if pid, err := strconv.Atoi(entry.Name()); err == nil && bytes.Contains(args, []byte("\x00"+marker+"\x00")) {
			pids = append(pids, pid)
		}
	}
	return pids
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(10 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never came true that %s", what)
		}
	}
}

// Root and other users take different paths through the set-up, so root runs
// the suite once more as somebody else: all of it in CI, and otherwise the guards.
func TestAsAnOrdinaryUser(t *testing.T) {
	if !canDropRoot() {
		t.Skip("already an ordinary user")
	}
	const user = 54321
	dir, err := os.MkdirTemp("", "ordinary")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(dir)
	err = errors.Join(os.Chown(dir, user, user), copyFile(filepath.Join(dir, "test"), "/proc/self/exe", 0o755))
	if err != nil {
		t.Fatal(err)
	}
	suite := exec.CommandContext(t.Context(), filepath.Join(dir, "test"), "-test.short")
	if !inCI() {
		suite.Args = append(suite.Args, "-test.run=^Test(Guards|RunsAreSeparate|HiddenPaths|InputAndOutput|Snapshot)")
	}
	suite.Dir = dir
	suite.Env = []string{"PATH=/usr/bin:/bin", "TMPDIR=" + dir, "CI=" + os.Getenv("CI")}
	suite.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: user, Gid: user}}
	if output, err := suite.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
