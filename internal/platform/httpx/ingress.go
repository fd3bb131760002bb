package httpx

import (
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

var carrierGradeNAT = netip.MustParsePrefix("100.64.0.0/10")

// IngressOf classifies r. Whatever a proxy relays is remote, since a local proxy
// makes the whole internet look like loopback.
func IngressOf(r *http.Request) Ingress {
	for header := range r.Header {
		if addedByProxy(header) {
			return Remote
		}
	}
	switch peer := peerOf(r); {
	case peer.IsLoopback():
		return ThisComputer
	case peer.IsPrivate() || peer.IsLinkLocalUnicast() || carrierGradeNAT.Contains(peer):
		return HomeNetwork
	default:
		return Remote
	}
}

func addedByProxy(header string) bool {
	switch header {
	case "Forwarded", "Via", "X-Real-Ip", "X-Client-Ip", "True-Client-Ip", "Cf-Connecting-Ip", "Cdn-Loop":
		return true
	default:
		return strings.HasPrefix(header, "X-Forwarded-")
	}
}

// Origin names the caller for counting failed attempts. An IPv6 caller is its
// whole /64, as it can take any address in it.
func Origin(r *http.Request) string {
	peer := peerOf(r)
	if network, err := peer.Prefix(64); peer.Is6() && err == nil {
		peer = network.Addr()
	}
	return string(IngressOf(r)) + " " + peer.String()
}

func peerOf(r *http.Request) netip.Addr {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr) // the zero address is remote
	return peer.Addr().Unmap()
}
