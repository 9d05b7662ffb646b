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

// This file gets a job to a queue, and its answer back.

// deliver sends a job until its answer is not Lost.
func (b *Batch) deliver(ctx context.Context, j pendingJob) (a answer, err error) {
	const mostLosses = 4
	j.Avoid = j.needs.avoid
	for range mostLosses {
		losses := b.losses.Load()
		if a, err = b.deliverOnce(ctx, j); err != nil {
			return a, err
		}
		if a.Lost == "" {
			// To make room for others. If this fails, it goes when the batch ends.
			b.client.purge(ctx, b.client.results, address{"", b.store.batch, j.id}.result())
			return a, nil
		}
		b.losses.CompareAndSwap(losses, losses+1) // jobs that are lost together count once
		j.Again = true
	}
	failure := fmt.Sprintf("the job was sent %d times, and never judged: %s", mostLosses, a.Lost)
	return answer{Failure: failure, By: a.By, Final: a.By.ID == ""}, nil
}

func (b *Batch) deliverOnce(ctx context.Context, j pendingJob) (a answer, err error) {
	queue, err := b.workers.reserve(ctx, j.needs)
	if err != nil {
		return a, err
	}
	defer b.workers.release(queue)
	if a, ok := b.loadAnswer(j); ok { // another contestant's copy has been judged meanwhile
		return a, nil
	}
	defer j.bar.Doing("judging " + j.Name)()
	if err := b.uploadFiles(ctx, j); isWiped(err) {
		return answer{Lost: err.Error()}, nil
	} else if err != nil {
		return a, err
	}
	a, err = b.await(ctx, address{queue, b.store.batch, j.id}, &j.job)
	b.storeAnswer(j, a)
	return a, err
}

// An upload is something that is put on the server once, unless a job or the
// connection is lost.
type upload struct {
	losses uint64
	what   string
}

// uploadFiles makes sure that the server has the files of a job and of its problem.
func (b *Batch) uploadFiles(ctx context.Context, j pendingJob) error {
	const atOnce = 4
	losses := b.losses.Load() + b.client.conn.Stats().Reconnects
	once := func(ctx context.Context, what string, send func() error) error {
		_, err := b.uploaded.Get(ctx, upload{losses, what}, func() (struct{}, error) { return struct{}{}, send() })
		return err
	}
	files := func(hashes []string) error {
		hashes = slices.Compact(slices.Sorted(slices.Values(hashes)))
		return inorder.Do(ctx, atOnce, len(hashes), func(ctx context.Context, i int) error {
			return once(ctx, hashes[i], func() error { return b.uploadFile(ctx, hashes[i], losses > 0) })
		})
	}
	if err := once(ctx, "store", func() error { return b.store.create(ctx) }); err != nil {
		return err
	}
	if err := once(ctx, "problem "+j.Manifest, func() error { return files(j.problemHashes) }); err != nil {
		return err
	}
	return files(j.Files.hashes())
}

func (b *Batch) uploadFile(ctx context.Context, hash string, mayBeThere bool) error {
	if mayBeThere {
		if size, err := b.store.size(ctx, hash); size >= 0 || err != nil {
			return err
		}
	}
	path, _ := b.outbox.paths.Load(hash)
	file, err := os.Open(path.(string))
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return b.store.put(ctx, hash, file, info.Size())
}

// enqueue waits for room, which the stream has again as jobs are done.
func (b *Batch) enqueue(ctx context.Context, at address, j *job) error {
	if j.Again { // the answer that it was lost may still be there
		if err := b.client.purge(ctx, b.client.results, at.result()); err != nil {
			return err
		}
	}
	for start := time.Now(); ; {
		err := b.client.publish(ctx, at.job(), encode(j))
		if !isAtBound(err) || time.Since(start) > b.options.Wait || !pause(ctx, retryPause) {
			return err
		}
	}
}

// await sends a job, or with nil waits for one that was sent before, and returns its
// answer. That is Lost if none can come.
func (b *Batch) await(ctx context.Context, at address, j *job) (answer, error) {
	// Listening brings an answer at once. Polling finds one that came unheard.
	heard := make(chan *nats.Msg, 1)
	listener, err := b.client.conn.ChanSubscribe(at.told(), heard)
	if err != nil {
		return answer{}, b.client.explain(err)
	}
	defer listener.Unsubscribe()
	if j != nil {
		if err := b.enqueue(ctx, at, j); err != nil {
			return answer{}, err
		}
	}
	for poll := j == nil; ; poll = true {
		worker := b.workers.find(func(w *status) bool { return w.Queue == at.queue })
		if poll {
			// An answer that was heard meanwhile comes first, as a full stream may not have it.
			if a, over, err := b.poll(ctx, at, worker == nil); over && len(heard) == 0 || err != nil {
				return a, err
			}
		}
		interval := retryPause
		if worker != nil {
			interval = min(worker.Lease/beatsPerLease, 2*time.Second)
		}
		select {
		case message := <-heard:
			return b.readAnswer(ctx, at, message.Header, message.Data)
		case <-time.After(interval):
		case <-ctx.Done():
			return answer{}, ctx.Err()
		}
	}
}

// poll asks the server about a job, and takes it back from a queue with no workers.
func (b *Batch) poll(ctx context.Context, at address, deserted bool) (a answer, over bool, err error) {
	// In this order, as an answer is stored before its job is removed.
	queued := false
	if at.queue != "" {
		job, err := b.client.last(ctx, b.client.jobs, at.job())
		if err != nil {
			return a, true, err
		}
		queued = job != nil
	}
	switch result, err := b.client.last(ctx, b.client.results, at.result()); {
	case err != nil:
		return a, true, err
	case result != nil:
		a, err = b.readAnswer(ctx, at, result.Header, result.Data)
		return a, true, err
	case !queued:
		return answer{Lost: "the server lost it"}, true, nil
	case deserted:
		err = b.client.purge(ctx, b.client.jobs, at.job())
		return answer{Lost: "each time, the workers that had it stopped"}, true, err
	}
	return a, false, nil
}

// readAnswer decodes an answer, and fetches it if it is large.
func (b *Batch) readAnswer(ctx context.Context, at address, header nats.Header, data []byte) (a answer, err error) {
	if err := read(header, data, &a); err != nil {
		return answer{Failure: "the worker's answer cannot be read: " + err.Error(), Final: true}, nil
	}
	if a.Stored == "" {
		return a, nil
	}
	path := filepath.Join(b.outbox.dir, at.batch+at.id+randomName())
	defer os.Remove(path)
	if err := (&store{client: b.client, batch: at.batch}).get(ctx, a.Stored, path); err != nil {
		return answer{Lost: err.Error()}, cmp.Or(ctx.Err(), b.client.gone())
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
