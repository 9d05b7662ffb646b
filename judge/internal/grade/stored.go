package grade

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"sync"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/testset"
	"cairn/runner"
)

const resultsKind = "results"

// storedResults are one program's results on one problem's terms. They are
// kept by each test's content, so adding a test runs only that test.
type storedResults struct {
	cache  *cache.Cache
	key    cache.Key
	byTest map[string]runner.Result
}

func loadResults(b *lang.Builder, program lang.Program, terms runner.Job, problemID string, ignore bool) storedResults {
	s := storedResults{cache: b.Cache, byTest: map[string]runner.Result{}, key: cache.KeyOf(
		program.Key.String(), problemID, string(b.Pool.Isolation()), processor(),
		fmt.Sprintf("%q %q %#v %#v", terms.Program.Args, terms.Program.Env, terms.Limits, terms.Rule))}
	if !ignore {
		b.Cache.Load(resultsKind, s.key, &s.byTest)
	}
	return s
}

func testKey(test testset.Test) string { return test.Input.Hash + test.Answer.Hash }

func (s storedResults) get(test testset.Test) (runner.Result, bool) {
	result, ok := s.byTest[testKey(test)]
	return result, ok
}

// put keeps the worse result where two tests are alike and the program is not.
func (s storedResults) put(test testset.Test, result runner.Result) {
	if earlier, ok := s.get(test); !ok || earlier.Verdict == runner.AC {
		s.byTest[testKey(test)] = result
	}
}

// save stores the results of the tests that the problem still has. If it cannot,
// they are merely run again next time.
func (s storedResults) save(tests []testset.Test) {
	current := map[string]runner.Result{}
	for _, test := range tests {
		if result, ok := s.get(test); ok {
			current[testKey(test)] = result
		}
	}
	s.cache.Store(resultsKind, s.key, current)
}

// processor keeps apart the timings of machines that share a home folder.
var processor = sync.OnceValue(func() string {
	if file, err := os.Open("/proc/cpuinfo"); err == nil {
		defer file.Close()
		for lines := bufio.NewScanner(file); lines.Scan(); {
			if line := lines.Text(); strings.HasPrefix(line, "model name") || strings.HasPrefix(line, "CPU part") {
				return line
			}
		}
	}
	host, _ := os.Hostname()
	return host
})
