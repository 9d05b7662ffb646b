package sandbox

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// nobody is the user and group that programs run as under root.
const nobody = 65534

const homePrefix = "cairn-sandbox-"

// stashSize is how many programs a worker keeps copies of, besides the one
// that it shows.
const stashSize = 4

// largestStashed bounds each of those, as under namespaces they take memory.
const largestStashed = 128 << 20

// A home is a worker's own folder:
//
//	box/program   the program being run
//	box/work      the scratch folder
//	stash/N       programs run lately, which no program can see
//
// Programs are copied, not linked, so that nothing a run does reaches the
// original, and moved by rename, so that one set of rules serves them all.
type home struct {
	path     string
	lock     *os.File // held while the worker lives
	dropRoot bool

	shown  string // the folder that box/program is a copy of
	large  bool   // that copy is not to be stashed
	stash  []stashed
	serial int
}

type stashed struct{ source, copy string }

func newHome(s setup) (*home, error) {
	var failures []error
	for _, parent := range s.TempDirs {
		// Under namespaces the folder is only a mount point.
		if s.Isolation != Namespaces && forbidsExecution(parent) {
			failures = append(failures, fmt.Errorf("%s is mounted noexec", parent))
			continue
		}
		h, err := makeHome(parent)
		if err == nil {
			h.dropRoot = s.DropRoot
			sweep(parent)
			return h, nil
		}
		failures = append(failures, err)
	}
	return nil, fmt.Errorf("no folder to run programs in (set TMPDIR to one that is writable and allows execution): %w",
		errors.Join(failures...))
}

func makeHome(parent string) (*home, error) {
	parent, err := filepath.EvalSymlinks(parent)
	if err != nil {
		return nil, err
	}
	// The name is always as long, since interpreters keep paths among their objects.
	path := filepath.Join(parent, fmt.Sprintf("%s%020d", homePrefix, rand.Uint64()))
	if err := os.Mkdir(path, 0o700); err != nil {
		return nil, err
	}
	lock, err := os.Open(path)
	if err != nil {
		os.Remove(path)
		return nil, err
	}
	// On a file system without locks, sweep cannot take one either.
	unix.Flock(int(lock.Fd()), unix.LOCK_EX)
	return &home{path: path, lock: lock}, nil
}

// sweep removes the folders of this user's workers that were killed. A folder
// under a minute old may belong to one that has yet to lock it.
func sweep(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if matched, _ := filepath.Match(homePrefix+"[0-9]*", entry.Name()); !matched {
			continue
		}
		path := filepath.Join(parent, entry.Name())
		fd, err := unix.Open(path, openFolder, 0)
		if err != nil {
			continue
		}
		var stat unix.Stat_t
		if unix.Fstat(fd, &stat) == nil && int(stat.Uid) == os.Geteuid() &&
			time.Since(time.Unix(stat.Mtim.Unix())) > time.Minute &&
			unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB) == nil {
			removeTree(path)
		}
		unix.Close(fd)
	}
}

// makeFolders makes those inside the home.
func (h *home) makeFolders() error {
	if h.dropRoot {
		if err := errors.Join(os.Chown(h.path, -1, nobody), os.Chmod(h.path, 0o710)); err != nil {
			return err
		}
	}
	return errors.Join(
		os.MkdirAll(h.programDir(), 0o755),
		os.Mkdir(filepath.Join(h.path, "stash"), 0o700),
	)
}

func (h *home) box() string        { return filepath.Join(h.path, "box") }
func (h *home) programDir() string { return filepath.Join(h.path, "box", "program") }
func (h *home) workDir() string    { return filepath.Join(h.path, "box", "work") }

// show makes box/program a copy of source, or empty if source is "".
func (h *home) show(source string) error {
	if source == h.shown {
		return nil
	}
	var next string
	var large bool
	if i := slices.IndexFunc(h.stash, func(s stashed) bool { return s.source == source }); i >= 0 {
		next = h.stash[i].copy
		h.stash = slices.Delete(h.stash, i, i+1)
	} else {
		next = h.newStashPath()
		err := os.Mkdir(next, 0o755)
		if err == nil && source != "" {
			err = copyTree(next, source)
			large = treeSize(next) > largestStashed
		}
		if err != nil {
			removeTree(next)
			return err
		}
	}
	previous := stashed{h.shown, h.newStashPath()}
	if err := unix.Rename(h.programDir(), previous.copy); err != nil {
		return err
	}
	if err := unix.Rename(next, h.programDir()); err != nil {
		return errors.Join(err, unix.Rename(previous.copy, h.programDir()))
	}
	wasLarge := h.large
	h.shown, h.large = source, large
	if wasLarge {
		return removeTree(previous.copy)
	}
	h.stash = append(h.stash, previous)
	if len(h.stash) <= stashSize {
		return nil
	}
	oldest := h.stash[0].copy
	h.stash = slices.Delete(h.stash, 0, 1)
	return removeTree(oldest)
}

func (h *home) newStashPath() string {
	h.serial++
	return filepath.Join(h.path, "stash", strconv.Itoa(h.serial))
}

func (h *home) remove() {
	removeTree(h.path)
	h.lock.Close()
}
