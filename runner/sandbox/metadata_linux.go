package sandbox

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Landlock governs opening a file, but not asking for its size or where a link
// leads. So at that level the tracer makes those calls in the program's place,
// and a file outside the view is not found. Checking the path and letting the
// call go on would not do: another thread could change the path in between.

// metadataRules hands those calls to the tracer, and refuses the two ways to get
// a file's descriptor that Landlock does not check.
func metadataRules(p policy) {
	p.set(ask(aboutStatAt), unix.SYS_NEWFSTATAT)
	p.set(ask(aboutStatx), unix.SYS_STATX)
	p.set(ask(aboutLinkAt), unix.SYS_READLINKAT)
	for number, about := range oldLookups {
		p.set(ask(about), number)
	}
	checked := func(flags int) rule {
		return when(maskedArgIs(flags, unix.O_PATH|unix.O_DIRECTORY, unix.O_PATH), fails(unix.EACCES),
			when(maskedArgIs(flags, unix.O_ACCMODE, unix.O_ACCMODE), fails(unix.EACCES), openRule(flags)))
	}
	p.set(checked(2), unix.SYS_OPENAT)
	p.set(checked(1), oldOpens...)
}

// A lookup is a call that asks about a path.
type lookup struct {
	dir    int32
	path   uint64 // an address, like answer
	flags  int
	answer uint64
}

// lookUp makes the call that tid is stopped in, and returns its result.
func (t *trace) lookUp(tid int, about question, args [5]uint64) (int64, error) {
	defer t.proc.becomeProgramUser()()
	dir := int32(args[0])
	switch about {
	case aboutStat:
		return 0, t.stat(tid, lookup{unix.AT_FDCWD, args[0], 0, args[1]})
	case aboutLstat:
		return 0, t.stat(tid, lookup{unix.AT_FDCWD, args[0], unix.AT_SYMLINK_NOFOLLOW, args[1]})
	case aboutStatAt:
		return 0, t.stat(tid, lookup{dir, args[1], int(args[3]), args[2]})
	case aboutStatx:
		return 0, t.statx(tid, lookup{dir, args[1], int(args[2]), args[4]}, int(args[3]))
	case aboutLink:
		return t.readLink(tid, lookup{unix.AT_FDCWD, args[0], unix.AT_SYMLINK_NOFOLLOW, args[1]}, int32(args[2]))
	}
	return t.readLink(tid, lookup{dir, args[1], unix.AT_SYMLINK_NOFOLLOW, args[2]}, int32(args[3]))
}

func (t *trace) stat(tid int, call lookup) error {
	fd, _, err := t.find(tid, call)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil {
		return err
	}
	return poke(tid, call.answer, bytesOf(&stat))
}

func (t *trace) statx(tid int, call lookup, mask int) error {
	fd, _, err := t.find(tid, call)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	var stat unix.Statx_t
	if err := unix.Statx(fd, "", unix.AT_EMPTY_PATH, mask, &stat); err != nil {
		return err
	}
	return poke(tid, call.answer, bytesOf(&stat))
}

func (t *trace) readLink(tid int, call lookup, room int32) (int64, error) {
	fd, path, err := t.find(tid, call)
	if err != nil {
		return 0, err
	}
	defer unix.Close(fd)
	target, err := t.proc.link(fd, "")
	if err != nil || room <= 0 {
		return 0, unix.EINVAL
	}
	if path == "/proc/self" {
		target = strconv.Itoa(t.tasks[tid].process.id)
	}
	target = target[:min(len(target), int(room))]
	return int64(len(target)), poke(tid, call.answer, []byte(target))
}

// find returns a descriptor for what a call asks about, and the path that it gave.
func (t *trace) find(tid int, call lookup) (fd int, path string, err error) {
	mayBeEmpty := call.flags&unix.AT_EMPTY_PATH != 0
	if call.path != 0 || !mayBeEmpty {
		if path, err = peekPath(tid, call.path); err != nil {
			return 0, "", err
		}
	}
	if path == "" && !mayBeEmpty {
		return 0, "", unix.ENOENT
	}
	const onlyName = unix.O_PATH | unix.O_CLOEXEC
	flags := onlyName
	if call.flags&unix.AT_SYMLINK_NOFOLLOW != 0 {
		flags |= unix.O_NOFOLLOW
	}
	task := "/proc/" + strconv.Itoa(tid) + "/"
	start, rest := ownLink(path, t.tasks[tid].process.id)
	switch {
	case start != "" && rest == "":
		fd, err = unix.Open(task+start, flags, 0)
		return fd, path, err
	case start != "":
	case strings.HasPrefix(path, "/"):
		fd, err = t.openVisible(unix.AT_FDCWD, path, flags)
		return fd, path, err
	case call.dir == unix.AT_FDCWD:
		start = "cwd"
	default:
		start = "fd/" + strconv.Itoa(int(call.dir))
	}
	dir, err := unix.Open(task+start, onlyName, 0)
	if err != nil {
		return 0, "", unix.EBADF
	}
	if rest == "" {
		return dir, path, nil
	}
	defer unix.Close(dir)
	fd, err = t.openVisible(dir, rest, flags)
	return fd, path, err
}

// ownLink splits a path that starts with one of a process's own links into that
// link's name in /proc/PID and the rest. The tracer would find its own there.
func ownLink(path string, pid int) (link, rest string) {
	if fd := slices.Index(standardStreams, path); fd >= 0 {
		return "fd/" + strconv.Itoa(fd), ""
	}
	for _, folder := range []string{"/proc/self/", "/proc/thread-self/", "/proc/" + strconv.Itoa(pid) + "/", "/dev/"} {
		below, found := strings.CutPrefix(path, folder)
		if !found {
			continue
		}
		link, rest, _ = strings.Cut(below, "/")
		if folder != "/dev/" && (link == "exe" || link == "cwd") {
			return link, strings.TrimLeft(rest, "/")
		}
		number, rest, _ := strings.Cut(rest, "/")
		if _, err := strconv.Atoi(number); link == "fd" && err == nil {
			return "fd/" + number, strings.TrimLeft(rest, "/")
		}
	}
	return "", path
}

// openVisible opens a folder, or something in the view. It judges what was
// opened, so no spelling of a path and no rename gets past it.
func (t *trace) openVisible(dir int, path string, flags int) (int, error) {
	fd, err := unix.Openat2(dir, path, &unix.OpenHow{Flags: uint64(flags), Resolve: unix.RESOLVE_NO_MAGICLINKS})
	if err != nil {
		return 0, err
	}
	var stat unix.Stat_t
	if unix.Fstat(fd, &stat) == nil && stat.Mode&unix.S_IFMT == unix.S_IFDIR {
		return fd, nil
	}
	if real, err := t.proc.link(unix.AT_FDCWD, "/proc/self/fd/"+strconv.Itoa(fd)); err == nil && t.view.shows(real) {
		return fd, nil
	}
	unix.Close(fd)
	return 0, unix.ENOENT
}
