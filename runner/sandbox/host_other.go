//go:build !linux

package sandbox

import (
	"errors"
	"io"
	"os"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// UsableCores returns how many programs can run at once without slowing each
// other down.
func UsableCores() int {
	cores := runtime.NumCPU()
	// Apple's efficiency cores are left out: programs take longer on them.
	for _, name := range []string{"hw.perflevel0.physicalcpu", "hw.physicalcpu"} {
		if n, err := unix.SysctlUint32(name); err == nil && n > 0 {
			return min(cores, int(n))
		}
	}
	return cores
}

func ownExecutable() (string, error) { return os.Executable() }
func canDropRoot() bool              { return false }
func growPipe(int)                   {}

func workerAttributes(s setup) (*syscall.SysProcAttr, error) {
	if s.Isolation != None {
		return nil, errors.New("it needs Linux")
	}
	return &syscall.SysProcAttr{Setsid: true}, nil
}

func newBackend(_ setup, home *home) (backend, []string, error) {
	return newPortable(home, []string{randomAddresses})
}

func forbidsExecution(dir string) bool {
	var stat unix.Statfs_t
	return unix.Statfs(dir, &stat) == nil && stat.Flags&unix.MNT_NOEXEC != 0
}

func outputPipe() (fds [2]int, err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err = unix.Pipe(fds[:]); err == nil {
		unix.CloseOnExec(fds[0])
		unix.CloseOnExec(fds[1])
	}
	return fds, err
}

// sealedInput returns a nameless, read-only copy of input.
func sealedInput(input io.Reader) (*os.File, error) {
	file, err := os.CreateTemp("", "cairn-input-")
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader, err := os.Open(file.Name())
	os.Remove(file.Name())
	if err != nil || input == nil {
		return reader, err
	}
	if _, err := io.Copy(file, input); err != nil {
		reader.Close()
		return nil, err
	}
	return reader, nil
}
