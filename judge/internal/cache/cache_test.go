package cache

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, dir string, maxBytes int64) *Cache {
	t.Helper()
	c, err := Open(dir, maxBytes)
	check(t, err)
	t.Cleanup(func() { check(t, c.Close()) })
	return c
}

func writing(content string) func(string) error {
	return func(dir string) error { return os.WriteFile(filepath.Join(dir, "file"), []byte(content), 0o755) }
}

// get returns the folder entry called name, filled with content on a miss.
func get(t testing.TB, c *Cache, name, content string) string {
	t.Helper()
	dir, err := c.Dir(t.Context(), "build", KeyOf(name), writing(content))
	check(t, err)
	return dir
}

func wantContent(t *testing.T, dir, want string) {
	t.Helper()
	if got, err := os.ReadFile(filepath.Join(dir, "file")); err != nil || string(got) != want {
		t.Errorf("the entry holds %.20q, %v, want %.20q", got, err, want)
	}
}

func wantEntries(t *testing.T, c *Cache, want int) {
	t.Helper()
	if _, got, err := c.Usage(); err != nil || got != want {
		t.Errorf("%d entries, %v, want %d", got, err, want)
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func TestKeyOf(t *testing.T) {
	seen := map[Key]bool{}
	for _, parts := range [][]string{{}, {""}, {"", ""}, {"ab", "c"}, {"a", "bc"}, {"abc"}, {"a\x00bc"}} {
		key := KeyOf(parts...)
		if seen[key] || len(key.String()) != 64 {
			t.Errorf("KeyOf(%q) = %v: repeated or malformed", parts, key)
		}
		seen[key] = true
	}
}

func TestDefaultDir(t *testing.T) {
	t.Setenv("JUDGE_CACHE", "relative")
	if dir, err := DefaultDir(); err != nil || !filepath.IsAbs(dir) || filepath.Base(dir) != "relative" {
		t.Errorf("got %q, %v", dir, err)
	}
	for _, name := range []string{"JUDGE_CACHE", "XDG_CACHE_HOME", "HOME"} {
		t.Setenv(name, "")
	}
	if _, err := DefaultDir(); err == nil || !strings.Contains(err.Error(), "set JUDGE_CACHE") {
		t.Errorf("with no home folder: got %v", err)
	}
}

func TestOpenNamesTheFolderAndTheFix(t *testing.T) {
	file, linked := filepath.Join(t.TempDir(), "file"), t.TempDir()
	check(t, os.WriteFile(file, nil, 0o600))
	check(t, os.Symlink(t.TempDir(), filepath.Join(linked, rootName)))
	for _, dir := range []string{file, linked} {
		_, err := Open(dir, 0)
		if err == nil || !strings.Contains(err.Error(), dir) || !strings.Contains(err.Error(), "JUDGE_CACHE") {
			t.Errorf("Open(%s): got %v", dir, err)
		}
	}
}

func TestDirFillsOnce(t *testing.T) {
	dir := t.TempDir()
	c := open(t, dir, 0)
	var fills atomic.Int32
	var wg sync.WaitGroup
	for range 16 {
		wg.Go(func() {
			entry, err := c.Dir(t.Context(), "build", KeyOf("a"), func(dir string) error {
				fills.Add(1)
				return writing("first")(dir)
			})
			if err != nil {
				t.Error(err)
			}
			wantContent(t, entry, "first")
		})
	}
	wg.Wait()
	if n := fills.Load(); n != 1 {
		t.Errorf("%d fills", n)
	}
	wantContent(t, get(t, open(t, dir, 0), "a", "second"), "first")
}

func TestFailedFillStoresNothing(t *testing.T) {
	c := open(t, t.TempDir(), 0)
	failure := errors.New("no compiler")
	_, err := c.Dir(t.Context(), "build", KeyOf("a"), func(dir string) error {
		check(t, writing("half")(dir))
		return failure
	})
	if err != failure {
		t.Errorf("got %v, want the error of fill itself", err)
	}
	if _, err := c.Dir(t.Context(), "a/../b", KeyOf("a"), writing("")); err == nil {
		t.Error("a path passed for a kind")
	}
	wantEntries(t, c, 0)
	wantContent(t, get(t, c, "a", "whole"), "whole")
}

func TestCancelledFillPassesToAnotherCaller(t *testing.T) {
	c := open(t, t.TempDir(), 0)
	ctx, cancel := context.WithCancel(t.Context())
	var wg sync.WaitGroup
	_, err := c.Dir(ctx, "build", KeyOf("a"), func(dir string) error {
		wg.Go(func() {
			entry, err := c.Dir(t.Context(), "build", KeyOf("a"), writing("whole"))
			if err != nil {
				t.Error(err)
			}
			wantContent(t, entry, "whole")
		})
		defer cancel()
		return writing("interrupted")(dir)
	})
	wg.Wait()
	if err != context.Canceled {
		t.Errorf("got %v", err)
	}
}

func TestDamagedFolderIsRefilled(t *testing.T) {
	for name, damage := range map[string]func(data string) error{
		"truncated":      func(data string) error { return os.Truncate(data+"/file", 1) },
		"zeroed":         writing("\x00\x00\x00"),
		"missing file":   func(data string) error { return os.Remove(data + "/file") },
		"extra file":     func(data string) error { return os.WriteFile(data+"/extra", nil, 0o600) },
		"not executable": func(data string) error { return os.Chmod(data+"/file", 0o644) },
		"empty manifest": func(data string) error { return os.Truncate(data+"/../manifest", 0) },
		"no manifest":    func(data string) error { return os.Remove(data + "/../manifest") },
		"no data":        os.RemoveAll,
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			check(t, damage(get(t, open(t, dir, 0), "a", "old")))
			wantContent(t, get(t, open(t, dir, 0), "a", "new"), "new")
			wantContent(t, get(t, open(t, dir, 0), "a", "newer"), "new")
		})
	}
}

