package cluster

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"

	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/runner"
)

// bothFail checks that each of the two commands ends with an error.
func (r *rig) bothFail(args []string, words ...string) (output string) {
	r.t.Helper()
	r.submit("ann")
	for _, command := range []string{"grade", "worker"} {
		p := r.start("ws", "grade", append([]string{command}, args...)...).wantStatus(2)
		p.wantSaid(words...)
		output += p.stdout.String() + p.stderr.String()
	}
	return output
}

func TestAServerThatWillNotDoIsAnError(t *testing.T) {
	r := newRig(t, func(o *server.Options) { o.JetStream = false })
	r.bothFail([]string{"--nats", r.url}, "has no JetStream", "nats-server -js")
	r.stopServer()
	r.bothFail([]string{"--nats", r.url}, "no NATS server answers at "+r.url, "nats-server -js")
	r.bothFail([]string{"--nats", r.url, "--creds", "absent"}, "absent: no such file")
	r.start("ws", "grade", "worker").wantStatus(2).wantSaid("name the server with --nats")
	r.start("ws", "grade", "grade", "--wait", "1s").wantStatus(2).wantSaid("--wait has no effect without --nats")
}

func TestAnAddressIsShownWithoutItsSecrets(t *testing.T) {
	for address, want := range map[string]string{
		"queue:4222": "nats://queue:4222", "tls://ann:secret@queue": "tls://queue", "secret@queue": "nats://queue",
		"nats://secret@a:1, nats://secret@b:2": "nats://a:1,nats://b:2",
		// These the client would take for its default, or for other hosts.
		"": "", " ": "", ",": "", "nats://": "", "nats://:4222": "", "http://queue": "",
		"nats://ann:12/secret@queue": "", "nats://ann:sec#ret@queue": "",
		"nats://sec,ret@queue": "", "nats://ann:%secret@queue": "",
	} {
		addresses, err := Server{URL: address}.addresses()
		got := publicName(addresses)
		if got != want || (err == nil) != (want != "") || err != nil && strings.Contains(err.Error(), "sec") {
			t.Errorf("%q is shown as %q (%v), want %q", address, got, err, want)
		}
	}
}

func TestCredentialsAndTLS(t *testing.T) {
	onlyInCI(t)
	const password = "hunter2-secret"
	cert, key := newCertificate(t)
	user, err := nkeys.CreateUser()
	must(t, err)
	seed, _ := user.Seed()
	public, _ := user.PublicKey()
	r := newRig(t, func(o *server.Options) {
		needed := &server.SubjectPermission{Allow: []string{"cairn.>", "$JS.>", "$O.>", "_INBOX.>"}}
		allowed := &server.Permissions{Publish: needed, Subscribe: needed}
		o.Users = []*server.User{{Username: "ann", Password: password, Permissions: allowed}}
		o.Nkeys = []*server.NkeyUser{{Nkey: public}}
		o.TLSTimeout, o.AuthTimeout = 60, 60
		verifying := &server.TLSConfigOpts{CertFile: cert, KeyFile: key, CaFile: cert, Verify: true}
		o.TLSConfig, err = server.GenTLSConfig(verifying)
		must(t, err)
	})
	secure := []string{"--tlsca", cert, "--tlscert", cert, "--tlskey", key}
	as := func(password string, flags ...string) []string {
		return append([]string{"--nats", strings.Replace(r.url, "nats://", "tls://ann:"+password+"@", 1)}, flags...)
	}
	output := r.bothFail(as(password), "is not trusted", "--tlsca") +
		r.bothFail(as(password, secure[:2]...), "--tlscert") +
		r.bothFail(as("wrong-secret", secure...), "refused the credentials")

	processes := []*process{
		r.worker("by-address", as(password, secure...)...),
		r.worker("by-key", append(secure, "--nkey", tempFile(t, seed))...),
	}
	r.env = []string{
		"NATS_USER=ann", "NATS_PASSWORD=" + password, "NATS_CA=" + cert, "NATS_CERT=" + cert, "NATS_KEY=" + key,
	}
	r.write(files{"ws/solutions/bob/sum": shell + "env\n", "ws/solutions/cat/sum": shell + "env >&2; exit 1\n"})
	grading := r.grade()
	grading.report(0, "AC WA RE")
	for _, p := range append(processes, grading) {
		output += p.stdout.String() + p.stderr.String()
	}
	if strings.Contains(output, "secret") || strings.Contains(output, string(seed)) {
		t.Errorf("a secret is in the output:\n%s", output)
	}
	r.wantTidy()
}

