package sandbox

import (
	"slices"
	"time"
)

// A Snapshot lets runs share the start-up of a runtime, such as an interpreter.
//
// A worker starts the runtime once, confined, with no input and none of the command's
// files. A hook in Program readies it, and then tries to make a symbolic link to
// [SnapshotMark]. There the worker keeps it, stopped for good. Each run is a new copy of it,
// in which that call returns success, and which has the command's own files and streams.
//
// The runtime and the hook are trusted: no code of a program's may run before the mark.
// The start-up must print nothing, and leave only threads and read-only files open. If it
// does otherwise or fails, and where snapshots are not supported, commands start as usual.
// They are supported for confined programs on amd64, with the GNU C library.
type Snapshot struct {
	// Args is the command line that it serves. Any other command starts as usual.
	Args []string
	// MoreArgs extends that to longer command lines. A hook then finds any further
	// arguments, each ended by a zero byte, in the descriptor [SnapshotArgs], and closes it.
	MoreArgs bool

	// AtEntry is for a compiled program, which needs no hook and no trust. Program is then the
	// command's own. Once a worker has run it often, it is kept as the dynamic loader leaves it.
	// Its copies are exact, except that with MoreArgs, memory that it never set may hold other bytes.
	AtEntry bool

	Program string   // is shown at ProgramDir during the start-up
	Options []string // go after the first of Args
	Env     []string // is added to the command's
}

// What a [Snapshot]'s hook must know.
const (
	SnapshotMark = "cairn-snapshot"
	SnapshotArgs = 63
)

func (s *Snapshot) serves(args []string) bool {
	return s != nil && len(args) >= len(s.Args) && slices.Equal(args[:len(s.Args)], s.Args) &&
		(s.MoreArgs || len(args) == len(s.Args))
}

// A StartUp is what it took to reach a snapshot. It counts in the figures of every run
// that starts from there, which can differ from those of a usual start by part of it.
type StartUp struct {
	CPU    time.Duration
	Memory int64 // peak resident bytes
}
