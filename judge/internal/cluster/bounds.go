package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/nats-io/nats.go/jetstream"

	"cairn/judge/internal/config"
)

// This file bounds what is kept on the server. A server sets aside a stream's whole
// bound, so none is larger than it need be. A full stream refuses what is new, and
// drops nothing.

const (
	// streamBytes is enough, as both streams hold only what is under way.
	streamBytes = 2 << 20
	// largestMessage is that of an answer. A larger one goes through the store.
	largestMessage = streamBytes / 16
	// storeStep is the least by which a store's bound is raised.
	storeStep = 256 << 10
)

// makeStreams leaves those that have a bound as they are, so that their owner can
// give them replicas or another bound.
func (c *client) makeStreams(ctx context.Context) (jobs, results jetstream.Stream, err error) {
	jobs, err = c.makeStream(ctx, jetstream.StreamConfig{
		Name: jobStream, Subjects: []string{"cairn.jobs.>"}, Retention: jetstream.WorkQueuePolicy,
	})
	if err == nil {
		results, err = c.makeStream(ctx, jetstream.StreamConfig{
			Name: resultStream, Subjects: []string{"cairn.results.>"},
		})
	}
	return jobs, results, err
}

func (c *client) makeStream(ctx context.Context, want jetstream.StreamConfig) (jetstream.Stream, error) {
	stream, err := c.js.Stream(ctx, want.Name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		want.MaxAge, want.MaxBytes, want.Discard = abandonedAfter, streamBytes, jetstream.DiscardNew
		if stream, err = c.js.CreateStream(ctx, want); err != nil {
			if made, lookErr := c.js.Stream(ctx, want.Name); lookErr == nil { // by another, meanwhile
				return made, nil
			}
		}
	}
	if err != nil || stream.CachedInfo().Config.MaxBytes > 0 {
		return stream, err
	}
	info := stream.CachedInfo()
	info.Config.MaxBytes, info.Config.Discard = int64(info.State.Bytes)+streamBytes, jetstream.DiscardNew
	return c.js.UpdateStream(ctx, info.Config)
}

// reserve makes sure that the store's bound allows for so many more bytes.
func (s *store) reserve(ctx context.Context, bytes int64) error {
	s.reserving.Lock()
	defer s.reserving.Unlock()
	if s.reserved < bytes {
		stream, err := s.js.Stream(ctx, storeStreamPrefix+s.batch)
		if err != nil {
			return err
		}
		more := max(bytes-s.reserved, storeStep)
		raised := stream.CachedInfo().Config
		raised.MaxBytes += more
		if _, err := s.js.UpdateStream(ctx, raised); err != nil {
			return err
		}
		s.reserved += more
	}
	s.reserved -= bytes
	return nil
}

// forgetReserved is for when the bound may not be what this process made it.
func (s *store) forgetReserved() {
	s.reserving.Lock()
	defer s.reserving.Unlock()
	s.reserved = 0
}

// The server's codes for a want of room, from its errors.json.
const (
	accountFull    jetstream.ErrorCode = 10002
	serverFull     jetstream.ErrorCode = 10023
	tooManyStreams jetstream.ErrorCode = 10027
	boundTooLarge  jetstream.ErrorCode = 10047
	storeFailed    jetstream.ErrorCode = 10077
	boundForbidden jetstream.ErrorCode = 10122
)

// isAtBound reports whether a stream refused a message because of its own bound.
func isAtBound(err error) bool {
	api, ok := errors.AsType[*jetstream.APIError](err)
	return ok && api.ErrorCode == storeFailed && api.Description == "maximum bytes exceeded"
}

// isFull reports whether the server lacks room, by whichever limit.
func isFull(err error) bool {
	codes := []jetstream.ErrorCode{accountFull, serverFull, tooManyStreams, boundTooLarge, boundForbidden}
	api, ok := errors.AsType[*jetstream.APIError](err)
	return ok && slices.Contains(codes, api.ErrorCode) || isAtBound(err)
}

func (c *client) explainFull(err error) error {
	advice := fmt.Sprintf("it needs %s and the size of the batch's files; raise its limit or the account's, "+
		"or grade fewer problems at once with -p", config.Size(2*streamBytes))
	if isAtBound(err) {
		advice = "raise max_bytes of " + jobStream + " and " + resultStream + ", or wait for other batches to end"
	}
	return fmt.Errorf("the NATS server at %s has no room (%w): %s", c.name, err, advice)
}
