package lang

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"cairn/judge/internal/config"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
	"cairn/runner"
	"cairn/runner/sandbox"
)

// A Program is the outcome of a build.
type Program struct {
	*Source `json:"-"`
	// Failure is the compiler's message if the source does not build.
	Failure string
	Entry   string // the class to start, on the JVM

	dir string
}

// Unscaled returns the language with neither a time nor a memory factor, for
// problems whose limits are the same in every language. Its allowance stays.
func (t *Toolchain) Unscaled() *Toolchain {
	toolchain, language := *t, *t.Language
	toolchain.Language, language.TimeFactor, language.MemoryFactor = &language, 1, 1
	return &toolchain
}

// Unscaled returns the program with its [Toolchain.Unscaled].
func (p Program) Unscaled() Program {
	source := *p.Source
	p.Source, source.Toolchain = &source, source.Toolchain.Unscaled()
	return p
}

// Job returns the terms on which the program runs under a problem's limits,
// once its language's factors and allowance are applied. The arguments follow
// the language's own.
func (p Program) Job(limits config.Limits, args ...string) runner.Job {
	t := p.Toolchain
	v := p.values(int64(float64(limits.Memory) * t.MemoryFactor))
	v.entry, v.sources = p.Entry, v.sources[:min(len(v.sources), 1)]
	return runner.Job{
		Program: runner.Program{
			Dir:      p.dir,
			Args:     append(t.command(t.Run, v), args...),
			Env:      append(t.expand(t.Env, v), t.environment()...),
			Readable: t.readable,
		},
		Limits: t.Scale(limits),
	}
}

// Scale returns the limits that the language's programs really get.
func (t *Toolchain) Scale(limits config.Limits) runner.Limits {
	return runner.Limits{
		Time:    time.Duration(float64(limits.Time) * t.TimeFactor),
		Memory:  int64(float64(limits.Memory)*t.MemoryFactor) + int64(t.MemoryAllowance),
		Output:  int64(limits.Output),
		Threads: int(limits.Threads),
	}
}

// Build returns the program for a source, from the cache if it is there.
func (b *Builder) Build(ctx context.Context, source *Source) (Program, error) {
	return b.buildAnd(ctx, source, func() error { return b.Check(ctx, source.Toolchain) })
}

const buildRecords = "build-records"

// Recall returns the program that a source has built before, even if the cache no
// longer has its files. That serves to look up results; only [Builder.Build] gives a
// program that can run.
func (b *Builder) Recall(source *Source) (program Program, known bool) {
	known = b.Cache.Load(buildRecords, source.Key, &program)
	program.Source = source
	return program, known && program.Failure == ""
}

// IsBuilt reports whether the program came from a build, and not from [Builder.Recall].
func (p Program) IsBuilt() bool { return p.dir != "" }

// build is Build for the judge's own sources, whose failure is never stored.
func (b *Builder) build(ctx context.Context, source *Source) (Program, error) {
	failed := errors.New("failed")
	program, err := b.buildAnd(ctx, source, func() error { return failed })
	if err == failed {
		err = nil
	}
	return program, err
}

// buildAnd stores a failure only if confirm agrees that it is the source's.
func (b *Builder) buildAnd(ctx context.Context, source *Source, confirm func() error) (Program, error) {
	const record = "build.json"
	program := Program{Source: source, Failure: string(source.refusal)}
	if program.Failure != "" {
		return program, nil
	}
	entry, err := b.Cache.Dir(ctx, "builds", source.Key, func(entry string) error {
		program.dir = filepath.Join(entry, "program")
		if err := b.compile(ctx, &program); err != nil {
			return err
		}
		if program.Failure != "" {
			if err := confirm(); err != nil {
				return err
			}
		}
		if ctx.Err() == nil {
			b.Cache.Store(buildRecords, source.Key, program) // if this fails, it is merely not recalled
		}
		data, err := json.Marshal(program)
		return errors.Join(err, os.WriteFile(filepath.Join(entry, record), data, 0o644))
	})
	if err != nil {
		return program, err
	}
	data, err := os.ReadFile(filepath.Join(entry, record))
	if err == nil {
		err = json.Unmarshal(data, &program)
	}
	program.dir, program.Failure = filepath.Join(entry, "program"), source.Rename(program.Failure)
	return program, err
}

// compile fills p.dir, or sets p.Failure.
func (b *Builder) compile(ctx context.Context, p *Program) error {
	t := p.Toolchain
	if err := os.Mkdir(p.dir, 0o755); err != nil {
		return err
	}
	if len(t.Build) > 0 || p.scripted {
		sources, err := b.Cache.TempDir()
		if err != nil {
			return err
		}
		defer os.RemoveAll(sources)
		if err := writeFiles(sources, p.files); err != nil {
			return err
		}
		compile := b.compilePlain
		switch {
		case p.scripted:
			compile = b.compileScripted
		case t.Kind == config.GoKind:
			compile = b.compileGo
		case t.Kind == config.MonoKind:
			compile = b.compileMono
		}
		if p.Failure, err = compile(ctx, p, sources); err != nil {
			return err
		}
	}
	if p.Failure != "" {
		p.Failure = strings.TrimPrefix(p.hint+"\n"+p.Failure, "\n")
		return nil
	}
	if t.OnJVM() {
		if err := p.findEntry(); err != nil {
			return err
		}
	}
	// The sources stay beside what is built from them, for interpreters to run.
	if err := writeFiles(p.dir, p.files); err != nil {
		return err
	}
	// Given a unit, Free Pascal succeeds and makes no program. Only a sample can
	// show that the language's commands are not at fault.
	if name, built := strings.CutPrefix(t.Run[0], "{program}/"); built && t.Sample != "" && !config.Placeholder().MatchString(name) {
		if _, err := os.Stat(filepath.Join(p.dir, name)); err != nil && p.Failure == "" {
			p.Failure = "the build made no program: is the source a library or a unit?"
		}
	}
	return nil
}

