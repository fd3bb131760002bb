// Package network tells an administrator how the server is being reached.
package network

import (
	"context"
	"net/http"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// Network is how this request came, and how the server is set up to be reached.
type Network struct {
	Visit            Visit                  `json:"visit"`
	Settings         Reachability           `json:"settings"`
	UntrustedProxies []httpx.UntrustedProxy `json:"untrusted_proxies" doc:"Seen in the last day and since the server started, the latest first."`
}

// Visit is what the server made of one request.
type Visit struct {
	Ingress httpx.Ingress `json:"ingress" enum:"this_computer,home_network,remote"`
	Address string        `json:"address" doc:"The caller's, by which wrong passwords are counted."`
	Peer    string        `json:"peer" doc:"The other end of the connection."`
	Route   string        `json:"route" enum:"direct,proxy_port,trusted_proxy,untrusted_proxy" doc:"proxy_port is that port with no sign of a proxy."`
	Origin  string        `json:"origin" doc:"The scheme and host that the server takes to be in the caller's address bar."`
}

// Reachability is the start-up options in force. One that is not set is empty.
type Reachability struct {
	Listen         string       `json:"listen"`
	ProxyListen    string       `json:"proxy_listen"`
	TrustedProxies []string     `json:"trusted_proxies"`
	AllowedHosts   []string     `json:"allowed_hosts"`
	PublicURL      string       `json:"public_url"`
	BasePath       string       `json:"base_path"`
	Certificate    *Certificate `json:"certificate,omitempty" doc:"Absent unless the server speaks TLS itself."`
}

// Certificate describes the one being served.
type Certificate struct {
	Names     []string  `json:"names"`
	ExpiresAt time.Time `json:"expires_at"`
}

// AddRoutes adds the one route.
func AddRoutes(r *access.Router, gate *httpx.Gate) {
	op := access.Administrators.Operation("GET /api/v1/network", "get-network", "Ask how the server is being reached")
	access.Route(r, op, func(_ context.Context, call *access.Call, _ *struct{}) (Network, error) {
		return Network{Visit: visitOf(call.Request), Settings: reachabilityOf(gate), UntrustedProxies: gate.UntrustedProxies()}, nil
	})
}

// ProxyUntrusted returns the source of a notice that tells an administrator of a proxy that is not set up.
func ProxyUntrusted(gate *httpx.Gate) func(context.Context, *access.Call) (access.Notice, error) {
	return func(_ context.Context, call *access.Call) (access.Notice, error) {
		n := access.Notice{Key: "untrusted-proxy", Text: "Requests are arriving through a proxy that Alcove has not been told to trust."}
		for _, proxy := range gate.UntrustedProxies() {
			if call.Administers() {
				n.About = append(n.About, proxy.Address)
			}
		}
		return n, nil
	}
}

func visitOf(r *http.Request) Visit {
	arrival := httpx.ArrivalOf(r)
	visit := Visit{
		Ingress: httpx.IngressOf(r), Address: arrival.Client.String(), Peer: arrival.Peer.String(),
		Route: "direct", Origin: httpx.SiteOf(r).Origin,
	}
	switch {
	case arrival.Forwarded && arrival.Trusted:
		visit.Route = "trusted_proxy"
	case arrival.Forwarded:
		visit.Route = "untrusted_proxy"
	case arrival.OnProxyPort:
		visit.Route = "proxy_port"
	}
	return visit
}

func reachabilityOf(gate *httpx.Gate) Reachability {
	settings := gate.Settings()
	shown := Reachability{
		Listen: settings.Listen, ProxyListen: settings.ProxyListen, PublicURL: settings.PublicURL(), BasePath: settings.BasePath,
		TrustedProxies: []string{}, AllowedHosts: append([]string{}, settings.AllowedHosts...),
	}
	for _, network := range settings.Trusted {
		name := network.String()
		if network.IsSingleIP() {
			name = network.Addr().String()
		}
		shown.TrustedProxies = append(shown.TrustedProxies, name)
	}
	if leaf := gate.Certificate(); leaf != nil {
		shown.Certificate = &Certificate{Names: append([]string{}, leaf.DNSNames...), ExpiresAt: leaf.NotAfter}
		for _, address := range leaf.IPAddresses {
			shown.Certificate.Names = append(shown.Certificate.Names, address.String())
		}
	}
	return shown
}
