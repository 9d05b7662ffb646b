package sandbox

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// This file tells a stack overflow from other segmentation faults.

// noteStack records where the stack of a program that was just loaded begins.
func (t *trace) noteStack(tid int) {
	var regs registers
	if tid == t.first && unix.PtraceGetRegs(tid, &regs.PtraceRegs) == nil {
		t.stackTop = regs.stack()
	}
}

// noteFault looks at the SIGSEGV that tid is stopped for. It is an overflow if
// the address lies in the stack's own frames, deeper than the stack may grow.
func (t *trace) noteFault(tid int) {
	const (
		addressOffset = 16        // of si_addr in siginfo_t
		belowPointer  = 64 << 10  // code may write a little ahead of the stack pointer
		aboveTop      = 256 << 10 // the arguments and environment count towards the limit
		largestFrame  = 1 << 40   // further off, the thread is on a stack of its runtime's making
	)
	var regs registers
	var info unix.Siginfo
	if tid != t.first || unix.PtraceGetRegs(tid, &regs.PtraceRegs) != nil {
		return
	}
	if _, _, errno := unix.Syscall6(unix.SYS_PTRACE, unix.PTRACE_GETSIGINFO, uintptr(tid), 0, uintptr(unsafe.Pointer(&info)), 0, 0); errno != 0 || info.Code <= 0 {
		return
	}
	address := *(*uint64)(unsafe.Add(unsafe.Pointer(&info), addressOffset))
	if depth := t.stackTop - address; depth < largestFrame && depth+aboveTop >= uint64(t.limits.Memory) &&
		t.stackTop-regs.stack() < largestFrame && address+belowPointer >= regs.stack() {
		t.result.StackOverflow = true
	}
}
