package main

import (
	"strings"
	"testing"
)

// The tests that need a server are in internal/cluster.
func TestAWorkerRunsUnconfinedOnlyIfToldTo(t *testing.T) {
	t.Parallel()
	for want, flags := range map[string][]string{
		"add --isolation none":     nil,
		"--nats is not an address": {"--isolation", "none"}, // which is the next step
	} {
		worker := judgeCommand(t, t.TempDir(), append([]string{"worker", "--nats", ""}, flags...)...)
		end := finish(t, without("namespaces,landlock", worker))
		if end.status != 2 || !strings.Contains(end.stderr, want) {
			t.Errorf("with %q, got %+v, want %q", flags, end, want)
		}
	}
}
