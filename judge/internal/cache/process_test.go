package cache

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// The tests here run themselves again as a second process, which finds the
// shared cache in this variable and plays the other part.
const childVariable = "CAIRN_CACHE_TEST_DIR"

type child struct {
	cmd    *exec.Cmd
	stdin  io.Closer
	stdout *bufio.Reader
}

func startChild(t *testing.T, dir string) *child {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), childVariable+"="+dir)
	cmd.Stderr = os.Stderr
	stdin, err := cmd.StdinPipe()
	check(t, err)
	stdout, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	return &child{cmd, stdin, bufio.NewReader(stdout)}
}

// pause, in the child, sends a path to the parent and waits for finish.
func pause(path string) {
	fmt.Println(path)
	io.Copy(io.Discard, os.Stdin)
}

// paused waits for the child to pause and returns the path that it sent.
func (c *child) paused(t *testing.T) string {
	t.Helper()
	line, err := c.stdout.ReadString('\n')
	path := strings.TrimSuffix(line, "\n")
	if err != nil || !exists(path) {
		t.Fatalf("the child said %q, %v", line, err)
	}
	return path
}

func (c *child) finish(t *testing.T) {
	t.Helper()
	c.stdin.Close()
	out, _ := io.ReadAll(c.stdout)
	if err := c.cmd.Wait(); err != nil {
		t.Fatalf("child: %v\n%s", err, out)
	}
}

func (c *child) kill(t *testing.T) {
	t.Helper()
	check(t, c.cmd.Process.Kill())
	if c.cmd.Wait() == nil {
		t.Fatal("the child ended before the kill")
	}
}

// fillSlowly, in the child, pauses with the entry "a" written but unpublished.
func fillSlowly(t *testing.T, c *Cache) string {
	entry, err := c.Dir(t.Context(), "build", KeyOf("a"), func(dir string) error {
		defer pause(dir)
		return writing("child")(dir)
	})
	check(t, err)
	return entry
}

func TestKilledDuringFill(t *testing.T) {
	if dir := os.Getenv(childVariable); dir != "" {
		c := open(t, dir, 0)
		get(t, c, "large", strings.Repeat("x", 1<<20))
		fillSlowly(t, c)
		return
	}
	const limit = 100 << 10
	dir := t.TempDir()
	check(t, open(t, dir, limit).Close()) // records a size of 0
	other := startChild(t, dir)
	draft := other.paused(t)
	other.kill(t)

	c := open(t, dir, limit)
	if exists(draft) {
		t.Error("the dead process's draft is still there")
	}
	wantContent(t, get(t, c, "a", "parent"), "parent")
	check(t, c.Close())
	if size, _, err := c.Usage(); err != nil || size > limit {
		t.Errorf("size %d, %v: what the dead process stored was not counted", size, err)
	}
}

func TestTwoProcessesFillOneEntry(t *testing.T) {
	if dir := os.Getenv(childVariable); dir != "" {
		wantContent(t, fillSlowly(t, open(t, dir, 0)), "parent")
		return
	}
	dir := t.TempDir()
	other := startChild(t, dir)
	other.paused(t)
	entry := get(t, open(t, dir, 0), "a", "parent")
	other.finish(t)
	wantContent(t, entry, "parent")
}

func TestEntryInUseSurvives(t *testing.T) {
	if dir := os.Getenv(childVariable); dir != "" {
		pause(get(t, open(t, dir, 0), "a", "child"))
		return
	}
	dir := t.TempDir()
	other := startChild(t, dir)
	entry := other.paused(t)
	c := open(t, dir, 1)
	get(t, c, "b", "parent")
	check(t, c.Close())
	wantEntries(t, c, 1)
	check(t, Clear(dir))
	wantContent(t, entry, "child")

	other.kill(t)
	check(t, Clear(dir))
	wantEntries(t, c, 0)
}

func TestProcessesFillTrimAndClearAtOnce(t *testing.T) {
	dir := os.Getenv(childVariable)
	if dir == "" {
		dir = t.TempDir()
		defer startChild(t, dir).finish(t)
		defer startChild(t, dir).finish(t)
	}
	for range 40 {
		c := open(t, dir, 1)
		a, b := get(t, c, "a", "a"), get(t, c, "b", "b")
		check(t, c.Store("result", KeyOf("a"), "AC"))
		check(t, Clear(dir))
		wantContent(t, a, "a")
		wantContent(t, b, "b")
		check(t, c.Close())
	}
}

func TestFullDisk(t *testing.T) {
	large := strings.Repeat("x", 1<<16)
	if dir := os.Getenv(childVariable); dir != "" {
		c := open(t, dir, 1<<30)
		var normal syscall.Rlimit
		check(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &normal))
		check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 200, Max: normal.Max}))
		defer syscall.Setrlimit(syscall.RLIMIT_FSIZE, &normal)

		if _, err := c.Dir(t.Context(), "build", KeyOf("data"), writing(large)); !errors.Is(err, syscall.EFBIG) {
			t.Errorf("no room for the data: got %v", err)
		}
		_, manifestErr := c.Dir(t.Context(), "build", KeyOf("manifest"), func(dir string) error {
			return os.Mkdir(dir+"/"+large[:200], 0o700)
		})
		_, pinErr := c.Dir(t.Context(), "build", KeyOf("pin"), writing(""))
		for _, err := range []error{manifestErr, pinErr, c.Store("result", KeyOf("a"), large)} {
			if !errors.Is(err, syscall.EFBIG) || !strings.Contains(err.Error(), dir) ||
				!strings.Contains(err.Error(), "free some space") {
				t.Errorf("got %v, want the folder and the fix", err)
			}
		}
		return
	}
	dir := t.TempDir()
	c := open(t, dir, 0)
	check(t, c.Store("result", KeyOf("a"), "old"))
	startChild(t, dir).finish(t)
	wantEntries(t, c, 1)
	var value string
	if !c.Load("result", KeyOf("a"), &value) || value != "old" {
		t.Errorf("the earlier value became %.20q", value)
	}
	wantContent(t, get(t, c, "data", large), large)
}
