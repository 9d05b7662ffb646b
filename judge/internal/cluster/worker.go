package cluster

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/testset"
)

const (
	// ShortestLease is the least [WorkerOptions.Lease].
	ShortestLease = 200 * time.Millisecond
	beatsPerLease = 5
)

// WorkerOptions configure [Work].
type WorkerOptions struct {
	Server Server
	// Builder has the sandboxes that jobs run in, and the languages' commands.
	Builder *lang.Builder
	// OpenCache is called for each batch, so that the cache is trimmed after it.
	OpenCache func() (*cache.Cache, error)
	Name      string
	Judge     string // its version, for people
	// Languages are the only ones to offer, and must be installed. With none, it
	// offers all that are.
	Languages []*config.Language
	// Lease is how long a job is left with a worker that gives no sign of life.
	Lease time.Duration
	Log   func(format string, args ...any)
}

// A worker judges the jobs of one queue, as many at once as it has slots.
type worker struct {
	WorkerOptions
	client *client
	// machine is locked for reading by a job that shares it, and for writing by one
	// that runs alone.
	machine sync.RWMutex
	// refused keeps the worker from announcing itself while the server gives it no queue.
	refused atomic.Bool

	mu       sync.Mutex
	status   status
	sessions map[string]*session // by batch
}

// Work judges jobs until ctx ends, and then finishes those that it has begun. It
// outlasts any absence of the server, but there must be one at the start.
func Work(ctx context.Context, options WorkerOptions) (err error) {
	w := &worker{WorkerOptions: options, sessions: map[string]*session{}}
	w.client, err = dial(ctx, w.Server, "judge worker "+w.Name, 4*w.Lease, func(connected bool) {
		if connected {
			w.Log("the server is back")
		} else {
			w.Log("the server has gone; waiting for it")
		}
	})
	if err != nil {
		return err
	}
	defer w.client.conn.Close()
	pool := w.Builder.Pool
	w.status = status{
		workerInfo: workerInfo{
			ID: randomName(), Name: w.Name, Judge: w.Judge, Isolation: pool.Isolation(), Gaps: pool.Gaps(),
			Pace: measurePace(), Machine: shortHash(w.Builder.Judge, testset.Processor()),
		},
		Slots: pool.Slots(), Lease: w.Lease, Platform: platform,
		Languages: map[string]toolchain{}, Withdrawn: map[string]string{},
	}
	if err := w.scan(ctx); err != nil {
		return err
	}
	for _, language := range w.Builder.Config.Languages.Sorted() {
		if language.Withheld != "" {
			w.Log("not offering %s: %s", language.ID, language.Withheld)
		}
	}
	w.status.Queue = w.status.sharedQueue()
	languages := strings.Join(slices.Sorted(maps.Keys(w.status.Languages)), " ")
	queue, err := w.join(ctx)
	if err != nil {
		return err
	}
	for subject, handle := range map[string]nats.MsgHandler{
		rollSubject:       func(*nats.Msg) { w.answerRoll(ctx) },
		endedPrefix + "*": func(m *nats.Msg) { w.endSession(strings.TrimPrefix(m.Subject, endedPrefix)) },
	} {
		if _, err := w.client.conn.Subscribe(subject, handle); err != nil {
			return w.client.explain(err)
		}
	}
	w.announce(working)
	w.client.conn.FlushTimeout(requestTimeout)
	w.Log("%s is ready at %s: slots %d, isolation %s, languages %s",
		w.Name, w.client.name, pool.Slots(), pool.Isolation(), languages)

	defer every(w.Lease/beatsPerLease, func() { w.announce(working); w.closeIdleSessions(w.Lease) })()
	defer every(w.Lease, func() { w.restore(ctx) })()
	defer every(time.Hour, func() { w.client.sweep(ctx, abandonedAfter) })()
	defer context.AfterFunc(ctx, func() {
		w.announce(draining)
		w.Log("finishing the jobs that are begun; a second signal leaves them to other workers")
	})()
	err = w.pull(ctx, queue)
	w.announce(stopped)
	w.client.conn.FlushTimeout(time.Second)
	w.closeIdleSessions(0)
	return err
}

// every calls do at intervals, until stop is called.
func every(interval time.Duration, do func()) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		for pause(ctx, interval) {
			do()
		}
	})
	return func() { cancel(); running.Wait() }
}

// join returns the worker's queue, and makes it if the server has none.
func (w *worker) join(ctx context.Context) (queue jetstream.Consumer, err error) {
	name := w.current().Queue
	err = w.client.do(ctx, func(ctx context.Context) error {
		jobs, _, err := w.client.makeStreams(ctx)
		if err != nil {
			return err
		}
		if queue, err = jobs.Consumer(ctx, name); errors.Is(err, jetstream.ErrConsumerNotFound) {
			queue, err = jobs.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
				Durable: name, FilterSubject: address{name, "*", "*"}.job(),
				AckPolicy: jetstream.AckExplicitPolicy, AckWait: w.Lease, InactiveThreshold: abandonedAfter,
				MaxAckPending: 1 << 16, MaxWaiting: 1 << 14,
			})
			if err != nil {
				if made, lookErr := jobs.Consumer(ctx, name); lookErr == nil { // by another, meanwhile
					queue, err = made, nil
				}
			}
		}
		return err
	})
	return queue, err
}

// pull asks for a job whenever a slot is free, and returns when all are done.
func (w *worker) pull(ctx context.Context, queue jetstream.Consumer) error {
	var running sync.WaitGroup
	defer running.Wait()
	slots := make(chan struct{}, w.current().Slots)
	joinedOn, _ := w.client.state()
	joinedAt := time.Now()
	for ctx.Err() == nil {
		if err := w.client.broken(); err != nil {
			return err
		}
		select {
		case slots <- struct{}{}:
		case <-ctx.Done():
			return nil
		}
		// No job is taken that would have to wait for one that runs alone.
		w.machine.RLock()
		current, _ := w.client.state()
		w.machine.RUnlock()
		// A request is short and left to run out, so that no job is sent to a worker
		// that has stopped listening.
		var message jetstream.Msg
		err := ctx.Err()
		if err == nil && current == joinedOn && queue.CachedInfo().Name == w.current().Queue {
			message, err = queue.Next(jetstream.FetchMaxWait(min(w.Lease/beatsPerLease, time.Second)))
		}
		if message != nil {
			running.Go(func() {
				defer func() { <-slots }()
				w.handle(message)
			})
			continue
		}
		<-slots
		// The server may have come back without the queue, and not every version says so.
		if !errors.Is(err, nats.ErrTimeout) || time.Since(joinedAt) > w.Lease {
			joined, err := w.join(ctx)
			refused := err != nil && w.client.conn.IsConnected() && ctx.Err() == nil
			w.refused.Store(refused)
			if err == nil {
				queue, joinedOn, joinedAt = joined, current, time.Now()
			} else if refused {
				w.Log("cannot take jobs: %v", err)
				pause(ctx, w.Lease)
			}
			pause(ctx, retryPause/10)
		}
	}
	return nil
}
