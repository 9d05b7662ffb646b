package sandbox

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/unix"
)

const auditArch = unix.AUDIT_ARCH_AARCH64

// arm64 has only the calls common to all.
var (
	oldForks, oldOpens, oldLinks, oldWrites []uint32
	oldLookups                              map[uint32]question
)

func archRules(policy) {}

// Here every command starts as usual.
const takesSnapshots = false

type image struct{}

func (*traced) keepAtMark(*snapshot) func(int, *registers)        { return nil }
func (*traced) keepAtEntry(*snapshot) func(int, unix.Signal) bool { return nil }
func (*traced) resume(*snapshot, *request, []int) error           { return errors.ErrUnsupported }

// registers are those of a task stopped in a system call.
type registers struct{ unix.PtraceRegs }

func (r *registers) args() [5]uint64 { return [5]uint64(r.Regs[:5]) }
func (r *registers) stack() uint64   { return r.Sp }
func (r *registers) returned() int64 { return int64(r.Regs[0]) }

// skip leaves out the call, which returns result.
func (r *registers) skip(tid int, result int64) error {
	const callNumberSet = 0x404 // NT_ARM_SYSTEM_CALL
	none := int32(-1)
	vector := unix.Iovec{Base: (*byte)(unsafe.Pointer(&none)), Len: 4}
	if err := ptrace(unix.PTRACE_SETREGSET, tid, callNumberSet, &vector); err != nil {
		return err
	}
	r.Regs[0] = uint64(result)
	return unix.PtraceSetRegs(tid, &r.PtraceRegs)
}
