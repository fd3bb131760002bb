package httpx

import (
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/alcove-library/alcove/internal/platform/testenv"
)

// gateway is a Gate with its log.
type gateway struct {
	*Gate
	logged *bytes.Buffer
}

func newGateway(t *testing.T, reach Reach) gateway {
	t.Helper()
	logged := &bytes.Buffer{}
	gate, err := NewGate(reach, slog.New(slog.NewTextHandler(logged, nil)))
	testenv.Must(t, err)
	return gateway{gate, logged}
}

func behind(trusted ...string) Reach {
	return Reach{ProxyListen: ":7421", TrustedProxies: trusted, AllowedHosts: []string{"media.example.com"}}
}

type visit struct {
	method, url, peer string
	proxyPort         bool
	header            []string
}

// pass returns the reply, and the request as a route sees it, which is nil if it was refused.
func (g gateway) pass(v visit) (reply *httptest.ResponseRecorder, seen *http.Request) {
	if v.url == "" {
		v.url = "http://localhost/"
	}
	r := httptest.NewRequest(v.method, v.url, nil)
	r.RemoteAddr = v.peer + ":50000"
	for i := 0; i < len(v.header); i += 2 {
		r.Header.Add(v.header[i], v.header[i+1])
	}
	handler := g.Before(Protect(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { seen = r })))
	if v.proxyPort {
		handler = OnProxyPort(handler)
	}
	reply = httptest.NewRecorder()
	handler.ServeHTTP(reply, r)
	return reply, seen
}

func TestTheCallerIsTheRightmostHopThatIsNotTrusted(t *testing.T) {
	g := newGateway(t, behind("127.0.0.1", "10.0.0.0/24", "fe80::1"))
	const xff = "X-Forwarded-For"
	for _, c := range []struct {
		want   string
		header []string
	}{
		{"127.0.0.1", nil},
		{"203.0.113.5", []string{xff, "203.0.113.5"}},
		{"203.0.113.5", []string{xff, "192.168.1.9, 127.0.0.1, 203.0.113.5"}},
		{"203.0.113.5", []string{xff, "192.168.1.9", xff, "203.0.113.5:4711,10.0.0.2"}},
		{"203.0.113.5", []string{xff, strings.Repeat("x,", 5000) + "::ffff:203.0.113.5"}},
		{"203.0.113.5", []string{xff, "203.0.113.5", "Forwarded", "for=192.168.1.9", "X-Real-IP", "192.168.1.9"}},
		{"192.168.1.9", []string{xff, "192.168.1.9"}},
		{"10.0.0.3", []string{xff, "10.0.0.3, 10.0.0.2"}},
		{"10.0.0.2", []string{xff, "192.168.1.9, unknown, 10.0.0.2"}},
		{"127.0.0.1", []string{xff, "192.168.1.9,"}},
		{"127.0.0.1", []string{xff, "", "Forwarded", "for=192.168.1.9"}},
		{"2001:db8::7", []string{"Forwarded", `for=192.168.1.9, proto=https; For="[2001:db8::7]:4711"`}},
		{"203.0.113.5", []string{"Forwarded", `for="192.168.1.9, for=203.0.113.5`}},
		{"127.0.0.1", []string{"Forwarded", "for=192.168.1.9, for=_hidden"}},
	} {
		_, seen := g.pass(visit{peer: "127.0.0.1", proxyPort: true, header: c.header})
		testenv.Equal(t, fmt.Sprintf("%.90s", c.header), []any{ClientAddress(seen).String(), IngressOf(seen)}, []any{c.want, Remote})
	}
	_, seen := g.pass(visit{peer: "[fe80::1%eth0]", proxyPort: true, header: []string{xff, "2001:db8:0:1::7"}})
	testenv.Equal(t, "what lockouts count by", Origin(seen), "remote 2001:db8:0:1::")
}

func TestForwardingHeadersCountOnlyOnTheProxyPortFromATrustedProxy(t *testing.T) {
	g := newGateway(t, behind("10.0.0.2"))
	header := []string{"X-Forwarded-For", "192.168.1.9", "X-Forwarded-Proto", "HTTPS", "X-Forwarded-Host", "media.example.com:443"}
	for _, c := range []struct {
		peer           string
		proxyPort      bool
		origin, caller string
	}{
		{"10.0.0.2", true, "https://media.example.com", "remote 192.168.1.9"},
		{"10.0.0.2", false, "http://localhost", "remote 10.0.0.2"},
		{"10.0.0.3", true, "http://localhost", "remote 10.0.0.3"},
		{"127.0.0.1", true, "http://localhost", "remote 127.0.0.1"},
	} {
		_, seen := g.pass(visit{peer: c.peer, proxyPort: c.proxyPort, header: header})
		testenv.Equal(t, fmt.Sprint(c.peer, c.proxyPort), []string{SiteOf(seen).Origin, Origin(seen)}, []string{c.origin, c.caller})
	}
}

