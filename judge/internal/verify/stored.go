package verify

import (
	"cmp"
	"context"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/lang"
)

// This file keeps what verifying has learnt, so that doing it again is quick.

const storedKind = "verified"

func (v *verification) storedKey(parts []string) cache.Key {
	return cache.KeyOf(append(parts, v.Builder.Judge, string(v.Builder.Pool.Isolation()))...)
}

func (v *verification) load(parts []string, value any) bool {
	return !v.Rerun && v.Builder.Cache.Load(storedKind, v.storedKey(parts), value)
}

// store keeps a value. If it cannot, the work is merely done again.
func (v *verification) store(parts []string, value any) {
	v.Builder.Cache.Store(storedKind, v.storedKey(parts), value)
}

// remember returns what compute gave the last time that it had these parts.
func remember[T any](ctx context.Context, v *verification, parts []string, compute func() (T, error)) (T, error) {
	var value T
	if v.load(parts, &value) {
		return value, nil
	}
	value, err := compute()
	if err = cmp.Or(ctx.Err(), err); err == nil {
		v.store(parts, value)
	}
	return value, err
}

// addRemembered adds the findings of a check that depends on the tests and on parts.
func (v *verification) addRemembered(ctx context.Context, file string, parts []string,
	check func() ([]Finding, error)) {
	findings, err := remember(ctx, v, append(parts, v.testsKey()), check)
	v.add(findings...)
	v.addError(err, file)
}

// testsKey covers the tests, the way of judging, and the names in messages.
func (v *verification) testsKey() string {
	parts := append(v.p.Files(), v.p.Dir, v.Names.Path(v.p.Dir), v.set.Key)
	parts = append(parts, v.limits.Time.String(), v.limits.Memory.String(), v.limits.Output.String())
	for _, test := range v.set.Tests {
		parts = append(parts, test.Name, test.Key)
	}
	return cache.KeyOf(parts...).String()
}

// keyOf covers a program without building it. It is "" for one that cannot be read.
func (v *verification) keyOf(ctx context.Context, code lang.Code) string {
	if !code.Exists() {
		return ""
	}
	source, err := v.Builder.Read(ctx, v.p.Solution(code))
	if err != nil {
		return ""
	}
	return source.Key.String()
}
