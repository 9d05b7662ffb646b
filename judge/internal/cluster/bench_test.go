package cluster

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// timeBatch returns how long the whole command takes to judge n right
// submissions afresh.
func (r *rig) timeBatch(n int) time.Duration {
	start := time.Now()
	r.grade("--rerun").report(0, strings.TrimSpace(strings.Repeat("AC ", n)))
	return time.Since(start)
}

// BenchmarkTwoWorkers reports how many times faster two one-slot workers are than
// one, on submissions that each compute for half a second. It needs two idle cores.
func BenchmarkTwoWorkers(b *testing.B) {
	const submissions = 24
	r := newRig(b)
	_, err := exec.LookPath("gcc")
	need(b, err)
	for i := range submissions {
		r.write(files{fmt.Sprintf("ws/solutions/s%d/sum.c", i): fmt.Sprintf(`#include <stdio.h>
#include <time.h>
int main(void) {
	while (clock() < CLOCKS_PER_SEC / 2)
		for (volatile int i = %d; i < 1000000; i++);
	puts("3");
}`, i)})
	}
	var one, two time.Duration
	for round := 0; b.Loop(); round++ {
		first := r.worker(fmt.Sprint("first-", round), "--language", "c")
		one += r.timeBatch(submissions)
		first.kill()
		// New caches, so that both batches build every source.
		pair := []*process{
			r.worker(fmt.Sprint("left-", round), "--language", "c"),
			r.worker(fmt.Sprint("right-", round), "--language", "c"),
		}
		two += r.timeBatch(submissions)
		for _, worker := range pair {
			worker.kill()
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(one.Seconds()/float64(b.N), "s/one-worker")
	b.ReportMetric(two.Seconds()/float64(b.N), "s/two-workers")
	b.ReportMetric(float64(one)/float64(two), "times-faster")
}

// BenchmarkTrivialJobs reports the jobs per second of the whole path. Each source
// is new to the workers, and is stored, fetched and run on one test.
func BenchmarkTrivialJobs(b *testing.B) {
	const submissions = 2000
	r := newRig(b)
	r.worker("first", "-j", "4")
	r.worker("second", "-j", "4")
	var total time.Duration
	for round := 0; b.Loop(); round++ {
		for i := range submissions {
			source := fmt.Sprintf("%s# %d %d\n%s", shell, round, i, adds)
			r.write(files{fmt.Sprintf("ws/solutions/s%d/sum", i): source})
		}
		total += r.timeBatch(submissions)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(submissions*b.N)/total.Seconds(), "jobs/s")
}
