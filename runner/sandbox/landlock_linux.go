package sandbox

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// landlocked confines programs with Landlock: they see the machine's own file
// tree, and can open only what a rule set grants. The rule set is made here and
// applied in the child, which is why no library that restricts its caller fits.
type landlocked struct {
	setup   setup
	home    *home
	scratch *scratch
	handled unix.LandlockRulesetAttr // everything that this kernel can deny
	cells   map[string]*cell
}

const (
	readAccess = unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_READ_DIR | unix.LANDLOCK_ACCESS_FS_EXECUTE
	fileAccess = unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_WRITE_FILE |
		unix.LANDLOCK_ACCESS_FS_EXECUTE | unix.LANDLOCK_ACCESS_FS_TRUNCATE
	deviceAccess  = fileAccess &^ unix.LANDLOCK_ACCESS_FS_EXECUTE
	scratchAccess = deviceAccess | unix.LANDLOCK_ACCESS_FS_READ_DIR | unix.LANDLOCK_ACCESS_FS_REFER |
		unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_MAKE_DIR |
		unix.LANDLOCK_ACCESS_FS_REMOVE_FILE | unix.LANDLOCK_ACCESS_FS_REMOVE_DIR
)

func newLandlocked(s setup, home *home) (*landlocked, error) {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return nil, fmt.Errorf("the kernel offers no Landlock: %w", errno)
	}
	// What later versions add, the seccomp filter refuses too; both are used.
	handled := unix.LandlockRulesetAttr{Handled_access_fs: unix.LANDLOCK_ACCESS_FS_MAKE_SYM<<1 - 1}
	if version >= 2 {
		handled.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_REFER
	}
	if version >= 3 {
		handled.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	if version >= 4 {
		handled.Handled_access_net = unix.LANDLOCK_ACCESS_NET_BIND_TCP | unix.LANDLOCK_ACCESS_NET_CONNECT_TCP
	}
	if version >= 6 {
		handled.Scoped = unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET | unix.LANDLOCK_SCOPE_SIGNAL
	}
	return &landlocked{
		setup: s, home: home, handled: handled, cells: map[string]*cell{},
		scratch: &scratch{path: home.workDir(), dropRoot: s.DropRoot, onDisk: true},
	}, home.makeFolders()
}

func (l *landlocked) gaps() []string {
	return []string{
		"Landlock hides what files contain and how large they are, but a program can tell if a path exists.",
	}
}

func (l *landlocked) release() {}

// tidy drops the rule sets along with the scratch folder that they name.
func (l *landlocked) tidy() error {
	renewed, err := l.scratch.renew()
	if renewed {
		for _, c := range l.cells {
			unix.Close(c.ruleset)
		}
		clear(l.cells)
	}
	return err
}

func (l *landlocked) enter(r *request) (*cell, error) {
	if err := l.tidy(); err != nil {
		return nil, err
	}
	writable := l.scratch.path
	if r.toKeep {
		writable = l.home.box() // a snapshot outlasts the scratch folder
	}
	key := writable + "\x00" + viewKey(r.Readable)
	if c := l.cells[key]; c != nil {
		return c, nil
	}
	v := newView(append(r.Readable, systemPaths...), append(l.setup.Hidden, l.home.path))
	v.paths = append(v.paths, l.home.box())
	ruleset, err := l.newRuleset(v.paths, writable)
	if err != nil {
		return nil, fmt.Errorf("make a Landlock rule set: %w", err)
	}
	l.cells[key] = &cell{
		workDir: l.scratch.path, scratch: l.scratch, ruleset: ruleset, view: &v,
		passPermissions: l.setup.DropRoot && v.closedToNobody(true),
	}
	return l.cells[key], nil
}

func (l *landlocked) newRuleset(readable []string, writable string) (int, error) {
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET,
		uintptr(unsafe.Pointer(&l.handled)), unsafe.Sizeof(l.handled), 0)
	if errno != 0 {
		return 0, errno
	}
	grants := map[string]uint64{writable: scratchAccess}
	for _, path := range readable {
		grants[path] |= readAccess
	}
	for _, path := range devices {
		grants[path] = deviceAccess
	}
	for path, access := range grants {
		if err := grant(ruleset, path, access&l.handled.Handled_access_fs); err != nil {
			unix.Close(int(ruleset))
			return 0, fmt.Errorf("%s: %w", path, err)
		}
	}
	return int(ruleset), nil
}

func grant(ruleset uintptr, path string, access uint64) error {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil {
		return err
	}
	if stat.Mode&unix.S_IFMT != unix.S_IFDIR {
		access &= fileAccess
	}
	beneath := unix.LandlockPathBeneathAttr{Allowed_access: access, Parent_fd: int32(fd)}
	_, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH,
		uintptr(unsafe.Pointer(&beneath)), 0, 0, 0)
	if errno != 0 {
		return errno
	}
	return nil
}
