package sandbox

import (
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// This file answers the filter's questions: the calls whose fate depends on
// what the tracer knows.

// What the kernel may buffer, outside a program's resident memory. All of a
// run's pipes and socket pairs together get an eighth of its memory limit.
const (
	pipeBuffer       = 64 << 10
	socketPairBuffer = 512 << 10
	minPipeBudget    = 4 << 20
)

// answer rules on the call that tid is stopped in, and reports whether the
// tracer wants to see what it returns.
func (t *trace) answer(tid int) (wantsOutcome bool) {
	var regs registers
	about, err := unix.PtraceGetEventMsg(tid)
	if err == nil {
		err = unix.PtraceGetRegs(tid, &regs.PtraceRegs)
	}
	var refusal syscall.Errno
	if args := regs.args(); err == nil {
		t.tasks[tid].asked = question(about)
		switch question(about) {
		case aboutSignal:
			refusal = t.allowSignal(int32(args[0]), syscall.Signal(int32(args[1])))
		case aboutThreadSignal:
			refusal = t.allowSignal(int32(args[0]), syscall.Signal(int32(args[2])))
		case aboutPipe:
			refusal = t.allowBuffer(tid, pipeBuffer)
		case aboutSocketPair:
			refusal = t.allowBuffer(tid, socketPairBuffer)
		case aboutSharedMemory:
			// Shared pages can be dropped from the resident figure and kept, so
			// they count in full, and for good.
			if args[1] <= uint64(t.limits.Memory-t.sharedMemory) {
				t.sharedMemory += int64(args[1])
				return true
			}
			refusal, t.result.AllocationRefused = unix.ENOMEM, true
		case aboutAllocation, aboutStackLimit:
			return true
		case aboutTask:
			t.unsettled++
			return true
		case aboutThread, aboutProcess:
			// A stop at its return tells if the kernel made no task after all.
			refusal = t.allowTask(tid, question(about) == aboutProcess)
			if refusal == 0 {
				t.unsettled++
				return true
			}
		case aboutWriting:
			refusal = t.allowWriting(tid, args[0])
		case aboutWritingAt:
			refusal = t.allowWriting(tid, args[1])
		case aboutStat, aboutLstat, aboutStatAt, aboutStatx, aboutLink, aboutLinkAt:
			err = t.lookUp(tid, newLookup(question(about), args), &regs)
		case aboutMark:
			refusal = t.allowLink(tid, &regs)
		default:
			refusal = syscall.Errno(question(about) - aboutReserved)
		}
	}
	if refusal != 0 {
		err = regs.skip(tid, -int64(refusal))
	}
	if err != nil && err != unix.ESRCH {
		t.abort(err)
	}
	return false
}

// allowLink refuses a symbolic link, unless it marks the end of a start-up.
func (t *trace) allowLink(tid int, regs *registers) syscall.Errno {
	atMark := t.atMark
	if target, _ := peekPath(tid, regs.args()[0]); atMark == nil || target != SnapshotMark {
		return unix.EPERM
	}
	t.atMark = nil
	atMark(tid, regs)
	t.end("")
	return 0
}

// allowSignal lets a program signal only its own tasks and process groups. It
// has its own session, so 0, its current group, holds nothing else.
func (t *trace) allowSignal(target int32, signal syscall.Signal) syscall.Errno {
	own := target == 0 || t.tasks[int(target)] != nil || (target < -1 && t.processes[-int(target)] != nil)
	if !own && t.confined {
		return unix.ESRCH
	}
	if signal == unix.SIGKILL {
		t.killedOwn = true
	}
	return 0
}

func (t *trace) allowBuffer(tid int, size int64) syscall.Errno {
	budget := max(minPipeBudget, t.limits.Memory/8)
	// Those that were closed no longer count. Several processes could pass many
	// open ones back and forth, out of sight of the counting.
	if t.pipeMemory+size > budget && len(t.processes) == 1 {
		t.pipeMemory = min(t.pipeMemory, t.openBuffers(tid))
	}
	if t.pipeMemory+size > budget {
		return unix.EMFILE
	}
	t.pipeMemory += size
	return 0
}

// openBuffers returns what the kernel may buffer for a task's pipes and sockets.
func (t *trace) openBuffers(tid int) (total int64) {
	files := t.proc.openFiles(tid)
	if len(files) == 0 {
		return t.pipeMemory
	}
	for _, file := range files {
		switch file.Mode & unix.S_IFMT {
		case unix.S_IFIFO:
			total += pipeBuffer
		case unix.S_IFSOCK:
			total += socketPairBuffer / 2
		}
	}
	return total
}

func (t *trace) allowTask(creator int, isProcess bool) syscall.Errno {
	if alive, coming := t.census(); alive+coming >= t.limits.Threads || isProcess && t.forks+coming >= maxProcesses {
		t.result.ThreadRefused = true
		return unix.EAGAIN
	}
	t.tasks[creator].creating = true
	return 0
}

// streams are the paths that a program can write to without changing a file.
var streams = []string{
	"/dev/null", "/dev/stdout", "/dev/stderr", "/dev/fd/1", "/dev/fd/2", "/proc/self/fd/1", "/proc/self/fd/2",
}

func (t *trace) allowWriting(tid int, address uint64) syscall.Errno {
	path, _ := peekPath(tid, address)
	if slices.Contains(streams, filepath.Clean(path)) {
		return 0
	}
	// Runtimes try for caches elsewhere, which says nothing about the program.
	if filepath.IsLocal(strings.TrimPrefix(path, t.workDir+"/")) {
		t.result.WriteRefused = true
	}
	return unix.EROFS
}

// noteOutcome sees a call return that the machine may have refused.
func (t *trace) noteOutcome(tid int) {
	var regs registers
	if unix.PtraceGetRegs(tid, &regs.PtraceRegs) != nil {
		return
	}
	failure := syscall.Errno(-regs.returned())
	switch t.tasks[tid].asked {
	case aboutStackLimit:
		t.symptoms.stackKept = t.symptoms.stackKept || failure == unix.EPERM
	case aboutTask, aboutThread, aboutProcess:
		t.unsettled--
		t.symptoms.taskDenied = t.symptoms.taskDenied || failure == unix.EAGAIN
	}
	if failure == unix.ENOMEM {
		t.result.AllocationRefused, t.symptoms.memoryDenied = true, true
	}
}
