package sandbox

import (
	"bytes"
	"unsafe"

	"golang.org/x/sys/unix"
)

// This file reads and writes a stopped task's memory. A container's root may do
// that to another user's process only through ptrace, which takes a call for
// every word and is several times slower.

func peek(tid int, address uint64, data []byte) error {
	return transfer(unix.ProcessVMReadv, unix.PtracePeekData, tid, address, data)
}

func poke(tid int, address uint64, data []byte) error {
	return transfer(unix.ProcessVMWritev, unix.PtracePokeData, tid, address, data)
}

func transfer(
	atOnce func(int, []unix.Iovec, []unix.RemoteIovec, uint) (int, error),
	byWords func(int, uintptr, []byte) (int, error),
	tid int, address uint64, data []byte,
) error {
	local := []unix.Iovec{{Base: unsafe.SliceData(data), Len: uint64(len(data))}}
	n, err := atOnce(tid, local, []unix.RemoteIovec{{Base: uintptr(address), Len: len(data)}}, 0)
	if err != nil && err != unix.EFAULT {
		n, _ = byWords(tid, uintptr(address), data)
	}
	if n != len(data) {
		return unix.EFAULT
	}
	return nil
}

// peekPath returns a path in tid's memory.
func peekPath(tid int, address uint64) (string, error) {
	var path []byte
	var block [64]byte
	for len(path) < unix.PathMax {
		// Reading no further than the block's end keeps clear of the next page.
		next := address + uint64(len(path))
		piece := block[next%uint64(len(block)):]
		if err := peek(tid, next, piece); err != nil {
			return "", err
		}
		before, _, ended := bytes.Cut(piece, []byte{0})
		path = append(path, before...)
		if ended {
			return string(path), nil
		}
	}
	return "", unix.ENAMETOOLONG
}

func bytesOf[T any](value *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value))
}

// ptrace makes a request that x/sys has no function for.
func ptrace[T any](request, tid int, address uintptr, data *T) error {
	_, _, errno := unix.Syscall6(unix.SYS_PTRACE, uintptr(request), uintptr(tid), address,
		uintptr(unsafe.Pointer(data)), 0, 0)
	if errno != 0 {
		return errno
	}
	return nil
}
