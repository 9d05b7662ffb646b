package evaluate

import (
	"testing"

	"cairn/judge/internal/problem"
	"cairn/runner"
)

func TestKinds(t *testing.T) {
	checker := &problem.Checker{Convention: runner.Testlib}
	testlib, icpc := &problem.Checker{Convention: runner.Testlib}, &problem.Checker{Convention: runner.ICPC}
	for _, c := range []struct {
		task            problem.Task
		reader, decider *problem.Checker
		want            string
	}{
		{problem.Task{}, nil, nil, "batch answers"},
		{problem.Task{Checker: checker}, checker, checker, "batch answers"},
		{problem.Task{Interactor: icpc}, icpc, icpc, "interactive dialogue transcript"},
		{problem.Task{Interactor: testlib}, testlib, testlib, "interactive dialogue transcript"},
		{problem.Task{Interactor: testlib, Checker: checker}, testlib, checker, "interactive answers dialogue transcript"},
		{problem.Task{Checker: icpc, Passes: 2}, icpc, icpc, "multi-pass dialogue fixed"},
		{problem.Task{Interactor: icpc, Passes: 3}, icpc, icpc, "multi-pass dialogue transcript fixed"},
	} {
		kind := KindOf(&c.task)
		got := kind.Name
		for i, has := range []bool{kind.NeedsAnswers, kind.Dialogue, kind.Transcript, kind.FixedAnswers} {
			if has {
				got += []string{" answers", " dialogue", " transcript", " fixed"}[i]
			}
		}
		if got != c.want || kind.Reader != c.reader || kind.Decider != c.decider {
			t.Errorf("got %q, read by %p and decided by %p; want %q, %p, %p",
				got, kind.Reader, kind.Decider, c.want, c.reader, c.decider)
		}

		var built Judges
		if c.task.Checker != nil {
			built.Checker = new(runner.Checker)
		}
		if c.task.Interactor != nil {
			built.Interactor = new(runner.Checker)
		}
		job := New(nil, &c.task, nil, built).Judging()
		if job.Checker != built.Checker || job.Interactor != built.Interactor || job.Passes != c.task.Passes {
			t.Errorf("%s: the job lacks part of the task: %+v", c.want, job)
		}
	}
}
