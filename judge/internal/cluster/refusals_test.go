package cluster

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"

	"cairn/judge/internal/config"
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
		"nats://ann:12/secret@queue": "", "nats://ann:sec#ret@queue": "", "nats://sec,ret@queue": "", "nats://ann:%secret@queue": "",
	} {
		got, err := Server{URL: address}.name()
		if got != want || (err == nil) != (want != "") || err != nil && strings.Contains(err.Error(), "sec") {
			t.Errorf("%q is shown as %q (%v), want %q", address, got, err, want)
		}
	}
}

func TestCredentialsAndTLS(t *testing.T) {
	const password = "hunter2-secret"
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	must(t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	must(t, err)
	user, err := nkeys.CreateUser()
	must(t, err)
	seed, _ := user.Seed()
	public, _ := user.PublicKey()
	keys := &rig{t: t, dir: t.TempDir()}
	keys.write(files{
		"cert": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})),
		"key":  string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})), "seed": string(seed),
	})
	r := newRig(t, func(o *server.Options) {
		needed := []string{"cairn.>", "$JS.>", "$O.>", "_INBOX.>"}
		allowed := &server.Permissions{Publish: &server.SubjectPermission{Allow: needed}, Subscribe: &server.SubjectPermission{Allow: needed}}
		o.Users, o.Nkeys = []*server.User{{Username: "ann", Password: password, Permissions: allowed}}, []*server.NkeyUser{{Nkey: public}}
		o.TLSConfig, err = server.GenTLSConfig(&server.TLSConfigOpts{CertFile: keys.path("cert"), KeyFile: keys.path("key"), CaFile: keys.path("cert"), Verify: true})
		o.TLSTimeout, o.AuthTimeout = 60, 60
		must(t, err)
	})
	secure := []string{"--tlsca", keys.path("cert"), "--tlscert", keys.path("cert"), "--tlskey", keys.path("key")}
	as := func(password string, flags ...string) []string {
		return append([]string{"--nats", strings.Replace(r.url, "nats://", "tls://ann:"+password+"@", 1)}, flags...)
	}
	output := r.bothFail(as(password), "is not trusted", "--tlsca") +
		r.bothFail(as(password, secure[:2]...), "--tlscert") +
		r.bothFail(as("wrong-secret", secure...), "refused the credentials")

	processes := []*process{r.worker("by-address", as(password, secure...)...), r.worker("by-key", append(secure, "--nkey", keys.path("seed"))...)}
	r.env = []string{"NATS_USER=ann", "NATS_PASSWORD=" + password, "NATS_CA=" + secure[1], "NATS_CERT=" + secure[3], "NATS_KEY=" + secure[5]}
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
	if len(unjudged) != 1 || !strings.Contains(unjudged[0].Reason, "plain has no C toolchain") || !strings.Contains(unjudged[0].Reason, "odd has other commands under languages.c") {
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
	if report := r.grade("--isolation", "none").report(0, "RE"); report.Isolation == "none" || report.Results[0].Isolation != report.Isolation {
		t.Errorf("the isolation is %s, and the result's %s", report.Isolation, report.Results[0].Isolation)
	}
	level := offerOn(t, r.link()).By.Isolation
	confined.kill()

	r.worker("trusting", "--isolation", "none")
	grading := r.grade()
	if report := grading.report(0, "AC"); report.Isolation != "none" {
		t.Errorf("the isolation is %s", report.Isolation)
	}
	grading.wantSaid("programs ran unconfined on some workers (trusting)")
	if unjudged := r.grade("--isolation", string(level), "--wait", "500ms").report(0, "").Unjudged; len(unjudged) != 1 {
		t.Errorf("unjudged: %+v", unjudged)
	}
}

func TestAnotherVersionIsAClearError(t *testing.T) {
	r := newRig(t)
	r.submit("ann")
	l := r.link()
	old := nats.Header{versionHeader: {"0/old"}, nameHeader: {"relic"}}
	_, err := l.conn.Subscribe(rollSubject, func(*nats.Msg) { l.conn.PublishMsg(&nats.Msg{Subject: offerSubject, Header: old}) })
	must(t, err)
	must(t, l.conn.Flush())
	r.grade().wantStatus(2).wantSaid("the worker relic has message version 0/old", "install the same build")

	r.worker("current")
	grading := r.grade()
	grading.report(0, "AC")
	grading.wantSaid("warning: the worker relic has message version 0/old")

	at := address{offerOn(t, l).Queue, "batch", "ticket"}
	_, err = l.js.PublishMsg(t.Context(), &nats.Msg{Subject: at.job(), Header: old})
	must(t, err)
	if a := answerAt(t, l, at); !strings.Contains(a.Fault, "has version 0/old") {
		t.Errorf("the answer is %+v", a)
	}
}

