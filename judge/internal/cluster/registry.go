package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
)

// A registry knows which workers there are, and how many of a batch's jobs each
// queue holds.
type registry struct {
	client  *client
	wait    time.Duration // for a worker that can take a job
	waiting func(what string) (done func())
	// stranded says that a job was given up because its language is withdrawn.
	stranded atomic.Bool
	lines    sync.Map // of *waitingLine, by requirements

	mu            sync.Mutex
	workers       map[string]heardStatus // by ID
	otherVersions map[string]string      // those of other builds' workers, by name
	queued        map[string]int         // by queue
	changed       chan struct{}          // closed and replaced at each change
}

type heardStatus struct {
	*status
	at time.Time
}

// A waitingLine is the jobs with the same requirements that wait for a place in a
// queue. Only the first looks for one, and they share one time limit.
type waitingLine struct {
	turn chan struct{} // full while a job is using what follows
	// unmetSince is since when no worker has met the requirements.
	unmetSince time.Time
	wasMet     bool
}

// findWorkers waits for a first worker, and then a moment for the others.
func findWorkers(ctx context.Context, c *client, wait time.Duration, waiting func(string) func()) (*registry, error) {
	r := &registry{
		client: c, wait: wait, waiting: waiting, changed: make(chan struct{}),
		workers: map[string]heardStatus{}, otherVersions: map[string]string{}, queued: map[string]int{},
	}
	if _, err := c.conn.Subscribe(statusSubject, r.hear); err != nil {
		return nil, c.explain(err)
	}
	if err := c.conn.Publish(rollSubject, nil); err != nil {
		return nil, err
	}
	// However short the wait, a busy worker has time to answer the call.
	const moment, answerTime, scanTime = 100 * time.Millisecond, 2 * time.Second, 20 * time.Second
	roundTrip, _ := c.conn.RTT()
	shown := false
	for start := time.Now(); pause(ctx, moment+2*roundTrip); {
		switch waited := time.Since(start); {
		case r.find(func(w *status) bool { return w.Scanning }) != nil && waited < scanTime:
		case r.find(func(w *status) bool { return w.Stage == working }) != nil:
			return r, nil
		case c.gone() != nil:
			return nil, c.gone()
		case len(r.mismatches()) > 0 && waited > answerTime:
			return nil, errors.New(listed(r.mismatches()))
		case waited > max(wait, answerTime):
			return nil, fmt.Errorf("no worker came to %s in %s: "+
				"start 'judge worker --nats URL' on each machine that is to judge", c.name, wait)
		case waited > time.Second && !shown:
			shown = true
			defer waiting(fmt.Sprintf("waiting up to %s for a worker: start 'judge worker --nats URL'", wait))()
		}
	}
	return nil, ctx.Err()
}

func (r *registry) hear(message *nats.Msg) {
	var w status
	err := read(message.Header, message.Data, &w)
	r.change(func() {
		switch theirs := message.Header.Get(versionHeader); {
		case theirs != version():
			r.otherVersions[cmp.Or(message.Header.Get(nameHeader), "a worker")] = cmp.Or(theirs, "none")
		case err != nil || !queueForm().MatchString(w.Queue) || w.Lease < ShortestLease:
		case w.Stage == stopped:
			delete(r.workers, w.ID)
		default:
			r.workers[w.ID] = heardStatus{&w, time.Now()}
		}
	})
}

func (r *registry) change(edit func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	edit()
	close(r.changed)
	r.changed = make(chan struct{})
}

// present returns the workers whose leases have not run out, in order of name. Time
// without a server does not count.
func (r *registry) present() (workers []*status) {
	current, since := r.client.state()
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, w := range r.workers {
		if current.Err() != nil || min(time.Since(w.at), time.Since(since)) < w.Lease {
			workers = append(workers, w.status)
		}
	}
	slices.SortFunc(workers, func(a, b *status) int { return cmp.Compare(a.Name, b.Name) })
	return workers
}

