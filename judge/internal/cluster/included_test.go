package cluster

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestAWorkerChoosesThePythonAndItsFeedbackIsScreened(t *testing.T) {
	onlyInCI(t)
	r := newRig(t)
	_, err := exec.LookPath("pypy3")
	need(t, err)
	must(t, os.RemoveAll(r.path("ws")))
	r.write(files{
		"ws/problems/p/problem.yaml":              "problem_format_version: 2025-09\nlimits: {time_limit: 5}",
		"ws/problems/p/data/sample/1.in":          "1\n",
		"ws/problems/p/data/sample/1.ans":         "pypy\n",
		"ws/problems/p/data/secret/1.in":          "2\n",
		"ws/problems/p/data/secret/1.ans":         "pypy\n",
		"ws/problems/p/include/python3/main.py":   "import p\nprint(p.name(61803))\n",
		"ws/problems/p/submissions/accepted/p.py": "def name(n): return 'pypy'\n",
		"ws/solutions/ann/p.py":                   "import sys\ndef name(n): return sys.implementation.name\n",
		"ws/solutions/bob/p.py":                   "import sys\ndef name(n): return sys.getrefcount(n) and 'pypy'\n",
		"ws/solutions/cy/p.py":                    "def name(): pass\n",
	})
	r.worker("one", "--language", "python", "--language", "pypy")
	r.grade("--feedback", r.path("feedback")).report(0, "AC AC RE")
	letter, err := os.ReadFile(r.path("feedback/cy.txt"))
	must(t, err)
	if text := string(letter); strings.Contains(text, "61803") || !strings.Contains(text, "TypeError") {
		t.Errorf("got the feedback:\n%s", text)
	}
}

func TestAWorkerFitsSubmissionsToTheDriver(t *testing.T) {
	onlyInCI(t)
	r := newRig(t)
	must(t, os.RemoveAll(r.path("ws")))
	r.write(files{
		"ws/problems/p/tests/1.in":               "1\n",
		"ws/problems/p/reference.py":             "def twice(n): return 2 * n\n",
		"ws/problems/p/include/python/grader.py": "from work import twice\nprint(twice(int(input())))\n",
		"ws/solutions/ann/p (1).py":              "def twice(n): return n + n\nprint(twice(4))\n",
		"ws/solutions/bob/p.py":                  "print(2)\n",
		"ws/solutions/cy/p":                      "#!/bin/sh\necho 2\n",
	})
	r.worker("one", "--language", "python", "--language", "executable")
	r.grade().report(0, "AC CE CE")
}
