package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// This file decides which user workers and programs run as.

// ownExecutable works even after the file was replaced or removed.
func ownExecutable() (string, error) { return "/proc/self/exe", nil }

func workerAttributes(s setup) (*syscall.SysProcAttr, error) {
	// Its own session keeps the terminal's signals from the worker.
	attributes := &syscall.SysProcAttr{Setsid: true}
	if s.Isolation != Namespaces {
		return attributes, nil
	}
	attributes.Cloneflags = unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID |
		unix.CLONE_NEWNET | unix.CLONE_NEWIPC | unix.CLONE_NEWUTS
	if s.DropRoot {
		// The worker stays root, to reach root's files; programs become nobody.
		attributes.UidMappings, attributes.GidMappings = sameIDs("uid_map"), sameIDs("gid_map")
		attributes.GidMappingsEnableSetgroups = true
		return attributes, nil
	}
	attributes.UidMappings = []syscall.SysProcIDMap{{ContainerID: nobody, HostID: os.Geteuid(), Size: 1}}
	attributes.GidMappings = []syscall.SysProcIDMap{{ContainerID: nobody, HostID: os.Getegid(), Size: 1}}
	attributes.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_SYS_CHROOT}
	return attributes, nil
}

// sameIDs maps every user or group that exists here to itself.
func sameIDs(file string) []syscall.SysProcIDMap {
	table, err := os.ReadFile("/proc/self/" + file)
	if err != nil { // a kernel without user namespaces has every ID
		return []syscall.SysProcIDMap{{Size: 1<<32 - 1}}
	}
	var ranges []syscall.SysProcIDMap
	for line := range strings.Lines(string(table)) {
		var first, outside, size int
		if n, _ := fmt.Sscan(line, &first, &outside, &size); n == 3 {
			ranges = append(ranges, syscall.SysProcIDMap{ContainerID: first, HostID: first, Size: size})
		}
	}
	return ranges
}

// canDropRoot reports whether this process is root, and a root that can run
// programs as nobody and still manage them.
func canDropRoot() bool {
	holdsNobody := func(r syscall.SysProcIDMap) bool { return r.HostID <= nobody && nobody-r.HostID < r.Size }
	return os.Geteuid() == 0 &&
		hasCapabilities(unix.CAP_SETUID, unix.CAP_SETGID, unix.CAP_CHOWN, unix.CAP_KILL,
			unix.CAP_DAC_OVERRIDE, unix.CAP_FOWNER) &&
		slices.ContainsFunc(sameIDs("uid_map"), holdsNobody) && slices.ContainsFunc(sameIDs("gid_map"), holdsNobody)
}

// capabilities returns this thread's, or none if they cannot be read.
func capabilities() (sets [2]unix.CapUserData) {
	unix.Capget(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &sets[0])
	return sets
}

func hasCapabilities(wanted ...uint) bool {
	sets := capabilities()
	return !slices.ContainsFunc(wanted, func(c uint) bool { return sets[c/32].Effective&(1<<(c%32)) == 0 })
}

// openToNobody reports whether the user nobody may read path, and with
// fromRoot, also reach it.
func openToNobody(path string, fromRoot bool) bool {
	for needed := uint32(0o4); ; path, needed = filepath.Dir(path), 0o1 {
		var stat unix.Stat_t
		if unix.Stat(path, &stat) != nil {
			return false
		}
		mode := stat.Mode
		if stat.Uid == nobody {
			mode >>= 6
		} else if stat.Gid == nobody {
			mode >>= 3
		}
		if mode&needed == 0 {
			return false
		}
		if path == "/" || !fromRoot {
			return true
		}
	}
}

// dropPrivileges adds the steps that leave a program with no capabilities and,
// under root, as nobody.
//
// Root's toolchains often sit in a folder that the user nobody cannot enter. With
// passPermissions the program keeps the capability to get past permission
// bits; mounts and Landlock still decide what it can open.
func (s *script) dropPrivileges(dropRoot, passPermissions bool) {
	const noRoot, noSetuidFixup = 1 << 0, 1 << 2 // SECBIT_NOROOT and SECBIT_NO_SETUID_FIXUP
	sets := new([2]unix.CapUserData)
	kept := uint(unix.CAP_DAC_READ_SEARCH)
	if passPermissions {
		if !hasCapabilities(kept) {
			kept = unix.CAP_DAC_OVERRIDE
		}
		sets[0] = unix.CapUserData{Effective: 1 << kept, Permitted: 1 << kept, Inheritable: 1 << kept}
		s.add("keep a capability", unix.SYS_PRCTL, unix.PR_SET_SECUREBITS, noSetuidFixup)
	}
	if dropRoot {
		s.add("drop groups", unix.SYS_SETGROUPS, 0, 0)
		s.add("change group", unix.SYS_SETRESGID, nobody, nobody, nobody)
		s.add("change user", unix.SYS_SETRESUID, nobody, nobody, nobody)
	} else if os.Geteuid() == 0 && hasCapabilities(unix.CAP_SETPCAP) {
		// An exec that would give root its capabilities back turns address randomisation on.
		s.add("give up root's rights", unix.SYS_PRCTL, unix.PR_SET_SECUREBITS, noRoot)
	}
	header := &unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	s.add("drop capabilities", unix.SYS_CAPSET, pin(s, header), pin(s, sets))
	if passPermissions {
		s.add("pass on a capability", unix.SYS_PRCTL, unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_RAISE, uintptr(kept))
	}
}
