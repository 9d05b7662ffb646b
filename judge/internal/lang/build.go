package lang

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cairn/judge/internal/config"
	"cairn/judge/internal/explain"
	"cairn/runner"
	"cairn/runner/sandbox"
)

// A Program is the outcome of a build.
type Program struct {
	*Source `json:"-"`
	// Failure is the compiler's message if the source does not build.
	Failure string
	Snag    Snag   // of the Failure
	Entry   string // the class to start, on the JVM
	// Warnings have the compiler's names for files: see [Program.Hints].
	Warnings []explain.Hint

	dir      string
	snapshot *sandbox.Snapshot // less its command line
}

// Unscaled returns the language with neither a time nor a memory factor, for
// problems whose limits are the same in every language. Its allowance stays.
func (t *Toolchain) Unscaled() *Toolchain {
	t = t.variant()
	t.TimeFactor, t.MemoryFactor = 1, 1
	return t
}

// Unscaled returns the program with its [Toolchain.Unscaled].
func (p Program) Unscaled() Program {
	source := *p.Source
	source.Toolchain = source.Toolchain.Unscaled()
	p.Source = &source
	return p
}

// Job returns the terms on which the program runs under a problem's limits,
// once its language's factors and allowance are applied. The arguments follow
// the language's own.
func (p Program) Job(limits config.Limits, args ...string) runner.Job {
	t := p.Toolchain
	v := p.values(int64(float64(limits.Memory) * t.MemoryFactor))
	v.entry = p.Entry
	v.sources = v.sources[:min(len(v.sources), 1)]
	command := t.command(t.Run, v)
	job := runner.Job{
		Program: runner.Program{
			Dir:      p.dir,
			Args:     slices.Concat(command, args),
			Env:      append(t.expand(t.Env, v), t.environment()...),
			Readable: t.readable,
		},
		Limits: t.Scale(limits),
	}
	if p.snapshot != nil {
		job.Program.Snapshot = new(*p.snapshot)
		job.Program.Snapshot.Args = command
		job.Program.Snapshot.Program = cmp.Or(p.snapshot.Program, p.dir)
	}
	if t.debug {
		job.Program.Diagnose = p.diagnose
	}
	return job
}

// Scale returns the limits that the language's programs really get.
func (t *Toolchain) Scale(limits config.Limits) runner.Limits {
	return t.Widen(runner.Limits{
		Time:    time.Duration(float64(limits.Time) * t.TimeFactor),
		Memory:  int64(float64(limits.Memory)*t.MemoryFactor) + int64(t.MemoryAllowance),
		Output:  int64(limits.Output),
		Threads: int(limits.Threads),
	})
}

// Build returns the program for a source, from the cache if it is there.
func (b *Builder) Build(ctx context.Context, source *Source) (Program, error) {
	program, err := b.buildOnce(ctx, source, func() error { return b.checkCompiler(ctx, source.Toolchain) })
	if err == nil && program.Failure != "" {
		err = source.Doubt
	} else if err == nil {
		program.snapshot = b.snapshotFor(ctx, source)
	}
	return program, err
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
	program, err := b.buildOnce(ctx, source, func() error { return failed })
	if err == failed {
		err = nil
	}
	return program, err
}

// buildOnce builds through the cache. It stores a failure only if confirm agrees that
// the source is to blame.
func (b *Builder) buildOnce(ctx context.Context, source *Source, confirm func() error) (Program, error) {
	const record = "build.json"
	program := Program{Source: source, Failure: string(source.refusal), Snag: source.includedCode.unmet}
	if program.Failure != "" {
		return program, nil
	}
	entry, err := b.Cache.Dir(ctx, "builds", source.Key, func(entry string) error {
		program.dir = filepath.Join(entry, "program")
		if err := os.Mkdir(program.dir, 0o755); err != nil {
			return err
		}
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
	program.dir = filepath.Join(entry, "program")
	program.Failure = source.Rename(program.Failure)
	return program, err
}

// compile fills p.dir, or sets p.Failure.
func (b *Builder) compile(ctx context.Context, p *Program) error {
	t := p.Toolchain
	if len(t.Build) > 0 || p.scripted {
		sources, err := b.Cache.TempDir()
		if err != nil {
			return err
		}
		defer os.RemoveAll(sources)
		if err := writeFiles(sources, p.files); err != nil {
			return err
		}
		if p.Failure, err = rulesOf(t.Language).compile(ctx, b, p, sources); err != nil {
			return err
		}
	}
	if err := b.blameIncluded(ctx, p); err != nil {
		return err
	}
	if p.Failure != "" {
		p.Failure = p.tooManyMains() + p.missingFunction(p.Failure) + p.sharedName(p.Failure) + p.Failure
		return nil
	}
	// The sources stay beside what is built from them, for interpreters to run.
	if err := writeFiles(p.dir, p.files); err != nil {
		return err
	}
	// Given a unit, Free Pascal succeeds and makes no program. Only a sample can
	// show that the language's commands are not at fault.
	name, isBuilt := strings.CutPrefix(t.Run[0], "{program}/")
	if isBuilt && t.Sample != "" && !config.Placeholder().MatchString(name) {
		if _, err := os.Stat(filepath.Join(p.dir, name)); err != nil {
			p.Failure = "the build made no program: is the source a library or a unit?"
		}
	}
	return nil
}

// buildCommand begins a command that sees the program's files, which are in the folder
// sources, and whose results become the program.
func (p *Program) buildCommand(sources string) sandbox.Command {
	command := sandbox.Command{Files: map[string]string{}, Keep: p.dir}
	for name := range p.files {
		command.Files[name] = filepath.Join(sources, name)
	}
	return command
}
