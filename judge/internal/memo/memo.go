// Package memo does a piece of work once, however many goroutines want it.
package memo

import (
	"context"
	"sync"
)

// A Map remembers a result, or its error, for each key. The zero Map is empty.
type Map[K comparable, V any] struct {
	entries sync.Map // of *entry[V]
}

type entry[V any] struct {
	mu    sync.Mutex
	done  bool
	value V
	err   error
}

// Get returns the result for key, calling compute if there is none yet. A
// failure after ctx has ended is not remembered: the next caller tries again.
func (m *Map[K, V]) Get(ctx context.Context, key K, compute func() (V, error)) (V, error) {
	stored, _ := m.entries.LoadOrStore(key, new(entry[V]))
	e := stored.(*entry[V])
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.done {
		e.value, e.err = compute()
		e.done = e.err == nil || ctx.Err() == nil
	}
	return e.value, e.err
}
