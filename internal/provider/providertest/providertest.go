// Package providertest stands in for outside services, on loopback.
package providertest

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"path/filepath"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/db/dbtest"
	"github.com/alcove-library/alcove/internal/platform/secrets"
	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/internal/provider"
)

// Key is what a service that needs one is given.
const Key = "invented-key"

// Transport reaches only loopback. Any other address fails the test, without being looked up or dialled.
func Transport(t testing.TB) http.RoundTripper {
	transport := &http.Transport{DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
		if parsed, err := netip.ParseAddrPort(address); err != nil || !parsed.Addr().IsLoopback() {
			t.Errorf("a request was about to go to %s", address)
			return nil, fmt.Errorf("%s is not on loopback", address)
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	}}
	t.Cleanup(transport.CloseIdleConnections)
	return transport
}

// Bench is one service, played by a handler, with a real store behind its Line.
type Bench struct {
	Store    dbtest.Store
	Exchange *provider.Exchange
	// URL is both the service's base address and that of its files.
	URL string

	t testing.TB
}

// New switches lookups on, with the service at a loopback server.
func New(t testing.TB, service provider.Service, handler http.Handler) *Bench {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	key, err := secrets.LoadMachineKey(filepath.Join(t.TempDir(), "machine.key"))
	testenv.Must(t, err)
	b := &Bench{Store: dbtest.New(t), URL: server.URL, t: t}
	b.Exchange = provider.NewExchange(b.Store.Store, key, "test", Transport(t), service)
	b.Store.Change(func(tx *db.Tx) error {
		testenv.Must(t, provider.Settings{Enabled: true, Language: "en", Country: "US"}.Save(tx))
		change := provider.Change{BaseURL: &b.URL, FilesURL: &b.URL}
		if service.NeedsKey() {
			change.Key = new(Key)
		}
		return b.Exchange.Configure(tx, service.ID, change)
	})
	return b
}

// Line returns a Line that uses nothing kept, to a service that is not resting
// unless it asked to.
func (b *Bench) Line() *provider.Line {
	b.t.Helper()
	b.Exchange.Wake()
	return b.Keeping().Fresh()
}

// Keeping returns a Line as the server has them.
func (b *Bench) Keeping() *provider.Line {
	b.t.Helper()
	lines, err := b.Exchange.Open(b.t.Context())
	testenv.Must(b.t, err)
	return lines[0]
}
