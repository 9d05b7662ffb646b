package lang

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"

	"cairn/judge/internal/cache"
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
		return b.trySnapshot(ctx, t, snapshot), ctx.Err()
	})
	if !works {
		return nil
	}
	return snapshot
}

// trySnapshot runs the sample from a snapshot. A pass holds until the machine starts again.
func (b *Builder) trySnapshot(ctx context.Context, t *Toolchain, snapshot *sandbox.Snapshot) (passed bool) {
	const kind = "snapshot-trials"
	sample := b.sample(t, "sample")
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	key := cache.KeyOf(sample.Key.String(), string(boot), fmt.Sprint(b.Pool.Isolation(), b.Pool.Gaps()))
	if b.Cache.Load(kind, key, &passed) {
		return passed
	}
	if failure, err := b.trySample(ctx, sample, snapshot); failure != "" || err != nil {
		return false
	}
	b.Cache.Store(kind, key, true)
	return true
}
