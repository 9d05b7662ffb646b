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

// A roster knows which workers there are, and how many of a batch's jobs each
// queue holds.
type roster struct {
	link *link
	wait time.Duration // for a worker that can take a job
	// stranded says that a job was given up because its language is withdrawn.
	stranded atomic.Bool

	mu        sync.Mutex
	workers   map[string]*presence // by ID
	strangers map[string]string    // the versions of other builds' workers, by name
	held      map[string]int       // by queue
	lines     map[string]*line     // by demand
	changed   chan struct{}        // closed and replaced at each change
}

type presence struct {
	offer
	heard time.Time
}

// A line is the jobs with one demand that wait for a place. Only the first looks.
type line struct {
	turn chan struct{}
	// The rest is for whoever has the turn.
	unmet  time.Time // since when no worker has met the demand
	wasMet bool
}

func newRoster(l *link, wait time.Duration) (*roster, error) {
	r := &roster{
		link: l, wait: wait, changed: make(chan struct{}),
		workers: map[string]*presence{}, strangers: map[string]string{}, held: map[string]int{}, lines: map[string]*line{},
	}
	if _, err := l.conn.Subscribe(offerSubject, r.hear); err != nil {
		return nil, l.explain(err)
	}
	return r, l.conn.Publish(rollSubject, nil)
}

func (r *roster) hear(message *nats.Msg) {
	var o offer
	err := read(message.Header, message.Data, &o)
	r.change(func() {
		switch theirs := message.Header.Get(versionHeader); {
		case theirs != version():
			r.strangers[cmp.Or(message.Header.Get(nameHeader), "a worker")] = cmp.Or(theirs, "none")
		case err != nil || !queueForm().MatchString(o.Queue) || o.Lease < ShortestLease:
		case o.Stage == left:
			delete(r.workers, o.By.ID)
		default:
			r.workers[o.By.ID] = &presence{o, time.Now()}
		}
	})
}

func (r *roster) change(edit func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	edit()
	close(r.changed)
	r.changed = make(chan struct{})
}

// present returns the workers whose offers hold, by name. No offer lapses for
// want of a server. It needs the lock.
func (r *roster) present() (workers []*presence) {
	current, connected := r.link.state()
	for _, w := range r.workers {
		if current.Err() != nil || min(time.Since(w.heard), time.Since(connected)) < w.Lease {
			workers = append(workers, w)
		}
	}
	slices.SortFunc(workers, func(a, b *presence) int { return strings.Compare(a.By.Name, b.By.Name) })
	return workers
}

// find returns a worker that is present and fits, or nil.
func (r *roster) find(fits func(*offer) bool) *offer {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, w := range r.present() {
		if fits(&w.offer) {
			return &w.offer
		}
	}
	return nil
}

// mismatches describes the workers that speak another version.
func (r *roster) mismatches() (lines []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(r.strangers)) {
		lines = append(lines, fmt.Sprintf("the worker %.80s has message version %.40s, and this command %s: install the same build of judge on every machine", name, r.strangers[name], version()))
	}
	return lines
}

// withdrawals describes the languages that workers have withdrawn.
func (r *roster) withdrawals() (lines []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, w := range r.present() {
		for _, id := range slices.Sorted(maps.Keys(w.Withdrawn)) {
			lines = append(lines, "the worker "+w.By.Name+" "+w.withdrawal([]string{id}))
		}
	}
	return lines
}

// gather waits for a first worker, and then a moment for the others.
func (r *roster) gather(ctx context.Context, waiting func(string) (done func())) error {
	// However short the wait, a busy worker has time to answer the call.
	const moment, answerTime = 100 * time.Millisecond, 2 * time.Second
	const surveyTime = 20 * time.Second
	roundTrip, _ := r.link.conn.RTT()
	announced := false
	for start := time.Now(); pause(ctx, moment+2*roundTrip); {
		switch mismatches := r.mismatches(); {
		case r.find(func(o *offer) bool { return o.Surveying }) != nil && time.Since(start) < surveyTime:
		case r.find(func(o *offer) bool { return o.Stage == working }) != nil:
			return nil
		case r.link.gone() != nil:
			return r.link.gone()
		case len(mismatches) > 0 && time.Since(start) > answerTime:
			return errors.New(listed(mismatches))
		case time.Since(start) > max(r.wait, answerTime):
			return fmt.Errorf("no worker came to %s in %s: start 'judge worker --nats URL' on each machine that is to judge", r.link.name, r.wait)
		case time.Since(start) > time.Second && !announced:
			announced = true
			defer waiting(fmt.Sprintf("waiting up to %s for a worker: start 'judge worker --nats URL'", r.wait))()
		}
	}
	return ctx.Err()
}

// An unfit error says why none of the workers could ever take a job.
type unfit string

func (u unfit) Error() string { return string(u) }

var errNoOther = errors.New("each worker that could take the job has had it")

// take waits for a place in a queue whose workers meet a demand. The caller must
// release it.
func (r *roster) take(ctx context.Context, d demand, waiting func(string) (done func())) (queue string, err error) {
	key := fmt.Sprint(d.ids(), d.native, slices.Sorted(slices.Values(d.avoid)))
	r.mu.Lock()
	l := r.lines[key]
	if l == nil {
		l = &line{turn: make(chan struct{}, 1)}
		r.lines[key] = l
	}
	r.mu.Unlock()
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	for {
		queue, met, reasons, changed := r.look(d)
		switch {
		case met:
			if l.unmet, l.wasMet = (time.Time{}), true; queue != "" {
				return queue, nil
			}
		case len(d.avoid) > 0:
			return "", errNoOther
		case l.unmet.IsZero():
			l.unmet = time.Now()
			defer waiting(fmt.Sprintf("waiting up to %s for a worker with %s", r.wait, strings.Join(d.ids(), " and ")))()
		case time.Since(l.unmet) < r.wait:
		case r.find(func(o *offer) bool { return o.withdrawal(d.ids()) != "" }) != nil:
			r.stranded.Store(true)
			return "", unfit("no worker can take it: " + listed(reasons))
		case l.wasMet || len(reasons) == 0:
			return "", fmt.Errorf("the workers that could take this job have gone, and none came in %s: start 'judge worker --nats URL', and run the command again", r.wait)
		default:
			return "", unfit("no worker can take it: " + listed(append(reasons, r.mismatches()...)))
		}
		if err := r.link.gone(); err != nil {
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

// look takes a place in the least busy queue that meets a demand and has one. It
// also says whether any worker meets it, and why each of the others does not.
func (r *roster) look(d demand) (best string, met bool, reasons []string, changed <-chan struct{}) {
	// With a second job waiting for each slot, none idles while an answer travels.
	const jobsPerSlot = 2
	r.mu.Lock()
	defer r.mu.Unlock()
	slots := map[string]int{}
	for _, w := range r.present() {
		if lack := w.lacks(d); lack != "" {
			reasons = append(reasons, w.By.Name+" "+lack)
		} else if w.Stage == working && !slices.Contains(d.avoid, w.By.ID) {
			slots[w.Queue] += w.Slots
		}
	}
	for queue, n := range slots {
		if r.held[queue] < jobsPerSlot*n && (best == "" || r.held[queue]*slots[best] < r.held[best]*n) {
			best = queue
		}
	}
	if best != "" {
		r.held[best]++
	}
	return best, len(slots) > 0, reasons, r.changed
}

func (r *roster) release(queue string) { r.change(func() { r.held[queue]-- }) }
