//go:build linux

package sandbox

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestAUsedWorkerGivesWhatANewOneDoes(t *testing.T) {
	actions := []string{
		"exit 3", "abort", "drain", "list .", "write note", "many-files 8", "print 2", "dribble 100",
		"spike 40", "touch 1", "recurse 64", "allocate-too-much", "threads-forever", "hoard-pipes", "daemon",
	}
	outcome := func(t *testing.T, pool *Pool, action string) string {
		command := probe(strings.Fields(action)...)
		command.Stdin = strings.NewReader(action)
		r, output := run(t, pool, command)
		// Whether a program is stopped for passing a limit, or ends first, is a matter of timing.
		if r.Memory > command.Limits.Memory {
			return string(MemoryLimit)
		} else if r.Stopped != "" {
			return string(r.Stopped)
		}
		return fmt.Sprintf("%d %v %v %v %x", r.ExitCode, r.Signal, r.AllocationRefused, r.StackOverflow,
			sha256.Sum256([]byte(output)))
	}
	for _, level := range []Isolation{Namespaces, Landlock} {
		t.Run(string(level), func(t *testing.T) {
			want := map[string]string{}
			for _, action := range actions {
				fresh := openPool(t, Options{Isolation: level})
				want[action] = outcome(t, fresh, action)
			}
			used, random := openPool(t, Options{Isolation: level}), rand.New(rand.NewPCG(8, 8))
			for range 3 {
				for _, i := range random.Perm(len(actions)) {
					if got := outcome(t, used, actions[i]); got != want[actions[i]] {
						t.Errorf("%s: a used worker gave %s, and a new one %s", actions[i], got, want[actions[i]])
					}
				}
			}
		})
	}
}
