package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/inorder"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/testset"
	"cairn/judge/internal/text"
)

// A session is a worker's share of one batch. Like a local command, it looks at
// the toolchains afresh, and holds what it uses in the cache until it closes.
type session struct {
	worker   *worker
	ctx      context.Context // ends with the batch
	end      context.CancelFunc
	store    *store
	cache    *cache.Cache
	cacheErr error // why there is no cache

	builders memo.Map[string, *lang.Builder] // by epoch and settings
	samplers memo.Map[string, *lang.Builder] // by epoch, for the languages' samples
	problems memo.Map[problemKey, *receivedProblem]
	origins  sync.Map // the paths that the batch knows, by those in the cache

	// These are under the worker's lock.
	users int
	used  time.Time
}

type problemKey struct {
	manifest string
	rerun    bool
	epoch    string
}

// A receivedProblem was rebuilt from its manifest.
type receivedProblem struct {
	set    *testset.Set
	grader *grade.Grader
}

func (w *worker) enter(batch string) *session {
	w.mu.Lock()
	defer w.mu.Unlock()
	s := w.sessions[batch]
	if s == nil {
		s = &session{worker: w, store: &store{client: w.client, batch: batch}}
		s.ctx, s.end = context.WithCancel(context.Background())
		s.cache, s.cacheErr = w.OpenCache()
		w.sessions[batch] = s
	}
	s.users++
	return s
}

func (w *worker) leave(s *session) {
	w.mu.Lock()
	s.users--
	s.used = time.Now()
	last := s.users == 0 && w.sessions[s.store.batch] != s
	w.mu.Unlock()
	if last {
		s.close()
	}
}

// endSession stops a batch's jobs. The last of them closes the session.
func (w *worker) endSession(batch string) {
	w.dropSessions(func(s *session) bool { return s.store.batch == batch })
}

func (w *worker) closeIdleSessions(idle time.Duration) {
	w.dropSessions(func(s *session) bool { return s.users == 0 && time.Since(s.used) >= idle })
}

func (w *worker) dropSessions(drop func(*session) bool) {
	var unused []*session
	w.mu.Lock()
	for batch, s := range w.sessions {
		if drop(s) {
			delete(w.sessions, batch)
			s.end()
			if s.users == 0 {
				unused = append(unused, s)
			}
		}
	}
	w.mu.Unlock()
	for _, s := range unused {
		s.close()
	}
}

func (s *session) close() {
	if s.cacheErr == nil {
		if err := s.cache.Close(); err != nil {
			s.worker.Log("%v", err)
		}
	}
}

func (s *session) judge(j job) (result grade.Result, err error) {
	if s.cacheErr != nil {
		return result, s.cacheErr
	}
	key := problemKey{j.Manifest, j.Rerun, s.epoch()}
	p, err := rememberSuccess(s.ctx, &s.problems, key, func() (*receivedProblem, error) { return s.receive(key) })
	if err != nil {
		return result, err
	}
	if !j.Code.Exists() {
		return result, errGarbled
	}
	if err := s.fetchPaths(j.Files, func(f pathMapper) { j.Code = f.code(j.Code) }); err != nil {
		return result, err
	}
	result, err = p.grader.JudgeOn(s.ctx, p.set, j.Code, j.Name)
	result.Message = s.withOriginalPaths(result.Message)
	return result, err
}

// withOriginalPaths names files in a message as the grading command would.
func (s *session) withOriginalPaths(message string) string {
	if strings.Contains(message, text.SafeLines(s.cache.Root())) {
		for here, there := range s.origins.Range {
			message = strings.ReplaceAll(message, text.SafeLines(here.(string)), text.SafeLines(there.(string)))
		}
	}
	return message
}

