package cluster

import (
	"fmt"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

// A farAway is a network of servers on loopback that seem to be beyond it. It can
// reach no others.
type farAway struct {
	t     *testing.T
	mu    sync.Mutex
	hosts map[string]string // their real addresses, by name
}

type farConn struct {
	net.Conn
	name string
}

type farAddress string

func (farAddress) Network() string     { return "tcp" }
func (a farAddress) String() string    { return string(a) }
func (c farConn) RemoteAddr() net.Addr { return farAddress(c.name + ":4222") }

func newFarAway(t *testing.T) *farAway {
	t.Parallel()
	return &farAway{t: t, hosts: map[string]string{}}
}

func (f *farAway) dial(network, address string) (net.Conn, error) {
	name, _, _ := net.SplitHostPort(address)
	f.mu.Lock()
	real := f.hosts[name]
	f.mu.Unlock()
	if real == "" {
		return nil, fmt.Errorf("%s: connection refused", name)
	}
	conn, err := net.Dial(network, real)
	return farConn{conn, name}, err
}

func (f *farAway) start(name, text string, change ...func(*server.Options)) *server.Server {
	o := &server.Options{}
	must(f.t, o.ProcessConfigString("max_connections: 100\n"+text))
	o.Host, o.Port, o.NoSigs, o.NoLog = "127.0.0.1", server.RANDOM_PORT, true, true
	o.ClientAdvertise, o.TLSTimeout, o.AuthTimeout = name+":4222", 60, 60
	for _, change := range change {
		change(o)
	}
	s, err := server.NewServer(o)
	must(f.t, err)
	f.t.Cleanup(s.Shutdown)
	f.mu.Lock()
	defer f.mu.Unlock()
	s.Start()
	if !s.ReadyForConnections(time.Minute) {
		f.t.Fatal("the server did not start")
	}
	f.hosts[name] = s.Addr().String()
	if o.Websocket.Port != 0 {
		f.hosts[name] = fmt.Sprint("127.0.0.1:", o.Websocket.Port)
	}
	return s
}

func (f *farAway) connect(s Server) (*client, error) {
	s.User, s.Password, s.dial = "ann", "secret", f.dial
	c, err := connect(s, "test", time.Minute, func(bool) {})
	if err == nil {
		f.t.Cleanup(c.conn.Close)
	}
	return c, err
}

func wantOpen(t *testing.T, err error, name string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), name+":4222 lets in anyone") ||
		!strings.Contains(err.Error(), "--allow-open-server") {
		t.Errorf("%s is not refused as open: %v", name, err)
	}
}

const withPassword = "authorization { user: ann, password: secret }\n"

func TestAServerBeyondLoopbackMustAskForCredentials(t *testing.T) {
	f := newFarAway(t)
	const users = "authorization { users: [{user: ann, password: secret}, {user: guest, password: x}] }\n"
	f.start("closed.invalid", withPassword)
	_, err := f.connect(Server{URL: "closed.invalid"})
	must(t, err)
	for name, text := range map[string]string{
		"open.invalid":  "",
		"guest.invalid": users + "no_auth_user: guest",
		// This one says that it requires credentials, and does not.
		"system.invalid": "accounts { $SYS { users: [{user: ann, password: secret}] } }",
	} {
		s := f.start(name, text)
		_, err := f.connect(Server{URL: name})
		wantOpen(t, err, name)
		seen, err := s.Connz(&server.ConnzOptions{State: server.ConnAll})
		must(t, err)
		for _, client := range seen.Conns {
			if client.Name != "" || client.InMsgs > 0 {
				t.Errorf("%s got %d messages from %q", name, client.InMsgs, client.Name)
			}
		}
		_, err = f.connect(Server{URL: "nats://closed.invalid,nats://" + name})
		wantOpen(t, err, name)
		_, err = f.connect(Server{URL: name, AllowOpen: true})
		must(t, err)
	}
	_, err = f.connect(Server{URL: "nats://closed.invalid,nats://absent.invalid"})
	must(t, err)
}

func TestAServerIsTriedOverWebSocketsToo(t *testing.T) {
	f := newFarAway(t)
	const socket = `websocket { listen: "127.0.0.1:-1", no_tls: true, advertise: "queue.invalid:4222" }` + "\n"
	f.start("queue.invalid", socket+withPassword)
	_, err := f.connect(Server{URL: "ws://queue.invalid:4222"})
	must(t, err)
	f.start("queue.invalid", socket)
	_, err = f.connect(Server{URL: "ws://queue.invalid:4222"})
	wantOpen(t, err, "queue.invalid")
}

func TestAnOpenServerOfAClusterIsRefused(t *testing.T) {
	f := newFarAway(t)
	const cluster = `cluster { name: one, listen: "127.0.0.1:-1" }` + "\n"
	seed := f.start("closed.invalid", withPassword+cluster)
	before, err := f.connect(Server{URL: "closed.invalid"})
	must(t, err)
	f.start("open.invalid", cluster, func(o *server.Options) {
		o.Routes = server.RoutesFromStr("nats://" + seed.ClusterAddr().String())
	})
	eventually(t, "the refusal", func() bool { return before.broken() != nil })
	wantOpen(t, before.broken(), "open.invalid")
	_, err = f.connect(Server{URL: "closed.invalid"})
	wantOpen(t, err, "open.invalid")
}

func TestAServerThatComesBackOpenIsRefused(t *testing.T) {
	f := newFarAway(t)
	first := f.start("queue.invalid", withPassword)
	c, err := f.connect(Server{URL: "queue.invalid"})
	must(t, err)
	f.start("queue.invalid", "")
	first.Shutdown()
	eventually(t, "the refusal", func() bool { return c.broken() != nil })
	wantOpen(t, c.broken(), "queue.invalid")
	if c.conn.IsConnected() {
		t.Error("the judge has connected to it")
	}
}

func TestTLSCountsAsCredentialsOnlyIfItVerifiesClients(t *testing.T) {
	f := newFarAway(t)
	cert, key := newCertificate(t)
	verified := Server{URL: "tls://queue.invalid", CA: cert, Cert: cert, Key: key}
	for _, c := range []struct {
		text         string
		verify, open bool
	}{{"", false, true}, {"", true, false}, {withPassword, false, false}, {"allow_non_tls: true", true, true}} {
		secure, err := server.GenTLSConfig(&server.TLSConfigOpts{
			CertFile: cert, KeyFile: key, CaFile: cert, Verify: c.verify,
		})
		must(t, err)
		f.start("queue.invalid", c.text, func(o *server.Options) { o.TLSConfig = secure })
		if _, err := f.connect(verified); c.open {
			wantOpen(t, err, "queue.invalid")
		} else if err != nil {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
