package cluster

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// This file deals with what batches leave on the server.

// batches returns when each batch that has files on the server began.
func (l *link) batches(ctx context.Context) (began map[string]time.Time, err error) {
	err = l.do(ctx, func(ctx context.Context) error {
		began = map[string]time.Time{}
		streams := l.js.ListStreams(ctx)
		for info := range streams.Info() {
			if batch, ok := strings.CutPrefix(info.Config.Name, objectPrefix+storePrefix); ok && batchForm().MatchString(batch) {
				began[batch] = info.Created
			}
		}
		return streams.Err()
	})
	return began, err
}

// isDead reports whether a batch's command is certainly not connected. Should it
// come back to find its batch removed, it sends all that it needs again.
func (l *link) isDead(ctx context.Context, batch string) bool {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_, err := l.conn.RequestWithContext(ctx, alivePrefix+batch, nil)
	return errors.Is(err, nats.ErrNoResponders)
}

// remove stops a batch's jobs, and deletes all that it has. The store goes last,
// as it is how the rest is found.
func (l *link) remove(ctx context.Context, batch string) error {
	if err := l.purge(ctx, l.jobs, address{"*", batch, "*"}.job()); err != nil {
		return err
	}
	l.conn.Publish(endedPrefix+batch, nil)
	if err := l.purge(ctx, l.results, address{"", batch, ">"}.result()); err != nil {
		return err
	}
	return l.do(ctx, func(ctx context.Context) error {
		if err := l.js.DeleteObjectStore(ctx, storePrefix+batch); !isWiped(err) {
			return err
		}
		return nil
	})
}

func (l *link) removeIfDead(ctx context.Context, batch string) error {
	if !l.isDead(ctx, batch) {
		return nil
	}
	return l.remove(ctx, batch)
}

// sweep removes the batches of killed commands that are older than age.
func (l *link) sweep(ctx context.Context, age time.Duration) error {
	batches, err := l.batches(ctx)
	for batch, began := range batches {
		if err == nil && time.Since(began) > age {
			err = l.removeIfDead(ctx, batch)
		}
	}
	return err
}

// inherit finds the jobs and answers that killed commands of the same origin left.
func (b *Batch) inherit(ctx context.Context, origin string) error {
	batches, err := b.link.batches(ctx)
	if err != nil {
		return err
	}
	b.inherited = map[string]address{}
	for batch := range batches {
		if !strings.HasPrefix(batch, origin) || !b.link.isDead(ctx, batch) {
			continue
		}
		b.predecessors = append(b.predecessors, batch)
		// Jobs first, as one that is removed has its answer by then.
		all := address{"*", batch, "*"}
		if err := b.inheritFrom(ctx, jobStream, all.job()); err != nil {
			return err
		}
		if err := b.inheritFrom(ctx, resultStream, all.result()); err != nil {
			return err
		}
	}
	return nil
}

func (b *Batch) inheritFrom(ctx context.Context, name, subjects string) error {
	return b.link.do(ctx, func(ctx context.Context) error {
		stream, err := b.link.js.Stream(ctx, name)
		if err != nil {
			return err
		}
		info, err := stream.Info(ctx, jetstream.WithSubjectFilter(subjects))
		if err != nil {
			return err
		}
		for subject := range info.State.Subjects {
			if at, ok := addressOf(subject); ok {
				b.inherited[at.ticket] = at
			}
		}
		return nil
	})
}
