// Package atomicfile replaces a user's file whole or not at all.
//
// A link keeps leading to the file, and the file keeps its permissions. Devices, pipes
// and files in a folder that cannot be written to are written in place.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Write gives a file its content.
func Write(path string, data []byte) error {
	return WriteWith(path, func(to io.Writer) error {
		_, err := to.Write(data)
		return err
	})
}

// WriteWith is [Write] for content that is made as it is written.
func WriteWith(path string, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	if IsDevice(path) || err == nil && !old.Mode().IsRegular() {
		return writeInPlace(path, write)
	}
	if real, err := filepath.EvalSymlinks(path); err == nil {
		path = real
	}
	// The name is not made from the file's, which may be as long as a name can be.
	temp := filepath.Join(filepath.Dir(path), ".judge-"+rand.Text()+".tmp")
	file, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrPermission) {
		return writeInPlace(path, write)
	} else if err != nil {
		return err
	}
	defer os.Remove(temp)
	if old != nil {
		file.Chmod(old.Mode().Perm())
	}
	if err = errors.Join(write(file), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(temp, path)
}

// IsDevice goes by the name, as /dev/stdout may lead to a file that the shell has opened.
func IsDevice(path string) bool {
	return strings.HasPrefix(path, "/dev/") && !strings.HasPrefix(path, "/dev/shm/")
}

func writeInPlace(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}
