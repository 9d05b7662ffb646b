package sandbox

import (
	"errors"
	"fmt"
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
	about  question // aboutStatAt, aboutStatx or aboutLinkAt
	dir    int32
	path   uint64 // an address, like answer
	flags  int
	answer uint64
	extra  int32 // the fields that statx wants, or the room for a link's target
}

func newLookup(about question, args [5]uint64) lookup {
	const here, noFollow = unix.AT_FDCWD, unix.AT_SYMLINK_NOFOLLOW
	switch about {
	case aboutStat:
		return lookup{aboutStatAt, here, args[0], 0, args[1], 0}
	case aboutLstat:
		return lookup{aboutStatAt, here, args[0], noFollow, args[1], 0}
	case aboutStatAt:
		return lookup{about, int32(args[0]), args[1], int(args[3]), args[2], 0}
	case aboutStatx:
		return lookup{about, int32(args[0]), args[1], int(args[2]), args[4], int32(args[3])}
	case aboutLink:
		return lookup{aboutLinkAt, here, args[0], noFollow, args[1], int32(args[2])}
	}
	return lookup{about, int32(args[0]), args[1], noFollow, args[2], int32(args[3])}
}

// lookUp deals with the call that tid is stopped in.
func (t *trace) lookUp(tid int, call lookup, regs *registers) (err error) {
	var path string
	if call.path != 0 || call.flags&unix.AT_EMPTY_PATH == 0 {
		path, err = peekPath(tid, call.path)
	}
	var result int64
	if err == nil {
		// Some C libraries make every fstat such a call, with an empty path. A program
		// with one thread has nothing that could change the path.
		if len(t.tasks) == 1 && path == "" {
			return nil
		}
		result, err = t.callInstead(tid, call, path)
	}
	var failure unix.Errno
	if errors.As(err, &failure) {
		result = -int64(failure)
	}
	if failure == unix.EMFILE || failure == unix.ENFILE || failure == unix.ENOMEM {
		return fmt.Errorf("look up a path for the program: %w", err)
	}
	return regs.skip(tid, result)
}

// callInstead makes the call, and returns its result.
func (t *trace) callInstead(tid int, call lookup, path string) (int64, error) {
	defer t.proc.becomeProgramUser()()
	fd, err := t.find(tid, call, path)
	if err != nil {
		return 0, err
	}
	defer unix.Close(fd)
	switch call.about {
	case aboutStatAt:
		var stat unix.Stat_t
		if err := unix.Fstat(fd, &stat); err != nil {
			return 0, err
		}
		return 0, poke(tid, call.answer, bytesOf(&stat))
	case aboutStatx:
		var stat unix.Statx_t
		if err := unix.Statx(fd, "", unix.AT_EMPTY_PATH, int(call.extra), &stat); err != nil {
			return 0, err
		}
		return 0, poke(tid, call.answer, bytesOf(&stat))
	}
	target, err := t.proc.link(fd, "")
	if err != nil || call.extra <= 0 {
		return 0, unix.EINVAL
	}
	if path == "/proc/self" {
		target = strconv.Itoa(t.tasks[tid].process.id)
	}
	target = target[:min(len(target), int(call.extra))]
	return int64(len(target)), poke(tid, call.answer, []byte(target))
}

// find returns a descriptor for what a call asks about.
func (t *trace) find(tid int, call lookup, path string) (int, error) {
	if path == "" && call.flags&unix.AT_EMPTY_PATH == 0 {
		return 0, unix.ENOENT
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
		return unix.Open(task+start, flags, 0)
	case start != "":
	case strings.HasPrefix(path, "/"):
		return t.openVisible(unix.AT_FDCWD, path, flags)
	case call.dir == unix.AT_FDCWD:
		start = "cwd"
	default:
		start = "fd/" + strconv.Itoa(int(call.dir))
	}
	dir, err := unix.Open(task+start, onlyName, 0)
	if err == unix.ENOENT {
		return 0, unix.EBADF
	}
	if err != nil || rest == "" {
		return dir, err
	}
	defer unix.Close(dir)
	return t.openVisible(dir, rest, flags)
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
