package sandbox

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

const auditArch = unix.AUDIT_ARCH_AARCH64

// arm64 has only the calls common to all.
var oldForks, oldOpens, oldWrites []uint32

func archRules(policy) {}

// registers are those of a task stopped in a system call.
type registers struct{ unix.PtraceRegs }

func (r *registers) args() [3]uint64 { return [3]uint64(r.Regs[:3]) }
func (r *registers) stack() uint64   { return r.Sp }
func (r *registers) returned() int64 { return int64(r.Regs[0]) }

// fail skips the call, which returns errno.
func (r *registers) fail(tid int, errno syscall.Errno) error {
	const callNumberSet = 0x404 // NT_ARM_SYSTEM_CALL
	none := int32(-1)
	vector := unix.Iovec{Base: (*byte)(unsafe.Pointer(&none)), Len: 4}
	_, _, failure := unix.Syscall6(unix.SYS_PTRACE, unix.PTRACE_SETREGSET, uintptr(tid), callNumberSet, uintptr(unsafe.Pointer(&vector)), 0, 0)
	if failure != 0 {
		return failure
	}
	r.Regs[0] = -uint64(errno)
	return unix.PtraceSetRegs(tid, &r.PtraceRegs)
}
