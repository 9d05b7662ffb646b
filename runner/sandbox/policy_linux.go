package sandbox

import "golang.org/x/sys/unix"

// A question is why the filter hands a system call to the tracer.
type question uint32

const (
	aboutSignal       question = iota + 1 // first argument the target, second the signal
	aboutThreadSignal                     // first argument the process, third the signal
	aboutPipe
	aboutSocketPair
	aboutSharedMemory
	aboutAllocation
	aboutStackLimit
	aboutTask // a thread or a process, where only the outcome matters
	aboutThread
	aboutProcess
	aboutWriting   // first argument the path
	aboutWritingAt // second argument the path
	aboutStat
	aboutLstat
	aboutStatAt
	aboutStatx
	aboutLink
	aboutLinkAt
	aboutMark // first argument a link's target

	// aboutReserved plus an errno is a call that only the tracer may have a program make.
	aboutReserved question = 1 << 8
)

// Whether the kernel grants an allocation is worth a stop only when it is
// large enough to be refused.
const largeAllocation = 1 << 30

// policyFor returns the rules of a run, and the one for calls that they do not list.
func policyFor(level Isolation, wanted refusals) (p policy, fallback rule) {
	p, fallback = confiningPolicy(), fails(unix.ENOSYS)
	if level == None {
		p, fallback = observingPolicy(), allow
	}
	if level == Landlock {
		metadataRules(p)
	}
	narrow := func(to rule, numbers ...uint32) {
		for _, number := range numbers {
			usual, listed := p[number]
			if !listed {
				usual = fallback
			}
			p[number] = whereAllowed(usual, to)
		}
	}
	if addressLimit.isSet() || dataLimit.isSet() {
		narrow(ask(aboutAllocation), unix.SYS_MMAP, unix.SYS_MREMAP, unix.SYS_MPROTECT)
	}
	if stackLimit.isSet() {
		narrow(when(argIs(0, unix.RLIMIT_STACK), ask(aboutStackLimit), allow), unix.SYS_SETRLIMIT)
		narrow(when(argIs(1, unix.RLIMIT_STACK), when(argBelow(2, 1), allow, ask(aboutStackLimit)), allow),
			unix.SYS_PRLIMIT64)
	}
	if wanted.Threads {
		narrow(when(maskedArgIs(0, unix.CLONE_THREAD, 0), ask(aboutProcess), ask(aboutThread)), unix.SYS_CLONE)
		narrow(ask(aboutProcess), oldForks...)
		p.set(fails(unix.ENOSYS), unix.SYS_CLONE3) // its flags are out of the filter's sight
	} else {
		narrow(ask(aboutTask), unix.SYS_CLONE)
		narrow(ask(aboutTask), oldForks...)
		if level == None {
			p.set(ask(aboutTask), unix.SYS_CLONE3)
		}
	}
	if wanted.Writes {
		const changing = unix.O_ACCMODE | unix.O_CREAT | unix.O_TRUNC
		narrow(when(maskedArgIs(2, changing, 0), allow, ask(aboutWritingAt)), unix.SYS_OPENAT)
		narrow(when(maskedArgIs(1, changing, 0), allow, ask(aboutWriting)), oldOpens...)
		narrow(ask(aboutWritingAt), unix.SYS_MKDIRAT, unix.SYS_UNLINKAT, unix.SYS_RENAMEAT)
		narrow(ask(aboutWriting), oldWrites...)
	}
	return p, fallback
}

// snapshotRules lets the tracer see the mark, and make the calls that copy a snapshot. When
// the program makes one of them, it fails as it does for any other, unless it can gain nothing:
// a program has no way to send a descriptor or make a rule set, and is dumpable already.
func snapshotRules(p policy) {
	reserved := func(errno unix.Errno) rule { return ask(aboutReserved + question(errno)) }
	p.set(ask(aboutMark), unix.SYS_SYMLINKAT)
	p.set(ask(aboutMark), oldLinks...)
	p.set(when(maskedArgIs(0, unix.CLONE_PARENT, 0), p[unix.SYS_CLONE], reserved(unix.EPERM)), unix.SYS_CLONE)
	p.set(when(argIs(0, unix.PR_GET_TID_ADDRESS), reserved(unix.EINVAL),
		when(argIs(0, unix.PR_SET_DUMPABLE), when(argIs(1, 1), allow, reserved(unix.EINVAL)), p[unix.SYS_PRCTL])),
		unix.SYS_PRCTL)
	p.set(allow, unix.SYS_RECVMSG, unix.SYS_LANDLOCK_RESTRICT_SELF)
}

// observingPolicy refuses nothing, and asks only what measuring needs.
func observingPolicy() policy {
	p := policy{}
	p.set(ask(aboutSignal), unix.SYS_KILL, unix.SYS_TKILL)
	p.set(when(argIs(2, uint32(unix.SIGKILL)), ask(aboutThreadSignal), allow), unix.SYS_TGKILL)
	p.set(mmapRule(), unix.SYS_MMAP)
	return p
}

