package cache

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestRememberedHashNeverOutlivesAnEdit(t *testing.T) {
	c := open(t, t.TempDir(), 0)
	path := filepath.Join(t.TempDir(), "1.in")
	// Each edit keeps the inode, the size and the modification time, as cp -p may.
	edit := func(content string) {
		past := time.Unix(1e9, 0)
		check(t, os.WriteFile(path, []byte(content), 0o644))
		check(t, os.Chtimes(path, past, past))
	}
	wantTrueHash := func() {
		t.Helper()
		want, _ := HashFile(path)
		if got, err := c.HashLargeFile(path); got != want || err != nil {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
	defer func(usual time.Duration) { settled = usual }(settled)

	settled = time.Hour
	edit("one")
	wantTrueHash()
	wantEntries(t, c, 0)

	settled = 30 * time.Millisecond
	for i, content := range []string{"two", "six"} {
		edit(content)
		time.Sleep(2 * settled)
		wantTrueHash()
		wantTrueHash()
		wantEntries(t, c, i+1)
	}
}
