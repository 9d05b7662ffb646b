package cache

import (
	"context"
	"errors"
	"os"
	"syscall"
	"time"
)

const (
	shared    = syscall.LOCK_SH
	exclusive = syscall.LOCK_EX

	// lockPatience outlasts any trim, but not a command suspended during one.
	lockPatience = 2 * time.Minute
	lockPoll     = 2 * time.Millisecond
)

var errLocked = errors.New("another command has locked it and is not letting go")

// locked calls f with the cache's lock held. It polls, because a blocked flock
// cannot be cancelled.
func (r root) locked(ctx context.Context, how int, f func() error) error {
	file, err := os.OpenFile(r.path("lock"), os.O_RDWR|os.O_CREATE|syscall.O_NONBLOCK, 0o600)
	if err != nil {
		return err
	}
	defer unlock(file)
	for range lockPatience / lockPoll {
		if err := tryLock(file, how); err == nil {
			return f()
		} else if err != errLocked {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(lockPoll):
		}
	}
	return errLocked
}

// tryLock returns errLocked if the lock is taken.
func tryLock(file *os.File, how int) error {
	switch err := syscall.Flock(int(file.Fd()), how|syscall.LOCK_NB); err {
	case nil:
		return nil
	case syscall.EWOULDBLOCK:
		return errLocked
	default:
		return &os.PathError{Op: "flock", Path: file.Name(), Err: err}
	}
}

// unlock releases and closes file. Closing alone would leave the lock with any
// child that is between fork and exec.
func unlock(file *os.File) {
	syscall.Flock(int(file.Fd()), syscall.LOCK_UN)
	file.Close()
}
