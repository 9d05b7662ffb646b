package cluster

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"cairn/judge/internal/config"
	"cairn/judge/internal/grade"
	"cairn/runner"
)

const addsInC = "#include <stdio.h>\n" +
	"int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n"

// A compiler is a worker's own gcc, whose behaviour a test changes as the worker runs.
type compiler struct {
	*rig
	folder string
}

// workerWithCompiler starts a worker for C whose gcc first runs some lines of shell.
func (r *rig) workerWithCompiler(name, lines string, args ...string) (*process, compiler) {
	r.t.Helper()
	gcc, err := exec.LookPath("gcc")
	need(r.t, err)
	c := compiler{r, "tools/" + name + "/bin/"}
	c.does(lines)
	r.write(files{c.folder + "gcc": fmt.Sprintf("%s. %s\nexec %s \"$@\"\n", shell, r.path(c.folder+"lines"), gcc)})
	must(r.t, os.Chmod(r.path(c.folder+"gcc"), 0o755))
	defer func(env []string) { r.env = env }(r.env)
	r.env = append(r.env, "PATH="+r.path(c.folder)+":"+os.Getenv("PATH"))
	return r.worker(name, append(args, "--language", "c")...), c
}

func (c compiler) does(lines string) { c.write(files{c.folder + "lines": lines + "\n"}) }

const (
	failsToCompile = `[ "$1" = --version ] || { echo "cannot execute cc1" >&2; exit 1; }`
	failsToStart   = "exit 1"
)

func (r *rig) submitC(contestants ...string) {
	for _, name := range contestants {
		r.write(files{"ws/solutions/" + name + "/sum.c": "// " + name + "\n" + addsInC})
	}
}

func wantAllFrom(t *testing.T, r grade.Report, worker string) {
	t.Helper()
	for _, result := range r.Results {
		if result.Worker != worker {
			t.Errorf("%s is from %q, want %s", result.Source, result.Worker, worker)
		}
	}
}

func TestABrokenToolchainCostsNoJob(t *testing.T) {
	onlyInCI(t)
	t.Parallel()
	for name, prepare := range map[string]func(*rig){
		"the submissions'": func(r *rig) { r.submitC("ann", "bob", "cat", "dan") },
		"the checker's": func(r *rig) {
			r.submit("ann", "bob", "cat", "dan")
			r.write(files{"ws/problems/sum/checker.c": `#include <stdio.h>
int main(int n, char **files) {
	int got;
	return fscanf(fopen(files[2], "r"), "%d", &got) != 1 || got != 3;
}
`})
		},
	} {
		t.Run(name, func(t *testing.T) {
			if name == "the checker's" {
				onlyInCI(t)
			}
			r := newRig(t)
			prepare(r)
			broken, _ := r.workerWithCompiler("broken", failsToCompile)
			grading := r.grade()
			broken.await("withdrawing c")
			r.worker("sound", "--language", "c")
			wantAllFrom(t, grading.report(0, "AC AC AC AC"), "sound")
			grading.wantSaid("the worker broken has withdrawn c", "cannot execute cc1")
			r.wantTidy()
		})
	}
}

func TestAToolchainThatBreaksLaterIsWithdrawnUntilItIsRepaired(t *testing.T) {
	onlyInCI(t)
	for name, fault := range map[string]string{"to compile": failsToCompile, "to start": failsToStart} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			// This CE leaves a build of the sample in the worker's cache.
			r.write(files{"ws/solutions/ann/sum.c": "not C\n"})
			worker, gcc := r.workerWithCompiler("only", "", "--lease", "1s")
			r.grade().report(0, "CE")

			gcc.does(fault)
			must(t, os.RemoveAll(r.path("ws/solutions")))
			r.submitC("bob")
			r.submit("cat")
			unjudged := r.grade("--wait", "500ms").report(2, "AC").Unjudged
			if len(unjudged) != 1 || !strings.Contains(unjudged[0].Reason, "only has withdrawn c: ") {
				t.Errorf("unjudged: %+v", unjudged)
			}

			gcc.does("")
			worker.await("offering c again")
			wantAllFrom(t, r.grade().report(0, "AC AC"), "only")
		})
	}
}

