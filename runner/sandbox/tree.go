package sandbox

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// This file walks, copies and removes trees that a program may have shaped.
// Nothing here follows a link, opens a FIFO, or depends on a path's length or
// a folder's permissions.

const openFolder = unix.O_RDONLY | unix.O_DIRECTORY | unix.O_NOFOLLOW | unix.O_CLOEXEC

// A visitor sees an entry of the folder dir, after any entries inside it.
type visitor func(dir int, name string, stat *unix.Stat_t) error

// walk visits everything below the folder name in dir. Entries that vanish
// meanwhile are passed over.
func walk(dir int, name string, visit visitor) error {
	fd, err := unix.Openat(dir, name, openFolder, 0)
	if err != nil {
		return err
	}
	folder := os.NewFile(uintptr(fd), name)
	defer folder.Close()
	names, err := folder.Readdirnames(-1)
	if err != nil {
		return err
	}
	for _, name := range names {
		var stat unix.Stat_t
		err := unix.Fstatat(fd, name, &stat, unix.AT_SYMLINK_NOFOLLOW)
		if err == nil && stat.Mode&unix.S_IFMT == unix.S_IFDIR {
			if stat.Mode&0o700 != 0o700 {
				unix.Fchmodat(fd, name, 0o700, 0)
			}
			err = walk(fd, name, visit)
		}
		if err == nil {
			err = visit(fd, name, &stat)
		}
		if err != nil && !errors.Is(err, unix.ENOENT) && !errors.Is(err, unix.ENOTDIR) {
			return err
		}
	}
	return nil
}

func removeTree(path string) error {
	os.Chmod(path, 0o700)
	err := walk(unix.AT_FDCWD, path, func(dir int, name string, stat *unix.Stat_t) error {
		if stat.Mode&unix.S_IFMT == unix.S_IFDIR {
			return unix.Unlinkat(dir, name, unix.AT_REMOVEDIR)
		}
		return unix.Unlinkat(dir, name, 0)
	})
	if err == nil {
		err = unix.Rmdir(path)
	}
	if err != nil && err != unix.ENOENT {
		return &fs.PathError{Op: "remove", Path: path, Err: err}
	}
	return nil
}

// treeSize returns the size of what can be found below path.
func treeSize(path string) (size int64) {
	walk(unix.AT_FDCWD, path, func(_ int, _ string, stat *unix.Stat_t) error {
		size += stat.Size
		return nil
	})
	return size
}

// copyTree copies the folders and regular files below source, which nothing
// may be changing, into the folder target. All copies are executable.
func copyTree(target, source string) error {
	entries, err := os.ReadDir(source)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		from, to := filepath.Join(source, entry.Name()), filepath.Join(target, entry.Name())
		if entry.IsDir() {
			if err = os.Mkdir(to, 0o755); err == nil {
				err = copyTree(to, from)
			}
		} else if entry.Type().IsRegular() {
			err = copyFile(to, from, 0o755)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func copyFile(target, source string, mode fs.FileMode) error {
	from, err := os.OpenFile(source, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer from.Close()
	return createFile(target, from, mode)
}

func createFile(target string, from io.Reader, mode fs.FileMode) error {
	to, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}

// openRegular opens a regular file below dir, which nothing may be changing. It
// returns -1 if there is none that can be read.
func openRegular(dir, name string) (int, error) {
	var info fs.FileInfo
	var err error
	for part := range strings.SplitSeq(filepath.Clean(name), "/") {
		dir = filepath.Join(dir, part)
		if info, err = os.Lstat(dir); err != nil || !info.IsDir() && !info.Mode().IsRegular() {
			return -1, nil
		}
	}
	if info.IsDir() {
		return -1, nil
	}
	fd, err := unix.Open(dir, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err == unix.EACCES {
		return -1, nil
	}
	return fd, err
}
