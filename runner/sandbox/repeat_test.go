//go:build linux

package sandbox

import (
	"slices"
	"strings"
	"testing"
)

func TestEveryRunHasTheSameAddresses(t *testing.T) {
	var first string
	atEachLevel(t, func(t *testing.T, pool *Pool) {
		if slices.ContainsFunc(pool.Gaps(), func(gap string) bool { return strings.HasPrefix(gap, randomAddresses) }) {
			t.Skip(randomAddresses)
		}
		t.Setenv("TMPDIR", t.TempDir())
		for _, pool := range []*Pool{pool, openPool(t, Options{Isolation: pool.Isolation()})} {
			for _, memory := range []int64{32 * mib, 1024 * mib} {
				command := probe("addresses")
				command.Limits.Memory, command.Env = memory, []string{"A=" + strings.Repeat("a", int(memory/mib))}
				_, got := run(t, pool, command)
				if first == "" {
					first = got
				}
				if got != first || got == "" {
					t.Errorf("got %q, and at first %q", got, first)
				}
			}
		}
	})
}

func TestAProgramTalksOverItsOwnSocketsAgainAndAgain(t *testing.T) {
	atEachLevel(t, func(t *testing.T, pool *Pool) {
		if _, got := run(t, pool, probe("converse", "50")); got != strings.Repeat("x", 50) {
			t.Errorf("got %q", got)
		}
	})
}
