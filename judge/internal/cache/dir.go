package cache

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"cairn/judge/internal/memo"
)

// Dir returns the folder stored under kind and key, calling fill to make it if
// there is no sound one. The folder stays until Close and must not be changed.
//
// fill gets an empty folder, which is moved afterwards, so it must not record
// that path. If fill fails, its error is returned unchanged; then, or if ctx is
// cancelled meanwhile, nothing is stored. Concurrent calls for one entry share
// one fill and its error. Other processes may fill it too: the first to finish
// wins, and all get its result.
func (c *Cache) Dir(ctx context.Context, kind string, key Key, fill func(dir string) error) (string, error) {
	if c.closed.Load() {
		return "", errClosed
	}
	if err := ctx.Err(); err != nil {
		return "", err
	}
	id := entryID{kind, key}
	attempt, _ := c.attempts.LoadOrStore(id, new(memo.Map[entryID, string]))
	path, err := attempt.(*memo.Map[entryID, string]).Get(ctx, id, func() (string, error) {
		return c.findOrFill(ctx, id, fill)
	})
	if err != nil && ctx.Err() == nil {
		c.attempts.CompareAndDelete(id, attempt) // so that a later call tries again
	}
	return path, err
}

// Has reports whether Dir is likely to find the folder without filling it.
func (c *Cache) Has(kind string, key Key) bool {
	name, err := entryID{kind, key}.name(c.secret)
	if err == nil {
		_, err = os.Lstat(c.root.entry(name))
	}
	return err == nil
}

func (c *Cache) findOrFill(ctx context.Context, id entryID, fill func(string) error) (string, error) {
	name, err := id.name(c.secret)
	if err != nil {
		return "", err
	}
	if err := c.pin(ctx, name); err != nil {
		return "", c.root.explain(err)
	}
	entry := c.root.entry(name)
	ok, err := sound(entry, name)
	if err != nil {
		return "", c.root.explain(err)
	}
	if !ok {
		if err := c.create(ctx, name, fill); err != nil {
			return "", err
		}
	}
	touch(entry)
	return filepath.Join(entry, dataName), nil
}

func (c *Cache) create(ctx context.Context, name string, fill func(string) error) error {
	draft, err := c.TempDir()
	if err != nil {
		return err
	}
	defer removeAll(draft)
	data := filepath.Join(draft, dataName)
	if err := os.Mkdir(data, 0o755); err != nil {
		return c.root.explain(err)
	}
	if err := fill(data); err != nil {
		return err
	}
	// An interrupted fill may have recorded a killed compiler as its result.
	if err := ctx.Err(); err != nil {
		return err
	}
	size, err := writeManifest(draft, name)
	if err != nil {
		return c.root.explain(err)
	}
	c.added.Add(size)
	return c.root.explain(c.publish(ctx, draft, name))
}

// publish moves draft into place, unless a sound entry got there first.
func (c *Cache) publish(ctx context.Context, draft, name string) error {
	entry := c.root.entry(name)
	if err := os.MkdirAll(filepath.Dir(entry), 0o700); err != nil {
		return err
	}
	// The lock keeps two processes from removing each other's repair.
	return c.root.locked(ctx, exclusive, func() error {
		if _, err := os.Lstat(entry); !errors.Is(err, fs.ErrNotExist) {
			if ok, err := sound(entry, name); ok || err != nil {
				return err
			}
			if err := removeAll(entry); err != nil {
				return err
			}
		}
		return os.Rename(draft, entry)
	})
}

// touch records a use. If it fails, the entry is merely trimmed sooner.
func touch(entry string) {
	now := time.Now()
	os.Chtimes(entry, now, now)
}
