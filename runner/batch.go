package runner

import (
	"context"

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
		cancels  []context.CancelFunc // of the tests begun so far
		ended    = make(chan int)
		wanted   = len(tests) // tests from here on do not count
		running  int
		group    errgroup.Group
	)
	for {
		room := min(pool.Idle(), pool.Slots()-running)
		for ; len(cancels) < wanted && (running == 0 || room > 0); room-- {
			i := len(cancels)
			ctx, cancel := context.WithCancel(ctx)
			cancels = append(cancels, cancel)
			running++
			group.Go(func() error {
				defer cancel()
				results[i], failures[i] = j.Run(ctx, pool, tests[i])
				ended <- i
				return nil
			})
		}
		if running == 0 {
			break
		}
		i := <-ended
		running--
		if i >= wanted {
			continue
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
	group.Wait()
	if wanted > 0 && failures[wanted-1] != nil {
		return results[:wanted-1], failures[wanted-1]
	}
	return results[:wanted], nil
}
