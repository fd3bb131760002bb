package destinationtest

import (
	"net"
	"sync/atomic"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/testenv"
)

// Fault is what a Line does to each connection once it has carried After bytes in one direction.
type Fault struct {
	After int
	// Down is the direction from the server.
	Down bool
	Does Harm
}

// Harm is a way for a connection to go wrong.
type Harm int

// The harms.
const (
	Cut Harm = iota + 1
	// Die cuts the connection, and refuses all later ones.
	Die
	// Stall keeps it open, and carries no more.
	Stall
	// Garble changes one byte, and carries on.
	Garble
)

// Line is a proxy on loopback.
type Line struct {
	listener net.Listener
	fault    atomic.Pointer[Fault]
	dead     atomic.Bool
	harmed   atomic.Bool
}

func newLine(t *testing.T, to string) *Line {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testenv.Must(t, err)
	t.Cleanup(func() { listener.Close() })
	line := &Line{listener: listener}
	line.Mend()
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			server, err := net.Dial("tcp", to)
			if err != nil {
				client.Close()
				continue
			}
			go line.carry(client, server, false)
			go line.carry(server, client, true)
		}
	}()
	return line
}

func (l *Line) address() string { return l.listener.Addr().String() }

// Break applies a fault to the connections that follow.
func (l *Line) Break(fault Fault) { l.fault.Store(&fault) }

// Struck reports whether the fault has harmed a connection.
func (l *Line) Struck() bool { return l.harmed.Load() }

// Mend ends the fault.
func (l *Line) Mend() {
	l.Break(Fault{})
	l.dead.Store(false)
	l.harmed.Store(false)
}

func (l *Line) carry(from, to net.Conn, down bool) {
	defer from.Close()
	defer to.Close()
	fault, buffer := *l.fault.Load(), make([]byte, 32<<10)
	for carried := 0; !l.dead.Load(); {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		before := fault.After - carried
		carried += n
		if fault.Does != 0 && fault.Down == down && before < n {
			l.harmed.Store(true)
			switch {
			case fault.Does == Stall:
				n = max(before, 0)
			case fault.Does != Garble:
				_, _ = to.Write(buffer[:before]) // it is being cut anyway
				l.dead.Store(fault.Does == Die)
				return
			case before >= 0:
				buffer[before] ^= 0xff
			}
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}
