package sandbox

import "golang.org/x/sys/unix"

// This file finds the moment for a [Snapshot] that has no hook: when the dynamic loader has
// done its work, and is about to enter the program.
//
// A program can have code of its own run before that. So the tracer looks at every system
// call on the way, and gives up at one that a loader would not make.

const (
	breakpoint = 0xcc
	// largestLoaded is far more private memory than a loader needs.
	largestLoaded = 8 << 20
)

// keepAtEntry returns the [trace.atStep] that takes the snapshot.
func (t *traced) keepAtEntry(s *snapshot) func(tid int, signal unix.Signal) bool {
	var original [1]byte
	return func(tid int, signal unix.Signal) (goesOn bool) {
		entry := t.last.entry
		var regs registers
		if entry == 0 || unix.PtraceGetRegs(tid, &regs.PtraceRegs) != nil {
			return false
		}
		switch {
		case signal == 0:
			return peek(tid, entry, original[:]) == nil && patch(tid, entry, breakpoint) == nil
		case signal != unix.SIGTRAP:
			return isLoaders(regs.Orig_rax, regs.args())
		case regs.Rip == entry+1:
			regs.Rip = entry
			use, _ := t.proc.memory(tid)
			if use.private < largestLoaded && patch(tid, entry, original[:]...) == nil &&
				unix.PtraceSetRegs(tid, &regs.PtraceRegs) == nil {
				t.keep(s, []int{tid})
			}
		}
		return false
	}
}

// isLoaders reports whether a call changes nothing outside the process, and learns nothing
// that differs from one run to the next.
func isLoaders(number uint64, args [5]uint64) bool {
	isOwn := func(fd uint64) bool { return uint32(fd) > 2 && uint32(fd) != SnapshotArgs }
	switch number {
	case unix.SYS_BRK, unix.SYS_MPROTECT, unix.SYS_MUNMAP, unix.SYS_ACCESS, unix.SYS_UNAME, unix.SYS_FUTEX,
		unix.SYS_ARCH_PRCTL, unix.SYS_SET_TID_ADDRESS, unix.SYS_SET_ROBUST_LIST, unix.SYS_RSEQ:
		return true
	case unix.SYS_READ, unix.SYS_PREAD64, unix.SYS_FSTAT, unix.SYS_NEWFSTATAT, unix.SYS_CLOSE:
		return isOwn(args[0])
	case unix.SYS_MMAP:
		return isOwn(args[4])
	case unix.SYS_OPENAT:
		return uint32(args[2]) == unix.O_RDONLY|unix.O_CLOEXEC
	case unix.SYS_PRLIMIT64:
		return args[2] == 0
	case unix.SYS_GETRANDOM:
		return args[1] <= 8 // for a check within malloc
	}
	return false
}
