package web

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"
	"time"

	"golang.org/x/net/websocket"
)

// This file starts browsers, and speaks WebDriver BiDi to them.

type object = map[string]any

const (
	origin   = "http://localhost"
	patience = 30 * time.Second
)

// A browser starts when it is first needed, and serves one test at a time.
type browser struct {
	name     string
	programs []string // the first that is on PATH is used
	// prepare returns the program's arguments, and the session's capabilities.
	prepare func(home string) (args []string, capabilities object, _ error)

	process *exec.Cmd
	home    string
	socket  *websocket.Conn
	replies *json.Decoder
	tab     struct{ Context string } // one serves every test, as each costs a process
	calls   int
	events  []event // those that came during calls
}

type event struct {
	Method string
	Params struct {
		Text    string
		Request struct{ URL string }
	}
}

var (
	chromium = &browser{name: "Chromium", programs: []string{"chromedriver"}, prepare: prepareChromium}
	firefox  = &browser{name: "Firefox", programs: []string{"firefox-esr", "firefox"}, prepare: prepareFirefox}
)

func prepareChromium(home string) ([]string, object, error) {
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND",
		"--user-data-dir=" + home,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	return []string{"--port=0", "--allowed-origins=" + origin}, object{"goog:chromeOptions": object{"args": args}}, nil
}

// Remote control switches off most of Firefox's own traffic, but only once it has started.
const firefoxPreferences = `user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("app.normandy.enabled", false);
user_pref("app.update.disabledForTesting", true);
user_pref("extensions.update.enabled", false);
user_pref("datareporting.healthreport.uploadEnabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("toolkit.telemetry.enabled", false);
user_pref("dom.push.connection.enabled", false);
`

func prepareFirefox(home string) ([]string, object, error) {
	args := []string{
		"--headless", "--offline", "--no-remote", "--profile", home,
		"--remote-debugging-port=0", "--remote-allow-origins=" + origin,
	}
	return args, object{}, os.WriteFile(filepath.Join(home, "user.js"), []byte(firefoxPreferences), 0o644)
}

func TestMain(m *testing.M) {
	m.Run()
	chromium.stop()
	firefox.stop()
}

func (b *browser) need(t testing.TB) {
	if b.socket != nil {
		return
	}
	for _, name := range b.programs {
		if path, err := exec.LookPath(name); err == nil {
			if err := b.start(path); err != nil {
				b.stop()
				t.Fatalf("%s does not start: %v", name, err)
			}
			return
		}
	}
	if os.Getenv("CI") == "" {
		t.Skip(b.programs[0], "is not on PATH")
	}
	t.Fatal(b.programs[0], "is not on PATH")
}

var listening = regexp.MustCompile(`(?:BiDi listening on ws://127.0.0.1:|started successfully on port )(\d+)`)

func (b *browser) start(path string) (err error) {
	if b.home, err = os.MkdirTemp("", "browser"); err != nil {
		return err
	}
	args, capabilities, err := b.prepare(b.home)
	if err != nil {
		return err
	}
	process := exec.Command(path, args...)
	process.Env = append(os.Environ(), "HOME="+b.home, "TMPDIR="+b.home)
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	output, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	process.Stderr = process.Stdout
	if err := process.Start(); err != nil {
		return err
	}
	b.process = process
	defer time.AfterFunc(2*patience, func() { output.Close() }).Stop()
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if port := listening.FindStringSubmatch(lines.Text()); port != nil {
			go io.Copy(io.Discard, output)
			return b.connect(port[1], capabilities)
		}
	}
	return errors.New("it named no port")
}

func (b *browser) connect(port string, capabilities object) (err error) {
	if b.socket, err = websocket.Dial("ws://127.0.0.1:"+port+"/session", "", origin); err != nil {
		return err
	}
	b.replies = json.NewDecoder(b.socket)
	if err := b.call("session.new", object{"capabilities": object{"alwaysMatch": capabilities}}, nil); err != nil {
		return err
	}
	const violations = "() => addEventListener('securitypolicyviolation', e => console.error(e.violatedDirective))"
	if err := b.call("browsingContext.create", object{"type": "tab"}, &b.tab); err != nil {
		return err
	}
	events := []string{"log.entryAdded", "network.beforeRequestSent"}
	return errors.Join(
		b.call("session.subscribe", object{"events": events, "contexts": []string{b.tab.Context}}, nil),
		b.call("script.addPreloadScript", object{"functionDeclaration": violations}, nil))
}

func (b *browser) stop() {
	if b.process != nil {
		syscall.Kill(-b.process.Process.Pid, syscall.SIGKILL)
		b.process.Wait()
	}
	os.RemoveAll(b.home)
	b.process, b.socket = nil, nil
}

// call sends a command, and decodes its result unless that is nil.
func (b *browser) call(method string, params object, result any) error {
	b.calls++
	b.socket.SetDeadline(time.Now().Add(patience))
	if err := websocket.JSON.Send(b.socket, object{"id": b.calls, "method": method, "params": params}); err != nil {
		return err
	}
	for {
		var reply struct {
			event
			Type, Error, Message string
			Result               json.RawMessage
		}
		switch err := b.replies.Decode(&reply); {
		case err != nil:
			return fmt.Errorf("%s: %w", method, err)
		case reply.Type == "event":
			b.events = append(b.events, reply.event)
		case reply.Error != "":
			return fmt.Errorf("%s: %s: %s", method, reply.Error, reply.Message)
		case result == nil:
			return nil
		default:
			return json.Unmarshal(reply.Result, result)
		}
	}
}
