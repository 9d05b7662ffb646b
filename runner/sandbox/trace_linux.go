package sandbox

import (
	"fmt"
	"os"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// maxProcesses bounds the processes that one run starts in all, as those that
// it does not wait for hold on to the machine's process IDs.
const maxProcesses = 1000

const traceOptions = unix.PTRACE_O_EXITKILL | unix.PTRACE_O_TRACESYSGOOD | unix.PTRACE_O_TRACESECCOMP |
	unix.PTRACE_O_TRACEFORK | unix.PTRACE_O_TRACEVFORK | unix.PTRACE_O_TRACECLONE |
	unix.PTRACE_O_TRACEEXEC | unix.PTRACE_O_TRACEEXIT

// A trace follows one program's threads and children from start to end.
type trace struct {
	first    int // the process that the worker started
	began    time.Time
	limits   Limits
	proc     *procFS
	scratch  *scratch
	workDir  string // the scratch folder as the program sees it
	view     *view  // what it may ask about, under Landlock
	confined bool
	// startWords is how many words lie on a new stack before the auxiliary vector.
	startWords int
	snapshots  *snapshots // the worker's other children
	// atMark, if set, keeps a snapshot of the program, whose thread is stopped at the mark.
	atMark func(tid int, regs *registers)
	// atStep, if set, sees the program as it is loaded, with no signal, and then at each system
	// call and breakpoint. The run ends unless it returns true.
	atStep func(tid int, signal syscall.Signal) bool
	mapped int64 // resident pages of files that the snapshot which it is a copy of had

	mu         sync.Mutex // the sampler and the kill switch share what follows
	tasks      map[int]*task
	processes  map[int]*process
	everOwn    map[int]bool // the IDs of its processes, ended ones included
	forks      int
	unsettled  int  // calls for a new task that were allowed, and have yet to make one or fail
	multiplied bool // it has made a thread or a child
	unreaped   bool
	ending     bool // everything is being killed
	result     Result
	symptoms   symptoms
	err        error

	loaded       bool          // the first process reached its first instruction
	pastCPU      time.Duration // of ended processes, less the worker's set-up
	sampled      bool          // the run is long enough for its waits to matter
	pastWaits    time.Duration // for a CPU, of ended tasks, less the tracer's before the run
	paused       time.Duration
	sharedMemory int64
	pipeMemory   int64
	stackTop     uint64 // of the first thread
	entry        uint64 // see fixCanary
	deepestStack int64
	killedOwn    bool // the program sent SIGKILL to itself or a child
}

// A task is a thread. A new one is reported twice, in either order: by its own
// first stop and by its creator's. It runs once both have come.
type task struct {
	process  *process // nil until its creator reports it
	stopped  bool     // its first stop has come
	creating bool     // it was allowed to make a task, and has not stopped since
	exiting  bool     // others may know of its end before the tracer does
	asked    question // about its latest call
}

type process struct {
	id      int
	threads map[int]bool
	cpu     time.Duration
	lender  *process // whose memory it runs in, between vfork and exec
}

func newTrace(pid int, began time.Time, limits Limits, b *traced) *trace {
	first := &process{id: pid, threads: map[int]bool{pid: true}}
	return &trace{
		first: pid, began: began, limits: limits,
		proc: b.proc, scratch: b.cell.scratch, workDir: b.cell.workDir, view: b.cell.view,
		snapshots: &b.snapshots,
		confined:  b.setup.Isolation != None,
		everOwn:   map[int]bool{pid: true},
		tasks:     map[int]*task{pid: {process: first, stopped: true}},
		processes: map[int]*process{pid: first},
	}
}

// follow handles the program's stops until none of its processes is left. One
// that was alone and exited is not reaped yet: see [trace.reap].
func (t *trace) follow() (Result, symptoms, error) {
	defer t.startSampler()()
	for {
		next, err := nextChange()
		t.mu.Lock()
		if err == nil && next.exited && next.tid == t.first && t.wasAlone() {
			t.processes[t.first].readClock()
			t.ended(t.first, next.status, next.maxRSS)
			t.unreaped = true
		} else if err == nil {
			t.collect(next)
			if !t.onlySnapshotsLeft() {
				t.mu.Unlock()
				continue
			}
		} else if err != unix.ECHILD {
			t.abort(fmt.Errorf("wait for the program: %w", err))
		}
		defer t.mu.Unlock()
		t.ending = true
		t.result.CPU = max(0, t.pastCPU)
		if t.sampled && t.result.Stopped != WallLimit {
			t.result.Waited = min(t.pastWaits+t.proc.waited(os.Getpid()), time.Since(t.began))
		}
		t.symptoms.stackFull = t.symptoms.stackFull || t.stackRanLow()
		return t.result, t.symptoms, t.err
	}
}

// onlySnapshotsLeft reports whether the program has ended, where the worker has other
// children, and so cannot wait for the kernel to say that it has none.
func (t *trace) onlySnapshotsLeft() bool {
	if len(*t.snapshots) == 0 || len(t.processes) > 0 {
		return false
	}
	if t.unsettled != 0 {
		// A process that died as it forked may have left a child that is yet to show.
		t.snapshots.killAll()
		return false
	}
	// Children that the program did not wait for have become the worker's.
	for {
		tid, err := unix.Wait4(-1, nil, unix.WALL|unix.WNOHANG, nil)
		if err != nil || tid == 0 {
			return true
		}
		unix.PtraceCont(tid, 0) // if it is a keeper that is being killed
	}
}

// wasAlone reports whether the program ran, and can have left no other task. Only
// a confined one is unable to make a child that is not traced.
func (t *trace) wasAlone() bool { return t.loaded && t.confined && !t.multiplied }

// reap removes the last of the program from the process table. That is slow
// enough to be worth doing while the pool deals with the result.
func (t *trace) reap() {
	if t.unreaped {
		waitFor(t.first)
		t.unreaped = false
	}
}

func (t *trace) collect(next change) {
	tid := next.tid
	if next.event == unix.PTRACE_EVENT_SECCOMP {
		// The commonest stop is always resumed, which clears its report.
		t.stopped(tid, unix.SIGTRAP, unix.PTRACE_EVENT_SECCOMP)
		return
	}
	// A process's clock goes when it is reaped.
	if p := t.processes[tid]; p != nil {
		p.readClock()
	}
	var status syscall.WaitStatus
	var usage syscall.Rusage
	if got, _ := syscall.Wait4(tid, &status, unix.WALL|unix.WNOHANG, &usage); got != tid {
		return
	}
	if status.Stopped() {
		t.stopped(tid, status.StopSignal(), int(status>>16))
	} else {
		t.ended(tid, status, usage.Maxrss<<10)
	}
}

func (t *trace) ended(tid int, status syscall.WaitStatus, maxRSS int64) {
	t.forget(tid)
	p := t.processes[tid]
	if p == nil {
		return
	}
	delete(t.processes, tid)
	t.reclaim(p)
	t.pastCPU += p.cpu
	// This figure survives an exec, which the high-water mark does not, but it
	// starts at the worker's size.
	if maxRSS > t.result.Memory && t.proc.exceedsWorker(maxRSS) {
		t.result.Memory = maxRSS
	}
	if status.Signaled() && status.Signal() == unix.SIGKILL && !t.ending && !t.killedOwn {
		t.abort(signalledFromOutside(unix.SIGKILL))
	}
	if tid == t.first {
		t.result.setStatus(status)
		t.result.Wall = time.Since(t.began)
		t.end("")
	}
}

func (t *trace) forget(tid int) {
	if known := t.tasks[tid]; known != nil && known.process != nil {
		delete(known.process.threads, tid)
	}
	delete(t.tasks, tid)
}

// reclaim notes that p's children no longer share memory with it.
func (t *trace) reclaim(p *process) {
	for _, other := range t.processes {
		if other.lender == p {
			other.lender = nil
		}
	}
}

// stopped deals with a stop and lets the task go on. Requests about a task
// that has just been killed fail; its end is reported anyway.
func (t *trace) stopped(tid int, signal syscall.Signal, event int) {
	current := t.tasks[tid]
	if current == nil {
		current = new(task)
		t.tasks[tid] = current
	}
	deliver := syscall.Signal(0)
	current.creating = false
	switch {
	case event == unix.PTRACE_EVENT_EXIT:
		current.exiting = true
		if !t.ending {
			t.measureMemory()
		}
		if t.sampled {
			t.pastWaits += t.waited(tid)
		}
	case t.ending:
		unix.Kill(tid, unix.SIGKILL)
	case !t.loaded:
		t.load(signal)
		t.step(tid, 0)
	case t.atStep != nil && event == 0 && signal&^0x80 == unix.SIGTRAP:
		t.step(tid, signal)
	case !current.stopped:
		current.stopped = true
		if current.process == nil {
			return
		}
	case event == unix.PTRACE_EVENT_FORK, event == unix.PTRACE_EVENT_VFORK, event == unix.PTRACE_EVENT_CLONE:
		t.created(tid, current.process, event == unix.PTRACE_EVENT_VFORK)
	case event == unix.PTRACE_EVENT_EXEC:
		// The thread that called exec has taken over its process's ID.
		if former, err := unix.PtraceGetEventMsg(tid); err == nil && int(former) != tid {
			t.forget(int(former))
		}
		t.noteStack(tid)
		current.exiting, current.process.lender = false, nil
		t.reclaim(current.process)
	case event == unix.PTRACE_EVENT_SECCOMP:
		if wantsOutcome := t.answer(tid); wantsOutcome {
			unix.PtraceSyscall(tid, 0)
			return
		}
	case signal == unix.SIGTRAP|0x80:
		t.noteOutcome(tid)
	case signal == unix.SIGSTOP, signal == unix.SIGTSTP, signal == unix.SIGTTIN, signal == unix.SIGTTOU:
		// Nothing would continue it.
	default:
		deliver = t.screen(tid, signal)
	}
	if t.atStep != nil {
		unix.PtraceSyscall(tid, int(deliver))
	} else {
		unix.PtraceCont(tid, int(deliver))
	}
}

func (t *trace) step(tid int, signal syscall.Signal) {
	if t.atStep != nil && !t.ending && !t.atStep(tid, signal) {
		t.end("")
	}
}

// load handles the first stop, where the program is in memory but has not run.
func (t *trace) load(signal syscall.Signal) {
	t.loaded = true
	if signal != unix.SIGTRAP {
		// The kernel could not map it: its static data is too large.
		t.result.AllocationRefused, t.symptoms.memoryDenied = true, true
		t.end("")
		return
	}
	t.pastCPU = -t.processes[t.first].cpu
	t.noteStack(t.first)
	t.entry = fixCanary(t.first, t.stackTop+8*uint64(t.startWords))
	if err := ptrace(unix.PTRACE_SETSIGMASK, t.first, 8, new(uint64)); err != nil {
		t.abort(fmt.Errorf("unblock the program's signals: %w", err))
	} else if err := unix.PtraceSetOptions(t.first, traceOptions); err != nil {
		t.abort(fmt.Errorf("set trace options: %w", err))
	}
}

// created records the task that creator, a thread of parent, has just made.
func (t *trace) created(creator int, parent *process, vforked bool) {
	t.multiplied = true
	message, err := unix.PtraceGetEventMsg(creator)
	if err != nil {
		return
	}
	t.unsettled--
	tid := int(message)
	child := t.tasks[tid]
	if child == nil {
		child = new(task)
		t.tasks[tid] = child
	}
	child.process = parent
	if own := (&process{id: tid, threads: map[int]bool{}}); own.readClock() {
		if vforked {
			own.lender = parent
		}
		child.process, t.processes[tid] = own, own
		t.everOwn[tid] = true
		t.forks++
	}
	child.process.threads[tid] = true
	if alive, _ := t.census(); alive > t.limits.Threads || t.forks > maxProcesses {
		t.end(ThreadLimit)
	} else if child.stopped {
		unix.PtraceCont(tid, 0)
	}
}

// census counts the tasks that have not exited, and those that were asked for
// and have yet to show.
func (t *trace) census() (alive, coming int) {
	for _, known := range t.tasks {
		if !known.exiting {
			alive++
		}
		if known.creating {
			coming++
		} else if known.process == nil {
			coming-- // it has shown before its creator stopped
		}
	}
	return alive, max(0, coming)
}

// readClock updates p.cpu. It fails if p is a thread and not a process.
func (p *process) readClock() bool {
	const scheduledTime = 2 // CPUCLOCK_SCHED, exact to the nanosecond
	var now unix.Timespec
	if unix.ClockGettime(^int32(p.id)<<3|scheduledTime, &now) != nil {
		return false
	}
	p.cpu = time.Duration(now.Nano())
	return true
}

// end kills every process. Those not yet known are killed at their first stop.
func (t *trace) end(reason Limit) {
	if t.ending {
		return
	}
	t.ending, t.result.Stopped = true, reason
	for tid, known := range t.tasks {
		if known.process == nil || known.process.id == tid {
			unix.Kill(tid, unix.SIGKILL)
		}
	}
}

func (t *trace) abort(err error) {
	t.err = err
	t.end("")
}

func (t *trace) cancel() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.loaded && !t.ending {
		t.measureMemory()
	}
	t.end(cancelled)
}
