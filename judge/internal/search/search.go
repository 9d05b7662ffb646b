// Package search has the one loop that looks for inputs on which programs fail: make an
// input, ask the reference, try the programs, and shrink what fails. It serves judge
// stress, grade --stress, and verify's brute force and mutants.
//
// [Loop] and [Shrinker] start no process, as every step is a function of the caller's.
// [Inputs] and [Case] have the steps that the callers share.
package search

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"
	"time"

	"cairn/judge/internal/inorder"
	"cairn/runner"
)

// A Failure is a case on which a program is not accepted.
type Failure struct {
	*Case
	Program int
	Output  []byte // its start, if the caller keeps any
	Result  runner.Result
}

// A Finding is an input that exposes one program or more.
type Finding struct {
	// Shrunk is the smallest failure that was made from Original, and may be the same.
	Original, Shrunk *Failure
	// Others are the failures of other programs on the shrunk input.
	Others []*Failure
}

// Failures returns those of every program that the finding exposes.
func (f Finding) Failures() []*Failure { return append([]*Failure{f.Shrunk}, f.Others...) }

// A Loop takes turns, which are numbered from 0. In each it makes and answers one input,
// and gives it to every program that is not yet exposed.
//
// Turns overlap, but their failures and errors are taken up in order. So the findings do
// not depend on Workers. For that, a turn may be cancelled and later taken again.
type Loop struct {
	// Programs is how many there are. They are numbered from 0.
	Programs, Workers int

	// More says whether to begin a turn. It is asked again whenever one ends.
	More func(turn int) bool
	// Make returns a turn's input, or nil to pass the turn over.
	Make func(ctx context.Context, turn int) (*Case, error)
	// Answer, if set, asks the reference. A case that is not usable is passed over.
	Answer func(ctx context.Context, c *Case) (usable bool, err error)
	// Try returns nil if the program passes. It must not change the case.
	Try func(ctx context.Context, program int, c *Case) (*Failure, error)
	// Shrink returns a failure that is no larger. No turn is under way meanwhile.
	Shrink func(ctx context.Context, f *Failure) (*Failure, error)

	// Distrust, if set, says that the reference cannot be relied on for a case. Then
	// neither an error of Answer nor a WA counts. No turn is under way meanwhile.
	Distrust func(c *Case) bool
	// Seen, if not nil, has the SHA-256 hashes, in hexadecimal, of inputs to pass over.
	// The loop adds those that it tries, and ends when new ones have run out.
	Seen map[string]bool
	// Recheck gives each shrunk input to the programs that are already exposed, too.
	Recheck bool

	turns     int
	passing   []int
	shrinking time.Duration

	mu      sync.Mutex // guards Seen as well
	tried   int
	lastNew int // the last turn whose input had not been seen
}

// Turns returns how many turns were over when Run returned.
func (l *Loop) Turns() int { return l.turns }

// Passing returns the programs that no finding exposes. The loop's functions may call it.
func (l *Loop) Passing() []int { return l.passing }

// Shrinking returns the time that has gone into findings. The loop's functions may call it.
func (l *Loop) Shrinking() time.Duration { return l.shrinking }

// Tried returns how many inputs the passing programs were given. It may be called at any time.
func (l *Loop) Tried() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.tried
}

// Run searches until More is false or every program is exposed. With an error, or the
// end of ctx, come the findings so far.
func (l *Loop) Run(ctx context.Context) (findings []Finding, err error) {
	l.passing = inorder.Indexes(l.Programs)
	for len(l.passing) > 0 {
		// Many programs keep the workers busy with one input, and a few need several.
		const runsPerWorker = 4
		atOnce := min(l.Workers, max(1, runsPerWorker*l.Workers/len(l.passing)))
		var last *outcome
		l.turns, last, err = inorder.First(ctx, atOnce, l.turns, l.more, l.take)
		if last == nil || err != nil && !l.distrusts(last.Case) {
			return findings, err
		}
		if err == nil {
			l.noteTried(last.Case)
		}
		for _, failure := range last.failures {
			if !slices.Contains(l.passing, failure.Program) ||
				failure.Result.Verdict == runner.WA && l.distrusts(last.Case) {
				continue
			}
			found, err := l.follow(ctx, failure)
			if found != nil {
				findings = append(findings, *found)
			}
			if err != nil {
				return findings, err
			}
		}
	}
	return findings, nil
}

