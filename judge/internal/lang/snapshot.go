package lang

import (
	"context"
	"slices"
	"sync"

	"cairn/judge/internal/config"
	"cairn/runner/sandbox"
)

// This file decides which programs start from a [sandbox.Snapshot] of their runtime. The
// hooks that ready one are in python_snapshot.go and java_snapshot.go.

const hooksKind = "hooks"

// A hook is written for its language's built-in commands, and not for a workspace's own.
var builtIn = sync.OnceValue(func() config.Languages { return config.Default().Languages })

// snapshotFor returns how a source's runs can start, less the command line, or nil. On a
// machine where the sample does not pass in that way, no program takes the risk.
func (b *Builder) snapshotFor(ctx context.Context, s *Source) *sandbox.Snapshot {
	t, usual := s.Toolchain, builtIn()[s.Toolchain.ID]
	if usual == nil || !slices.Equal(t.Run, usual.Run) || !slices.Equal(t.Env, usual.Env) ||
		b.Pool.Isolation() == sandbox.None {
		return nil
	}
	snapshot := rulesOf(t.Language).snapshot(ctx, b, s)
	if snapshot == nil || snapshot.AtEntry {
		return snapshot
	}
	if t.runtime != nil {
		t = t.runtime // its sample builds faster
	}
	works, _ := b.snapshotWorks.Get(ctx, t.ID, func() (bool, error) {
		program, err := b.build(ctx, b.sample(t, "sample"))
		if err != nil || program.Failure != "" {
			return false, err
		}
		program.snapshot = snapshot
		failure, err := b.runSample(ctx, program)
		return failure == "" && err == nil, ctx.Err()
	})
	if !works {
		return nil
	}
	return snapshot
}
