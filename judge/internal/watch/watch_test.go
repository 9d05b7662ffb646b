package watch

import (
	"context"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestEachSaveStartsTheJobOnce(t *testing.T) {
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	save := func(name, content string) { os.WriteFile(in(name), []byte(content), 0o666) }
	save("a.c", "1")
	synctest.Test(t, func(t *testing.T) {
		var started, ended atomic.Int32
		go Loop(t.Context(), func(ctx context.Context, note func(...string)) {
			note(dir, in("a.c"), in("tests"))
			started.Add(1)
			<-ctx.Done() // so every save comes during a run
			ended.Add(1)
		})
		want := int32(0)
		for _, step := range []struct {
			what   string
			starts int32
			do     func()
		}{
			{"nothing", 1, func() {}},
			{"a save in place", 1, func() { save("a.c", "22") }},
			{"a save by renaming", 1, func() { save("a.c.tmp", "33"); os.Rename(in("a.c.tmp"), in("a.c")) }},
			{"a save after a backup", 1, func() { os.Rename(in("a.c"), in("a.c~")); save("a.c", "44") }},
			{"an editor's own files", 0, func() { save(".a.c.swp", ""); save("#a.c#", "") }},
			{"a new test", 1, func() { save("1.in", "") }},
			{"a file that is not watched", 0, func() { save("1.in", "1") }},
			{"a new folder", 1, func() { os.Mkdir(in("tests"), 0o777) }},
			{"a test in it", 1, func() { save("tests/1.in", "") }},
		} {
			step.do()
			time.Sleep(time.Second)
			synctest.Wait()
			want += step.starts
			if started.Load() != want || ended.Load() != want-1 {
				t.Fatalf("after %s, %d runs have started and %d ended; want %d started",
					step.what, started.Load(), ended.Load(), want)
			}
		}
	})
}
