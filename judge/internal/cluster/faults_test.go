package cluster

import (
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestAKilledWorkersJobGoesToAnother(t *testing.T) {
	r := newRig(t)
	release := r.submitHeld("ann")
	first := r.worker("first", "--lease", "1s")
	grading := r.grade()
	first.await("ann/sum: judging")
	r.worker("second", "--lease", "1s")
	first.kill()
	release()
	if got := grading.report(0, "AC").Results[0].Worker; got != "second" {
		t.Errorf("the result is from %q", got)
	}
	r.wantTidy()
}

func TestAJobLeavesAQueueThatLostItsWorkers(t *testing.T) {
	onlyInCI(t)
	r := newRig(t)
	release := r.submitHeld("ann")
	first := r.worker("first", "--lease", "500ms")
	grading := r.grade()
	first.await("ann/sum: judging")
	first.kill()
	release()
	r.worker("second") // with another lease, it has another queue
	grading.report(0, "AC")
	r.wantTidy()
}

func TestAJobThatIsAnsweredTwiceHasOneResult(t *testing.T) {
	onlyInCI(t)
	r := newRig(t)
	release, releaseOther := r.submitHeld("ann"), r.submitHeld("bob")
	frozen := r.worker("frozen", "--lease", "1s", "-j", "2")
	grading := r.grade()
	frozen.await("ann/sum: judging")
	frozen.await("bob/sum: judging")
	others := []*process{r.worker("second", "--lease", "1s"), r.worker("third", "--lease", "1s")}
	frozen.signal(syscall.SIGSTOP)
	said := func(words string) func() bool {
		return func() bool { return others[0].said(words)+others[1].said(words) > 0 }
	}
	eventually(t, "a second delivery", said("ann/sum: judging"))
	release()
	eventually(t, "its answer", said("ann/sum: AC"))
	frozen.signal(syscall.SIGCONT)
	frozen.await("ann/sum: AC")
	releaseOther()
	if got := grading.report(0, "AC AC").Results[0].Worker; got == "frozen" {
		t.Error("the later answer replaced the first")
	}
}

func TestAJobThatOutlastsItsLeaseStaysWithItsWorker(t *testing.T) {
	onlyInCI(t)
	r := newRig(t)
	r.write(files{"ws/solutions/ann/sum": shell + "sleep 3\n" + adds})
	worker := r.worker("only", "--lease", "2s", "-j", "2")
	r.grade().report(0, "AC")
	if n := worker.said("ann/sum: "); n > 2 {
		t.Errorf("the job was delivered again")
	}
}

func TestAJobThatKeepsKillingWorkersIsAJE(t *testing.T) {
	onlyInCI(t)
	r := newRig(t)
	r.submitHeld("deadly")
	release := r.submitHeld("innocent")
	grading := r.grade()
	for death := range 3 {
		worker := r.worker("phoenix", "--lease", "1s", "-j", "2")
		worker.await("deadly/sum: judging")
		if death == 0 {
			worker.await("innocent/sum: judging")
		}
		worker.kill()
		release()
	}
	last := r.worker("phoenix", "--lease", "1s", "-j", "2")
	grading.report(2, "JE AC")
	grading.wantSaid("solutions/deadly/sum was given up")
	if last.said("deadly/sum: judging") > 0 {
		t.Error("the job was started a fourth time")
	}
	r.wantTidy()
}

func TestNothingIsLostWhenTheServerRestarts(t *testing.T) {
	t.Parallel()
	for name, keepsStore := range map[string]bool{"with its store": true, "empty": false} {
		t.Run(name, func(t *testing.T) {
			if !keepsStore {
				onlyInCI(t)
			}
			r := newRig(t)
			release := r.submitHeld("ann")
			r.submit("bob", "cat", "dan", "eve")
			worker := r.worker("only", "--lease", "2s")
			grading := r.grade()
			worker.await("ann/sum: judging")
			r.stopServer()
			worker.await("the server has gone")
			release()
			if !keepsStore {
				must(t, os.RemoveAll(r.options.StoreDir))
			}
			r.startServer()
			grading.report(0, "AC AC AC AC AC")
		})
	}
}

func TestAServerThatStaysAwayEndsTheBatch(t *testing.T) {
	onlyInCI(t)
	r := newRig(t)
	r.submit("ann")
	worker := r.worker("only")
	r.grade().report(0, "AC")
	r.submitHeld("bob")
	grading := r.grade("--wait", "500ms")
	worker.await("bob/sum: judging")
	r.stopServer()
	grading.report(2, "AC JE")
	grading.wantSaid("went away for more than 500ms")
}

func TestAKilledCommandGoesOnWhereItStopped(t *testing.T) {
	onlyInCI(t)
	t.Parallel()
	for name, answered := range map[string]bool{"while the job runs": false, "after its answer": true} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.submit("ann")
			worker := r.worker("only")
			r.grade().report(0, "AC")
			release := r.submitHeld("bob")
			killed := r.grade()
			worker.await("bob/sum: judging")
			killed.kill()
			if answered {
				release()
				worker.await("bob/sum: AC")
			}
			r.submit("cat")
			again := r.grade()
			if !answered {
				c := r.client()
				eventually(t, "a second job", func() bool { return r.count(c, jobStream) >= 2 })
				release()
			}
			again.report(0, "AC AC AC")
			if n := worker.said(": judging"); n != 3 {
				t.Errorf("%d jobs were run for 3 submissions", n)
			}
			r.wantTidy()
		})
	}
}

