package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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

// A link is a connection that outlives restarts of its server.
type link struct {
	conn  *nats.Conn
	js    jetstream.JetStream
	name  string // without credentials
	guard *guard
	// patience is how long a call waits for a server that has gone.
	patience time.Duration

	jobs, results jetstream.Stream

	mu      sync.Mutex
	current context.Context // ends when the connection breaks
	broke   context.CancelFunc
	changed time.Time // when it was last made or broken
	refusal error     // the first thing that the server did not permit
	cause   error     // why it was last broken, or could not be made again
}

// dial connects, and makes the streams. It tells changes as the server goes and comes.
func dial(ctx context.Context, server Server, role string, patience time.Duration, changes func(connected bool)) (*link, error) {
	l, err := connect(server, role, patience, changes)
	if err != nil {
		return nil, err
	}
	if l.js, err = jetstream.New(l.conn); err == nil {
		_, err = l.js.AccountInfo(ctx)
	}
	if err == nil {
		l.jobs, l.results, err = l.makeStreams(ctx)
	}
	if err == nil {
		return l, nil
	}
	defer l.conn.Close() // only now, or that would be given as the cause
	if errors.Is(err, jetstream.ErrJetStreamNotEnabled) || errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) {
		return nil, fmt.Errorf("the NATS server at %s has no JetStream for this user: if it has accounts, "+
			"enable JetStream in this one; or else %s", l.name, ServerAdvice)
	}
	return nil, l.explain(err)
}

func connect(server Server, role string, patience time.Duration, changes func(connected bool)) (_ *link, err error) {
	l := &link{patience: patience, changed: time.Now()}
	if l.name, err = server.name(); err != nil {
		return nil, err
	}
	options, err := server.options()
	if err != nil {
		return nil, err
	}
	addresses, _ := server.addresses()
	l.guard = newGuard(server, *addresses[0])
	options = append(options, nats.SkipHostLookup(), nats.SetCustomDialer(l.guard.dial))
	if !server.AllowOpen {
		options = append(options, nats.SetCustomDialer(l.guard), nats.DiscoveredServersHandler(func(conn *nats.Conn) {
			go l.guard.sweep(conn)
		}))
	}
	l.current, l.broke = context.WithCancel(context.Background())
	change := func(connected bool) {
		l.mu.Lock()
		l.broke()
		if l.changed = time.Now(); connected {
			l.current, l.broke = context.WithCancel(context.Background())
		}
		l.mu.Unlock()
		changes(connected)
	}
	l.conn, err = nats.Connect(server.URL, append(options,
		nats.Name(role), nats.Timeout(connectTimeout), nats.PingInterval(10*time.Second),
		nats.MaxReconnects(-1), nats.ReconnectWait(retryPause), nats.ReconnectJitter(retryPause, retryPause),
		nats.ReconnectBufSize(-1), nats.NoCallbacksAfterClientClose(),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) { l.note(err); change(false) }),
		nats.ReconnectErrHandler(func(_ *nats.Conn, err error) { l.note(err) }),
		nats.ReconnectHandler(func(*nats.Conn) { change(true) }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			l.mu.Lock()
			defer l.mu.Unlock()
			if l.refusal == nil && errors.Is(err, nats.ErrPermissionViolation) {
				l.refusal = err
			}
		}),
	)...)
	if err != nil {
		return nil, cmp.Or(l.guard.objection(), explainRefusal(l.name, err))
	}
	if !server.AllowOpen {
		l.conn.FlushTimeout(requestTimeout) // by then a cluster has named its servers
		l.guard.sweep(l.conn)
	}
	if err := l.guard.objection(); err != nil {
		l.conn.Close()
		return nil, err
	}
	return l, nil
}

func (l *link) note(cause error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.cause = cmp.Or(cause, l.cause)
}

// why returns the client's own words for a connection that is down.
func (l *link) why() error {
	last := l.conn.LastError()
	l.mu.Lock()
	defer l.mu.Unlock()
	return cmp.Or(last, l.cause, nats.ErrConnectionClosed)
}

// state returns the present connection, and when it was made or broken.
func (l *link) state() (current context.Context, changed time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.current, l.changed
}