func TestARuntimeThatBreaksLaterLeavesNoVerdictBehind(t *testing.T) {
	onlyInCI(t)
	r := newRig(t)
	// Its programs start a loader, which fails while a folder exists.
	loader := fmt.Sprintf(`["/bin/sh", "-c", '[ ! -e %s ] && exec "$0"', "{program}/main"]`, r.path("gates/broken"))
	settings := fmt.Sprintf("[languages.executable]\nexpose = [%q]\nrun = %s\n", r.path("gates"), loader)
	r.write(files{"user.toml": settings, "ws/solutions/ann/sum": shell + "exit 1\n"})
	release := r.submitHeld("bob")
	r.submit("cat", "dan", "eve")
	worker, grading := r.worker("only", "--lease", "1s"), r.grade()
	worker.await("bob/sum: judging")
	must(t, os.Mkdir(r.path("gates/broken"), 0o755))
	release()
	r.submit("fay")
	later := r.grade()
	worker.await("withdrawing executable")
	must(t, os.Remove(r.path("gates/broken")))
	grading.report(0, "RE AC AC AC AC")
	later.report(0, "RE AC AC AC AC AC")
}

func TestAnUpgradedToolchainIsNoticed(t *testing.T) {
	onlyInCI(t)
	r := newRig(t)
	r.submitC("ann")
	_, gcc := r.workerWithCompiler("only", "")
	r.grade().report(0, "AC")
	gcc.does(`[ "$1" != --version ] || { echo "gcc 99"; exit; }`)
	grading := r.grade()
	if got := grading.report(0, "AC").Results[0]; got.Cached || got.Toolchain != "gcc 99" {
		t.Errorf("cached is %v, with %q", got.Cached, got.Toolchain)
	}
	grading.wantSaid("the toolchains for c differ", "only has gcc 99")
}

func TestWhatFailsOnlyWithAWorkersToolchainHasTheLocalVerdict(t *testing.T) {
	onlyInCI(t)
	r := newRig(t)
	r.write(files{
		"ws/solutions/ann/sum.c": "#ifdef OLD\n#include <absent.h>\n#endif\n" + addsInC,
		"ws/solutions/bob/sum.c": "#ifdef OLD\n#define printf(...) __builtin_trap()\n" +
			"#else\n#include <stdio.h>\n#endif\nint main(void) { printf(\"3\\n\"); }\n",
		"ws/solutions/cat/sum.c": "not C\n",
	})
	r.workerWithCompiler("old", `[ "$1" != --version ] || { echo "gcc 1"; exit; }; set -- -DOLD "$@"`)
	grading := r.grade()
	if results := grading.report(0, "AC AC CE").Results; results[0].Worker != "" || results[2].Worker != "old" {
		t.Errorf("the results are from %q and %q", results[0].Worker, results[2].Worker)
	}
	grading.wantSaid("solutions/ann/sum.c is CE on old; solutions/bob/sum.c is RE on old")
}

// play announces a worker that is like another, and returns a wait for its first job.
func play(t *testing.T, c *client, o status) (next func() address) {
	o.ID, o.Name = "played", "played"
	o.useOwnQueue()
	jobs, err := c.conn.SubscribeSync(address{o.Queue, "*", "*"}.job())
	must(t, err)
	return func() (at address) {
		eventually(t, "a job", func() (came bool) {
			must(t, c.conn.PublishMsg(newMessage(statusSubject, encode(o))))
			if job, err := jobs.NextMsg(retryPause / 10); err == nil {
				at, came = addressOf(job.Subject)
			}
			return came
		})
		return at
	}
}

func TestATLEOnASlowWorkerIsJudgedAgainOnAFastOne(t *testing.T) {
	onlyInCI(t)
	r := newRig(t)
	r.submit("ann")
	c, model := r.client(), r.worker("model")
	slow := statusOn(t, c)
	model.signal(syscall.SIGTERM)
	model.wantStatus(0)
	slow.Pace *= 100
	next, grading := play(t, c, slow), r.grade()
	at := next()

	r.worker("fast")
	tle := grade.Outcome{Verdict: runner.TLE}
	late := answer{Result: &grade.Result{Outcome: tle, Tests: []grade.TestResult{{Outcome: tle}}}, By: slow.workerInfo}
	late.By.ID = "played"
	must(t, c.publish(t.Context(), at.result(), encode(late)))
	wantAllFrom(t, grading.report(0, "AC"), "fast")
}

func TestAWorkerMustHaveTheSameJudgeAndSample(t *testing.T) {
	c := config.Default().Languages["c"]
	worker := status{Languages: map[string]toolchain{"c": {Commands: commandsHash(c)}}}
	worker.Judge = "2"
	lacks := func(judge string) string {
		needs := requirements{languages: []*config.Language{c}, commands: []string{commandsHash(c)}, judge: judge}
		return worker.lacks(needs)
	}
	if lack := lacks("2"); lack != "" {
		t.Errorf("a like worker %s", lack)
	}
	if lack := lacks("1"); !strings.Contains(lack, "has version 2 of the judge, not 1") {
		t.Errorf("another version gives %q", lack)
	}
	c.Sample = ""
	if lack := lacks("2"); !strings.Contains(lack, "languages.c") {
		t.Errorf("another sample gives %q", lack)
	}
}
