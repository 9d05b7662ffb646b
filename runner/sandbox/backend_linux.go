package sandbox

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A confinement is one isolation level's way of hiding the machine's files.
type confinement interface {
	// enter returns the cell for a request, with a clean scratch folder.
	enter(r *request) (*cell, error)
	tidy() error
	release()
	gaps() []string
}

// A cell is the surroundings that a program starts in.
type cell struct {
	root            string // the folder to make its root, if any
	workDir         string // the scratch folder as the program sees it
	scratch         *scratch
	ruleset         int   // a Landlock rule set, or 0
	view            *view // what that rule set grants
	passPermissions bool
	lastPID         *os.File // ns_last_pid, if process IDs can be chosen
}

// setLastPID gives the next process the first free ID after that one.
func (c *cell) setLastPID(pid int) {
	if c.lastPID != nil {
		c.lastPID.WriteAt(strconv.AppendInt(nil, int64(pid), 10), 0)
	}
}

// unconfined is isolation level None.
type unconfined struct{ cell }

func (u *unconfined) enter(*request) (*cell, error) { return &u.cell, u.tidy() }
func (u *unconfined) release()                      {}
func (u *unconfined) gaps() []string                { return []string{noConfinement} }

func (u *unconfined) tidy() error {
	_, err := u.scratch.renew()
	return err
}

// traced is the Linux back end.
type traced struct {
	confinement
	setup     setup
	home      *home
	filters   map[filterKind]*unix.SockFprog
	proc      *procFS
	snapshots snapshots

	// These two are for the request last prepared.
	cell *cell
	from *snapshot // nil if it starts as usual

	last *trace // nil before the first run
}

func newBackend(s setup, home *home) (backend, []string, error) {
	// Programs inherit both from this thread.
	unix.PthreadSigmask(unix.SIG_SETMASK, new(unix.Sigset_t), nil)
	addressGaps := fixAddresses()
	if s.Portable {
		return newPortable(home, addressGaps)
	}
	t, err := newTraced(s, home)
	if err != nil && s.Isolation == None {
		os.Remove(home.path + "/stash")
		return newPortable(home, addressGaps)
	}
	if err != nil {
		return nil, nil, err
	}
	gaps := append(t.gaps(), addressGaps...)
	if s.Isolation == Landlock && !s.DropRoot && os.Geteuid() == 0 {
		gaps = append(gaps, "This root cannot change user, so programs run as root without capabilities.")
		if len(addressGaps) == 0 && !hasCapabilities(unix.CAP_SETPCAP) && capabilities()[0].Permitted != 0 {
			gaps = append(gaps, randomAddresses+" Run the judge as an ordinary user.")
		}
	}
	if _, err := os.Stat("/proc/self/schedstat"); err != nil {
		gaps = append(gaps, "The kernel does not report time spent waiting for a CPU, "+
			"so heavy load from other processes can pass for idling.")
	}
	return t, gaps, nil
}

func newTraced(s setup, home *home) (t *traced, err error) {
	// Programs inherit these two: they go first when the machine is out of
	// memory, and no huge page rounds their figures up.
	os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0)
	unix.Prctl(unix.PR_SET_THP_DISABLE, 1, 0, 0, 0)
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return nil, fmt.Errorf("adopt orphans: %w", err)
	}

	// Each stop would otherwise run Go's handler, which does nothing with it.
	var defaultAction [4]uint64
	unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(unix.SIGCHLD), uintptr(unsafe.Pointer(&defaultAction)), 0, 8, 0, 0)

	t = &traced{setup: s, home: home, filters: map[filterKind]*unix.SockFprog{}, proc: &procFS{asNobody: s.DropRoot}}
	switch s.Isolation {
	case Namespaces:
		t.confinement, err = newJails(s, home)
	case Landlock:
		t.confinement, err = newLandlocked(s, home)
	default:
		dir := home.workDir()
		t.confinement = &unconfined{cell{workDir: dir, scratch: &scratch{path: dir, onDisk: true}}}
		err = home.makeFolders()
	}
	if err != nil {
		return nil, err
	}
	if err := t.rehearse(); err != nil {
		t.release()
		return nil, err
	}
	return t, nil
}

// rehearse takes a child through every step but the last, so that a level that
// does not work fails now and not on someone's program.
func (t *traced) rehearse() error {
	if self, _ := os.Readlink("/proc/self"); self != strconv.Itoa(os.Getpid()) {
		return errors.New("/proc does not show this process")
	}
	r := &request{Limits: Limits{Memory: 8 << 20, Scratch: 1 << 20}}
	if _, err := t.prepare(r); err != nil {
		return err
	}
	s := t.script(r, nil)
	s.add("exit", unix.SYS_EXIT_GROUP, 0)
	pid, err := s.start()
	if err != nil {
		return err
	}
	if status, err := waitFor(pid); err != nil || status != 0 {
		return fmt.Errorf("a trial process ended with status %#x (%v)", status, err)
	}
	return nil
}

