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
	turn  chan struct{} // full while someone is using what follows
	done  bool
	value V
	err   error
}

// Get returns the result for key, calling compute if there is none yet. A
// failure after ctx has ended is not remembered: the next caller tries again.
// Once ctx has ended, Get waits for nobody and may return ctx's error.
func (m *Map[K, V]) Get(ctx context.Context, key K, compute func() (V, error)) (V, error) {
	stored, _ := m.entries.LoadOrStore(key, &entry[V]{turn: make(chan struct{}, 1)})
	e := stored.(*entry[V])
	select {
	case e.turn <- struct{}{}:
	case <-ctx.Done():
		var none V
		return none, ctx.Err()
	}
	defer func() { <-e.turn }()
	if !e.done {
		e.value, e.err = compute()
		e.done = e.err == nil || ctx.Err() == nil
	}
	return e.value, e.err
}
