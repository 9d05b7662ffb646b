package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	connectTimeout = 3 * time.Second
	requestTimeout = 5 * time.Second
	retryPause     = 100 * time.Millisecond
)

// A client is a connection that outlives restarts of its server.
type client struct {
	conn  *nats.Conn
	js    jetstream.JetStream
	name  string // without credentials
	guard *guard
	// patience is how long a call waits for a server that has gone.
	patience time.Duration

	jobs, results jetstream.Stream

	mu      sync.Mutex
	current context.Context // ends when the present connection breaks
	broke   context.CancelFunc
	changed time.Time // when it was last made or broken
	refusal error     // the first thing that the server did not permit
	cause   error     // why it was last broken, or could not be made again
}

// dial connects, and makes the streams. It calls onChange as the server goes and comes.
func dial(
	ctx context.Context, server Server, role string, patience time.Duration, onChange func(connected bool),
) (*client, error) {
	c, err := connect(server, role, patience, onChange)
	if err != nil {
		return nil, err
	}
	if c.js, err = jetstream.New(c.conn); err == nil {
		_, err = c.js.AccountInfo(ctx)
	}
	if err == nil {
		c.jobs, c.results, err = c.makeStreams(ctx)
	}
	if err == nil {
		return c, nil
	}
	defer c.conn.Close() // only now, or that would be given as the cause
	if isAny(err, jetstream.ErrJetStreamNotEnabled, jetstream.ErrJetStreamNotEnabledForAccount) {
		return nil, fmt.Errorf("the NATS server at %s has no JetStream for this user: if it has accounts, "+
			"enable JetStream in this one; or else %s", c.name, ServerAdvice)
	}
	return nil, c.explain(err)
}

func connect(server Server, role string, patience time.Duration, onChange func(connected bool)) (*client, error) {
	addresses, err := server.addresses()
	if err != nil {
		return nil, err
	}
	options, err := server.options()
	if err != nil {
		return nil, err
	}
	c := &client{
		name: publicName(addresses), guard: newGuard(server, *addresses[0]), patience: patience, changed: time.Now(),
	}
	options = append(options, nats.SkipHostLookup(), nats.SetCustomDialer(c.guard.dial))
	if !server.AllowOpen {
		options = append(options, nats.SetCustomDialer(c.guard), nats.DiscoveredServersHandler(func(conn *nats.Conn) {
			go c.guard.checkAll(conn)
		}))
	}
	c.current, c.broke = context.WithCancel(context.Background())
	change := func(connected bool) {
		c.mu.Lock()
		c.broke()
		c.changed = time.Now()
		if connected {
			c.current, c.broke = context.WithCancel(context.Background())
		}
		c.mu.Unlock()
		onChange(connected)
	}
	c.conn, err = nats.Connect(server.URL, append(options,
		nats.Name(role), nats.Timeout(connectTimeout), nats.PingInterval(10*time.Second),
		nats.MaxReconnects(-1), nats.ReconnectWait(retryPause), nats.ReconnectJitter(retryPause, retryPause),
		nats.ReconnectBufSize(-1), nats.NoCallbacksAfterClientClose(),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) { c.noteCause(err); change(false) }),
		nats.ReconnectErrHandler(func(_ *nats.Conn, err error) { c.noteCause(err) }),
		nats.ReconnectHandler(func(*nats.Conn) { change(true) }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			c.mu.Lock()
			defer c.mu.Unlock()
			if c.refusal == nil && errors.Is(err, nats.ErrPermissionViolation) {
				c.refusal = err
			}
		}),
	)...)
	if err != nil {
		return nil, cmp.Or(c.guard.objection(), explainRefusal(c.name, err))
	}
	if !server.AllowOpen {
		c.conn.FlushTimeout(requestTimeout) // by then a cluster has named its servers
		c.guard.checkAll(c.conn)
	}
	if err := c.guard.objection(); err != nil {
		c.conn.Close()
		return nil, err
	}
	return c, nil
}

func (c *client) noteCause(cause error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cause = cmp.Or(cause, c.cause)
}

// why returns the NATS library's own words for a connection that is down.
func (c *client) why() error {
	last := c.conn.LastError()
	c.mu.Lock()
	defer c.mu.Unlock()
	return cmp.Or(last, c.cause, nats.ErrConnectionClosed)
}

// state returns the present connection, and when it was made or broken.
func (c *client) state() (current context.Context, changed time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.current, c.changed
}

