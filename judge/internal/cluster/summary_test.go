package cluster

import (
	"slices"
	"strings"
	"testing"
	"time"

	"cairn/judge/internal/grade"
	"cairn/runner/sandbox"
)

func summaryOf(r *grade.Report, workers ...workerInfo) Summary {
	var log machineLog
	for _, w := range workers {
		log.workers.Store(w.Name, w)
	}
	return log.summarize(r)
}

func TestUnevenWorkersAreWarnedOf(t *testing.T) {
	pace := measurePace()
	if pace < 10*time.Microsecond {
		t.Errorf("the pace is %s: the work was not done", pace)
	}
	fast := workerInfo{Name: "fast", Isolation: sandbox.Namespaces, Pace: pace}
	like := workerInfo{Name: "like", Isolation: sandbox.Namespaces, Pace: pace + pace/10}
	slow := workerInfo{Name: "slow", Isolation: sandbox.Landlock, Pace: 2 * pace, Gaps: []string{"A gap."}}
	r := &grade.Report{Results: []grade.Result{{Language: "c", Worker: "fast", Toolchain: "gcc 12"}}}
	if s := summaryOf(r, fast, like); s.Warnings != nil || s.Isolation != sandbox.Namespaces {
		t.Errorf("like workers give %+v", s)
	}
	r.Results = append(r.Results, grade.Result{Language: "c", Worker: "slow", Toolchain: "gcc 9"})
	s := summaryOf(r, fast, slow)
	for _, want := range []string{"slow takes 2.0 times as long as fast", "fast has gcc 12; slow has gcc 9"} {
		if !strings.Contains(strings.Join(s.Warnings, "\n"), want) {
			t.Errorf("the warnings lack %q: %q", want, s.Warnings)
		}
	}
	if s.Isolation != sandbox.Landlock || len(s.Gaps) != 1 {
		t.Errorf("the summary has the isolation %s and the gaps %q", s.Isolation, s.Gaps)
	}
}

func TestThisMachinesIsolationCountsOnlyIfItsResultsDo(t *testing.T) {
	r := &grade.Report{Isolation: sandbox.Landlock, Gaps: []string{"A gap."}}
	var log machineLog
	want := func(when string, isolation sandbox.Isolation, gaps []string) {
		if s := log.summarize(r); s.Isolation != isolation || !slices.Equal(s.Gaps, gaps) || s.Gaps == nil {
			t.Errorf("%s: got %+v", when, s)
		}
	}
	want("with no worker's result", r.Isolation, r.Gaps)
	log.workers.Store("one", workerInfo{Name: "one", Isolation: sandbox.Namespaces, Pace: 1})
	want("with a worker's", sandbox.Namespaces, nil)
	log.replaced.Store("a.c is CE on one", true)
	want("with one of its own", r.Isolation, r.Gaps)
}
