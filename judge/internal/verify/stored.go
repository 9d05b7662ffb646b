package verify

import (
	"cmp"
	"context"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/testset"
)

// This file keeps what verifying has learnt, so that doing it again is quick.

const storedKind = "verified"

func (a *audit) storedKey(parts []string) cache.Key {
	return cache.KeyOf(append(parts, a.Builder.Judge, string(a.Builder.Pool.Isolation()))...)
}

func (a *audit) load(parts []string, value any) bool {
	return !a.Rerun && a.Builder.Cache.Load(storedKind, a.storedKey(parts), value)
}

// store keeps a value. If it cannot, the work is merely done again.
func (a *audit) store(parts []string, value any) {
	a.Builder.Cache.Store(storedKind, a.storedKey(parts), value)
}

// remember returns what compute gave the last time that it had these parts.
func remember[T any](a *audit, parts []string, compute func() (T, error)) (value T, err error) {
	if a.load(parts, &value) {
		return value, nil
	}
	if value, err = compute(); err == nil {
		a.store(parts, value)
	}
	return value, err
}

// addRemembered adds the findings of a check that depends on the tests and on parts.
func (a *audit) addRemembered(ctx context.Context, file string, parts []string, check func() ([]Finding, error)) {
	findings, err := remember(a, append(parts, a.testsKey()), func() ([]Finding, error) {
		findings, err := check()
		return findings, cmp.Or(ctx.Err(), err)
	})
	if a.add(findings...); err != nil {
		a.add(a.fault(err, file))
	}
}

// testsKey covers the tests, the way of judging, and the names in messages.
func (a *audit) testsKey() string {
	parts := append(a.p.Files(), a.p.Dir, a.Display(a.p.Dir), a.set.Key, a.limits.Time.String(), a.limits.Memory.String(), a.limits.Output.String())
	for _, test := range a.set.Tests {
		parts = append(parts, test.Name, test.Key)
	}
	return cache.KeyOf(parts...).String()
}

// keyOf covers a program without building it. It is "" for one that cannot be read.
func (a *audit) keyOf(ctx context.Context, code lang.Code) string {
	if !code.Exists() {
		return ""
	}
	source, err := a.Builder.Read(ctx, a.p.Solution(code))
	if err != nil {
		return ""
	}
	return source.Key.String()
}

func readStart(data testset.Data, most int64) string {
	start, _ := data.Start(most)
	return string(start)
}
