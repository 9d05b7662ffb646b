package sandbox

import (
	"errors"
	"io"
	"os"
	"syscall"
	"time"
)

// Isolation is a way of keeping a program from the rest of the machine.
type Isolation string

// The isolation levels, strongest first.
const (
	Auto       Isolation = "auto"       // Namespaces if they work, else Landlock
	Namespaces Isolation = "namespaces" // user, mount, PID, network and IPC namespaces, with seccomp
	Landlock   Isolation = "landlock"   // Landlock, with seccomp
	None       Isolation = "none"       // limits only
)

// Folders that a command's arguments can name, relative to where it starts.
const (
	ProgramDir = "../program" // a read-only copy of Command.Program
	ScratchDir = "../work"    // the scratch folder, by a name that holds in ProgramDir too
	KeepDir    = "out"        // what is written here is copied to Command.Keep
)

// ErrNotExecutable is wrapped by the error of a run whose program the kernel
// would not start: a missing file or interpreter, or an unknown format.
var ErrNotExecutable = errors.New("cannot be executed")

// A Command is one run of a program.
type Command struct {
	// Args is the command line. Args[0] is not looked up in PATH: it is
	// absolute, or starts with ProgramDir.
	Args []string
	// Env is the whole environment, apart from HOME and TMPDIR, which name the
	// scratch folder, a default PATH, and CAIRN_PADDING, which evens out its size.
	Env []string
	// Program is a folder to show at ProgramDir. Workers keep copies, so its
	// contents must not change while the pool is open.
	Program string
	// Readable lists files and folders to show besides the system's, such as
	// a toolchain. Those that do not exist are left out.
	Readable []string
	// Snapshot, if set, may spare the run its runtime's start-up.
	Snapshot *Snapshot
	// Files maps names in the scratch folder to the files to copy there.
	Files map[string]string
	// Data maps up to eight more names in the scratch folder to their contents.
	Data map[string]io.Reader
	// Collect maps up to eight names in the scratch folder to functions, which
	// get the regular file of that name if the program ends and leaves one.
	// The names' folders exist when the program starts.
	Collect map[string]func(io.Reader) error
	// Keep is an existing folder that receives the regular files below KeepDir
	// if the program exits with status 0, or with KeepAlways, however it ends by itself.
	Keep       string
	KeepAlways bool

	// Stdin is read to its end before the program starts. Nil is empty.
	Stdin io.Reader
	// Pipe, if set, is the reading end of a pipe to use in place of Stdin.
	Pipe *os.File
	// Stdout and Stderr get the output as it comes. Nil discards it. A write
	// error ends the run and is returned.
	Stdout, Stderr io.Writer
	// StdoutClosed, if set, is called if the output is seen to end, which may be
	// before the program does.
	StdoutClosed func()

	Limits Limits
	// RefuseThreads makes a thread or a child that would pass [ThreadLimit] fail
	// to start, with EAGAIN, where the program would otherwise be stopped.
	RefuseThreads bool
	// ReadOnly makes calls that create, change or remove a file fail, with EROFS.
	// It is a rule of the judging and no guard: the scratch limit still holds.
	// Where programs cannot be traced, neither it nor RefuseThreads has any effect.
	ReadOnly bool
	// Alone waits until the pool is idle and keeps it so during the run.
	Alone bool
}

// Limits bound a program together with all its threads and children. Every
// field but Grace must be positive. Sizes are in bytes.
type Limits struct {
	CPU     time.Duration // user plus system time
	Wall    time.Duration // elapsed time
	Grace   time.Duration // how much waiting for a busy CPU is left out of Wall
	Memory  int64         // resident memory; also the stack size
	Stdout  int64
	Stderr  int64
	Scratch int64 // the contents of the scratch folder, Command.Files and Data included
	Threads int   // threads and processes alive at once
}

func (l Limits) valid() bool {
	return l.CPU > 0 && l.Wall > 0 && l.Grace >= 0 && l.Memory > 0 &&
		l.Stdout > 0 && l.Stderr > 0 && l.Scratch > 0 && l.Threads > 0
}

// A Limit names a field of [Limits].
type Limit string

// The limits for which a program can be stopped.
const (
	CPULimit     Limit = "cpu"
	WallLimit    Limit = "wall"
	MemoryLimit  Limit = "memory"
	StdoutLimit  Limit = "stdout"
	StderrLimit  Limit = "stderr"
	ScratchLimit Limit = "scratch" // also: more than 2,000 files
	ThreadLimit  Limit = "threads" // also: more than 1,000 processes in all
)

// A Result is what a run did. A program can pass a limit and end before it is
// stopped, so callers compare the figures with their limits too.
type Result struct {
	ExitCode int            // meaningful when Signal is 0
	Signal   syscall.Signal // what ended the first process, if a signal did
	Stopped  Limit          // the limit that ended the run, or ""

	CPU    time.Duration // of all threads and children
	Wall   time.Duration
	Waited time.Duration // time spent waiting for a CPU; 0 for a run of a few milliseconds
	// LongestWait is the most of that in any one thread. Threads that keep each
	// other waiting add to Waited, but cannot raise this above CPU.
	LongestWait time.Duration
	Memory      int64 // peak resident bytes
	Stdout      int64 // bytes written
	Stderr      int64
	StartUp     StartUp // zero unless the run started from Command.Snapshot

	// AllocationRefused reports that the kernel refused a request for memory.
	AllocationRefused bool
	// StackOverflow reports that the first thread ran past the end of its stack.
	StackOverflow bool
	// ThreadRefused reports that Command.RefuseThreads made a call fail.
	ThreadRefused bool
	// WriteRefused reports that Command.ReadOnly kept the scratch folder from a change.
	WriteRefused bool

	// Hindrance says how the machine may have held back a program that exited with
	// status 0 all the same, and how to fix that. If its output is wrong, that says
	// nothing about the program. A hindered run that fails is an error.
	Hindrance string
}

// Succeeded reports whether the program ended by itself with status 0.
func (r Result) Succeeded() bool {
	return r.Stopped == "" && r.Signal == 0 && r.ExitCode == 0
}