func (l *Loop) distrusts(c *Case) bool { return l.Distrust != nil && l.Distrust(c) }

func (l *Loop) more(turn int) bool {
	l.mu.Lock()
	// If two cycles of sizes give nothing new, little is left.
	exhausted := l.Seen != nil && turn > l.lastNew+2*SizeCycle
	l.mu.Unlock()
	return !exhausted && l.More(turn)
}

// An outcome is a turn that needs attention: Answer gave an error, or programs failed.
type outcome struct {
	*Case
	failures []*Failure
}

func (l *Loop) take(ctx context.Context, turn int) (*outcome, error) {
	c, err := l.Make(ctx, turn)
	if c == nil || err != nil || !l.isNew(c, turn) {
		return nil, err
	}
	if l.Answer != nil {
		if usable, err := l.Answer(ctx, c); err != nil {
			return &outcome{Case: c}, err
		} else if !usable {
			return nil, nil
		}
	}
	failures, err := l.tryEach(ctx, l.passing, c)
	if err != nil {
		return nil, err
	}
	if len(failures) > 0 {
		return &outcome{c, failures}, nil
	}
	l.noteTried(c)
	return nil, nil
}

func hashOf(c *Case) string { return fmt.Sprintf("%x", sha256.Sum256(c.Input)) }

func (l *Loop) isNew(c *Case, turn int) bool {
	if l.Seen == nil {
		return true
	}
	hash := hashOf(c)
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.Seen[hash] {
		l.lastNew = max(l.lastNew, turn)
	}
	return !l.Seen[hash]
}

// noteTried marks an input as seen only once its turn is over, as one that is cancelled must come again.
func (l *Loop) noteTried(c *Case) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.Seen != nil {
		hash := hashOf(c)
		if l.Seen[hash] {
			return
		}
		l.Seen[hash] = true
	}
	l.tried++
}

// tryEach returns the failures in the programs' order. With an error come those that are known.
func (l *Loop) tryEach(ctx context.Context, programs []int, c *Case) ([]*Failure, error) {
	failures := make([]*Failure, len(programs))
	err := inorder.Do(ctx, min(l.Workers, len(programs)), len(programs), func(ctx context.Context, i int) error {
		failure, err := l.Try(ctx, programs[i], c)
		if failure != nil && err == nil {
			failure.Program, failures[i] = programs[i], failure
		}
		return err
	})
	return slices.DeleteFunc(failures, func(f *Failure) bool { return f == nil }), err
}

// follow shrinks a failure, and gives the result to the other programs: shrinking ends
// at boundaries, where other mistakes show too.
func (l *Loop) follow(ctx context.Context, original *Failure) (*Finding, error) {
	defer func(began time.Time) { l.shrinking += time.Since(began) }(time.Now())
	shrunk, err := l.Shrink(ctx, original)
	if err != nil {
		return nil, err
	}
	found := &Finding{Original: original, Shrunk: shrunk}
	found.Shrunk.Program = original.Program
	l.expose(original)
	others := l.passing
	if l.Recheck {
		others = slices.Delete(inorder.Indexes(l.Programs), original.Program, original.Program+1)
	}
	found.Others, err = l.tryEach(ctx, others, found.Shrunk.Case)
	for _, other := range found.Others {
		l.expose(other)
	}
	return found, err
}

func (l *Loop) expose(f *Failure) {
	l.passing = slices.DeleteFunc(l.passing, func(program int) bool { return program == f.Program })
}