type filterKind struct {
	refusals
	toKeep bool
}

func (r *request) filterKind() filterKind { return filterKind{r.Refusals, r.toKeep} }

func (t *traced) prepare(r *request) (_ *scratch, err error) {
	kind := r.filterKind()
	if t.filters[kind] == nil {
		rules, fallback := policyFor(t.setup.Isolation, kind.refusals)
		if kind.toKeep {
			snapshotRules(rules)
		}
		if t.filters[kind], err = rules.compile(fallback); err != nil {
			return nil, err
		}
	}
	if t.cell, err = t.enter(r); err != nil {
		return nil, err
	}
	return t.cell.scratch, nil
}

// script returns the steps from the fork up to the exec. A fourth descriptor is for a snapshot.
func (t *traced) script(r *request, fds []int) *script {
	s := new(script)
	s.add("start a session", unix.SYS_SETSID)
	for i, fd := range fds {
		s.add("pass a descriptor", unix.SYS_DUP3, uintptr(fd), [...]uintptr{0, 1, 2, SnapshotArgs}[i])
	}
	if t.cell.root != "" {
		s.add("change root", unix.SYS_CHROOT, s.text(t.cell.root))
	}
	s.add("enter the scratch folder", unix.SYS_CHDIR, s.text(t.cell.workDir))
	// Programs that enlarge their own stack may: the memory limit still holds.
	s.limit("the stack", unix.RLIMIT_STACK, uint64(r.Limits.Memory), false)
	s.limit("file size", unix.RLIMIT_FSIZE, uint64(r.Limits.Scratch)+1, !r.toKeep) // each copy gets its own
	s.limit("open files", unix.RLIMIT_NOFILE, maxOpenFiles, true)
	// 1, unlike 0, also keeps a crash from the system's crash reporter.
	s.limit("core dumps", unix.RLIMIT_CORE, 1, true)
	if t.setup.Isolation != None {
		s.dropPrivileges(t.setup.DropRoot, t.cell.passPermissions)
	}
	s.add("die with the worker", unix.SYS_PRCTL, unix.PR_SET_PDEATHSIG, uintptr(unix.SIGKILL))
	s.add("forbid new privileges", unix.SYS_PRCTL, unix.PR_SET_NO_NEW_PRIVS, 1)
	if t.cell.ruleset != 0 {
		s.add("apply Landlock", unix.SYS_LANDLOCK_RESTRICT_SELF, uintptr(t.cell.ruleset))
	}
	// The exec raises SIGTRAP, which must get through to stop the program.
	trap := uint64(1) << (unix.SIGTRAP - 1)
	s.add("unblock SIGTRAP", unix.SYS_RT_SIGPROCMASK, unix.SIG_UNBLOCK, pin(s, &trap), 0, 8)
	s.add("trace the program (ptrace)", unix.SYS_PTRACE, unix.PTRACE_TRACEME)
	// Without the flag, kernels before 5.16 slow a filtered program down with
	// a Spectre mitigation.
	s.add("apply seccomp", unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER,
		unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW, pin(s, t.filters[r.filterKind()]))
	return s
}

func (t *traced) run(r *request, stdio []int, stop *killSwitch) (Result, symptoms, error) {
	if t.from != nil && t.resume(t.from, r, stdio) != nil {
		t.from = nil
		t.snapshots.discardAll()
		t.cell.setLastPID(beforePrograms)
	}
	if t.from == nil {
		if err := t.start(r, stdio); err != nil {
			return Result{}, symptoms{}, err
		}
	}
	// With the worker's end let go, the pool sees when the program closes its own.
	unix.Dup3(stdio[2], stdio[1], unix.O_CLOEXEC)
	return t.follow(r, stop)
}

// start starts a program as usual, as t.last.
func (t *traced) start(r *request, fds []int) error {
	s := t.script(r, fds)
	env := environment(r, t.cell.workDir)
	s.add("execute", unix.SYS_EXECVE, s.text(r.Args[0]), s.list(r.Args), s.list(env))
	began := time.Now()
	pid, err := s.start()
	if err != nil {
		return err
	}
	t.last = newTrace(pid, began, r.Limits, t)
	t.last.startWords = 1 + len(r.Args) + 1 + len(env) + 1 // a count, and two lists with their ends
	return nil
}

func (t *traced) follow(r *request, stop *killSwitch) (Result, symptoms, error) {
	stop.arm(r.ID, t.last.cancel)
	defer stop.arm(0, nil)
	return t.last.follow()
}

func (t *traced) release() {
	t.snapshots.discardAll()
	t.confinement.release()
}

func (t *traced) tidy() error {
	if t.last != nil {
		t.last.reap()
	}
	return t.confinement.tidy()
}
