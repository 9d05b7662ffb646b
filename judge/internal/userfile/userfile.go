// Package userfile looks at files that users supplied. Nothing here waits on a named
// pipe or reads without a bound, and each error is a fault with its fix.
package userfile

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"cairn/judge/internal/fault"

	"golang.org/x/sys/unix"
)

// Stem returns a path's last name without its extension.
func Stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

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

// Check returns an error unless path is a file that can be read to its end.
// Opening a named pipe would wait for ever.
func Check(path string) error {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return fault.Of(path, "is not a regular file").WithFix("replace or remove it")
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
		return fault.Of(path, "is a link to nothing").WithFix("repair or remove it")
	case errors.Is(err, syscall.ENOTDIR):
		return fault.Of(path, "is not a folder").WithFix("make it one, or remove it")
	}
	cause := cmp.Or(errors.Unwrap(err), err)
	return fault.Of(path, "cannot be read (%w)", cause).WithFix("check its owner and permissions")
}

// ReadStart returns up to most bytes of a file.
func ReadStart(path string, most int64) ([]byte, error) {
	if err := Check(path); err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, Unreadable(path, err)
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, most))
}
