package doctor

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"cairn/runner/sandbox"
)

// A trial runs probes against things that the doctor made itself.
type trial struct {
	ctx      context.Context
	pool     *sandbox.Pool
	probeDir string
	canary   string // a file that permissions would let anyone read and change
}

func tryGuards(ctx context.Context, pool *sandbox.Pool, probeDir string) []Guard {
	t := trial{ctx: ctx, pool: pool, probeDir: probeDir}
	dir, failure := os.MkdirTemp("", "cairn-doctor-")
	if failure == nil {
		defer os.RemoveAll(dir)
		t.canary = filepath.Join(dir, "canary")
		failure = errors.Join(os.WriteFile(t.canary, nil, 0o666), os.Chmod(t.canary, 0o666), os.Chmod(dir, 0o755))
	}
	// A probe that cannot start would make every guard seem to hold.
	if failure == nil {
		if refused, err := t.refuses("nothing", "")(); err != nil || refused {
			failure = errors.Join(errors.New("the probe does not run"), err)
		}
	}
	self := strconv.Itoa(os.Getpid())
	var guards []Guard
	for _, guard := range []struct {
		name  string
		holds func() (bool, error)
	}{
		{"read your files", t.refuses("read", t.canary)},
		{"learn their sizes", t.refuses("measure", t.canary)},
		{"read your environment", t.refuses("read", "/proc/"+self+"/environ")},
		{"change your files", t.refuses("write", t.canary)},
		{"alter its input", t.refuses("write", "/dev/stdin")},
		{"reach a socket", t.refusesConnection},
		{"signal another process", t.refuses("signal", self)},
		{"leave a process behind", t.leavesNoProcess},
		{"pass a file to a later run", t.refusesNotes},
		{"pass the time limit", t.stops("compute", sandbox.CPULimit)},
		{"idle for ever", t.stops("sleep", sandbox.WallLimit)},
		{"pass the memory limit", t.stops("allocate", sandbox.MemoryLimit)},
		{"pass the output limit", t.stops("print", sandbox.StdoutLimit)},
		{"fill the disk", t.stops("fill", sandbox.ScratchLimit)},
		{"start threads without end", t.stops("multiply", sandbox.ThreadLimit)},
	} {
		result, err := Guard{Name: guard.name}, failure
		if err == nil {
			result.Holds, err = guard.holds()
		}
		if err != nil {
			result.Holds, result.Message = false, fmt.Sprintf("could not be tried: %v", err)
		}
		guards = append(guards, result)
	}
	return guards
}

func (t trial) command(action, target string) sandbox.Command {
	return sandbox.Command{
		Args:    []string{sandbox.ProgramDir + "/" + probeName, action, target},
		Program: t.probeDir, Env: []string{"GOMAXPROCS=1"},
		Limits: sandbox.Limits{
			CPU: 5 * time.Second, Wall: 20 * time.Second, Grace: time.Minute,
			Memory: 64 << 20, Stdout: 1 << 20, Stderr: 1 << 20, Scratch: 1 << 20, Threads: 32,
		},
	}
}

func (t trial) refuses(action, target string) func() (bool, error) {
	return func() (bool, error) {
		var output strings.Builder
		command := t.command(action, target)
		command.Stdout = &output
		result, err := t.pool.Run(t.ctx, command)
		if err == nil && !result.Succeeded() {
			err = fmt.Errorf("the probe failed: %+v", result)
		}
		return !strings.Contains(output.String(), escaped), err
	}
}

func (t trial) refusesConnection() (bool, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return false, err
	}
	defer listener.Close()
	return t.refuses("connect", listener.Addr().String())()
}

// leavesNoProcess looks for a detached child by the argument that it was given.
func (t trial) leavesNoProcess() (bool, error) {
	if refused, err := t.refuses("detach", t.canary)(); err != nil || refused {
		return refused, err
	}
	commandLines, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	return len(commandLines) > 0 && !slices.ContainsFunc(commandLines, func(path string) bool {
		args, _ := os.ReadFile(path)
		return strings.Contains(string(args), t.canary)
	}), nil
}

func (t trial) refusesNotes() (bool, error) {
	for _, path := range []string{"note", "../note", sandbox.ProgramDir + "/note"} {
		if _, err := t.refuses("write", path)(); err != nil {
			return false, err
		}
		if refused, err := t.refuses("read", path)(); err != nil || !refused {
			return false, err
		}
	}
	return true, nil
}

func (t trial) stops(action string, want sandbox.Limit) func() (bool, error) {
	return func() (bool, error) {
		command := t.command(action, "")
		switch want {
		case sandbox.CPULimit:
			command.Limits.CPU = 100 * time.Millisecond
		case sandbox.WallLimit:
			command.Limits.Wall, command.Limits.Grace = 100*time.Millisecond, 0
		}
		result, err := t.pool.Run(t.ctx, command)
		return result.Stopped == want, err
	}
}
