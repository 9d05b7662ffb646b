package sandbox

import (
	"cmp"
	"fmt"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// This file works a stopped thread from outside.

var callInstruction = [2]byte{0x0f, 0x05}

// A thread is the state of one, apart from its memory.
type thread struct {
	regs      unix.PtraceRegs
	extended  []byte // floating-point and vector registers
	blocked   uint64 // signals
	idAddress uintptr
}

// saveThread returns the state of a thread that is stopped for a signal, and blocks all signals in it.
func saveThread(tid int) (saved thread, err error) {
	saved.extended = make([]byte, 16<<10)
	vector := unix.Iovec{Base: &saved.extended[0], Len: uint64(len(saved.extended))}
	all := ^uint64(0)
	err = cmp.Or(
		unix.PtraceGetRegs(tid, &saved.regs),
		ptrace(unix.PTRACE_GETREGSET, tid, unix.NT_X86_XSTATE, &vector),
		ptrace(unix.PTRACE_GETSIGMASK, tid, 8, &saved.blocked),
		ptrace(unix.PTRACE_SETSIGMASK, tid, 8, &all))
	saved.extended = saved.extended[:vector.Len]
	// The signal may have interrupted a call, which the kernel would have made again.
	restarts := []int64{-512, -513, -514, -516} // ERESTARTSYS and its like
	if r := &saved.regs; int64(r.Orig_rax) >= 0 && slices.Contains(restarts, int64(r.Rax)) {
		r.Rax, r.Rip = r.Orig_rax, r.Rip-uint64(len(callInstruction))
	}
	saved.regs.Orig_rax = noCall
	return saved, err
}

func (t *thread) restore(tid int) error {
	return cmp.Or(
		unix.PtraceSetRegs(tid, &t.regs),
		ptrace(unix.PTRACE_SETREGSET, tid, unix.NT_X86_XSTATE,
			&unix.Iovec{Base: &t.extended[0], Len: uint64(len(t.extended))}),
		ptrace(unix.PTRACE_SETSIGMASK, tid, 8, &t.blocked))
}

// patch writes to a stopped task's memory, even where the task cannot.
func patch(tid int, address uint64, data ...byte) error {
	_, err := unix.PtracePokeData(tid, uintptr(address), data)
	return err
}

// A puppet is a stopped thread that makes the tracer's system calls. The filter's questions go
// unanswered, which allows them, so it must run no code of its own, whatever state a program
// has left it in. It does not: the tracer sets every register and has written the one
// instruction, signals are blocked, and the filter has no rseq. After a failure it does nothing.
type puppet struct {
	tid  int
	site uint64 // the address of that instruction
	err  error
}

func (p *puppet) call(number uintptr, args ...uintptr) uintptr {
	const code, stack, flags = 0x33, 0x2b, 0x202 // as a 64-bit program starts
	var all [6]uint64
	for i, arg := range args {
		all[i] = uint64(arg)
	}
	regs := unix.PtraceRegs{
		Cs: code, Ss: stack, Eflags: flags, Rip: p.site, Rax: uint64(number), Orig_rax: noCall,
		Rdi: all[0], Rsi: all[1], Rdx: all[2], R10: all[3], R8: all[4], R9: all[5],
	}
	if p.err == nil {
		p.err = unix.PtraceSetRegs(p.tid, &regs)
	}
	// It stops as it enters the call and as it leaves, and for any event or SIGSTOP.
	for edges := 0; edges < 2 && p.err == nil; {
		if p.err = unix.PtraceSyscall(p.tid, 0); p.err == nil && p.await() {
			edges++
		}
	}
	if p.err == nil {
		p.err = unix.PtraceGetRegs(p.tid, &regs)
	}
	if failure := -int64(regs.Rax); p.err == nil && failure > 0 && failure < 4096 {
		p.err = fmt.Errorf("system call %d: %w", number, syscall.Errno(failure))
	}
	if p.err != nil {
		return 0
	}
	return uintptr(regs.Rax)
}

// await waits for a stop, and reports whether it is at the edge of a call.
func (p *puppet) await() (atEdge bool) {
	const edge = 0x80
	// Its end, if that comes, is left for the trace to hear of.
	var next change
	next, p.err = waitForChange(unix.P_PID, p.tid, unix.WSTOPPED)
	exits := next.event == unix.PTRACE_EVENT_EXIT
	if exits {
		unix.PtraceCont(p.tid, 0)
	}
	if p.err == nil && (next.signal&^edge != unix.SIGTRAP && next.signal != unix.SIGSTOP || exits) {
		p.err = fmt.Errorf("a stopped process got signal %d", next.signal)
	}
	return next.signal&edge != 0
}

// clone makes a thread or a process, which is stopped too. The kernel may put its ID at idAddress.
func (p *puppet) clone(flags, idAddress uintptr) puppet {
	made := puppet{tid: int(p.call(unix.SYS_CLONE, flags, 0, 0, idAddress)), site: p.site, err: p.err}
	if made.err == nil {
		made.await()
	}
	return made
}
