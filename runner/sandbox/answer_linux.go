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
		switch question(about) {
		case aboutSignal:
			refusal = t.allowSignal(int32(args[0]), syscall.Signal(int32(args[1])))
		case aboutThreadSignal:
			refusal = t.allowSignal(int32(args[0]), syscall.Signal(int32(args[2])))
		case aboutPipe:
			refusal = t.allowBuffer(pipeBuffer)
		case aboutSocketPair:
			refusal = t.allowBuffer(socketPairBuffer)
		case aboutSharedMemory:
			// Shared pages can be dropped from the resident figure and kept, so
			// they count in full, and for good.
			if args[1] > uint64(t.limits.Memory-t.sharedMemory) {
				refusal, t.result.AllocationRefused = unix.ENOMEM, true
			} else {
				t.sharedMemory += int64(args[1])
			}
		case aboutLargeAllocation:
			return true
		case aboutThread, aboutProcess:
			// A stop at its return tells if the kernel made no task after all.
			if refusal = t.allowTask(tid, question(about) == aboutProcess); refusal == 0 {
				return true
			}
		case aboutWriting:
			refusal = t.allowWriting(peekPath(tid, args[0]))
		case aboutWritingAt:
			refusal = t.allowWriting(peekPath(tid, args[1]))
		}
	}
	if refusal != 0 {
		err = regs.fail(tid, refusal)
	}
	if err != nil && err != unix.ESRCH {
		t.abort(err)
	}
	return false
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

func (t *trace) allowBuffer(size int64) syscall.Errno {
	if t.pipeMemory+size > max(minPipeBudget, t.limits.Memory/8) {
		return unix.EMFILE
	}
	t.pipeMemory += size
	return 0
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
var streams = []string{"/dev/null", "/dev/stdout", "/dev/stderr", "/dev/fd/1", "/dev/fd/2", "/proc/self/fd/1", "/proc/self/fd/2"}

func (t *trace) allowWriting(path string) syscall.Errno {
	if slices.Contains(streams, filepath.Clean(path)) {
		return 0
	}
	// Runtimes try for caches elsewhere, which says nothing about the program.
	if filepath.IsLocal(strings.TrimPrefix(path, t.workDir+"/")) {
		t.result.WriteRefused = true
	}
	return unix.EROFS
}

// peekPath returns as much as can be read of the start of a path in tid's memory.
func peekPath(tid int, address uint64) string {
	var start [256]byte
	n, _ := unix.PtracePeekData(tid, uintptr(address), start[:])
	return unix.ByteSliceToString(start[:n])
}

// noteOutcome sees a call return that needed memory.
func (t *trace) noteOutcome(tid int) {
	var regs registers
	if unix.PtraceGetRegs(tid, &regs.PtraceRegs) == nil && regs.returned() == -int64(unix.ENOMEM) {
		t.result.AllocationRefused = true
	}
}