func TestValues(t *testing.T) {
	type result struct{ Verdict, Score string }
	c, key := open(t, t.TempDir(), 0), KeyOf("a")
	var got result
	if c.Load("result", key, &got) {
		t.Error("loaded from an empty cache")
	}
	check(t, c.Store("result", key, result{"WA", "0"}))
	check(t, c.Store("result", key, result{"AC", "100"}))
	if !c.Load("result", key, &got) || got != (result{"AC", "100"}) {
		t.Errorf("got %v", got)
	}
	var other struct {
		Verdict string
		Score   int
	}
	if c.Load("result", key, &other) || other.Verdict != "" {
		t.Errorf("loaded %v from a value of another type", other)
	}

	name, err := entryID{"result", key}.name(c.secret)
	check(t, err)
	path := c.root.entry(name + valueSuffix)
	data, err := os.ReadFile(path)
	check(t, err)
	for _, damaged := range []string{"", string(data[:len(data)-1]), strings.Replace(string(data), "AC", "WA", 1)} {
		check(t, os.WriteFile(path, []byte(damaged), 0o600))
		if c.Load("result", key, &got) {
			t.Errorf("loaded %q", damaged)
		}
	}
}

func TestCloseTrimsLeastRecentlyUsed(t *testing.T) {
	dir, content := t.TempDir(), strings.Repeat("x", 100<<10)
	const limit = 400 << 10 // three entries
	var entries []string
	for i := range 3 {
		c := open(t, dir, limit)
		entries = append(entries, get(t, c, fmt.Sprint(i), content))
		used := time.Now().Add(time.Duration(i-10) * time.Hour)
		check(t, os.Chtimes(filepath.Dir(entries[i]), used, used))
		check(t, c.Close())
	}
	c := open(t, dir, limit)
	get(t, c, "0", content)
	entries = append(entries, get(t, c, "3", content))
	check(t, c.Close())
	for i, want := range []bool{true, false, true, true} {
		if exists(entries[i]) != want {
			t.Errorf("entry %d: kept = %v", i, !want)
		}
	}
	if size, _, err := c.Usage(); err != nil || size > limit || size < 300<<10 {
		t.Errorf("size %d, %v", size, err)
	}
}

func TestTempDirLastsUntilClose(t *testing.T) {
	dir := t.TempDir()
	c := open(t, dir, 0)
	temp, err := c.TempDir()
	check(t, err)
	check(t, os.MkdirAll(temp+"/read-only/inner", 0o700))
	check(t, os.Chmod(temp+"/read-only", 0o500))
	check(t, open(t, dir, 1).Close())
	check(t, Clear(dir))
	if !exists(temp) {
		t.Error("removed while in use")
	}
	check(t, c.Close())
	if exists(temp) {
		t.Error("still there after Close")
	}
}

func TestClearTouchesOnlyItsOwn(t *testing.T) {
	home := t.TempDir()
	check(t, writing("thesis")(home))
	check(t, Clear(home))
	if exists(filepath.Join(home, rootName)) {
		t.Error("Clear created a cache")
	}
	c := open(t, home, 0)
	_, err := c.Dir(t.Context(), "build", KeyOf("a"), func(dir string) error { return os.Symlink(home, dir+"/link") })
	check(t, err)
	check(t, c.Store("result", KeyOf("a"), 1))
	check(t, c.Close())
	wantEntries(t, c, 2)
	check(t, Clear(home))
	wantEntries(t, c, 0)
	wantContent(t, home, "thesis")
	if info, err := os.Stat(c.Root()); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("root: %v, %v", info, err)
	}
}

func BenchmarkCache(b *testing.B) {
	dir := b.TempDir()
	c := open(b, dir, 1<<30)
	get(b, c, "2MB", strings.Repeat("x", 2<<20))
	get(b, c, "64MB", strings.Repeat("x", 64<<20))
	key, value := KeyOf("2MB"), 0
	check(b, c.Store("result", key, value))
	command := func(names ...string) func() {
		return func() {
			c, err := Open(dir, 1<<30)
			check(b, err)
			for _, name := range names {
				get(b, c, name, "")
			}
			check(b, c.Close())
		}
	}
	for name, f := range map[string]func(){
		"open-close":     command(),
		"first-hit-2MB":  command("2MB"),
		"first-hit-64MB": command("64MB"),
		"repeat-hit":     func() { c.Dir(b.Context(), "build", key, nil) },
		"load":           func() { c.Load("result", key, &value) },
		"store":          func() { value++; check(b, c.Store("result", KeyOf(fmt.Sprint(value)), value)) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				f()
			}
		})
	}
}
