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
func (c *client) batches(ctx context.Context) (began map[string]time.Time, err error) {
	err = c.do(ctx, func(ctx context.Context) error {
		began = map[string]time.Time{}
		streams := c.js.ListStreams(ctx)
		for info := range streams.Info() {
			batch, ok := strings.CutPrefix(info.Config.Name, storeStreamPrefix)
			if ok && batchForm().MatchString(batch) {
				began[batch] = info.Created
			}
		}
		return streams.Err()
	})
	return began, err
}

// isDead reports whether a batch's command is certainly not connected. Should it
// come back to find its batch removed, it sends all that it needs again.
func (c *client) isDead(ctx context.Context, batch string) bool {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_, err := c.conn.RequestWithContext(ctx, alivePrefix+batch, nil)
	return errors.Is(err, nats.ErrNoResponders)
}

// remove stops a batch's jobs, and deletes all that it has. The store goes last,
// as it is how the rest is found.
func (c *client) remove(ctx context.Context, batch string) error {
	if err := c.purge(ctx, c.jobs, address{"*", batch, "*"}.job()); err != nil {
		return err
	}
	c.conn.Publish(endedPrefix+batch, nil)
	if err := c.purge(ctx, c.results, address{"", batch, ">"}.result()); err != nil {
		return err
	}
	return c.do(ctx, func(ctx context.Context) error {
		return ignoreWiped(c.js.DeleteObjectStore(ctx, storePrefix+batch))
	})
}

// removeLateAnswer is called by a worker when it has stored all that it will for a job.
// A batch's jobs are removed before its answers, so if the job is still there, that
// removal is yet to come. If it is not, nobody else may remove them.
func (c *client) removeLateAnswer(ctx context.Context, at address) {
	if job, err := c.last(ctx, c.jobs, at.job()); job == nil && err == nil {
		c.purge(ctx, c.results, at.result())
		c.purge(ctx, c.results, at.starts())
	}
}

func (c *client) removeIfDead(ctx context.Context, batch string) error {
	if !c.isDead(ctx, batch) {
		return nil
	}
	return c.remove(ctx, batch)
}

// sweep removes the batches of killed commands that are older than age.
func (c *client) sweep(ctx context.Context, age time.Duration) error {
	batches, err := c.batches(ctx)
	for batch, began := range batches {
		if err == nil && time.Since(began) > age {
			err = c.removeIfDead(ctx, batch)
		}
	}
	return err
}

// inherit finds the jobs and answers that killed commands of the same origin left.
func (b *Batch) inherit(ctx context.Context, origin string) error {
	batches, err := b.client.batches(ctx)
	if err != nil {
		return err
	}
	for batch := range batches {
		if !strings.HasPrefix(batch, origin) || !b.client.isDead(ctx, batch) {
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
	return b.client.do(ctx, func(ctx context.Context) error {
		stream, err := b.client.js.Stream(ctx, name)
		if err != nil {
			return err
		}
		info, err := stream.Info(ctx, jetstream.WithSubjectFilter(subjects))
		if err != nil {
			return err
		}
		for subject := range info.State.Subjects {
			if at, ok := addressOf(subject); ok {
				b.inherited[at.id] = at
			}
		}
		return nil
	})
}
