package memo

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
)

func gives(n int) func() (int, error) { return func() (int, error) { return n, nil } }

func TestEachKeyIsComputedOnce(t *testing.T) {
	var (
		m     Map[int, int]
		calls atomic.Int32
		group sync.WaitGroup
	)
	for i := range 100 {
		group.Go(func() {
			key := i % 5
			got, err := m.Get(t.Context(), key, func() (int, error) { calls.Add(1); return key * key, nil })
			if got != key*key || err != nil {
				t.Errorf("key %d: got %d and %v", key, got, err)
			}
		})
	}
	if group.Wait(); calls.Load() != 5 {
		t.Errorf("computed %d times", calls.Load())
	}
}

func TestAnErrorIsRememberedUnlessInterrupted(t *testing.T) {
	var m Map[string, int]
	failed := errors.New("failed")
	m.Get(t.Context(), "broken", func() (int, error) { return 0, failed })
	if _, err := m.Get(t.Context(), "broken", gives(1)); err != failed {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	m.Get(ctx, "interrupted", func() (int, error) { cancel(); return 0, failed })
	if got, err := m.Get(t.Context(), "interrupted", gives(1)); got != 1 || err != nil {
		t.Errorf("got %d and %v", got, err)
	}
}

func TestWorkInProgressHoldsUpNeitherOtherKeysNorTheInterrupted(t *testing.T) {
	var m Map[string, int]
	m.Get(t.Context(), "slow", func() (int, error) {
		if got, err := m.Get(t.Context(), "other", gives(2)); got != 2 || err != nil {
			t.Errorf("another key: got %d and %v", got, err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := m.Get(ctx, "slow", gives(3)); err != context.Canceled {
			t.Errorf("interrupted: got %v", err)
		}
		return 1, nil
	})
}

func TestAPanicIsNotRemembered(t *testing.T) {
	var m Map[string, int]
	func() {
		defer func() { recover() }()
		m.Get(t.Context(), "key", func() (int, error) { panic("broken") })
	}()
	if got, err := m.Get(t.Context(), "key", gives(1)); got != 1 || err != nil {
		t.Errorf("got %d and %v", got, err)
	}
}
