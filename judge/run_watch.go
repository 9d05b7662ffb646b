package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/text"
	"cairn/judge/internal/watch"
)

// runOnEachSave goes on until it is interrupted. A fault is shown, as the next save may mend it.
func (t *trial) runOnEachSave(ctx context.Context) error {
	if _, err := t.w.Source(t.source); err != nil {
		return err
	}
	var idleWork sync.WaitGroup
	defer idleWork.Wait()
	watch.Loop(ctx, func(round context.Context, note func(...string)) {
		fmt.Fprintf(os.Stderr, "\n=== %s ===\n", time.Now().Format(time.TimeOnly))
		err := t.run(round, note)
		if round.Err() != nil {
			return
		}
		if err != nil && !errors.Is(err, errFound) {
			place, _ := fault.PlaceOf(err)
			note(place.File)
			fmt.Fprintln(os.Stderr, "judge:", text.SafeLines(t.w.Names().Text(err.Error())))
		}
		fmt.Fprintln(os.Stderr, "Waiting for a save. Ctrl-C ends.")
		if builder := t.builder; builder != nil {
			idleWork.Go(func() { builder.CatchUp(ctx) })
		}
	})
	return ctx.Err()
}
