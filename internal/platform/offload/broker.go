package offload

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Broker is how to reach NATS, in the words of the flags. The zero value is none.
type Broker struct {
	// URL may hold a name and password, or a token. Those of a cluster are parted by commas.
	URL                        string
	Credentials, CA, Cert, Key string
}

// Check names the flag that is wrong, if one is. It opens no file.
func (b Broker) Check() error {
	switch {
	case b == Broker{}:
		return nil
	case b.URL == "":
		return errors.New("the --nats- options need --nats too")
	case (b.Cert == "") != (b.Key == ""):
		return errors.New("--nats-cert and --nats-key go together: give both, or neither")
	case b.address() == "":
		return errors.New("--nats must be an address such as nats://nas.local:4222, or tls://name:password@nas.local:4222")
	}
	return nil
}

// address is the URL without its secrets, or empty if it is not one.
func (b Broker) address() string {
	var shown []string
	for text := range strings.SplitSeq(b.URL, ",") {
		at, err := url.Parse(strings.TrimSpace(text))
		if err != nil || at.Hostname() == "" || at.Path != "" || !slices.Contains([]string{"nats", "tls"}, at.Scheme) {
			return ""
		}
		shown = append(shown, at.Scheme+"://"+at.Host)
	}
	return strings.Join(shown, ", ")
}

// dialer is a Broker whose files have been read.
type dialer struct {
	address string
	options nats.Options
}

// dialer fails for what waiting would not mend.
func (b Broker) dialer(name string) (dialer, error) {
	if err := b.Check(); err != nil {
		return dialer{}, err
	}
	d := dialer{b.address(), nats.GetDefaultOptions()}
	o := &d.options
	for text := range strings.SplitSeq(b.URL, ",") {
		o.Servers = append(o.Servers, strings.TrimSpace(text))
	}
	o.Name, o.RetryOnFailedConnect, o.IgnoreAuthErrorAbort, o.NoCallbacksAfterClientClose = name, true, true, true
	o.MaxReconnect, o.ReconnectWait, o.PingInterval = -1, time.Second, 5*time.Second
	o.ReconnectBufSize = -1 // what was said while the broker was away is stale when it is back
	if b.Credentials != "" {
		if _, err := os.ReadFile(b.Credentials); err != nil {
			return d, fmt.Errorf("--nats-creds: %s cannot be read: %w", b.Credentials, problem.Cause(err))
		}
		if err := nats.UserCredentials(b.Credentials)(o); err != nil {
			return d, fmt.Errorf("--nats-creds: %w", err)
		}
	}
	if b.CA != "" {
		if err := nats.RootCAs(b.CA)(o); err != nil {
			return d, fmt.Errorf("--nats-ca: %w", err)
		}
	}
	if b.Cert != "" {
		if err := nats.ClientCert(b.Cert, b.Key)(o); err != nil {
			return d, fmt.Errorf("--nats-cert: %w", err)
		}
	}
	return d, nil
}

// dial returns a connection that keeps trying, and tells troubled of each failure.
func (d dialer) dial(troubled func(error)) (*nats.Conn, error) {
	tell := func(_ *nats.Conn, err error) {
		if err != nil {
			troubled(err)
		}
	}
	d.options.ReconnectErrCB, d.options.DisconnectedErrCB = tell, tell
	d.options.AsyncErrorCB = func(conn *nats.Conn, _ *nats.Subscription, err error) { tell(conn, err) }
	return d.options.Connect()
}

// wordsFor says what is wrong with a broker.
func wordsFor(err error) string {
	switch {
	case errors.Is(err, nats.ErrNoServers), errors.Is(err, syscall.ECONNREFUSED):
		return "nothing answers at that address"
	case errors.Is(err, io.EOF):
		return "it closed the connection"
	}
	return strings.TrimPrefix(err.Error(), "nats: ")
}

// pause reports whether ctx is still live after a while.
func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}
