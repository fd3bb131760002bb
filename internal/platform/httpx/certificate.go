package httpx

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/alcove-library/alcove/internal/platform/problem"
)

// certificate is a pair of files that may be renewed while the server runs.
type certificate struct {
	certPath, keyPath string
	log               *slog.Logger

	mutex           sync.Mutex
	inUse           *tls.Certificate
	certPEM, keyPEM []byte
	// complaint is the last one logged, so that a bad pair is not reported at every connection.
	complaint string
}

func loadCertificate(certPath, keyPath string, log *slog.Logger) (*certificate, error) {
	c := &certificate{certPath: certPath, keyPath: keyPath, log: log}
	return c, c.reload()
}

// reload compares contents rather than times, which a copy or a swapped link can keep.
// Reading two small files costs far less than the handshake that asks for it.
func (c *certificate) reload() error {
	certPEM, err := os.ReadFile(c.certPath)
	if err != nil {
		return fmt.Errorf("--tls-cert: cannot read %s: %w", c.certPath, problem.Cause(err))
	}
	keyPEM, err := os.ReadFile(c.keyPath)
	if err != nil {
		return fmt.Errorf("--tls-key: cannot read %s: %w", c.keyPath, problem.Cause(err))
	}
	if c.inUse != nil && bytes.Equal(certPEM, c.certPEM) && bytes.Equal(keyPEM, c.keyPEM) {
		return nil
	}
	pair, err := tls.X509KeyPair(certPEM, keyPEM)
	if err != nil {
		return fmt.Errorf("--tls-cert %s and --tls-key %s are not a certificate and its key, in PEM and with no passphrase: %s",
			c.certPath, c.keyPath, strings.TrimPrefix(err.Error(), "tls: "))
	}
	// It is served all the same: refusing to start would not bring the renewal any sooner.
	if expiry := pair.Leaf.NotAfter; time.Now().After(expiry) {
		c.log.Warn("the certificate has expired, and browsers will refuse it", "file", c.certPath, "expired", expiry)
	} else if c.inUse != nil {
		c.log.Info("serving a renewed certificate", "file", c.certPath, "expires", expiry)
	}
	c.inUse, c.certPEM, c.keyPEM = &pair, certPEM, keyPEM
	return nil
}

// newest keeps to the last good pair while a renewal has written one file and not yet the other.
func (c *certificate) newest() *tls.Certificate {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if err := c.reload(); err == nil {
		c.complaint = ""
	} else if err.Error() != c.complaint {
		c.complaint = err.Error()
		c.log.Warn("still serving the certificate from before", "error", err)
	}
	return c.inUse
}

func (c *certificate) covers(name string) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.inUse.Leaf.VerifyHostname(name) == nil
}

// TLS returns the configuration with which to serve, or nil for plain HTTP.
func (g *Gate) TLS() *tls.Config {
	if g.certificate == nil {
		return nil
	}
	return &tls.Config{
		MinVersion:     tls.VersionTLS12,
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return g.certificate.newest(), nil },
	}
}

// Certificate returns the one that the next connection will be given, or nil for plain HTTP.
func (g *Gate) Certificate() *x509.Certificate {
	if g.certificate == nil {
		return nil
	}
	return g.certificate.newest().Leaf
}
