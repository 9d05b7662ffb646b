package sandbox

import (
	"maps"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// This file measures a running program and stops it at its limits.

const (
	sampleInterval = 10 * time.Millisecond
	longestDelay   = 250 * time.Millisecond // of a sample, short of a pause
)

// startSampler begins sampling and returns the function that ends it.
func (t *trace) startSampler() (stop func() bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	var timer *time.Timer
	latest := time.Now()
	timer = time.AfterFunc(sampleInterval, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		// Time in which the worker was stopped or its container paused is not the program's.
		if pause := time.Since(latest); pause > longestDelay {
			t.paused += pause
		}
		if t.loaded && !t.ending {
			if passed := t.sample(); passed != "" {
				t.end(passed)
			}
		}
		if !t.ending {
			latest = time.Now()
			timer.Reset(sampleInterval)
		}
	})
	return timer.Stop
}

// sample returns the limit that the program has passed, if any.
func (t *trace) sample() Limit {
	t.measureMemory()
	t.scratch.watchDisk()
	cpu := t.pastCPU
	for _, p := range t.processes {
		p.readClock()
		cpu += p.cpu
	}
	switch {
	case cpu > t.limits.CPU:
		return CPULimit
	case t.result.Memory > t.limits.Memory:
		return MemoryLimit
	case t.scratch.dirty() && t.scratch.overflows(t.limits.Scratch-t.removedFiles()):
		return ScratchLimit
	}
	// The program also stands still while its tracer waits for a CPU.
	if !t.sampled {
		t.sampled, t.pastWaits = true, -t.proc.waited(os.Getpid())
	}
	elapsed := time.Since(t.began) - t.paused
	if elapsed <= t.limits.Wall {
		return ""
	}
	waited := t.pastWaits + t.proc.waited(os.Getpid())
	for tid := range t.tasks {
		waited += t.waited(tid)
	}
	if elapsed-min(waited, t.limits.Grace) <= t.limits.Wall {
		return ""
	}
	t.result.Waited = min(waited, elapsed)
	return WallLimit
}

// waited returns how long one of the program's tasks has waited for a CPU.
func (t *trace) waited(tid int) time.Duration {
	waited := t.proc.waited(tid)
	t.result.LongestWait = max(t.result.LongestWait, waited)
	return waited
}

// measureMemory raises the peak to what the program's processes hold now, or
// to the most that any one of them has held.
func (t *trace) measureMemory() {
	peak := &t.result.Memory
	var resident, private int64
	threads := make([]int, 0, 1)
	for _, p := range t.processes {
		if p.lender != nil {
			continue
		}
		// A thread that has ended shows no memory, even if it was the first.
		for tid := range p.threads {
			if m, ok := t.proc.memory(tid); ok {
				// A copy of a snapshot starts without its pages of files.
				unmapped := max(0, t.mapped-(m.resident-m.private))
				*peak = max(*peak, m.peak+unmapped, m.resident+unmapped)
				resident += m.resident
				private = max(private, m.private)
				t.deepestStack = max(t.deepestStack, m.stack)
				threads = append(threads, tid)
				break
			}
		}
	}
	*peak = max(*peak, private+t.sharedMemory)
	// After a fork, pages are shared and the sum is too high. The true total
	// is slow to get, so it is asked for only when it could matter.
	if len(threads) > 1 && (resident > *peak+*peak/8 || resident > t.limits.Memory) {
		*peak = max(*peak, t.proc.combinedMemory(threads))
	}
}

// removedFiles returns the size of the files that the program has removed but
// still holds open.
func (t *trace) removedFiles() (total int64) {
	var folder unix.Stat_t
	if unix.Stat(t.scratch.path, &folder) != nil {
		return 0
	}
	files := map[fileID]unix.Stat_t{}
	for _, p := range t.processes {
		for tid := range p.threads {
			if open := t.proc.openFiles(tid); len(open) > 0 {
				maps.Copy(files, open)
				break
			}
		}
	}
	for _, file := range files {
		if file.Nlink == 0 && file.Dev == folder.Dev {
			total += file.Size
		}
	}
	return total
}
