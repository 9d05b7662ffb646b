// Package watch does a job again whenever one of its files is saved.
//
// It polls by path. That sees a save however the editor makes it, and also works on
// network folders and on Windows drives under WSL, which send no events.
package watch

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"
)

// pause is the least time between two looks, and how long a save must have been over.
const pause = 15 * time.Millisecond

// A Job names each file or folder to note before it reads that. Of a folder, only the
// names in it are watched. A path need not exist.
type Job func(ctx context.Context, note func(paths ...string))

// Loop does the job after each change, until ctx ends. A change while the job is under
// way ends its context, and it starts again once it has returned.
func Loop(ctx context.Context, job Job) {
	w := &watcher{stamps: map[string]string{}}
	for ctx.Err() == nil {
		round, cancel := context.WithCancel(ctx)
		var running sync.WaitGroup
		running.Go(func() { job(round, w.note) })
		w.awaitChange(ctx)
		cancel()
		running.Wait()
	}
}

// Tree returns a path and all that is below it, but for what editors keep there.
func Tree(root string) []string {
	paths := []string{root}
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		switch path := filepath.Join(root, entry.Name()); {
		case isEditors(entry.Name()):
		case entry.IsDir():
			paths = append(paths, Tree(path)...)
		default:
			paths = append(paths, path)
		}
	}
	return paths
}

// isEditors reports whether a file is hidden or a backup. CPH hides its tests.
func isEditors(name string) bool {
	return (strings.ContainsAny(name[:1], ".#") || strings.HasSuffix(name, "~")) && filepath.Ext(name) != ".prob"
}

type watcher struct {
	mu     sync.Mutex
	stamps map[string]string // by path
}

func (w *watcher) note(paths ...string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, path := range paths {
		if _, known := w.stamps[path]; !known {
			w.stamps[path] = stamp(path)
		}
	}
}

// awaitChange returns once two looks in a row agree with each other and not with the stamps.
func (w *watcher) awaitChange(ctx context.Context) {
	const leisure = 20 // so that many files cost at most a twentieth of a core
	var previous map[string]string
	for wait := pause; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		began := time.Now()
		w.mu.Lock()
		changed := map[string]string{}
		for path, old := range w.stamps {
			if now := stamp(path); now != old {
				changed[path] = now
			}
		}
		settled := len(changed) > 0 && maps.Equal(changed, previous)
		if settled {
			maps.Copy(w.stamps, changed)
		}
		w.mu.Unlock()
		if settled {
			return
		}
		previous, wait = changed, pause
		if len(changed) == 0 {
			wait = min(max(pause, leisure*time.Since(began)), time.Second)
		}
	}
}

func stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	if !info.IsDir() {
		return fmt.Sprint(info.Size(), info.ModTime().UnixNano(), info.Mode(), info.Sys().(*syscall.Stat_t).Ino)
	}
	entries, _ := os.ReadDir(path)
	names := []string{""}
	for _, entry := range entries {
		if !isEditors(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return strings.Join(names, "/") + "/"
}
