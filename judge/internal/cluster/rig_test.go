package cluster

import (
	"bytes"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"cairn/judge/internal/grade"
	"cairn/runner/sandbox"
)

// The tests run the real command. They are here and not beside it, so that its
// own tests, which start it thousands of times, need not link a server.

var binaries string

var inCI = os.Getenv("CI") != ""

// onlyInCI marks a test that is slow, or that varies one which always runs.
func onlyInCI(t *testing.T) {
	if !inCI {
		t.Skip("runs when CI is set")
	}
}

func TestMain(m *testing.M) {
	var err error
	if binaries, err = os.MkdirTemp("", "judge-cluster-test-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binaries)
	if !inCI {
		flag.Set("test.parallel", "8") // the tests mostly wait
	}
	m.Run()
}

var buildJudge = sync.OnceValue(func() error {
	// What a test has looked at is what 'go test' watches for changes.
	sources, _ := filepath.Glob("../../*.go")
	for _, source := range sources {
		os.Stat(source)
	}
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s", "-o", binaries, "cairn/judge")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	return os.Chmod(binaries, 0o755)
})

var confinement = sync.OnceValue(func() error {
	pool, err := sandbox.Open(sandbox.Options{Slots: 1})
	if err == nil {
		pool.Close()
	}
	return err
})

// need skips a test on an error, or fails it in CI.
func need(t testing.TB, err error) {
	t.Helper()
	if err != nil && !inCI {
		t.Skip(err)
	}
	must(t, err)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually waits for something to become true.
func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting for %s", what)
		}
	}
}

type files map[string]string

const (
	shell = "#!/bin/sh\n"
	adds  = "read a b; echo $((a + b))\n"
)

// A rig is a server of its own, a workspace with the problem sum, and processes.
type rig struct {
	t       testing.TB
	dir     string
	options *server.Options
	server  *server.Server
	url     string
	env     []string // for every process
}

func newRig(t testing.TB, configure ...func(*server.Options)) *rig {
	if test, ok := t.(*testing.T); ok {
		test.Parallel()
	}
	need(t, confinement())
	must(t, buildJudge())
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, errors.Join(err, os.Chmod(dir, 0o755), os.Chmod(filepath.Dir(dir), 0o755)))
	r := &rig{t: t, dir: dir, options: &server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, NoLog: true,
		JetStream: true, StoreDir: filepath.Join(dir, "server"),
	}}
	for _, change := range configure {
		change(r.options)
	}
	r.startServer()
	t.Cleanup(r.stopServer)
	r.write(files{
		"ws/config.toml":             "[limits]\ntime = \"100s\"\n",
		"ws/problems/sum/tests/1.in": "1 2\n", "ws/problems/sum/tests/1.ans": "3\n",
		"gates/keep": "", "home/keep": "",
		"user.toml": fmt.Sprintf("[languages.executable]\nexpose = [%q]\n", r.path("gates")),
	})
	return r
}

func (r *rig) path(name string) string { return filepath.Join(r.dir, name) }

func (r *rig) write(f files) {
	r.t.Helper()
	for name, content := range f {
		must(r.t, os.MkdirAll(filepath.Dir(r.path(name)), 0o755))
		must(r.t, os.WriteFile(r.path(name), []byte(content), 0o644))
	}
}

// submit adds right solutions, each different.
func (r *rig) submit(contestants ...string) {
	for _, name := range contestants {
		r.write(files{"ws/solutions/" + name + "/sum": shell + "# " + name + "\n" + adds})
	}
}

// submitHeld adds a right solution that does not end until release is called.
func (r *rig) submitHeld(name string) (release func()) {
	gate := "gates/" + name
	waits := "until [ -e " + r.path(gate) + " ]; do sleep 0.02; done\n"
	r.write(files{"ws/solutions/" + name + "/sum": shell + waits + adds})
	// A file there would be a new library, after which no stored result holds.
	return func() { must(r.t, os.MkdirAll(r.path(gate), 0o755)) }
}

// startServer starts it, on the same port and store if it ran before.
func (r *rig) startServer() {
	var err error
	r.server, err = server.NewServer(r.options.Clone())
	must(r.t, err)
	r.server.Start()
	if !r.server.ReadyForConnections(time.Minute) {
		r.t.Fatal("the server did not start")
	}
	r.options.Port = r.server.Addr().(*net.TCPAddr).Port
	r.url = "nats://" + r.server.Addr().String()
}

func (r *rig) stopServer() {
	r.server.Shutdown()
	r.server.WaitForShutdown()
}

// client returns a connection of the test's own.
func (r *rig) client() *client {
	c, err := dial(r.t.Context(), Server{URL: r.url}, "test", time.Minute, func(bool) {})
	must(r.t, err)
	r.t.Cleanup(c.conn.Close)
	return c
}

