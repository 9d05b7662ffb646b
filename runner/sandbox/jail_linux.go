package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"
)

// jails confines programs with namespaces. The worker is the first process of
// its PID namespace and keeps the machine's files in sight. Its folder is a
// private tmpfs, where it builds a read-only root for each set of readable
// paths.
type jails struct {
	setup   setup
	home    *home
	built   map[string]*jail
	last    *jail // the one that may have been written to
	serial  int
	lastPID *os.File // nil if the kernel has no ns_last_pid
}

type jail struct {
	cell
	scratchSize int64 // 0 while no scratch folder is mounted
}

// beforePrograms is the process ID that the first of every run follows.
const beforePrograms = 99

const inert = unix.MS_NOSUID | unix.MS_NODEV

func mount(source, target, kind string, flags uintptr, options string) error {
	if err := unix.Mount(source, target, kind, flags, options); err != nil {
		return fmt.Errorf("mount %s on %s: %w", source, target, err)
	}
	return nil
}

func newJails(s setup, home *home) (*jails, error) {
	if err := mount("none", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return nil, err
	}
	if err := mount("tmpfs", home.path, "tmpfs", inert, "mode=0700"); err != nil {
		return nil, err
	}
	j := &jails{setup: s, home: home, built: map[string]*jail{}}
	err := errors.Join(home.makeFolders(), os.Mkdir(home.workDir(), 0o755), unix.Sethostname([]byte("cairn")))
	if err == nil {
		// The worker's own /proc must show its own process IDs.
		err = mount("proc", "/proc", "proc", inert|unix.MS_NOEXEC, "")
	}
	if err != nil {
		j.release()
		return nil, err
	}
	j.lastPID, _ = os.OpenFile("/proc/sys/kernel/ns_last_pid", os.O_WRONLY, 0)
	return j, nil
}

func (j *jails) release() { unix.Unmount(j.home.path, unix.MNT_DETACH) }

func (j *jails) enter(r *request) (*cell, error) {
	key := viewKey(r.Readable)
	if j.built[key] == nil {
		built, err := j.build(r.Readable)
		if err != nil {
			return nil, fmt.Errorf("build the program's root: %w", err)
		}
		j.built[key] = built
	}
	j.last = j.built[key]
	// Otherwise a run's process ID tells how often earlier runs forked.
	j.last.setLastPID(beforePrograms)
	return &j.last.cell, j.last.renewScratch(r.Limits.Scratch)
}

func (j *jails) tidy() error {
	if j.last == nil || j.last.scratchSize == 0 {
		return nil
	}
	return j.last.renewScratch(j.last.scratchSize)
}

// renewScratch mounts a new tmpfs, unless the one there is clean and of the
// right size. It has room to spare, so that passing the limit can be seen.
func (j *jail) renewScratch(size int64) error {
	if j.scratchSize == size && !j.scratch.dirty() {
		return nil
	}
	if j.scratchSize > 0 {
		if err := unix.Unmount(j.scratch.path, unix.MNT_DETACH); err != nil {
			return fmt.Errorf("unmount the scratch folder: %w", err)
		}
		j.scratchSize = 0
	}
	options := fmt.Sprintf("mode=0700,size=%d,nr_inodes=%d",
		size+maxScratchFiles*int64(os.Getpagesize()), 2*maxScratchFiles)
	if err := mount("tmpfs", j.scratch.path, "tmpfs", inert|unix.MS_NOEXEC, options); err != nil {
		return err
	}
	j.scratchSize = size
	return j.scratch.claim()
}

func (j *jails) build(readable []string) (*jail, error) {
	j.serial++
	root := filepath.Join(j.home.path, "root"+strconv.Itoa(j.serial))
	if err := os.Mkdir(root, 0o755); err != nil {
		return nil, err
	}
	if err := mount("tmpfs", root, "tmpfs", inert, "mode=0755"); err != nil {
		return nil, err
	}
	v := newView(append(readable, systemPaths...), append(j.setup.Hidden, j.home.path))
	for _, path := range append(v.paths, devices...) {
		if err := bindReadOnly(path, root+path); err != nil {
			return nil, err
		}
	}
	if err := bindReadOnly(j.home.box(), root+"/box"); err != nil {
		return nil, err
	}
	v.links["/dev/fd"] = "/proc/self/fd"
	for fd, name := range standardStreams {
		v.links[name] = "/proc/self/fd/" + strconv.Itoa(fd)
	}
	for link, target := range v.links {
		if err := errors.Join(os.MkdirAll(filepath.Dir(root+link), 0o755), os.Symlink(target, root+link)); err != nil {
			return nil, err
		}
	}
	if err := mountProc(root + "/proc"); err != nil {
		return nil, err
	}
	if err := mount("none", root, "", unix.MS_REMOUNT|unix.MS_BIND|unix.MS_RDONLY|inert, ""); err != nil {
		return nil, err
	}
	return &jail{cell: cell{
		root:            root,
		lastPID:         j.lastPID,
		workDir:         "/box/work",
		scratch:         &scratch{path: root + "/box/work", dropRoot: j.setup.DropRoot},
		passPermissions: j.setup.DropRoot && v.closedToNobody(false),
	}}, nil
}

// mountProc shows a program its own processes and nothing else.
func mountProc(target string) error {
	if err := os.Mkdir(target, 0o755); err != nil {
		return err
	}
	const flags = inert | unix.MS_NOEXEC | unix.MS_RDONLY
	if mount("proc", target, "proc", flags, "hidepid=ptraceable,subset=pid") == nil {
		return nil
	}
	// Before Linux 5.8 the machine's statistics cannot be left out.
	return mount("/proc", target, "", unix.MS_BIND, "")
}

func bindReadOnly(source, target string) error {
	info, err := os.Stat(source)
	if err != nil {
		return err
	}
	if info.IsDir() {
		err = os.MkdirAll(target, 0o755)
	} else {
		err = errors.Join(os.MkdirAll(filepath.Dir(target), 0o755), os.WriteFile(target, nil, 0o644))
	}
	if err != nil {
		return err
	}
	if err := mount(source, target, "", unix.MS_BIND|unix.MS_REC, ""); err != nil {
		return err
	}
	attributes := &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY | unix.MOUNT_ATTR_NOSUID}
	if unix.MountSetattr(unix.AT_FDCWD, target, unix.AT_RECURSIVE, attributes) == nil {
		return nil
	}
	// Before Linux 5.12 only the top mount can be changed, and the flags that
	// it came with must be repeated.
	var stat unix.Statfs_t
	if err := unix.Statfs(target, &stat); err != nil {
		return err
	}
	flags := uintptr(stat.Flags) & (unix.MS_NODEV | unix.MS_NOEXEC)
	return mount("none", target, "", unix.MS_REMOUNT|unix.MS_BIND|unix.MS_RDONLY|unix.MS_NOSUID|flags, "")
}

func (j *jails) gaps() []string {
	var gaps []string
	if j.lastPID == nil {
		gaps = append(gaps, "Process IDs cannot be reset here, so a program can tell how often earlier ones forked.")
	}
	if unix.MountSetattr(unix.AT_FDCWD, j.home.path, 0, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_NOSUID}) != nil {
		gaps = append(gaps, "A file system mounted inside a toolchain or system folder stays writable "+
			"(Linux 5.12 closes this).")
	}
	return gaps
}

func forbidsExecution(dir string) bool {
	var stat unix.Statfs_t
	return unix.Statfs(dir, &stat) == nil && stat.Flags&unix.ST_NOEXEC != 0
}
