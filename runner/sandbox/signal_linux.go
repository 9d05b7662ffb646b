package sandbox

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// This file looks at the signals on their way to a program.

// A signalInfo is the kernel's siginfo_t.
type signalInfo struct {
	_, _, code, _ int32
	// detail is the address of a fault. Of a signal that a process sent, its low
	// half is the sender's ID, or 0 if that lies outside the PID namespace.
	detail uint64
	_      [104]byte
}

// screen returns the signal to let through to tid, which is stopped for one.
func (t *trace) screen(tid int, signal syscall.Signal) syscall.Signal {
	const byKill, byQueue, byThreadKill = 0, -1, -6 // SI_USER, SI_QUEUE and SI_TKILL
	var info signalInfo
	if ptrace(unix.PTRACE_GETSIGINFO, tid, 0, &info) != nil {
		return 0
	}
	sent := info.code == byKill || info.code == byQueue || info.code == byThreadKill
	if sent && !t.everOwn[int(int32(info.detail))] {
		if signal != unix.SIGCONT && signal != unix.SIGWINCH && signal != unix.SIGURG && signal != unix.SIGCHLD {
			t.abort(signalledFromOutside(signal))
		}
		return 0
	}
	if signal == unix.SIGXFSZ {
		t.symptoms.fileTooLarge = true
	}
	if signal == unix.SIGSEGV && info.code > 0 {
		t.noteFault(tid, info)
	}
	return signal
}
