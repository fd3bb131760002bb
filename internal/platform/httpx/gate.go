package httpx

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"strings"
	"time"
)

// HealthPath answers whatever the Host, since a monitor may know the server by any name.
const HealthPath = "/healthz"

// Gate is what every request passes first. It settles who is calling and at which
// Site, refuses a Host that is not the server's, and takes off the base path.
type Gate struct {
	settings    Settings
	machineName string
	certificate *certificate // nil without TLS
	untrusted   sightings
	log         *slog.Logger
}

// NewGate checks reach, and reads its certificate.
func NewGate(reach Reach, log *slog.Logger) (*Gate, error) {
	settings, err := reach.parse()
	if err != nil {
		return nil, err
	}
	machineName, _ := os.Hostname() // without one, there is one name fewer
	g := &Gate{settings: settings, machineName: strings.ToLower(machineName), log: log}
	if reach.TLSCert != "" {
		if g.certificate, err = loadCertificate(reach.TLSCert, reach.TLSKey, log); err != nil {
			return nil, err
		}
	}
	return g, nil
}

// Settings returns those in force.
func (g *Gate) Settings() Settings { return g.settings }

// Before returns next behind the Gate. next sees paths from the root, and the Host of the caller's address bar.
func (g *Gate) Before(next http.Handler) http.Handler {
	return underBasePath(g.settings.BasePath, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		arrival := ArrivalOf(r)
		var toldScheme, toldHost string
		if arrival.Trusted = arrival.OnProxyPort && g.settings.trusts(arrival.Peer); arrival.Trusted {
			arrival.Client, toldScheme, toldHost = readForwarding(r.Header, arrival.Peer, g.settings.trusts)
		}
		host := cmp.Or(toldHost, r.Host)
		if r.URL.Path != HealthPath {
			g.watchForProxy(arrival, time.Now())
			// The connection's own Host counts too: a page that has pointed its name at the proxy port can add any header.
			if refusal := cmp.Or(g.refusalOf(r.Host), g.refusalOf(host)); refusal != "" {
				refuseHost(w, r, refusal)
				return
			}
		}
		scheme, host := g.originOf(r, arrival, toldScheme, host)
		r = r.WithContext(context.WithValue(r.Context(), arrivalKey{}, arrival))
		r.Host = host
		next.ServeHTTP(w, WithSite(r, Site{Origin: scheme + "://" + host, BasePath: g.settings.BasePath, Public: g.settings.PublicURL()}))
	}))
}

// originOf works out what is in the caller's address bar. Where a proxy has left out
// the scheme or the port of the public name, --public-url supplies them.
func (g *Gate) originOf(r *http.Request, arrival Arrival, toldScheme, host string) (string, string) {
	name, port, _ := splitHost(host)
	scheme, public := "http", g.settings.public
	if r.TLS != nil {
		scheme = "https"
	}
	atPublic := public.Host != "" && name == public.Hostname() && (port == "" || joinHost(public.Scheme, name, port) == public.Host)
	if arrival.relayed() && atPublic && (toldScheme == "" || toldScheme == public.Scheme) {
		return public.Scheme, public.Host
	}
	scheme = cmp.Or(toldScheme, scheme)
	return scheme, joinHost(scheme, name, port)
}

// refusalOf is empty for a host that is the server's.
func (g *Gate) refusalOf(host string) string {
	switch name, _, ok := splitHost(host); {
	case !ok:
		return "The request does not name a valid host."
	case !g.answersTo(name):
		return fmt.Sprintf("Alcove does not answer to the name %s. If that name is yours, start Alcove with --allowed-host %[1]s.", name)
	default:
		return ""
	}
}

func refuseHost(w http.ResponseWriter, r *http.Request, sentence string) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if strings.Contains(r.Header.Get("Accept"), "text/html") {
		http.Error(w, sentence, http.StatusBadRequest)
		return
	}
	WriteProblem(w, newProblem(http.StatusBadRequest, sentence))
}
