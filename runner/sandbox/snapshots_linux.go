package sandbox

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// This file decides which snapshots a worker keeps. See [Snapshot].

const (
	keptSnapshots = 6
	// runsToPayBack is how many usual starts of a compiled program cost as much more as its snapshot does.
	runsToPayBack = 12
)

// snapshots are a worker's.
type snapshots []*snapshot

// A snapshot is a process that never runs again, and the state to start its copies in.
type snapshot struct {
	key    snapshotKey
	asked  int  // for, by so many runs
	tried  bool // to take it
	keeper int  // the process, or 0 if there is none
	socket int  // sends a copy its descriptors
	// credit is its start-up's time, less what has been charged to all since it was last used.
	credit  time.Duration
	startUp StartUp
	image
}

// A snapshotKey has all of a request that its start-up depends on.
type snapshotKey struct {
	words, program, view string
	memory               int64
	threads              int
	refusals             refusals
	piped                bool // a runtime notes what kind of input it has
	readsArgs            bool // its hook does
}

// find returns the snapshot with a key, or else a new one. That takes the place of the one with
// the least credit, so a compiler's outlasts those that are quick to take again.
func (all *snapshots) find(key snapshotKey) *snapshot {
	if i := slices.IndexFunc(*all, func(s *snapshot) bool { return s.key == key }); i >= 0 {
		return (*all)[i]
	}
	if len(*all) == keptSnapshots {
		least := slices.MinFunc(*all, func(a, b *snapshot) int { return cmp.Compare(a.credit, b.credit) })
		least.discard()
		*all = slices.DeleteFunc(*all, func(s *snapshot) bool { return s == least })
		for _, s := range *all {
			s.credit -= least.credit
		}
	}
	*all = append(*all, &snapshot{key: key})
	return (*all)[len(*all)-1]
}

// warmUp finds or takes the snapshot that the request will start from, if any.
func (t *traced) warmUp(r *request, stdio []int, stop *killSwitch) {
	t.from = nil
	wanted := r.Snapshot
	var input unix.Stat_t
	if !takesSnapshots || wanted == nil || t.setup.Isolation == None || unix.Fstat(stdio[0], &input) != nil {
		return
	}
	piped := input.Mode&unix.S_IFMT == unix.S_IFIFO
	start := &request{
		ID: r.ID, Readable: r.Readable, Limits: r.Limits, Refusals: r.Refusals, Snapshot: wanted, toKeep: true,
		Args: slices.Concat(wanted.Args[:1], wanted.Options, wanted.Args[1:]), Env: slices.Concat(r.Env, wanted.Env),
	}
	if wanted.AtEntry {
		// Each copy gets its own in their place.
		for _, arg := range r.moreArgs() {
			start.Args = append(start.Args, strings.Repeat(".", len(arg)))
		}
	}
	key := snapshotKey{
		strings.Join(slices.Concat(start.Args, start.Env), "\x00"), wanted.Program, viewKey(r.Readable),
		r.Limits.Memory, r.Limits.Threads, r.Refusals, piped, wanted.MoreArgs && !wanted.AtEntry,
	}
	s := t.snapshots.find(key)
	s.asked++
	if !s.tried && (!wanted.AtEntry || s.asked > runsToPayBack) {
		s.tried = t.take(s, start, stop)
	}
	s.credit = s.startUp.CPU + time.Millisecond
	if s.keeper != 0 {
		t.from = s
	}
}

// take runs a start-up. It returns false if that failed, but is worth trying again.
func (t *traced) take(s *snapshot, start *request, stop *killSwitch) (settled bool) {
	wanted := start.Snapshot
	output, err := outputPipe()
	if err != nil {
		return false
	}
	defer closeAll(output[:]...)
	input, err := emptyInput(s.key.piped)
	if err != nil {
		return false
	}
	defer input.Close()
	sockets, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer unix.Close(sockets[1])

	s.socket, s.image = sockets[0], image{}
	var result Result
	if err = t.home.show(wanted.Program); err == nil {
		_, err = t.prepare(start)
	}
	if err == nil {
		err = t.start(start, []int{int(input.Fd()), output[1], output[1], sockets[1]})
	}
	if err == nil {
		if wanted.AtEntry {
			t.last.atStep = t.keepAtEntry(s)
		} else {
			t.last.atMark = t.keepAtMark(s)
		}
		result, _, err = t.follow(start, stop)
		t.tidy()
	}
	printed, _ := unix.IoctlGetInt(output[0], unix.TIOCINQ)
	refused := result.AllocationRefused || result.ThreadRefused || result.WriteRefused
	if err != nil || result.Stopped != "" || printed > 0 || refused || t.last.symptoms != (symptoms{}) {
		s.discard()
	}
	return result.Stopped == ""
}

// kill ends the keeper, which is yet to be reaped, and reports whether there was one.
func (s *snapshot) kill() bool {
	if s.socket != 0 {
		unix.Close(s.socket)
	}
	// If it died and was reaped, its ID may be a stranger's.
	isOwn := s.keeper != 0 &&
		unix.Waitid(unix.P_PID, s.keeper, new(unix.Siginfo), unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil) == nil
	if isOwn {
		unix.Kill(s.keeper, unix.SIGKILL)
	}
	s.keeper, s.socket = 0, 0
	return isOwn
}

func (s *snapshot) discard() {
	if keeper := s.keeper; s.kill() {
		reapKilled(keeper)
	}
}

// discardAll is for between runs, as it ends any other child of the worker's too.
func (all *snapshots) discardAll() {
	all.killAll()
	reapKilled(-1)
}

// killAll leaves the keepers to whoever next waits for all the worker's children.
func (all *snapshots) killAll() {
	for _, s := range *all {
		s.kill()
	}
	*all = nil
}
