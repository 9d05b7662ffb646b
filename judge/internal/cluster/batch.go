package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/config"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/progress"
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
	options  BatchOptions
	client   *client
	workers  *registry
	store    *store
	outbox   outbox
	problems memo.Map[*problem.Problem, packedProblem]
	machines machineLog

	reading   limiter // the jobs that have files open, as all come at once
	preparing limiter // the problems being made ready, so that workers start early
	judging   limiter // the jobs that are judged again on this machine

	predecessors []string           // the batches of killed commands
	inherited    map[string]address // their jobs, by ID

	// losses counts the lost jobs. After each, what was uploaded may be gone.
	losses   atomic.Uint64
	uploaded memo.Map[upload, struct{}]
}

// A limiter lets in as many as its capacity.
type limiter chan struct{}

func (l limiter) enter() (leave func()) {
	l <- struct{}{}
	return func() { <-l }
}

// Open connects to the server, and waits until there is a worker.
func Open(ctx context.Context, options BatchOptions) (_ *Batch, err error) {
	b := &Batch{
		options: options, inherited: map[string]address{},
		reading: make(limiter, 8), preparing: make(limiter, 2), judging: make(limiter, options.Slots),
	}
	if b.outbox.dir, err = options.Cache.TempDir(); err != nil {
		return nil, err
	}
	if b.client, err = dial(ctx, options.Server, "judge grade", options.Wait, func(bool) {}); err != nil {
		return nil, err
	}
	host, _ := os.Hostname()
	workspace, _ := filepath.Abs(options.Workspace)
	origin := shortHash(host, options.Cache.Root(), workspace)[:12] + "-"
	b.store = &store{client: b.client, batch: origin + randomName()[:12]}
	_, err = b.client.conn.Subscribe(alivePrefix+b.store.batch, func(question *nats.Msg) { question.Respond(nil) })
	if err == nil {
		b.workers, err = findWorkers(ctx, b.client, options.Wait, options.Waiting)
	}
	if err == nil {
		err = b.inherit(ctx, origin)
	}
	if err != nil {
		b.client.conn.Close()
		return nil, err
	}
	return b, nil
}

// Close stops the batch's jobs, and takes all of it off the server. It also removes
// what killed commands left, unless ctx has ended: then that is still of use.
func (b *Batch) Close(ctx context.Context) error {
	defer b.client.conn.Close()
	if !b.client.conn.IsConnected() {
		return nil // the next batch will
	}
	finished := ctx.Err() == nil
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*requestTimeout)
	defer cancel()
	err := b.client.remove(ctx, b.store.batch)
	if finished {
		for _, batch := range b.predecessors {
			err = errors.Join(err, b.client.removeIfDead(ctx, batch))
		}
		err = errors.Join(err, b.client.sweep(ctx, abandonedAfter))
	}
	if err != nil {
		return fmt.Errorf("the batch's files may be left on the server for a day: %w", err)
	}
	return nil
}

// Judge has a worker grade one program. Its error is the reason to skip it.
func (b *Batch) Judge(
	ctx context.Context, g *grade.Grader, p *problem.Problem, code lang.Code, name string,
) (grade.Result, error) {
	leave := b.reading.enter()
	needs, unreadable := requirements{}.with(code, g.Builder.Config.Languages)
	isWithheld := func(l *config.Language) bool { return l.Withheld != "" }
	if unreadable != nil || slices.ContainsFunc(needs.languages, isWithheld) {
		defer leave()
		return g.Judge(ctx, p, code, name) // which says why, with nothing to build
	}
	leave()

	var a answer
	j, err := b.newJob(ctx, g, p, code, name)
	if err == nil {
		a, err = b.settle(ctx, j)
	}
	switch {
	case err != nil:
	case a.Skip != "":
		err = skipError("on the worker " + a.By.Name + ": " + a.Skip)
	case a.Result == nil:
		err = errors.New(a.Failure)
	}
	if _, skip := errors.AsType[skipError](err); err != nil && !skip {
		defer b.reading.enter()()
		return g.Failed(ctx, p, code, name, err), nil
	}
	g.Bar.Advance(len(p.Tests))
	if err != nil {
		return grade.Result{}, err
	}
	b.machines.workers.Store(a.By.Name, a.By)
	result := g.Received(*a.Result, p, code, name)
	result.Worker, result.Isolation = a.By.Name, a.By.Isolation
	return b.confirmLocally(ctx, g, p, code, result), nil
}

// A skipError says why no worker can build or run a job.
type skipError string

func (e skipError) Error() string { return string(e) }

// A pendingJob is a job, and what its batch needs to see it answered.
type pendingJob struct {
	job
	id            string
	needs         requirements
	problemHashes []string
	key           cache.Key // of its stored answer
	bar           *progress.Bar
}

// newJob puts the files of a submission and its problem in the outbox.
func (b *Batch) newJob(
	ctx context.Context, g *grade.Grader, p *problem.Problem, code lang.Code, name string,
) (j pendingJob, err error) {
	packed, err := b.problems.Get(ctx, p, func() (packedProblem, error) {
		defer b.preparing.enter()()
		set, limits, err := g.Prepare(ctx, p)
		if err != nil {
			return packedProblem{}, err
		}
		return b.outbox.addProblem(g, set.Set, limits)
	})
	if err != nil {
		return j, err
	}
	defer b.reading.enter()()
	needs, err := packed.needs.with(code, g.Builder.Config.Languages)
	if err != nil {
		return j, err
	}
	needs.isolation, needs.judge = b.options.Isolation, b.options.Judge
	files, err := b.outbox.addPaths(func(f pathMapper) { f.code(code) })
	// Where a source lies makes no difference to its result.
	byContent := pathMapper(func(path string, _ bool) string {
		return filepath.Base(path) + string(encode(files[path]))
	})
	key := cache.KeyOf(version(), packed.manifest, string(encode(byContent.code(code))))
	return pendingJob{
		job: job{
			Manifest: packed.manifest, Code: code, Files: files, Languages: needs.ids(), Name: name, Rerun: g.Rerun,
		},
		id: shortHash(key.String(), name), needs: needs, problemHashes: packed.hashes, key: key, bar: g.Bar,
	}, err
}

const answersKind = "answers"

// stillHolds reports whether an answer from before is the one to expect now. As in
// local grading, a JE never is.
func (b *Batch) stillHolds(j pendingJob, a answer) bool {
	isAlike := func(w *status) bool { return w.lacks(j.needs) == "" && w.setup(j.Languages) == a.Setup }
	return a.isJudged() && !b.deservesFasterWorker(j, a) && b.workers.find(isAlike) != nil
}

func (b *Batch) loadAnswer(j pendingJob) (a answer, ok bool) {
	var data []byte
	defer b.reading.enter()()
	if j.Rerun || !b.options.Cache.Load(answersKind, j.key, &data) || decode(data, &a) != nil || !b.stillHolds(j, a) {
		return answer{}, false
	}
	a.Result.Cached = a.Result.Verdict != runner.CE
	return a, true
}

func (b *Batch) storeAnswer(j pendingJob, a answer) {
	if a.isJudged() {
		b.options.Cache.Store(answersKind, j.key, encode(a)) // if this fails, the job is merely sent again next time
	}
}
