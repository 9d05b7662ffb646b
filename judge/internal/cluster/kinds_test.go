package cluster

import (
	"os"
	"testing"
)

func TestAWorkerJudgesOutputsAndTestsWithTheirOwnTerms(t *testing.T) {
	onlyInCI(t)
	r := newRig(t)
	must(t, os.RemoveAll(r.path("ws")))
	r.write(files{
		"ws/problems/maze/problem.toml": `kind = "output-only"`,
		"ws/problems/maze/tests/1.in":   "1\n",
		"ws/problems/maze/tests/1.ans":  "one\n",
		"ws/solutions/ann/maze/1.txt":   "one\r\n",
		"ws/solutions/bob/maze/1.out":   "two\n",

		"ws/problems/word/problem.toml":    "limits.time = '9s'\n[[groups]]\nname = 'a'\nscore = 1\ntime = '100ms'",
		"ws/problems/word/tests/a/1.args":  "words.txt\n",
		"ws/problems/word/files/words.txt": "pear\n",
		"ws/problems/word/tests/a/1.ans":   "pear\n",
		"ws/solutions/ann/word":            "#!/bin/sh\ncat $1\n",
		"ws/solutions/bob/word":            "#!/bin/sh\nsleep 3; echo pear\n",
	})
	r.worker("one", "--language", "executable")
	for _, result := range r.grade().report(0, "AC AC WA TLE").Results {
		if result.Worker != "one" {
			t.Errorf("%s was judged by %q", result.Source, result.Worker)
		}
	}
}
