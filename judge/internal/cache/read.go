package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"sync"
	"syscall"
)

const readBufferSize = 128 << 10

var readBuffers = sync.Pool{New: func() any { return new([readBufferSize]byte) }}

// OpenFile is os.Open. The flag means nothing to a regular file, and saves the
// four system calls in which package os would set it and take it back.
func OpenFile(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// readFile is os.ReadFile by way of OpenFile.
func readFile(path string) ([]byte, error) {
	file, err := OpenFile(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var data bytes.Buffer
	_, err = feed(&data, file)
	return data.Bytes(), err
}

// feed is io.Copy without a new buffer each time.
func feed(to io.Writer, file *os.File) (int64, error) {
	buf := readBuffers.Get().(*[readBufferSize]byte)
	defer readBuffers.Put(buf)
	// Hiding WriteTo and ReadFrom makes CopyBuffer use buf.
	return io.CopyBuffer(struct{ io.Writer }{to}, struct{ io.Reader }{file}, buf[:])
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