// count returns how many messages a stream has.
func (r *rig) count(c *client, name string) int {
	stream, err := c.js.Stream(r.t.Context(), name)
	must(r.t, err)
	return int(stream.CachedInfo().State.Msgs)
}

// wantTidy checks that the server holds nothing of any batch.
func (r *rig) wantTidy() {
	r.t.Helper()
	state, err := r.server.Jsz(nil)
	must(r.t, err)
	if state.Streams != 2 || state.Messages != 0 {
		r.t.Errorf("the server is left with %d streams and %d messages, want 2 and 0", state.Streams, state.Messages)
	}
}

type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(p)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}

// A process is a judge that was started.
type process struct {
	t              testing.TB
	command        *exec.Cmd
	stdout, stderr transcript
	ended          atomic.Bool
}

// start runs the judge in a folder, with a cache of some name.
func (r *rig) start(dir, cache string, args ...string) *process {
	p := &process{t: r.t, command: exec.CommandContext(r.t.Context(), filepath.Join(binaries, "judge"), args...)}
	p.command.Dir, p.command.Stdout, p.command.Stderr = r.path(dir), &p.stdout, &p.stderr
	for _, setting := range os.Environ() {
		if !strings.HasPrefix(setting, "NATS_") {
			p.command.Env = append(p.command.Env, setting)
		}
	}
	p.command.Env = append(append(p.command.Env, r.env...), "JUDGE_CACHE="+r.path("caches/"+cache),
		"JUDGE_CONFIG="+r.path("user.toml"))
	must(r.t, p.command.Start())
	go func() { p.command.Wait(); p.ended.Store(true) }()
	r.t.Cleanup(func() {
		p.wait()
		if r.t.Failed() {
			r.t.Logf("judge %s\n%s", strings.Join(args, " "), &p.stderr)
		}
	})
	return p
}

// worker starts one with one slot, and waits until it is ready.
func (r *rig) worker(name string, args ...string) *process {
	r.t.Helper()
	usual := []string{"worker", "--nats", r.url, "--name", name, "-j", "1", "--language", "executable"}
	p := r.start("home", name, append(usual, args...)...)
	p.await(" is ready ")
	return p
}

// grade starts to grade the workspace on the workers.
func (r *rig) grade(args ...string) *process {
	return r.start("ws", "grade", append([]string{"grade", "--nats", r.url, "--format", "json"}, args...)...)
}

func (p *process) said(words string) int { return strings.Count(p.stderr.String(), words) }

func (p *process) await(words string) {
	p.t.Helper()
	eventually(p.t, words, func() bool { return p.ended.Load() || p.said(words) > 0 })
	p.wantSaid(words)
}

func (p *process) wantSaid(phrases ...string) {
	p.t.Helper()
	for _, words := range phrases {
		if p.said(words) == 0 {
			p.t.Fatalf("the judge did not say %q:\n%s", words, &p.stderr)
		}
	}
}

func (p *process) signal(signal syscall.Signal) { must(p.t, p.command.Process.Signal(signal)) }

func (p *process) kill() {
	p.signal(syscall.SIGKILL)
	p.wait()
}

func (p *process) wait() (status int) {
	p.t.Helper()
	limit := time.Minute
	if _, benchmark := p.t.(*testing.B); benchmark {
		limit = time.Hour
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	for !p.ended.Load() {
		if !pause(ctx, time.Millisecond) {
			p.t.Fatal("the judge did not end")
		}
	}
	return p.command.ProcessState.ExitCode()
}

func (p *process) wantStatus(want int) *process {
	p.t.Helper()
	if got := p.wait(); got != want {
		p.t.Fatalf("exit status %d, want %d", got, want)
	}
	return p
}

// report waits for the status and the verdicts, and returns the report.
func (p *process) report(status int, verdicts string) (r grade.Report) {
	p.t.Helper()
	must(p.t, json.Unmarshal([]byte(p.wantStatus(status).stdout.String()), &r))
	var got []string
	for _, result := range r.Results {
		got = append(got, result.Verdict.String())
	}
	if strings.Join(got, " ") != verdicts {
		p.t.Fatalf("verdicts %v, want %s", got, verdicts)
	}
	return r
}

// statusOn returns the status of the one worker that there is.
func statusOn(t testing.TB, c *client) status {
	r, err := findWorkers(t.Context(), c, time.Minute, func(string) func() { return func() {} })
	must(t, err)
	return *r.present()[0]
}

// newCertificate writes a self-signed certificate for 127.0.0.1 and queue.invalid, and its key.
func newCertificate(t *testing.T) (certFile, keyFile string) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{
		NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true,
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, DNSNames: []string{"queue.invalid"},
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	must(t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	must(t, err)
	return tempFile(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})),
		tempFile(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}))
}

func tempFile(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, content, 0o644))
	return path
}
