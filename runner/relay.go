package runner

import (
	"bytes"
	"fmt"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// A relay carries one side of a dialogue into the other's standard input. A
// reader that has ended holds nobody up.
type relay struct {
	out, in *os.File // the pipe's ends
	room    int64    // how much may wait before the writer has to

	mu       sync.Mutex
	drained  sync.Cond
	backlog  [][]byte // being written by flush, which runs while there is any
	waiting  int64
	finished bool
}

func newRelay(room int64) (*relay, error) {
	out, in, err := os.Pipe()
	if err == nil {
		// Programs reopen /dev/stdin, and may run as another user.
		out.Chmod(0o444)
	}
	r := &relay{out: out, in: in, room: room}
	r.drained.L = &r.mu
	return r, err
}

func (r *relay) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for r.waiting > r.room && !r.finished {
		r.drained.Wait()
	}
	if r.finished {
		return len(p), nil
	}
	sent := 0
	if pipe, err := r.in.SyscallConn(); err == nil && len(r.backlog) == 0 {
		pipe.Write(func(fd uintptr) bool {
			n, _ := unix.Write(int(fd), p)
			sent = max(n, 0)
			return true
		})
	}
	if sent < len(p) {
		r.waiting += int64(len(p) - sent)
		r.backlog = append(r.backlog, bytes.Clone(p[sent:]))
		if len(r.backlog) == 1 {
			go r.flush()
		}
	}
	return len(p), nil
}

func (r *relay) flush() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for len(r.backlog) > 0 {
		next := r.backlog[0]
		r.mu.Unlock()
		_, err := r.in.Write(next)
		r.mu.Lock()
		r.backlog[0], r.backlog = nil, r.backlog[1:]
		if err != nil {
			r.backlog, r.finished = nil, true
		}
		r.waiting -= int64(len(next))
		r.drained.Broadcast()
	}
	if r.finished {
		r.in.Close()
	}
}

// finish lets the reader see the end of its input, after what it was sent.
func (r *relay) finish() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.drained.Broadcast()
	r.finished = true
	if len(r.backlog) == 0 {
		r.in.Close()
	}
}

// unread reports whether the reader has yet to take something.
func (r *relay) unread() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	polled := []unix.PollFd{{Fd: int32(r.out.Fd()), Events: unix.POLLIN}}
	_, err := unix.Poll(polled, 0)
	return len(r.backlog) > 0 || err != nil || polled[0].Revents&unix.POLLIN != 0
}

func (r *relay) close() {
	r.in.Close()
	r.out.Close()
}

// A transcript records a dialogue: its start, its end, and when it last moved.
type transcript struct {
	mu         sync.Mutex
	start, end []byte
	cut        bool
	speaker    string // whose line is unfinished
	last       time.Time
}

// A voice writes one side's lines to a transcript, each after its mark.
type voice struct {
	*transcript
	mark string
}

const transcriptRoom = 16 << 10 // for each of the start and the end

func (v voice) Write(p []byte) (int, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.last = time.Now()
	for line := range bytes.Lines(p) {
		if v.speaker != v.mark {
			if v.speaker != "" {
				v.end = append(v.end, '\n')
			}
			v.end = append(v.end, v.mark...)
		}
		v.end = append(v.end, line...)
		v.speaker = v.mark
		if line[len(line)-1] == '\n' {
			v.speaker = ""
		}
	}
	if v.start == nil && len(v.end) > transcriptRoom {
		v.start, v.end = v.end[:transcriptRoom:transcriptRoom], v.end[transcriptRoom:]
	}
	if len(v.end) > 2*transcriptRoom {
		v.end, v.cut = append(v.end[:0], v.end[len(v.end)-transcriptRoom:]...), true
	}
	return len(p), nil
}

// quiet returns how long it is since either side spoke.
func (t *transcript) quiet() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	return time.Since(t.last)
}

func (t *transcript) String() string {
	if !t.cut {
		return string(t.start) + string(t.end)
	}
	_, end, _ := bytes.Cut(t.end, []byte{'\n'})
	return fmt.Sprintf("%s\n...\n%s", bytes.TrimSuffix(t.start, []byte{'\n'}), end)
}
