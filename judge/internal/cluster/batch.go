package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/config"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/runner"
	"cairn/runner/sandbox"
)

// BatchOptions configure a [Batch].
type BatchOptions struct {
	Server Server
	Cache  *cache.Cache
	// Workspace is its folder. A batch takes over the jobs that a killed command
	// left for the same workspace and cache.
	Workspace string
	// Isolation is the least that a worker must have. Auto and None ask for none.
	Isolation sandbox.Isolation
	// Judge is the version that a worker must have.
	Judge string
	// Slots is how many programs this machine runs at once.
	Slots int
	// Wait is how long to wait for a worker that can take a job, or for the server
	// to come back.
	Wait time.Duration
	// Waiting shows what is being waited for, until done is called.
	Waiting func(what string) (done func())
}

// A Batch has one command's jobs judged by workers. It is a [grade.Remote].
type Batch struct {
	options BatchOptions
	link    *link
	roster  *roster
	store   *store
	depot   depot
	// reading bounds the jobs that have files open, as all come at once.
	reading gate
	// preparing has problems made ready a few at a time, so that workers start early.
	preparing gate
	// judging bounds the jobs that are judged again on this machine.
	judging gate

	predecessors []string           // the batches of killed commands
	inherited    map[string]address // their jobs, by ticket

	cargoes memo.Map[*problem.Problem, cargo]
	// losses counts the lost jobs. After each, what was sent may be gone.
	losses atomic.Uint64
	sent   memo.Map[sending, struct{}]

	signatures sync.Map // of those that gave results, by name
	toolchains sync.Map // this machine's versions, by language
	overruled  sync.Map // has a phrase for each result that was replaced by this machine's
}

// A gate lets in as many as its capacity.
type gate chan struct{}

func (g gate) enter() (leave func()) {
	g <- struct{}{}
	return func() { <-g }
}

// Open connects to the server, and waits until there is a worker.
func Open(ctx context.Context, options BatchOptions) (_ *Batch, err error) {
	b := &Batch{options: options, reading: make(gate, 8), preparing: make(gate, 2), judging: make(gate, options.Slots)}
	if b.depot.dir, err = options.Cache.TempDir(); err != nil {
		return nil, err
	}
	if b.link, err = dial(ctx, options.Server, "judge grade", options.Wait, func(bool) {}); err != nil {
		return nil, err
	}
	host, _ := os.Hostname()
	workspace, _ := filepath.Abs(options.Workspace)
	origin := short(host, options.Cache.Root(), workspace)[:12] + "-"
	b.store = &store{link: b.link, batch: origin + randomName()[:12]}
	_, err = b.link.conn.Subscribe(alivePrefix+b.store.batch, func(question *nats.Msg) { question.Respond(nil) })
	if err == nil {
		b.roster, err = newRoster(b.link, options.Wait)
	}
	if err == nil {
		err = b.roster.gather(ctx, options.Waiting)
	}
	if err == nil {
		err = b.inherit(ctx, origin)
	}
	if err != nil {
		b.link.conn.Close()
		return nil, err
	}
	return b, nil
}

// Close stops the batch's jobs, and takes all of it off the server. So it does
// with what killed commands left, unless ctx has ended: then that is still of use.
func (b *Batch) Close(ctx context.Context) error {
	defer b.link.conn.Close()
	if !b.link.conn.IsConnected() {
		return nil // the next batch will
	}
	finished := ctx.Err() == nil
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*requestTimeout)
	defer cancel()
	err := b.link.remove(ctx, b.store.batch)
	if finished {
		for _, batch := range b.predecessors {
			err = errors.Join(err, b.link.removeIfDead(ctx, batch))
		}
		err = errors.Join(err, b.link.sweep(ctx, abandonedAfter))
	}
	if err != nil {
		return fmt.Errorf("the batch's files may be left on the server for a day: %w", err)
	}
	return nil
}