// confiningPolicy lists what a confined program may do. Any call that is not
// here returns ENOSYS, which runtimes take as an old kernel and work round.
// That covers sockets, System V and POSIX IPC, memfd, keyrings, io_uring,
// ptrace, mounts, namespaces, inotify, extended attributes, clone3 and openat2,
// and rseq, by which a program could take over a snapshot's puppet.
func confiningPolicy() policy {
	p := policy{}
	// Descriptors that it already has.
	p.set(allow,
		unix.SYS_READ, unix.SYS_READV, unix.SYS_PREAD64, unix.SYS_PREADV, unix.SYS_WRITE, unix.SYS_WRITEV,
		unix.SYS_PWRITE64, unix.SYS_PWRITEV, unix.SYS_LSEEK, unix.SYS_CLOSE, unix.SYS_CLOSE_RANGE,
		unix.SYS_DUP, unix.SYS_DUP3, unix.SYS_FSTAT, unix.SYS_FSTATFS, unix.SYS_FTRUNCATE,
		unix.SYS_GETDENTS64, unix.SYS_SENDFILE, unix.SYS_PPOLL, unix.SYS_PSELECT6,
		unix.SYS_EPOLL_CREATE1, unix.SYS_EPOLL_CTL, unix.SYS_EPOLL_PWAIT, unix.SYS_EPOLL_PWAIT2,
		unix.SYS_EVENTFD2, unix.SYS_RECVFROM, unix.SYS_SHUTDOWN)
	// Paths, which mounts or Landlock govern.
	p.set(allow,
		unix.SYS_NEWFSTATAT, unix.SYS_STATX, unix.SYS_STATFS, unix.SYS_FACCESSAT, unix.SYS_FACCESSAT2,
		unix.SYS_READLINKAT, unix.SYS_GETCWD, unix.SYS_CHDIR, unix.SYS_FCHDIR, unix.SYS_MKDIRAT,
		unix.SYS_UNLINKAT, unix.SYS_RENAMEAT, unix.SYS_UMASK, unix.SYS_EXECVE)
	// Its own memory.
	p.set(allow,
		unix.SYS_BRK, unix.SYS_MUNMAP, unix.SYS_MREMAP, unix.SYS_MPROTECT, unix.SYS_MSYNC, unix.SYS_MEMBARRIER)
	// Its own threads, children and signals.
	p.set(allow,
		unix.SYS_EXIT, unix.SYS_EXIT_GROUP, unix.SYS_WAIT4, unix.SYS_WAITID, unix.SYS_FUTEX,
		unix.SYS_SET_TID_ADDRESS, unix.SYS_SET_ROBUST_LIST, unix.SYS_SCHED_YIELD,
		unix.SYS_RT_SIGACTION, unix.SYS_RT_SIGPROCMASK, unix.SYS_RT_SIGRETURN, unix.SYS_RT_SIGPENDING,
		unix.SYS_RT_SIGSUSPEND, unix.SYS_RT_SIGTIMEDWAIT, unix.SYS_SIGALTSTACK, unix.SYS_RESTART_SYSCALL,
		unix.SYS_SETSID, unix.SYS_SETPGID, unix.SYS_GETRLIMIT, unix.SYS_SETRLIMIT)
	// Time.
	p.set(allow,
		unix.SYS_CLOCK_GETTIME, unix.SYS_CLOCK_GETRES, unix.SYS_CLOCK_NANOSLEEP, unix.SYS_NANOSLEEP,
		unix.SYS_GETTIMEOFDAY, unix.SYS_TIMES, unix.SYS_GETRUSAGE, unix.SYS_GETITIMER, unix.SYS_SETITIMER,
		unix.SYS_TIMER_CREATE, unix.SYS_TIMER_SETTIME, unix.SYS_TIMER_GETTIME, unix.SYS_TIMER_DELETE,
		unix.SYS_TIMERFD_CREATE, unix.SYS_TIMERFD_SETTIME, unix.SYS_TIMERFD_GETTIME)
	// Facts.
	p.set(allow,
		unix.SYS_GETPID, unix.SYS_GETPPID, unix.SYS_GETTID, unix.SYS_GETPGID, unix.SYS_GETSID,
		unix.SYS_GETUID, unix.SYS_GETEUID, unix.SYS_GETGID, unix.SYS_GETEGID, unix.SYS_GETGROUPS,
		unix.SYS_GETRESUID, unix.SYS_GETRESGID, unix.SYS_GETPRIORITY, unix.SYS_GETRANDOM, unix.SYS_GETCPU,
		unix.SYS_UNAME, unix.SYS_SYSINFO, unix.SYS_SCHED_GETAFFINITY, unix.SYS_SCHED_GETPARAM,
		unix.SYS_SCHED_GETSCHEDULER, unix.SYS_SCHED_GET_PRIORITY_MAX, unix.SYS_SCHED_GET_PRIORITY_MIN)

	// Landlock does not govern a file's mode or times, yet compilers fail if
	// they cannot set them. Flushing and cache hints would reach other runs.
	p.set(pretend,
		unix.SYS_FCHMOD, unix.SYS_FCHMODAT, unix.SYS_UTIMENSAT,
		unix.SYS_FSYNC, unix.SYS_FDATASYNC, unix.SYS_FADVISE64)
	p.set(refuse,
		unix.SYS_FCHOWN, unix.SYS_FCHOWNAT, unix.SYS_LINKAT, unix.SYS_SYMLINKAT, unix.SYS_MKNODAT,
		unix.SYS_TRUNCATE, unix.SYS_FLOCK, unix.SYS_SOCKET, unix.SYS_SETPRIORITY, unix.SYS_SCHED_SETAFFINITY)
	p.set(fails(unix.EOPNOTSUPP), unix.SYS_FALLOCATE)

	p.set(ask(aboutSignal), unix.SYS_KILL, unix.SYS_TKILL)
	p.set(ask(aboutThreadSignal), unix.SYS_TGKILL)
	p.set(ask(aboutPipe), unix.SYS_PIPE2)
	p.set(mmapRule(), unix.SYS_MMAP)
	p.set(openRule(2), unix.SYS_OPENAT)
	p.set(cloneRule(), unix.SYS_CLONE)
	// The JVM and asyncio need a pair of sockets. Connected ones can reach nothing else.
	p.set(when(argBelow(4, 1), allow, refuse), unix.SYS_SENDTO)
	const socketType = 0xf
	p.set(when(argIs(0, unix.AF_UNIX),
		when(maskedArgIs(1, socketType, unix.SOCK_STREAM, unix.SOCK_SEQPACKET), ask(aboutSocketPair), refuse),
		refuse), unix.SYS_SOCKETPAIR)
	p.set(when(argIs(0, 0), allow, refuse), unix.SYS_PRLIMIT64)
	p.set(when(argIs(0, unix.PR_SET_NAME, unix.PR_GET_NAME), allow, fails(unix.EINVAL)), unix.SYS_PRCTL)
	// No locks or leases, which other runs would feel, and no signals on I/O.
	p.set(when(argIs(1, unix.F_DUPFD, unix.F_DUPFD_CLOEXEC, unix.F_GETFD, unix.F_SETFD, unix.F_GETFL, unix.F_SETFL),
		allow, refuse), unix.SYS_FCNTL)
	const fionread, fionbio, fionclex, fioclex = 0x541b, 0x5421, 0x5450, 0x5451
	p.set(when(argIs(1, fionread, fionbio, fionclex, fioclex), allow, fails(unix.ENOTTY)), unix.SYS_IOCTL)
	// No paging out or collapsing into huge pages, which would bend the figures.
	p.set(when(argAmong(2, unix.MADV_NORMAL, unix.MADV_RANDOM, unix.MADV_SEQUENTIAL, unix.MADV_WILLNEED,
		unix.MADV_DONTNEED, unix.MADV_FREE, unix.MADV_HUGEPAGE, unix.MADV_NOHUGEPAGE, unix.MADV_DONTDUMP,
		unix.MADV_DODUMP, unix.MADV_DONTFORK, unix.MADV_DOFORK, unix.MADV_WIPEONFORK),
		allow, fails(unix.EINVAL)), unix.SYS_MADVISE)
	archRules(p)
	return p
}

