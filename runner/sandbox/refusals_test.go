//go:build linux

package sandbox

import (
	"io"
	"strings"
	"testing"
)

func TestThreadsOverTheLimitCanBeRefused(t *testing.T) {
	atEachLevelInCI(t, func(t *testing.T, pool *Pool) {
		for action, want := range map[string]string{
			"count-threads":   "11\n",
			"count-in-a-race": "11\n",
			"count-children":  "11 Resource temporarily unavailable\n",
			"count-in-turn":   "1000\n",
		} {
			command := probe(action)
			command.Limits.Threads, command.RefuseThreads = 12, true
			if result, output := run(t, pool, command); !result.Succeeded() || !result.ThreadRefused || output != want {
				t.Errorf("%s: got %q, %+v, want %q", action, output, result, want)
			}
		}
		if result, _ := run(t, pool, probe("count-threads")); result.Stopped != ThreadLimit || result.ThreadRefused {
			t.Errorf("the next run, which asks for no refusal: %+v", result)
		}
	})
}

func TestAJoinedThreadNoLongerCounts(t *testing.T) {
	atEachLevelInCI(t, func(t *testing.T, pool *Pool) {
		for _, refuse := range []bool{false, true} {
			command := probe("thread-after-thread", "300")
			command.Limits.Threads, command.RefuseThreads = 2, refuse
			result, output := run(t, pool, command)
			if !result.Succeeded() || result.ThreadRefused || output != "300\n" {
				t.Errorf("refusing %v: got %q, %+v", refuse, output, result)
			}
		}
	})
}

func TestAReadOnlyRunReadsAndPrints(t *testing.T) {
	atEachLevel(t, func(t *testing.T, pool *Pool) {
		for _, c := range []struct {
			action          string
			readOnly, noted bool
			want            string
		}{
			{"change-files", true, true, "0"},
			{"change-files", false, false, "6"},
			{"copy given", true, false, "text"},
			{"reopen-output", true, false, "reopened\n"},
			{"write /dev/null", true, false, "done\n"},
			{"write /dev/../nowhere/cache", true, false, "refused\n"},
		} {
			command := probe(strings.Fields(c.action)...)
			command.ReadOnly = c.readOnly
			command.Data = map[string]io.Reader{"given": strings.NewReader("text"), "other": strings.NewReader("")}
			result, output := run(t, pool, command)
			if !result.Succeeded() || result.WriteRefused != c.noted || output != c.want {
				t.Errorf("%+v: got %q, %+v", c, output, result)
			}
		}
	})
}
