package sandbox

import (
	"cmp"
	"fmt"
	"slices"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// This file works a stopped thread from outside.

// A thread is the state of one, apart from its memory.
type thread struct {
	regs      unix.PtraceRegs
	extended  []byte // floating-point and vector registers
	blocked   uint64 // signals
	idAddress uintptr
}

// saveThread returns the state of a thread that is stopped for a signal, and blocks all but
// the player's trap.
func saveThread(tid int) (saved thread, err error) {
	saved.extended = make([]byte, 16<<10)
	vector := unix.Iovec{Base: &saved.extended[0], Len: uint64(len(saved.extended))}
	all := ^uint64(1 << (unix.SIGTRAP - 1))
	err = cmp.Or(
		unix.PtraceGetRegs(tid, &saved.regs),
		ptrace(unix.PTRACE_GETREGSET, tid, unix.NT_X86_XSTATE, &vector),
		ptrace(unix.PTRACE_GETSIGMASK, tid, 8, &saved.blocked),
		ptrace(unix.PTRACE_SETSIGMASK, tid, 8, &all))
	saved.extended = saved.extended[:vector.Len]
	// The signal may have interrupted a call, which the kernel would have made again.
	restarts := []int64{-512, -513, -514, -516} // ERESTARTSYS and its like
	if r := &saved.regs; int64(r.Orig_rax) >= 0 && slices.Contains(restarts, int64(r.Rax)) {
		r.Rax, r.Rip = r.Orig_rax, r.Rip-2 // the length of the instruction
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

// A puppet is a stopped thread that plays the tracer's scripts. The filter's questions go
// unanswered, which allows them, so it must run no code of its own, whatever state a program
// has left it in. It does not: the tracer sets every register and has written the code, signals
// are blocked, and the filter has no rseq. After a failure it does nothing.
type puppet struct {
	tid   int
	stage uint64 // the address of the player, which a script follows
	err   error
}

const playerSize = 64

// player returns the machine code that plays a script.
func player() *[playerSize]byte

// staged returns the player with a script.
func staged(steps []step) []byte {
	code := slices.Clone(player()[:])
	for i := range steps {
		code = append(code, bytesOf(&steps[i])...)
	}
	return code
}

// do puts a script on the stage, and plays it.
func (p *puppet) do(steps ...step) (made []int) {
	if p.err == nil {
		p.err = patch(p.tid, p.stage, staged(steps)...)
	}
	p.cue(0, len(steps))
	return p.play(false)
}

// cue readies the puppet for so many of the steps on the stage, from the first given.
func (p *puppet) cue(first, count int) {
	const code, stack, flags = 0x33, 0x2b, 0x202 // as a 64-bit program starts
	if p.err == nil {
		p.err = unix.PtraceSetRegs(p.tid, &unix.PtraceRegs{
			Cs: code, Ss: stack, Eflags: flags, Orig_rax: noCall, Rip: p.stage,
			R12: p.stage + playerSize + uint64(first)*uint64(unsafe.Sizeof(step{})), R13: uint64(count),
		})
	}
}

// play lets the puppet go on to its script's end, or with toFork, only until it has made a
// task. It returns those that it made, each stopped at the step that follows.
func (p *puppet) play(toFork bool) (made []int) {
	for p.err == nil && !(toFork && len(made) > 0) {
		var stop change
		if p.err = unix.PtraceCont(p.tid, 0); p.err == nil {
			stop, p.err = awaitStop(p.tid)
		}
		switch {
		case p.err != nil:
		case stop.event == unix.PTRACE_EVENT_FORK, stop.event == unix.PTRACE_EVENT_CLONE:
			var tid uint
			if tid, p.err = unix.PtraceGetEventMsg(p.tid); p.err == nil {
				made = append(made, int(tid))
				_, p.err = awaitStop(int(tid))
			}
		case stop.event == 0 && stop.signal == unix.SIGTRAP:
			var regs unix.PtraceRegs
			if p.err = unix.PtraceGetRegs(p.tid, &regs); p.err == nil && (regs.R13 != 0 || toFork) {
				p.err = fmt.Errorf("a call for the tracer failed: %w", syscall.Errno(-regs.Rax))
			}
			return made
		}
	}
	return made
}

// awaitStop waits for a puppet to stop. Its end, if that comes, is left for the trace to hear of.
func awaitStop(tid int) (change, error) {
	stop, err := waitForChange(unix.P_PID, tid, unix.WSTOPPED)
	exits := stop.event == unix.PTRACE_EVENT_EXIT
	if exits {
		unix.PtraceCont(tid, 0)
	}
	if err == nil && (stop.signal != unix.SIGTRAP && stop.signal != unix.SIGSTOP || exits) {
		err = fmt.Errorf("a stopped process got signal %d", stop.signal)
	}
	return stop, err
}
