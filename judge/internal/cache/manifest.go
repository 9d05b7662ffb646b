package cache

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
)

const (
	dataName     = "data"
	manifestName = "manifest"

	blockSize = 4 << 10
)

// The checksums guard against accidents, not forgery, and CRC-32C keeps up
// with the page cache.
var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// onDisk estimates the space that a file of the given size takes.
func onDisk(size int64) int64 { return max(1, (size+blockSize-1)/blockSize) * blockSize }

// describe returns the manifest of a folder entry as it is now: a line with its
// size, a line with its name, and a line for everything in its data folder.
func describe(entry, name string) (manifest []byte, size int64, err error) {
	var lines []byte
	err = filepath.WalkDir(filepath.Join(entry, dataName), func(path string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		var content string
		var length int64
		switch d.Type() {
		case fs.ModeDir:
			content = "folder"
		case fs.ModeSymlink:
			content, err = os.Readlink(path)
			content = "link " + strconv.Quote(content)
		case 0:
			content, length, err = describeFile(path)
		default:
			err = fmt.Errorf("%s is not a file, a folder or a link", path)
		}
		size += onDisk(length)
		lines = fmt.Appendf(lines, "%q %s\n", path[len(entry)+1:], content)
		return err
	})
	size += blockSize + onDisk(int64(len(lines))) // the entry's own folder, and this manifest
	return fmt.Appendf(nil, "%d\n%s\n%s", size, name, lines), size, err
}

func describeFile(path string) (content string, length int64, err error) {
	file, err := os.Open(path)
	if err != nil {
		return "", 0, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", 0, err
	}
	sum := crc32.New(castagnoli)
	length, err = io.CopyN(sum, file, info.Size()) // a small file gets a small buffer
	kind := "file"
	if info.Mode()&0o100 != 0 {
		kind = "program"
	}
	return fmt.Sprintf("%s %d %08x", kind, length, sum.Sum32()), length, err
}

func writeManifest(entry, name string) (size int64, err error) {
	manifest, size, err := describe(entry, name)
	if err != nil {
		return 0, err
	}
	return size, os.WriteFile(filepath.Join(entry, manifestName), manifest, 0o600)
}

// sound reports whether a folder entry holds just what was published. It fails
// if this process lacks the means to tell, which is no reason to replace an
// entry that others may be using.
func sound(entry, name string) (bool, error) {
	var actual []byte
	recorded, err := os.ReadFile(filepath.Join(entry, manifestName))
	if err == nil {
		actual, _, err = describe(entry, name)
	}
	if errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) || errors.Is(err, syscall.ENOMEM) {
		return false, err
	}
	return err == nil && bytes.Equal(recorded, actual), nil
}

// readCount reads the number on the first line of a file.
func readCount(path string) (int64, bool) {
	data, err := os.ReadFile(path)
	line, _, whole := bytes.Cut(data, []byte("\n"))
	n, parseErr := strconv.ParseInt(string(line), 10, 64)
	return n, err == nil && whole && parseErr == nil && n >= 0
}
