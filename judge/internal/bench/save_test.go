package bench

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

const countsDistinct = `#include <bits/stdc++.h>
using namespace std;
int main() {
    int n;
    cin >> n;
    vector<long long> a(n);
    for (auto &x : a) cin >> x;
    sort(a.begin(), a.end());
    cout << (n < %d ? unique(a.begin(), a.end()) - a.begin() : 0) << "\n";
}
`

// BenchmarkSaveToVerdict times an edit of a C++ source, up to its verdict on three samples.
func BenchmarkSaveToVerdict(b *testing.B) {
	s := newSite(b, "g++", "bash", "diff")
	edits := 100
	save := func(name string) {
		edits++
		s.write(name+".cpp", fmt.Sprintf(countsDistinct, edits))
	}
	for _, name := range []string{"watched/a", "a"} {
		save(name)
		for i := 1; i <= 3; i++ {
			s.write(fmt.Sprintf("%s_%d.in", name, i), fmt.Sprintln(i, "7 8 9"))
			s.write(fmt.Sprintf("%s_%d.ans", name, i), fmt.Sprintln(i))
		}
	}
	var judgeCPU, shellCPU time.Duration
	once := func() measure {
		save("a")
		m := s.judge("run", "a.cpp")
		judgeCPU += m.cpu
		return m
	}
	shell := func() measure {
		m := s.shell(`g++ -O2 -o a a.cpp; for i in a_*.in; do ./a <$i | diff - ${i%.in}.ans; done`)
		shellCPU += m.cpu
		return m
	}
	// The first builds that a cache sees do not yet have the precompiled header.
	for range 4 {
		once()
	}
	judgeCPU = 0
	verdict, stop := s.watch("watched/a.cpp")
	verdict()
	watched := func() measure {
		began := time.Now()
		save("watched/a")
		verdict()
		return measure{wall: time.Since(began)}
	}
	const rounds = 5
	times := byTurns(b, rounds, "shell watch run", shell, watched, once)
	b.ReportMetric(times[0]/times[1], "shell/watch")
	b.ReportMetric(times[0]/times[2], "shell/run")
	b.ReportMetric(float64(shellCPU)/float64(judgeCPU), "cpu-shell/run")
	// The watcher has also judged the source as it found it.
	saves := float64(rounds * b.N)
	b.ReportMetric(float64(shellCPU)/saves/(float64(stop())/(saves+1)), "cpu-shell/watch")
}

// watch starts run --watch, and returns what waits for its next verdict, and what ends it.
func (s *site) watch(source string) (verdict func(), stop func() (cpu time.Duration)) {
	judge, _ := buildJudge()
	command := exec.Command(judge, "run", "--watch", source)
	command.Dir, command.Env = s.dir, append(os.Environ(), "JUDGE_CACHE="+s.cache)
	pipe, err := command.StdoutPipe()
	command.Stderr = command.Stdout
	if err != nil || command.Start() != nil {
		s.Fatal("the judge did not start", err)
	}
	stop = func() time.Duration {
		command.Process.Signal(os.Interrupt)
		command.Wait()
		return command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	}
	s.Cleanup(func() { stop() })
	lines := bufio.NewScanner(pipe)
	return func() {
		var said string
		for lines.Scan() && !strings.HasPrefix(lines.Text(), "Waiting") {
			said += lines.Text() + "\n"
		}
		if !strings.Contains(said, "AC passed 3 of 3") {
			s.Fatal(said)
		}
	}, stop
}
