package testset

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// inOrder does n steps, at most limit at once, and returns the error that doing
// them one by one would have. A failure cancels only the steps after it.
func inOrder(ctx context.Context, limit, n int, step func(ctx context.Context, i int) error) error {
	failures := make([]error, n)
	var group errgroup.Group
	group.SetLimit(limit)
	// Each step's context is a child of the one before.
	for i, stepCtx := 0, ctx; i < n && stepCtx.Err() == nil; i++ {
		own := stepCtx
		later, cancelLater := context.WithCancel(own)
		defer cancelLater()
		group.Go(func() error {
			if failures[i] = own.Err(); failures[i] == nil {
				failures[i] = step(own, i)
			}
			if failures[i] != nil {
				cancelLater()
			}
			return nil
		})
		stepCtx = later
	}
	group.Wait()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	for _, err := range failures {
		if err != nil {
			return err
		}
	}
	return nil
}
