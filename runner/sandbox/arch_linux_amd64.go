package sandbox

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_X86_64

// Older calls, which newer architectures do without.
var (
	oldForks  = []uint32{unix.SYS_FORK, unix.SYS_VFORK}
	oldOpens  = []uint32{unix.SYS_OPEN}
	oldLinks  = []uint32{unix.SYS_SYMLINK}
	oldWrites = []uint32{unix.SYS_CREAT, unix.SYS_MKDIR, unix.SYS_RENAME, unix.SYS_RMDIR, unix.SYS_UNLINK}

	oldLookups = map[uint32]question{unix.SYS_STAT: aboutStat, unix.SYS_LSTAT: aboutLstat, unix.SYS_READLINK: aboutLink}
)

// archRules covers all the older calls.
func archRules(p policy) {
	p.set(allow,
		unix.SYS_ACCESS, unix.SYS_ALARM, unix.SYS_ARCH_PRCTL, unix.SYS_DUP2, unix.SYS_EPOLL_CREATE,
		unix.SYS_EPOLL_WAIT, unix.SYS_EVENTFD, unix.SYS_GETDENTS, unix.SYS_GETPGRP, unix.SYS_LSTAT,
		unix.SYS_PAUSE, unix.SYS_POLL, unix.SYS_READLINK, unix.SYS_SELECT, unix.SYS_STAT, unix.SYS_TIME)
	p.set(allow, oldForks...)
	p.set(allow, oldWrites...)
	p.set(pretend, unix.SYS_CHMOD, unix.SYS_UTIME, unix.SYS_UTIMES, unix.SYS_FUTIMESAT)
	p.set(refuse, unix.SYS_CHOWN, unix.SYS_LCHOWN, unix.SYS_LINK, unix.SYS_SYMLINK, unix.SYS_MKNOD)
	p.set(ask(aboutPipe), unix.SYS_PIPE)
	p.set(openRule(1), oldOpens...)
}

// registers are those of a task stopped in a system call.
type registers struct{ unix.PtraceRegs }

func (r *registers) args() [5]uint64 { return [5]uint64{r.Rdi, r.Rsi, r.Rdx, r.R10, r.R8} }
func (r *registers) stack() uint64   { return r.Rsp }
func (r *registers) returned() int64 { return int64(r.Rax) }

const noCall = ^uint64(0) // in Orig_rax

// skip leaves out the call, which returns result.
func (r *registers) skip(tid int, result int64) error {
	r.Orig_rax, r.Rax = noCall, uint64(result)
	return unix.PtraceSetRegs(tid, &r.PtraceRegs)
}
