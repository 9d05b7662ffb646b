package lang

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"cairn/judge/internal/config"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
	"cairn/runner/sandbox"
)

// This file runs one build command under limits, and words its failure.

const (
	buildOutputLimit  = 16 << 20
	buildScratchLimit = 256 << 20
	buildThreadLimit  = 256
)

// step runs one build command, on the terms that the caller has begun: its files,
// and where to keep what it leaves in out/. It returns the message of a command
// that failed, and whether a limit stopped it.
func (b *Builder) step(
	ctx context.Context, s *Source, words []string, command sandbox.Command,
) (failure string, stopped bool, err error) {
	failure, limit, err := b.try(ctx, s, words, command, buildScratchLimit)
	if limit == sandbox.ScratchLimit {
		// An array with one initial value is stored whole, in the object file and again
		// in the executable, and the linker holds it in memory. Only one build at a time
		// gets so much room.
		command.Alone = true
		room := buildScratchLimit + 2*int64(b.limitsOf(s).Memory)
		if err := b.checkRoom(room); err != nil {
			return "", false, err
		}
		failure, limit, err = b.try(ctx, s, words, command, room)
	}
	return failure, limit != "", err
}

func (b *Builder) limitsOf(s *Source) config.BuildLimits {
	t, usual := s.Toolchain, b.Config.Build
	return config.BuildLimits{
		Time:   max(config.Duration(float64(usual.Time)*cmp.Or(t.BuildFactor, t.TimeFactor)), s.code.BuildTime),
		Memory: max(usual.Memory, s.code.BuildMemory),
	}
}

// checkRoom fails if the disk is too full to blame a build for running out of room.
// Only under namespaces does the scratch folder have room of its own.
func (b *Builder) checkRoom(room int64) error {
	if b.Pool.Isolation() != sandbox.Namespaces && freeSpace(os.TempDir()) < uint64(room) {
		return fmt.Errorf("%s is too full to build in: free %s there, or set TMPDIR", os.TempDir(), config.Size(room))
	}
	return nil
}

// try is [Builder.step] with so much room for files. Its message leaves out what
// goes to the command's own Stderr.
func (b *Builder) try(
	ctx context.Context, s *Source, words []string, command sandbox.Command, room int64,
) (failure string, stopped sandbox.Limit, err error) {
	t, limits := s.Toolchain, b.limitsOf(s)
	cpu := time.Duration(limits.Time)
	var output messageBuffer
	command.Args = t.command(words, s.values(int64(limits.Memory)))
	if command.Snapshot != nil {
		command.Snapshot.Args = command.Args
	}
	// A relative XDG_CONFIG_HOME keeps Go's tools from writing statistics.
	command.Env = slices.Concat(t.environment(), []string{"XDG_CONFIG_HOME=none", "GOMAXPROCS=1"}, command.Env)
	command.Readable = slices.Concat(t.readable, command.Readable)
	command.Stdout = &output
	if command.Stderr == nil {
		command.Stderr = &output
	}
	command.Limits = sandbox.Limits{
		CPU: cpu, Wall: 2*cpu + time.Second, Grace: 100 * cpu, Memory: int64(limits.Memory),
		Stdout: buildOutputLimit, Stderr: buildOutputLimit, Scratch: room, Threads: buildThreadLimit,
	}
	result, err := b.Pool.Run(ctx, command)
	if err == nil && result.Stopped == sandbox.WallLimit {
		// A compiler idles only if the machine stalls, or its source makes it.
		output = messageBuffer{}
		command.Alone = true
		result, err = b.Pool.Run(ctx, command)
	}
	if err != nil || result.Succeeded() {
		return "", "", err
	}
	if result.Stopped == "" && ranOutOfRoom(result, output.String()) {
		result.Stopped = sandbox.ScratchLimit
	}
	passed := map[sandbox.Limit]string{
		sandbox.CPULimit:    fmt.Sprintf("took more than %s (build.time in config.toml)", cpu),
		sandbox.WallLimit:   "was still waiting after " + command.Limits.Wall.String(),
		sandbox.MemoryLimit: "needed more than " + limits.Memory.String() + " of memory (build.memory in config.toml)",
		sandbox.StdoutLimit: "printed messages without end",
		sandbox.StderrLimit: "printed messages without end",
		sandbox.ScratchLimit: "wrote more than " + config.Size(room).String() + " of files; " +
			"is there a large array with an initial value?",
		sandbox.ThreadLimit: "started too many processes",
	}
	if result.Stopped != "" {
		return strings.TrimSpace("the build " + passed[result.Stopped] + "\n" + output.String()), result.Stopped, nil
	}
	return cmp.Or(output.String(), "the build failed without a message"), "", nil
}

// ranOutOfRoom reports whether a build that failed was refused a write.
func ranOutOfRoom(result sandbox.Result, message string) bool {
	message = strings.ToLower(message)
	return result.Signal == syscall.SIGXFSZ ||
		strings.Contains(message, "file size limit exceeded") || strings.Contains(message, "no space left on device")
}

// freeSpace returns the bytes left on a folder's disk. If that is unknown, it
// takes them to be plenty.
var freeSpace = func(dir string) uint64 {
	var disk syscall.Statfs_t
	if syscall.Statfs(dir, &disk) != nil {
		return math.MaxUint64
	}
	return disk.Bavail * uint64(disk.Bsize)
}

const (
	messageBytes = 4096
	messageLines = 40
	cutMark      = "[the rest of the message is cut]"
)

// scratchFolder matches where a build ran, in messages that give full paths.
var scratchFolder = memo.Regexp(`(^|[\s"'(]|file://)(?:/\S*)?/box/work/`)

// A messageBuffer keeps the start of a compiler's output.
type messageBuffer struct {
	data []byte
	cut  bool
	room int // if it is not messageBytes
}

func (m *messageBuffer) Write(p []byte) (int, error) {
	kept := min(len(p), cmp.Or(m.room, messageBytes)-len(m.data))
	m.data = append(m.data, p[:kept]...)
	m.cut = m.cut || kept < len(p)
	return len(p), nil
}

func (m *messageBuffer) String() string {
	message := scratchFolder().ReplaceAllString(string(m.data), "$1")
	lines := strings.Split(strings.TrimRight(message, " \n"), "\n")
	if m.cut || len(lines) > messageLines {
		lines = append(slices.Clip(lines[:min(len(lines), messageLines)]), cutMark)
	}
	return text.SafeLines(strings.Join(lines, "\n"))
}
