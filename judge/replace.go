package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// replaceFile writes a file whole or not at all.
func replaceFile(path string, data []byte) error { return replaceFileWith(path, writing(data)) }

func writing(data []byte) func(io.Writer) error {
	return func(to io.Writer) error {
		_, err := to.Write(data)
		return err
	}
}

// replaceFileWith is replaceFile for content that is made as it is written. Devices,
// pipes and files in a folder that cannot be written to are written in place.
func replaceFileWith(path string, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	if isDevice(path) || err == nil && !old.Mode().IsRegular() {
		return writeInPlace(path, write)
	}
	if real, err := filepath.EvalSymlinks(path); err == nil {
		path = real
	}
	temp := filepath.Join(filepath.Dir(path), fmt.Sprintf(".judge-%d.tmp", os.Getpid()))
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

func isDevice(path string) bool {
	return strings.HasPrefix(path, "/dev/") && !strings.HasPrefix(path, "/dev/shm/")
}

func writeInPlace(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}
