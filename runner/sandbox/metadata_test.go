//go:build linux

package sandbox

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestAHiddenFileHasNoSize(t *testing.T) {
	size := strconv.Itoa(len(secret))
	atEachLevel(t, func(t *testing.T, pool *Pool) {
		path, want := canary(t), "-1"
		if pool.Isolation() == None {
			want = size
		}
		for _, way := range []string{
			"stat", "lstat", "statx", "as-empty", "o-path", "no-access",
			"chdir", "folder", "own-folder", "own-root", "dots", "symlink",
		} {
			if _, got := run(t, pool, probe("size", way, path)); got != want {
				t.Errorf("by %s: got %s, want %s", way, got, want)
			}
		}
		if _, got := run(t, pool, probe("size-in-a-race", path)); got != "-1" && got != want {
			t.Errorf("in a race: got %s", got)
		}

		link := filepath.Join(filepath.Dir(path), "link")
		os.Symlink(secret, link)
		if got := prints(t, pool, secret, "read-link", link); got != (pool.Isolation() == None) {
			t.Errorf("read where a hidden link leads: %v", got)
		}

		// Nor does a link in a readable folder make its target known.
		shown := filepath.Dir(canary(t))
		os.Symlink(path, filepath.Join(shown, "link"))
		command := probe("size", "stat", filepath.Join(shown, "link"))
		command.Readable = []string{shown}
		if _, got := run(t, pool, command); got != want {
			t.Errorf("through a readable link: got %s, want %s", got, want)
		}
	})
}

func TestVisibleFilesCanBeLookedUp(t *testing.T) {
	size := strconv.Itoa(len(secret))
	atEachLevel(t, func(t *testing.T, pool *Pool) {
		path := canary(t)
		link := filepath.Join(filepath.Dir(path), "link")
		os.Symlink("answer", link)
		for action, want := range map[string]string{
			"size stat " + path:         size,
			"size statx " + path:        size,
			"size chdir " + path:        size,
			"size folder " + path:       size,
			"size own-folder " + path:   size,
			"size stat " + link:         size,
			"size lstat " + link:        strconv.Itoa(len("answer")),
			"size stat given":           size,
			"size stat absent":          "-1",
			"size stat /dev/stdin":      "5",
			"size stat /proc/self/fd/0": "5",
			"size stat /dev/null":       "0",
			"read-link " + link:         "answer",
			"read-link " + path:         "",
			"real-path " + link:         path,
		} {
			command := probe(strings.Fields(action)...)
			command.Readable, command.Files = []string{filepath.Dir(path)}, map[string]string{"given": path}
			command.Stdin = strings.NewReader("input")
			if _, got := run(t, pool, command); got != want {
				t.Errorf("%s: got %q, want %q", action, got, want)
			}
		}
		for _, action := range []string{"read-link", "real-path"} {
			if !prints(t, pool, "/box/program/probe", action, "/proc/self/exe") {
				t.Errorf("%s does not find the program itself", action)
			}
		}
	})
}

// BenchmarkLookUp reports what one call costs under Landlock.
func BenchmarkLookUp(b *testing.B) {
	for name, path := range map[string]string{"descriptor": "", "path": "/usr/include/stdio.h"} {
		b.Run(name, func(b *testing.B) {
			const calls = 1000
			pool := openPool(b, Options{Isolation: Landlock})
			for b.Loop() {
				run(b, pool, probe("stats", strconv.Itoa(calls), path))
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/calls/float64(b.N), "µs/call")
		})
	}
}
