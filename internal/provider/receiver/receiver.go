// Package receiver sends to an address that an administrator has typed in or approved, for webhooks, notifications and plugins.
// It keeps such an address from being a way into this computer or its network: each send looks the name
// up once, holds the answers to the rules, connects to an answer that passed, and follows no redirect.
package receiver

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"time"

	"github.com/alcove-library/alcove/internal/platform/problem"
)

const (
	sendWithin = 15 * time.Second
	// connectWithin leaves time for a name's next address.
	connectWithin = 5 * time.Second
)

// Network is how receivers are reached. Its zero value is the machine's own.
type Network struct {
	// AllowLoopback lets this computer count as a private address.
	AllowLoopback bool
	Resolve       func(ctx context.Context, host string) ([]netip.Addr, error)
	Dial          func(context.Context, netip.AddrPort) (net.Conn, error)
	Roots         *x509.CertPool
}

// Client sends under the address rules.
type Client struct {
	network Network
	agent   string
}

// New returns a Client that calls itself that version of Alcove.
func New(network Network, version string) *Client {
	if network.Resolve == nil {
		network.Resolve = func(ctx context.Context, host string) ([]netip.Addr, error) {
			return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
		}
	}
	if network.Dial == nil {
		network.Dial = func(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "tcp", to.String())
		}
	}
	return &Client{network, "Alcove/" + version}
}

// Outcome is how a send went.
type Outcome struct {
	Delivered bool
	// Status is zero if the receiver did not answer.
	Status int
	// Result is a few plain words, with nothing of the address or of the receiver's reply.
	Result string
	Took   time.Duration
}

// Post sends body, as JSON unless header says otherwise. Only the status of the reply is read.
func (c *Client) Post(ctx context.Context, to Address, header http.Header, body []byte) Outcome {
	began := time.Now()
	status, err := c.post(ctx, to, header, body)
	outcome := Outcome{Delivered: status/100 == 2, Status: status, Result: fmt.Sprint("HTTP ", status), Took: time.Since(began)}
	switch {
	case err != nil:
		outcome.Result = InWords(err)
	case status/100 == 3:
		outcome.Result += ", a redirect, which is not followed"
	}
	return outcome
}

func (c *Client) post(ctx context.Context, to Address, header http.Header, body []byte) (status int, err error) {
	ctx, cancel := context.WithTimeout(ctx, sendWithin)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, to.URL.String(), bytes.NewReader(body))
	if err != nil {
		return 0, err
	}
	request.Header.Set("Content-Type", "application/json")
	for name, values := range header {
		request.Header[name] = values
	}
	reply, err := c.Do(request, to.Private)
	if err != nil {
		return 0, err
	}
	reply.Body.Close()
	return reply.StatusCode, nil
}

// Do sends one request, to a private network only if private is set. A redirect is returned as the reply.
func (c *Client) Do(request *http.Request, private bool) (*http.Response, error) {
	if request.UserAgent() == "" {
		request.Header.Set("User-Agent", c.agent)
	}
	client := http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		// It takes no proxy from the environment, since a proxy would look the name up for itself.
		Transport: &http.Transport{
			DialContext: func(_ context.Context, _, hostAndPort string) (net.Conn, error) {
				return c.connect(request.Context(), hostAndPort, Address{request.URL, private})
			},
			TLSClientConfig: &tls.Config{RootCAs: c.network.Roots}, DisableKeepAlives: true, MaxResponseHeaderBytes: 64 << 10,
		},
	}
	return client.Do(request)
}

var errUnknownName = problem.Invalid("The receiver's name was not found")

// connect tries each address of the host that the rules allow.
func (c *Client) connect(ctx context.Context, hostAndPort string, to Address) (net.Conn, error) {
	host, portText, err := net.SplitHostPort(hostAndPort)
	port, failure := strconv.ParseUint(portText, 10, 16)
	if err = cmp.Or(err, failure); err != nil {
		return nil, err
	}
	literal, err := netip.ParseAddr(host)
	addresses := []netip.Addr{literal}
	if err != nil {
		if addresses, err = c.network.Resolve(ctx, host); err != nil || len(addresses) == 0 {
			return nil, errUnknownName
		}
	}
	err = c.refusal(addresses[0], to)
	for _, address := range slices.DeleteFunc(slices.Clone(addresses), func(a netip.Addr) bool { return c.refusal(a, to) != nil }) {
		dialling, cancel := context.WithTimeout(ctx, connectWithin)
		var conn net.Conn
		conn, err = c.network.Dial(dialling, netip.AddrPortFrom(address.Unmap(), uint16(port)))
		if cancel(); err == nil {
			return conn, nil
		}
	}
	return nil, err
}

// InWords says why a send failed, with nothing of its address.
func InWords(err error) string {
	if refusal, worded := errors.AsType[*problem.Problem](err); worded {
		return refusal.Sentence
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return "The receiver's certificate is not trusted"
	}
	switch {
	case errors.Is(err, http.ErrSchemeMismatch):
		return "The receiver does not speak HTTPS"
	case errors.Is(err, context.DeadlineExceeded):
		return "The receiver did not answer in time"
	}
	return "The receiver could not be reached"
}
