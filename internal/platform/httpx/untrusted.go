package httpx

import (
	"maps"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// maxSightings bounds the memory, and the log, that callers with many addresses can fill.
	maxSightings = 16
	sightingLife = 24 * time.Hour
)

// UntrustedProxy is a machine at home that has relayed requests, and whose word
// on who sent them was not taken.
type UntrustedProxy struct {
	Address    string    `json:"address"`
	LastSeenAt time.Time `json:"last_seen_at"`
	Flags      string    `json:"flags" doc:"What to add to alcove serve, if this is the household's proxy. Empty if only its port is wrong."`
	Port       string    `json:"port" doc:"The port to which it should relay. Empty if it does already."`
}

type sighting struct {
	at          time.Time
	onProxyPort bool
	// mended hides a proxy that has since come as it should. It is still remembered, so as to be logged once.
	mended bool
}

type sightings struct {
	mutex  sync.Mutex
	byPeer map[netip.Addr]sighting
}

// note reports whether the peer is new, and there was room for it.
func (s *sightings) note(arrival Arrival, now time.Time) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	_, known := s.byPeer[arrival.Peer]
	if !known {
		maps.DeleteFunc(s.byPeer, func(_ netip.Addr, old sighting) bool { return now.Sub(old.at) > sightingLife })
		if arrival.Trusted || len(s.byPeer) >= maxSightings {
			return false
		}
	}
	if s.byPeer == nil {
		s.byPeer = map[netip.Addr]sighting{}
	}
	s.byPeer[arrival.Peer] = sighting{at: now, onProxyPort: arrival.OnProxyPort, mended: arrival.Trusted}
	return !known
}

// watchForProxy passes over public addresses: anyone on the internet can send such
// headers, and must not be able to have the administrator advised to trust them.
func (g *Gate) watchForProxy(arrival Arrival, now time.Time) {
	if !arrival.Forwarded || classOf(arrival.Peer) == Remote || !g.untrusted.note(arrival, now) {
		return
	}
	proxy := g.describe(arrival.Peer, sighting{at: now, onProxyPort: arrival.OnProxyPort})
	advice := []any{"proxy", proxy.Address}
	if proxy.Flags != "" {
		advice = append(advice, "add_flags", proxy.Flags)
	}
	if proxy.Port != "" {
		advice = append(advice, "point_it_at_port", proxy.Port)
	}
	g.log.Warn("a proxy that is not trusted is relaying requests, so all its callers count as one, from outside", advice...)
}

func (g *Gate) describe(peer netip.Addr, seen sighting) UntrustedProxy {
	proxy := UntrustedProxy{Address: peer.String(), LastSeenAt: seen.at.UTC()}
	var flags []string
	if !seen.onProxyPort {
		listen := g.settings.proxyListenFor(peer)
		if _, proxy.Port, _ = net.SplitHostPort(listen); listen != g.settings.ProxyListen {
			flags = append(flags, "--proxy-listen", listen)
		}
	}
	if !g.settings.trusts(peer) {
		flags = append(flags, "--trusted-proxy", peer.String())
	}
	proxy.Flags = strings.Join(flags, " ")
	return proxy
}

// UntrustedProxies returns those seen in the last day and since the server started, the latest first.
func (g *Gate) UntrustedProxies() []UntrustedProxy {
	g.untrusted.mutex.Lock()
	defer g.untrusted.mutex.Unlock()
	proxies := []UntrustedProxy{}
	for peer, seen := range g.untrusted.byPeer {
		if !seen.mended && time.Since(seen.at) <= sightingLife {
			proxies = append(proxies, g.describe(peer, seen))
		}
	}
	slices.SortFunc(proxies, func(a, b UntrustedProxy) int { return b.LastSeenAt.Compare(a.LastSeenAt) })
	return proxies
}
