package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"cairn/judge/internal/config"
	"cairn/runner/sandbox"
)

// TestMain puts this executable on PATH as judge.
func TestMain(m *testing.M) {
	testscript.Main(withSharedCache{m}, map[string]func(){"judge": main})
}

// userConfig, in the folder where a command or a script starts, is the user's own settings.
const userConfig = "user.toml"

// withSharedCache gives all the tests one cache, so that a program that several
// of them use is built once.
type withSharedCache struct{ m *testing.M }

func (s withSharedCache) Run() int {
	dir, err := os.MkdirTemp("", "judge-test-cache-")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(dir)
	os.Setenv("JUDGE_CACHE", dir)
	os.Setenv("JUDGE_CONFIG", filepath.Join(dir, userConfig))
	if err := os.WriteFile(os.Getenv("JUDGE_CONFIG"), nil, 0o644); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	os.Unsetenv("NO_COLOR")
	// Many tests wait for a limit to pass, which would leave cores idle.
	flag.Set("test.parallel", strconv.Itoa(2*runtime.GOMAXPROCS(0)))
	return s.m.Run()
}

// inCI reports whether to run the slow tests that repeat others: in every
// language, at every isolation level, or on every bundled problem.
func inCI() bool { return os.Getenv("CI") != "" }

func onlyInCI(t *testing.T) {
	t.Helper()
	if !inCI() {
		t.Skip("set CI to run this")
	}
}

// A testOrScript can be skipped or failed.
type testOrScript interface {
	Skip(...any)
	Fatal(...any)
}

// need ends a test unless this machine has each thing: a language by its ID, an
// isolation level, or any other name on PATH. The test is skipped, but in CI it
// fails, unless all that is lacking is one of the two confined levels, which
// cannot be installed.
func need(t testOrScript, things ...string) {
	for _, thing := range things {
		err := lacks(thing)
		if err == nil {
			continue
		}
		if inCI() && (levels[thing] == nil || lacks("auto") != nil) {
			t.Fatal(err)
		}
		t.Skip(err)
	}
}

var levels = map[string]func() error{
	"auto": tryLevel(sandbox.Auto), "namespaces": tryLevel(sandbox.Namespaces), "landlock": tryLevel(sandbox.Landlock),
}

func tryLevel(level sandbox.Isolation) func() error {
	return sync.OnceValue(func() error {
		pool, err := sandbox.Open(sandbox.Options{Isolation: level, Slots: 1})
		if err != nil {
			return err
		}
		return pool.Close()
	})
}

func lacks(thing string) error {
	if try := levels[thing]; try != nil {
		return try()
	}
	tools := []string{thing}
	if language := config.Default().Languages[thing]; language != nil {
		tools = language.Tool
	}
	var failures []error
	for _, tool := range tools {
		_, err := exec.LookPath(tool)
		if err == nil {
			return nil
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}
