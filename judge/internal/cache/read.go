package cache

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"sync"
	"syscall"
)

const readBufferSize = 128 << 10

var readBuffers = sync.Pool{New: func() any { return new([readBufferSize]byte) }}

// openFile is os.Open. The flag means nothing to a regular file, and saves the
// four system calls in which package os would set it and take it back.
func openFile(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// feed is io.Copy without a new buffer each time.
func feed(to io.Writer, file *os.File) (int64, error) {
	buf := readBuffers.Get().(*[readBufferSize]byte)
	defer readBuffers.Put(buf)
	// Hiding the file's WriteTo makes CopyBuffer use buf.
	return io.CopyBuffer(to, struct{ io.Reader }{file}, buf[:])
}

// HashFile returns the SHA-256 of a file's content, in hexadecimal.
func HashFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = feed(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}