func (b *Builder) compilePlain(ctx context.Context, p *Program, sources string) (failure string, err error) {
	return b.compileWith(ctx, p, sources, sandbox.Command{})
}

// compileWith runs the language's build command, and then its fallbacks.
func (b *Builder) compileWith(ctx context.Context, p *Program, sources string, command sandbox.Command) (failure string, err error) {
	command.Files, command.Keep = map[string]string{}, p.dir
	for name := range p.files {
		command.Files[name] = filepath.Join(sources, name)
	}
	if b.compileWithHeader(ctx, p, command) {
		return "", nil
	}
	t := p.Toolchain
	failure, stopped, err := b.step(ctx, p.Source, t.Build, command)
	// The source may be in an older dialect, for as long as the errors suggest so.
	last := failure
	for _, options := range t.Fallbacks {
		if last == "" || stopped || !regexp.MustCompile(t.FallbackIf).MatchString(last) {
			break
		}
		if last, stopped, err = b.step(ctx, p.Source, slices.Concat(t.Build, options), command); last == "" {
			return "", err
		}
	}
	return failure, err
}

const (
	buildOutputLimit  = 16 << 20
	buildScratchLimit = 256 << 20
	buildThreadLimit  = 256
)

// step runs one build command, on the terms that the caller has begun: its files,
// and where to keep what it leaves in out/. It returns the message of a command
// that failed, and whether a limit stopped it.
func (b *Builder) step(ctx context.Context, s *Source, words []string, command sandbox.Command) (failure string, stopped bool, err error) {
	t, limits := s.Toolchain, b.Config.Build
	cpu := max(time.Duration(float64(limits.Time)*cmp.Or(t.BuildFactor, t.TimeFactor)), time.Duration(s.buildTime))
	var output messageBuffer
	command.Args = t.command(words, s.values(int64(limits.Memory)))
	// A relative XDG_CONFIG_HOME keeps Go's tools from writing statistics.
	command.Env = slices.Concat(t.environment(), []string{"XDG_CONFIG_HOME=none", "GOMAXPROCS=1"}, command.Env)
	command.Readable, command.Stdout, command.Stderr = slices.Concat(t.readable, command.Readable), &output, &output
	command.Limits = sandbox.Limits{
		CPU: cpu, Wall: 2*cpu + time.Second, Grace: 100 * cpu, Memory: int64(limits.Memory),
		Stdout: buildOutputLimit, Stderr: buildOutputLimit, Scratch: buildScratchLimit, Threads: buildThreadLimit,
	}
	result, err := b.Pool.Run(ctx, command)
	if err == nil && result.Stopped == sandbox.WallLimit {
		// A compiler idles only if the machine stalls, or its source makes it.
		output, command.Alone = messageBuffer{}, true
		result, err = b.Pool.Run(ctx, command)
	}
	if err != nil || result.Succeeded() {
		return "", false, err
	}
	if result.Stopped == "" && ranOutOfRoom(result, output.String()) {
		// Only under namespaces does the scratch folder have room of its own.
		if b.Pool.Isolation() != sandbox.Namespaces && freeSpace(os.TempDir()) < buildScratchLimit {
			return "", false, fmt.Errorf("%s is too full to build in: free some space, or set TMPDIR", os.TempDir())
		}
		result.Stopped = sandbox.ScratchLimit
	}
	passed := map[sandbox.Limit]string{
		sandbox.CPULimit:     fmt.Sprintf("took more than %s (build.time in config.toml)", cpu),
		sandbox.WallLimit:    "was still waiting after " + command.Limits.Wall.String(),
		sandbox.MemoryLimit:  fmt.Sprintf("needed more than %s of memory (build.memory in config.toml)", limits.Memory),
		sandbox.StdoutLimit:  "printed messages without end",
		sandbox.StderrLimit:  "printed messages without end",
		sandbox.ScratchLimit: fmt.Sprintf("wrote more than %s of files", config.Size(buildScratchLimit)),
		sandbox.ThreadLimit:  "started too many processes",
	}
	if result.Stopped != "" {
		return strings.TrimSpace("the build " + passed[result.Stopped] + "\n" + output.String()), true, nil
	}
	return cmp.Or(output.String(), "the build failed without a message"), false, nil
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
)

// scratchFolder matches where a build ran, in messages that give full paths.
var scratchFolder = memo.Regexp(`(^|[\s"'(]|file://)(?:/\S*)?/box/work/`)

// A messageBuffer keeps the start of a compiler's output.
type messageBuffer struct {
	data []byte
	cut  bool
}

func (m *messageBuffer) Write(p []byte) (int, error) {
	kept := min(len(p), messageBytes-len(m.data))
	m.data, m.cut = append(m.data, p[:kept]...), m.cut || kept < len(p)
	return len(p), nil
}

func (m *messageBuffer) String() string {
	lines := strings.Split(strings.TrimRight(scratchFolder().ReplaceAllString(string(m.data), "$1"), " \n"), "\n")
	if m.cut || len(lines) > messageLines {
		lines = append(slices.Clip(lines[:min(len(lines), messageLines)]), "[the rest of the message is cut]")
	}
	return text.SafeLines(strings.Join(lines, "\n"))
}
