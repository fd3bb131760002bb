package plugin

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"testing"
	"testing/synctest"
	"time"

	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/internal/provider/receiver"
	"github.com/alcove-library/alcove/sdk"
)

func TestRequestsBeyondABurstWaitTheirTurn(t *testing.T) {
	n, now := &network{rested: map[string]time.Time{}}, time.Now()
	for range requestsAtOnce {
		testenv.Equal(t, "within the burst", n.turn("busy", now), 0)
	}
	testenv.Equal(t, "the next two, another plugin's, and one after a rest",
		[]time.Duration{n.turn("busy", now), n.turn("busy", now), n.turn("quiet", now), n.turn("busy", now.Add(time.Second))},
		[]time.Duration{requestEvery, 2 * requestEvery, 0, 0})
}

// The service is make-believe, and is reached through a pipe.
func TestAFetchEndsInTimeWhereverTheServiceStalls(t *testing.T) {
	const head = "HTTP/1.1 200 OK\r\nContent-Length: 1000\r\n\r\n"
	for name, stall := range map[string]func(io.Writer){
		"in silence":     func(io.Writer) {},
		"in its head":    func(w io.Writer) { _, _ = io.WriteString(w, head[:17]) },
		"after its head": func(w io.Writer) { _, _ = io.WriteString(w, head) },
		"dripping": func(w io.Writer) {
			for _, err := io.WriteString(w, head); err == nil; _, err = io.WriteString(w, "x") {
				time.Sleep(7 * time.Second)
			}
		},
		"redirecting slowly": func(w io.Writer) {
			time.Sleep(20 * time.Second)
			_, _ = io.WriteString(w, "HTTP/1.1 302 Found\r\nLocation: /\r\nContent-Length: 0\r\n\r\n")
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			client := receiver.New(receiver.Network{
				Resolve: func(context.Context, string) ([]netip.Addr, error) {
					return []netip.Addr{netip.MustParseAddr("192.168.1.2")}, nil
				},
				Dial: func(context.Context, netip.AddrPort) (net.Conn, error) {
					near, far := net.Pipe()
					go func() {
						_, _ = http.ReadRequest(bufio.NewReader(far))
						stall(far)
					}()
					return near, nil
				},
			}, "test")
			n, address := &network{client: client, rested: map[string]time.Time{}}, &url.URL{Scheme: "http", Host: "nas.test"}
			c, began := &Call{Plugin: &Plugin{}, Run: Run{Hosts: []Destination{{Host: address.Host, Chosen: address, Typed: true}}}}, time.Now()
			_, err := n.fetch(t.Context(), c, sdk.HTTPRequest{URL: address.String()})
			testenv.Equal(t, name, []any{time.Since(began), err}, []any{fetchWithin, sdk.Fail(sdk.ServiceUnreachable, "The service did not answer in time.")})
			time.Sleep(fetchWithin) // of the bubble's clock, for the service to find that nobody listens
		})
	}
}

func TestANameIsApprovedOnlyIfItIsLookedUpAsAnApprovedOne(t *testing.T) {
	route := approvedRoute{destinations: []Destination{{Host: "wiki.example"}, {Host: "bücher.example"}, {Host: "my_nas.example"}}}
	for name, want := range map[string]bool{
		"WIKI.example": true, "BÜCHER.example": true, "xn--bcher-kva.example": true, "My_NAS.example": true,
		"wİki.example": false, "wıki.example": false, "bucher.example": false, "wiki.example.org": false,
	} {
		_, approved := route.to(&url.URL{Scheme: "https", Host: name})
		testenv.Equal(t, name, approved, want)
	}
}
