package cluster

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/nats-io/nats.go"

	"cairn/judge/internal/fault"
)

// ServerAdvice says how to start a server.
const ServerAdvice = `put 'authorization { user: judge, password: "SECRET" }' in nats.conf, ` +
	`run 'nats-server -js -c nats.conf', and set NATS_USER and NATS_PASSWORD for the judge`

// A Server says how to reach a NATS server. No error or log repeats its secrets.
type Server struct {
	// URL is one address, or several with commas between. There is no default.
	URL                   string
	User, Password, Token string
	// These are files.
	Credentials, NKey, CA, Cert, Key string
	// AllowOpen accepts a server beyond loopback that asks for no credentials.
	AllowOpen bool

	dial dialer // in place of the network
}

// Files returns those that programs must not read.
func (s Server) Files() []string {
	files := []string{s.Credentials, s.NKey, s.CA, s.Cert, s.Key}
	return slices.DeleteFunc(files, func(file string) bool { return file == "" })
}

// addresses refuses whatever the NATS library would read as its default address, or might
// take part of a password for a host.
func (s Server) addresses() (addresses []*url.URL, err error) {
	for word := range strings.SplitSeq(s.URL, ",") {
		word = strings.TrimSpace(word)
		if !strings.Contains(s.URL, ",") && !strings.Contains(word, "://") {
			word = "nats://" + word
		}
		u, err := url.Parse(word)
		if err != nil || u.Hostname() == "" || strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") ||
			!slices.Contains([]string{"nats", "tls", "ws", "wss"}, u.Scheme) {
			return nil, errors.New("--nats is not an address like nats://HOST:4222 or tls://HOST:4222; " +
				"a password with punctuation is best given in NATS_PASSWORD")
		}
		addresses = append(addresses, u)
	}
	return addresses, nil
}

// publicName returns the addresses without credentials.
func publicName(addresses []*url.URL) string {
	var names []string
	for _, u := range addresses {
		names = append(names, u.Scheme+"://"+u.Host)
	}
	return strings.Join(names, ",")
}

// options returns the library's options for the credentials and for TLS.
func (s Server) options() (options []nats.Option, err error) {
	for _, file := range s.Files() {
		if _, err := os.Stat(file); err != nil {
			return nil, fault.About(file, "a file for the NATS server's credentials or TLS cannot be read: %w", err)
		}
	}
	if (s.Cert == "") != (s.Key == "") {
		return nil, errors.New("a client certificate needs both --tlscert and --tlskey")
	}
	options = append(options, nats.UserInfo(s.User, s.Password), nats.Token(s.Token))
	if s.Credentials != "" {
		options = append(options, nats.UserCredentials(s.Credentials))
	}
	if s.NKey != "" {
		option, err := nats.NkeyOptionFromSeed(s.NKey)
		if err != nil {
			return nil, fault.Of(s.NKey, "holds no seed of a user's NKey: %w", err)
		}
		options = append(options, option)
	}
	if s.CA != "" {
		options = append(options, nats.RootCAs(s.CA))
	}
	if s.Cert != "" {
		options = append(options, nats.ClientCert(s.Cert, s.Key))
	}
	return options, nil
}

// explainRefusal words the failure of a first connection.
func explainRefusal(name string, err error) error {
	_, network := errors.AsType[net.Error](err)
	switch {
	case isUntrusted(err):
		return fmt.Errorf("the NATS server at %s is not trusted (%w): "+
			"give its authority's certificate with --tlsca, and use a host name that its own has", name, err)
	case isUnauthorized(err):
		return fmt.Errorf("the NATS server at %s refused the credentials (%w): "+
			"set NATS_USER and NATS_PASSWORD, or NATS_TOKEN, or give --creds or --nkey", name, err)
	case errors.Is(err, nats.ErrSecureConnWanted):
		return fmt.Errorf("the NATS server at %s does not offer TLS: "+
			"start it with --tls, --tlscert and --tlskey", name)
	case isEndedByTLS(err):
		return fmt.Errorf("the NATS server at %s ended the TLS connection (%w): "+
			"if it verifies clients, give --tlscert and --tlskey", name, err)
	case errors.Is(err, nats.ErrNoServers):
		return fmt.Errorf("no NATS server answers at %s; to start one there, %s", name, ServerAdvice)
	case network:
		return fmt.Errorf("no NATS server answers at %s (%w); to start one there, %s", name, err, ServerAdvice)
	}
	return fmt.Errorf("cannot use %s (%w): check the credentials' files, and that a NATS server runs there", name, err)
}
