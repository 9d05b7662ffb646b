package cache

import (
	"context"
	"errors"
	"os"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

// A lockMode takes a lock. It polls, because a blocked flock cannot be cancelled.
type lockMode func(*flock.Flock, context.Context, time.Duration) (bool, error)

var shared, exclusive lockMode = (*flock.Flock).TryRLockContext, (*flock.Flock).TryLockContext

var errLocked = errors.New("another command has locked it and is not letting go")

// locked calls f with the cache's lock held.
func (r root) locked(ctx context.Context, take lockMode, f func() error) error {
	// The patience outlasts any trim, but not a command suspended during one.
	const patience, poll = 2 * time.Minute, 2 * time.Millisecond
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errLocked)
	defer cancel()
	lock := flock.New(r.path("lock"), flock.SetFlag(os.O_RDWR|os.O_CREATE|syscall.O_NONBLOCK))
	switch _, err := take(lock, ctx, poll); {
	case err != nil && context.Cause(ctx) == errLocked:
		return errLocked
	case err != nil:
		return err
	}
	defer lock.Unlock()
	return f()
}
