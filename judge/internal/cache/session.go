package cache

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
)

const pinsName = "pins"

// A session is the folder of one open Cache. Its pins file lists the entries
// in use, and is locked for as long as the owner lives. One locked list, rather
// than a lock on each entry, keeps a large batch within the open file limit.
type session struct {
	dir     string
	pins    *os.File
	release func() // unlocks pins; idempotent
}

// startSession needs the exclusive lock, or a sweep could take the new session
// for a dead one.
func (r root) startSession() (*session, error) {
	if err := os.MkdirAll(r.path("sessions"), 0o700); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(r.path("sessions"), "")
	if err != nil {
		return nil, err
	}
	pins, err := os.OpenFile(filepath.Join(dir, pinsName), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	if err := tryLock(pins, exclusive); err != nil {
		pins.Close()
		return nil, err
	}
	return &session{dir, pins, sync.OnceFunc(func() { unlock(pins) })}, nil
}

// end removes the session. A later sweep retries whatever is left.
func (s *session) end() {
	s.release()
	removeAll(s.dir)
}

// pin protects an entry, which need not exist yet, from trimming and Clear.
func (c *Cache) pin(ctx context.Context, name string) error {
	return c.root.locked(ctx, shared, func() error {
		// The first newline ends any line that a full disk cut short.
		_, err := c.session.pins.WriteString("\n" + name + "\n")
		return err
	})
}

// A census is what a sweep found.
type census struct {
	pins  map[string]bool // the entries that live sessions use
	swept bool            // there was a dead session
}

// sweep removes dead sessions. It needs the exclusive lock.
func (r root) sweep() (census, error) {
	found := census{pins: make(map[string]bool)}
	sessions, err := readDir(r.path("sessions"))
	if err != nil {
		return found, err
	}
	for _, s := range sessions {
		dir := r.path("sessions", s.Name())
		pins, live, err := readPins(dir)
		if err != nil {
			return found, err
		}
		for _, name := range pins {
			found.pins[name] = true
		}
		if !live {
			found.swept = true
			r.forgetSize() // its owner never counted what it stored
			removeAll(dir) // an orphaned compiler may still write here; the next sweep retries
		}
	}
	return found, nil
}

func readPins(dir string) (pins []string, live bool, err error) {
	file, err := os.OpenFile(filepath.Join(dir, pinsName), os.O_RDWR, 0)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, false, nil
	}
	if err != nil {
		return nil, false, err
	}
	defer unlock(file)
	if err := tryLock(file, exclusive); err != errLocked {
		return nil, false, err
	}
	data, err := io.ReadAll(file)
	return strings.Fields(string(data)), true, err
}
