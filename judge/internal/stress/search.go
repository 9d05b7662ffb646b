package stress

import (
	"context"
	"math"
	"sync"
)

// firstFailure calls try on each index from next on, in parallel, while more
// allows. It returns what try did for the lowest index that gave a finding or an
// error, and the number of indexes up to and including that. If ctx ends, it
// returns the lowest finding so far.
func (h *Hunt) firstFailure(ctx context.Context, next int, more func(i int) bool, try func(ctx context.Context, i int) (*finding, error)) (tried int, found *finding, err error) {
	var (
		mu       sync.Mutex
		lowest   = math.MaxInt
		underWay = map[int]context.CancelFunc{}
	)
	tried = next
	work := func() {
		mu.Lock()
		defer mu.Unlock()
		for next < lowest && ctx.Err() == nil && more(next) {
			i := next
			next++
			own, cancel := context.WithCancel(ctx)
			underWay[i] = cancel
			mu.Unlock()
			f, failure := try(own, i)
			mu.Lock()
			cancel()
			delete(underWay, i)
			switch {
			case i > lowest || (failure != nil && ctx.Err() != nil):
			case f == nil && failure == nil:
				tried++
			default:
				lowest, found, err = i, f, failure
				for later, cancel := range underWay {
					if later > i {
						cancel()
					}
				}
			}
		}
	}
	// One more than the slots keeps them busy while an input is being made.
	var workers sync.WaitGroup
	for range h.Builder.Pool.Slots() + 1 {
		workers.Go(work)
	}
	workers.Wait()
	if lowest == math.MaxInt {
		return tried, nil, ctx.Err()
	}
	return lowest + 1, found, err
}
