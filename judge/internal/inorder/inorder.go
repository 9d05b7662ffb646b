// Package inorder does numbered steps in parallel, and reports the failure that
// doing them one by one would have met first.
package inorder

import (
	"cmp"
	"context"
	"math"
	"sync"
)

// First calls try on each index from next on, with the given number of workers,
// while more allows. It returns what try did for the lowest index that gave a
// finding or an error, and the number of indexes up to and including that. Such
// an index cancels only those after it. If ctx ends, First returns the lowest
// finding so far.
func First[T any](
	ctx context.Context, workers, next int, more func(i int) bool, try func(ctx context.Context, i int) (*T, error),
) (tried int, found *T, err error) {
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
	var working sync.WaitGroup
	for range workers {
		working.Go(work)
	}
	working.Wait()
	if lowest == math.MaxInt {
		return tried, nil, ctx.Err()
	}
	return lowest + 1, found, err
}

// Do does n steps that can only fail, and returns the first error in their order.
func Do(ctx context.Context, workers, n int, step func(ctx context.Context, i int) error) error {
	_, _, err := First(ctx, workers, 0, func(i int) bool { return i < n },
		func(ctx context.Context, i int) (*struct{}, error) { return nil, step(ctx, i) })
	return cmp.Or(ctx.Err(), err)
}

// Indexes returns 0 to n-1, in order.
func Indexes(n int) []int {
	indexes := make([]int, n)
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}
