package cluster

import (
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// limitFiles makes the process fail to write the large test.
func (p *process) limitFiles() {
	must(p.t, unix.Prlimit(p.command.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 1 << 19, Max: 1 << 19}, nil))
}

func TestAWorkerThatCannotWriteCostsNoJob(t *testing.T) {
	onlyInCI(t)
	r := newRig(t)
	r.write(files{"ws/problems/sum/tests/1.in": "1 2\n" + strings.Repeat("0\n", 1<<19)})
	r.submit("ann", "bob", "cat", "dan", "eve")
	cramped := r.worker("cramped")
	cramped.limitFiles()
	r.worker("sound")
	wantAllFrom(t, r.grade().report(0, "AC AC AC AC AC"), "sound")
	cramped.wantSaid("file too large")
	r.wantTidy()
}

func TestAJobThatNoWorkerCanJudgeIsTriedOnceOnEach(t *testing.T) {
	onlyInCI(t)
	r := newRig(t)
	r.write(files{"ws/problems/sum/tests/1.in": "1 2\n" + strings.Repeat("0\n", 1<<19)})
	r.submit("ann")
	workers := []*process{r.worker("one"), r.worker("two")}
	for _, w := range workers {
		w.limitFiles()
	}
	grading := r.grade()
	grading.report(2, "JE")
	grading.wantSaid("on the worker ", "file too large")
	for _, w := range workers {
		if n := w.said("ann/sum: judging"); n != 1 {
			t.Errorf("a worker tried it %d times", n)
		}
	}
	r.wantTidy()
}
