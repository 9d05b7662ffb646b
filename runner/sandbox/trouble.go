package sandbox

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// This file decides when a run may have gone wrong through the machine, and
// words the cause and the fix.

const maxOpenFiles = 256

// symptoms are the things that a run was seen to run into. Whose doing they are
// depends on the limits that the judge was started under.
type symptoms struct {
	stackFull    bool
	stackKept    bool // the program asked for a larger stack, in vain
	memoryDenied bool
	taskDenied   bool // by the kernel, and not by Command.RefuseThreads
	fileTooLarge bool
}

// A shellLimit is a resource limit that the judge inherits.
type shellLimit struct {
	resource int
	what     string
	flag     string // of ulimit
	unit     uint64 // how many of the kernel's units make one of those in what
	sign     string // is in the judge's own errors when it runs into the limit itself
}

var (
	stackLimit     = shellLimit{unix.RLIMIT_STACK, "the stack to %dKB", "-s", 1 << 10, "argument list too long"}
	addressLimit   = shellLimit{unix.RLIMIT_AS, "address space to %dKB", "-v", 1 << 10, "memory"}
	dataLimit      = shellLimit{unix.RLIMIT_DATA, "data size to %dKB", "-d", 1 << 10, "memory"}
	fileSizeLimit  = shellLimit{unix.RLIMIT_FSIZE, "file size to %dKB", "-f", 1 << 10, "file too large"}
	openFilesLimit = shellLimit{unix.RLIMIT_NOFILE, "open files to %d", "-n", 1, "too many open files"}
	processLimit   = shellLimit{unix.RLIMIT_NPROC, "processes to %d", "-u", 1, "temporarily unavailable"}
	cpuTimeLimit   = shellLimit{unix.RLIMIT_CPU, "CPU time to %d s", "-t", 1, "killed"}
)

// hard returns the value past which the limit cannot be raised.
func (l shellLimit) hard() uint64 {
	var limit unix.Rlimit
	unix.Getrlimit(l.resource, &limit)
	return limit.Max
}

func (l shellLimit) isSet() bool { return l.hard() != unix.RLIM_INFINITY }

func (l shellLimit) String() string {
	return fmt.Sprintf("the judge's shell or service limits "+l.what+" (ulimit %s): start the judge without that limit",
		l.hard()/l.unit, l.flag)
}

// raiseSoftLimits lifts this process's soft limits to its hard ones. The stack
// and open files are left out: each program gets its own limits on those.
func raiseSoftLimits() {
	for _, l := range []shellLimit{addressLimit, dataLimit, fileSizeLimit, processLimit, cpuTimeLimit} {
		unix.Setrlimit(l.resource, &unix.Rlimit{Cur: l.hard(), Max: l.hard()})
	}
}

// hindrance returns how the machine kept a program from something that its
// limits allow, or "" if there is no sign of that.
func (s symptoms) hindrance(limits Limits) string {
	switch {
	case s.stackKept, s.stackFull && stackLimit.hard() < uint64(limits.Memory):
		return stackLimit.String()
	case (s.memoryDenied || s.stackFull) && addressLimit.isSet():
		return addressLimit.String()
	case s.memoryDenied && dataLimit.isSet():
		return dataLimit.String()
	case s.fileTooLarge && fileSizeLimit.hard() <= uint64(limits.Scratch):
		return fileSizeLimit.String()
	case s.taskDenied:
		return "the machine allows no more threads or processes: " +
			"raise ulimit -u, or the service's or container's limit on tasks, or lower -j"
	case openFilesLimit.hard() < maxOpenFiles: // running out of them leaves no sign
		return openFilesLimit.String()
	}
	return ""
}

// limitBehind returns the limit that an error of the sandbox's own points to. It
// goes by the wording, as that is all there is of a worker's error or crash.
func limitBehind(err error) (shellLimit, bool) {
	message := strings.Replace(err.Error(), "failed to create new OS thread", processLimit.sign, 1)
	for _, l := range []shellLimit{
		cpuTimeLimit, stackLimit, addressLimit, dataLimit, fileSizeLimit, openFilesLimit, processLimit,
	} {
		if l.isSet() && strings.Contains(message, l.sign) {
			return l, true
		}
	}
	return shellLimit{}, false
}

// withFix adds the likely cause and its fix to an error of the sandbox's own.
func withFix(err error) error {
	if limit, found := limitBehind(err); found {
		return fmt.Errorf("%w; %s", err, limit)
	}
	if strings.Contains(err.Error(), "no space left on device") || strings.Contains(err.Error(), "quota exceeded") {
		return fmt.Errorf("%w; free some space on that disk, or if it holds %s, set TMPDIR", err, os.TempDir())
	}
	return err
}

// ShellLimits describes the hard limits on memory that this process was started
// under, or returns "". They can keep a runtime such as the JVM from starting at all.
func ShellLimits() string {
	for _, l := range []shellLimit{addressLimit, dataLimit} {
		if l.isSet() {
			return l.String()
		}
	}
	return ""
}

// signalledFromOutside is the error of a run that someone else's signal reached.
func signalledFromOutside(signal unix.Signal) error {
	if signal == unix.SIGKILL {
		return errors.New("the program was killed from outside; the machine may be out of memory")
	}
	return fmt.Errorf("the program got signal %d (%s) from outside, as when a service is stopped: "+
		"run the command again", signal, unix.SignalName(signal))
}
