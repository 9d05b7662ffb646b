package sandbox

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// This file waits for what happens to the worker's children.

// A change is a task's stop or end.
type change struct {
	tid    int
	signal syscall.Signal // these two are of a stop
	event  int
	exited bool // by itself; only then do the next two hold
	status syscall.WaitStatus
	maxRSS int64
}

// nextChange waits for a change, and leaves it to be collected.
func nextChange() (change, error) { return waitForChange(unix.P_ALL, 0, unix.WEXITED|unix.WNOWAIT) }

func waitForChange(among, id, options int) (next change, err error) {
	var info unix.Siginfo
	var usage unix.Rusage
	for err = unix.EINTR; err == unix.EINTR; {
		err = unix.Waitid(among, id, &info, options|unix.WALL, &usage)
	}
	const pidOffset, statusOffset = 16, 24 // of si_pid and si_status
	const exited, trapped = 1, 4           // CLD_EXITED and CLD_TRAPPED
	field := func(offset int) int { return int(*(*int32)(unsafe.Add(unsafe.Pointer(&info), offset))) }
	next.tid = field(pidOffset)
	switch status := field(statusOffset); info.Code {
	case trapped:
		next.signal, next.event = syscall.Signal(status&0xff), status>>8
	case exited:
		next.exited, next.status, next.maxRSS = true, syscall.WaitStatus(status<<8), usage.Maxrss<<10
	}
	return next, err
}

func waitFor(pid int) (status syscall.WaitStatus, err error) {
	for err = syscall.EINTR; err == syscall.EINTR; {
		_, err = syscall.Wait4(pid, &status, syscall.WALL, nil)
	}
	return status, err
}

// reapKilled sees a killed task to its end, or with -1, all the worker's children.
func reapKilled(pid int) {
	for {
		var status unix.WaitStatus
		tid, err := unix.Wait4(pid, &status, unix.WALL, nil)
		if err == nil && status.Stopped() {
			unix.Kill(tid, unix.SIGKILL)
			unix.PtraceCont(tid, 0)
		} else if err != nil && err != unix.EINTR {
			return
		}
	}
}
