package sandbox

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// This file makes a snapshot of a process, and runs of the snapshot.
//
// A fork copies memory and descriptors, but only one thread. So the tracer stops every
// thread and notes its registers, has the process fork a keeper, and kills it. For each run
// it has the keeper fork, and the child take the run's descriptors and make as many threads.
// The child inherits the filter, the root or rule set, the user and the tracer.

const takesSnapshots = true

// An image is what a copy of the keeper lacks.
type image struct {
	threads  []thread // the process's first is first
	files    []openFile
	spare    []uintptr // the first two descriptors, past the standard three, that are not open
	stackTop uint64
	mapped   int64 // resident pages of files, which a copy gets back only as it uses them
}

// An openFile's offset and flags are shared by all the copies, so each sets them afresh.
type openFile struct {
	fd, offset, flags uintptr
	isSocket          bool
}

// A mailbox is memory that is added to the keeper, for the arguments of the tracer's calls.
type mailbox struct {
	header struct { // struct msghdr
		_, _, vector, vectorLen, control, controlLen, _ uintptr
	}
	vector   struct{ base, len uintptr }
	control  [64]byte
	fileSize unix.Rlimit // is the body of the message
	answer   uintptr
	workDir  [unix.PathMax]byte
}

var layout mailbox // for its offsets

// The keeper gets a read-only page for its puppets' instruction, and then a mailbox. They
// lie apart from all else, so that the program's addresses stay as they would be.
const (
	site = 0x5550_0000_0000
	mail = site + 4096
)

const asSibling = unix.CLONE_PARENT | uintptr(unix.SIGCHLD)

// keepAtMark returns the [trace.atMark] that takes the snapshot.
func (t *traced) keepAtMark(s *snapshot) func(int, *registers) {
	return func(caller int, regs *registers) {
		if tids, err := t.last.holdThreads(caller, regs); err == nil {
			t.keep(s, tids)
		}
	}
}

// keep fills in the snapshot of a start-up, whose threads are all stopped for a signal. If it
// fails, there is no keeper.
func (t *traced) keep(s *snapshot, tids []int) {
	run := t.last
	pid, first := run.first, run.processes[run.first]
	first.readClock()
	use, _ := t.proc.memory(pid)
	s.startUp = StartUp{CPU: run.pastCPU + first.cpu, Memory: use.peak}
	s.mapped, s.stackTop = use.resident-use.private, run.stackTop
	err := t.proc.describe(pid, &s.image)
	for _, tid := range tids {
		saved, saveErr := saveThread(tid)
		s.threads, err = append(s.threads, saved), cmp.Or(err, saveErr)
	}
	if err != nil {
		return
	}
	original := puppet{tid: pid, site: site, err: addPages(pid, s.threads[0].regs.Rip, run.workDir)}
	for i, tid := range tids {
		if original.err == nil {
			s.threads[i].idAddress, original.err = findID(tid)
		}
	}

	t.cell.setLastPID(1) // out of the way of programs' IDs
	keeper := original.clone(asSibling, 0)
	s.keeper = keeper.tid
	keeper.call(unix.SYS_SETSID)
	for fd := range uintptr(len(standardStreams)) {
		keeper.call(unix.SYS_CLOSE, fd)
	}
	// That hides it from programs, which are of the same user.
	keeper.call(unix.SYS_PRCTL, unix.PR_SET_DUMPABLE, 0)
	if keeper.err != nil {
		s.discard()
	}
}

// addPages gives a stopped process the site and the mailbox. It makes the calls for that from
// borrowed, an address in its code.
func addPages(pid int, borrowed uint64, workDir string) error {
	var own [len(callInstruction)]byte
	if err := peek(pid, borrowed, own[:]); err != nil {
		return err
	}
	const where = unix.MAP_PRIVATE | unix.MAP_ANONYMOUS | unix.MAP_FIXED_NOREPLACE
	process := puppet{tid: pid, site: borrowed, err: patch(pid, borrowed, callInstruction[:]...)}
	if process.call(unix.SYS_MMAP, site, mail-site, unix.PROT_READ|unix.PROT_EXEC, where) != site ||
		process.call(unix.SYS_MMAP, mail, unsafe.Sizeof(layout), unix.PROT_READ|unix.PROT_WRITE, where) != mail {
		return errors.New("it has no room for the tracer's pages")
	}
	box := new(mailbox)
	box.header.vector, box.header.vectorLen = mail+unsafe.Offsetof(layout.vector), 1
	box.header.control, box.header.controlLen = mail+unsafe.Offsetof(layout.control), unsafe.Sizeof(layout.control)
	box.vector.base, box.vector.len = mail+unsafe.Offsetof(layout.fileSize), unsafe.Sizeof(layout.fileSize)
	copy(box.workDir[:], workDir)
	return cmp.Or(patch(pid, borrowed, own[:]...), patch(pid, site, callInstruction[:]...), poke(pid, mail, bytesOf(box)))
}