// receive rebuilds a problem, with its tests and programs in the cache.
func (s *session) receive(key problemKey) (*receivedProblem, error) {
	const atOnce = 4
	path, err := s.fetch(s.ctx, key.manifest)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	m, err := readManifest(data)
	if err != nil {
		return nil, err
	}
	if err := s.fetchPaths(m.Files, func(f pathMapper) { f.manifest(m) }); err != nil {
		return nil, err
	}
	tests := make([]testset.Test, len(m.Tests))
	err = inorder.Do(s.ctx, atOnce, len(tests), func(ctx context.Context, i int) (err error) {
		sent, t := m.Tests[i], &tests[i]
		t.TestRules, t.Key, t.Doubt = sent.TestRules, sent.Key, sent.Doubt
		if t.Input, err = s.fetchData(ctx, sent.Input); err == nil {
			t.Answer, err = s.fetchData(ctx, sent.Answer)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	builder, err := s.builders.Get(s.ctx, key.epoch+string(encode(m.Settings)), func() (*lang.Builder, error) {
		builder := s.worker.newBuilder(s.cache)
		builder.Config = m.Settings.over(builder.Config)
		builder.Judge += key.epoch
		return builder, nil
	})
	if err != nil {
		return nil, err
	}
	set, err := testset.Open(s.ctx, builder, &m.Task, tests, m.Stated)
	if err != nil {
		return nil, errors.New(s.withOriginalPaths(text.SafeLines(err.Error())))
	}
	return &receivedProblem{set, &grade.Grader{
		Builder: builder, Rerun: key.rerun,
		Limits: m.Limits, Scoring: m.Scoring, AllTests: m.AllTests, Dialogue: m.Dialogue,
	}}, nil
}

// fetch returns the path of a file in the cache, which gets it if need be.
func (s *session) fetch(ctx context.Context, hash string) (string, error) {
	const name = "data"
	entry, err := s.cache.Dir(ctx, "fetched", cache.KeyOf(hash), func(entry string) error {
		return s.store.get(ctx, hash, filepath.Join(entry, name))
	})
	return filepath.Join(entry, name), err
}

func (s *session) fetchData(ctx context.Context, hash string) (testset.Data, error) {
	path, err := s.fetch(ctx, hash)
	if err != nil {
		return testset.Data{}, err
	}
	return testset.DataIn(path, hash)
}

// fetchPaths replaces each path that visit gives to its mapper by a copy in the cache.
// A path that came without its content is an error, and is never opened.
func (s *session) fetchPaths(files trees, visit func(pathMapper)) (err error) {
	visit(func(origin string, _ bool) (path string) {
		if t, sent := files[origin]; err == nil && !sent {
			err = fmt.Errorf("the job names %s, but does not carry it", origin)
		} else if err == nil {
			path, err = s.fetchTree(origin, t)
		}
		return path
	})
	return err
}

func (s *session) fetchTree(origin string, t tree) (string, error) {
	base := filepath.Base(origin) // its extension may give the language
	files := map[string]string{"": t.Hash}
	if t.Hash == "" {
		files = t.Files
		if !filepath.IsLocal(base) || base == "." {
			base = "folder"
		}
	}
	entry, err := s.cache.Dir(s.ctx, "trees", cache.KeyOf(origin, string(encode(t))), func(entry string) error {
		if t.Hash == "" {
			if err := os.Mkdir(filepath.Join(entry, base), 0o755); err != nil {
				return err
			}
		}
		for name, hash := range files {
			if !filepath.IsLocal(base) || slices.Contains(strings.Split(name, "/"), "..") {
				return fmt.Errorf("the job has a file outside its folder, in %s", origin)
			}
			fetched, err := s.fetch(s.ctx, hash)
			if err == nil {
				err = linkOrCopy(fetched, filepath.Join(entry, base, name))
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	path := filepath.Join(entry, base)
	if err == nil {
		s.origins.Store(path, origin)
	}
	return path, err
}

func linkOrCopy(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil || os.Link(from, to) == nil {
		return err
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	copy, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = copy.ReadFrom(source)
	return errors.Join(err, copy.Close())
}
