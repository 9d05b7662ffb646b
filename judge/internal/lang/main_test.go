//go:build linux

package lang

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/config"
	"cairn/runner"
	"cairn/runner/sandbox"
)

// The tests share one cache, and one builder and pool for each level.
var (
	store    *cache.Cache
	mu       sync.Mutex
	builders = map[sandbox.Isolation]*Builder{}
)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "lang")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	if store, err = cache.Open(dir, 2<<30); err != nil {
		panic(err)
	}
	defer store.Close()
	m.Run()
	for _, b := range builders {
		b.Pool.Close()
	}
}

var inCI = os.Getenv("CI") != ""

// onlyInCI skips a test that is slow, or that repeats another in one more language.
func onlyInCI(t *testing.T) {
	t.Helper()
	if !inCI {
		t.Skip("set CI=1 to run this too")
	}
}

// lacking skips a test that this machine cannot run, except in CI.
func lacking(t *testing.T, what error) {
	t.Helper()
	if inCI {
		t.Fatal(what)
	}
	t.Skip(what)
}

func builderAt(t *testing.T, level sandbox.Isolation) *Builder {
	t.Helper()
	mu.Lock()
	defer mu.Unlock()
	if builders[level] == nil {
		pool, err := sandbox.Open(sandbox.Options{Isolation: level, Hidden: []string{store.Root()}})
		if err != nil && level != sandbox.Auto {
			t.Skip(err) // a kernel feature cannot be installed
		} else if err != nil {
			lacking(t, err)
		}
		// Each level does its own builds.
		builders[level] = &Builder{Config: config.Default(), Pool: pool, Cache: store, Judge: string(level)}
	}
	return builders[level]
}

func shared(t *testing.T) *Builder { return builderAt(t, sandbox.Auto) }

// atConfinedLevels runs a test at both levels in CI, and elsewhere at the one that is usual.
func atConfinedLevels(t *testing.T, test func(t *testing.T, b *Builder)) {
	if !inCI {
		test(t, shared(t))
		return
	}
	for _, level := range []sandbox.Isolation{sandbox.Namespaces, sandbox.Landlock} {
		t.Run(string(level), func(t *testing.T) { test(t, builderAt(t, level)) })
	}
}

// configured returns a builder like b that has read a config.toml.
func configured(t *testing.T, b *Builder, settings string) *Builder {
	t.Helper()
	c, _, err := config.Default().Read(write(t, t.TempDir(), "config.toml", settings))
	if err != nil {
		t.Fatal(err)
	}
	return &Builder{Config: c, Pool: b.Pool, Cache: b.Cache, Judge: b.Judge}
}

func write(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o755))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// openDir returns a folder that any user can read, so that only confinement
// keeps a program out of it.
func openDir(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	if err := errors.Join(os.Chmod(filepath.Dir(dir), 0o755), os.Chmod(dir, 0o755)); err != nil {
		t.Fatal(err)
	}
	return dir
}

func read(t *testing.T, b *Builder, name, content string) *Source {
	t.Helper()
	return readCode(t, b, Code{Path: write(t, t.TempDir(), name, content)})
}

func readCode(t *testing.T, b *Builder, code Code) *Source {
	t.Helper()
	source, err := b.Read(t.Context(), code)
	if _, missing := errors.AsType[*MissingError](err); missing {
		lacking(t, err)
	} else if err != nil {
		t.Fatal(err)
	}
	return source
}

func build(t *testing.T, b *Builder, name, content string) Program {
	t.Helper()
	return buildCode(t, b, Code{Path: write(t, t.TempDir(), name, content)})
}

func buildCode(t *testing.T, b *Builder, code Code) Program {
	t.Helper()
	program, err := b.Build(t.Context(), readCode(t, b, code))
	if err != nil {
		t.Fatal(err)
	}
	return program
}

var usualLimits = config.Limits{Time: config.Duration(5 * time.Second)}.Over(config.Default().Limits)

// grade gives a program "20 22", and expects 42.
func grade(t *testing.T, b *Builder, program Program, limits config.Limits, args ...string) runner.Result {
	t.Helper()
	if program.Failure != "" {
		return runner.Result{Verdict: runner.CE, Message: program.Failure}
	}
	result, err := program.Job(limits, args...).Run(t.Context(), b.Pool, runner.Test{
		Input: runner.Bytes([]byte("20 22\n")), Answer: runner.Bytes([]byte("42\n")),
	})
	if err != nil {
		t.Fatal(err)
	}
	result.Message = program.Rename(result.Message)
	return result
}

// A trial is a submission and what it should get: a verdict, then optionally a
// space and part of the message.
type trial struct{ file, source, want string }

func (c trial) check(t *testing.T, b *Builder) {
	t.Helper()
	expect(t, grade(t, b, build(t, b, c.file, c.source), usualLimits), c.want)
}

func expect(t *testing.T, result runner.Result, want string) {
	t.Helper()
	verdict, message, _ := strings.Cut(want, " ")
	if result.Verdict.String() != verdict || !strings.Contains(result.Message, message) {
		t.Errorf("got %+v, want %s", result, want)
	}
}

func try(t *testing.T, trials []trial) {
	t.Parallel()
	for _, c := range trials {
		t.Run(fmt.Sprintf("%.40s", c.file), func(t *testing.T) {
			t.Parallel()
			c.check(t, shared(t))
		})
	}
}