func TestAJobGoesOnlyToAWorkerThatCanTakeIt(t *testing.T) {
	onlyInCI(t)
	r := newRig(t)
	_, err := exec.LookPath("gcc")
	need(t, err)
	r.submit("ann")
	r.write(files{
		"ws/solutions/bob/sum.c": "int puts(const char *); int main(void) { puts(\"3\"); }\n",
		"odd/config.toml":        "[languages.c]\nbuild = [\"{tool}\", \"-o\", \"out/main\", \"{source}\"]\n",
	})
	r.grade("--wait", "200ms").wantStatus(2).wantSaid("no worker came", "judge worker --nats")

	r.worker("plain")
	r.worker("odd", "--language", "c", "-C", r.path("odd"))
	unjudged := r.grade("--wait", "500ms").report(0, "AC").Unjudged
	if len(unjudged) != 1 || !strings.Contains(unjudged[0].Reason, "plain has no C toolchain") ||
		!strings.Contains(unjudged[0].Reason, "odd has other commands under languages.c") {
		t.Errorf("unjudged: %+v", unjudged)
	}

	grading := r.grade()
	grading.await("for a worker with c")
	r.worker("late", "--language", "c")
	if got := grading.report(0, "AC AC").Results[1]; got.Worker != "late" || got.Toolchain == "" {
		t.Errorf("the C program was judged by %q with %q", got.Worker, got.Toolchain)
	}
}

func TestOnlyAWorkerDecidesItsIsolation(t *testing.T) {
	r := newRig(t)
	r.write(files{"ws/solutions/ann/sum": shell + "cat " + r.path("home/answer") + "\n", "home/answer": "3\n"})
	confined := r.worker("confined")
	report := r.grade("--isolation", "none").report(0, "RE")
	if report.Isolation == "none" || report.Results[0].Isolation != report.Isolation {
		t.Errorf("the isolation is %s, and the result's %s", report.Isolation, report.Results[0].Isolation)
	}
	level := statusOn(t, r.client()).Isolation
	confined.kill()

	r.worker("trusting", "--isolation", "none")
	grading := r.grade()
	if report := grading.report(0, "AC"); report.Isolation != "none" {
		t.Errorf("the isolation is %s", report.Isolation)
	}
	grading.wantSaid("programs ran unconfined on some workers (trusting)")
	unjudged := r.grade("--isolation", string(level), "--wait", "500ms").report(0, "").Unjudged
	if len(unjudged) != 1 {
		t.Errorf("unjudged: %+v", unjudged)
	}
}

func TestAnotherVersionIsAClearError(t *testing.T) {
	onlyInCI(t)
	r := newRig(t)
	r.submit("ann")
	c := r.client()
	old := nats.Header{versionHeader: {"0/old"}, nameHeader: {"relic"}}
	announce := func(*nats.Msg) { c.conn.PublishMsg(&nats.Msg{Subject: statusSubject, Header: old}) }
	_, err := c.conn.Subscribe(rollSubject, announce)
	must(t, err)
	must(t, c.conn.Flush())
	r.grade().wantStatus(2).wantSaid("the worker relic has message version 0/old", "install the same build")

	r.worker("current")
	grading := r.grade()
	grading.report(0, "AC")
	grading.wantSaid("warning: the worker relic has message version 0/old")

	at := address{statusOn(t, c).Queue, "batch", "id"}
	_, err = c.js.PublishMsg(t.Context(), &nats.Msg{Subject: at.job(), Header: old})
	must(t, err)
	if a := answerAt(t, c, at); !strings.Contains(a.Failure, "has version 0/old") {
		t.Errorf("the answer is %+v", a)
	}
}

