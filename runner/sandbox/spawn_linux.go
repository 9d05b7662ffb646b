package sandbox

import (
	"fmt"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Between fork and exec a program needs limits, a filter and a rule set that
// the worker must not have itself, and os/exec has no place for those. So the
// worker writes the system calls down as a script, and a few lines of assembly
// vfork and play it. The child runs no Go code and touches no stack.

// A step is one system call. The assembly knows this layout.
type step struct {
	number uintptr
	args   [6]uintptr
}

func call(number uintptr, args ...uintptr) step {
	s := step{number: number}
	copy(s.args[:], args)
	return s
}

// A stepFailure is where the child reports the step that failed.
type stepFailure struct {
	index uintptr
	errno syscall.Errno
}

// vfork starts a child that makes the calls in order until one fails or does
// not return. It returns the child's ID, or a negated errno.
//
//go:noescape
func vfork(steps *step, failure *stepFailure) int

// A script is the steps that turn a copy of the worker into a program.
type script struct {
	steps  []step
	names  []string
	pinned []any // what the steps point to
}

func (s *script) add(name string, number uintptr, args ...uintptr) {
	s.steps, s.names = append(s.steps, call(number, args...)), append(s.names, name)
}

// pin returns the address of a value that stays in place while s lives.
func pin[T any](s *script, value *T) uintptr {
	s.pinned = append(s.pinned, value)
	return uintptr(unsafe.Pointer(value))
}

func (s *script) text(value string) uintptr {
	return pin(s, &append([]byte(value), 0)[0])
}

func (s *script) list(values []string) uintptr {
	addresses := make([]uintptr, len(values)+1)
	for i, value := range values {
		addresses[i] = s.text(value)
	}
	return pin(s, &addresses[0])
}

// limit sets a resource limit, as far as the worker's own hard limit allows.
// Unless it is binding, the program may raise it again.
func (s *script) limit(name string, resource int, value uint64, binding bool) {
	limit := new(unix.Rlimit)
	unix.Getrlimit(resource, limit)
	limit.Cur = min(value, limit.Max)
	if binding {
		limit.Max = limit.Cur
	}
	s.add("limit "+name, unix.SYS_PRLIMIT64, 0, uintptr(resource), pin(s, limit))
}

// start plays the script in a new process and returns its ID. The process has
// every signal blocked, so that none runs the worker's handlers in it.
func (s *script) start() (int, error) {
	var all, before unix.Sigset_t
	all.Val[0] = ^uint64(0)
	if err := unix.PthreadSigmask(unix.SIG_SETMASK, &all, &before); err != nil {
		return 0, fmt.Errorf("block signals: %w", err)
	}
	var failure stepFailure
	pid := vfork(&s.steps[0], &failure)
	runtime.KeepAlive(s)
	unix.PthreadSigmask(unix.SIG_SETMASK, &before, nil)
	if pid < 0 {
		return 0, fmt.Errorf("fork: %w", syscall.Errno(-pid))
	}
	if failure.errno == 0 {
		return pid, nil
	}
	waitFor(pid)
	if s.steps[failure.index].number == unix.SYS_EXECVE {
		return 0, startFailure(failure.errno)
	}
	return 0, fmt.Errorf("%s: %w", s.names[failure.index], failure.errno)
}
