package runner

import (
	"bytes"
	"io"
	"iter"

	"cairn/runner/compare"
)

// smallOutput is how much output is gathered before comparing begins. Most
// outputs end sooner, and cost no coroutine.
const smallOutput = 64 << 10

// A comparison is a writer that checks what it is given against an answer. It
// takes all the output even after a mismatch, because a program that goes on
// to crash or overrun gets that verdict instead.
//
// The comparing is a coroutine of the writer. A goroutine would wake another
// thread for each write, which takes the program's core away.
type comparison struct {
	rule   compare.Rule
	answer io.Reader

	start    []byte
	rest     handover
	resume   func() (struct{}, bool)
	end      func()
	mismatch *compare.Mismatch
	err      error
}

func (c *comparison) Write(p []byte) (int, error) {
	if c.resume == nil && len(c.start)+len(p) <= smallOutput {
		c.start = append(c.start, p...)
		return len(p), nil
	}
	if c.resume == nil {
		c.resume, c.end = iter.Pull(func(pause func(struct{}) bool) {
			c.rest.pause = pause
			c.mismatch, c.err = c.rule.Compare(io.MultiReader(bytes.NewReader(c.start), &c.rest), c.answer)
		})
	}
	c.rest.unread = p
	c.resume() // does nothing once the comparison has its result
	return len(p), nil
}

// finish ends the output and returns the result.
func (c *comparison) finish() (*compare.Mismatch, error) {
	if c.resume == nil {
		return c.rule.Compare(bytes.NewReader(c.start), c.answer)
	}
	c.end()
	return c.mismatch, c.err
}

// A handover is a reader that pauses its coroutine until there is more.
type handover struct {
	unread []byte
	pause  func(struct{}) bool // false at the end
}

func (h *handover) Read(p []byte) (int, error) {
	for len(h.unread) == 0 {
		if !h.pause(struct{}{}) {
			return 0, io.EOF
		}
	}
	n := copy(p, h.unread)
	h.unread = h.unread[n:]
	return n, nil
}

// tailSize holds the longest stack trace that a runtime prints.
const tailSize = 128 << 10

// A tail is a writer that remembers the end of what it is given.
type tail struct{ data []byte }

func (t *tail) Write(p []byte) (int, error) {
	if len(t.data) > 2*tailSize {
		t.data = append(t.data[:0], t.data[len(t.data)-tailSize:]...)
	}
	t.data = append(t.data, p...)
	return len(p), nil
}

func (t *tail) String() string { return string(t.data[max(0, len(t.data)-tailSize):]) }
