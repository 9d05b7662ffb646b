package sandbox

import (
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

// portable is the back end for machines where programs cannot be traced. It
// confines nothing, and knows a program's children by their process group.
type portable struct {
	scratch *scratch
}

// Each sample starts ps, so they are few.
const portableSampleInterval = 50 * time.Millisecond

func newPortable(home *home, moreGaps []string) (backend, []string, error) {
	if err := home.makeFolders(); err != nil {
		return nil, nil, err
	}
	gaps := []string{
		noConfinement,
		"Programs cannot be traced here: small memory figures are too high, threads are not counted, " +
			"and a child that leaves its process group is neither timed nor stopped.",
	}
	if _, _, _, err := sampleGroup(0); err != nil {
		gaps = append(gaps, "ps does not work here, so a program "+
			"over its time or memory limit runs on to the wall limit.")
	}
	return &portable{scratch: &scratch{path: home.workDir(), onDisk: true}}, append(gaps, moreGaps...), nil
}

const (
	noConfinement   = "Programs are not confined: they can read and change your files and use the network."
	randomAddresses = "Address randomisation cannot be turned off here, " +
		"so a program that reads memory it never set may get another verdict on a rerun."
)

func (p *portable) prepare(*request) (*scratch, error)  { return p.scratch, p.tidy() }
func (p *portable) warmUp(*request, []int, *killSwitch) {}
func (p *portable) release()                            {}

func (p *portable) tidy() error {
	_, err := p.scratch.renew()
	return err
}

func (p *portable) run(r *request, stdio []int, stop *killSwitch) (Result, symptoms, error) {
	var stack syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_STACK, &stack) == nil {
		stack.Cur = min(uint64(r.Limits.Memory), stack.Max)
		syscall.Setrlimit(syscall.RLIMIT_STACK, &stack)
	}
	syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{})
	// Without this call, Go gives children the shell's soft limit.
	files := openFilesLimit.hard()
	syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: min(maxOpenFiles, files), Max: files})
	began := time.Now()
	pid, err := syscall.ForkExec(r.Args[0], r.Args, &syscall.ProcAttr{
		Dir:   p.scratch.path,
		Env:   environment(r, p.scratch.path),
		Files: []uintptr{uintptr(stdio[0]), uintptr(stdio[1]), uintptr(stdio[2])},
		Sys:   &syscall.SysProcAttr{Setsid: true},
	})
	if err != nil {
		return Result{}, symptoms{}, startFailure(err)
	}

	group := &processGroup{id: pid}
	stop.arm(r.ID, func() { group.end(cancelled) })
	defer stop.arm(0, nil)
	done := make(chan struct{})
	var watching sync.WaitGroup
	watching.Go(func() { group.watch(r.Limits, p.scratch, began, done) })

	var status syscall.WaitStatus
	var usage syscall.Rusage
	for err = syscall.EINTR; err == syscall.EINTR; {
		_, err = syscall.Wait4(pid, &status, 0, &usage)
	}
	wall := time.Since(began)
	group.end("")
	close(done)
	watching.Wait()
	if err != nil {
		return Result{}, symptoms{}, fmt.Errorf("wait for the program: %w", err)
	}

	result := group.result
	result.setStatus(status)
	result.Wall = wall
	result.CPU = max(result.CPU, time.Duration(usage.Utime.Nano()+usage.Stime.Nano()))
	peak := int64(usage.Maxrss)
	if runtime.GOOS != "darwin" {
		peak <<= 10
	}
	result.Memory = max(result.Memory, peak)
	// Without tracing there is no telling who sent a signal, nor which calls failed.
	stoppers := []syscall.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGKILL}
	if result.Stopped == "" && slices.Contains(stoppers, result.Signal) {
		return Result{}, symptoms{}, signalledFromOutside(result.Signal)
	}
	faulted := result.Signal == syscall.SIGSEGV || result.Signal == syscall.SIGBUS
	return result, symptoms{stackFull: faulted, memoryDenied: true, fileTooLarge: true}, nil
}

// startFailure tells an unusable program from a machine short of resources.
func startFailure(err error) error {
	for _, cause := range []error{
		syscall.ENOENT, syscall.ENOEXEC, syscall.EACCES, syscall.ELOOP, syscall.ENOTDIR, syscall.EINVAL,
	} {
		if errors.Is(err, cause) {
			return execError{err}
		}
	}
	return fmt.Errorf("start the program: %w", err)
}

func (r *Result) setStatus(status syscall.WaitStatus) {
	if status.Signaled() {
		r.Signal = status.Signal()
	} else {
		r.ExitCode = status.ExitStatus()
	}
}

// A processGroup is a program that the portable back end is running.
type processGroup struct {
	id     int
	mu     sync.Mutex
	ended  bool
	result Result
}

func (g *processGroup) end(reason Limit) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.ended {
		g.ended, g.result.Stopped = true, reason
		syscall.Kill(-g.id, syscall.SIGKILL)
	}
}

func (g *processGroup) watch(limits Limits, scratch *scratch, began time.Time, done <-chan struct{}) {
	ticker := time.NewTicker(portableSampleInterval)
	defer ticker.Stop()
	for {
		select {
		case <-done:
			return
		case <-ticker.C:
		}
		scratch.watchDisk()
		cpu, memory, processes, _ := sampleGroup(g.id)
		g.mu.Lock()
		g.result.CPU, g.result.Memory = max(g.result.CPU, cpu), max(g.result.Memory, memory)
		g.mu.Unlock()
		switch {
		case processes > limits.Threads:
			g.end(ThreadLimit)
		case memory > limits.Memory:
			g.end(MemoryLimit)
		case cpu > limits.CPU:
			g.end(CPULimit)
		case scratch.overflows(limits.Scratch):
			g.end(ScratchLimit)
		case time.Since(began) > limits.Wall+limits.Grace:
			g.end(WallLimit)
		}
	}
}

// sampleGroup totals a process group as ps shows it.
func sampleGroup(id int) (cpu time.Duration, memory int64, processes int, err error) {
	listing, err := exec.Command("/bin/ps", "-A", "-o", "pgid=", "-o", "rss=", "-o", "time=").Output()
	for line := range strings.Lines(string(listing)) {
		fields := strings.Fields(line)
		if len(fields) != 3 || fields[0] != strconv.Itoa(id) {
			continue
		}
		kib, _ := strconv.ParseInt(fields[1], 10, 64)
		seconds := 0.0
		for part := range strings.SplitSeq(fields[2], ":") { // [hours:]minutes:seconds
			value, _ := strconv.ParseFloat(part, 64)
			seconds = seconds*60 + value
		}
		cpu += time.Duration(seconds * float64(time.Second))
		memory += kib << 10
		processes++
	}
	return cpu, memory, processes, err
}
