package destination

import (
	"context"
	"net"
	"net/http"
	"time"
)

// Dial makes a connection.
type Dial func(ctx context.Context, network, address string) (net.Conn, error)

// NewTransport returns one that gives up on a connection over which nothing has
// moved for a while. A limit on the whole would fail a large backup on a slow line.
func NewTransport(dial Dial, patience time.Duration) *http.Transport {
	return &http.Transport{
		DisableCompression: true, DisableKeepAlives: true,
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			dialing, cancel := context.WithTimeout(ctx, patience)
			defer cancel()
			conn, err := dial(dialing, network, address)
			if err != nil {
				return nil, err
			}
			return impatient{conn, patience}, nil
		},
	}
}

// impatient renews both deadlines at once, since the reply is awaited all through an upload.
type impatient struct {
	net.Conn
	patience time.Duration
}

func (c impatient) Read(into []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.patience)) // a closed connection fails the read too
	return c.Conn.Read(into)
}

func (c impatient) Write(from []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.patience)) // as in Read
	return c.Conn.Write(from)
}
