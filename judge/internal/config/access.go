package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// Exists reports whether anything has that path, even a link to nothing.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsFolder reports whether path leads to a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// CheckFile returns an error unless path is a file that can be read to its end.
// Opening a named pipe would wait for ever.
func CheckFile(path string) error {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file: replace or remove it", path)
	}
	if err == nil {
		err = unix.Access(path, unix.R_OK)
	}
	return Unreadable(path, err)
}

// Unreadable adds the fix to the error of reading a path that a folder lists.
func Unreadable(path string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ELOOP):
		return fmt.Errorf("%s is a link to nothing: repair or remove it", path)
	case errors.Is(err, syscall.ENOTDIR):
		return fmt.Errorf("%s is not a folder: make it one, or remove it", path)
	}
	return fmt.Errorf("%s cannot be read (%w): check its owner and permissions", path, cmp.Or(errors.Unwrap(err), err))
}
