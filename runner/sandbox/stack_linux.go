package sandbox

import "golang.org/x/sys/unix"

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
func (t *trace) noteFault(tid int, info signalInfo) {
	const (
		byKernel     = 0x80      // SI_KERNEL
		belowPointer = 64 << 10  // code may write a little ahead of the stack pointer
		aboveTop     = 256 << 10 // the arguments and environment count towards the limit
		largestFrame = 1 << 40   // further off, the thread is on a stack of its runtime's making
	)
	var regs registers
	if unix.PtraceGetRegs(tid, &regs.PtraceRegs) != nil {
		return
	}
	// That is how an exec ends that finds no room for the new program.
	if info.code == byKernel && tid != t.first {
		t.symptoms.memoryDenied = true
	}
	address := info.detail
	if address+belowPointer < regs.stack() {
		return
	}
	if address < regs.stack()+uint64(t.limits.Memory) {
		t.symptoms.stackFull = true
	}
	depth := t.stackTop - address
	if tid == t.first && depth < largestFrame && depth+aboveTop >= uint64(t.limits.Memory) &&
		t.stackTop-regs.stack() < largestFrame {
		t.result.StackOverflow = true
	}
}

// stackRanLow reports whether a runtime that watches its own stack, as PyPy does,
// may have found it full.
func (t *trace) stackRanLow() bool { return uint64(t.deepestStack) > stackLimit.hard()/2 }
