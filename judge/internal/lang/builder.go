// Package lang turns source files into programs that the runner can run.
//
// Compilers are as untrusted as the code that they read, so they run confined,
// see one program's files, and share nothing that they can write to. A source that
// does not build is a [Program] with a Failure. An error means that the
// toolchain or the machine is at fault, or that a file cannot be read.
//
// A program is a [Code], which says where it lies. [Builder.Read] finds its language
// (identify.go), loads and decodes its files (read.go) and picks the one to start
// (entry.go) or fits them to a problem's driver (driver.go), which gives a [Source].
// [Builder.Build] compiles that (build.go, step.go), and [Program.Job] is how the runner
// runs it.
//
// A language is an entry in config's languages.toml. If that is not enough, it also has
// a file here, such as rust.go, which gives its [Syntax] and any [rules] of its own.
package lang

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/config"
	"cairn/judge/internal/memo"
	"cairn/runner"
	"cairn/runner/sandbox"
)

// A Builder builds programs through a cache. It is safe for concurrent use.
type Builder struct {
	Config config.Config
	Pool   *sandbox.Pool
	Cache  *cache.Cache
	// Judge identifies this build of the judge, which is part of every key.
	Judge string
	// Postpones leaves work that only speeds up later builds for [Builder.CatchUp].
	Postpones bool

	toolchains    memo.Map[string, *Toolchain]
	checked       memo.Map[string, struct{}]
	rebuilt       memo.Map[string, struct{}]
	goLibrary     goLibrary
	header        header
	monoShimDir   memo.Map[struct{}, string]
	snapshotWorks memo.Map[string, bool]
	jvmHook       memo.Map[struct{}, string]
	javac         javacUse
}

// Expect says which programs are going to be built, so that work which pays only
// over many builds can be done at the first.
func (b *Builder) Expect(codes []Code) {
	b.header.expect(codes)
	b.javac.expect(codes)
}

// Toolchain finds a language's toolchain. If there is none, the error is a
// [MissingError].
func (b *Builder) Toolchain(ctx context.Context, language *config.Language) (*Toolchain, error) {
	return b.toolchains.Get(ctx, language.ID, func() (*Toolchain, error) {
		if language.Withheld != "" {
			return nil, errors.New(language.Withheld)
		}
		t := &Toolchain{Language: language}
		var err error
		switch helper := rulesOf(language).helper(); {
		case lookPath(language.Tool) == "": // find says so
		case language.Runtime != "":
			t.runtime, err = b.Toolchain(ctx, b.Config.Languages[language.Runtime])
		case helper != "" && helper != language.ID:
			_, err = b.Toolchain(ctx, b.Config.Languages[helper])
		}
		if missing, ok := errors.AsType[*MissingError](err); ok {
			needing := *language
			needing.Install = missing.Language.Install
			reason := "it needs " + missing.Language.Name + ", and " + missing.Reason
			return nil, &MissingError{Language: &needing, Reason: reason}
		} else if err != nil {
			return nil, err
		}
		return t.find(ctx)
	})
}

// ErrBroken means that a toolchain is installed but fails [Builder.Check].
var ErrBroken = errors.New("cannot build and run A+B here")

// Check builds and runs the language's sample. Until that has passed, a failure
// to build or run cannot be blamed on a source.
func (b *Builder) Check(ctx context.Context, t *Toolchain) error {
	if t.Sample == "" {
		return nil
	}
	_, err := b.checked.Get(ctx, t.ID, func() (struct{}, error) { return struct{}{}, b.Recheck(ctx, t, false) })
	return err
}

// checkCompiler is Check before a failure to build is stored. The sample in the cache
// may be from before the compiler broke.
func (b *Builder) checkCompiler(ctx context.Context, t *Toolchain) error {
	_, err := b.rebuilt.Get(ctx, t.ID, func() (struct{}, error) { return struct{}{}, b.Recheck(ctx, t, true) })
	return err
}

// Recheck is Check for a toolchain that may have broken since. With rebuild, it
// does not rely on a build in the cache either.
func (b *Builder) Recheck(ctx context.Context, t *Toolchain, rebuild bool) error {
	if t.Sample == "" {
		return nil
	}
	// The caller's may be a variant, such as the one for scripts.
	t, err := b.Toolchain(ctx, cmp.Or(b.Config.Languages[t.ID], t.Language))
	if err != nil {
		return err
	}
	label := "sample"
	if rebuild {
		label = rand.Text()
	}
	failure, err := b.trySample(ctx, b.sample(t, label), nil)
	if err == nil && failure != "" {
		err = fmt.Errorf("the %s toolchain (%s) %w; repair it, or list the folders that it needs under "+
			"languages.%s.expose in %s:\n%s", t.Name, t.Path, ErrBroken, t.ID, config.UserFile(), failure)
	}
	return err
}

func (b *Builder) sample(t *Toolchain, label string) *Source {
	sample := &Source{Toolchain: t}
	sample.setFile(t.Source, []byte(t.Sample))
	// It gets its own key, as a failed build of the same text may be waiting for this.
	sample.Key = cache.KeyOf(label, b.withKey(sample).Key.String())
	return sample
}

// trySample builds and runs a sample, from the snapshot if there is one.
func (b *Builder) trySample(ctx context.Context, sample *Source, from *sandbox.Snapshot) (failure string, err error) {
	program, err := b.build(ctx, sample)
	if err != nil || program.Failure != "" {
		return program.Failure, err
	}
	program.snapshot = from
	limits := config.Limits{Time: config.Duration(10 * time.Second), Memory: 256 << 20}
	result, err := program.Job(limits.Over(config.Default().Limits)).Run(ctx, b.Pool, runner.Test{
		Input:  runner.Bytes([]byte("20 22\n")),
		Answer: runner.Bytes([]byte("42\n")),
	})
	if err != nil || result.Verdict == runner.AC {
		return "", err
	}
	return result.Verdict.String() + ": " + result.Message, nil
}
