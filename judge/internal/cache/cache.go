// Package cache is a content-addressed store of builds, tests and results that
// any number of commands of one user may share.
//
// It makes three promises.
//
// A damaged entry is never served. Entries are published by rename and carry
// checksums, which each Cache verifies on first use; an entry that a kill, a
// power cut or a full disk spoiled is a miss. That is why nothing is synced.
//
// A folder that Dir returned stays until its Cache is closed. Each open Cache
// has a session, held by flock, that lists the folders it uses. Trimming and
// Clear keep what live sessions list, and remove what dead ones left.
//
// Nothing outside the cache's own subfolder is touched:
//
//	cairn-v1/
//	  lock                      shared to pin an entry, exclusive to remove any
//	  secret                    mixed into each KEY below
//	  size                      an upper estimate of the entries' total size
//	  entries/KIND/KEY/         a folder entry: manifest and data/
//	  entries/KIND/KEY.cbor     a value: a checksum line and CBOR
//	  sessions/ID/              pins, temporary folders, entries being filled
//
// A kind is a name of letters, digits, "-" and "_" that groups entries. An
// entry's modification time is its last use.
package cache

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
)

// A Cache is one command's handle on the store. It is safe for concurrent use,
// but Close must come after every other call has returned.
type Cache struct {
	root     root
	secret   string
	maxBytes int64
	session  *session
	added    atomic.Int64 // bytes stored since Open
	closed   atomic.Bool
	// attempts has, by entryID, the memo of each call of Dir that is under way or succeeded.
	attempts sync.Map
}

var errClosed = errors.New("the cache is closed")

// DefaultDir returns the absolute path of $JUDGE_CACHE, or else of cairn in the
// user's cache folder.
func DefaultDir() (string, error) {
	dir := os.Getenv("JUDGE_CACHE")
	if dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("no cache folder: %w; set JUDGE_CACHE to a folder that you can write", err)
		}
		dir = filepath.Join(base, "cairn")
	}
	abs, err := filepath.Abs(dir)
	if err != nil {
		return "", fmt.Errorf("cache folder %s: %w; set JUDGE_CACHE to an absolute path", dir, err)
	}
	return abs, nil
}

// Open opens the cache in dir, creating it if need be. Close trims it to
// maxBytes; 0 or less means no limit.
func Open(dir string, maxBytes int64) (*Cache, error) {
	r, err := createRoot(dir)
	if err != nil {
		return nil, explain(dir, err)
	}
	c := &Cache{root: r, maxBytes: maxBytes}
	err = r.locked(context.Background(), exclusive, func() (err error) {
		if _, err := r.sweep(); err != nil {
			return err
		}
		if c.secret, err = r.loadSecret(); err != nil {
			return err
		}
		c.session, err = r.startSession()
		return err
	})
	if err != nil {
		return nil, r.explain(err)
	}
	return c, nil
}

// Root returns the real, absolute path of the cache's own subfolder. Every path
// that the Cache hands out lies under it.
func (c *Cache) Root() string { return string(c.root) }

// KindDir returns the folder that holds all the entries of a kind.
func (c *Cache) KindDir(kind string) string { return c.root.entry(kind) }

// TempDir creates a new empty folder on each call. Close removes it; after a
// kill, the next Open, Close or Clear by any process does.
func (c *Cache) TempDir() (string, error) {
	if c.closed.Load() {
		return "", errClosed
	}
	dir, err := os.MkdirTemp(c.session.dir, "tmp-")
	return dir, c.root.explain(err)
}

// Close removes the temporary folders, releases the entries in use and, if the
// cache has outgrown its limit, removes the least recently used. It reads the
// list of entries only then, or after a kill. Closing again does nothing.
func (c *Cache) Close() error {
	if c.closed.Swap(true) {
		return nil
	}
	defer c.session.release()
	return c.root.explain(c.root.locked(context.Background(), exclusive, func() error {
		// Counting comes first: a session that is gone has been counted.
		total, known := c.root.addToSize(c.added.Load())
		c.session.release()
		removeAll(c.session.dir) // a later sweep retries whatever is left
		live, err := c.root.sweep()
		if err != nil {
			return err
		}
		if c.maxBytes <= 0 || known && !live.hadDead && total <= c.maxBytes {
			return nil
		}
		return c.root.trim(c.maxBytes, live.pins)
	}))
}

// Usage returns the number of entries and their size, each file rounded up to
// a disk block. Temporary folders are not counted.
func (c *Cache) Usage() (bytes int64, entries int, err error) {
	list, bytes, err := c.root.list()
	return bytes, len(list), c.root.explain(err)
}

// Clear removes every entry of the cache in dir, except the folders that a
// running command is using. A cache that does not exist is already clear.
func Clear(dir string) error {
	r, err := findRoot(dir)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err != nil {
		return explain(dir, err)
	}
	return r.explain(r.locked(context.Background(), exclusive, func() error {
		live, err := r.sweep()
		if err != nil {
			return err
		}
		return r.trim(0, live.pins)
	}))
}