// holdThreads stops the program's threads and returns them, the first first. One of them is
// stopped in the call that marks the snapshot, which succeeds.
func (t *trace) holdThreads(caller int, regs *registers) ([]int, error) {
	tids := slices.Sorted(maps.Keys(t.tasks))
	i := slices.Index(tids, t.first)
	if i < 0 || t.forks > 0 || t.unsettled > 0 {
		return nil, errors.New("it is not one process at rest")
	}
	tids[0], tids[i] = tids[i], tids[0]
	for _, tid := range tids {
		if err := unix.Tgkill(t.first, tid, unix.SIGSTOP); err != nil {
			return nil, err
		}
	}
	if err := cmp.Or(regs.skip(caller, 0), unix.PtraceCont(caller, 0)); err != nil {
		return nil, err
	}
	held := map[int]bool{}
	for len(held) < len(tids) {
		next, err := nextChange()
		if err != nil {
			return nil, err
		}
		if next.signal == unix.SIGSTOP && slices.Contains(tids, next.tid) {
			held[next.tid] = true
			waitFor(next.tid)
			continue
		}
		t.collect(next)
		if t.ending || t.unsettled > 0 || len(t.tasks) != len(tids) {
			return nil, errors.New("its threads have changed")
		}
	}
	return tids, nil
}

// describe notes a process's open files. It fails if copies of the process would share
// anything that they can change, or lack any of its memory.
func (p *procFS) describe(pid int, i *image) error {
	open := map[uintptr]bool{}
	defer p.becomeProgramUser()()
	folder := "/proc/" + strconv.Itoa(pid) + "/"
	mappings, err := os.ReadFile(folder + "smaps")
	entries, listErr := os.ReadDir(folder + "fd")
	if err != nil || listErr != nil {
		return cmp.Or(err, listErr)
	}
	for line := range bytes.Lines(mappings) {
		const shared, notCopied = " sh ", " dc "
		if bytes.HasPrefix(line, []byte("VmFlags:")) &&
			(bytes.Contains(line, []byte(shared)) || bytes.Contains(line, []byte(notCopied))) {
			return errors.New("it has memory that a fork does not copy")
		}
	}
	for _, entry := range entries {
		var file openFile
		fmt.Sscan(entry.Name(), &file.fd)
		open[file.fd] = true
		if int(file.fd) < len(standardStreams) || file.fd == SnapshotArgs {
			continue
		}
		info, err := os.Stat(folder + "fd/" + entry.Name())
		_, scanErr := fmt.Sscanf(string(p.read(pid, "fdinfo/"+entry.Name())), "pos: %d\nflags: %o",
			&file.offset, &file.flags)
		if err != nil || scanErr != nil {
			return cmp.Or(err, scanErr)
		}
		// The JVM keeps one end of a pair of sockets, which leads nowhere.
		file.isSocket = info.Mode().Type() == os.ModeSocket
		isLoneEnd := file.isSocket && !slices.ContainsFunc(i.files, func(f openFile) bool { return f.isSocket })
		if !isLoneEnd && (!info.Mode().IsRegular() || file.flags&unix.O_ACCMODE != unix.O_RDONLY) {
			return errors.New("it has more than read-only files open")
		}
		i.files = append(i.files, file)
	}
	if !open[0] || !open[1] || !open[2] || !open[SnapshotArgs] {
		return errors.New("it has closed a descriptor that it was given")
	}
	for fd := uintptr(0); len(i.spare) < 2; fd++ {
		if !open[fd] {
			i.spare = append(i.spare, fd)
		}
	}
	return nil
}

