//go:build linux

package sandbox

import (
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

func TestEveryRunHasTheSameAddresses(t *testing.T) {
	var first string
	atEachLevel(t, func(t *testing.T, pool *Pool) {
		if hasRandomAddresses(pool) {
			t.Skip(randomAddresses)
		}
		t.Setenv("TMPDIR", t.TempDir())
		for _, pool := range []*Pool{pool, openPool(t, Options{Isolation: pool.Isolation()})} {
			for _, memory := range []int64{32 * mib, 1024 * mib} {
				command := probe("addresses")
				command.Limits.Memory, command.Env = memory, []string{"A=" + strings.Repeat("a", int(memory/mib))}
				_, got := run(t, pool, command)
				if first == "" {
					first = got
				}
				if got != first || got == "" {
					t.Errorf("got %q, and at first %q", got, first)
				}
			}
		}
	})
}

// Docker's default profile refuses the call in the same way.
func TestRandomAddressesAreOwnedUpTo(t *testing.T) {
	if setting, _ := os.ReadFile("/proc/sys/kernel/randomize_va_space"); string(setting) == "0\n" {
		t.Skip("addresses are never random here")
	}
	filter, err := policy{unix.SYS_PERSONALITY: refuse}.compile(allow)
	if err != nil {
		t.Fatal(err)
	}
	runtime.LockOSThread() // the thread ends with the test, and its filter with it
	unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(filter)))
	if errno != 0 {
		t.Fatal(errno)
	}
	pool := openPool(t, Options{})
	if result, _ := run(t, pool, probe("addresses")); !result.Succeeded() || !hasRandomAddresses(pool) {
		t.Errorf("%+v, with the gaps %q", result, pool.Gaps())
	}
}

func hasRandomAddresses(pool *Pool) bool {
	return slices.ContainsFunc(pool.Gaps(), func(gap string) bool { return strings.HasPrefix(gap, randomAddresses) })
}

func TestAProgramTalksOverItsOwnSocketsAgainAndAgain(t *testing.T) {
	atEachLevel(t, func(t *testing.T, pool *Pool) {
		if _, got := run(t, pool, probe("converse", "50")); got != strings.Repeat("x", 50) {
			t.Errorf("got %q", got)
		}
	})
}
