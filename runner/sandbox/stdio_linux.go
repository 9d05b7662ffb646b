package sandbox

import (
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// sealedInput returns a copy of input that can be read, mapped and opened
// again, but not changed. Each run gets its own, so that not even a file
// offset is shared.
func sealedInput(input io.Reader) (*os.File, error) {
	fd, err := unix.MemfdCreate("input", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), "input")
	if input != nil {
		_, err = io.Copy(file, input)
	}
	if err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err == nil {
		_, err = unix.FcntlInt(uintptr(fd), unix.F_ADD_SEALS,
			unix.F_SEAL_SEAL|unix.F_SEAL_WRITE|unix.F_SEAL_GROW|unix.F_SEAL_SHRINK)
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

// emptyInput returns a sealed input or a pipe that is at its end.
func emptyInput(piped bool) (*os.File, error) {
	if !piped {
		return sealedInput(nil)
	}
	fds, err := outputPipe()
	if err != nil {
		return nil, err
	}
	unix.Close(fds[1])
	return os.NewFile(uintptr(fds[0]), "input"), nil
}

// outputPipe returns a pipe that a program can reopen as /dev/stdout whatever
// user it runs as.
func outputPipe() (fds [2]int, err error) {
	if err = unix.Pipe2(fds[:], unix.O_CLOEXEC); err == nil {
		unix.Fchmod(fds[1], 0o666)
	}
	return fds, err
}

// growPipe gives a busy pipe more room, if the user's quota allows.
func growPipe(fd int) {
	unix.FcntlInt(uintptr(fd), unix.F_SETPIPE_SZ, 256<<10)
}
