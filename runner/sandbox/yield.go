package sandbox

import (
	"runtime"
	"time"
)

// A yielder visits the scheduler now and then. Go's monitor thread takes a
// goroutine that goes from one short system call to the next for one that is
// stuck, and after dealing with it polls every 20 microseconds for a while. With
// tiny programs that is a fifteenth of all the work.
type yielder struct{ last time.Time }

func (y *yielder) yield() {
	const interval = 4 * time.Millisecond // well below the monitor's ten
	if now := time.Now(); now.Sub(y.last) > interval {
		y.last = now
		runtime.Gosched()
	}
}
