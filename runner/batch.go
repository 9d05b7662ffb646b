package runner

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"

	"cairn/runner/sandbox"
)

// Options adjust [Job.RunAll].
type Options struct {
	// StopAtFailure leaves out the tests after the first that fails.
	StopAtFailure bool
	// Finished, if set, is called as each test ends, one call at a time.
	Finished func()
}

// RunAll judges tests and returns their results in the same order, whatever
// order they ended in. With an error come the results before the test that
// caused it.
//
// One test is always under way, and more while the pool has idle slots. So one
// job alone uses every slot, and many jobs waste nothing on tests that an
// earlier failure makes needless.
func (j Job) RunAll(ctx context.Context, pool *sandbox.Pool, tests []Test, options Options) ([]Result, error) {
	var (
		results  = make([]Result, len(tests))
		failures = make([]error, len(tests))
		group    errgroup.Group

		mu      sync.Mutex
		cancels []context.CancelFunc // of the tests begun so far
		wanted  = len(tests)         // tests from here on do not count
		running int
	)
	begin := func() (int, context.Context) {
		ctx, cancel := context.WithCancel(ctx)
		cancels = append(cancels, cancel)
		running++
		return len(cancels) - 1, ctx
	}
	end := func(i int) {
		cancels[i]()
		running--
		if i >= wanted {
			return
		}
		if options.Finished != nil {
			options.Finished()
		}
		if failures[i] != nil || (options.StopAtFailure && results[i].Verdict != AC) {
			wanted = i + 1
			for _, cancel := range cancels[wanted:] {
				cancel()
			}
		}
	}
	// Whoever ends a test goes on to the next, which saves waking another thread.
	var work func(int, context.Context)
	next := func() (int, context.Context) {
		room := min(pool.Idle(), pool.Slots()-running)
		if len(cancels) >= wanted || running > 0 && room <= 0 {
			return 0, nil
		}
		own, ownContext := begin()
		for ; room > 1 && len(cancels) < wanted; room-- {
			i, ctx := begin()
			group.Go(func() error { work(i, ctx); return nil })
		}
		return own, ownContext
	}
	work = func(i int, ctx context.Context) {
		for ctx != nil {
			results[i], failures[i] = j.Run(ctx, pool, tests[i])
			mu.Lock()
			end(i)
			i, ctx = next()
			mu.Unlock()
		}
	}
	mu.Lock()
	first, firstContext := next()
	mu.Unlock()
	work(first, firstContext)
	group.Wait()
	if wanted > 0 && failures[wanted-1] != nil {
		return results[:wanted-1], failures[wanted-1]
	}
	return results[:wanted], nil
}