func answerAt(t *testing.T, l *link, at address) (a answer) {
	eventually(t, "an answer", func() bool {
		message, err := l.last(t.Context(), l.results, at.result())
		return err == nil && message != nil && read(message.Header, message.Data, &a) == nil
	})
	return a
}

func TestAWorkerRefusesJobsThatNoBatchWrites(t *testing.T) {
	r := newRig(t)
	r.write(files{"home/private": shell + adds})
	r.worker("only")
	l := r.link()
	queue, s := offerOn(t, l).Queue, &store{link: l, batch: "batch"}
	must(t, s.create(t.Context()))
	put := func(data []byte) string {
		must(t, s.put(t.Context(), hashOf(data), bytes.NewReader(data), int64(len(data))))
		return hashOf(data)
	}
	program, input, output := put([]byte(shell+adds)), put([]byte("1 2\n")), put([]byte("3\n"))
	private, outside := r.path("home/private"), strings.Repeat("../", 30)+r.path("escaped")
	for ticket, c := range map[string]struct {
		change func(*job, *manifest)
		want   string
	}{
		"sound":    {func(*job, *manifest) {}, ""},
		"source":   {func(j *job, _ *manifest) { j.Code.Path = private }, "does not carry it"},
		"beside":   {func(j *job, _ *manifest) { j.Code.Beside = []string{private} }, "does not carry it"},
		"included": {func(_ *job, m *manifest) { m.Task.Included = map[string]string{"": r.path("home")} }, "does not carry it"},
		"checker":  {func(_ *job, m *manifest) { m.Task.Checker = &problem.Checker{Code: lang.Code{Path: private}} }, "does not carry it"},
		"grader":   {func(_ *job, m *manifest) { m.Task.Groups = &problem.Group{Grader: lang.Code{Path: private}} }, "does not carry it"},
		"files":    {func(_ *job, m *manifest) { m.Tests[0].Files = map[string]string{"x": private} }, "does not carry it"},
		"place": {func(_ *job, m *manifest) {
			m.Tests[0].Files, m.Files = map[string]string{outside: "x"}, trees{"x": {Hash: input}}
		}, "not a name inside"},
		"read":    {func(_ *job, m *manifest) { m.Task.OutputFile = private }, "not a name inside"},
		"written": {func(_ *job, m *manifest) { m.Task.InputFile = outside }, "not a name inside"},
		"input":   {func(_ *job, m *manifest) { m.Tests[0].Input = private }, "garbled"},
		"name":    {func(j *job, _ *manifest) { j.Files["sum"] = tree{Files: map[string]string{outside: program}} }, "outside its folder"},
		"base":    {func(j *job, _ *manifest) { j.Code.Path, j.Files[".."] = "..", tree{Hash: program} }, "outside its folder"},
		"member":  {func(_ *job, m *manifest) { m.Task.Groups = problem.Flat("", []int{5}, 1, false) }, "not sound"},
		"limits":  {func(_ *job, m *manifest) { m.Limits.Memory = -1 }, "not sound"},
		"pattern": {func(_ *job, m *manifest) {
			m.Settings.Languages["c"] = languageTerms{FirstLine: "(", TimeFactor: 1, MemoryFactor: 1}
		}, "not sound"},
		"language": {func(j *job, _ *manifest) { j.Needs = []string{"c"} }, "does not offer"},
	} {
		m := manifest{
			Task: problem.Task{ID: "sum"}, Tests: []madeTest{{TestRules: problem.TestRules{Name: "1"}, Input: input, Answer: output, Key: ticket}},
			Settings: settingsOf(config.Default()), Limits: config.Default().Limits,
		}
		j := job{Code: lang.Code{Path: "sum"}, Files: trees{"sum": {Hash: program}}, Name: ticket}
		c.change(&j, &m)
		j.Manifest = put(encode(m))
		at := address{queue, s.batch, ticket}
		must(t, l.publish(t.Context(), at.job(), encode(j)))
		a := answerAt(t, l, at)
		if a.Result != nil && a.Result.Verdict == runner.JE {
			a.Fault = a.Result.Message
		}
		if !strings.Contains(a.Fault, c.want) || (c.want == "") != (a.Result != nil && a.Result.Verdict == runner.AC) {
			t.Errorf("%s: the answer is %+v, want the fault %q", ticket, a, c.want)
		}
	}
	if _, err := os.Lstat(r.path("escaped")); err == nil {
		t.Error("a job wrote outside the cache")
	}
}
