package provider

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/platform/problem"
)

const maxRedirects = 5

// reroute reports whether an address from a reply may be fetched, and makes it
// the one to fetch: over HTTPS, or from the administrator's own address for files.
func (l *Line) reroute(target *url.URL) bool {
	switch {
	case target.User != nil:
		return false
	case sameOrigin(target, l.base), l.files != nil && sameOrigin(target, l.files):
		return true
	case (target.Scheme != "http" && target.Scheme != "https") || target.Port() != "" || !l.ownsHost(strings.ToLower(target.Host)):
		return false
	case l.files != nil:
		target.RawPath, target.Path = l.files.EscapedPath()+target.EscapedPath(), l.files.Path+target.Path
		target.Scheme, target.Host = l.files.Scheme, l.files.Host
	default:
		target.Scheme = "https"
	}
	return true
}

func (l *Line) ownsHost(host string) bool {
	return slices.ContainsFunc(l.FileHosts, func(own string) bool {
		return host == own || (own[0] == '.' && strings.HasSuffix(host, own))
	})
}

func sameOrigin(a, b *url.URL) bool { return a.Scheme == b.Scheme && strings.EqualFold(a.Host, b.Host) }

// checkRedirect holds each hop to the rule for the first, and lets no key follow to another host.
func (l *Line) checkRedirect(next *http.Request, before []*http.Request) error {
	if len(before) > maxRedirects || !l.reroute(next.URL) {
		return ErrUntrusted
	}
	if next.Host = ""; !sameOrigin(next.URL, before[0].URL) {
		next.Header = http.Header{"User-Agent": {l.agent}}
	}
	return nil
}

// nearby is true of a mirror in the house, which needs no pacing.
func nearby(base *url.URL) bool {
	address, err := netip.ParseAddr(base.Hostname())
	return base.Hostname() == "localhost" || (err == nil && (address.IsLoopback() || address.IsPrivate()))
}

// parseAddress accepts what an administrator gives as a service's address.
func parseAddress(address, language string) (*url.URL, error) {
	parsed, err := url.Parse(strings.TrimRight(strings.ReplaceAll(address, "{language}", language), "/"))
	if err != nil || (parsed.Scheme != "http" && parsed.Scheme != "https") || parsed.Hostname() == "" ||
		parsed.User != nil || parsed.RawQuery != "" || parsed.Fragment != "" {
		return nil, problem.Invalid("%q is not an address. Give one such as https://mirror.example.org/api, with no password or query in it.", address)
	}
	return parsed, nil
}
