package cluster

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"
)

// varying matches the JSON fields in which a worker's report may differ.
var varying = regexp.MustCompile(`(?m)^ *"(time_ms|memory_kib|worker|cached|retimed)": .*\n|^ {6}"isolation": .*\n`)

func TestTheReportIsTheLocalOne(t *testing.T) {
	// With small messages, most answers go through the object store.
	r := newRig(t, func(o *server.Options) { o.MaxPayload = 4096 })
	_, err := exec.LookPath("gcc")
	need(t, err)
	archive, err := txtar.ParseFile("testdata/workspace.txtar")
	must(t, err)
	must(t, os.RemoveAll(r.path("ws")))
	for _, file := range archive.Files {
		r.write(files{"ws/" + file.Name: string(file.Data)})
	}
	r.worker("one", "--language", "c")
	r.worker("two", "--language", "c")

	variants := [][]string{nil}
	if inCI {
		variants = append(variants, []string{"--all-tests", "--scoring", "share", "--memory-limit", "48MB"})
	}
	for _, flags := range variants {
		args := append([]string{"grade", "--format", "json", "--feedback", r.path("local")}, flags...)
		local := r.start("ws", "grade", args...).wantStatus(2)
		remote := r.grade(append([]string{"--feedback", r.path("remote")}, flags...)...).wantStatus(2)
		if flags == nil {
			comment := string(archive.Comment) // ends with the verdicts
			report := remote.report(2, strings.TrimSpace(comment[strings.LastIndex(comment, ":")+1:]))
			for _, result := range report.Results {
				if (result.Worker == "" || result.Isolation != report.Isolation) && result.Problem != "broken" {
					t.Errorf("%s has the worker %q and the isolation %q",
						result.Source, result.Worker, result.Isolation)
				}
			}
		}
		wantSame(t, varying, local.stdout.String(), remote.stdout.String())
		letters, _ := filepath.Glob(r.path("local/*"))
		if len(letters) == 0 {
			t.Error("there is no feedback")
		}
		for _, letter := range letters {
			want, _ := os.ReadFile(letter)
			got, _ := os.ReadFile(r.path("remote/" + filepath.Base(letter)))
			wantSame(t, regexp.MustCompile(` *[0-9.]+ ?(ms|s|KB|MB)\b`), string(want), string(got))
		}
	}

	page := r.start("ws", "grade", "grade", "--nats", r.url, "--format", "html").wantStatus(2)
	if !strings.Contains(page.stdout.String(), "text_of_a_header") {
		t.Error("the page lacks the source of a program of several files")
	}
	table := r.start("ws", "grade", "grade", "--nats", r.url).wantStatus(2)
	if !regexp.MustCompile(`\nWorkers: one \(\d+\), two \(\d+\)\.\n`).MatchString(table.stdout.String()) {
		t.Errorf("the table does not name the workers:\n%s", &table.stdout)
	}
	r.wantTidy()
}

func TestLimitsOnTheCommandLineLeaveACheckerItsOwn(t *testing.T) {
	r := newRig(t)
	r.write(files{
		"ws/config.toml": "[limits]\ntime = '20ms'\n[setter]\ntime = '20ms'\n",
		"ws/problems/sum/problem.toml": "[checker]\nconvention = 'testlib'\n" +
			"[[groups]]\nname = 'slow'\ntests = ['tests/1']\nscore = 1\ntime = '100ms'\n",
		// It never ends on Ann's output, so the report names its limit: twice the group's.
		"ws/problems/sum/checker": shell + "read n < $2; while [ $n = 7 ]; do :; done; [ $n = 3 ]\n",
		"ws/solutions/ann/sum":    shell + "echo 7\n",
	})
	r.worker("only")
	for _, flags := range [][]string{nil, {"--nats", r.url}} {
		args := append([]string{"grade", "--format", "json", "--time-limit", "50s"}, flags...)
		r.start("ws", "grade", args...).wantStatus(2).wantSaid("the checker", "the limit is 200ms")
	}
}

func wantSame(t *testing.T, ignored *regexp.Regexp, local, remote string) {
	t.Helper()
	want, got := ignored.ReplaceAll([]byte(local), nil), ignored.ReplaceAll([]byte(remote), nil)
	if changes := diff.Diff("local", want, "remote", got); changes != nil {
		t.Errorf("%s", changes)
	}
}

func TestResultsAreStoredAsTheyAreLocally(t *testing.T) {
	onlyInCI(t)
	r := newRig(t)
	r.submit("ann")
	r.write(files{"ws/solutions/bob/sum": "not a program"})
	want := func(verdicts string, cached bool, worker string, flags ...string) {
		t.Helper()
		results := r.grade(flags...).report(0, verdicts).Results
		if results[0].Cached != cached || results[0].Worker != worker || results[1].Cached {
			t.Errorf("cached is %v and %v, from %s; want %v and false, from %s",
				results[0].Cached, results[1].Cached, results[0].Worker, cached, worker)
		}
	}
	replace := func(old *process, name string, flags ...string) *process {
		old.kill()
		return r.worker(name, flags...)
	}
	first := r.worker("first")
	want("AC CE", false, "first")
	want("AC CE", false, "first", "--rerun")
	second := replace(first, "second")
	want("AC CE", true, "first")
	want("AC CE", false, "second", "--rerun")
	want("AC CE", true, "second")
	r.write(files{"ws/problems/sum/tests/1.ans": "4\n"})
	want("WA CE", false, "second")
	replace(second, "unconfined", "--isolation", "none")
	want("WA CE", false, "unconfined")
}

func TestAWorkerFetchesEachFileOnce(t *testing.T) {
	onlyInCI(t)
	r := newRig(t)
	r.submit("ann", "bob", "cat")
	c := r.client()
	fetches, err := c.conn.SubscribeSync("$JS.API.CONSUMER.CREATE.>")
	must(t, err)
	must(t, c.conn.Flush())
	const queue, manifest, tests, sources = 1, 1, 2, 3
	worker := r.worker("only", "-j", "3")
	r.grade().report(0, "AC AC AC")
	worker.kill()
	r.worker("only", "-j", "3")
	r.grade("--rerun").report(0, "AC AC AC")
	must(t, c.conn.Flush())
	if n, _, _ := fetches.Pending(); n != queue+manifest+tests+sources {
		t.Errorf("%d consumers were made, want %d", n, queue+manifest+tests+sources)
	}
}
