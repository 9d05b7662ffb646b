package runner

import (
	"bytes"
	"io"

	"cairn/runner/compare"
)

// smallOutput is how much output is gathered before comparing begins. Most
// outputs end sooner, and cost no goroutine.
const smallOutput = 64 << 10

// A comparison is a writer that checks what it is given against an answer. It
// takes all the output even after a mismatch, because a program that goes on
// to crash or overrun gets that verdict instead.
type comparison struct {
	rule   compare.Rule
	answer io.Reader

	start    []byte
	rest     *io.PipeWriter
	done     chan struct{}
	mismatch *compare.Mismatch
	err      error
}

func (c *comparison) Write(p []byte) (int, error) {
	if c.rest == nil && len(c.start)+len(p) <= smallOutput {
		c.start = append(c.start, p...)
		return len(p), nil
	}
	if c.rest == nil {
		var rest *io.PipeReader
		rest, c.rest = io.Pipe()
		c.done = make(chan struct{})
		go func() {
			defer close(c.done)
			defer rest.Close()
			c.mismatch, c.err = c.rule.Compare(io.MultiReader(bytes.NewReader(c.start), rest), c.answer)
		}()
	}
	c.rest.Write(p) // fails only once the comparison has its result
	return len(p), nil
}

// finish ends the output and returns the result.
func (c *comparison) finish() (*compare.Mismatch, error) {
	if c.rest == nil {
		return c.rule.Compare(bytes.NewReader(c.start), c.answer)
	}
	c.rest.Close()
	<-c.done
	return c.mismatch, c.err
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
