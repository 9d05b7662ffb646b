package cluster

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/nats-io/nats.go"

	"cairn/judge/internal/inorder"
)

// This file sees one job through to its answer.

// deliver returns an answer that is not Lost. It calls doing while a queue has the job.
func (b *Batch) deliver(ctx context.Context, o order, doing func() (done func())) (a answer, err error) {
	const mostLosses = 4
	for range mostLosses {
		losses := b.losses.Load()
		if a, err = b.attempt(ctx, o, doing); err != nil {
			return a, err
		}
		if a.Lost == "" {
			// To make room for others. If this fails, it goes when the batch ends.
			b.link.purge(ctx, b.link.results, address{"", b.store.batch, o.ticket}.result())
			return a, nil
		}
		b.losses.CompareAndSwap(losses, losses+1)
		o.job.Again = true
	}
	fault := fmt.Sprintf("the job was sent %d times, and never judged: %s", mostLosses, a.Lost)
	return answer{Fault: fault, By: a.By, Final: a.By.ID == ""}, nil
}

func (b *Batch) attempt(ctx context.Context, o order, doing func() (done func())) (a answer, err error) {
	queue, err := b.roster.take(ctx, o.demand, b.options.Waiting)
	if err != nil {
		return a, err
	}
	defer b.roster.release(queue)
	if a, ok := b.stored(o); ok { // another contestant's copy has been judged meanwhile
		return a, nil
	}
	defer doing()()
	if err := b.supply(ctx, o); isWiped(err) {
		return answer{Lost: err.Error()}, nil
	} else if err != nil {
		return a, err
	}
	at := address{queue, b.store.batch, o.ticket}
	a, err = b.await(ctx, at, func() error {
		if o.job.Again {
			if err := b.link.purge(ctx, b.link.results, at.result()); err != nil {
				return err
			}
		}
		return b.enqueue(ctx, at, o.job)
	})
	b.save(o, a)
	return a, err
}

// enqueue waits for room, which the stream has again as jobs are done.
func (b *Batch) enqueue(ctx context.Context, at address, j job) error {
	data, start := encode(j), time.Now()
	for {
		err := b.link.publish(ctx, at.job(), data)
		if !isAtBound(err) || time.Since(start) > b.options.Wait || !pause(ctx, retryPause) {
			return err
		}
	}
}

// A sending is something that is put on the server once, unless a job or the
// connection is lost.
type sending struct {
	losses uint64
	what   string
}

// supply makes sure that the server has a job's files.
func (b *Batch) supply(ctx context.Context, o order) error {
	const atOnce = 4
	losses := b.losses.Load() + b.link.conn.Stats().Reconnects
	once := func(ctx context.Context, what string, send func() error) error {
		_, err := b.sent.Get(ctx, sending{losses, what}, func() (struct{}, error) { return struct{}{}, send() })
		return err
	}
	files := func(hashes []string) error {
		hashes = slices.Compact(slices.Sorted(slices.Values(hashes)))
		return inorder.Do(ctx, atOnce, len(hashes), func(ctx context.Context, i int) error {
			return once(ctx, hashes[i], func() error { return b.sendFile(ctx, hashes[i], losses > 0) })
		})
	}
	if err := once(ctx, "store", func() error { return b.store.create(ctx) }); err != nil {
		return err
	}
	if err := once(ctx, "problem "+o.cargo.manifest, func() error { return files(o.cargo.hashes) }); err != nil {
		return err
	}
	return files(o.job.Files.hashes())
}

func (b *Batch) sendFile(ctx context.Context, hash string, mayBeThere bool) error {
	if mayBeThere {
		if size, err := b.store.size(ctx, hash); size >= 0 || err != nil {
			return err
		}
	}
	path, _ := b.depot.paths.Load(hash)
	return b.store.putFile(ctx, hash, path.(string))
}

// await sends a job, unless send is nil, and returns its answer. That is Lost if
// none can come.
func (b *Batch) await(ctx context.Context, at address, send func() error) (answer, error) {
	// Listening brings an answer at once. Looking finds one that came unheard.
	heard := make(chan *nats.Msg, 1)
	listener, err := b.link.conn.ChanSubscribe(at.result(), heard)
	if err != nil {
		return answer{}, b.link.explain(err)
	}
	defer listener.Unsubscribe()
	if send != nil {
		if err := send(); err != nil {
			return answer{}, err
		}
	}
	for look := send == nil; ; look = true {
		worker := b.roster.find(func(o *offer) bool { return o.Queue == at.queue })
		if look {
			// A full stream lacks an answer that was heard meanwhile.
			if a, over, err := b.look(ctx, at, worker == nil); over && len(heard) == 0 || err != nil {
				return a, err
			}
		}
		interval := retryPause
		if worker != nil {
			interval = min(worker.Lease/beatsPerLease, 2*time.Second)
		}
		select {
		case message := <-heard:
			return b.open(ctx, at, message.Header, message.Data)
		case <-time.After(interval):
		case <-ctx.Done():
			return answer{}, ctx.Err()
		}
	}
}

// look asks the server about a job, and takes it back from a deserted queue.
func (b *Batch) look(ctx context.Context, at address, deserted bool) (a answer, over bool, err error) {
	// In this order, as an answer is stored before its job is removed.
	queued := false
	if at.queue != "" {
		job, err := b.link.last(ctx, b.link.jobs, at.job())
		if queued = job != nil; err != nil {
			return a, true, err
		}
	}
	switch result, err := b.link.last(ctx, b.link.results, at.result()); {
	case err != nil:
		return a, true, err
	case result != nil:
		a, err = b.open(ctx, at, result.Header, result.Data)
		return a, true, err
	case !queued:
		return answer{Lost: "the server lost it"}, true, nil
	case deserted:
		return answer{Lost: "each time, the workers that had it stopped"}, true, b.link.purge(ctx, b.link.jobs, at.job())
	}
	return a, false, nil
}

// open reads an answer, and fetches it if it is large.
func (b *Batch) open(ctx context.Context, at address, header nats.Header, data []byte) (a answer, err error) {
	if err := read(header, data, &a); err != nil {
		return answer{Fault: "the worker's answer cannot be read: " + err.Error(), Final: true}, nil
	}
	if a.Stored == "" {
		return a, nil
	}
	path := filepath.Join(b.depot.dir, at.batch+at.ticket+randomName())
	defer os.Remove(path)
	if err := (&store{link: b.link, batch: at.batch}).get(ctx, a.Stored, path); err != nil {
		return answer{Lost: err.Error()}, cmp.Or(ctx.Err(), b.link.gone())
	}
	if data, err = os.ReadFile(path); err != nil {
		return answer{}, err
	}
	var whole answer
	if err := decode(data, &whole); err != nil {
		return answer{}, err
	}
	return whole, nil
}
