package cache

import (
	"path/filepath"
	"testing"
)

func TestAnEntrysPathCannotBeWorkedOutFromItsKey(t *testing.T) {
	pathIn := func(dir string) string {
		c := open(t, dir, 0)
		path, err := filepath.Rel(c.Root(), get(t, c, "YES", "YES"))
		check(t, err)
		return path
	}
	dir := t.TempDir()
	if first, again, other := pathIn(dir), pathIn(dir), pathIn(t.TempDir()); first != again || first == other {
		t.Errorf("one cache has %s and then %s, and another %s", first, again, other)
	}
}
