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
	"unsafe"

	"golang.org/x/sys/unix"
)

// This file makes a snapshot of a process.
//
// A fork copies memory and descriptors, but only one thread. So the tracer stops every
// thread and notes its registers, has the process fork a keeper, and kills it. For each run
// it has the keeper fork, and the child take the run's descriptors and make as many threads.
// The child inherits the filter, the root or rule set, the user and the tracer. That half
// is in resume_linux_amd64.go.

const takesSnapshots = true

// An image is what a copy of the keeper lacks.
type image struct {
	threads  []thread // the process's first is first
	steps    int      // of the script that makes a copy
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

// The keeper gets a read-only stage for its puppets, and then a mailbox. They lie apart
// from all else, so that the program's addresses stay as they would be.
const (
	stage = 0x5550_0000_0000
	mail  = stage + 8192
)

const asSibling = unix.CLONE_PARENT | uintptr(unix.SIGCHLD)

// settling is what a new keeper does. The last step hides it from programs, which are of the same user.
var settling = []step{
	call(unix.SYS_SETSID), call(unix.SYS_CLOSE, 0), call(unix.SYS_CLOSE, 1), call(unix.SYS_CLOSE, 2),
	call(unix.SYS_PRCTL, unix.PR_SET_DUMPABLE, 0),
}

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
	files, err := t.proc.keptFiles(pid)
	for _, tid := range tids {
		saved, saveErr := saveThread(tid)
		s.threads, err = append(s.threads, saved), cmp.Or(err, saveErr)
	}
	if err != nil || addPages(pid, s.threads[0].regs.Rip, run.workDir) != nil {
		return
	}
	for i, tid := range tids {
		if s.threads[i].idAddress, err = findID(tid); err != nil {
			return
		}
	}
	copying := copyingScript(s.threads, files, t.cell.ruleset != 0, s.key.readsArgs)
	s.steps = len(copying)
	script := staged(slices.Concat(settling, copying))
	if len(script) > mail-stage {
		return
	}

	t.cell.setLastPID(1) // out of the way of programs' IDs
	original := puppet{tid: pid, stage: stage}
	made := original.do(call(unix.SYS_CLONE, asSibling))
	if len(made) == 0 {
		return
	}
	s.keeper = made[0]
	keeper := puppet{tid: s.keeper, stage: stage, err: cmp.Or(original.err, patch(s.keeper, stage, script...))}
	keeper.cue(0, len(settling))
	if keeper.play(false); keeper.err != nil {
		s.discard()
	}
}

// addPages gives a stopped process the stage and the mailbox. For that it borrows some of its code.
func addPages(pid int, borrowed uint64, workDir string) error {
	const where = unix.MAP_PRIVATE | unix.MAP_ANONYMOUS | unix.MAP_FIXED | unix.MAP_FIXED_NOREPLACE
	steps := []step{
		call(unix.SYS_MMAP, stage, mail-stage, unix.PROT_READ|unix.PROT_EXEC, where),
		call(unix.SYS_MMAP, mail, unsafe.Sizeof(layout), unix.PROT_READ|unix.PROT_WRITE, where),
	}
	own := make([]byte, len(staged(steps)))
	process := puppet{tid: pid, stage: borrowed, err: peek(pid, borrowed, own)}
	process.do(steps...)
	box := new(mailbox)
	box.header.vector, box.header.vectorLen = mail+unsafe.Offsetof(layout.vector), 1
	box.header.control, box.header.controlLen = mail+unsafe.Offsetof(layout.control), unsafe.Sizeof(layout.control)
	box.vector.base, box.vector.len = mail+unsafe.Offsetof(layout.fileSize), unsafe.Sizeof(layout.fileSize)
	copy(box.workDir[:], workDir)
	return cmp.Or(process.err, patch(pid, borrowed, own...), poke(pid, mail, bytesOf(box)))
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

// keptFiles returns a process's open files, apart from those that it was given. It fails if
// copies of the process would share anything that they can change, or lack any of its memory.
func (p *procFS) keptFiles(pid int) (files []openFile, _ error) {
	defer p.becomeProgramUser()()
	folder := "/proc/" + strconv.Itoa(pid) + "/"
	mappings, err := os.ReadFile(folder + "smaps")
	entries, listErr := os.ReadDir(folder + "fd")
	if err != nil || listErr != nil {
		return nil, cmp.Or(err, listErr)
	}
	for line := range bytes.Lines(mappings) {
		const shared, notCopied = " sh ", " dc "
		if bytes.HasPrefix(line, []byte("VmFlags:")) &&
			(bytes.Contains(line, []byte(shared)) || bytes.Contains(line, []byte(notCopied))) {
			return nil, errors.New("it has memory that a fork does not copy")
		}
	}
	for _, entry := range entries {
		var file openFile
		fmt.Sscan(entry.Name(), &file.fd)
		if int(file.fd) < len(standardStreams) || file.fd == SnapshotArgs {
			continue
		}
		info, err := os.Stat(folder + "fd/" + entry.Name())
		_, scanErr := fmt.Sscanf(string(p.read(pid, "fdinfo/"+entry.Name())), "pos: %d\nflags: %o",
			&file.offset, &file.flags)
		if err != nil || scanErr != nil {
			return nil, cmp.Or(err, scanErr)
		}
		// The JVM keeps one end of a pair of sockets, which leads nowhere.
		file.isSocket = info.Mode().Type() == os.ModeSocket
		isLoneEnd := file.isSocket && !slices.ContainsFunc(files, func(f openFile) bool { return f.isSocket })
		if !isLoneEnd && (!info.Mode().IsRegular() || file.flags&unix.O_ACCMODE != unix.O_RDONLY) {
			return nil, errors.New("it has more than read-only files open")
		}
		files = append(files, file)
	}
	return files, nil
}

// findID returns where the C library keeps a stopped thread's ID.
func findID(tid int) (address uintptr, err error) {
	answer := mail + unsafe.Offsetof(layout.answer)
	thread := puppet{tid: tid, stage: stage}
	thread.do(call(unix.SYS_PRCTL, unix.PR_GET_TID_ADDRESS, answer))
	var id int32
	if thread.err != nil || peek(tid, uint64(answer), bytesOf(&address)) != nil ||
		peek(tid, uint64(address), bytesOf(&id)) != nil || int(id) != tid {
		return 0, errors.New("the C library keeps no thread's ID where the kernel could renew it")
	}
	return address, nil
}
