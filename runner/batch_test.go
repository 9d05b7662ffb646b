//go:build linux

package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"testing"
	"time"

	"cairn/runner/sandbox"
)

func TestRunAllFollowsTestOrder(t *testing.T) {
	job := puppet(t, time.Minute)
	wide := ownPool(t, sandbox.Options{Slots: 4})
	var (
		right, wrong, crash = script("say 1", "1"), script("say 2", "1"), script("exit 1", "1")
		endless             = script("sleep 1000000", "1")
		broken              = Test{Answer: File(filepath.Join(t.TempDir(), "missing"))}
	)
	for _, c := range []struct {
		name  string
		tests []Test
		stop  bool
		want  string
		err   error
	}{
		{"all right", []Test{right, right, right, right, right, right}, true, "[AC AC AC AC AC AC]", nil},
		{"the first failure ends last", []Test{wrong, crash, right}, true, "[WA]", nil},
		{"earlier tests are waited for", []Test{right, crash, endless, wrong}, true, "[AC RE]", nil},
		{"going on", []Test{wrong, crash, right, wrong, right}, false, "[WA RE AC WA AC]", nil},
		{"an error after the failure", []Test{wrong, broken}, true, "[WA]", nil},
		{"an error before the failure", []Test{right, broken, wrong, endless}, true, "[AC]", fs.ErrNotExist},
		{"an error while going on", []Test{wrong, broken, right}, false, "[WA]", fs.ErrNotExist},
	} {
		t.Run(c.name, func(t *testing.T) {
			// The first test begins only when another has ended.
			finished, another := 0, make(chan struct{})
			c.tests[0].Output = func() (io.Writer, error) { <-another; return io.Discard, nil }
			results, err := job.RunAll(t.Context(), wide, c.tests, Options{StopAtFailure: c.stop, Finished: func() {
				if finished++; finished == 1 {
					close(another)
				}
			}})
			var verdicts []Verdict
			for _, result := range results {
				verdicts = append(verdicts, result.Verdict)
			}
			if fmt.Sprint(verdicts) != c.want || !errors.Is(err, c.err) {
				t.Errorf("got %v and %v, want %s and %v", verdicts, err, c.want, c.err)
			}
			if finished < len(results) || finished > len(c.tests) || wide.Idle() != 4 {
				t.Errorf("Finished was called %d times, and %d slots are idle", finished, wide.Idle())
			}
		})
	}
}

func TestRunAllWithNothingToDo(t *testing.T) {
	job := puppet(t, time.Minute)
	if results, err := job.RunAll(t.Context(), pool, nil, Options{}); len(results) != 0 || err != nil {
		t.Errorf("no tests: got %v and %v", results, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	results, err := job.RunAll(ctx, pool, []Test{{}, {}, {}}, Options{})
	if len(results) != 0 || err != context.Canceled {
		t.Errorf("interrupted: got %v and %v", results, err)
	}
}