func FuzzForwarding(f *testing.F) {
	f.Add("192.168.1.9, 10.0.0.2", "https", "media.example.com")
	f.Add(`for="[::1]:80";proto=https;host="a.example", for="`, "ftp", "[::1]:8080")
	f.Add("", "", "A.b.:443")
	proxy, caller := netip.MustParseAddr("10.0.0.2"), netip.MustParseAddr("203.0.113.5")
	f.Fuzz(func(t *testing.T, invented, proto, host string) {
		for name, added := range map[string]string{"X-Forwarded-For": ", 203.0.113.5", "Forwarded": ", for=203.0.113.5"} {
			header := http.Header{name: {invented}, "X-Forwarded-Proto": {proto}}
			if client, _, _ := readForwarding(header, proxy, func(netip.Addr) bool { return true }); !client.IsValid() {
				t.Errorf("%q names no caller", header)
			}
			header.Set(name, invented+added)
			client, scheme, _ := readForwarding(header, proxy, func(hop netip.Addr) bool { return hop == proxy })
			if client != caller || (scheme != "" && !isWebScheme(scheme)) {
				t.Errorf("%q was read as %s by %q", header, client, scheme)
			}
		}
		if name, port, ok := splitHost(host); ok {
			written := joinHost("https", name, port)
			if again, _, _ := splitHost(written); again != name || strings.ContainsAny(written, "/\\@?#%\"<>, \r\n") {
				t.Errorf("the host %q was written as %q", host, written)
			}
		}
	})
}

func TestOnlyTheServersOwnNamesAreAnswered(t *testing.T) {
	machine, err := os.Hostname()
	testenv.Must(t, err)
	g := newGateway(t, Reach{PublicURL: "https://Media.Example.com:8443", AllowedHosts: []string{"NAS.example.org", " *.example.net"}})
	answer := func(host, path string) *httptest.ResponseRecorder {
		r, reply := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
		r.Host = host
		g.Before(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})).ServeHTTP(reply, r)
		return reply
	}
	for want, hosts := range map[int][]string{
		200: {
			"localhost:7420", "app.localhost", "192.168.1.9:7420", "203.0.113.5", "[::1]:7420", "[2001:db8::1]", machine, "nas", "NAS.Local.",
			"nas.lan", "nas.home.arpa", "a.b.internal", "media.example.com", "nas.example.org:80", "a.b.example.net",
		},
		400: {
			"example.com", "nas.local.example.com", "127.0.0.1.example.com", "localhost.example.com", "notlocal.xlocal", "example.net",
			"badexample.net", "a.nas.example.org", "", "::1", "[:::]", "nas:port", "a@nas", "nas/x", "nas..", strings.Repeat("a", 300),
		},
	} {
		for _, host := range hosts {
			testenv.Equal(t, host, []int{answer(host, "/").Code, answer(host, "/healthz").Code}, []int{want, 200})
		}
	}
	testenv.Equal(t, "the refusal names the flag", strings.Contains(answer("Other.example:80", "/").Body.String(), "--allowed-host other.example."), true)

	proxied := newGateway(t, behind("127.0.0.1"))
	for host, forwarded := range map[string]string{"localhost": "other.example", "other.example": "localhost", "nas": "nas/x"} {
		header := []string{"X-Forwarded-Host", forwarded, "Accept", "text/html"}
		reply, _ := proxied.pass(visit{url: "http://" + host + "/", peer: "127.0.0.1", proxyPort: true, header: header})
		testenv.Equal(t, host+" for "+forwarded, []any{reply.Code, reply.Header().Get("Content-Type")}, []any{400, "text/plain; charset=utf-8"})
	}
}

