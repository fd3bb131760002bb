package httpx

import (
	"context"
	"net/http"
	"net/netip"
	"strings"
)

// Ingress says how far away a request came from.
type Ingress string

// The ingress classes, nearest first.
const (
	ThisComputer Ingress = "this_computer"
	HomeNetwork  Ingress = "home_network"
	Remote       Ingress = "remote"
)

// Arrival is how a request reached the server.
type Arrival struct {
	// Peer is the other end of the connection.
	Peer netip.Addr
	// Client is the caller: Peer, unless a trusted proxy has named another.
	Client netip.Addr
	// OnProxyPort says that it came to the port of --proxy-listen.
	OnProxyPort bool
	// Forwarded says that it bears the marks of a proxy.
	Forwarded bool
	// Trusted says that its forwarding headers count.
	Trusted bool
}

type (
	arrivalKey   struct{}
	proxyPortKey struct{}
)

// OnProxyPort serves next as the port on which every request is remote.
func OnProxyPort(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), proxyPortKey{}, true)))
	})
}

// ArrivalOf returns how r came. Only a Gate trusts a proxy.
func ArrivalOf(r *http.Request) Arrival {
	if arrival, known := r.Context().Value(arrivalKey{}).(Arrival); known {
		return arrival
	}
	connection, _ := netip.ParseAddrPort(r.RemoteAddr) // the zero address is remote
	peer := plain(connection.Addr())
	return Arrival{Peer: peer, Client: peer, OnProxyPort: r.Context().Value(proxyPortKey{}) != nil, Forwarded: isForwarded(r)}
}

// plain gives an address the one form in which it is compared and shown.
func plain(address netip.Addr) netip.Addr { return address.Unmap().WithZone("") }

func isForwarded(r *http.Request) bool {
	for header := range r.Header {
		if addedByProxy(header) {
			return true
		}
	}
	// No browser speaks HTTP/1.0. nginx with a bare proxy_pass does, and adds no header.
	return r.ProtoMajor == 1 && r.ProtoMinor == 0
}

func addedByProxy(header string) bool {
	switch header {
	case "Forwarded", "Via", "X-Real-Ip", "X-Client-Ip", "True-Client-Ip", "Cf-Connecting-Ip", "Cdn-Loop":
		return true
	default:
		return strings.HasPrefix(header, "X-Forwarded-")
	}
}

func (a Arrival) relayed() bool { return a.OnProxyPort || a.Forwarded }

// IngressOf classifies r. Whatever a proxy relays is remote, since a local proxy
// makes the whole internet look like loopback.
func IngressOf(r *http.Request) Ingress {
	if arrival := ArrivalOf(r); !arrival.relayed() {
		return classOf(arrival.Peer)
	}
	return Remote
}

var carrierGradeNAT = netip.MustParsePrefix("100.64.0.0/10")

func classOf(address netip.Addr) Ingress {
	switch {
	case address.IsLoopback():
		return ThisComputer
	case address.IsPrivate() || address.IsLinkLocalUnicast() || carrierGradeNAT.Contains(address):
		return HomeNetwork
	default:
		return Remote
	}
}

// ClientAddress is the caller's address: the one that a trusted proxy gives, or
// else the connection's. It says nothing of what the caller may do; IngressOf does.
func ClientAddress(r *http.Request) netip.Addr { return ArrivalOf(r).Client }

// Origin names the caller for counting failed attempts. An IPv6 caller is its
// whole /64, as it can take any address in it.
func Origin(r *http.Request) string {
	client := ClientAddress(r)
	if network, err := client.Prefix(64); client.Is6() && err == nil {
		client = network.Addr()
	}
	return string(IngressOf(r)) + " " + client.String()
}
