package cluster

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/config"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/testset"
	"cairn/runner"
)

// This file keeps a worker's offer true, as toolchains change and break under it.

func (w *worker) firstOffer() offer {
	pool := w.Builder.Pool
	return offer{
		Slots: pool.Slots(), Lease: w.Lease, Platform: platform,
		Languages: map[string]ability{}, Withdrawn: map[string]string{},
		By: signature{
			ID: randomName(), Name: w.Name, Judge: w.Judge, Isolation: pool.Isolation(), Gaps: pool.Gaps(),
			Pace: measurePace(), Machine: short(w.Builder.Judge, testset.Processor()),
		},
	}
}

// current returns the offer, whose maps are never written to again.
func (w *worker) current() offer {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.offer
}

// revise changes the offer, and announces it if the worker has begun to.
func (w *worker) revise(change func(*offer)) {
	w.mu.Lock()
	o := &w.offer
	o.Languages, o.Withdrawn = maps.Clone(o.Languages), maps.Clone(o.Withdrawn)
	change(o)
	begun := o.Queue != ""
	w.mu.Unlock()
	if begun {
		w.announce(working)
	}
}

// newBuilder returns one that has seen no toolchain yet. Its limits are the usual
// ones, so that no setting can make a sound toolchain look broken.
func (w *worker) newBuilder(store *cache.Cache) *lang.Builder {
	own := w.Builder.Config
	own.Build = config.Default().Build
	return &lang.Builder{Config: own, Pool: w.Builder.Pool, Cache: store, Judge: w.Builder.Judge}
}

// survey looks at the toolchains, and returns the errors of those that should be there.
func (w *worker) survey(ctx context.Context) error {
	builder, languages := w.newBuilder(w.Builder.Cache), w.Languages
	if len(languages) == 0 {
		languages = builder.Config.Languages.Sorted()
	}
	toolchains, faults := make([]*lang.Toolchain, len(languages)), make([]error, len(languages))
	var asking sync.WaitGroup
	for i, language := range languages {
		asking.Go(func() { toolchains[i], faults[i] = builder.Toolchain(ctx, language) })
	}
	if asking.Wait(); ctx.Err() != nil {
		return ctx.Err()
	}
	for i, language := range languages {
		if _, had := w.current().Languages[language.ID]; had && faults[i] != nil {
			w.withdraw(language.ID, faults[i])
		}
	}
	w.revise(func(o *offer) {
		had := len(o.Languages)
		for i, language := range languages {
			if faults[i] == nil {
				o.Languages[language.ID] = ability{recipeOf(language), toolchains[i].State()}
			} else if _, missing := errors.AsType[*lang.MissingError](faults[i]); missing && len(w.Languages) == 0 {
				faults[i] = nil
			}
		}
		if o.Queue != "" && len(o.Languages) > had {
			o.setApart()
		}
	})
	return errors.Join(faults...)
}

// answerRoll tells a batch that begins how the toolchains are now.
func (w *worker) answerRoll(ctx context.Context) {
	w.revise(func(o *offer) { o.Surveying = true })
	w.survey(ctx)
	w.revise(func(o *offer) { o.Surveying = false })
}

func (w *worker) withdraw(id string, fault error) {
	w.revise(func(o *offer) {
		if o.Withdrawn[id] == "" {
			w.Log("withdrawing %s: %v", id, fault)
		}
		o.Withdrawn[id] = fmt.Sprintf("%.500s", strings.Join(strings.Fields(fault.Error()), " "))
		o.setApart()
	})
}

// restore offers again the withdrawn languages that work.
func (w *worker) restore(ctx context.Context) {
	for id := range w.current().Withdrawn {
		if prove(ctx, w.newBuilder(w.Builder.Cache), id, true) == nil {
			w.survey(ctx)
			w.revise(func(o *offer) { delete(o.Withdrawn, id) })
			w.Log("offering %s again", id)
		}
	}
}

func prove(ctx context.Context, builder *lang.Builder, id string, rebuild bool) error {
	toolchain, err := builder.Toolchain(ctx, builder.Config.Languages[id])
	if err != nil {
		return err
	}
	return builder.Recheck(ctx, toolchain, rebuild)
}

// vouch shows, after a job has failed, that its toolchains still work, and withdraws
// those that do not. With an error, the failure may not be the submission's.
func (s *session) vouch(j job, result *grade.Result) (doubt error) {
	judged := result != nil && result.Verdict != runner.JE
	if s.fault != nil || judged && result.Verdict == runner.AC {
		return nil
	}
	prover, err := s.provers.Get(s.ctx, s.epoch(), func() (*lang.Builder, error) {
		return s.worker.newBuilder(s.cache), nil
	})
	if err != nil {
		return err
	}
	forget := false
	for _, id := range j.Needs {
		if judged && result.Verdict != runner.CE {
			err := prove(s.ctx, prover, id, false)
			if err == nil {
				continue
			}
			doubt = err
		}
		err := prove(s.ctx, s.worker.newBuilder(s.cache), id, true)
		if err == nil || s.ctx.Err() != nil {
			continue
		}
		doubt = err
		if _, missing := errors.AsType[*lang.MissingError](err); missing || errors.Is(err, lang.ErrBroken) {
			s.worker.withdraw(id, err)
			forget = true
		}
	}
	if forget || judged && doubt != nil && s.ctx.Err() == nil {
		s.cache.Store(epochKind, cache.KeyOf(), randomName()) // if this fails, the verdict was hardly stored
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

// withdrawal returns why one of some languages is withdrawn, or "".
func (o *offer) withdrawal(ids []string) string {
	if i := slices.IndexFunc(ids, func(id string) bool { return o.Withdrawn[id] != "" }); i >= 0 {
		return "has withdrawn " + ids[i] + ": " + o.Withdrawn[ids[i]]
	}
	return ""
}