func TestThePublicAddressSuppliesWhatAProxyLeavesOut(t *testing.T) {
	reach := behind("10.0.0.2")
	reach.PublicURL = "https://media.example.com:8443/alcove/"
	g := newGateway(t, reach)
	for _, c := range []struct {
		visit
		want string
	}{
		{visit{url: "http://media.example.com/", peer: "10.0.0.3", header: []string{"Via", "1.1 proxy"}}, "https://media.example.com:8443"},
		{visit{url: "http://media.example.com:8443/", peer: "10.0.0.3", proxyPort: true}, "https://media.example.com:8443"},
		{visit{url: "http://media.example.com/", peer: "10.0.0.2", proxyPort: true, header: []string{"X-Forwarded-Proto", "http"}}, "http://media.example.com"},
		{visit{url: "http://media.example.com:7421/", peer: "10.0.0.3", proxyPort: true}, "http://media.example.com:7421"},
		{visit{url: "http://media.example.com/", peer: "10.0.0.3"}, "http://media.example.com"},
		{visit{url: "https://[::1]:443/", peer: "[::1]"}, "https://[::1]"},
	} {
		_, seen := g.pass(c.visit)
		testenv.Equal(t, fmt.Sprint(c.visit), SiteOf(seen), Site{Origin: c.want, BasePath: "/alcove", Public: "https://media.example.com:8443/alcove"})
	}
}

func TestBehindAProxyOnlyTheAppsOwnPagesMakeChanges(t *testing.T) {
	reach := behind("127.0.0.1")
	reach.PublicURL = "http://public.example.com/alcove"
	g := newGateway(t, reach)
	for allowed, headers := range map[bool][][]string{
		true: {
			{"Origin", "http://public.example.com"},
			{"Origin", "http://media.example.com:8080", "X-Forwarded-Host", "media.example.com:8080"},
			{"Origin", "https://media.example.com", "Sec-Fetch-Site", "same-origin"},
		},
		false: {
			{"Origin", "http://other.example", "X-Forwarded-Host", "media.example.com"},
			{"Origin", "http://other.example", "X-Forwarded-Host", "other.example"},
			{"Origin", "http://public.example.com:8080"},
			{"Origin", "http://public.example.com", "Sec-Fetch-Site", "cross-site"},
		},
	} {
		for _, header := range headers {
			_, seen := g.pass(visit{method: http.MethodPost, url: "http://127.0.0.1:7421/", peer: "127.0.0.1", proxyPort: true, header: header})
			testenv.Equal(t, fmt.Sprint(header), seen != nil, allowed)
		}
	}
}

func TestOnlyANameOverHTTPSIsHeldToHTTPS(t *testing.T) {
	g := newGateway(t, behind())
	for url, want := range map[string]string{
		"https://media.example.com/": "max-age=15552000", "http://media.example.com/": "",
		"https://localhost:7420/": "", "https://192.168.1.9/": "", "https://[::1]:7420/": "",
	} {
		reply, _ := g.pass(visit{url: url, peer: "127.0.0.1", header: []string{"X-Forwarded-Proto", "https"}})
		testenv.Equal(t, url, reply.Header().Get("Strict-Transport-Security"), want)
	}
}

func TestABasePathWorksWhetherOrNotTheProxyStripsIt(t *testing.T) {
	mux := http.NewServeMux()
	mux.Handle("/", SinglePageApp(fstest.MapFS{"index.html": {Data: []byte(`<base href="/" />`)}}))
	mux.HandleFunc("/api/{name}", func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.PathValue("name")) })
	mux.Handle("/stream/", http.RedirectHandler("/a/b/sign-in", http.StatusFound))
	handler := newGateway(t, Reach{BasePath: "a/b/", AllowedHosts: []string{"alcove.test"}}).Before(mux)
	const page = `<base href="/a/b/" />`
	for target, want := range map[string]string{
		"/a/b/": page, "/": page, "/a/b/titles/1": page, "/titles/1": page, "/a/b/index.html": page, "/a/bapi/x": page,
		"/a/b/api/x%2Fy": "x/y", "/api/x%2Fy": "x/y",
	} {
		testenv.Equal(t, target, send(handler, http.MethodGet, target).Body.String(), want)
	}
	for target, want := range map[string]string{
		"/a/b": "/a/b/", "/a/b?q=1": "/a/b/?q=1", "/a/b//watch": "/a/b/watch", "/a/b/stream": "/a/b/stream/", "/stream": "/a/b/stream/",
		"/a/b/stream/x": "/a/b/sign-in",
	} {
		testenv.Equal(t, target, send(handler, http.MethodGet, target).Header().Get("Location"), want)
	}
}

