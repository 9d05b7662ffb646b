package sandbox

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A client is the pool's end of one worker.
type client struct {
	process *exec.Cmd
	log     bytes.Buffer // the worker's stderr: empty unless it crashed
	wire    *wire
	// lifeline carries the IDs of runs to cancel. When it closes, the worker
	// kills its program and exits.
	lifeline *os.File
	lastID   uint64
	pipes    pipeStock
	buffer   []byte
	broken   bool

	lastProgram string
	quiet       bool // the last run was short, and its output fitted in the pipes
	yielder
}

func startWorker(s setup) (*client, []string, error) {
	self, err := ownExecutable()
	if err != nil {
		return nil, nil, fmt.Errorf("find own executable: %w", err)
	}
	attributes, err := workerAttributes(s)
	if err != nil {
		return nil, nil, err
	}
	syscall.ForkLock.RLock()
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err == nil {
		unix.CloseOnExec(pair[0])
		unix.CloseOnExec(pair[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, nil, fmt.Errorf("make a worker's socket: %w", err)
	}
	theirSocket := os.NewFile(uintptr(pair[1]), "socket")
	theirLifeline, lifeline, err := os.Pipe()
	if err != nil {
		theirSocket.Close()
		unix.Close(pair[0])
		return nil, nil, fmt.Errorf("make a worker's pipe: %w", err)
	}

	c := &client{wire: newWire(pair[0]), lifeline: lifeline, buffer: make([]byte, 64<<10)}
	c.process = &exec.Cmd{
		Path:        self,
		Args:        []string{workerName},
		Env:         []string{"GOMAXPROCS=2"},
		Dir:         "/",
		Stderr:      &c.log,
		ExtraFiles:  []*os.File{theirSocket, theirLifeline},
		SysProcAttr: attributes,
	}
	err = c.process.Start()
	theirSocket.Close()
	theirLifeline.Close()
	if err != nil {
		lifeline.Close()
		unix.Close(pair[0])
		if cause := errors.Unwrap(err); cause != nil && s.Isolation == Namespaces {
			return nil, nil, fmt.Errorf("create user namespaces: %w", cause)
		}
		return nil, nil, fmt.Errorf("start a worker: %w", err)
	}
	var hello greeting
	if err = c.wire.send(s); err == nil {
		_, err = c.wire.receive(&hello)
	}
	if err != nil {
		return nil, nil, c.lost(err)
	}
	if hello.Err != "" {
		c.close()
		return nil, nil, errors.New(hello.Err)
	}
	return c, hello.Gaps, nil
}

func (c *client) close() error {
	c.broken = true
	c.pipes.close()
	c.lifeline.Close()
	unix.Close(c.wire.fd)
	if err := c.process.Wait(); err != nil {
		reason, _, _ := strings.Cut(c.log.String(), "\n\n") // the stacks of a crash follow
		return fmt.Errorf("sandbox worker ended: %s", strings.TrimSpace(err.Error()+"\n"+reason))
	}
	return nil
}

// lost ends a worker that no longer answers, and says why it does not.
func (c *client) lost(cause error) error {
	if err := c.close(); err != nil {
		return err
	}
	return fmt.Errorf("sandbox worker stopped answering: %w", cause)
}

func (c *client) newRequest(command Command) (request, error) {
	paths, err := absolute(append([]string{command.Program, command.Keep}, command.Readable...))
	if err != nil {
		return request{}, err
	}
	c.lastID++
	c.lastProgram = command.Program
	r := request{
		ID: c.lastID, Args: command.Args, Env: command.Env, Limits: command.Limits,
		Program: paths[0], Keep: paths[1], KeepAlways: command.KeepAlways, Readable: paths[2:],
		Refusals: refusals{Threads: command.RefuseThreads, Writes: command.ReadOnly},
		Files:    make(map[string]string, len(command.Files)),
		Data:     slices.Sorted(maps.Keys(command.Data)), Collect: slices.Sorted(maps.Keys(command.Collect)),
	}
	if command.Snapshot.serves(command.Args) {
		r.Snapshot = new(*command.Snapshot)
		if r.Snapshot.Program, err = filepath.Abs(r.Snapshot.Program); err != nil {
			return request{}, err
		}
	}
	if max(len(r.Data), len(r.Collect)) > maxNamedFiles {
		return request{}, fmt.Errorf("a command may name at most %d files in Data, and as many in Collect",
			maxNamedFiles)
	}
	for _, name := range slices.Concat(slices.Collect(maps.Keys(command.Files)), r.Data, r.Collect) {
		if !filepath.IsLocal(name) {
			return request{}, fmt.Errorf("%q is not a name inside the scratch folder", name)
		}
	}
	for name, path := range command.Files {
		if r.Files[name], err = filepath.Abs(path); err != nil {
			return request{}, err
		}
	}
	return r, nil
}

func (c *client) run(ctx context.Context, command Command) (Result, error) {
	r, err := c.newRequest(command)
	if err != nil {
		return Result{}, fmt.Errorf("sandbox: %w", err)
	}
	stdout, stderr, err := c.submit(r, command)
	if err != nil {
		return Result{}, err
	}
	c.pipes.renew(stdout.fd, stderr.fd)

	// A failed write means that the worker is gone, which receive reports.
	cancel := func() { c.lifeline.Write(binary.NativeEndian.AppendUint64(nil, r.ID)) }
	defer context.AfterFunc(ctx, cancel)()
	var answer reply
	var received []int
	c.yield()
	// Being woken for each write and close costs a tiny run more than its output does.
	if c.quiet && command.Pipe == nil && command.StdoutClosed == nil {
		unix.Poll([]unix.PollFd{{Fd: int32(c.wire.fd), Events: unix.POLLIN}}, quietMilliseconds)
	}
	if err = pump(c.wire.fd, [2]*stream{stdout, stderr}, c.buffer, command.Pipe == nil, cancel); err == nil {
		received, err = c.wire.receive(&answer)
	}
	collected := asFiles(received)
	defer closeFiles(collected)
	result := answer.Result
	result.Stdout, result.Stderr = stdout.total, stderr.total
	took := result.Wall - result.StartUp.CPU
	c.quiet = took < quietMilliseconds*time.Millisecond && result.Stdout+result.Stderr < shortRead
	switch {
	case err != nil:
		return Result{}, c.lost(err)
	case ctx.Err() != nil:
		return Result{CPU: result.CPU, Wall: result.Wall, Waited: result.Waited, Memory: result.Memory}, ctx.Err()
	case answer.NotExecutable:
		return Result{}, fmt.Errorf("%s %w: %s", command.Args[0], ErrNotExecutable, answer.Err)
	case answer.Err != "":
		return Result{}, fmt.Errorf("sandbox: %s", answer.Err)
	case stdout.err != nil || stderr.err != nil:
		return Result{}, errors.Join(stdout.err, stderr.err)
	case len(collected) != len(answer.Collected):
		return Result{}, errors.New("sandbox: receive the program's files: too many open files")
	}
	for i, name := range answer.Collected {
		if err := command.Collect[name](collected[i]); err != nil {
			return Result{}, err
		}
	}
	if answer.Cancelled {
		result.Stopped = StderrLimit
		if stdout.total > stdout.limit {
			result.Stopped = StdoutLimit
		}
	}
	return result, nil
}

// submit sends the request with its descriptors, and returns the ends
// that the output will come from.
func (c *client) submit(r request, command Command) (stdout, stderr *stream, err error) {
	input := command.Pipe
	if input == nil {
		if input, err = sealedInput(command.Stdin); err != nil {
			return nil, nil, fmt.Errorf("sandbox: prepare the input: %w", err)
		}
		defer input.Close()
	}
	var data []int
	for _, name := range r.Data {
		// The worker copies it, so a file need not be copied here.
		file, ok := command.Data[name].(*os.File)
		if !ok {
			if file, err = sealedInput(command.Data[name]); err != nil {
				return nil, nil, fmt.Errorf("sandbox: prepare %s: %w", name, err)
			}
			defer file.Close()
		}
		data = append(data, int(file.Fd()))
	}
	out, err := c.pipes.take()
	if err != nil {
		return nil, nil, fmt.Errorf("sandbox: make a pipe: %w", err)
	}
	defer unix.Close(out[1])
	diagnostics, err := c.pipes.take()
	if err != nil {
		unix.Close(out[0])
		return nil, nil, fmt.Errorf("sandbox: make a pipe: %w", err)
	}
	defer unix.Close(diagnostics[1])
	if err := c.wire.send(r, append([]int{int(input.Fd()), out[1], diagnostics[1]}, data...)...); err != nil {
		closeAll(out[0], diagnostics[0])
		return nil, nil, c.lost(err)
	}
	return &stream{fd: out[0], to: command.Stdout, limit: r.Limits.Stdout, ended: command.StdoutClosed},
		&stream{fd: diagnostics[0], to: command.Stderr, limit: r.Limits.Stderr}, nil
}
