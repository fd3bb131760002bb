package httpx

import (
	"net/http"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func from(peer string) *http.Request { return &http.Request{RemoteAddr: peer, Header: http.Header{}} }

func TestIngressByAddress(t *testing.T) {
	for want, peers := range map[Ingress][]string{
		ThisComputer: {"127.0.0.1:1", "127.8.8.8:1", "[::1]:1", "[::ffff:127.0.0.1]:1"},
		HomeNetwork: {
			"10.1.2.3:1", "172.31.0.1:1", "192.168.1.9:1", "169.254.7.7:1", "100.64.0.1:1", "100.127.255.255:1",
			"[fd00::1]:1", "[fe80::1%eth0]:1", "[::ffff:192.168.1.9]:1",
		},
		Remote: {"203.0.113.5:1", "172.32.0.1:1", "100.128.0.1:1", "[2001:db8::1]:1", "", "@", "localhost:1"},
	} {
		for _, peer := range peers {
			testenv.Equal(t, peer, IngressOf(from(peer)), want)
		}
	}
}

func TestWhateverAProxyRelaysIsRemote(t *testing.T) {
	for _, header := range []string{"Forwarded", "Via", "x-forwarded-for", "X-Forwarded-Port", "X-Real-IP", "CF-Connecting-IP", "True-Client-IP"} {
		for _, value := range []string{"127.0.0.1", ""} {
			r := from("127.0.0.1:1")
			r.Header.Set(header, value)
			testenv.Equal(t, header+": "+value, IngressOf(r), Remote)
		}
	}
}

func TestOriginCannotBeChosenByTheCaller(t *testing.T) {
	for peer, want := range map[string]string{
		"203.0.113.5:1":            "remote 203.0.113.5",
		"[::ffff:203.0.113.5]:2":   "remote 203.0.113.5",
		"[2001:db8:0:1:a:b:c:d]:1": "remote 2001:db8:0:1::",
		"192.168.1.9:1":            "home_network 192.168.1.9",
	} {
		testenv.Equal(t, peer, Origin(from(peer)), want)
	}
	relayed := from("127.0.0.1:1")
	relayed.Header.Set("X-Forwarded-For", "203.0.113.5")
	testenv.Equal(t, "through a local proxy", Origin(relayed), "remote 127.0.0.1")
}

func TestAProxyThatAddsNoHeaderIsKnownByItsProtocol(t *testing.T) {
	for minor, want := range []Ingress{Remote, ThisComputer} {
		r := from("127.0.0.1:1")
		r.ProtoMajor, r.ProtoMinor = 1, minor
		testenv.Equal(t, "ingress", IngressOf(r), want)
	}
}
