package httpx

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// hop is what one proxy says of the connection that it received. Any part may be empty.
type hop struct{ from, scheme, host string }

// readForwarding returns what the trusted proxy at peer says of its caller.
//
// Each proxy adds to the right of what it was sent, so all to the left of the
// first stranger is that stranger's own invention. A hop that cannot be read
// ends the search at the proxy that wrote it.
func readForwarding(header http.Header, peer netip.Addr, trusts func(netip.Addr) bool) (client netip.Addr, scheme, host string) {
	client, scheme, host = peer, lastOf(header, "X-Forwarded-Proto"), lastOf(header, "X-Forwarded-Host")
	for _, hop := range slices.Backward(hopsOf(header)) {
		if hop.scheme != "" {
			scheme = hop.scheme
		}
		if hop.host != "" {
			host = hop.host
		}
		from, ok := parseHopAddress(hop.from)
		if !ok {
			break
		}
		if client = from; !trusts(client) {
			break
		}
	}
	if scheme = strings.ToLower(scheme); !isWebScheme(scheme) {
		scheme = ""
	}
	return client, scheme, host
}

// hopsOf prefers X-Forwarded-For, since most proxies write only that, and pass on a caller's Forwarded untouched.
func hopsOf(header http.Header) (hops []hop) {
	for _, from := range listOf(header, "X-Forwarded-For") {
		hops = append(hops, hop{from: from})
	}
	if hops != nil {
		return hops
	}
	for _, element := range listOf(header, "Forwarded") {
		var said hop
		for pair := range strings.SplitSeq(element, ";") {
			name, value, _ := strings.Cut(strings.TrimSpace(pair), "=")
			switch value = strings.Trim(value, `"`); strings.ToLower(name) {
			case "for":
				said.from = value
			case "proto":
				said.scheme = value
			case "host":
				said.host = value
			}
		}
		hops = append(hops, said)
	}
	return hops
}

// maxHops bounds the work that a long header can cause. Only the last few ever count.
const maxHops = 32

// listOf returns the last items of a header that is a list. It splits at every comma,
// so that a quotation mark which a caller leaves open cannot swallow what a proxy adds.
func listOf(header http.Header, name string) (items []string) {
	lines := header.Values(name)
	for rest := strings.Join(lines, ","); len(lines) > 0 && len(items) < maxHops; {
		comma := strings.LastIndexByte(rest, ',')
		if items = append(items, strings.TrimSpace(rest[comma+1:])); comma < 0 {
			break
		}
		rest = rest[:comma]
	}
	slices.Reverse(items)
	return items
}

func lastOf(header http.Header, name string) string {
	if items := listOf(header, name); len(items) > 0 {
		return items[len(items)-1]
	}
	return ""
}

func parseHopAddress(text string) (netip.Addr, bool) {
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		return plain(withPort.Addr()), true
	}
	address, err := netip.ParseAddr(strings.TrimSuffix(strings.TrimPrefix(text, "["), "]"))
	return plain(address), err == nil
}
