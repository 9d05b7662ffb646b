package runner

import (
	"bytes"
	"fmt"
	"io"
	"os"
)

// A spool holds an output until a checker reads it: in memory while it is
// small, and then in a file with no name.
type spool struct {
	small []byte
	file  *os.File
	size  int64
}

func (s *spool) Write(p []byte) (n int, err error) {
	const inMemory = 1 << 20
	s.size += int64(len(p))
	if s.size <= inMemory {
		s.small = append(s.small, p...)
		return len(p), nil
	}
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "cairn-output-"); err == nil {
			os.Remove(s.file.Name())
			_, err = s.file.Write(s.small)
		}
	}
	if err == nil {
		n, err = s.file.Write(p)
	}
	if err != nil {
		return n, fmt.Errorf("keep the output for the checker in %s (TMPDIR): %w", os.TempDir(), err)
	}
	return n, nil
}

// reader returns the output from its start.
func (s *spool) reader() (io.Reader, error) {
	if s.file == nil {
		return bytes.NewReader(s.small), nil
	}
	_, err := s.file.Seek(0, io.SeekStart)
	return s.file, err
}

// Close may be called on nil.
func (s *spool) Close() {
	if s != nil && s.file != nil {
		s.file.Close()
	}
}