func TestAnAbandonedBatchIsSweptAndALiveOneIsNot(t *testing.T) {
	r := newRig(t)
	r.submitHeld("ann")
	worker, c := r.worker("only"), r.client()
	grading := r.grade()
	worker.await("ann/sum: judging")
	must(t, c.sweep(t.Context(), 0))
	if r.count(c, jobStream) != 1 {
		t.Fatal("a live batch was swept")
	}
	grading.kill()
	must(t, c.sweep(t.Context(), abandonedAfter))
	if r.count(c, jobStream) != 1 {
		t.Fatal("a recent batch was swept")
	}
	eventually(t, "the sweep", func() bool { return c.sweep(t.Context(), 0) == nil && r.count(c, jobStream) == 0 })
	worker.await("its batch has ended")
	r.wantTidy()
}

func TestAnAnswerThatComesAfterTheCleanUpIsRemoved(t *testing.T) {
	r := newRig(t)
	release := r.submitHeld("ann")
	worker, c := r.worker("only"), r.client()
	grading := r.grade()
	worker.await("ann/sum: judging")
	grading.kill()
	must(t, c.jobs.Purge(t.Context())) // a clean-up of which the worker has not heard yet
	release()
	worker.await("ann/sum: AC")
	if n := r.count(c, resultStream); n != 0 {
		t.Errorf("%d answers are left", n)
	}
}

func TestAnInterruptedCommandStopsItsJobs(t *testing.T) {
	r := newRig(t)
	r.submitHeld("ann")
	worker := r.worker("only")
	grading := r.grade()
	worker.await("ann/sum: judging")
	grading.signal(syscall.SIGINT)
	grading.wantStatus(130)
	worker.await("ann/sum: its batch has ended")
	r.wantTidy()
}

func TestSIGTERMDrainsAWorker(t *testing.T) {
	r := newRig(t)
	releases := []func(){r.submitHeld("ann"), r.submitHeld("bob")}
	first, c := r.worker("first"), r.client()
	grading := r.grade()
	first.await(": judging")
	eventually(t, "both jobs", func() bool { return r.count(c, jobStream) == 2 })
	first.signal(syscall.SIGTERM)
	first.await("finishing the jobs")
	for _, release := range releases {
		release()
	}
	first.wantStatus(0)
	if first.said(": judging") != 1 || first.said(": AC") != 1 {
		t.Error("the worker did not finish just the job that it had")
	}
	r.worker("second")
	if results := grading.report(0, "AC AC").Results; results[0].Worker == results[1].Worker {
		t.Errorf("both results are from %s", results[0].Worker)
	}
}

func TestABatchWhoseWorkersHaveGoneEnds(t *testing.T) {
	onlyInCI(t)
	r := newRig(t)
	r.submitHeld("ann")
	worker := r.worker("only", "--lease", "1s")
	grading := r.grade("--wait", "1s")
	worker.await("ann/sum: judging")
	worker.kill()
	grading.report(2, "JE")
	grading.wantSaid("the workers that could take this job have gone")
	r.wantTidy()
}

func TestTwoBatchesShareTheWorkers(t *testing.T) {
	onlyInCI(t)
	r := newRig(t)
	release := r.submitHeld("ann")
	r.write(files{
		"other/problems/sum/tests/1.in": "1 2\n", "other/problems/sum/tests/1.ans": "4\n",
		"other/solutions/ann/sum": shell + adds, "other/solutions/bob/sum": shell + "echo 4\n",
	})
	worker := r.worker("only", "-j", "2")
	long := r.grade()
	worker.await("ann/sum: judging")
	r.start("other", "grade", "grade", "--nats", r.url, "--format", "json").report(0, "WA AC")
	release()
	long.report(0, "AC")
	r.wantTidy()
}

func TestADamagedFileIsNoticedAndSentAgain(t *testing.T) {
	onlyInCI(t)
	r := newRig(t)
	worker, c := r.worker("only"), r.client()
	r.submit("ann")
	announcement := newMessage(statusSubject, encode(statusOn(t, c)))
	worker.signal(syscall.SIGSTOP) // after this, the test speaks for it
	grading := r.grade()
	eventually(t, "the job", func() bool {
		c.conn.PublishMsg(announcement)
		return r.count(c, jobStream) == 1
	})
	batches, err := c.batches(t.Context())
	must(t, err)
	for batch := range batches {
		must(t, (&store{client: c, batch: batch}).put(t.Context(), hashOf([]byte("3\n")), strings.NewReader("4\n"), 2))
	}
	worker.signal(syscall.SIGCONT)
	grading.report(0, "AC")
	worker.wantSaid("arrived damaged")
}