// findID returns where the C library keeps a stopped thread's ID.
func findID(tid int) (address uintptr, err error) {
	answer := mail + unsafe.Offsetof(layout.answer)
	thread := puppet{tid: tid, site: site}
	thread.call(unix.SYS_PRCTL, unix.PR_GET_TID_ADDRESS, answer)
	var id int32
	if thread.err != nil || peek(tid, uint64(answer), bytesOf(&address)) != nil ||
		peek(tid, uint64(address), bytesOf(&id)) != nil || int(id) != tid {
		return 0, errors.New("the C library keeps no thread's ID where the kernel could renew it")
	}
	return address, nil
}

// resume starts a run as a copy of a snapshot. If it fails, none of the program has run.
func (t *traced) resume(s *snapshot, r *request, stdio []int) error {
	began := time.Now()
	// Descriptors arrive under the lowest free numbers.
	fds, spare := slices.Clone(stdio), s.spare
	if t.cell.ruleset != 0 {
		fds = append(fds, t.cell.ruleset)
	}
	more := r.Args[len(r.Snapshot.Args):]
	if len(more) > 0 {
		args, err := sealedInput(strings.NewReader(strings.Join(more, "\x00") + "\x00"))
		if err != nil {
			return err
		}
		defer args.Close()
		fds = append(fds, int(args.Fd()))
	}
	size := min(uint64(r.Limits.Scratch)+1, fileSizeLimit.hard())
	body := bytesOf(&unix.Rlimit{Cur: size, Max: size})
	if err := unix.Sendmsg(s.socket, body, unix.UnixRights(fds...), nil, 0); err != nil {
		return err
	}

	const withID = unix.CLONE_CHILD_SETTID | unix.CLONE_CHILD_CLEARTID
	keeper := puppet{tid: s.keeper, site: site}
	child := keeper.clone(asSibling|withID, s.threads[0].idAddress)
	child.call(unix.SYS_RECVMSG, SnapshotArgs, mail, unix.MSG_DONTWAIT)
	if t.cell.ruleset != 0 {
		// The keeper's rule set lets it write in any scratch folder that is yet to be made.
		child.call(unix.SYS_LANDLOCK_RESTRICT_SELF, spare[0])
		child.call(unix.SYS_CLOSE, spare[0])
		spare = spare[1:]
	}
	if len(more) > 0 {
		child.call(unix.SYS_DUP3, spare[0], SnapshotArgs)
		child.call(unix.SYS_CLOSE, spare[0])
	} else {
		child.call(unix.SYS_CLOSE, SnapshotArgs)
	}
	child.call(unix.SYS_SETSID)
	child.call(unix.SYS_CHDIR, mail+unsafe.Offsetof(layout.workDir))
	child.call(unix.SYS_SETRLIMIT, unix.RLIMIT_FSIZE, mail+unsafe.Offsetof(layout.fileSize))
	child.call(unix.SYS_PRCTL, unix.PR_SET_DUMPABLE, 1)
	for _, file := range s.files {
		if !file.isSocket {
			child.call(unix.SYS_LSEEK, file.fd, file.offset, unix.SEEK_SET)
		}
		child.call(unix.SYS_FCNTL, file.fd, unix.F_SETFL, file.flags)
	}
	tids := []int{child.tid}
	for _, other := range s.threads[1:] {
		const asThread = unix.CLONE_VM | unix.CLONE_FS | unix.CLONE_FILES | unix.CLONE_SIGHAND |
			unix.CLONE_THREAD | unix.CLONE_SYSVSEM
		made := child.clone(asThread|withID, other.idAddress)
		tids, child.err = append(tids, made.tid), made.err
	}
	for i, tid := range tids {
		if child.err == nil {
			child.err = s.threads[i].restore(tid)
		}
	}
	if child.err != nil {
		if child.tid != 0 {
			unix.Kill(child.tid, unix.SIGKILL)
		}
		return child.err
	}

	run := newTrace(child.tid, began.Add(-s.startUp.CPU), r.Limits, t)
	first := run.processes[child.tid]
	first.readClock()
	run.loaded, run.multiplied, run.pastCPU = true, len(tids) > 1, s.startUp.CPU-first.cpu
	run.stackTop, run.mapped = s.stackTop, s.mapped
	run.result.StartUp, run.result.Memory = s.startUp, s.startUp.Memory
	for _, tid := range tids {
		run.tasks[tid], first.threads[tid] = &task{process: first, stopped: true}, true
		unix.PtraceCont(tid, 0)
	}
	t.last = run
	return nil
}
