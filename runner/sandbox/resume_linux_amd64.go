package sandbox

import (
	"bytes"
	"slices"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// This file starts a run as a copy of a snapshot.

// copyingScript returns the keeper's fork, and then the steps of its child. They receive the
// descriptors that resume sends: the standard three, any rule set and any arguments.
func copyingScript(threads []thread, files []openFile, hasRuleset, hasArgs bool) []step {
	// Descriptors arrive under the lowest free numbers.
	fd := uintptr(len(standardStreams) - 1)
	nextFree := func() uintptr {
		for fd++; slices.ContainsFunc(files, func(f openFile) bool { return f.fd == fd }); {
			fd++
		}
		return fd
	}
	const withID = unix.CLONE_CHILD_SETTID | unix.CLONE_CHILD_CLEARTID
	steps := []step{
		call(unix.SYS_CLONE, asSibling|withID, 0, 0, threads[0].idAddress),
		call(unix.SYS_RECVMSG, SnapshotArgs, mail, unix.MSG_DONTWAIT),
		call(unix.SYS_FCNTL, 2, unix.F_GETFD), // fails unless all three came
		call(unix.SYS_CLOSE, SnapshotArgs),
		call(unix.SYS_SETSID),
		call(unix.SYS_CHDIR, mail+unsafe.Offsetof(layout.workDir)),
		call(unix.SYS_SETRLIMIT, unix.RLIMIT_FSIZE, mail+unsafe.Offsetof(layout.fileSize)),
		call(unix.SYS_PRCTL, unix.PR_SET_DUMPABLE, 1),
	}
	if hasRuleset {
		// The keeper's own lets it write in any scratch folder that is yet to be made.
		ruleset := nextFree()
		steps = append(steps, call(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset), call(unix.SYS_CLOSE, ruleset))
	}
	if hasArgs {
		args := nextFree()
		steps = append(steps, call(unix.SYS_DUP3, args, SnapshotArgs), call(unix.SYS_CLOSE, args))
	}
	for _, file := range files {
		if !file.isSocket {
			steps = append(steps, call(unix.SYS_LSEEK, file.fd, file.offset, unix.SEEK_SET))
		}
		steps = append(steps, call(unix.SYS_FCNTL, file.fd, unix.F_SETFL, file.flags))
	}
	for _, other := range threads[1:] {
		const asThread = unix.CLONE_VM | unix.CLONE_FS | unix.CLONE_FILES | unix.CLONE_SIGHAND |
			unix.CLONE_THREAD | unix.CLONE_SYSVSEM
		steps = append(steps, call(unix.SYS_CLONE, asThread|withID, 0, 0, other.idAddress))
	}
	return steps
}

func packed(args []string) (text []byte) {
	for _, arg := range args {
		text = append(append(text, arg...), 0)
	}
	return text
}

// send puts a run's descriptors and its limit on file size where the next copy will find them.
func (t *traced) send(s *snapshot, r *request, stdio []int) error {
	fds := slices.Clone(stdio)
	if t.cell.ruleset != 0 {
		fds = append(fds, t.cell.ruleset)
	}
	if s.key.readsArgs {
		args, err := sealedInput(bytes.NewReader(packed(r.moreArgs())))
		if err != nil {
			return err
		}
		defer args.Close()
		fds = append(fds, int(args.Fd()))
	}
	size := min(uint64(r.Limits.Scratch)+1, fileSizeLimit.hard())
	return unix.Sendmsg(s.socket, bytesOf(&unix.Rlimit{Cur: size, Max: size}), unix.UnixRights(fds...), nil, 0)
}

// resume starts the run, as t.last. If it fails, none of the program has run.
func (t *traced) resume(s *snapshot, r *request, stdio []int) error {
	began := time.Now()
	keeper := puppet{tid: s.keeper, stage: stage, err: t.send(s, r, stdio)}
	keeper.cue(len(settling), s.steps)
	tids := keeper.play(true)
	if len(tids) == 0 {
		return keeper.err
	}
	child := puppet{tid: tids[0], err: keeper.err}
	tids = append(tids, child.play(false)...)
	if more := r.moreArgs(); r.Snapshot.AtEntry && len(more) > 0 && child.err == nil {
		// The stack starts with the number of arguments, and then the address of each.
		var address uint64
		child.err = peek(child.tid, s.stackTop+8*uint64(1+len(r.Snapshot.Args)), bytesOf(&address))
		if child.err == nil {
			child.err = poke(child.tid, address, packed(more))
		}
	}
	for i, tid := range tids {
		if child.err == nil {
			child.err = s.threads[i].restore(tid)
		}
	}
	if child.err != nil {
		unix.Kill(child.tid, unix.SIGKILL)
		return child.err
	}

	run := newTrace(child.tid, began.Add(-s.startUp.CPU), r.Limits, t)
	first := run.processes[child.tid]
	first.readClock()
	run.loaded, run.multiplied, run.pastCPU = true, len(tids) > 1, s.startUp.CPU-first.cpu
	run.stackTop, run.mapped = s.stackTop, s.mapped
	run.result.StartUp, run.result.Memory = s.startUp, s.startUp.Memory
	for _, tid := range tids {
		run.tasks[tid], first.threads[tid] = &task{process: first, stopped: true}, true
		unix.PtraceCont(tid, 0)
	}
	t.last = run
	return nil
}
