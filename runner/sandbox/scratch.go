package sandbox

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

// maxScratchFiles bounds the files and folders in a scratch folder.
const maxScratchFiles = 2000

// A scratch is the folder that a program starts in and may write to. Most
// programs never touch it, so it is replaced only after one that did: its times
// are set to a fixed moment, and any use moves them.
type scratch struct {
	path     string // as the worker sees it
	dropRoot bool
	onDisk   bool // shares its space with the rest of the machine
	diskLow  bool // that space was seen to run low since the folder was filled
}

var untouched = unix.Timespec{Sec: 946684800}

// claim marks the new, empty folder as clean and gives it to the program.
func (s *scratch) claim() error {
	if s.dropRoot {
		if err := os.Chown(s.path, nobody, nobody); err != nil {
			return err
		}
	}
	return unix.UtimesNano(s.path, []unix.Timespec{untouched, untouched})
}

func (s *scratch) dirty() bool {
	var stat unix.Stat_t
	return unix.Lstat(s.path, &stat) != nil || stat.Mtim != untouched || stat.Atim != untouched
}

// renew replaces a scratch folder that is a plain folder, if it was used, and
// reports whether it did.
func (s *scratch) renew() (bool, error) {
	if !s.dirty() {
		return false, nil
	}
	err := removeTree(s.path)
	if err == nil {
		err = os.Mkdir(s.path, 0o700)
	}
	if err == nil {
		err = s.claim()
	}
	if err != nil {
		return true, fmt.Errorf("renew the scratch folder: %w", err)
	}
	return true, nil
}

// fill copies in a request's files and data, and makes the folders that it
// expects files in.
func (s *scratch) fill(r *request, data []*os.File) error {
	s.diskLow = false
	// A folder may list its files in the order that they were made in.
	files := slices.Sorted(maps.Keys(r.Files))
	names := slices.Concat(files, r.Data, r.Collect)
	if r.Keep != "" {
		names = append(names, KeepDir+"/any")
	}
	if len(names) == 0 {
		return nil
	}
	for _, name := range names {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(s.path, name)), 0o755); err != nil {
			return err
		}
	}
	for _, name := range files {
		if err := copyFile(filepath.Join(s.path, name), r.Files[name], 0o644); err != nil {
			return err
		}
	}
	for i, name := range r.Data {
		if err := createFile(filepath.Join(s.path, name), data[i], 0o644); err != nil {
			return err
		}
	}
	if !s.dropRoot {
		return nil
	}
	return walk(unix.AT_FDCWD, s.path, func(dir int, name string, _ *unix.Stat_t) error {
		return unix.Fchownat(dir, name, nobody, nobody, unix.AT_SYMLINK_NOFOLLOW)
	})
}

// overflows reports whether the folder holds more than limit bytes, or too
// many files. Holes count, as copying a file would fill them.
func (s *scratch) overflows(limit int64) bool {
	if !s.dirty() {
		return false
	}
	full := errors.New("full")
	files := 0
	err := walk(unix.AT_FDCWD, s.path, func(_ int, _ string, stat *unix.Stat_t) error {
		if stat.Mode&unix.S_IFMT == unix.S_IFREG {
			limit -= stat.Size
		}
		files++
		if limit < 0 || files > maxScratchFiles {
			return full
		}
		return nil
	})
	return limit < 0 || err == full || errors.Is(err, unix.EMFILE)
}

// watchDisk notes if the disk is nearly full. By the end of the run, this program
// or another may have removed what filled it.
func (s *scratch) watchDisk() {
	const leastBytes, leastFiles = 16 << 20, maxScratchFiles
	var disk unix.Statfs_t
	if !s.onDisk || unix.Statfs(s.path, &disk) != nil {
		return
	}
	// A file system with no fixed number of either reports a total of 0.
	if disk.Blocks > 0 && disk.Bavail*uint64(disk.Bsize) < leastBytes || disk.Files > 0 && disk.Ffree < leastFiles {
		s.diskLow = true
	}
}

// hindrance says so if the program that has just run may have lacked room on the disk.
func (s *scratch) hindrance() string {
	if !s.onDisk {
		return ""
	}
	s.watchDisk()
	if s.dirty() {
		// A quota shows only when something is written.
		trial := filepath.Join(filepath.Dir(s.path), "trial")
		s.diskLow = os.WriteFile(trial, make([]byte, 4096), 0o600) != nil || s.diskLow
		os.Remove(trial)
	} else if s.diskLow {
		// Where not even a name can be made, a program's attempt leaves no trace.
		var disk unix.Statfs_t
		s.diskLow = unix.Statfs(s.path, &disk) == nil && (disk.Bavail == 0 || disk.Files > 0 && disk.Ffree == 0)
	}
	if !s.diskLow {
		return ""
	}
	return fmt.Sprintf("the disk that holds %s is full: free some space, or set TMPDIR", s.path)
}

// keep copies the regular files below KeepDir to target.
func (s *scratch) keep(target string) error {
	source := filepath.Join(s.path, KeepDir)
	if info, err := os.Lstat(source); err != nil || !info.IsDir() {
		return nil
	}
	return copyTree(target, source)
}

// collect opens those of the names that are regular files.
func (s *scratch) collect(names []string) (found []string, fds []int, err error) {
	for _, name := range names {
		fd, err := openRegular(s.path, name)
		if err != nil {
			closeAll(fds...)
			return nil, nil, fmt.Errorf("open the program's %s: %w", name, err)
		}
		if fd >= 0 {
			found, fds = append(found, name), append(fds, fd)
		}
	}
	return found, fds, nil
}