func TestTheAdviceForAProxyIsWhatItLacks(t *testing.T) {
	for _, c := range []struct {
		reach       Reach
		peer        string
		proxyPort   bool
		flags, port string
	}{
		{Reach{}, "127.0.0.1", false, "--proxy-listen 127.0.0.1:7421 --trusted-proxy 127.0.0.1", "7421"},
		{Reach{}, "[::1]", false, "--proxy-listen [::1]:7421 --trusted-proxy ::1", "7421"},
		{Reach{Listen: ":7421"}, "10.0.0.2", false, "--proxy-listen :7422 --trusted-proxy 10.0.0.2", "7422"},
		{Reach{ProxyListen: "127.0.0.1:9000"}, "10.0.0.2", false, "--proxy-listen :9000 --trusted-proxy 10.0.0.2", "9000"},
		{behind(), "10.0.0.2", true, "--trusted-proxy 10.0.0.2", ""},
		{behind("10.0.0.2"), "10.0.0.2", false, "", "7421"},
	} {
		g := newGateway(t, c.reach)
		g.pass(visit{peer: c.peer, proxyPort: c.proxyPort, header: []string{"X-Forwarded-For", "203.0.113.5"}})
		proxy := g.UntrustedProxies()[0]
		testenv.Equal(t, fmt.Sprint(c.reach, c.peer), []string{proxy.Flags, proxy.Port}, []string{c.flags, c.port})
		testenv.Equal(t, "the log has the flags", strings.Contains(g.logged.String(), c.flags), true)
	}
}

func TestUntrustedProxiesAreLoggedOnceAndOnlySoMany(t *testing.T) {
	g := newGateway(t, behind("10.0.0.2"))
	relay := func(peer string, proxyPort bool) {
		g.pass(visit{peer: peer, proxyPort: proxyPort, header: []string{"Via", "1.1 proxy"}})
	}
	expect := func(when string, listed, logged int) {
		t.Helper()
		testenv.Equal(t, when, []int{len(g.UntrustedProxies()), strings.Count(g.logged.String(), "\n")}, []int{listed, logged})
	}
	relay("203.0.113.5", false)
	relay("10.0.0.2", true)
	g.pass(visit{peer: "10.0.0.3"})
	expect("a stranger, a trusted proxy and a direct caller", 0, 0)
	for range 2 {
		relay("10.0.0.2", false)
		expect("on the wrong port", 1, 1)
		relay("10.0.0.2", true)
		expect("on the right port", 0, 1)
	}
	for i := range 100 {
		relay(fmt.Sprintf("10.0.1.%d", i), false)
	}
	expect("a crowd", maxSightings-1, maxSightings)
	g.watchForProxy(Arrival{Peer: netip.MustParseAddr("10.0.2.1"), Forwarded: true}, time.Now().Add(sightingLife+time.Minute))
	expect("a day later", 1, maxSightings+1)
}

func TestWrongFlagsAreNamed(t *testing.T) {
	for words, reaches := range map[string][]Reach{
		"go together":                       {{TLSCert: "c"}, {TLSKey: "k"}},
		"--proxy-listen: ":                  {{ProxyListen: "7421"}},
		"add --proxy-listen 127.0.0.1:7421": {{TrustedProxies: []string{"127.0.0.1"}}},
		"--trusted-proxy: ":                 {behind("proxy.lan"), behind("10.0.0.0/33"), behind(""), behind("0.0.0.0/0"), behind("::/0")},
		"--allowed-host: ":                  {{AllowedHosts: []string{"*"}}, {AllowedHosts: []string{"https://a.example"}}, {AllowedHosts: []string{"a.example:80"}}},
		"--base-path: ":                     {{BasePath: "/a/../b"}, {BasePath: `/a"b`}, {BasePath: "/a//b"}, {BasePath: "/api"}, {BasePath: "/stream/x"}},
		"--public-url": {
			{PublicURL: "a.example"}, {PublicURL: "ftp://a.example"}, {PublicURL: "https://"}, {PublicURL: "https://me@a.example"},
			{PublicURL: "https://a.example/?x"}, {PublicURL: "https://a.example/a%20b"}, {PublicURL: "https://bücher.example"},
		},
		"leave out --base-path": {{PublicURL: "https://a.example/a", BasePath: "/b"}, {PublicURL: "https://a.example/a", BasePath: "/"}},
	} {
		for _, reach := range reaches {
			if err := reach.Check(); err == nil || !strings.Contains(err.Error(), words) {
				t.Errorf("%+v: got %v, want %q", reach, err, words)
			}
		}
	}
	for _, reach := range []Reach{{PublicURL: "HTTPS://A.example:443/", BasePath: "/a"}, {PublicURL: "https://a.example/a/", BasePath: "a"}} {
		testenv.Equal(t, reach.PublicURL, newGateway(t, reach).Settings().PublicURL(), "https://a.example/a")
	}
}