// Judge has a worker grade one program. Its error is the reason to skip it.
func (b *Batch) Judge(ctx context.Context, g *grade.Grader, p *problem.Problem, code lang.Code, name string) (grade.Result, error) {
	leave := b.reading.enter()
	needed, _, unreadable := code.Needs(g.Builder.Config.Languages)
	if unreadable != nil || slices.ContainsFunc(needed, func(l *config.Language) bool { return l.Withheld != "" }) {
		defer leave()
		return g.Judge(ctx, p, code, name) // which says why, with nothing to build
	}
	leave()

	a, err := b.judge(ctx, g, p, code, name)
	if _, skip := errors.AsType[unfit](err); skip {
		g.Bar.Advance(len(p.Tests))
		return grade.Result{}, err
	}
	if err != nil {
		defer b.reading.enter()()
		return g.Failed(ctx, p, code, name, err), nil
	}
	g.Bar.Advance(len(p.Tests))
	b.signatures.Store(a.By.Name, a.By)
	g.Attach(a.Result, p, code, name)
	a.Result.Worker, a.Result.Isolation = a.By.Name, a.By.Isolation
	if own, differs := b.overrule(ctx, g, p, code, a.Result); differs {
		return own, nil
	}
	return *a.Result, nil
}

// An order is a job, and what its batch knows about it.
type order struct {
	job    job
	cargo  cargo
	demand demand
	key    cache.Key // of its stored result
	ticket string
}

// judge returns an answer that has a result.
func (b *Batch) judge(ctx context.Context, g *grade.Grader, p *problem.Problem, code lang.Code, name string) (a answer, err error) {
	o, err := b.order(ctx, g, p, code, name)
	if err != nil {
		return a, err
	}
	if a, ok := b.stored(o); ok {
		return a, nil
	}
	a, err = b.obtain(ctx, o, func() func() { return g.Bar.Doing("judging " + name) })
	switch {
	case err != nil:
		return a, err
	case a.Skip != "":
		return a, unfit("on the worker " + a.By.Name + ": " + a.Skip)
	case a.Result == nil:
		return a, errors.New(a.Fault)
	}
	return a, nil
}

func (b *Batch) order(ctx context.Context, g *grade.Grader, p *problem.Problem, code lang.Code, name string) (o order, err error) {
	o.cargo, err = b.cargoes.Get(ctx, p, func() (cargo, error) {
		defer b.preparing.enter()()
		set, limits, err := g.Prepare(ctx, p)
		if err != nil {
			return cargo{}, err
		}
		return b.depot.pack(g, set.Set, limits)
	})
	if err != nil {
		return o, err
	}
	defer b.reading.enter()()
	needs, err := o.cargo.needs.with(code, g.Builder.Config.Languages)
	if err != nil {
		return o, err
	}
	files, err := b.depot.gather(func(move mover) { move.code(code) })
	o.demand = needs.demand(b.options.Isolation, b.options.Judge)
	o.job = job{Manifest: o.cargo.manifest, Code: code, Files: files, Needs: needs.ids(), Name: name, Rerun: g.Rerun}
	// Where a source lies makes no difference to its result.
	placeless := mover(func(path string, _ bool) string { return filepath.Base(path) + string(encode(files[path])) }).code(code)
	o.key = cache.KeyOf(version(), o.job.Manifest, string(encode(placeless)))
	o.ticket = short(o.key.String(), name)
	return o, err
}

const storedKind = "answers"

// holds reports whether an answer from before is the one to expect now. As in
// local grading, a JE never is.
func (b *Batch) holds(o order, a answer) bool {
	return !o.job.Rerun && a.isJudged() && !b.isOutpaced(o, a) &&
		b.roster.find(func(w *offer) bool { return w.lacks(o.demand) == "" && w.basis(o.job.Needs) == a.By.Basis }) != nil
}

func (b *Batch) stored(o order) (a answer, ok bool) {
	var data []byte
	defer b.reading.enter()()
	if o.job.Rerun || !b.options.Cache.Load(storedKind, o.key, &data) || decode(data, &a) != nil || !b.holds(o, a) {
		return answer{}, false
	}
	a.Result.Cached = a.Result.Verdict != runner.CE
	return a, true
}

// save stores an answer. If it cannot, the job is merely sent again next time.
func (b *Batch) save(o order, a answer) {
	if a.isJudged() {
		b.options.Cache.Store(storedKind, o.key, encode(a))
	}
}
