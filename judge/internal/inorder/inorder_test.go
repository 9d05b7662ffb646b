package inorder

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
)

func TestFirstFailureInOrderWinsThoughItEndsLast(t *testing.T) {
	begun, cancelled := make(chan struct{}), make(chan struct{})
	err := Do(t.Context(), 3, 100, func(ctx context.Context, i int) error {
		switch i {
		case 0:
			<-cancelled
			if ctx.Err() != nil {
				t.Error("a later failure cancelled an earlier step")
			}
		case 1:
			<-begun
		case 2:
			close(begun)
			<-ctx.Done()
			close(cancelled)
		default:
			t.Errorf("step %d began after a failure", i)
		}
		return fmt.Errorf("step %d", i)
	})
	if fmt.Sprint(err) != "step 0" {
		t.Errorf("got %v", err)
	}
}

func TestStepsAreAllDoneUnlessCancelled(t *testing.T) {
	var done atomic.Int64
	step := func(context.Context, int) error { done.Add(1); return nil }
	const most = 100000
	if err := Do(t.Context(), 4, most, step); err != nil || done.Load() != most {
		t.Errorf("did %d steps: %v", done.Load(), err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Do(ctx, 4, 1, step); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, though steps were left undone", err)
	}
}