// find returns a worker that is present and fits, or nil.
func (r *registry) find(fits func(*status) bool) *status {
	for _, w := range r.present() {
		if fits(w) {
			return w
		}
	}
	return nil
}

// mismatches describes the workers that speak another version.
func (r *registry) mismatches() (lines []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(r.otherVersions)) {
		lines = append(lines, fmt.Sprintf("the worker %.80s has message version %.40s, and this command %s: %s",
			name, r.otherVersions[name], version(), sameBuildAdvice))
	}
	return lines
}

// withdrawals describes the languages that workers have withdrawn.
func (r *registry) withdrawals() (lines []string) {
	for _, w := range r.present() {
		for _, id := range slices.Sorted(maps.Keys(w.Withdrawn)) {
			lines = append(lines, "the worker "+w.Name+" "+w.withdrawal(id))
		}
	}
	return lines
}

var errAllTried = errors.New("each worker that could take the job has had it")

// reserve waits for a place in a queue whose workers meet some requirements. The
// caller must release it.
func (r *registry) reserve(ctx context.Context, needs requirements) (queue string, err error) {
	key := fmt.Sprint(needs.ids(), needs.native, slices.Sorted(slices.Values(needs.avoid)))
	stored, _ := r.lines.LoadOrStore(key, &waitingLine{turn: make(chan struct{}, 1)})
	line := stored.(*waitingLine)
	select {
	case line.turn <- struct{}{}:
		defer func() { <-line.turn }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	for {
		workers := r.present()
		queue, met, changed := r.tryReserve(workers, needs)
		switch {
		case met:
			line.unmetSince, line.wasMet = time.Time{}, true
		case len(needs.avoid) > 0:
			return "", errAllTried
		case line.unmetSince.IsZero():
			line.unmetSince = time.Now()
			languages := strings.Join(needs.ids(), " and ")
			defer r.waiting(fmt.Sprintf("waiting up to %s for a worker with %s", r.wait, languages))()
		case time.Since(line.unmetSince) >= r.wait:
			return "", r.giveUp(workers, needs, line.wasMet)
		}
		if queue != "" {
			return queue, nil
		}
		if err := r.client.gone(); err != nil {
			return "", err
		}
		select {
		case <-changed:
		case <-time.After(retryPause):
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}

// tryReserve takes a place in the least busy queue that meets the requirements and
// has one. It also says whether any worker meets them.
func (r *registry) tryReserve(workers []*status, needs requirements) (best string, met bool, changed <-chan struct{}) {
	// With a second job waiting for each slot, none idles while an answer travels. More
	// would keep other batches waiting, and be stranded if the queue lost its workers.
	const jobsPerSlot = 2
	slots := map[string]int{}
	for _, w := range workers {
		if w.canTake(needs) {
			slots[w.Queue] += w.Slots
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for queue, n := range slots {
		if r.queued[queue] < jobsPerSlot*n && (best == "" || r.queued[queue]*slots[best] < r.queued[best]*n) {
			best = queue
		}
	}
	if best != "" {
		r.queued[best]++
	}
	return best, len(slots) > 0, r.changed
}

func (r *registry) release(queue string) { r.change(func() { r.queued[queue]-- }) }

// giveUp says why none of the workers takes a job.
func (r *registry) giveUp(workers []*status, needs requirements, wasMet bool) error {
	var reasons []string
	for _, w := range workers {
		if lack := w.lacks(needs); lack != "" {
			reasons = append(reasons, w.Name+" "+lack)
		}
	}
	switch {
	case slices.ContainsFunc(workers, func(w *status) bool { return w.withdrawal(needs.ids()...) != "" }):
		r.stranded.Store(true)
	case wasMet || len(reasons) == 0:
		return fmt.Errorf("the workers that could take this job have gone, and none came in %s: "+
			"start 'judge worker --nats URL', and run the command again", r.wait)
	default:
		reasons = append(reasons, r.mismatches()...)
	}
	return skipError("no worker can take it: " + listed(reasons))
}
