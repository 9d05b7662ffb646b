package cache

import (
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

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

// stampOf opens the file, which makes a network file system ask its server.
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
