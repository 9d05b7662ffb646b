// Package sandbox runs one program at a time per slot, confined and under
// limits, and reports what happened. It knows no verdicts: a [Result] holds
// facts about the program, and an error means that the sandbox itself failed.
//
// # Theory of operation
//
// A [Pool] keeps a worker for each program that runs at once. A worker is the
// calling executable started again under a reserved name; this package's init
// function takes it over before main runs, so importing the package is all the
// set-up there is. Whatever is slow (making namespaces, mounts and Landlock rule
// sets) a worker does once. For each run it receives a command and its
// descriptors, starts the program, follows it to its end and wipes what it wrote.
//
// The program starts in an empty scratch folder, the only place where it can
// write. It can read ../program, the system's libraries and tools, and the
// paths that the command names. Its input is a sealed in-memory file or a pipe,
// and its output goes through pipes, so it holds no descriptor of the user's.
//
// On Linux the worker traces the program with ptrace. Tracing is what makes
// the figures exact without cgroups: the worker learns of every thread and
// child, reads each one's CPU clock before it is reaped, and reads the
// kernel's resident high-water mark while an exiting program still has its
// memory. A sampler stops programs that are over a limit. Tracing also ties
// the programs' lives to the worker's, and a worker ends when its pool's
// process does, however that happens.
//
// Files are hidden by a read-only root in private namespaces ([Namespaces]) or
// by a Landlock rule set ([Landlock]). At both levels one seccomp filter allows
// only the system calls that computing needs; any other returns an error.
// Landlock does not hide a file's size, so there the tracer answers the calls that
// ask for it. The tracer also sees who sent each signal and which calls the kernel
// refused, and so tells the machine's failures from the program's.
//
// A command with a [Snapshot] starts as a copy of a runtime that the worker has
// already started, and keeps stopped and confined.
//
// Where tracing is unavailable, as on macOS, only [None] works, and its figures
// come from wait4 and ps.
package sandbox
