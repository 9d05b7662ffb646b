package cluster

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/nats-io/nats.go"
)

// A guard is a dialer that keeps the judge from servers beyond loopback that let
// anyone in. The client dials through it each time, so it also sees a server that
// comes back changed, and those that a cluster announces.
//
// What a server says of itself does not settle the matter: with no_auth_user it
// takes credentials, and does as well without. So the guard tries to get in with none.
type guard struct {
	dial     dialer
	template url.URL // has the scheme and path of the address to try
	// found is the error for a server that was found to be open.
	found atomic.Pointer[error]
}

type dialer func(network, address string) (net.Conn, error)

func (d dialer) Dial(network, address string) (net.Conn, error) { return d(network, address) }

func newGuard(s Server, first url.URL) *guard {
	g := &guard{dial: s.dial, template: url.URL{Scheme: "nats", Path: first.Path}}
	if g.dial == nil {
		g.dial = (&net.Dialer{Timeout: connectTimeout}).Dial
	}
	if strings.HasPrefix(first.Scheme, "ws") {
		g.template.Scheme = first.Scheme
	}
	if first.Scheme == "ws" && s.CA+s.Cert != "" { // for which the client uses TLS
		g.template.Scheme = "wss"
	}
	return g
}

func (g *guard) Dial(network, address string) (net.Conn, error) {
	conn, err := g.dial(network, address)
	if err != nil {
		return nil, err
	}
	// A name may stand for several machines. The one that is tried is the one to use.
	machine := conn.RemoteAddr().String()
	if at, err := netip.ParseAddrPort(machine); err == nil && at.Addr().IsLoopback() {
		return conn, nil
	}
	conn.Close()
	// A server that hangs up very quickly leaves its reason unread. To do so each time is to refuse.
	const mostTries = 10
	for range mostTries {
		if err = g.try(address, machine); !errors.Is(err, syscall.EPIPE) {
			break
		}
	}
	if err != nil && !errors.Is(err, syscall.EPIPE) {
		return nil, err
	}
	return g.dial(network, machine)
}

// try returns nil only if the server turns away a client that has no credentials.
func (g *guard) try(address, machine string) error {
	target := g.template
	target.Host = address
	options := []nats.Option{
		nats.SetCustomDialer(dialer(func(network, _ string) (net.Conn, error) { return g.dial(network, machine) })),
		nats.SkipHostLookup(), nats.NoReconnect(), nats.IgnoreDiscoveredServers(), nats.Timeout(connectTimeout),
	}
	conn, err := nats.Connect(target.String(), options...)
	if isUntrusted(err) { // which would not stop a stranger, and this client has nothing to lose
		options = append(options, nats.Secure(&tls.Config{InsecureSkipVerify: true}))
		conn, err = nats.Connect(target.String(), options...)
	}
	switch {
	case err == nil:
		conn.Close()
		err = fmt.Errorf("the NATS server at %s lets in anyone, who could read the tests and forge results: %s; "+
			"if you trust all who can reach it, add --allow-open-server", address, ServerAdvice)
		g.found.Store(&err)
	case isUnauthorized(err) || isEndedByTLS(err):
		return nil
	}
	return err
}

// checkAll tries each server that a client knows, as all of a cluster serve the same streams.
func (g *guard) checkAll(conn *nats.Conn) {
	var trying sync.WaitGroup
	for _, server := range conn.Servers() {
		trying.Go(func() {
			_, address, _ := strings.Cut(server, "://")
			if conn, err := g.Dial("tcp", address); err == nil {
				conn.Close()
			}
		})
	}
	trying.Wait()
}

// objection returns an error once any server has been found open.
func (g *guard) objection() error {
	if err := g.found.Load(); err != nil {
		return *err
	}
	return nil
}

func isUntrusted(err error) bool {
	_, is := errors.AsType[*tls.CertificateVerificationError](err)
	return is
}

func isUnauthorized(err error) bool {
	words := strings.ToLower(err.Error())
	return strings.Contains(words, "authoriz") || strings.Contains(words, "authentic")
}

// isEndedByTLS reports whether a server hung up as one does that wants a client's certificate.
func isEndedByTLS(err error) bool {
	network, ok := errors.AsType[net.Error](err)
	if ok && network.Timeout() {
		return false
	}
	return strings.Contains(err.Error(), "remote error: tls") || errors.Is(err, nats.ErrTLS)
}
