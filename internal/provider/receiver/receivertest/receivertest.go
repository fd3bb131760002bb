// Package receivertest plays the network for package receiver. Its names and addresses are make-believe:
// nothing is looked up, and whatever is dialled, the connection goes to a listener of its own on loopback.
package receivertest

import (
	"bytes"
	"context"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"sync"
	"testing"

	"github.com/alcove-library/alcove/internal/provider/receiver"
)

// URL is a receiver that the rules allow: its name stands for an address that is kept for documentation.
const URL = "https://example.com"

// Request is one that came.
type Request struct {
	Path   string
	Header http.Header
	Body   string
}

// World is a network with one receiver, which is at every address: with TLS on port 443, and without on any other.
type World struct {
	secure, plain *httptest.Server

	mutex    sync.Mutex
	names    map[string][]netip.Addr
	answer   http.HandlerFunc
	dialled  []string
	requests []Request
}

// New returns a World whose receiver takes everything.
func New(t testing.TB) *World {
	w := &World{names: map[string][]netip.Addr{}}
	w.secure, w.plain = httptest.NewTLSServer(http.HandlerFunc(w.receive)), httptest.NewServer(http.HandlerFunc(w.receive))
	t.Cleanup(w.secure.Close)
	t.Cleanup(w.plain.Close)
	w.Name("example.com", "203.0.113.7")
	w.Answer(http.StatusOK)
	return w
}

// Nowhere is a network on which no name is known and nothing connects.
func Nowhere() receiver.Network {
	err := errors.New("this test has no network")
	return receiver.Network{
		Resolve: func(context.Context, string) ([]netip.Addr, error) { return nil, err },
		Dial:    func(context.Context, netip.AddrPort) (net.Conn, error) { return nil, err },
	}
}

// Network leads to the World.
func (w *World) Network() receiver.Network {
	roots := x509.NewCertPool()
	roots.AddCert(w.secure.Certificate())
	return receiver.Network{Resolve: w.resolve, Dial: w.dial, Roots: roots}
}

// Name says what a name stands for from now on.
func (w *World) Name(host string, addresses ...string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.names[host] = nil
	for _, address := range addresses {
		w.names[host] = append(w.names[host], netip.MustParseAddr(address))
	}
}

// Answer has the receiver reply with that status from now on.
func (w *World) Answer(status int) {
	w.AnswerWith(func(reply http.ResponseWriter, _ *http.Request) { reply.WriteHeader(status) })
}

// AnswerWith has a handler reply from now on.
func (w *World) AnswerWith(answer http.HandlerFunc) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.answer = answer
}

// Dialled returns, and forgets, the addresses that a connection was asked for.
func (w *World) Dialled() []string {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	defer func() { w.dialled = nil }()
	return append([]string{}, w.dialled...)
}

// Received returns, and forgets, the requests that came.
func (w *World) Received() []Request {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	defer func() { w.requests = nil }()
	return slices.Clone(w.requests)
}

func (w *World) resolve(_ context.Context, host string) ([]netip.Addr, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.names[host], nil
}

func (w *World) dial(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
	w.mutex.Lock()
	w.dialled = append(w.dialled, to.String())
	w.mutex.Unlock()
	server := w.plain
	if to.Port() == 443 {
		server = w.secure
	}
	return new(net.Dialer).DialContext(ctx, "tcp", server.Listener.Addr().String())
}

func (w *World) receive(reply http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	w.mutex.Lock()
	w.requests = append(w.requests, Request{r.URL.RequestURI(), r.Header, string(body)})
	answer := w.answer
	w.mutex.Unlock()
	r.Body = io.NopCloser(bytes.NewReader(body))
	answer(reply, r)
}
