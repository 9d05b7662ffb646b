package sandbox

import (
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// This file makes one run of a program like the next, so that a program that
// reads an address or memory that it never set gets the same verdict each time.

// fixAddresses turns address randomisation off for the programs that this thread
// starts. It returns the gap if the kernel does not allow that.
func fixAddresses() (gaps []string) {
	// The older layout puts mappings far below the stack, wherever its limit lies.
	// In the usual one, a large local array could reach into them without a fault.
	const noRandomize, olderLayout = 0x40000, 0x200000
	_, _, errno := unix.RawSyscall(unix.SYS_PERSONALITY, noRandomize|olderLayout, 0, 0)
	if errno == 0 {
		return nil
	}
	if setting, _ := os.ReadFile("/proc/sys/kernel/randomize_va_space"); strings.TrimSpace(string(setting)) == "0" {
		return nil
	}
	return []string{randomAddresses + " In a container, allow the personality call in its seccomp profile."}
}

// fixCanary replaces the random bytes that the kernel gave a program that has yet
// to run. The C library makes its stack canary of them, and leaves copies where
// later variables lie. A statically linked program keeps its own, as Go seeds
// math/rand from them. vector is the address of the auxiliary vector. The result
// is where the loader will enter the program, or 0 if it has no loader.
func fixCanary(pid int, vector uint64) (entry uint64) {
	const end, loaderBase, programEntry, randomBytes = 0, 7, 9, 25 // AT_NULL, AT_BASE, AT_ENTRY and AT_RANDOM
	var items [32]struct{ kind, value uint64 }                     // the strings that follow make up the length
	if peek(pid, vector, bytesOf(&items)) != nil {
		return 0
	}
	for _, item := range items {
		switch {
		case item.kind == end, item.kind == loaderBase && item.value == 0:
			return entry
		case item.kind == programEntry:
			entry = item.value
		case item.kind == randomBytes:
			poke(pid, item.value, []byte("the same always."))
		}
	}
	return entry
}
