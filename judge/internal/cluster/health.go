package cluster

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/runner"
)

// This file keeps a worker's status true, as toolchains change and break under it.

// current returns the status, whose maps are never written to again.
func (w *worker) current() status {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.status
}

// update changes the status, and announces it once the worker has a queue.
func (w *worker) update(change func(*status)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	s := &w.status
	s.Languages, s.Withdrawn = maps.Clone(s.Languages), maps.Clone(s.Withdrawn)
	change(s)
	if s.Queue == "" || s.Stage == working && w.refused.Load() {
		return
	}
	message := newMessage(statusSubject, encode(s))
	message.Header.Set(nameHeader, w.Name)
	w.client.conn.PublishMsg(message)
}

// announce sends the status. Its stage never goes back.
func (w *worker) announce(atLeast stage) {
	w.update(func(s *status) { s.Stage = max(s.Stage, atLeast) })
}

// newBuilder returns one that has seen no toolchain yet. Its limits are the usual
// ones, so that no setting can make a sound toolchain look broken.
func (w *worker) newBuilder(store *cache.Cache) *lang.Builder {
	own := w.Builder.Config
	own.Build = config.Default().Build
	return &lang.Builder{Config: own, Pool: w.Builder.Pool, Cache: store, Judge: w.Builder.Judge}
}

// scan looks at the toolchains, and returns the errors of those that should be there.
func (w *worker) scan(ctx context.Context) error {
	builder := w.newBuilder(w.Builder.Cache)
	languages := w.Languages
	if len(languages) == 0 {
		languages = builder.Config.Languages.Sorted()
	}
	found, errs := make([]*lang.Toolchain, len(languages)), make([]error, len(languages))
	var asking sync.WaitGroup
	for i, language := range languages {
		asking.Go(func() { found[i], errs[i] = builder.Toolchain(ctx, language) })
	}
	asking.Wait()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	for i, language := range languages {
		if _, had := w.current().Languages[language.ID]; had && errs[i] != nil {
			w.withdraw(language.ID, errs[i])
		}
	}
	w.update(func(s *status) {
		had := len(s.Languages)
		for i, language := range languages {
			if errs[i] == nil {
				s.Languages[language.ID] = toolchain{commandsHash(language), found[i].State()}
			} else if isMissing(errs[i]) && len(w.Languages) == 0 {
				errs[i] = nil
			}
		}
		if s.Queue != "" && len(s.Languages) > had {
			s.useOwnQueue()
		}
	})
	return errors.Join(errs...)
}

func isMissing(err error) bool {
	_, missing := errors.AsType[*lang.MissingError](err)
	return missing
}

// answerRoll tells a batch that begins how the toolchains are now.
func (w *worker) answerRoll(ctx context.Context) {
	w.update(func(s *status) { s.Scanning = true })
	w.scan(ctx)
	w.update(func(s *status) { s.Scanning = false })
}

func (w *worker) withdraw(id string, reason error) {
	w.update(func(s *status) {
		if s.Withdrawn[id] == "" {
			w.Log("withdrawing %s: %v", id, reason)
		}
		s.Withdrawn[id] = fmt.Sprintf("%.500s", strings.Join(strings.Fields(reason.Error()), " "))
		s.useOwnQueue()
	})
}

// restore takes back the withdrawal of each language that works again.
func (w *worker) restore(ctx context.Context) {
	for id := range w.current().Withdrawn {
		if runSample(ctx, w.newBuilder(w.Builder.Cache), id, true) == nil {
			w.scan(ctx)
			w.update(func(s *status) { delete(s.Withdrawn, id) })
			w.Log("offering %s again", id)
		}
	}
}

// runSample tries a language on its A+B sample.
func runSample(ctx context.Context, builder *lang.Builder, id string, rebuild bool) error {
	toolchain, err := builder.Toolchain(ctx, builder.Config.Languages[id])
	if err != nil {
		return err
	}
	return builder.Recheck(ctx, toolchain, rebuild)
}

// checkToolchains shows, after a job has failed, that its toolchains still work, and
// withdraws those that do not. With an error, the failure may not be the submission's.
func (s *session) checkToolchains(j job, a answer) (doubt error) {
	if s.cacheErr != nil || a.isJudged() && a.Result.Verdict == runner.AC {
		return nil
	}
	sampler, err := s.samplers.Get(s.ctx, s.epoch(), func() (*lang.Builder, error) {
		return s.worker.newBuilder(s.cache), nil
	})
	if err != nil {
		return err
	}
	withdrew := false
	for _, id := range j.Languages {
		// If the submission was built, the sample is built again only if it fails to run.
		if a.isJudged() && a.Result.Verdict != runner.CE {
			err := runSample(s.ctx, sampler, id, false)
			if err == nil {
				continue
			}
			doubt = err
		}
		err := runSample(s.ctx, s.worker.newBuilder(s.cache), id, true)
		if err == nil || s.ctx.Err() != nil {
			continue
		}
		doubt = err
		if isMissing(err) || errors.Is(err, lang.ErrBroken) {
			s.worker.withdraw(id, err)
			withdrew = true
		}
	}
	if withdrew || a.isJudged() && doubt != nil && s.ctx.Err() == nil {
		// A cache that cannot store this will not have stored the verdict either.
		s.cache.Store(epochKind, cache.KeyOf(), randomName())
	}
	return doubt
}

const epochKind = "epochs"

// epoch is part of the key of all that jobs build and store. It changes when a
// toolchain is found broken, as any failure before that may have been its doing.
func (s *session) epoch() (epoch string) {
	s.cache.Load(epochKind, cache.KeyOf(), &epoch)
	return epoch
}
