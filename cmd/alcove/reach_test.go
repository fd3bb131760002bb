package main

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/network"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// issue returns a certificate for name and for loopback, and its key. roots then trusts it.
func issue(t *testing.T, roots *x509.CertPool, name string) (certPEM, keyPEM []byte) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	apptest.Must(t, err)
	template := &x509.Certificate{DNSNames: []string{name}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
	template.Subject.CommonName = name
	certDER, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	apptest.Must(t, err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	apptest.Must(t, err)
	certPEM = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certDER})
	roots.AppendCertsFromPEM(certPEM)
	return certPEM, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER})
}

func TestHTTPSFollowsARenewalWithoutARestart(t *testing.T) {
	t.Parallel()
	u, roots := newUser(t), x509.NewCertPool()
	firstCert, firstKey := issue(t, roots, "first.example")
	secondCert, secondKey := issue(t, roots, "second.example")
	certFile, keyFile := u.write("cert.pem", firstCert), u.write("key.pem", secondKey)
	u.fail(1, "private key does not match", "serve", "--tls-cert", certFile, "--tls-key", keyFile)
	u.fail(1, "--tls-key: cannot read", "serve", "--tls-cert", certFile, "--tls-key", filepath.Join(u.home, "absent"))
	u.fail(1, "may have been switched", "serve", "--tls-cert", keyFile, "--tls-key", certFile)
	u.fail(2, "go together", "serve", "--tls-cert", certFile)

	u.write("key.pem", firstKey)
	s := u.start("serve", "--tls-cert", certFile, "--tls-key", keyFile)
	client := http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true, ForceAttemptHTTP2: true}}
	visit := func(host string) []any {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, s.address, nil)
		apptest.Must(t, err)
		request.Host = host
		reply, err := client.Do(request)
		apptest.Must(t, err)
		defer reply.Body.Close()
		return []any{reply.TLS.PeerCertificates[0].DNSNames[0], reply.Proto, reply.StatusCode, reply.Header.Get("Strict-Transport-Security") != ""}
	}
	apptest.Equal(t, "at first", visit("first.example"), []any{"first.example", "HTTP/2.0", 200, true})
	u.write("cert.pem", secondCert)
	apptest.Equal(t, "half way through a renewal", visit("second.example"), []any{"first.example", "HTTP/2.0", 400, false})
	u.write("key.pem", secondKey)
	apptest.Equal(t, "after it", visit("second.example"), []any{"second.example", "HTTP/2.0", 200, true})

	for version, accepted := range map[uint16]bool{tls.VersionTLS11: false, tls.VersionTLS12: true} {
		connection, err := tls.Dial("tcp", strings.TrimPrefix(s.address, "https://"), &tls.Config{RootCAs: roots, MinVersion: version, MaxVersion: version})
		if apptest.Equal(t, tls.VersionName(version), err == nil, accepted); err == nil {
			connection.Close()
		}
	}
}

func TestTheProxyPortIsRemoteAndLinksHaveTheBasePath(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.fail(2, "add --proxy-listen 127.0.0.1:7421", "serve", "--trusted-proxy", "127.0.0.1")
	u.fail(2, "leave out --base-path", "serve", "--public-url", "https://example.com/a", "--base-path", "/b")
	held, err := net.Listen("tcp", "127.0.0.1:0")
	apptest.Must(t, err)
	proxyAddress := held.Addr().String()
	u.fail(1, "choose another with --proxy-listen", "serve", "--proxy-listen", proxyAddress)
	key := u.newKey()
	apptest.Must(t, held.Close())

	u.env = []string{
		"ALCOVE_PROXY_LISTEN=" + proxyAddress, "ALCOVE_TRUSTED_PROXY=10.0.0.2, 172.18.0.1/16",
		"ALCOVE_PUBLIC_URL=https://example.com/alcove", "ALCOVE_ALLOWED_HOST=a.example,b.example",
	}
	s := u.start("serve")
	link, err := url.Parse(s.link)
	apptest.Must(t, err)
	apptest.Equal(t, "the setup link", link.Path, "/alcove/setup")
	s.key = key
	direct := get[network.Network](s, "network")
	apptest.Equal(t, "on the main port", direct.Visit.Ingress, httpx.ThisComputer)
	apptest.Equal(t, "the settings", direct.Settings, network.Reachability{
		Listen: "127.0.0.1:0", ProxyListen: proxyAddress, TrustedProxies: []string{"10.0.0.2", "172.18.0.0/16"},
		AllowedHosts: []string{"a.example", "b.example"}, PublicURL: "https://example.com/alcove", BasePath: "/alcove",
	})
	s.address = "http://" + proxyAddress + "/alcove"
	visit := get[network.Network](s, "network").Visit
	apptest.Equal(t, "on the proxy port", []any{visit.Ingress, visit.Route}, []any{httpx.Remote, "proxy_port"})
}
