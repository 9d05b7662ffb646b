package lang

import (
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// GOMEMLIMIT does not count global variables, so garbage can take a program that has
// large ones past the memory limit. But globals that are never touched cost no memory,
// and taking their size off the setting would make the collector run without pause.
//
// Such a program is therefore built with one more file, which adjusts the setting after
// each collection. It starts at the limit less the globals, and rises as far as the live
// data needs. Once live data and globals together pass the limit, the globals cannot all
// be in use, and the setting becomes the whole limit.

const goGlobalsSource = `package main

import (
	judge_runtime "runtime"
	judge_debug "runtime/debug"
	judge_metrics "runtime/metrics"
)

func init() {
	const globals, overhead, margin = %d, 5 << 20, 6 << 20
	most := judge_debug.SetMemoryLimit(-1)
	used := []judge_metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	if judge_metrics.Read(used); used[0].Value.Kind() != judge_metrics.KindUint64 {
		return
	}
	if globals < most && most-globals < 16<<20 {
		judge_debug.SetGCPercent(50)
	}
	type marker struct{ _ *marker }
	var adjust func(*marker)
	adjust = func(*marker) {
		judge_metrics.Read(used)
		live := int64(used[0].Value.Uint64() + used[1].Value.Uint64())
		limit := overhead + live*5/4
		if limit > most || globals+live > most+margin {
			limit = most
		} else if limit < most-globals {
			limit = most - globals
		}
		judge_debug.SetMemoryLimit(limit)
		judge_runtime.SetFinalizer(&marker{}, adjust)
	}
	adjust(nil)
}
`

// allowForGlobals builds the program again with that file, if its globals are large.
func (g *goBuild) allowForGlobals(ctx context.Context) error {
	const negligible = 2 << 20
	p := g.program
	built := filepath.Join(p.dir, "main")
	size := globalsOf(built)
	if size < negligible {
		return nil
	}
	name := path.Join(path.Dir(p.units[0]), ".globals.go") // no source has a hidden name
	if err := writeFiles(g.sources, map[string][]byte{name: fmt.Appendf(nil, goGlobalsSource, size)}); err != nil {
		return err
	}
	again := filepath.Join(g.work, "again")
	if err := os.Mkdir(again, 0o755); err != nil {
		return err
	}
	// On one core little is lost if the program waits for the collector, and its heap cannot overshoot.
	const stopTheWorld = "runtime.godebugDefault=gcstoptheworld=1"
	err := g.executable(ctx, append(slices.Clone(p.units), name), again, "-X", stopTheWorld)
	if errors.As(err, new(refusal)) {
		return nil // as with a Go that is too old to have a memory limit
	} else if err != nil {
		return err
	}
	return os.Rename(filepath.Join(again, "main"), built)
}

// globalsOf returns the size of an executable's variables, or 0 if it cannot tell.
func globalsOf(executable string) (size uint64) {
	file, err := elf.Open(executable)
	if err != nil {
		return 0
	}
	defer file.Close()
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_LOAD && segment.Flags&elf.PF_W != 0 {
			size += segment.Memsz
		}
	}
	return size
}
