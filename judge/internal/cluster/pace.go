package cluster

import (
	"math"
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

// A worker's pace keeps a slow machine from giving a TLE that a faster one would not:
// see [Batch.deservesFasterWorker]. Time limits are never scaled by it.

// unevenPace is how many times slower than another a worker must be for that to matter.
const unevenPace = 1.5

// measurePace returns the CPU time of a fixed piece of arithmetic, branches and
// table look-ups. It is the least of several tries, which load disturbs least.
func measurePace() time.Duration {
	const tries, steps = 15, 400_000
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	now := func() time.Duration {
		var t unix.Timespec
		unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &t)
		return time.Duration(t.Nano())
	}
	table := new([1 << 12]uint64)
	x := uint64(1)
	least := time.Duration(math.MaxInt64)
	for range tries {
		start := now()
		for range steps {
			x = x*6364136223846793005 + 1442695040888963407
			if cell := &table[x>>52]; *cell&1 == 0 {
				*cell += x >> 33
			} else {
				x ^= *cell % 1000003
				*cell = x >> 7
			}
		}
		least = min(least, now()-start)
	}
	return max(least, 1)
}
