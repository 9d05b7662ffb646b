package compare

import (
	"bytes"
	"io"
)

const (
	eof = -1 // what peek returns at the end

	// margin is how many bytes a stream holds on each side of a mark.
	margin = 64

	maxEmptyReads = 100
)

// A stream is a buffered reader that can describe a place it has passed.
// After a read error it acts as if the data ended; failure tells the two apart.
type stream struct {
	src io.Reader
	err error
	buf []byte
	pos int // the next byte in buf

	start  place // where buf[0] is
	marked int   // the mark's index in buf, unless it is saved
	saved  bool  // the mark is in spot, as buf has moved on
	spot   spot
}

// A place is a position in a stream, as counts of what comes before it.
type place struct {
	lines, columns int
}

func (p place) after(b []byte) place {
	n := bytes.Count(b, []byte{'\n'})
	if n == 0 {
		return place{p.lines, p.columns + len(b)}
	}
	return place{p.lines + n, len(b) - 1 - bytes.LastIndexByte(b, '\n')}
}

// A spot is a place and up to margin bytes on each side of it.
type spot struct {
	place
	before, after []byte
}

func (s *stream) open(src io.Reader) {
	*s = stream{src: src, buf: s.buf[:0], saved: true, spot: s.spot}
	s.fill()
}

func (s *stream) failure() error {
	if s.err == io.EOF {
		return nil
	}
	return s.err
}

// fill drops what lies more than margin behind and reads until the buffer is
// full, so that no result depends on how the source splits its reads.
func (s *stream) fill() {
	if s.err != nil {
		return
	}
	s.save()
	drop := max(0, s.pos-margin)
	s.start = s.start.after(s.buf[:drop])
	s.buf = s.buf[:copy(s.buf, s.buf[drop:])]
	s.pos -= drop
	for empty := 0; s.err == nil && len(s.buf) < cap(s.buf); {
		var n int
		n, s.err = s.src.Read(s.buf[len(s.buf):cap(s.buf)])
		s.buf = s.buf[:len(s.buf)+n]
		if n > 0 {
			empty = 0
			continue
		}
		empty++
		if empty == maxEmptyReads && s.err == nil {
			s.err = io.ErrNoProgress
		}
	}
}

// rest returns the unread bytes in the buffer. It is empty only at the end.
func (s *stream) rest() []byte {
	if s.pos == len(s.buf) {
		s.fill()
	}
	return s.buf[s.pos:]
}

// ahead is like rest, but has at least margin bytes if the stream does.
func (s *stream) ahead() []byte {
	if len(s.buf)-s.pos < margin {
		s.fill()
	}
	return s.buf[s.pos:]
}

func (s *stream) peek() int {
	if s.pos == len(s.buf) {
		s.fill()
		if s.pos == len(s.buf) {
			return eof
		}
	}
	return int(s.buf[s.pos])
}

// inToken reports whether the last byte read belongs to a token.
func (s *stream) inToken() bool {
	return s.pos > 0 && !isSpace(int(s.buf[s.pos-1]))
}

// skipSpace skips white space and returns the next byte.
func (s *stream) skipSpace() int {
	for ; ; s.pos++ {
		if c := s.peek(); !isSpace(c) {
			return c
		}
	}
}

// skipSpaceInLine is like skipSpace but stops at a newline.
func (s *stream) skipSpaceInLine() int {
	for ; ; s.pos++ {
		if c := s.peek(); c == '\n' || !isSpace(c) {
			return c
		}
	}
}

// mark remembers the current place. It is cheap: the surrounding bytes are
// copied only if the buffer moves on, or when markedSpot asks for them.
func (s *stream) mark() {
	s.ahead()
	s.marked, s.saved = s.pos, false
}

func (s *stream) save() {
	if !s.saved {
		s.copySpot()
		s.saved = true
	}
}

func (s *stream) copySpot() {
	s.spot.place = s.start.after(s.buf[:s.marked])
	s.spot.before = append(s.spot.before[:0], s.buf[max(0, s.marked-margin):s.marked]...)
	s.spot.after = append(s.spot.after[:0], s.buf[s.marked:min(len(s.buf), s.marked+margin)]...)
}

// markedSpot describes the mark. The result is valid until the next mark.
func (s *stream) markedSpot() spot {
	if !s.saved {
		s.copySpot()
	}
	return s.spot
}

// moved reports whether anything was read since the mark.
func (s *stream) moved() bool { return s.saved || s.pos != s.marked }

// rewind returns to the mark, if it is still in the buffer.
func (s *stream) rewind() bool {
	if !s.saved {
		s.pos = s.marked
	}
	return !s.saved
}

func isSpace(c int) bool { return c == ' ' || '\t' <= c && c <= '\r' }

func endsToken(c int) bool { return c == eof || isSpace(c) }

func endsLine(c int) bool { return c == eof || c == '\n' }
