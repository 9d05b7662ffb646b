package cache

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// OpenFile is os.Open, but does not wait for the writer of a pipe.
func OpenFile(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0)
}

// HashFile returns the SHA-256 of a file's content, in hexadecimal.
func HashFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// settled is how long ago a file must have changed for its times to vouch for
// it: a later change then gets another time, even on a file system that counts
// in steps of two seconds.
var settled = 3 * time.Second

// HashLargeFile is [HashFile], but does not read a file again while its inode,
// size and times stay the same. Unlike the modification time, the change time
// cannot be set back.
func (c *Cache) HashLargeFile(path string) (hash string, err error) {
	const kind = "hashes"
	before, old := stampOf(path)
	if old && c.Load(kind, before, &hash) {
		return hash, nil
	}
	if hash, err = HashFile(path); err != nil {
		return "", err
	}
	if after, _ := stampOf(path); old && after == before {
		c.Store(kind, before, hash) // if this fails, it is merely read again
	}
	return hash, nil
}

// stampOf returns a key that changes when the file does, and whether the file has
// settled. It opens the file, which makes a network file system ask its server.
func stampOf(path string) (stamp Key, old bool) {
	file, err := OpenFile(path)
	if err != nil {
		return stamp, false
	}
	defer file.Close()
	var s unix.Stat_t
	if unix.Fstat(int(file.Fd()), &s) != nil || s.Mode&unix.S_IFMT != unix.S_IFREG {
		return stamp, false
	}
	host, _ := os.Hostname() // machines that share a home folder number their disks alike
	return KeyOf(host, path, fmt.Sprint(s.Dev, s.Ino, s.Size, s.Mtim, s.Ctim)),
		time.Since(time.Unix(s.Ctim.Unix())) > settled && time.Since(time.Unix(s.Mtim.Unix())) > settled
}
