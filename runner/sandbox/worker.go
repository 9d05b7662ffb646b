package sandbox

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// workerName is the argv[0] that turns the executable into a worker.
const workerName = "cairn-sandbox-worker"

// The descriptors that a worker inherits.
const (
	socketFD   = 3
	lifelineFD = 4
)

func init() {
	if len(os.Args) != 1 || os.Args[0] != workerName {
		return
	}
	// A tracer is a thread, not a process.
	runtime.LockOSThread()
	if err := serve(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// A backend starts programs and measures them.
type backend interface {
	// warmUp readies the request's snapshot, if it can. It may show another program.
	warmUp(r *request, stdio []int, stop *killSwitch)
	// prepare returns the clean scratch folder that the request will run in.
	prepare(r *request) (*scratch, error)
	// run runs the request there, and returns when all its processes have ended.
	run(r *request, stdio []int, stop *killSwitch) (Result, symptoms, error)
	// tidy clears away what the last run left. It must follow every run.
	tidy() error
	// release undoes whatever keeps the worker's folder from being removed.
	release()
}

// An execError is the kernel's refusal to start a program.
type execError struct{ error }

func serve() error {
	keepDescriptorsFromPrograms()
	// Ignored signals would stay ignored in programs; handled ones do not.
	// The pool's process decides what an interrupt means.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM,
		syscall.SIGCONT, syscall.SIGTSTP, syscall.SIGTTIN, syscall.SIGTTOU)
	syscall.Umask(0o022)

	w := newWire(socketFD)
	var s setup
	if _, err := w.receive(&s); err != nil {
		return err
	}
	home, err := newHome(s)
	if err != nil {
		return w.send(greeting{Err: err.Error()})
	}
	defer home.remove()
	b, gaps, err := newBackend(s, home)
	if err != nil {
		return w.send(greeting{Err: err.Error()})
	}
	defer b.release()
	if err := w.send(greeting{Gaps: gaps}); err != nil {
		return err
	}

	stop := new(killSwitch)
	go stop.listen(os.NewFile(lifelineFD, "lifeline"))
	var scheduler yielder
	for {
		var r request
		fds, err := w.receive(&r)
		if err != nil {
			return nil // the pool is closed, or its process is gone
		}
		stdio, data := fds[:min(3, len(fds))], asFiles(fds[min(3, len(fds)):])
		result, scratch, err := handle(b, home, &r, stdio, data, stop)
		closeAll(stdio...)
		closeFiles(data)
		answer := reply{Result: result, Cancelled: result.Stopped == cancelled}
		var collected []int
		if err == nil && result.Stopped == "" {
			answer.Collected, collected, err = scratch.collect(r.Collect)
		}
		if err != nil {
			answer.Err, answer.NotExecutable = err.Error(), errors.As(err, new(execError))
		}
		err = w.send(answer, collected...)
		closeAll(collected...)
		if err != nil {
			return nil
		}
		// If this fails, the next prepare tries again and reports it.
		b.tidy()
		scheduler.yield()
	}
}

func handle(
	b backend, home *home, r *request, stdio []int, data []*os.File, stop *killSwitch,
) (Result, *scratch, error) {
	if len(stdio) != 3 || len(data) != len(r.Data) {
		return Result{}, nil, errors.New("receive the program's descriptors: too many open files")
	}
	b.warmUp(r, stdio, stop)
	if err := home.show(r.Program); err != nil {
		return Result{}, nil, fmt.Errorf("copy the program: %w", err)
	}
	scratch, err := b.prepare(r)
	if err != nil {
		return Result{}, nil, err
	}
	if err := scratch.fill(r, data); err != nil {
		return Result{}, nil, fmt.Errorf("fill the scratch folder: %w", err)
	}
	result, seen, err := b.run(r, stdio, stop)
	if err != nil {
		return Result{}, nil, err
	}
	if result.Stopped == "" && (result.Signal == syscall.SIGXFSZ || scratch.overflows(r.Limits.Scratch)) {
		result.Stopped = ScratchLimit
	}
	result.Hindrance = seen.hindrance(r.Limits)
	if result.Hindrance == "" && result.Stopped != ScratchLimit {
		result.Hindrance = scratch.hindrance()
	}
	if r.Keep != "" && (result.Succeeded() || r.KeepAlways && result.Stopped == "") {
		if err := scratch.keep(r.Keep); err != nil {
			return Result{}, nil, fmt.Errorf("keep the program's files: %w", err)
		}
	}
	return result, scratch, nil
}

// keepDescriptorsFromPrograms marks every inherited descriptor close-on-exec,
// including those that the user's shell left open.
func keepDescriptorsFromPrograms() {
	unix.CloseOnExec(socketFD)
	unix.CloseOnExec(lifelineFD)
	entries, err := os.ReadDir("/proc/self/fd")
	if err != nil {
		entries, _ = os.ReadDir("/dev/fd")
	}
	for _, entry := range entries {
		if fd, err := strconv.Atoi(entry.Name()); err == nil && fd > 2 {
			unix.CloseOnExec(fd)
		}
	}
}

// environment returns the variables of a program whose scratch folder, as it
// sees it, is dir.
func environment(r *request, dir string) []string {
	env := slices.Clone(r.Env)
	if !slices.ContainsFunc(env, func(v string) bool { return strings.HasPrefix(v, "PATH=") }) {
		env = append(env, "PATH=/usr/bin:/bin")
	}
	env = append(env, "HOME="+dir, "TMPDIR="+dir, "CAIRN_PADDING=")
	// The stack starts below these texts, so their lengths would move every local
	// variable. The kernel puts the program's name there twice.
	const block = 4096
	size := 0
	for _, text := range slices.Concat(r.Args[:1], r.Args, env) {
		size += len(text) + 1
	}
	env[len(env)-1] += strings.Repeat(".", block-size%block)
	return env
}

// cancelled is the Result.Stopped of a run that the pool ended. It never
// leaves the package.
const cancelled Limit = "cancelled"

// A killSwitch lets the pool end a run, even before the run has begun.
type killSwitch struct {
	mu      sync.Mutex
	through uint64 // runs up to this ID are cancelled
	armedID uint64
	kill    func()
}

func (k *killSwitch) listen(lifeline io.Reader) {
	var id [8]byte
	for {
		if _, err := io.ReadFull(lifeline, id[:]); err != nil {
			k.cancel(^uint64(0))
			return
		}
		k.cancel(binary.NativeEndian.Uint64(id[:]))
	}
}

func (k *killSwitch) cancel(id uint64) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.through = max(k.through, id)
	if k.kill != nil && k.armedID <= k.through {
		k.kill()
	}
}

// arm makes kill the way to end the run with this ID; nil disarms.
func (k *killSwitch) arm(id uint64, kill func()) {
	k.mu.Lock()
	k.armedID, k.kill = id, kill
	k.mu.Unlock()
	k.cancel(0)
}
