package httpx

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Reach is how the server is reached, in the words of its flags. The zero value
// is a server at the root of a plain port, with no proxy.
type Reach struct {
	Listen         string
	ProxyListen    string
	TrustedProxies []string
	AllowedHosts   []string
	PublicURL      string
	BasePath       string
	TLSCert        string
	TLSKey         string
}

// Check names the flag that is wrong, if one is. It opens no file.
func (r Reach) Check() error {
	_, err := r.parse()
	return err
}

// Settings is a Reach that has been checked and put in one spelling.
type Settings struct {
	Listen       string
	ProxyListen  string
	Trusted      []netip.Prefix
	AllowedHosts []string
	BasePath     string
	// public has only a scheme and a host. It is zero without --public-url.
	public url.URL
}

// PublicURL is the address to give to others, with BasePath and no closing slash. It may be empty.
func (s Settings) PublicURL() string {
	if s.public.Host == "" {
		return ""
	}
	return s.public.String() + s.BasePath
}

func (s Settings) trusts(peer netip.Addr) bool {
	return slices.ContainsFunc(s.Trusted, func(network netip.Prefix) bool { return network.Contains(peer) })
}

func (r Reach) parse() (s Settings, err error) {
	s.Listen, s.ProxyListen = r.Listen, r.ProxyListen
	if (r.TLSCert == "") != (r.TLSKey == "") {
		return s, errors.New("--tls-cert and --tls-key go together: give both, or neither")
	}
	if _, _, err := net.SplitHostPort(r.ProxyListen); r.ProxyListen != "" && err != nil {
		return s, fmt.Errorf("--proxy-listen: %q is not an address such as 127.0.0.1:7421", r.ProxyListen)
	}
	for _, text := range r.TrustedProxies {
		network, err := parseTrusted(strings.TrimSpace(text))
		if err != nil {
			return s, err
		}
		s.Trusted = append(s.Trusted, network)
	}
	if len(s.Trusted) > 0 && s.ProxyListen == "" {
		return s, fmt.Errorf("--trusted-proxy counts only on the proxy port: add --proxy-listen %s, and point the proxy at that port",
			s.proxyListenFor(s.Trusted[0].Addr()))
	}
	for _, text := range r.AllowedHosts {
		pattern, err := parseAllowedHost(strings.TrimSpace(text))
		if err != nil {
			return s, err
		}
		s.AllowedHosts = append(s.AllowedHosts, pattern)
	}
	if s.BasePath, err = parseBasePath("--base-path", r.BasePath); err != nil || r.PublicURL == "" {
		return s, err
	}
	var publicPath string
	if s.public, publicPath, err = parsePublicURL(r.PublicURL); err != nil || publicPath == "" {
		return s, err
	}
	if r.BasePath != "" && s.BasePath != publicPath {
		return s, fmt.Errorf("--base-path is %s, but the path of --public-url is %s: leave out --base-path", r.BasePath, publicPath)
	}
	s.BasePath = publicPath
	return s, nil
}

func parseTrusted(text string) (netip.Prefix, error) {
	if address, err := netip.ParseAddr(text); err == nil {
		address = plain(address)
		return netip.PrefixFrom(address, address.BitLen()), nil
	}
	network, err := netip.ParsePrefix(text)
	switch {
	case err != nil || network.Addr().Is4In6():
		return network, fmt.Errorf("--trusted-proxy: %q is not an address such as 127.0.0.1, nor a network such as 172.18.0.0/16", text)
	case network.Bits() == 0:
		return network, fmt.Errorf("--trusted-proxy: %s would let anyone claim any address; name the proxy's own", text)
	}
	return network.Masked(), nil
}

func parseAllowedHost(text string) (string, error) {
	rest, wildcard := strings.CutPrefix(text, "*.")
	name, port, ok := splitHost(rest)
	if !ok || port != "" {
		return "", fmt.Errorf("--allowed-host: %q is not a name such as media.example.com or *.example.com, in ASCII and with no port", text)
	}
	if wildcard {
		name = "*." + name
	}
	return name, nil
}

// pathSegment needs no escaping in an address, a cookie or HTML.
var pathSegment = regexp.MustCompile(`^[\w~-][\w~.-]*$`)

func parseBasePath(flag, text string) (string, error) {
	trimmed := strings.Trim(text, "/")
	if trimmed == "" {
		return "", nil
	}
	segments := strings.Split(trimmed, "/")
	for _, segment := range segments {
		if !pathSegment.MatchString(segment) {
			return "", fmt.Errorf("%s: %q is not a path such as /alcove, made of letters, digits and - _ . ~", flag, text)
		}
	}
	// A request for one of these could not be told from one whose prefix a proxy has removed.
	if slices.Contains([]string{"api", "assets", "healthz", "stream"}, segments[0]) {
		return "", fmt.Errorf("%s: Alcove uses /%s itself; choose another path", flag, segments[0])
	}
	return "/" + trimmed, nil
}

func parsePublicURL(text string) (origin url.URL, path string, err error) {
	given, err := url.Parse(text)
	if err == nil && given.User == nil && !strings.ContainsAny(text, "?#") && isWebScheme(given.Scheme) {
		if name, port, ok := splitHost(given.Host); ok {
			path, err = parseBasePath("--public-url", given.EscapedPath())
			return url.URL{Scheme: given.Scheme, Host: joinHost(given.Scheme, name, port)}, path, err
		}
	}
	return origin, "", errors.New("--public-url must be an address such as https://media.example.com or https://example.com/alcove, in ASCII")
}

func isWebScheme(scheme string) bool { return scheme == "http" || scheme == "https" }

// proxyListenFor returns a --proxy-listen that a proxy at peer can reach: the present one, if it can.
func (s Settings) proxyListenFor(peer netip.Addr) string {
	host, port, err := net.SplitHostPort(s.ProxyListen)
	if err == nil {
		if bound, _ := netip.ParseAddr(host); (bound.IsLoopback() || host == "localhost") && !peer.IsLoopback() {
			return ":" + port
		}
		return s.ProxyListen
	}
	const usual = 7421
	if port = strconv.Itoa(usual); strings.HasSuffix(s.Listen, ":"+port) {
		port = strconv.Itoa(usual + 1)
	}
	if peer.IsLoopback() {
		return net.JoinHostPort(peer.String(), port)
	}
	return ":" + port
}