func mmapRule() rule {
	const shared = unix.MAP_SHARED | unix.MAP_ANONYMOUS
	return when(maskedArgIs(3, shared, shared), ask(aboutSharedMemory),
		when(maskedArgIs(2, unix.PROT_WRITE, 0), allow,
			when(argBelow(1, largeAllocation), allow, ask(aboutAllocation))))
}

// openRule refuses nameless files, which the scratch limit would miss, and
// truncating a file without opening it for writing, which Landlock misses
// before Linux 6.2.
func openRule(flags int) rule {
	return when(maskedArgIs(flags, unix.O_TMPFILE, unix.O_TMPFILE), fails(unix.EOPNOTSUPP),
		when(maskedArgIs(flags, unix.O_TRUNC|unix.O_ACCMODE, unix.O_TRUNC, unix.O_TRUNC|unix.O_ACCMODE), refuse, allow))
}

// cloneRule allows threads and children that the tracer will see and can
// account for.
func cloneRule() rule {
	const escaping = unix.CLONE_UNTRACED | unix.CLONE_PARENT | unix.CLONE_PIDFD | unix.CLONE_NEWNS |
		unix.CLONE_NEWUSER | unix.CLONE_NEWPID | unix.CLONE_NEWNET | unix.CLONE_NEWIPC |
		unix.CLONE_NEWUTS | unix.CLONE_NEWCGROUP
	return when(maskedArgIs(0, escaping, 0),
		when(maskedArgIs(0, unix.CLONE_VFORK|unix.CLONE_VM, unix.CLONE_VFORK), refuse,
			when(maskedArgIs(0, unix.CLONE_THREAD|unix.CLONE_FILES, unix.CLONE_THREAD), refuse, allow)),
		refuse)
}
