package cache

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/gofrs/flock"
)

const pinsName = "pins"

// A session is the folder of one open Cache. Its pins file lists the entries
// in use, and is locked for as long as the owner lives. One locked list, rather
// than a lock on each entry, keeps a large batch within the open file limit.
type session struct {
	dir  string
	pins *os.File
	lock *flock.Flock // on pins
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
	s := &session{dir, pins, pinsLock(dir)}
	if locked, err := s.lock.TryLock(); !locked {
		pins.Close()
		return nil, cmp.Or(err, errLocked)
	}
	return s, nil
}

func pinsLock(session string) *flock.Flock {
	return flock.New(filepath.Join(session, pinsName), flock.SetFlag(os.O_RDWR))
}

// release makes the session a dead one. Releasing again does nothing.
func (s *session) release() {
	s.lock.Unlock()
	s.pins.Close()
}

// pin protects an entry, which need not exist yet, from trimming and Clear.
func (c *Cache) pin(ctx context.Context, name string) error {
	return c.root.locked(ctx, shared, func() error {
		// The first newline ends any line that a full disk cut short.
		_, err := c.session.pins.WriteString("\n" + name + "\n")
		return err
	})
}

// A sweepResult is what a sweep found.
type sweepResult struct {
	pins    map[string]bool // the entries that live sessions use
	hadDead bool            // there was a dead session
}

// sweep removes dead sessions. It needs the exclusive lock.
func (r root) sweep() (sweepResult, error) {
	found := sweepResult{pins: make(map[string]bool)}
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
			found.hadDead = true
			r.forgetSize() // its owner never counted what it stored
			removeAll(dir) // an orphaned compiler may still write here; the next sweep retries
		}
	}
	return found, nil
}

func readPins(dir string) (pins []string, live bool, err error) {
	lock := pinsLock(dir)
	defer lock.Unlock()
	switch free, err := lock.TryLock(); {
	case free, errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return nil, false, nil
	case err != nil:
		return nil, false, err
	}
	data, err := os.ReadFile(lock.Path())
	return strings.Fields(string(data)), true, err
}