// broken returns an error if the server has refused the link for good.
func (l *link) broken() error {
	l.mu.Lock()
	refusal := l.refusal
	l.mu.Unlock()
	switch {
	case refusal != nil:
		return fmt.Errorf("the NATS server at %s does not permit what the judge needs (%w): allow cairn.>, $JS.>, $O.> and _INBOX.>", l.name, refusal)
	case l.conn.IsClosed():
		return fmt.Errorf("the NATS server at %s closed the connection: %v", l.name, l.why())
	}
	return l.guard.objection()
}

// gone returns an error if the server has been away for too long.
func (l *link) gone() error {
	if err := l.broken(); err != nil {
		return err
	}
	if current, changed := l.state(); current.Err() != nil && time.Since(changed) > l.patience {
		return fmt.Errorf("the NATS server at %s went away for more than %s (%v): start it, and run the command again",
			l.name, l.patience, l.why())
	}
	return nil
}

func (l *link) explain(err error) error {
	if broken := l.broken(); broken != nil {
		return broken
	}
	if isFull(err) {
		return l.explainFull(err)
	}
	return fmt.Errorf("the NATS server at %s: %w", l.name, err)
}

// do makes a call that is safe to repeat, again whenever the connection breaks.
func (l *link) do(ctx context.Context, call func(context.Context) error) error {
	return l.doWithin(ctx, requestTimeout, call)
}

// doWithin is do with a limit on each attempt.
func (l *link) doWithin(ctx context.Context, limit time.Duration, call func(context.Context) error) error {
	const mostTimeouts = 3 // while connected
	for timeouts := 0; ctx.Err() == nil; pause(ctx, retryPause) {
		if err := l.gone(); err != nil {
			return err
		}
		current, _ := l.state()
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
		case current.Err() != nil || !l.conn.IsConnected() || ctx.Err() != nil:
		case late && timeouts < mostTimeouts:
			timeouts++
		case isPassing(err) && !isAtBound(err) && timeouts < mostTimeouts:
			timeouts++
			pause(ctx, time.Duration(timeouts)*3*retryPause)
		default:
			return l.explain(err)
		}
	}
	return ctx.Err()
}

// isPassing reports whether an error may be that of a server that is starting or
// stopping, which it does while it still has clients.
func isPassing(err error) bool {
	const unavailable = 503
	api, ok := errors.AsType[*jetstream.APIError](err)
	return ok && api.Code == unavailable || errors.Is(err, nats.ErrNoResponders) || errors.Is(err, nats.ErrTimeout) || errors.Is(err, jetstream.ErrNoStreamResponse)
}

// isWiped reports whether an error says that the server has lost a stream.
func isWiped(err error) bool {
	return errors.Is(err, jetstream.ErrStreamNotFound) || errors.Is(err, jetstream.ErrBucketNotFound) || errors.Is(err, jetstream.ErrNoStreamResponse)
}

// publish stores a message once, however often it has to be sent.
func (l *link) publish(ctx context.Context, subject string, data []byte) error {
	id, again := jetstream.WithMsgID(randomName()), false
	return l.do(ctx, func(ctx context.Context) (err error) {
		if again {
			_, _, err = l.makeStreams(ctx)
		}
		if again = true; err == nil {
			_, err = l.js.PublishMsg(ctx, newMessage(subject, data), id, jetstream.WithRetryAttempts(0))
		}
		return err
	})
}

// last returns a subject's latest message, or nil.
func (l *link) last(ctx context.Context, stream jetstream.Stream, subject string) (message *jetstream.RawStreamMsg, err error) {
	err = l.do(ctx, func(ctx context.Context) (err error) {
		if message, err = stream.GetLastMsgForSubject(ctx, subject); errors.Is(err, jetstream.ErrMsgNotFound) || isWiped(err) {
			return nil
		}
		return err
	})
	return message, err
}

func (l *link) purge(ctx context.Context, stream jetstream.Stream, subjects string) error {
	return l.do(ctx, func(ctx context.Context) error {
		if err := stream.Purge(ctx, jetstream.WithPurgeSubject(subjects)); !isWiped(err) {
			return err
		}
		return nil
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
