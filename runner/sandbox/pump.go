package sandbox

import (
	"io"
	"time"

	"golang.org/x/sys/unix"
)

// A stream is one of a program's outputs on its way to a writer.
type stream struct {
	fd    int
	to    io.Writer
	limit int64
	ended func() // may be nil

	total int64
	err   error
	done  bool
	grown bool
}

// Waking a reader costs the writing program CPU time. So once a program has
// dribbled this many short writes, the pump rests between reads, and the
// program's time stays what it would be with a file as its output.
const (
	shortRead        = 2048
	shortReadsToRest = 16
	restMilliseconds = 1
)

// quietMilliseconds is how long a run's output may wait in its pipes, unread.
const quietMilliseconds = 5

// pump copies the streams until they end, or the worker's reply is waiting on
// socket and nothing is left in them. It calls cancel when one fails or passes its limit.
// It may rest only if nothing waits to answer the output.
func pump(socket int, streams [2]*stream, buffer []byte, mayRest bool, cancel func()) error {
	shortReads := 0
	replied := false
	scheduler := yielder{time.Now()}
	for {
		scheduler.yield()
		polled := [3]unix.PollFd{{Fd: -1}, {Fd: -1}, {Fd: int32(socket), Events: unix.POLLIN}}
		for i, s := range streams {
			if !s.done {
				polled[i] = unix.PollFd{Fd: int32(s.fd), Events: unix.POLLIN}
			}
		}
		if _, err := unix.Poll(polled[:], -1); err == unix.EINTR {
			continue
		} else if err != nil {
			return err
		}
		moved := 0
		for i, s := range streams {
			if polled[i].Revents != 0 {
				moved += s.forward(buffer, cancel)
			}
		}
		// Only a poll that began after the reply came has seen all the output.
		if replied && moved == 0 || streams[0].done && streams[1].done {
			return nil
		}
		replied = polled[2].Revents != 0
		if moved == 0 || moved >= shortRead || !mayRest {
			continue
		}
		shortReads++
		if shortReads > shortReadsToRest {
			unix.Poll(polled[2:], restMilliseconds)
		}
	}
}

// forward moves what is waiting in the pipe, and returns how much that was.
func (s *stream) forward(buffer []byte, cancel func()) int {
	n, err := unix.Read(s.fd, buffer)
	for err == unix.EINTR {
		n, err = unix.Read(s.fd, buffer)
	}
	if n == 0 {
		s.done = true
		if s.ended != nil {
			s.ended()
		}
		return 0
	}
	n = max(n, 0)
	if n == len(buffer) && !s.grown {
		s.grown = true
		growPipe(s.fd)
	}
	if err == nil && s.to != nil {
		_, err = s.to.Write(buffer[:min(int64(n), s.limit-s.total)])
	}
	s.total += int64(n)
	if err != nil || s.total > s.limit {
		s.err, s.done = err, true
		cancel()
	}
	return n
}
