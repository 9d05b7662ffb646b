package sandbox

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"
)

// ErrUnavailable is wrapped by the error of [Open] when this machine cannot
// provide the isolation that was asked for.
var ErrUnavailable = errors.New("not available on this machine")

// Options configure a [Pool].
type Options struct {
	// Isolation is the level to use; the empty value is Auto.
	Isolation Isolation
	// Slots is how many programs run at once; below 1 it is [UsableCores].
	Slots int
	// Hidden lists paths that stay unreadable even when they lie inside a
	// readable folder. A readable path inside a hidden one is still shown.
	Hidden []string

	portable bool // use the back end that does not trace
}

// A Pool runs commands. It is safe for concurrent use.
type Pool struct {
	setup setup
	gaps  []string
	slots int64
	turns *semaphore.Weighted
	asked atomic.Int64 // slots in use or waited for

	mu     sync.Mutex
	idle   []*client
	closed bool
}

// Open starts a pool, having tried that its isolation level works. It raises the
// process's soft limits on memory, file size, processes and CPU time to the hard ones.
func Open(options Options) (*Pool, error) {
	raiseSoftLimits()
	var levels []Isolation
	switch options.Isolation {
	case "", Auto:
		levels = []Isolation{Namespaces, Landlock}
	case Namespaces, Landlock, None:
		levels = []Isolation{options.Isolation}
	default:
		return nil, fmt.Errorf("unknown isolation %q: use auto, namespaces, landlock or none", options.Isolation)
	}
	slots := int64(options.Slots)
	if slots < 1 {
		slots = int64(UsableCores())
	}
	hidden, err := absolute(options.Hidden)
	if err != nil {
		return nil, err
	}
	var failures []error
	for _, level := range levels {
		s := newSetup(level, hidden, options.portable)
		first, gaps, err := startWorker(s)
		if err != nil {
			if limit, found := limitBehind(err); found {
				return nil, fmt.Errorf("%w; %s", err, limit) // a weaker level is no fix
			}
			failures = append(failures, fmt.Errorf("isolation %q is %w: %v", level, ErrUnavailable, err))
			continue
		}
		return &Pool{
			setup: s, gaps: gaps, slots: slots, turns: semaphore.NewWeighted(slots), idle: []*client{first},
		}, nil
	}
	return nil, errors.Join(failures...)
}

// Isolation returns the level in use, which is never Auto.
func (p *Pool) Isolation() Isolation { return p.setup.Isolation }

// Gaps describes, a sentence each, what the level in use cannot enforce on
// this machine.
func (p *Pool) Gaps() []string { return slices.Clone(p.gaps) }

// Slots returns how many programs can run at once.
func (p *Pool) Slots() int { return int(p.slots) }

// Idle returns how many slots nobody is using or waiting for.
func (p *Pool) Idle() int { return int(max(0, p.slots-p.asked.Load())) }

// Run waits for a slot and runs the command in it. When it returns, the
// program and all its children have ended. If ctx ends first, they are killed,
// the error is ctx's, and the result has their figures so far. A run that may have
// failed through the machine, by a limit of the shell's, a signal from outside or a
// full disk, is an error too.
func (p *Pool) Run(ctx context.Context, command Command) (Result, error) {
	slot, err := p.Reserve(ctx, command.Alone)
	if err != nil {
		return Result{}, err
	}
	defer slot.Release()
	return slot.Run(ctx, command)
}

// A Slot is a turn to run programs. Programs that wait for each other share
// one, as neither could otherwise be sure that the other has started.
type Slot struct {
	pool   *Pool
	weight int64
}

// Reserve waits for a slot, or if alone is set, for the whole pool.
func (p *Pool) Reserve(ctx context.Context, alone bool) (*Slot, error) {
	slot := &Slot{pool: p, weight: 1}
	if alone {
		slot.weight = p.slots
	}
	p.asked.Add(slot.weight)
	if err := p.turns.Acquire(ctx, slot.weight); err != nil {
		p.asked.Add(-slot.weight)
		return nil, err
	}
	return slot, nil
}

// Release gives the slot back. Its runs must have ended.
func (s *Slot) Release() {
	s.pool.turns.Release(s.weight)
	s.pool.asked.Add(-s.weight)
}

// Run is like [Pool.Run], but starts at once, whatever Command.Alone says.
// Several runs may be under way, each confined by itself.
func (s *Slot) Run(ctx context.Context, command Command) (Result, error) {
	if len(command.Args) == 0 {
		return Result{}, errors.New("sandbox: the command has no arguments")
	}
	if !command.Limits.valid() {
		return Result{}, fmt.Errorf("sandbox: every limit must be positive: %+v", command.Limits)
	}
	worker, err := s.pool.take(command.Program)
	if err != nil {
		return Result{}, withFix(err)
	}
	defer s.pool.give(worker)
	result, err := worker.run(ctx, command)
	if err != nil {
		return result, withFix(err)
	}
	if result.Hindrance != "" && !result.Succeeded() {
		return Result{}, errors.New(result.Hindrance)
	}
	return result, nil
}

// take returns an idle worker: if possible, one that need not copy the program.
func (p *Pool) take(program string) (*client, error) {
	p.mu.Lock()
	if p.closed {
		p.mu.Unlock()
		return nil, errors.New("sandbox: the pool is closed")
	}
	if len(p.idle) > 0 {
		i := slices.IndexFunc(p.idle, func(c *client) bool { return c.lastProgram == program })
		if i < 0 {
			i = len(p.idle) - 1
		}
		worker := p.idle[i]
		p.idle = slices.Delete(p.idle, i, i+1)
		p.mu.Unlock()
		return worker, nil
	}
	p.mu.Unlock()
	worker, _, err := startWorker(p.setup)
	if err != nil {
		return nil, fmt.Errorf("sandbox: %w", err)
	}
	return worker, nil
}

func (p *Pool) give(worker *client) {
	if worker.broken {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, worker)
}

// Close waits for the runs in progress, then ends the workers, which remove
// their folders.
func (p *Pool) Close() error {
	if err := p.turns.Acquire(context.Background(), p.slots); err != nil {
		return err
	}
	defer p.turns.Release(p.slots)
	p.mu.Lock()
	defer p.mu.Unlock()
	failures := make([]error, len(p.idle))
	var ending sync.WaitGroup
	for i, worker := range p.idle {
		ending.Go(func() { failures[i] = worker.close() })
	}
	ending.Wait()
	p.idle, p.closed = nil, true
	return errors.Join(failures...)
}