func answerAt(t *testing.T, c *client, at address) (a answer) {
	eventually(t, "an answer", func() bool {
		message, err := c.last(t.Context(), c.results, at.result())
		return err == nil && message != nil && read(message.Header, message.Data, &a) == nil
	})
	return a
}

func TestAWorkerRefusesJobsThatNoBatchWrites(t *testing.T) {
	r := newRig(t)
	r.write(files{"home/private": shell + adds})
	r.worker("only")
	c := r.client()
	queue := statusOn(t, c).Queue
	s := &store{client: c, batch: "batch"}
	must(t, s.create(t.Context()))
	put := func(data []byte) string {
		must(t, s.put(t.Context(), hashOf(data), bytes.NewReader(data), int64(len(data))))
		return hashOf(data)
	}
	program, input, output := put([]byte(shell+adds)), put([]byte("1 2\n")), put([]byte("3\n"))
	private, outside := r.path("home/private"), strings.Repeat("../", 30)+r.path("escaped")
	var j job
	var m manifest
	// Each change is listed under the failure that it must give.
	for want, changes := range map[string][]func(){
		"": {func() {}},
		"does not carry it": {
			func() { j.Code.Path = private },
			func() { j.Code.Beside = []string{private} },
			func() { m.Task.Included = lang.Included{"": {r.path("home")}} },
			func() { m.Task.Checker = &problem.Checker{Code: lang.Code{Path: private}} },
			func() { m.Task.Groups = &problem.Group{Grader: lang.Code{Path: private}} },
			func() { m.Tests[0].Files = map[string]string{"x": private} },
		},
		"not a name inside": {
			func() { m.Tests[0].Files, m.Files = map[string]string{outside: "x"}, trees{"x": {Hash: input}} },
			func() { m.Task.OutputFile = private },
			func() { m.Task.InputFile = outside },
		},
		"garbled": {func() { m.Tests[0].Input = private }},
		"outside its folder": {
			func() { j.Files["sum"] = tree{Files: map[string]string{outside: program}} },
			func() { j.Code.Path, j.Files[".."] = "..", tree{Hash: program} },
		},
		"not sound": {
			func() { m.Task.Groups = problem.Flat("", []int{5}, 1, false) },
			func() { m.Task.Groups = &problem.Group{Needs: []*problem.Group{nil}} },
			func() { m.Task.Groups, m.Needs = new(problem.Group), []groupNeed{{Group: 1}} },
			func() { m.Task.Groups, m.Needs = new(problem.Group), []groupNeed{{Needed: -1}} },
			func() { m.Limits.Memory = -1 },
			func() { m.Settings.Languages["c"] = languageSettings{FirstLine: "(", TimeFactor: 1, MemoryFactor: 1} },
		},
		"does not offer": {func() { j.Languages = []string{"c"} }},
	} {
		for i, change := range changes {
			at := address{queue, s.batch, randomName()}
			j = job{Code: lang.Code{Path: "sum"}, Files: trees{"sum": {Hash: program}}, Name: at.id}
			m = soundManifest()
			m.Tests[0].Input, m.Tests[0].Answer, m.Tests[0].Key = input, output, at.id
			change()
			j.Manifest = put(encode(m))
			must(t, c.publish(t.Context(), at.job(), encode(j)))
			a := answerAt(t, c, at)
			if a.Result != nil && a.Result.Verdict == runner.JE {
				a.Failure = a.Result.Message
			}
			accepted := a.Result != nil && a.Result.Verdict == runner.AC
			if !strings.Contains(a.Failure, want) || accepted != (want == "") {
				t.Errorf("change %d gives %+v, want the failure %q", i, a, want)
			}
		}
	}
	if _, err := os.Lstat(r.path("escaped")); err == nil {
		t.Error("a job wrote outside the cache")
	}
}