// broken returns an error if the server has refused the client for good.
func (c *client) broken() error {
	c.mu.Lock()
	refusal := c.refusal
	c.mu.Unlock()
	switch {
	case refusal != nil:
		return fmt.Errorf("the NATS server at %s does not permit what the judge needs (%w): "+
			"allow cairn.>, $JS.>, $O.> and _INBOX.>", c.name, refusal)
	case c.conn.IsClosed():
		return fmt.Errorf("the NATS server at %s closed the connection: %v", c.name, c.why())
	}
	return c.guard.objection()
}

// gone returns an error if the server has been away for too long.
func (c *client) gone() error {
	if err := c.broken(); err != nil {
		return err
	}
	if current, changed := c.state(); current.Err() != nil && time.Since(changed) > c.patience {
		return fmt.Errorf("the NATS server at %s went away for more than %s (%v): start it, and run the command again",
			c.name, c.patience, c.why())
	}
	return nil
}

func (c *client) explain(err error) error {
	if broken := c.broken(); broken != nil {
		return broken
	}
	if isFull(err) {
		return c.explainFull(err)
	}
	return fmt.Errorf("the NATS server at %s: %w", c.name, err)
}

// do makes a call that is safe to repeat, again whenever the connection breaks.
func (c *client) do(ctx context.Context, call func(context.Context) error) error {
	return c.doWithin(ctx, requestTimeout, call)
}

// doWithin is do with a limit on each attempt.
func (c *client) doWithin(ctx context.Context, limit time.Duration, call func(context.Context) error) error {
	const mostTimeouts = 3 // while connected
	for timeouts := 0; ctx.Err() == nil; pause(ctx, retryPause) {
		if err := c.gone(); err != nil {
			return err
		}
		current, _ := c.state()
		if current.Err() != nil {
			continue
		}
		attempt, cancel := context.WithTimeout(ctx, limit)
		stop := context.AfterFunc(current, cancel)
		err := call(attempt)
		late := attempt.Err() != nil
		stop()
		cancel()
		switch {
		case err == nil:
			return nil
		case current.Err() != nil || !c.conn.IsConnected() || ctx.Err() != nil:
		case late && timeouts < mostTimeouts:
			timeouts++
		case isTemporary(err) && !isAtBound(err) && timeouts < mostTimeouts:
			timeouts++
			pause(ctx, time.Duration(timeouts)*3*retryPause)
		default:
			return c.explain(err)
		}
	}
	return ctx.Err()
}

// isTemporary reports whether an error may be that of a server that is starting or
// stopping, which it does while it still has clients.
func isTemporary(err error) bool {
	const unavailable = 503
	api, ok := errors.AsType[*jetstream.APIError](err)
	return ok && api.Code == unavailable ||
		isAny(err, nats.ErrNoResponders, nats.ErrTimeout, jetstream.ErrNoStreamResponse)
}

// isWiped reports whether an error says that the server has lost a stream.
func isWiped(err error) bool {
	return isAny(err, jetstream.ErrStreamNotFound, jetstream.ErrBucketNotFound, jetstream.ErrNoStreamResponse)
}

func isAny(err error, targets ...error) bool {
	return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
}

// ignoreWiped is for a call that removes something or looks for it, to which a lost
// stream is an empty one.
func ignoreWiped(err error) error {
	if isWiped(err) {
		return nil
	}
	return err
}

// publish stores a message once, however often it has to be sent.
func (c *client) publish(ctx context.Context, subject string, data []byte) error {
	id := jetstream.WithMsgID(randomName())
	again := false
	return c.do(ctx, func(ctx context.Context) error {
		if again { // the server may have come back empty
			if _, _, err := c.makeStreams(ctx); err != nil {
				return err
			}
		}
		again = true
		_, err := c.js.PublishMsg(ctx, newMessage(subject, data), id, jetstream.WithRetryAttempts(0))
		return err
	})
}

// last returns a subject's latest message, or nil.
func (c *client) last(ctx context.Context, s jetstream.Stream, subject string) (m *jetstream.RawStreamMsg, err error) {
	err = c.do(ctx, func(ctx context.Context) (err error) {
		if m, err = s.GetLastMsgForSubject(ctx, subject); errors.Is(err, jetstream.ErrMsgNotFound) {
			return nil
		}
		return ignoreWiped(err)
	})
	return m, err
}

func (c *client) purge(ctx context.Context, stream jetstream.Stream, subjects string) error {
	return c.do(ctx, func(ctx context.Context) error {
		return ignoreWiped(stream.Purge(ctx, jetstream.WithPurgeSubject(subjects)))
	})
}

// pause reports whether the time passed before ctx ended.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
